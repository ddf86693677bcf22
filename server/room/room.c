#include "room/room.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "internal.h"
#include "proto/fields.h"

tl_room *tl_room_create(const Tl__Scene *scene, const tl_room_options *options, tl_error *error)
{
    tl_room *room = tl_allocate(1, sizeof *room);
    room->scene = scene;
    room->model = tl_model_create(scene, options->simd, options->executor, error);
    if (!room->model || !tl_timeline_build(&room->timeline, scene, room->model, error)) {
        tl_room_destroy(room);
        return NULL;
    }
    return room;
}

void tl_room_destroy(tl_room *room)
{
    if (!room)
        return;
    tl_pool_free(&room->event_text);
    free(room->events);
    free(room->spawned);
    tl_players_free(&room->players);
    tl_timeline_free(&room->timeline);
    tl_model_destroy(room->model);
    free(room);
}

static void forget_events(tl_room *room)
{
    room->event_count = 0;
    tl_pool_free(&room->event_text);
}

static Tl__Event *raise_event(tl_room *room)
{
    room->events = tl_reserve(room->events, &room->event_capacity, room->event_count + 1, sizeof *room->events);
    Tl__Event *event = &room->events[room->event_count++];
    tl__event__init(event);
    TL_GIVE(*event, tick, room->tick + 1);
    return event;
}

static void raise_refusal(tl_room *room, const tl_cue *cue, tl_error *error)
{
    Tl__Event *event = raise_event(room);
    TL_GIVE(*event, kind, TL__EVENT__KIND__COMMAND_REFUSED);
    tl_fail_within(error, "timeline[%zu]", cue->index);
    event->reason = tl_pool_allocate(&room->event_text, 1, sizeof *error + sizeof ": ");
    (void)snprintf(event->reason, sizeof *error + sizeof ": ", "%s: %s", error->path, error->message);
    uint32_t body = tl_model_driven_body(room->model, cue->command);
    if (body) {
        event->a = tl_room_body_description(room, body)->name;
        TL_GIVE(*event, a_id, body);
    }
}

static void play_timeline(tl_room *room)
{
    for (const tl_cue *cue; (cue = tl_timeline_take(&room->timeline, room->tick));) {
        tl_error error;
        if (!tl_model_obey(room->model, cue->command, 0, &error))
            raise_refusal(room, cue, &error);
    }
}

static void obey_inputs(tl_room *room, const tl_room_input *inputs, size_t count, tl_room_refusal *refused,
                        void *context)
{
    room->spawned = tl_reserve(room->spawned, &room->spawned_capacity, count, sizeof *room->spawned);
    for (size_t i = 0; i < count; i++) {
        uint32_t last_id = tl_room_last_body_id(room);
        tl_error error;
        if (!tl_players_obey(&room->players, room->model, &inputs[i], &error) && refused)
            refused(context, i, &error);
        room->spawned[i] = (tl_id_range){last_id + 1, tl_room_last_body_id(room) - last_id};
    }
}

static void raise_world_events(tl_room *room)
{
    size_t count;
    const tl_event *events = tl_world_events(tl_model_world(room->model), &count);
    for (size_t i = 0; i < count; i++)
        tl_model_report_event(room->model, &events[i], raise_event(room));
}

void tl_room_step(tl_room *room, const tl_room_input *inputs, size_t count, tl_room_refusal *refused, void *context)
{
    forget_events(room);
    play_timeline(room);
    obey_inputs(room, inputs, count, refused, context);
    tl_model_step(room->model);
    raise_world_events(room);
    room->tick++;
}

void tl_room_observe(tl_room *room, tl_observer observer)
{
    tl_model_observe(room->model, observer);
}

tl_id_range tl_room_spawned_by(const tl_room *room, size_t input_index)
{
    return room->spawned[input_index];
}

uint32_t tl_room_driven_body(const tl_room *room, const Tl__Command *command)
{
    return tl_model_driven_body(room->model, command);
}

const Tl__Scene *tl_room_scene(const tl_room *room)
{
    return room->scene;
}

tl_vec3 tl_room_gravity(const tl_room *room)
{
    return tl_model_gravity(room->model);
}

void tl_room_each_holding(const tl_room *room, tl_holding_visitor *visit, void *context)
{
    tl_model_each_holding(room->model, visit, context);
}

tl_simd tl_room_simd(const tl_room *room)
{
    return tl_world_simd(tl_model_world(room->model));
}

uint64_t tl_room_tick(const tl_room *room)
{
    return room->tick;
}

uint64_t tl_room_hash(const tl_room *room)
{
    uint64_t hash = tl_players_hash(&room->players, tl_model_hash(room->model));
    return XXH3_64bits_withSeed(&room->tick, sizeof room->tick, hash);
}

uint32_t tl_room_last_body_id(const tl_room *room)
{
    return tl_model_last_body_id(room->model);
}

const Tl__Body *tl_room_body_description(const tl_room *room, uint32_t id)
{
    return tl_model_body_description(room->model, id);
}

uint32_t tl_room_next_body_id(const tl_room *room, uint32_t id)
{
    return tl_model_next_body_id(room->model, id);
}

uint32_t tl_room_body_revision(const tl_room *room, uint32_t id)
{
    return tl_model_body_revision(room->model, id);
}

bool tl_room_body_state(const tl_room *room, uint32_t id, tl_body_state *state)
{
    return tl_model_body_state(room->model, id, state);
}

tl_player_id tl_room_body_holder(const tl_room *room, uint32_t id)
{
    return tl_model_body_holder(room->model, id);
}

const uint32_t *tl_room_moved_bodies(tl_room *room, size_t *count)
{
    return tl_model_moved_bodies(room->model, count);
}

const Tl__Event *tl_room_events(const tl_room *room, size_t *count)
{
    *count = room->event_count;
    return room->events;
}

tl_energy tl_room_energy(const tl_room *room)
{
    return tl_world_energy(tl_model_world(room->model));
}

uint32_t tl_room_workload(const tl_room *room, tl_workload kind)
{
    return tl_world_workload(tl_model_world(room->model), kind);
}

Tl__Answer *tl_room_query(tl_room *room, const Tl__Query *query, tl_pool *pool, tl_error *error)
{
    Tl__Answer *answer = tl_model_query(room->model, query, pool, error);
    if (answer)
        TL_GIVE(*answer, tick, room->tick);
    return answer;
}
