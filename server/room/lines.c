#include "room/lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A body's message, with the numbers that it points to. */
typedef struct body_entry {
    Tl__BodyState message;
    double position[3], rotation[4], velocity[3], angular_velocity[3];
} body_entry;

typedef struct state_entry {
    Tl__State message;
    Tl__Energy energy;
    char hash[17];
} state_entry;

static char *keep_text(tl_pool *pool, const char *text)
{
    return text ? tl_pool_copy_text(pool, text, strlen(text)) : NULL;
}

void tl_state_line_gather(tl_state_line *line, const tl_room *room)
{
    size_t count;
    const Tl__Event *events = tl_room_events(room, &count);
    for (size_t i = 0; i < count; i++) {
        Tl__Event *kept = tl_pool_allocate(&line->pool, 1, sizeof *kept);
        *kept = events[i];
        kept->a = keep_text(&line->pool, kept->a);
        kept->reason = keep_text(&line->pool, kept->reason);
        line->events = tl_reserve(line->events, &line->event_capacity, line->event_count + 1, sizeof(Tl__Event *));
        line->events[line->event_count++] = kept;
    }
}

static Tl__BodyState *describe_body(tl_pool *pool, uint32_t id, char *name, const tl_body_state *state)
{
    body_entry *entry = tl_pool_allocate(pool, 1, sizeof *entry);
    *entry = (body_entry){
        .message = TL__BODY_STATE__INIT,
        .position = {state->position.x, state->position.y, state->position.z},
        .rotation = {state->rotation.x, state->rotation.y, state->rotation.z, state->rotation.w},
        .velocity = {state->velocity.x, state->velocity.y, state->velocity.z},
        .angular_velocity = {state->angular_velocity.x, state->angular_velocity.y, state->angular_velocity.z},
    };
    Tl__BodyState *body = &entry->message;
    body->has_id = body->has_asleep = true;
    body->id = id;
    body->name = name;
    body->n_position = body->n_velocity = body->n_angular_velocity = 3;
    body->n_rotation = 4;
    body->position = entry->position;
    body->rotation = entry->rotation;
    body->velocity = entry->velocity;
    body->angular_velocity = entry->angular_velocity;
    body->asleep = state->asleep;
    body->has_frozen = body->frozen = state->frozen;
    return body;
}

static void describe_bodies(tl_pool *pool, const tl_room *room, Tl__State *line)
{
    uint32_t last_id = tl_room_last_body_id(room);
    line->bodies = tl_pool_allocate(pool, last_id, sizeof(Tl__BodyState *));
    for (uint32_t id = 1; id <= last_id; id++) {
        tl_body_state state;
        if (tl_room_body_state(room, id, &state))
            line->bodies[line->n_bodies++] = describe_body(pool, id, tl_room_body_description(room, id)->name, &state);
    }
}

static void describe_energy(const tl_room *room, Tl__Energy *message)
{
    tl_energy energy = tl_room_energy(room);
    message->has_kinetic = message->has_potential = message->has_total = true;
    message->kinetic = energy.kinetic;
    message->potential = energy.potential;
    message->total = energy.kinetic + energy.potential;
}

const Tl__State *tl_state_line_finish(tl_state_line *line, const tl_room *room)
{
    state_entry *entry = tl_pool_allocate(&line->pool, 1, sizeof *entry);
    *entry = (state_entry){.message = TL__STATE__INIT, .energy = TL__ENERGY__INIT};
    (void)snprintf(entry->hash, sizeof entry->hash, "%016" PRIx64, tl_room_hash(room));
    describe_energy(room, &entry->energy);

    Tl__State *state = &entry->message;
    state->has_tick = state->has_time = true;
    state->tick = tl_room_tick(room);
    state->time = (double)state->tick / tl_room_scene(room)->rate;
    state->hash = entry->hash;
    state->energy = &entry->energy;
    state->events = line->events;
    state->n_events = line->event_count;
    describe_bodies(&line->pool, room, state);
    return state;
}

void tl_state_line_clear(tl_state_line *line)
{
    tl_pool_free(&line->pool);
    free(line->events);
    *line = (tl_state_line){0};
}
