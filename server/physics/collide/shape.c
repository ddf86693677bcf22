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
    case TL_SHAPE_HULL:
    case TL_SHAPE_MESH:
    case TL_SHAPE_HEIGHTFIELD:
        return def->geometry && def->geometry->kind == def->kind && (def->kind == TL_SHAPE_HULL || !def->sensor);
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

/* A hull's own origin is its centroid. */
static tl_pose pose_of(const tl_shape_def *def)
{
    tl_pose pose = {def->position, tl_normalize(def->rotation)};
    if (def->kind == TL_SHAPE_HULL)
        pose.position = tl_pose_apply(pose, def->geometry->hull.centroid);
    return pose;
}

static double hull_moments(const tl_hull *hull, double density, double moments[3], tl_quat *axes)
{
    double spreads[3];
    *axes = tl_compose(*axes, tl_tensor_principal_axes(hull->spread, spreads));
    for (int axis = 0; axis < 3; axis++)
        moments[axis] = density * (spreads[(axis + 1) % 3] + spreads[(axis + 2) % 3]);
    return density * hull->volume;
}

tl_solid tl_shape_def_solid(const tl_shape_def *def)
{
    double moments[3];
    tl_pose pose = pose_of(def);
    tl_solid solid = {.center = pose.position};
    if (def->sensor || def->kind >= TL_SHAPE_MESH)
        return solid;
    if (def->kind == TL_SHAPE_HULL)
        solid.mass = hull_moments(&def->geometry->hull, def->density, moments, &pose.rotation);
    else if (def->kind == TL_SHAPE_BOX)
        solid.mass = box_moments(def->size, def->density, moments);
    else
        solid.mass =
            capsule_moments(def->radius, def->kind == TL_SHAPE_CAPSULE ? def->length : 0, def->density, moments);
    tl_tensor_add_principal(&solid.inertia, pose.rotation, moments);
    return solid;
}

static float extent_of(const tl_shape *shape)
{
    if (shape->kind == TL_SHAPE_HULL)
        return shape->geometry->hull.outer_radius;
    tl_box bounds = tl_shape_core_bounds(shape);
    return tl_length(tl_upper(tl_negate(bounds.low), bounds.high));
}

static float reach_of(const tl_shape *shape)
{
    tl_vec3 offset = tl_unrotate(shape->pose.rotation, shape->pose.position);
    if (shape->kind != TL_SHAPE_HULL) {
        tl_box bounds = tl_shape_core_bounds(shape);
        return tl_length(tl_add(tl_magnitudes(tl_add(offset, tl_box_center(bounds))), tl_box_half(bounds)));
    }
    const tl_polytope *hull = &shape->geometry->hull.polytope;
    float most = 0;
    for (uint32_t i = 0; i < hull->corner_count; i++)
        most = tl_max(most, tl_length_squared(tl_add(offset, tl_corner(hull, i))));
    return tl_sqrt(most);
}

tl_shape tl_shape_make(const tl_shape_def *def, tl_vec3 center_of_mass)
{
    tl_pose pose = pose_of(def);
    tl_shape shape = {
        .kind = def->kind,
        .pose = {tl_sub(pose.position, center_of_mass), pose.rotation},
        .radius = def->kind >= TL_SHAPE_BOX ? 0 : def->radius,
        .friction = def->friction,
        .restitution = def->restitution,
        .sensor = def->sensor,
        .geometry = def->kind >= TL_SHAPE_HULL ? tl_geometry_share(def->geometry) : NULL,
    };
    if (def->kind == TL_SHAPE_BOX)
        shape.half = tl_scale(def->size, 0.5F);
    else if (def->kind == TL_SHAPE_CAPSULE)
        shape.half.y = def->length / 2;
    shape.reach = reach_of(&shape);
    shape.extent = extent_of(&shape);
    shape.box = tl_shape_box(&shape, shape.pose);
    return shape;
}

void tl_shape_release(tl_shape *shape)
{
    tl_geometry_release(shape->geometry);
    *shape = (tl_shape){0};
}

uint64_t tl_shape_hash(const tl_shape *shape, uint64_t seed)
{
    seed ^= shape->geometry ? shape->geometry->hash : 0;
    return XXH3_64bits_withSeed(shape, offsetof(tl_shape, sensor) + sizeof shape->sensor, seed);
}

float tl_shape_thickness(const tl_shape *shape)
{
    if (shape->geometry)
        return shape->kind == TL_SHAPE_HULL ? shape->geometry->hull.inner_radius : (float)TL_MAX_LENGTH;
    return shape->radius + tl_min(shape->half.x, tl_min(shape->half.y, shape->half.z));
}

tl_box tl_shape_box(const tl_shape *shape, tl_pose pose)
{
    tl_basis basis = tl_basis_of(pose.rotation);
    tl_box bounds = tl_shape_core_bounds(shape);
    tl_vec3 center = tl_add(pose.position, tl_from_basis(basis, tl_box_center(bounds)));
    return tl_box_inflate(tl_box_around(center, tl_extent(basis, tl_box_half(bounds))), shape->radius);
}
