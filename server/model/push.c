/* The commands `force` and `impulse`. */
#include <math.h>

#include "check.h"
#include "internal.h"

static bool read_vector(const Tl__Push *push, const char *what, double limit, tl_running_force *result, tl_error *error)
{
    if ((push->n_world > 0) == (push->n_local > 0))
        return tl_fail(error, "the %s needs exactly one of \"world\" and \"local\"", what);
    bool local = push->n_local > 0;
    const char *key = local ? "local" : "world";
    const double *values = local ? push->local : push->world;
    size_t count = local ? push->n_local : push->n_world;

    result->size = count == 3 ? tl_length(values[0], values[1], values[2]) : 0;
    if (result->size > limit)
        return tl_fail_at(error, key, "the %s on %s is %.9g, above the scene's limits.%s of %g", what, push->body,
                          result->size, what, limit);
    result->push.local = local;
    return tl_check_vector(key, values, count, -limit, limit, &result->push.vector, error);
}

static bool check_lever_arm(const tl_model *model, const tl_model_body *body, const char *key, tl_vec3 point,
                            tl_error *error)
{
    tl_body_mass mass;
    (void)tl_body_get_mass(model->world, body->handle, &mass);
    double arm = tl_length(point.x - mass.center.x, point.y - mass.center.y, point.z - mass.center.z);
    return (float)arm <= (float)model->limits.lever_arm ||
           tl_fail_at(error, key,
                      "the point is %g m from %s's center of mass, beyond the scene's limits.lever_arm of %g", arm,
                      body->description->name, model->limits.lever_arm);
}

static bool read_world_point(const tl_model *model, const tl_drive *drive, const Tl__Push *push, tl_vec3 *point,
                             tl_error *error)
{
    tl_point place;
    if (!tl_check_place("at_world", TL_LIST(push, at_world), &place, error))
        return false;
    if (drive->rehearsing)
        return true;
    if (tl_body_local_point(model->world, drive->body->handle, place, point) != TL_OK)
        return tl_fail_at(error, "at_world", "the point is too far from the body");
    return check_lever_arm(model, drive->body, "at_world", *point, error);
}

static bool read_point(const tl_model *model, const tl_drive *drive, const Tl__Push *push, tl_push *result,
                       tl_error *error)
{
    if (push->n_at_world > 0 && push->n_at_local > 0)
        return tl_fail(error, "give at most one of \"at_world\" and \"at_local\"");
    result->has_point = push->n_at_world > 0 || push->n_at_local > 0;
    if (push->n_at_local > 0)
        return tl_check_offset("at_local", TL_LIST(push, at_local), &result->point, error) &&
               check_lever_arm(model, drive->body, "at_local", result->point, error);
    return !result->has_point || read_world_point(model, drive, push, &result->point, error);
}

bool tl_drive_force(tl_model *model, const tl_drive *drive, const Tl__Push *push, tl_error *error)
{
    tl_running_force force = {.body = drive->body, .player = drive->player, .ticks_left = push->ticks};
    if (!read_vector(push, "force", model->limits.force, &force, error) ||
        !read_point(model, drive, push, &force.push, error))
        return false;
    double most = fmax(1, round(model->limits.duration * model->settings.rate));
    if (push->ticks < 1 || push->ticks > most)
        return tl_fail_at(error, "ticks", "a force lasts from 1 to %.0f ticks (the scene's limits.duration), not %u",
                          most, push->ticks);
    return drive->rehearsing || tl_begin_force(model, &force, error);
}

bool tl_drive_impulse(tl_model *model, const tl_drive *drive, const Tl__Push *push, tl_error *error)
{
    tl_running_force impulse = {0};
    if (!read_vector(push, "impulse", model->limits.impulse, &impulse, error) ||
        !read_point(model, drive, push, &impulse.push, error))
        return false;
    if (push->ticks != 1)
        return tl_fail_at(error, "ticks", "an impulse acts at once; only a force lasts");
    return drive->rehearsing || tl_apply_impulse(model, drive->body, &impulse.push, impulse.size, error);
}
