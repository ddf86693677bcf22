#include "room/lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"
#include "proto/json.h"

enum { ITEMS_AT_ONCE = 128 };

void tl_state_line_gather(tl_state_line *line, const tl_room *room)
{
    size_t count;
    const Tl__Event *events = tl_room_events(room, &count);
    for (size_t i = 0; i < count; i++) {
        Tl__Event *kept = tl_pool_allocate(&line->pool, 1, sizeof *kept);
        *kept = events[i];
        char **texts[] = {&kept->a,      &kept->b,     &kept->joint, &kept->mechanism, &kept->reason,
                          &kept->player, &kept->group, &kept->name,  &kept->text};
        for (size_t n = 0; n < sizeof texts / sizeof *texts; n++)
            *texts[n] = tl_pool_keep(&line->pool, *texts[n]);
        kept->data = tl_free_form(&line->pool, tl_pool_keep(&line->pool, tl_json_of(kept->data)));
        line->events = tl_reserve(line->events, &line->event_capacity, line->event_count + 1, sizeof(Tl__Event *));
        line->events[line->event_count++] = kept;
    }
}

static Tl__FreeForm *properties_of(const tl_room *room, tl_subject subject, tl_pool *pool)
{
    return tl_free_form(pool, tl_room_properties(room, subject, pool));
}

static Tl__BodyState *with_properties(const tl_room *room, Tl__BodyState *body, tl_pool *pool)
{
    if (body)
        body->properties = properties_of(room, (tl_subject){.body = body->id}, pool);
    return body;
}

static void describe_game(const tl_room *room, tl_pool *pool, Tl__State *state)
{
    state->players = tl_pool_allocate(pool, room->players.count, sizeof(Tl__PlayerState *));
    for (size_t i = 0; i < room->players.count; i++) {
        const tl_player *player = room->players.members[i];
        if (player->visitor)
            continue;
        Tl__PlayerState *entry = state->players[state->n_players++] = tl_player_state(player, pool);
        entry->properties = properties_of(room, (tl_subject){.player = player->id}, pool);
    }
    state->properties = properties_of(room, (tl_subject){0}, pool);
    state->has_paused = state->paused = room->paused;
    state->ending = room->ending;
}

static Tl__State *without_bodies_and_joints(tl_state_line *line, const tl_room *room)
{
    Tl__State *state = tl_pool_message(&line->pool, &tl__state__descriptor);
    state->has_tick = state->has_time = true;
    state->tick = tl_room_tick(room);
    state->time = (double)tl_room_world_tick(room) / tl_room_scene(room)->rate;
    state->hash = tl_pool_format(&line->pool, "%016" PRIx64, tl_room_hash(room));
    state->energy = tl_model_report_energy(room->model, &line->pool);
    state->events = line->events;
    state->n_events = line->event_count;
    tl_model_report_mechanisms(room->model, &line->pool, state);
    describe_game(room, &line->pool, state);
    return state;
}

const Tl__State *tl_state_line_finish(tl_state_line *line, const tl_room *room)
{
    Tl__State *state = without_bodies_and_joints(line, room);
    tl_model_report_bodies_and_joints(room->model, &line->pool, state);
    for (size_t i = 0; i < state->n_bodies; i++)
        with_properties(room, state->bodies[i], &line->pool);
    return state;
}

typedef struct feeder {
    const tl_room *room;
    tl_report_cursor at;
    tl_pool pool;
    size_t count;
} feeder;

static const ProtobufCMessage *feed(void *context, const ProtobufCFieldDescriptor *field)
{
    feeder *from = context;
    if (++from->count % ITEMS_AT_ONCE == 0)
        tl_pool_free(&from->pool);
    if (field->descriptor == &tl__body_state__descriptor)
        return (const ProtobufCMessage *)with_properties(
            from->room, tl_model_report_next_body(from->room->model, &from->at, &from->pool), &from->pool);
    if (field->descriptor == &tl__joint_state__descriptor)
        return (const ProtobufCMessage *)tl_model_report_next_joint(from->room->model, &from->at, &from->pool);
    return NULL;
}

void tl_state_line_print(tl_state_line *line, const tl_room *room, FILE *out)
{
    feeder from = {.room = room};
    tl_json_print_fed(out, &without_bodies_and_joints(line, room)->base, feed, &from);
    (void)putc('\n', out);
    tl_pool_free(&from.pool);
}

void tl_state_line_clear(tl_state_line *line)
{
    tl_pool_free(&line->pool);
    free(line->events);
    *line = (tl_state_line){0};
}
