/* A body's own keys: its place, motion and mass. */
#include "check.h"
#include "model/model.h"
#include "plan.h"

#define MIN_MOMENT 1e-12
#define MAX_MOMENT 1e27
#define MAX_CHARGE 1e15

/* A thin plate lies on the edge of what is possible, and its moments are written with few digits. */
#define INERTIA_TOLERANCE 1e-3

/* Sets bit 0 for x, 1 for y and 2 for z. */
static bool read_axes(const char *key, const Tl__Lock__Axis *axes, size_t count, uint32_t *bits, tl_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!tl_check_range(key, axes[i], TL__LOCK__AXIS__X, TL__LOCK__AXIS__Z, error))
            return false;
        if (*bits >> axes[i] & 1)
            return tl_fail_at(error, key, "%c is repeated", "xyz"[axes[i]]);
        *bits |= 1U << axes[i];
    }
    return true;
}

static bool read_velocity(const char *key, const double *values, size_t count, tl_motion motion, uint32_t locked,
                          tl_vec3 *velocity, tl_error *error)
{
    if (!tl_check_length(key, values, count, TL_MAX_SPEED, velocity, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (values[i] != 0 && motion == TL_MOTION_STATIC)
            return tl_fail_at(error, key, "a static body does not move; did you mean \"motion: kinematic\"?");
        if (values[i] != 0 && locked >> i & 1)
            return tl_fail_at(error, key, "its %c must be 0, as that axis is locked", "xyz"[i]);
    }
    return true;
}

bool tl_plan_velocities(const double *velocity, size_t velocity_count, const double *spin, size_t spin_count,
                        tl_body_def *def, tl_error *error)
{
    return read_velocity("velocity", velocity, velocity_count, def->motion, def->locks / TL_LOCK_X, &def->velocity,
                         error) &&
           read_velocity("angular_velocity", spin, spin_count, def->motion, def->locks / TL_LOCK_TURN_X,
                         &def->angular_velocity, error);
}

static bool read_motion(const Tl__Body *body, tl_body_def *def, tl_error *error)
{
    static const tl_motion motions[] = {
        [TL__BODY__MOTION__DYNAMIC] = TL_MOTION_DYNAMIC,
        [TL__BODY__MOTION__STATIC] = TL_MOTION_STATIC,
        [TL__BODY__MOTION__KINEMATIC] = TL_MOTION_KINEMATIC,
    };
    if (!tl_check_range("motion", body->motion, TL__BODY__MOTION__DYNAMIC, TL__BODY__MOTION__KINEMATIC, error))
        return false;
    def->motion = motions[body->motion];

    uint32_t along = 0;
    uint32_t about = 0;
    if (body->lock && !(read_axes("position", TL_LIST(body->lock, position), &along, error) &&
                        read_axes("rotation", TL_LIST(body->lock, rotation), &about, error)))
        return tl_fail_within(error, "lock");
    def->locks = along * TL_LOCK_X | about * TL_LOCK_TURN_X;

    return tl_plan_velocities(TL_LIST(body, velocity), TL_LIST(body, angular_velocity), def, error) &&
           tl_check_float("linear_damping", body->linear_damping, 0, TL_MAX_DAMPING, &def->linear_damping, error) &&
           tl_check_float("angular_damping", body->angular_damping, 0, TL_MAX_DAMPING, &def->angular_damping, error);
}

/* By Sylvester's criterion. */
static bool is_positive_definite(double xx, double yy, double zz, double xy, double xz, double yz)
{
    double determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
    return xx > 0 && xx * yy > xy * xy && determinant > 0;
}

/* Half the trace less the tensor is the second moment of the mass, which cannot be negative along any axis. */
static bool is_possible(tl_inertia i)
{
    double half = (0.5 + INERTIA_TOLERANCE) * ((double)i.xx + i.yy + i.zz);
    return is_positive_definite(i.xx, i.yy, i.zz, i.xy, i.xz, i.yz) &&
           is_positive_definite(half - i.xx, half - i.yy, half - i.zz, -i.xy, -i.xz, -i.yz);
}

static bool read_inertia(const Tl__Body *body, tl_body_def *def, tl_error *error)
{
    if (body->n_inertia == 0)
        return true;
    if (body->n_inertia != 3 && body->n_inertia != 6)
        return tl_fail_at(error, "inertia", "expected [xx, yy, zz] or [xx, yy, zz, xy, xz, yz], not %zu numbers",
                          body->n_inertia);
    float entries[6] = {0};
    for (size_t i = 0; i < body->n_inertia; i++)
        if (!tl_check_float("", body->inertia[i], i < 3 ? MIN_MOMENT : -MAX_MOMENT, MAX_MOMENT, &entries[i], error))
            return tl_fail_within(error, "inertia[%zu]", i);
    def->has_inertia = true;
    def->inertia = (tl_inertia){entries[0], entries[1], entries[2], entries[3], entries[4], entries[5]};
    return is_possible(def->inertia) ||
           tl_fail_at(
               error, "inertia",
               "no body could have it; each principal moment must be above 0, and at most the sum of the other two");
}

static bool read_mass(const Tl__Body *body, tl_body_def *def, tl_error *error)
{
    def->has_center_of_mass = body->n_center_of_mass > 0;
    return (!body->has_mass || tl_check_float("mass", body->mass, TL_MIN_MASS, TL_MAX_MASS, &def->mass, error)) &&
           tl_check_offset("center_of_mass", TL_LIST(body, center_of_mass), &def->center_of_mass, error) &&
           read_inertia(body, def, error);
}

static bool plan_shape_of(tl_source *source, size_t index, const Tl__Shape *shape, tl_body_plan *plan, tl_error *error)
{
    if (tl_is_surface(shape) && plan->def.motion == TL_MOTION_DYNAMIC)
        return tl_fail(error, "a %s belongs to a static or kinematic body; a dynamic one can have hulls",
                       shape->kind_case == TL__SHAPE__KIND_MESH ? "mesh" : "heightfield");
    tl_geometry *geometry = source->geometry ? source->geometry[index] : NULL;
    bool sound = tl_plan_shape(shape, &geometry, &plan->shapes[index], error);
    if (geometry && !source->geometry)
        source->geometry = tl_allocate(source->body->n_shapes, sizeof(tl_geometry *));
    if (geometry)
        source->geometry[index] = geometry;
    return sound;
}

static bool plan_shapes(const Tl__Body *body, tl_source *source, tl_body_plan *plan, tl_error *error)
{
    if (body->n_shapes > TL_MAX_SHAPES)
        return tl_fail_at(error, "shapes", "there are %zu; a body has at most %d", body->n_shapes, TL_MAX_SHAPES);
    bool has_inertia = body->has_mass && plan->def.has_inertia;
    for (size_t i = 0; i < body->n_shapes; i++) {
        if (!plan_shape_of(source, i, body->shapes[i], plan, error))
            return tl_fail_within(error, "shapes[%zu]", i);
        has_inertia |= !body->shapes[i]->sensor;
    }
    plan->def.shapes = plan->shapes;
    plan->def.shape_count = (uint32_t)body->n_shapes;
    return has_inertia || plan->def.motion != TL_MOTION_DYNAMIC ||
           tl_fail_at(error, "shapes",
                      "a dynamic body needs a shape that is not a sensor, or else both \"mass\" and \"inertia\"");
}

bool tl_plan_body(const Tl__Scene *scene, const Tl__Body *body, tl_source *source, tl_body_plan *plan, tl_error *error)
{
    tl_body_def *def = &plan->def;
    *def = tl_body_def_default();
    def->report_contacts = body->report_contacts;
    return tl_check_name(body->name, error) &&
           tl_check_place("position", TL_LIST(body, position), &def->position, error) &&
           tl_check_rotation("rotation", TL_LIST(body, rotation), &def->rotation, error) &&
           read_motion(body, def, error) && read_mass(body, def, error) &&
           tl_check_float("charge", body->charge, -MAX_CHARGE, MAX_CHARGE, &def->charge, error) &&
           tl_check_group(scene, body->group, &(uint32_t){0}, error) &&
           tl_plan_layers(scene, "layers", body->layers, &def->layers, error) &&
           tl_plan_layers(scene, "mask", body->mask, &def->mask, error) && plan_shapes(body, source, plan, error) &&
           tl_plan_craft(body, plan, error);
}

/* Each value is in range by now, which leaves only what the physics derives from them. */
bool tl_refuse_plan(tl_status status, tl_error *error)
{
    if (status != TL_INVALID && status != TL_NO_MASS)
        return tl_fail(error, "%s", tl_status_text(status));
    return tl_fail_at(error, "shapes",
                      "they give a mass or an inertia out of range; a body weighs from %g to %g kg, so check its "
                      "sizes, densities and fuel",
                      TL_MIN_MASS, TL_MAX_MASS);
}
