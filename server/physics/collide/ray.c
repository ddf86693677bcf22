#include "collide/ray.h"

#include "collide/convex.h"
#include "math/precise.h"

typedef struct probe {
    tl_sweep *ray;
    tl_vec3 *normal;
    bool hit;
} probe;

static void offer(probe *best, float distance, tl_vec3 normal)
{
    if (distance >= 0 && distance <= best->ray->limit) {
        best->ray->limit = distance;
        *best->normal = normal;
        best->hit = true;
    }
}

/* Where a line comes within `radius` of the origin, or a negative number. It goes by the closest point, because the
 * usual discriminant cancels. */
static float enter_ball(tl_vec3 from, tl_vec3 along, float radius)
{
    float speed_squared = tl_length_squared(along);
    if (speed_squared < 1e-20F)
        return -1;
    float closest = -tl_dot(from, along) / speed_squared;
    float room = radius * radius - tl_length_squared(tl_add_scaled(from, along, closest));
    return room < 0 || closest <= 0 ? -1 : tl_max(closest - tl_sqrt(room / speed_squared), 0);
}

static tl_vec3 away_from_core(const tl_shape *shape, tl_vec3 point)
{
    return (tl_vec3){point.x, point.y - tl_clamp(point.y, -shape->half.y, shape->half.y), point.z};
}

static void cast_at_round(const tl_shape *shape, probe *best)
{
    tl_vec3 from = best->ray->center;
    tl_vec3 along = best->ray->path;
    if (tl_length(away_from_core(shape, from)) < shape->radius)
        return;
    float distance = enter_ball((tl_vec3){from.x, 0, from.z}, (tl_vec3){along.x, 0, along.z}, shape->radius);
    float height = from.y + along.y * tl_max(distance, 0);
    if (distance < 0 || tl_abs(height) > shape->half.y)
        distance = enter_ball(tl_add_scaled(from, shape->half, -tl_sign(height)), along, shape->radius);
    if (distance < 0)
        return;
    /* From far enough away, the whole radius is lost in rounding. */
    tl_vec3 outward = away_from_core(shape, tl_add_scaled(from, along, distance));
    offer(best, distance, tl_unit(tl_is_direction(outward) ? outward : tl_negate(along)));
}

static void cast_at_polytope(const tl_polytope *polytope, probe *best)
{
    float enter = -INFINITY;
    float leave = INFINITY;
    tl_vec3 normal = {0};
    for (const tl_plane *plane = polytope->planes; plane < polytope->planes + polytope->face_count; plane++) {
        float height = tl_height_over(*plane, best->ray->center);
        float descent = -tl_dot(plane->normal, best->ray->path);
        if (descent <= 0 && height > 0)
            return;
        if (descent < 0) {
            leave = tl_min(leave, height / descent);
        } else if (descent > 0 && height / descent > enter) {
            enter = height / descent;
            normal = plane->normal;
        }
    }
    if (enter <= leave)
        offer(best, enter, normal);
}

/* Both triangles of an edge compute the same number for it, with opposite signs, so no ray slips between them. */
static void cast_at_triangle(void *context, const tl_triangle *triangle)
{
    probe *best = context;
    tl_point along = tl_widen(best->ray->path);
    tl_point arms[3];
    for (int i = 0; i < 3; i++)
        arms[i] = tl_precise_offset(best->ray->center, triangle->corners[i]);
    for (int i = 0; i < 3; i++)
        if (tl_precise_dot(along, tl_precise_cross(arms[i], arms[(i + 1) % 3])) > 0)
            return;
    tl_point area = tl_precise_cross(tl_precise_sub(arms[1], arms[0]), tl_precise_sub(arms[2], arms[0]));
    double descent = tl_precise_dot(along, area);
    if (descent < 0)
        offer(best, (float)(tl_precise_dot(arms[0], area) / descent), triangle->normal);
}

bool tl_shape_cast_ray(const tl_shape *shape, tl_sweep *ray, tl_vec3 *normal)
{
    probe best = {ray, normal, false};
    if (tl_shape_is_surface(shape)) {
        tl_surface_sweep(shape->geometry, ray, cast_at_triangle, &best);
    } else if (shape->radius > 0) {
        cast_at_round(shape, &best);
    } else {
        tl_convex convex;
        tl_convex_of_shape(&convex, shape, TL_NO_POSE);
        cast_at_polytope(&convex.core, &best);
    }
    return best.hit;
}
