/* The distance between convex things, by Gilbert, Johnson and Keerthi's method. The simplex is kept in doubles, since a
 * gap of microns may lie between corners that are hundreds of meters apart. */
#include "collide/convex.h"
#include "math/precise.h"

enum { MAX_ROUNDS = 48 };

/* Cores closer than this give no direction (m). */
#define TOUCHING 1e-5

typedef struct vertex {
    tl_point at; /* From a corner of A to one of B. */
    tl_vec3 on_b;
    uint32_t corners;
} vertex;

/* Its last vertex is the newest, and is always part of what is nearest to the origin. */
typedef struct simplex {
    vertex vertices[4];
    uint32_t count;
} simplex;

/* The point of a simplex that is nearest to the origin. */
typedef struct nearest {
    tl_point at;
    double squared;
    double weights[4];
} nearest;

static void try_edge(const simplex *all, uint32_t other, nearest *best)
{
    uint32_t last = all->count - 1;
    tl_point from = all->vertices[last].at;
    tl_point along = tl_precise_sub(all->vertices[other].at, from);
    double share = -tl_precise_dot(from, along) / (tl_precise_dot(along, along) + 1e-60);
    share = share < 0 ? 0 : share;
    share = share > 1 ? 1 : share;
    tl_point at = tl_precise_add_scaled(from, along, share);
    if (tl_precise_dot(at, at) >= best->squared)
        return;
    *best = (nearest){.at = at, .squared = tl_precise_dot(at, at)};
    best->weights[last] = 1 - share;
    best->weights[other] = share;
}

/* False if the origin is not over the face. */
TL_INLINE bool try_face(const simplex *all, uint32_t second, uint32_t third, nearest *best)
{
    uint32_t last = all->count - 1;
    tl_point from = all->vertices[last].at;
    tl_point u = tl_precise_sub(all->vertices[second].at, from);
    tl_point v = tl_precise_sub(all->vertices[third].at, from);
    tl_point normal = tl_precise_cross(u, v);
    double whole = tl_precise_dot(normal, normal);
    double of_u = tl_precise_dot(tl_precise_cross(v, from), normal);
    double of_v = tl_precise_dot(tl_precise_cross(from, u), normal);
    if (!(of_u > 0 && of_v > 0 && of_u + of_v < whole))
        return false;
    double scale = 1 / whole;
    tl_point at = tl_precise_scale(normal, tl_precise_dot(from, normal) * scale);
    if (tl_precise_dot(at, at) < best->squared) {
        *best = (nearest){.at = at, .squared = tl_precise_dot(at, at)};
        best->weights[last] = 1 - (of_u + of_v) * scale;
        best->weights[second] = of_u * scale;
        best->weights[third] = of_v * scale;
    }
    return true;
}

static bool holds_origin(const simplex *all)
{
    const vertex *v = all->vertices;
    tl_point first = tl_precise_cross(v[0].at, v[1].at);
    tl_point second = tl_precise_cross(v[2].at, v[3].at);
    const double volumes[] = {tl_precise_dot(v[1].at, second), -tl_precise_dot(v[0].at, second),
                              tl_precise_dot(v[3].at, first), -tl_precise_dot(v[2].at, first)};
    double whole = volumes[0] + volumes[1] + volumes[2] + volumes[3];
    return fabs(whole) > 1e-18 && volumes[0] * whole >= 0 && volumes[1] * whole >= 0 && volumes[2] * whole >= 0 &&
           volumes[3] * whole >= 0;
}

static nearest nearest_in(const simplex *all)
{
    nearest best = {.squared = INFINITY};
    if (all->count == 3 && try_face(all, 0, 1, &best))
        return best;
    for (uint32_t i = 0; all->count == 4 && i < 3; i++)
        try_face(all, i, (i + 1) % 3, &best);
    for (uint32_t i = 0; i + 1 < all->count; i++)
        try_edge(all, i, &best);
    return best;
}

/* Drops the vertices without weight, and returns the point of B that the others stand for. */
static tl_vec3 shrink(simplex *all, const nearest *best)
{
    tl_point on_b = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        if (best->weights[i] > 0) {
            on_b = tl_precise_add_scaled(on_b, tl_widen(all->vertices[i].on_b), best->weights[i]);
            all->vertices[count++] = all->vertices[i];
        }
    }
    all->count = count;
    return tl_narrow(on_b);
}

TL_INLINE vertex nearest_corners(const tl_convex *a, const tl_convex *b, tl_vec3 axis)
{
    uint32_t of_a = tl_convex_support(a, axis);
    uint32_t of_b = tl_convex_support(b, tl_negate(axis));
    tl_vec3 on_b = tl_convex_corner(b, of_b);
    return (vertex){tl_precise_offset(tl_convex_corner(a, of_a), on_b), on_b, of_a << 16 | of_b};
}

bool tl_find_distance(const tl_convex *a, const tl_convex *b, float enough, tl_parting *parting)
{
    return tl_find_distance_from(a, b, tl_sub(b->position, a->position), enough, parting);
}

bool tl_find_distance_from(const tl_convex *a, const tl_convex *b, tl_vec3 guess, float enough, tl_parting *parting)
{
    simplex all;
    all.vertices[0] = nearest_corners(a, b, guess);
    all.count = 1;
    tl_point at = all.vertices[0].at;
    tl_vec3 on_b = all.vertices[0].on_b;
    double squared = tl_precise_dot(at, at);
    double radii = (double)a->radius + b->radius;
    double share = 1; /* Of the length of `at`, that is known to be clear. */
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (squared < TOUCHING * TOUCHING)
            return false;
        vertex next = nearest_corners(a, b, tl_narrow(at));
        double clear = tl_precise_dot(next.at, at);
        if (clear > squared * (1 - 1e-7))
            break;
        if (clear > squared / 2 && clear * clear > 1.01 * squared * (enough + radii) * (enough + radii)) {
            share = clear / squared;
            break;
        }
        bool known = false;
        for (uint32_t i = 0; i < all.count; i++)
            known |= all.vertices[i].corners == next.corners;
        if (known)
            break;
        all.vertices[all.count++] = next;
        if (all.count == 4 && clear <= 0 && holds_origin(&all))
            return false;
        nearest best = nearest_in(&all);
        if (best.squared >= squared)
            break;
        at = best.at;
        squared = best.squared;
        on_b = shrink(&all, &best);
    }
    tl_vec3 axis = tl_precise_unit(at);
    *parting = (tl_parting){axis, (float)(share * sqrt(squared) - radii), tl_add_scaled(on_b, axis, -b->radius)};
    return true;
}
