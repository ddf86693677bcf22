#include "collide/shape.h"

#include <float.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

tl_shape_def tl_shape_def_default(tl_shape_kind kind)
{
    return (tl_shape_def){.kind = kind, .rotation = TL_NO_ROTATION, .density = 1000, .friction = 0.6F};
}

static bool is_length(float length)
{
    return tl_in_range(length, (float)TL_MIN_LENGTH, TL_MAX_LENGTH);
}

static bool has_valid_dimensions(const tl_shape_def *def)
{
    switch (def->kind) {
    case TL_SHAPE_SPHERE:
        return is_length(def->radius);
    case TL_SHAPE_CAPSULE:
        return is_length(def->radius) && tl_in_range(def->length, 0, TL_MAX_LENGTH);
    case TL_SHAPE_BOX:
        return is_length(def->size.x) && is_length(def->size.y) && is_length(def->size.z);
    default:
        return false;
    }
}

bool tl_shape_def_is_valid(const tl_shape_def *def)
{
    return has_valid_dimensions(def) && tl_within(def->position, TL_MAX_LENGTH) && tl_is_rotation(def->rotation) &&
           tl_in_range(def->density, FLT_MIN, FLT_MAX) && tl_in_range(def->friction, 0, TL_MAX_FRICTION) &&
           tl_in_range(def->restitution, 0, 1);
}

static double box_moments(tl_vec3 size, double density, double moments[3])
{
    double x = size.x;
    double y = size.y;
    double z = size.z;
    double mass = density * x * y * z;
    moments[0] = mass * (y * y + z * z) / 12;
    moments[1] = mass * (x * x + z * z) / 12;
    moments[2] = mass * (x * x + y * y) / 12;
    return mass;
}

static double capsule_moments(double radius, double length, double density, double moments[3])
{
    double cylinder = density * M_PI * radius * radius * length;
    double caps = density * M_PI * radius * radius * radius * 4 / 3;
    moments[1] = (cylinder / 2 + caps * 2 / 5) * radius * radius;
    moments[0] = moments[2] = cylinder * (radius * radius / 4 + length * length / 12) +
                              caps * (radius * radius * 2 / 5 + length * length / 4 + length * radius * 3 / 8);
    return cylinder + caps;
}

tl_solid tl_shape_def_solid(const tl_shape_def *def)
{
    double moments[3];
    tl_solid solid = {.center = def->position};
    if (def->sensor)
        return solid;
    if (def->kind == TL_SHAPE_BOX)
        solid.mass = box_moments(def->size, def->density, moments);
    else
        solid.mass =
            capsule_moments(def->radius, def->kind == TL_SHAPE_CAPSULE ? def->length : 0, def->density, moments);
    tl_tensor_add_principal(&solid.inertia, tl_normalize(def->rotation), moments);
    return solid;
}

tl_shape tl_shape_make(const tl_shape_def *def, tl_vec3 center_of_mass)
{
    tl_shape shape = {
        .kind = def->kind,
        .pose = {tl_sub(def->position, center_of_mass), tl_normalize(def->rotation)},
        .radius = def->kind == TL_SHAPE_BOX ? 0 : def->radius,
        .friction = def->friction,
        .restitution = def->restitution,
        .sensor = def->sensor,
    };
    if (def->kind == TL_SHAPE_BOX)
        shape.half = tl_scale(def->size, 0.5F);
    else if (def->kind == TL_SHAPE_CAPSULE)
        shape.half.y = def->length / 2;
    shape.reach = tl_length(tl_add(tl_magnitudes(tl_unrotate(shape.pose.rotation, shape.pose.position)), shape.half));
    return shape;
}

void tl_shape_release(tl_shape *shape)
{
    *shape = (tl_shape){0};
}

uint64_t tl_shape_hash(const tl_shape *shape, uint64_t seed)
{
    return XXH3_64bits_withSeed(shape, offsetof(tl_shape, sensor) + sizeof shape->sensor, seed);
}

float tl_shape_thickness(const tl_shape *shape)
{
    return shape->radius + tl_min(shape->half.x, tl_min(shape->half.y, shape->half.z));
}

tl_box tl_shape_box(const tl_shape *shape, tl_pose pose)
{
    return tl_box_inflate(tl_box_around(pose.position, tl_extent(tl_basis_of(pose.rotation), shape->half)),
                          shape->radius);
}
