/* A body's description, checked and turned into the physics' definitions. */
#include <string.h>

#include "check.h"
#include "internal.h"

#define MIN_DENSITY 1e-6
#define MAX_DENSITY 1e15
#define MAX_FRICTION 1e3
#define MAX_DAMPING 1e6

static bool read_dimension(const char *key, bool given, double value, double least, float *result, tl_error *error)
{
    return tl_check_given(key, given, error) && tl_check_float(key, value, least, TL_MAX_LENGTH, result, error);
}

static bool read_offset(const char *key, const double *values, size_t count, tl_vec3 *offset, tl_error *error)
{
    return tl_check_length(key, values, count, TL_MAX_LENGTH, offset, error);
}

static bool plan_box(const Tl__Box *box, tl_shape_def *def, tl_error *error)
{
    *def = tl_shape_def_default(TL_SHAPE_BOX);
    return tl_check_given("size", box->n_size > 0, error) &&
           tl_check_vector("size", TL_LIST(box, size), TL_MIN_LENGTH, TL_MAX_LENGTH, &def->size, error);
}

static bool plan_sphere(const Tl__Sphere *sphere, tl_shape_def *def, tl_error *error)
{
    *def = tl_shape_def_default(TL_SHAPE_SPHERE);
    return read_dimension("radius", sphere->has_radius, sphere->radius, TL_MIN_LENGTH, &def->radius, error);
}

static bool plan_capsule(const Tl__Capsule *capsule, tl_shape_def *def, tl_error *error)
{
    *def = tl_shape_def_default(TL_SHAPE_CAPSULE);
    return read_dimension("radius", capsule->has_radius, capsule->radius, TL_MIN_LENGTH, &def->radius, error) &&
           read_dimension("length", capsule->has_length, capsule->length, 0, &def->length, error);
}

static bool plan_geometry(const Tl__Shape *shape, tl_shape_def *def, tl_error *error)
{
    switch (shape->kind_case) {
    case TL__SHAPE__KIND_BOX:
        return plan_box(shape->box, def, error) || tl_fail_within(error, "box");
    case TL__SHAPE__KIND_SPHERE:
        return plan_sphere(shape->sphere, def, error) || tl_fail_within(error, "sphere");
    case TL__SHAPE__KIND_CAPSULE:
        return plan_capsule(shape->capsule, def, error) || tl_fail_within(error, "capsule");
    default:
        return tl_fail(error, "a shape needs one of box, sphere and capsule");
    }
}

static bool plan_shape(const Tl__Shape *shape, tl_shape_def *def, tl_error *error)
{
    return plan_geometry(shape, def, error) &&
           read_offset("position", TL_LIST(shape, position), &def->position, error) &&
           tl_check_rotation("rotation", TL_LIST(shape, rotation), &def->rotation, error) &&
           tl_check_float("density", shape->density, MIN_DENSITY, MAX_DENSITY, &def->density, error) &&
           tl_check_float("friction", shape->friction, 0, MAX_FRICTION, &def->friction, error) &&
           tl_check_float("restitution", shape->restitution, 0, 1, &def->restitution, error);
}

static bool plan_shapes(const Tl__Body *body, tl_body_plan *plan, tl_error *error)
{
    if (body->n_shapes > TL_MAX_SHAPES)
        return tl_fail_at(error, "shapes", "there are %zu; a body has at most %d", body->n_shapes, TL_MAX_SHAPES);
    if (body->n_shapes == 0 && plan->def.motion == TL_MOTION_DYNAMIC)
        return tl_fail_at(error, "shapes", "a dynamic body needs a shape, which gives it its inertia");
    for (size_t i = 0; i < body->n_shapes; i++)
        if (!plan_shape(body->shapes[i], &plan->shapes[i], error))
            return tl_fail_within(error, "shapes[%zu]", i);
    plan->def.shapes = plan->shapes;
    plan->def.shape_count = (uint32_t)body->n_shapes;
    return true;
}

static bool plan_thruster(const Tl__Body *body, size_t index, tl_thruster_def *def, tl_error *error)
{
    const Tl__Thruster *thruster = body->thrusters[index];
    for (size_t i = 0; i < index && thruster->name[0]; i++)
        if (strcmp(body->thrusters[i]->name, thruster->name) == 0)
            return tl_fail_at(error, "name", "\"%s\" is already the name of thrusters[%zu]", thruster->name, i);
    *def = (tl_thruster_def){0};
    return tl_check_name(thruster->name, error) &&
           read_offset("position", TL_LIST(thruster, position), &def->position, error) &&
           tl_check_direction("direction", TL_LIST(thruster, direction), &def->direction, error) &&
           tl_check_given("max_force", thruster->has_max_force, error) &&
           tl_check_float("max_force", thruster->max_force, 0, TL_MAX_FORCE, &def->max_force, error) &&
           tl_check_float("drag", thruster->drag, 0, TL_MAX_FORCE, &def->drag, error) &&
           tl_check_range("min_throttle", thruster->min_throttle, -1, 1, error) &&
           tl_check_float("throttle", thruster->throttle, thruster->min_throttle, 1, &def->throttle, error);
}

static bool plan_thrusters(const Tl__Body *body, tl_body_plan *plan, tl_error *error)
{
    if (body->n_thrusters > TL_MAX_THRUSTERS)
        return tl_fail_at(error, "thrusters", "there are %zu; a body has at most %d", body->n_thrusters,
                          TL_MAX_THRUSTERS);
    for (size_t i = 0; i < body->n_thrusters; i++)
        if (!plan_thruster(body, i, &plan->thrusters[i], error))
            return tl_fail_within(error, "thrusters[%zu]", i);
    plan->def.thrusters = plan->thrusters;
    plan->def.thruster_count = plan->def.motion == TL_MOTION_DYNAMIC ? (uint32_t)body->n_thrusters : 0;
    return true;
}

static bool read_place(const Tl__Body *body, const tl_world_def *settings, tl_body_def *def, tl_error *error)
{
    if (!tl_check_point("position", TL_LIST(body, position), -TL_MAX_BOUND, TL_MAX_BOUND, &def->position, error))
        return false;
    tl_point at = def->position;
    tl_point min = settings->bounds_min;
    tl_point max = settings->bounds_max;
    if (at.x < min.x || at.y < min.y || at.z < min.z || at.x > max.x || at.y > max.y || at.z > max.z)
        return tl_fail_at(error, "position", "it lies outside the scene's bounds, [%g, %g, %g] to [%g, %g, %g]", min.x,
                          min.y, min.z, max.x, max.y, max.z);
    return tl_check_rotation("rotation", TL_LIST(body, rotation), &def->rotation, error);
}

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

    return read_velocity("velocity", TL_LIST(body, velocity), def->motion, along, &def->velocity, error) &&
           read_velocity("angular_velocity", TL_LIST(body, angular_velocity), def->motion, about,
                         &def->angular_velocity, error) &&
           tl_check_float("linear_damping", body->linear_damping, 0, MAX_DAMPING, &def->linear_damping, error) &&
           tl_check_float("angular_damping", body->angular_damping, 0, MAX_DAMPING, &def->angular_damping, error);
}

static bool read_mass(const Tl__Body *body, tl_body_def *def, tl_error *error)
{
    def->has_center_of_mass = body->n_center_of_mass > 0;
    return (!body->has_mass || tl_check_float("mass", body->mass, TL_MIN_MASS, TL_MAX_MASS, &def->mass, error)) &&
           read_offset("center_of_mass", TL_LIST(body, center_of_mass), &def->center_of_mass, error);
}

bool tl_plan_body(const Tl__Body *body, const tl_world_def *settings, tl_body_plan *plan, tl_error *error)
{
    plan->def = tl_body_def_default();
    return tl_check_name(body->name, error) && read_place(body, settings, &plan->def, error) &&
           read_motion(body, &plan->def, error) && read_mass(body, &plan->def, error) &&
           plan_shapes(body, plan, error) && plan_thrusters(body, plan, error);
}
