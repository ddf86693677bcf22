/* A triangle alone would push sideways at its edges. It may do so only where the surface really ends or falls away:
 * at a sharp edge, at a point from which no other triangle rises toward B. Elsewhere it pushes along its normal. */
#include "collide/triangle.h"

/* A point this far behind a face has only sunk in, and has not come in from the side (m). */
#define SHALLOW 0.005F

typedef struct seam_test {
    tl_vec3 origin, point, direction;
    float tolerance;
    bool rises;
} seam_test;

/* How far the point lies outside the edge that starts at the corner. */
static float outside_edge(const tl_triangle *triangle, int corner, tl_vec3 origin, tl_vec3 point)
{
    tl_vec3 outward =
        tl_cross(tl_sub(triangle->corners[(corner + 1) % 3], triangle->corners[corner]), triangle->normal);
    return tl_dot(tl_sub(point, tl_sub(triangle->corners[corner], origin)), outward) / tl_length(outward);
}

static bool lies_over(const tl_triangle *triangle, tl_vec3 origin, tl_vec3 point, float tolerance)
{
    return outside_edge(triangle, 0, origin, point) <= tolerance &&
           outside_edge(triangle, 1, origin, point) <= tolerance &&
           outside_edge(triangle, 2, origin, point) <= tolerance;
}

static void look_for_rise(void *context, const tl_triangle *triangle)
{
    seam_test *test = context;
    bool rises = false;
    tl_vec3 arm = {0};
    for (int i = 0; i < 3; i++) {
        arm = tl_sub(tl_sub(triangle->corners[i], test->origin), test->point);
        rises |= tl_dot(arm, test->direction) > TL_FLAT_BEND * tl_length(arm) + 2 * test->tolerance;
    }
    test->rises |= rises && tl_abs(tl_dot(arm, triangle->normal)) <= test->tolerance &&
                   lies_over(triangle, test->origin, test->point, test->tolerance);
}

/* Asking the surface, and not a table of neighbors, also covers triangles that meet without sharing corners. */
static bool is_at_seam(const tl_geometry *surface, const tl_triangle *triangle, tl_vec3 origin,
                       const tl_parting *parting)
{
    tl_vec3 size = tl_add(tl_magnitudes(triangle->corners[0]), tl_magnitudes(origin));
    seam_test test = {origin, tl_add_scaled(parting->on_b, parting->axis, -parting->gap), parting->axis,
                      .tolerance = TL_SLOP / 10 + 0x1p-23F * tl_dot(size, tl_uniform(1))};
    bool on_sharp_edge = false;
    for (int i = 0; i < 3; i++)
        on_sharp_edge |= triangle->sharp >> i & 1 && outside_edge(triangle, i, origin, test.point) > -TL_SLOP;
    if (!on_sharp_edge)
        return true;
    tl_sweep spot = {.center = tl_add(origin, test.point), .half = tl_uniform(test.tolerance)};
    tl_surface_sweep(surface, &spot, look_for_rise, &test);
    return test.rises;
}

tl_parting tl_part_from_triangle(const tl_convex *triangle, const tl_convex *b, float enough)
{
    tl_parting parting;
    if (tl_find_distance(triangle, b, enough, &parting))
        return parting;
    if (b->radius == 0)
        return tl_find_way_out(triangle, b);
    tl_plane plane = tl_convex_plane(triangle, 0);
    tl_vec3 lowest = tl_add_scaled(tl_convex_farthest(b, tl_negate(plane.normal)), plane.normal, -b->radius);
    return (tl_parting){plane.normal, tl_height_over(plane, lowest), lowest};
}

static bool is_deep(const tl_manifold *manifold, float gap)
{
    bool deep = false;
    for (uint32_t i = 0; i < manifold->count; i++)
        deep |= manifold->points[i].separation < tl_min(gap, 0) - SHALLOW;
    return deep;
}

void tl_collide_triangle(const tl_geometry *surface, const tl_triangle *triangle, tl_vec3 origin, const tl_convex *b,
                         float margin, tl_triangle_contact *contact)
{
    tl_manifold *manifold = &contact->manifold;
    tl_vec3 lowest = tl_convex_farthest(b, tl_negate(triangle->normal));
    float height = tl_dot(tl_sub(origin, triangle->corners[0]), triangle->normal);
    manifold->normal = contact->axis = triangle->normal;
    manifold->gap = height + tl_dot(lowest, triangle->normal) - b->radius;
    manifold->count = 0;
    contact->doubtful = false;
    if (margin >= 0 && manifold->gap > margin)
        return;

    tl_convex a;
    tl_convex_of_triangle(&a, triangle, origin);
    /* Over a bend that is too slight to be sharp, a ball still finds a face on one side or the other. */
    float brim = TL_SLOP / 10 + TL_FLAT_BEND * b->radius;
    if (margin >= 0 && manifold->gap > -SHALLOW && (!triangle->sharp || lies_over(triangle, origin, lowest, 0))) {
        tl_face_manifold(&a, 0, b, brim, margin, manifold);
        return;
    }
    tl_parting parting = tl_part_from_triangle(&a, b, margin < 0 ? INFINITY : margin);
    manifold->gap = parting.gap;
    contact->axis = parting.axis;
    if (parting.gap > margin)
        return;
    float cosine = tl_dot(parting.axis, triangle->normal);
    if (cosine > -0.05F && !is_at_seam(surface, triangle, origin, &parting)) {
        tl_convex_manifold(&a, b, &parting, margin, manifold);
        return;
    }
    tl_face_manifold(&a, 0, b, brim, margin, manifold);
    contact->doubtful = is_deep(manifold, parting.gap);
    if (contact->doubtful && parting.gap > 0)
        manifold->count = 0;
}
