#include "replication/recorder.h"

#include <math.h>
#include <stdlib.h>

#include "proto/memory.h"

struct tl_recorder {
    tl_room *room;
    tl_frames *frames;
    double snapshot_rate;
    uint32_t last_id; /* The newest body that the frames know. */
    uint32_t *moved;  /* Since the last frame, each id once. */
    bool *has_moved;  /* By id. */
    size_t moved_count, moved_capacity, flag_capacity;
};

tl_recorder *tl_recorder_create(tl_room *room)
{
    static const Tl__Replication defaults = TL__REPLICATION__INIT;
    const Tl__Scene *scene = tl_room_scene(room);
    const Tl__Replication *wanted = scene->replication ? scene->replication : &defaults;

    tl_recorder *recorder = tl_allocate(1, sizeof *recorder);
    recorder->room = room;
    recorder->frames =
        tl_frames_create((tl_precision){wanted->position_step, wanted->rotation_bits, wanted->velocity_step});
    recorder->snapshot_rate = fmin(wanted->rate, scene->rate);
    return recorder;
}

void tl_recorder_destroy(tl_recorder *recorder)
{
    tl_frames_destroy(recorder->frames);
    free(recorder->moved);
    free(recorder->has_moved);
    free(recorder);
}

tl_frames *tl_recorder_frames(const tl_recorder *recorder)
{
    return recorder->frames;
}

double tl_recorder_rate(const tl_recorder *recorder)
{
    return recorder->snapshot_rate;
}

static void note_move(tl_recorder *recorder, uint32_t id)
{
    if (!recorder->has_moved[id])
        recorder->moved[recorder->moved_count++] = id;
    recorder->has_moved[id] = true;
}

static void add_new_bodies(tl_recorder *recorder)
{
    size_t count = (size_t)tl_room_last_body_id(recorder->room) + 1;
    recorder->moved = tl_reserve(recorder->moved, &recorder->moved_capacity, count, sizeof *recorder->moved);
    recorder->has_moved = tl_reserve(recorder->has_moved, &recorder->flag_capacity, count, sizeof(bool));
    while (recorder->last_id + 1 < count) {
        uint32_t id = ++recorder->last_id;
        const Tl__Body *description = tl_room_body_description(recorder->room, id);
        if (description)
            tl_frames_describe(recorder->frames, id, description);
        recorder->has_moved[id] = false;
        note_move(recorder, id);
    }
}

static void record_body(tl_recorder *recorder, uint32_t id)
{
    tl_body_state body;
    if (!tl_room_body_state(recorder->room, id, &body)) {
        tl_frames_remove(recorder->frames, id);
        return;
    }
    tl_kinematics state = {
        .position = {body.position.x, body.position.y, body.position.z},
        .rotation = {body.rotation.x, body.rotation.y, body.rotation.z, body.rotation.w},
        .velocity = {body.velocity.x, body.velocity.y, body.velocity.z},
        .angular_velocity = {body.angular_velocity.x, body.angular_velocity.y, body.angular_velocity.z},
        .asleep = body.asleep,
        .frozen = body.frozen,
    };
    tl_frames_set(recorder->frames, id, &state);
}

static bool frame_is_due(const tl_recorder *recorder)
{
    double tick = (double)tl_room_tick(recorder->room);
    double share = recorder->snapshot_rate / tl_room_scene(recorder->room)->rate;
    return floor(tick * share) != floor((tick - 1) * share);
}

bool tl_recorder_follow(tl_recorder *recorder)
{
    size_t count;
    const uint32_t *moved = tl_room_moved_bodies(recorder->room, &count);
    for (size_t i = 0; i < count; i++)
        if (moved[i] <= recorder->last_id)
            note_move(recorder, moved[i]);
    if (!frame_is_due(recorder))
        return false;

    add_new_bodies(recorder);
    for (size_t i = 0; i < recorder->moved_count; i++) {
        record_body(recorder, recorder->moved[i]);
        recorder->has_moved[recorder->moved[i]] = false;
    }
    recorder->moved_count = 0;
    tl_frames_commit(recorder->frames, tl_room_tick(recorder->room));
    return true;
}
