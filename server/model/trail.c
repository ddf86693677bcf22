/* Where the bodies have been, for queries that look back. Only a body that moves writes to its trail. */
#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

#include "check.h"
#include "internal.h"
#include "write.h"

enum { POSE_NUMBERS = 7 };

typedef struct pose {
    tl_point position;
    tl_quat rotation;
} pose;

typedef struct tl_trail {
    uint64_t born, newest; /* Ticks. It has lain still since the second. */
    pose poses[];          /* A ring, by tick, of the history and the present. */
} tl_trail;

static pose *place_for(const tl_model *model, tl_trail *trail, uint64_t tick)
{
    return &trail->poses[tick % (model->history + 1)];
}

static pose pose_at(const tl_model *model, tl_trail *trail, uint64_t tick)
{
    return *place_for(model, trail, tick < trail->newest ? tick : trail->newest);
}

static pose present_pose(const tl_model *model, const tl_model_body *body)
{
    tl_body_state state;
    (void)tl_body_get_state(model->world, body->handle, &state);
    return (pose){state.position, state.rotation};
}

/* The earliest that can still be asked for. */
static uint64_t first_tick(const tl_model *model, const tl_trail *trail)
{
    return model->tick - trail->born > model->history ? model->tick - model->history : trail->born;
}

static tl_trail *begin_trail(const tl_model *model, uint64_t tick)
{
    tl_trail *trail = tl_allocate(1, sizeof *trail + (model->history + 1) * sizeof(pose));
    trail->born = trail->newest = tick;
    return trail;
}

void tl_extend_trail(const tl_model *model, tl_model_body *body)
{
    if (!body->trail)
        body->trail = begin_trail(model, model->tick);
    tl_trail *trail = body->trail;
    pose resting = pose_at(model, trail, trail->newest);
    for (uint64_t tick = model->tick; tick > trail->newest && model->tick - tick <= model->history; tick--)
        *place_for(model, trail, tick) = resting;
    *place_for(model, trail, model->tick) = present_pose(model, body);
    trail->newest = model->tick;
}

/* Looking back */

bool tl_existed(const tl_model *model, const tl_model_body *body, double ago)
{
    return ago == 0 || (body->trail && ago <= (double)(model->tick - body->trail->born));
}

static pose blend(pose a, pose b, double share)
{
    tl_quat p = a.rotation, q = b.rotation;
    double keep = 1 - share, take = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w < 0 ? -share : share;
    double x = keep * p.x + take * q.x, y = keep * p.y + take * q.y, z = keep * p.z + take * q.z,
           w = keep * p.w + take * q.w;
    double size = sqrt(x * x + y * y + z * z + w * w);
    return (pose){{a.position.x + share * (b.position.x - a.position.x),
                   a.position.y + share * (b.position.y - a.position.y),
                   a.position.z + share * (b.position.z - a.position.z)},
                  {(float)(x / size), (float)(y / size), (float)(z / size), (float)(w / size)}};
}

static bool is_same_pose(pose a, pose b)
{
    tl_quat p = a.rotation, q = b.rotation;
    return a.position.x == b.position.x && a.position.y == b.position.y && a.position.z == b.position.z && p.x == q.x &&
           p.y == q.y && p.z == q.z && p.w == q.w;
}

static pose past_pose(const tl_model *model, tl_trail *trail, double ago)
{
    pose later = pose_at(model, trail, model->tick - (uint64_t)floor(ago));
    pose earlier = pose_at(model, trail, model->tick - (uint64_t)ceil(ago));
    return is_same_pose(later, earlier) ? later : blend(later, earlier, ago - floor(ago));
}

static int compare_indices(const void *left, const void *right)
{
    uint32_t a = ((const tl_body_pose *)left)->body.index;
    uint32_t b = ((const tl_body_pose *)right)->body.index;
    return a < b ? -1 : a > b;
}

const tl_body_pose *tl_past_poses(const tl_model *model, double ago, tl_pool *pool, size_t *count)
{
    tl_body_pose *poses = tl_pool_allocate(pool, model->body_count, sizeof *poses);
    *count = 0;
    for (const tl_model_body *body = TAILQ_FIRST(&model->bodies); body; body = TAILQ_NEXT(body, link)) {
        if (!tl_existed(model, body, ago))
            continue;
        pose then = past_pose(model, body->trail, ago);
        if (!is_same_pose(then, present_pose(model, body)))
            poses[(*count)++] = (tl_body_pose){body->handle, then.position, then.rotation};
    }
    qsort(poses, *count, sizeof *poses, compare_indices);
    return poses;
}

/* Keeping */

uint64_t tl_hash_trail(const tl_model *model, const tl_model_body *body, uint64_t seed)
{
    if (!body->trail)
        return seed;
    for (uint64_t tick = first_tick(model, body->trail); tick <= model->tick; tick++) {
        pose then = pose_at(model, body->trail, tick);
        seed = XXH3_64bits_withSeed(&then, sizeof then, seed);
    }
    return seed;
}

void tl_save_trail(const tl_model *model, const tl_model_body *body, tl_pool *pool, Tl__SavedBody *saved)
{
    tl_trail *trail = body->trail;
    if (!trail)
        return;
    uint64_t first = first_tick(model, trail);
    size_t count = trail->newest > first ? trail->newest - first + 1 : 1;
    TL_GIVE(*saved, trail_start, first);
    saved->n_trail = count * POSE_NUMBERS;
    saved->trail = tl_pool_allocate(pool, saved->n_trail, sizeof(double));
    for (size_t i = 0; i < count; i++) {
        pose then = pose_at(model, trail, first + i);
        const double numbers[POSE_NUMBERS] = {then.position.x, then.position.y, then.position.z, then.rotation.x,
                                              then.rotation.y, then.rotation.z, then.rotation.w};
        memcpy(saved->trail + i * POSE_NUMBERS, numbers, sizeof numbers);
    }
}

static bool read_pose(const double *numbers, pose *then, tl_error *error)
{
    const double *q = numbers + 3;
    if (!tl_check_point("trail", numbers, 3, -1e30, 1e30, &then->position, error) ||
        !tl_check_range("trail", q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3], 0.999, 1.001, error))
        return false;
    then->rotation = (tl_quat){(float)q[0], (float)q[1], (float)q[2], (float)q[3]};
    return true;
}

bool tl_restore_trail(const tl_model *model, tl_model_body *body, const Tl__SavedBody *saved, tl_error *error)
{
    size_t count = saved->n_trail / POSE_NUMBERS;
    if (saved->n_trail == 0)
        return true;
    uint64_t span = model->tick - saved->trail_start;
    if (saved->n_trail % POSE_NUMBERS != 0 || span > model->history || span > model->tick || count > span + 1)
        return tl_fail_at(error, "trail", "it does not fit the scene's history");
    body->trail = begin_trail(model, saved->trail_start);
    body->trail->newest += count - 1;
    for (size_t i = 0; i < count; i++)
        if (!read_pose(saved->trail + i * POSE_NUMBERS, place_for(model, body->trail, saved->trail_start + i), error))
            return false;
    return true;
}
