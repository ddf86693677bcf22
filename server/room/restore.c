/* A room from its saved message, which is trusted no more than a scene. */
#include "internal.h"
#include "proto/number.h"
#include "room/views.h"

static bool check_heading(const Tl__SavedRoom *saved, tl_error *error)
{
    if (saved->version != TL_SAVE_VERSION)
        return tl_fail_at(error, "version", "this program reads saves of version %d, not %u", TL_SAVE_VERSION,
                          saved->version);
    if ((double)saved->tick > TL_MAX_WHOLE || saved->still_ticks > saved->tick)
        return tl_fail_at(error, "tick", "it is out of range");
    if (!saved->scene)
        return tl_fail(error, "the save has no scene");
    return saved->cues_done <= saved->scene->n_timeline || tl_fail_at(error, "cues_done", "it is out of range");
}

static bool check_body(const tl_room *room, uint32_t id, tl_error *error)
{
    return tl_room_body_revision(room, id) || tl_fail(error, "there is no body with the id %u", id);
}

/* Players */

static bool restore_seat(const tl_room *room, tl_player *player, const Tl__SavedPlayer *saved, tl_error *error)
{
    if (!saved->has_seat)
        return true;
    const Tl__Seat *seat = saved->seat < room->scene->n_seats ? room->scene->seats[saved->seat] : NULL;
    bool is_free = seat && saved->seat_number >= 1 && saved->seat_number <= seat->count;
    for (size_t i = 0; is_free && i < room->players.count; i++)
        is_free = room->players.members[i]->seat != seat || room->players.members[i]->seat_number != saved->seat_number;
    player->seat = seat;
    player->seat_number = saved->seat_number;
    return is_free || tl_fail_at(error, "seat", "the scene has no such seat, or it is taken");
}

static bool restore_belongings(tl_room *room, tl_player *player, const Tl__SavedPlayer *saved, tl_error *error)
{
    if (player->visitor)
        return (!saved->has_seat && !saved->n_bodies) || tl_fail(error, "a visitor has no seat and no bodies");
    tl_ledger_touch(&room->ledger, (tl_subject){.player = player->id}, 0);
    for (size_t i = 0; i < saved->n_bodies; i++) {
        if (!check_body(room, saved->bodies[i], error))
            return tl_fail_within(error, "bodies[%zu]", i);
        tl_players_set_owner(&room->players, saved->bodies[i], player);
    }
    return restore_seat(room, player, saved, error);
}

static bool restore_player(tl_room *room, const Tl__SavedPlayer *saved, tl_error *error)
{
    tl_players *players = &room->players;
    if (saved->id <= (players->count ? players->members[players->count - 1]->id : 0))
        return tl_fail(error, "the players' ids must rise from 1");
    if (!(saved->lag >= 0 && saved->lag <= tl_model_history(room->model)))
        return tl_fail_at(error, "lag", "it does not fit the scene's history");
    Tl__Join join = TL__JOIN__INIT;
    join.name = saved->anonymous ? NULL : saved->name;
    join.role = saved->role;
    join.visitor = saved->visitor;
    join.claims = saved->claims;
    tl_player *player = tl_players_admit(players, saved->id, &join, error);
    if (!player)
        return false;
    tl_players_set_away(players, player, saved->has_leaves_at);
    player->leaves_at = saved->leaves_at;
    player->sight = saved->sight;
    player->lag = saved->lag;
    return restore_belongings(room, player, saved, error);
}

static bool restore_players(tl_room *room, const Tl__SavedRoom *saved, tl_error *error)
{
    for (size_t i = 0; i < saved->n_players; i++)
        if (!restore_player(room, saved->players[i], error))
            return tl_fail_within(error, "players[%zu]", i);
    for (size_t i = 0; i < saved->n_bodies; i++) {
        uint32_t holder = saved->bodies[i]->holder;
        if (holder && !tl_room_player(room, holder)) {
            tl_fail(error, "there is no player %u", holder);
            return tl_fail_within(error, "bodies[%zu].holder", i);
        }
    }
    return true;
}

/* The game */

static bool restore_property(tl_room *room, const Tl__SavedProperty *saved, tl_error *error)
{
    tl_subject subject = {saved->player, saved->body};
    if (subject.player && (subject.body || !tl_ledger_find(&room->ledger, subject)))
        return tl_fail(error, "there is no player %u", subject.player);
    return (!subject.body || check_body(room, subject.body, error)) &&
           tl_ledger_put(&room->ledger, subject, tl_room_body_group(room, subject.body), saved->name, saved->value,
                         error);
}

static bool restore_event(tl_room *room, const Tl__Event *saved, tl_error *error)
{
    if (!tl_is_for_rules(saved) || !saved->a || !saved->b)
        return tl_fail(error, "it is not an event of two bodies");
    *tl_news_raise(&room->news, room->tick, saved->kind, (tl_audience){.least_role = TL__ROLE__OPERATOR}) = *saved;
    return true;
}

static bool restore_game(tl_room *room, const Tl__SavedRoom *saved, tl_error *error)
{
    for (size_t i = 0; i < saved->n_properties; i++)
        if (!restore_property(room, saved->properties[i], error))
            return tl_fail_within(error, "properties[%zu]", i);
    for (size_t i = 0; i < saved->n_events; i++)
        if (!restore_event(room, saved->events[i], error))
            return tl_fail_within(error, "events[%zu]", i);
    if (saved->ending && (saved->ending->tick != saved->tick ||
                          !tl_check_value("result", saved->ending->result, TL_MAX_MESSAGE_BYTES, error)))
        return tl_fail_at(error, "ending", "its tick or its result is damaged");
    room->ending = saved->ending;
    if (saved->has_rules != (room->scene->rules != NULL))
        return tl_fail_at(error, "rules", "the save and its scene disagree on whether there are any");
    return tl_open_rules(room, &saved->rules, error);
}

tl_room *tl_room_restore(const Tl__SavedRoom *saved, const tl_room_options *options, bool *exact, tl_error *error)
{
    if (!check_heading(saved, error))
        return NULL;
    tl_room *room = tl_build_room(saved->scene, options, error);
    if (!room) {
        tl_fail_within(error, "scene");
        return NULL;
    }
    tl_model *original = room->model;
    room->model = tl_model_restore(original, saved, exact, error);
    tl_model_destroy(original);
    room->tick = saved->tick;
    room->still_ticks = saved->still_ticks;
    room->paused = saved->paused;
    room->has_begun = saved->begun;
    room->timeline.next = saved->cues_done;
    if (room->model && restore_players(room, saved, error) && restore_game(room, saved, error))
        return room;
    tl_room_destroy(room);
    return NULL;
}
