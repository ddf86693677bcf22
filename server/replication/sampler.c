#include "replication/sampler.h"

#include <math.h>
#include <stdlib.h>

#include "proto/map.h"
#include "proto/memory.h"
#include "room/views.h"

struct tl_sampler {
    tl_room *room;
    tl_frames *frames;
    double snapshot_rate, budget;
    tl_map bodies;   /* By id: the revision that the frames have, or 0, and the flag below. */
    uint32_t *moved; /* Since the last frame, each id once. */
    size_t moved_count, moved_capacity;
};

#define HAS_MOVED (UINT64_C(1) << 32)

static void note_move(tl_sampler *sampler, uint32_t id)
{
    uint64_t *known = &tl_map_enter(&sampler->bodies, id)->number;
    if (*known & HAS_MOVED)
        return;
    *known |= HAS_MOVED;
    sampler->moved =
        tl_reserve(sampler->moved, &sampler->moved_capacity, sampler->moved_count + 1, sizeof *sampler->moved);
    sampler->moved[sampler->moved_count++] = id;
}

static void update_description(tl_sampler *sampler, uint32_t id)
{
    uint64_t *known = &tl_map_enter(&sampler->bodies, id)->number;
    uint32_t revision = tl_room_body_revision(sampler->room, id);
    if ((uint32_t)*known != revision) {
        tl_frames_describe(sampler->frames, id, tl_room_body_description(sampler->room, id));
        tl_frames_set_group(sampler->frames, id, tl_room_body_group(sampler->room, id));
    }
    *known = revision;
}

tl_sampler *tl_sampler_create(tl_room *room)
{
    static const Tl__Replication defaults = TL__REPLICATION__INIT;
    const Tl__Scene *scene = tl_room_scene(room);
    const Tl__Replication *wanted = scene->replication ? scene->replication : &defaults;

    tl_sampler *sampler = tl_allocate(1, sizeof *sampler);
    sampler->room = room;
    tl_vec3 gravity = tl_room_gravity(room);
    sampler->frames =
        tl_frames_create((tl_precision){wanted->position_step, wanted->rotation_bits, wanted->velocity_step},
                         scene->rate, (double[]){gravity.x, gravity.y, gravity.z});
    sampler->budget = wanted->budget;
    sampler->snapshot_rate = fmin(wanted->rate, scene->rate);
    /* Hashing a level takes time, which is better spent before the first tick is due. */
    for (uint32_t id = 0; (id = tl_room_next_body_id(room, id));) {
        update_description(sampler, id);
        note_move(sampler, id);
    }
    return sampler;
}

void tl_sampler_destroy(tl_sampler *sampler)
{
    tl_frames_destroy(sampler->frames);
    free(sampler->moved);
    tl_map_free(&sampler->bodies);
    free(sampler);
}

tl_frames *tl_sampler_frames(const tl_sampler *sampler)
{
    return sampler->frames;
}

double tl_sampler_rate(const tl_sampler *sampler)
{
    return sampler->snapshot_rate;
}

double tl_sampler_budget(const tl_sampler *sampler)
{
    return sampler->budget;
}

static void sample_body(tl_sampler *sampler, uint32_t id)
{
    tl_body_state body;
    if (!tl_room_body_state(sampler->room, id, &body)) {
        tl_frames_remove(sampler->frames, id);
        tl_map_remove(&sampler->bodies, id);
        return;
    }
    update_description(sampler, id);
    tl_kinematics state = {
        .position = {body.position.x, body.position.y, body.position.z},
        .rotation = {body.rotation.x, body.rotation.y, body.rotation.z, body.rotation.w},
        .velocity = {body.velocity.x, body.velocity.y, body.velocity.z},
        .angular_velocity = {body.angular_velocity.x, body.angular_velocity.y, body.angular_velocity.z},
        .asleep = body.asleep,
        .frozen = body.frozen,
    };
    tl_frames_set(sampler->frames, id, &state);
}

static bool frame_is_due(const tl_sampler *sampler)
{
    double tick = (double)tl_room_tick(sampler->room);
    double share = sampler->snapshot_rate / tl_room_scene(sampler->room)->rate;
    return floor(tick * share) != floor((tick - 1) * share);
}

bool tl_sampler_follow(tl_sampler *sampler)
{
    size_t count;
    const uint32_t *moved = tl_room_moved_bodies(sampler->room, &count);
    for (size_t i = 0; i < count; i++)
        note_move(sampler, moved[i]);
    if (!frame_is_due(sampler))
        return false;

    for (size_t i = 0; i < sampler->moved_count; i++)
        sample_body(sampler, sampler->moved[i]);
    sampler->moved_count = 0;
    tl_frames_commit(sampler->frames, tl_room_tick(sampler->room));
    return true;
}
