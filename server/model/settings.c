/* The keys of a scene that belong to no body. */
#include <math.h>

#include "check.h"
#include "internal.h"
#include "proto/scene_version.h"

enum { MAX_HISTORY_SECONDS = 2, MAX_HISTORY_TICKS = 256 };

#define MAX_RATE 1e4
#define MAX_GRAVITY 1e6
#define MAX_DURATION 1e9

static bool check_replication(const Tl__Replication *replication, tl_error *error)
{
    return tl_check_range("rate", replication->rate, 1, MAX_RATE, error) &&
           tl_check_range("position_step", replication->position_step, 1e-6, 1, error) &&
           (replication->budget == 0 || tl_check_range("budget", replication->budget, 2000, 1e9, error)) &&
           tl_check_range("rotation_bits", replication->rotation_bits, 4, 20, error) &&
           (replication->velocity_step == 0 ||
            tl_check_range("velocity_step", replication->velocity_step, 1e-6, 10, error));
}

static bool check_limits(const Tl__Limits *limits, tl_error *error)
{
    return tl_check_range("force", limits->force, 0, TL_MAX_FORCE, error) &&
           tl_check_range("impulse", limits->impulse, 0, TL_MAX_FORCE, error) &&
           tl_check_range("lever_arm", limits->lever_arm, 0, TL_MAX_LENGTH, error) &&
           tl_check_range("duration", limits->duration, 0, MAX_DURATION, error);
}

static bool read_bounds(const Tl__Bounds *bounds, tl_point *min, tl_point *max, tl_error *error)
{
    if (!tl_check_point("min", TL_LIST(bounds, min), -TL_MAX_BOUND, TL_MAX_BOUND, min, error) ||
        !tl_check_point("max", TL_LIST(bounds, max), -TL_MAX_BOUND, TL_MAX_BOUND, max, error))
        return false;
    return (min->x < max->x && min->y < max->y && min->z < max->z) ||
           tl_fail(error, "min must lie below max on every axis");
}

static bool read_history(const Tl__Scene *scene, tl_model *model, tl_error *error)
{
    if (!tl_check_range("history", scene->history, 0, fmin(MAX_HISTORY_SECONDS, MAX_HISTORY_TICKS / scene->rate),
                        error))
        return false;
    model->history = (uint32_t)ceil(scene->history * scene->rate);
    return true;
}

bool tl_read_settings(const Tl__Scene *scene, tl_model *model, tl_error *error)
{
    tl_world_def *settings = &model->settings;
    settings->rate = scene->rate;
    settings->sleep = scene->sleep;
    model->limits = scene->limits ? *scene->limits : (Tl__Limits)TL__LIMITS__INIT;

    if (!tl_check_scene_version(scene, error))
        return false;
    if (scene->n_bodies > TL_MAX_BODIES)
        return tl_fail_at(error, "bodies", "there are %zu; the most is %d", scene->n_bodies, TL_MAX_BODIES);
    if (scene->bounds && !read_bounds(scene->bounds, &settings->bounds_min, &settings->bounds_max, error))
        return tl_fail_within(error, "bounds");
    if (!check_limits(&model->limits, error))
        return tl_fail_within(error, "limits");
    if (scene->replication && !check_replication(scene->replication, error))
        return tl_fail_within(error, "replication");
    return tl_check_range("rate", scene->rate, 1, MAX_RATE, error) && tl_check_label_names(scene, error) &&
           read_history(scene, model, error) && tl_check_keys_and_view(scene, error) &&
           tl_check_length("gravity", TL_LIST(scene, gravity), MAX_GRAVITY, &settings->gravity, error);
}

tl_vec3 tl_model_gravity(const tl_model *model)
{
    return model->settings.gravity;
}

bool tl_check_in_bounds(const tl_model *model, tl_point position, tl_error *error)
{
    tl_point min = model->settings.bounds_min;
    tl_point max = model->settings.bounds_max;
    return (position.x >= min.x && position.y >= min.y && position.z >= min.z && position.x <= max.x &&
            position.y <= max.y && position.z <= max.z) ||
           tl_fail_at(error, "position", "it lies outside the scene's bounds, [%g, %g, %g] to [%g, %g, %g]", min.x,
                      min.y, min.z, max.x, max.y, max.z);
}
