#include "room/lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "proto/json.h"

enum { ITEMS_AT_ONCE = 128 };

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
        kept->b = keep_text(&line->pool, kept->b);
        kept->joint = keep_text(&line->pool, kept->joint);
        kept->mechanism = keep_text(&line->pool, kept->mechanism);
        kept->reason = keep_text(&line->pool, kept->reason);
        line->events = tl_reserve(line->events, &line->event_capacity, line->event_count + 1, sizeof(Tl__Event *));
        line->events[line->event_count++] = kept;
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

static Tl__State *without_bodies_and_joints(tl_state_line *line, const tl_room *room)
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
    tl_model_report_mechanisms(room->model, &line->pool, state);
    return state;
}

const Tl__State *tl_state_line_finish(tl_state_line *line, const tl_room *room)
{
    Tl__State *state = without_bodies_and_joints(line, room);
    tl_model_report_bodies_and_joints(room->model, &line->pool, state);
    return state;
}

typedef struct feeder {
    const tl_model *model;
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
        return (const ProtobufCMessage *)tl_model_report_next_body(from->model, &from->at, &from->pool);
    if (field->descriptor == &tl__joint_state__descriptor)
        return (const ProtobufCMessage *)tl_model_report_next_joint(from->model, &from->at, &from->pool);
    return NULL;
}

void tl_state_line_print(tl_state_line *line, const tl_room *room, FILE *out)
{
    feeder from = {.model = room->model};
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
