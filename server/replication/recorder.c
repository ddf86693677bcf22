#include "replication/recorder.h"

#include <math.h>
#include <stdlib.h>

#include "proto/map.h"
#include "proto/memory.h"
#include "room/views.h"

struct tl_recorder {
    tl_room *room;
    tl_frames *frames;
    double snapshot_rate, budget;
    tl_map bodies;   /* By id: the revision that the frames have, or 0, and the flag below. */
    uint32_t *moved; /* Since the last frame, each id once. */
    size_t moved_count, moved_capacity;
};

#define HAS_MOVED (UINT64_C(1) << 32)

static void note_move(tl_recorder *recorder, uint32_t id)
{
    uint64_t *known = &tl_map_enter(&recorder->bodies, id)->number;
    if (*known & HAS_MOVED)
        return;
    *known |= HAS_MOVED;
    recorder->moved =
        tl_reserve(recorder->moved, &recorder->moved_capacity, recorder->moved_count + 1, sizeof *recorder->moved);
    recorder->moved[recorder->moved_count++] = id;
}

static void update_description(tl_recorder *recorder, uint32_t id)
{
    uint64_t *known = &tl_map_enter(&recorder->bodies, id)->number;
    uint32_t revision = tl_room_body_revision(recorder->room, id);
    if ((uint32_t)*known != revision) {
        tl_frames_describe(recorder->frames, id, tl_room_body_description(recorder->room, id));
        tl_frames_set_group(recorder->frames, id, tl_room_body_group(recorder->room, id));
    }
    *known = revision;
}

tl_recorder *tl_recorder_create(tl_room *room)
{
    static const Tl__Replication defaults = TL__REPLICATION__INIT;
    const Tl__Scene *scene = tl_room_scene(room);
    const Tl__Replication *wanted = scene->replication ? scene->replication : &defaults;

    tl_recorder *recorder = tl_allocate(1, sizeof *recorder);
    recorder->room = room;
    tl_vec3 gravity = tl_room_gravity(room);
    recorder->frames =
        tl_frames_create((tl_precision){wanted->position_step, wanted->rotation_bits, wanted->velocity_step},
                         scene->rate, (double[]){gravity.x, gravity.y, gravity.z});
    recorder->budget = wanted->budget;
    recorder->snapshot_rate = fmin(wanted->rate, scene->rate);
    /* Hashing a level takes time, which is better spent before the first tick is due. */
    for (uint32_t id = 0; (id = tl_room_next_body_id(room, id));) {
        update_description(recorder, id);
        note_move(recorder, id);
    }
    return recorder;
}

void tl_recorder_destroy(tl_recorder *recorder)
{
    tl_frames_destroy(recorder->frames);
    free(recorder->moved);
    tl_map_free(&recorder->bodies);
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

double tl_recorder_budget(const tl_recorder *recorder)
{
    return recorder->budget;
}

static void record_body(tl_recorder *recorder, uint32_t id)
{
    tl_body_state body;
    if (!tl_room_body_state(recorder->room, id, &body)) {
        tl_frames_remove(recorder->frames, id);
        tl_map_remove(&recorder->bodies, id);
        return;
    }
    update_description(recorder, id);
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
        note_move(recorder, moved[i]);
    if (!frame_is_due(recorder))
        return false;

    for (size_t i = 0; i < recorder->moved_count; i++)
        record_body(recorder, recorder->moved[i]);
    recorder->moved_count = 0;
    tl_frames_commit(recorder->frames, tl_room_tick(recorder->room));
    return true;
}
