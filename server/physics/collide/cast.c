#include "collide/cast.h"

#include "collide/triangle.h"

enum { MAX_ADVANCES = 32 };

/* The advance stops this far short, where there is still a direction to the gap, and the rest is a straight line. */
#define CLOSE 2e-4F

typedef struct flight {
    tl_convex mover;
    tl_vec3 start;
    tl_sweep *way;
    tl_vec3 point, normal;
    bool hit;
} flight;

static tl_parting part(const tl_convex *target, const tl_convex *mover)
{
    if (target->core.face_count == 2)
        return tl_part_from_triangle(target, mover, INFINITY);
    tl_parting parting = {{0, 1, 0}, -target->radius - mover->radius, mover->position};
    if (!tl_find_distance(target, mover, INFINITY, &parting) && (target->radius == 0 || mover->radius == 0))
        parting = tl_find_way_out(target, mover);
    return parting;
}

/* The gap is convex in the distance flown, so Newton's method never passes the first touch. */
static void fly_at(flight *cast, const tl_convex *target, bool only_at_start)
{
    tl_vec3 path = cast->way->path;
    float distance = 0;
    for (int i = 0; i < MAX_ADVANCES; i++) {
        cast->mover.position = tl_scale(path, distance);
        tl_parting parting = part(target, &cast->mover);
        float rate = -tl_dot(path, parting.axis);
        bool overlaps = parting.gap < 0;
        if (!overlaps && (only_at_start || rate < 1e-6F || distance + parting.gap / rate > cast->way->limit))
            return;
        if (parting.gap <= CLOSE + 1e-6F * distance) {
            float rest = overlaps ? 0 : parting.gap / rate;
            cast->way->limit = distance + rest;
            cast->normal = parting.axis;
            cast->point = tl_add_scaled(parting.on_b, parting.axis, -parting.gap);
            cast->hit = true;
            return;
        }
        distance += (parting.gap - CLOSE / 2) / rate;
    }
}

static void fly_at_triangle(void *context, const tl_triangle *triangle)
{
    flight *cast = context;
    if (cast->hit && cast->way->limit == 0)
        return;
    tl_convex target;
    tl_convex_of_triangle(&target, triangle, cast->start);
    fly_at(cast, &target, tl_dot(cast->way->path, triangle->normal) > 1e-6F);
}

bool tl_shape_cast_shape(const tl_shape *shape, const tl_shape *mover, tl_quat rotation, tl_sweep *way, tl_vec3 *point,
                         tl_vec3 *normal)
{
    flight cast = {.start = way->center, .way = way};
    tl_convex_of_shape(&cast.mover, mover, (tl_pose){.rotation = rotation});
    if (tl_shape_is_surface(shape)) {
        tl_box box = tl_shape_box(mover, (tl_pose){way->center, rotation});
        way->center = tl_box_center(box);
        way->half = tl_box_half(box);
        tl_surface_sweep(shape->geometry, way, fly_at_triangle, &cast);
    } else {
        tl_convex target;
        tl_convex_of_shape(&target, shape, (tl_pose){tl_negate(way->center), TL_NO_ROTATION});
        fly_at(&cast, &target, false);
    }
    *point = cast.point;
    *normal = cast.normal;
    return cast.hit;
}
