/* A room to its saved message. */
#include "internal.h"
#include "proto/fields.h"

static Tl__SavedPlayer *save_player(const tl_room *room, const tl_player *player, tl_pool *pool)
{
    Tl__SavedPlayer *saved = tl_pool_message(pool, &tl__saved_player__descriptor);
    TL_GIVE(*saved, id, player->id);
    saved->name = player->name;
    TL_GIVE(*saved, role, player->role);
    TL_GIVE(*saved, visitor, player->visitor);
    TL_GIVE(*saved, anonymous, player->anonymous);
    saved->claims = tl_free_form(pool, player->claims);
    for (uint32_t i = 0; i < room->scene->n_seats; i++)
        if (room->scene->seats[i] == player->seat)
            TL_GIVE(*saved, seat, i);
    TL_GIVE(*saved, seat_number, player->seat_number);
    TL_GIVE(*saved, sight, player->sight);
    TL_GIVE(*saved, lag, player->lag);
    saved->has_leaves_at = player->away;
    saved->leaves_at = player->leaves_at;
    saved->bodies = player->bodies;
    saved->n_bodies = player->body_count;
    return saved;
}

static void save_sheet(const tl_sheet *sheet, tl_pool *pool, Tl__SavedRoom *saved)
{
    for (const tl_sheet_entry *entry = sheet->entries; entry < sheet->entries + sheet->count; entry++) {
        if (!entry->value)
            continue;
        Tl__SavedProperty *property = tl_pool_message(pool, &tl__saved_property__descriptor);
        TL_GIVE(*property, body, sheet->subject.body);
        TL_GIVE(*property, player, sheet->subject.player);
        property->name = entry->name;
        property->value = tl_free_form(pool, entry->value);
        saved->properties[saved->n_properties++] = property;
    }
}

static void save_players_and_properties(const tl_room *room, tl_pool *pool, Tl__SavedRoom *saved)
{
    saved->n_players = room->players.count;
    saved->players = tl_pool_allocate(pool, saved->n_players, sizeof(Tl__SavedPlayer *));
    for (size_t i = 0; i < saved->n_players; i++)
        saved->players[i] = save_player(room, room->players.members[i], pool);
    size_t most = 0;
    for (size_t i = 0; i < room->ledger.count; i++)
        most += room->ledger.all[i]->count;
    saved->properties = tl_pool_allocate(pool, most, sizeof(Tl__SavedProperty *));
    for (size_t i = 0; i < room->ledger.count; i++)
        save_sheet(room->ledger.all[i], pool, saved);
}

static bool save_rules(const tl_room *room, tl_pool *pool, Tl__SavedRoom *saved, tl_error *error)
{
    saved->events = tl_pool_allocate(pool, room->news.count, sizeof(Tl__Event *));
    for (Tl__Event *event = room->news.events; event < room->news.events + room->news.count; event++)
        if (tl_is_for_rules(event))
            saved->events[saved->n_events++] = event;
    saved->has_rules = true;
    return room->engine->save(room->rules, pool, &saved->rules, error);
}

Tl__SavedRoom *tl_room_save(const tl_room *room, tl_pool *pool, tl_error *error)
{
    Tl__SavedRoom *saved = tl_pool_message(pool, &tl__saved_room__descriptor);
    TL_GIVE(*saved, version, TL_SAVE_VERSION);
    saved->scene = (Tl__Scene *)room->scene;
    TL_GIVE(*saved, tick, room->tick);
    TL_GIVE(*saved, still_ticks, room->still_ticks);
    TL_GIVE(*saved, paused, room->paused);
    TL_GIVE(*saved, begun, room->has_begun);
    TL_GIVE(*saved, cues_done, (uint32_t)room->timeline.next);
    saved->ending = room->ending;
    save_players_and_properties(room, pool, saved);
    tl_model_save(room->model, pool, saved);
    return !room->rules || save_rules(room, pool, saved, error) ? saved : NULL;
}
