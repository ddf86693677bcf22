#include "room/views.h"

#include <math.h>
#include <string.h>

#include "internal.h"
#include "model/excerpt.h"
#include "proto/fields.h"

uint32_t tl_room_sight(const tl_room *room, const tl_player *viewer)
{
    if (viewer->role == TL__ROLE__OPERATOR)
        return UINT32_MAX;
    const tl_player *self =
        viewer->visitor && viewer->role == TL__ROLE__PLAYER ? tl_room_player_named(room, viewer->name) : viewer;
    return 1U | (self ? self->sight : 0);
}

uint32_t tl_room_body_group(const tl_room *room, uint32_t id)
{
    return tl_model_body_group(room->model, id);
}

bool tl_room_report_own(const tl_room *room, uint32_t id, size_t limit, tl_pool *pool, Tl__OwnState *state)
{
    return tl_model_report_own(room->model, id, limit, pool, state);
}

bool tl_room_event_reaches(const tl_room *room, size_t index, const tl_player *viewer)
{
    tl_audience audience = room->news.audiences[index];
    if (audience.player)
        return strcmp(audience.player, viewer->name) == 0;
    return viewer->role >= audience.least_role && (audience.groups & ~tl_room_sight(room, viewer)) == 0;
}

/* Sheets */

bool tl_room_has_new_sheets(const tl_room *room)
{
    return room->ledger.changed_count > 0;
}

static void add_values(const tl_sheet *sheet, bool all, tl_pool *pool, Tl__Sheet *message)
{
    message->properties = tl_pool_allocate(pool, sheet->count, sizeof(Tl__PropertyValue *));
    for (const tl_sheet_entry *entry = sheet->entries; entry < sheet->entries + sheet->count; entry++) {
        if (all ? !entry->value : !entry->changed)
            continue;
        Tl__PropertyValue *value = tl_pool_message(pool, &tl__property_value__descriptor);
        value->name = entry->name;
        value->value = tl_free_form(pool, entry->value);
        message->properties[message->n_properties++] = value;
    }
}

static Tl__PlayerState *player_of(const tl_room *room, const tl_sheet *sheet, const tl_player *viewer, tl_pool *pool)
{
    const tl_player *player = tl_room_player(room, sheet->subject.player);
    if (sheet->gone || !player) {
        Tl__PlayerState *bare = tl_pool_message(pool, &tl__player_state__descriptor);
        TL_GIVE(*bare, id, sheet->subject.player);
        return bare;
    }
    Tl__PlayerState *state = tl_player_state(player, pool);
    if (viewer->role != TL__ROLE__OPERATOR && strcmp(viewer->name, player->name) != 0)
        state->n_bodies = 0;
    return state;
}

/* NULL if there is nothing to tell. */
static Tl__Sheet *view_sheet(const tl_room *room, const tl_sheet *sheet, const tl_player *viewer, bool all,
                             tl_pool *pool)
{
    uint32_t sight = tl_room_sight(room, viewer);
    bool sees = !sheet->gone && sight >> sheet->group & 1;
    bool saw = !all && !sheet->is_new && sight >> sheet->old_group & 1;
    if (!sees && !saw)
        return NULL;
    Tl__Sheet *message = tl_pool_message(pool, &tl__sheet__descriptor);
    message->has_body = sheet->subject.body != 0;
    message->body = sheet->subject.body;
    message->player = sheet->subject.player ? player_of(room, sheet, viewer, pool) : NULL;
    message->has_gone = message->gone = !sees;
    if (sees)
        add_values(sheet, !saw, pool, message);
    return message;
}

Tl__Sheet **tl_room_sheets(const tl_room *room, const tl_player *viewer, bool all, tl_pool *pool, size_t *count)
{
    tl_sheet *const *sheets = all ? room->ledger.all : room->ledger.changed;
    size_t total = all ? room->ledger.count : room->ledger.changed_count;
    Tl__Sheet **messages = tl_pool_allocate(pool, total, sizeof(Tl__Sheet *));
    *count = 0;
    for (size_t i = 0; i < total; i++) {
        messages[*count] = view_sheet(room, sheets[i], viewer, all, pool);
        *count += messages[*count] != NULL;
    }
    return messages;
}

/* Queries */

typedef struct viewpoint {
    uint32_t sight;
    double ago;
} viewpoint;

static bool look_at_tick(const tl_room *room, double tick, viewpoint *from, tl_error *error)
{
    double now = (double)room->tick, reach = fmin(tl_model_history(room->model), (double)tl_room_world_tick(room));
    from->ago = now - tick;
    return (from->ago >= 0 && from->ago <= reach) ||
           tl_fail_at(error, "tick", "the scene's \"history\" has the ticks from %.0f to %.0f, and not %.15g",
                      now - reach, now, tick);
}

static bool look_as_player(const tl_room *room, const tl_player *viewer, const char *name, viewpoint *from,
                           tl_error *error)
{
    if (viewer && viewer->role != TL__ROLE__OPERATOR && strcmp(viewer->name, name) != 0)
        return tl_fail_at(error, "seen_by", "only an operator can look through another player's eyes");
    const tl_player *player = tl_find_player(room, "seen_by", name, error);
    if (!player)
        return false;
    from->sight &= tl_room_sight(room, player);
    from->ago = fmin(player->lag, (double)tl_room_world_tick(room));
    return true;
}

static bool choose_viewpoint(const tl_room *room, const tl_player *viewer, const Tl__Query *query, viewpoint *from,
                             tl_error *error)
{
    *from = (viewpoint){.sight = viewer ? tl_room_sight(room, viewer) : UINT32_MAX};
    if (query->when_case == TL__QUERY__WHEN__NOT_SET)
        return true;
    if (query->kind_case != TL__QUERY__KIND_RAY && query->kind_case != TL__QUERY__KIND_CAST &&
        query->kind_case != TL__QUERY__KIND_OVERLAP)
        return tl_fail(error, "only a ray, a cast or an overlap can look back");
    return query->when_case == TL__QUERY__WHEN_TICK ? look_at_tick(room, query->tick, from, error)
                                                    : look_as_player(room, viewer, query->seen_by, from, error);
}

Tl__Answer *tl_room_query_as(tl_room *room, const tl_player *viewer, const Tl__Query *query, tl_pool *pool,
                             tl_error *error)
{
    viewpoint from;
    if (!choose_viewpoint(room, viewer, query, &from, error))
        return NULL;
    tl_model_hide(room->model, ~from.sight);
    Tl__Answer *answer = tl_model_query(room->model, query, from.ago, pool, error);
    tl_model_hide(room->model, 0);
    if (answer)
        TL_GIVE(*answer, tick, room->tick);
    return answer;
}

Tl__Answer *tl_room_query(tl_room *room, const Tl__Query *query, tl_pool *pool, tl_error *error)
{
    return tl_room_query_as(room, NULL, query, pool, error);
}
