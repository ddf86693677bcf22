#define _GNU_SOURCE
#include "trace.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/scene_file.h"
#include "room/room.h"

static tl_kinematics state_of(const tl_room *room, uint32_t id)
{
    tl_body_state body;
    if (!tl_room_body_state(room, id, &body))
        return (tl_kinematics){0};
    return (tl_kinematics){
        {body.position.x, body.position.y, body.position.z},
        {body.rotation.x, body.rotation.y, body.rotation.z, body.rotation.w},
        {body.velocity.x, body.velocity.y, body.velocity.z},
        {body.angular_velocity.x, body.angular_velocity.y, body.angular_velocity.z},
        body.asleep,
        body.frozen,
    };
}

typedef struct sorting {
    const tl_room *room;
    int axis;
} sorting;

static int compare_places(const void *a, const void *b, void *context)
{
    const sorting *by = context;
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    double gap = state_of(by->room, first).position[by->axis] - state_of(by->room, second).position[by->axis];
    return gap != 0 ? (gap > 0) - (gap < 0) : (first > second) - (first < second);
}

/* Splits along x and z in turn, between blocks. */
static void gather_neighbors(const tl_room *room, uint32_t *ids, size_t count, int axis)
{
    if (count <= TL_BLOCK_SLOTS)
        return;
    qsort_r(ids, count, sizeof *ids, compare_places, &(sorting){room, axis});
    size_t half = (count + TL_BLOCK_SLOTS - 1) / TL_BLOCK_SLOTS / 2 * TL_BLOCK_SLOTS;
    gather_neighbors(room, ids, half, 2 - axis);
    gather_neighbors(room, ids + half, count - half, 2 - axis);
}

static trace record_room(tl_room *room)
{
    static const Tl__Replication defaults = TL__REPLICATION__INIT;
    const Tl__Scene *scene = tl_room_scene(room);
    const Tl__Replication *wanted = scene->replication ? scene->replication : &defaults;
    trace run = {.rate = scene->rate,
                 .gravity = {0, -9.81, 0},
                 .precision = {wanted->position_step, wanted->rotation_bits, wanted->velocity_step},
                 .ids = tl_allocate(tl_room_last_body_id(room), sizeof *run.ids)};
    if (scene->n_gravity)
        memcpy(run.gravity, scene->gravity, sizeof run.gravity);
    for (uint32_t id = 0; (id = tl_room_next_body_id(room, id));)
        if (tl_room_body_description(room, id)->motion != TL__BODY__MOTION__STATIC)
            run.ids[run.body_count++] = id;
    gather_neighbors(room, run.ids, run.body_count, 0);

    run.states = tl_allocate(TRACE_TICKS * run.body_count, sizeof *run.states);
    for (size_t tick = 0; tick < TRACE_TICKS; tick++) {
        tl_room_step(room, NULL, 0, NULL, NULL);
        for (size_t i = 0; i < run.body_count; i++)
            run.states[tick * run.body_count + i] = state_of(room, run.ids[i]);
    }
    return run;
}

trace trace_record(const char *scene)
{
    tl_scene_file file;
    tl_located_error located;
    tl_error error;
    if (tl_scene_file_open(&file, scene, SCENES, &located)) {
        tl_room *room = tl_room_create(file.scene, &(tl_room_options){0}, &error);
        if (room) {
            trace run = record_room(room);
            tl_room_destroy(room);
            tl_scene_file_close(&file);
            return run;
        }
        tl_scene_file_locate(&file, &error, &located);
    }
    fprintf(stderr, "packing: %s\n", located.text);
    exit(1);
}

void trace_free(trace *run)
{
    free(run->ids);
    free(run->states);
}

/* From 0 up to 1. */
static double draw(unsigned short seed[3])
{
    return erand48(seed);
}

/* Adds the block's version of `tick`, if it has changed. */
static const tl_version *advance(const trace *run, const link_model *model, size_t start, uint64_t tick,
                                 tl_history *history)
{
    tl_slot slots[TL_BLOCK_SLOTS] = {0};
    for (size_t i = start; i < start + model->block_size && i < run->body_count; i++) {
        const tl_kinematics *state = &run->states[(tick - 1) * run->body_count + i];
        const double *q = state->rotation;
        /* When fitting, bodies now and then spend a while in another block. */
        bool away = !model->age && (tick + 977 * i) % 4001 < 40;
        if (!away && (q[0] != 0 || q[1] != 0 || q[2] != 0 || q[3] != 0))
            slots[i - start] = tl_quantize(&model->precision, run->ids[i], state);
    }
    const tl_version *latest = tl_history_at(history, tick);
    if (latest && memcmp(latest->slots, slots, model->block_size * sizeof *slots) == 0)
        return NULL;
    tl_version *version = tl_history_add(history, tick, model->block_size);
    memcpy(version->slots, slots, model->block_size * sizeof *slots);
    version->missing = 0;
    return version;
}

static void choose_references(const trace *run, const link_model *model, unsigned short seed[3], delivery *sent)
{
    uint64_t gap = model->age ? model->age : (uint64_t)pow(31, (draw(seed) + draw(seed)) / 2 + 0.05),
             tick = sent->version->tick;
    for (uint32_t i = 0; i < TL_REFERENCES && gap > 0 && gap < tick; i++) {
        const tl_version *version = tl_history_at(sent->history, tick - gap);
        if (!version || (!model->age && draw(seed) < 0.02))
            return;
        sent->references.versions[i] = version;
        tick = version->tick;
        gap = tl_reference_gap(sent->packing, run->rate, i + 1);
        if (!model->age && draw(seed) < 0.2)
            gap += (uint64_t)pow(12, draw(seed));
    }
}

size_t trace_replay(const trace *run, const link_model *model, delivery_visitor *visit, void *context)
{
    tl_packing packing = tl_packing_for(&model->precision, run->rate, run->gravity);
    unsigned short seed[3] = {1, (unsigned short)model->first_tick, (unsigned short)run->body_count};
    for (size_t start = 0; start < run->body_count; start += model->block_size) {
        tl_history history = {0};
        for (uint64_t tick = 1; tick <= TRACE_TICKS; tick++) {
            delivery sent = {.packing = &packing, .history = &history};
            sent.version = advance(run, model, start, tick, &history);
            if (!sent.version || tick < model->first_tick || (tick - model->first_tick) % model->stride)
                continue;
            sent.block = model->age ? (uint32_t)(start / model->block_size) : (uint32_t)pow(300, draw(seed)) - 1;
            choose_references(run, model, seed, &sent);
            visit(context, &sent);
        }
        tl_history_clear(&history);
    }
    return (TRACE_TICKS - model->first_tick) / model->stride + 1;
}
