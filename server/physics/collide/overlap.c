/* The shortest way out of an overlap, by separating axes. The faces are tried first. Their best bounds the depth, and
 * only the few edges that come within that depth of the other's best face can do better. */
#include "collide/convex.h"
#include "geometry/outline.h"

/* What rounding may add to a gap (m). */
#define NOISE 2e-5F

typedef struct face_axis {
    tl_plane plane;
    float gap;
    tl_vec3 deepest; /* The other's corner. */
} face_axis;

typedef struct placed_edge {
    tl_vec3 from, along;
    tl_vec3 left, right; /* The normals of its faces. */
} placed_edge;

static face_axis axis_of_face(const tl_convex *owner, uint32_t face, const tl_convex *other)
{
    tl_plane plane = tl_convex_plane(owner, face);
    tl_vec3 deepest = tl_convex_farthest(other, tl_negate(plane.normal));
    return (face_axis){plane, tl_height_over(plane, deepest), deepest};
}

static tl_vec3 seen_by(const tl_convex *viewer, tl_vec3 point)
{
    return tl_into_basis(viewer->basis, tl_sub(point, viewer->position));
}

static face_axis best_face(const tl_convex *owner, const tl_convex *other)
{
    if (owner->core.face_count == 0)
        return (face_axis){.gap = -INFINITY};
    const tl_plane *planes = owner->core.planes;
    tl_vec3 known = seen_by(owner, tl_convex_farthest(other, tl_sub(owner->position, other->position)));
    uint32_t first = 0;
    float most = -INFINITY;
    for (uint32_t face = 0; face < owner->core.face_count; face++) {
        float height = tl_height_over(planes[face], known);
        first = height > most ? face : first;
        most = tl_max(height, most);
    }
    /* Any corner of the other bounds a face's gap from above, which rules out most faces unmeasured. */
    face_axis best = axis_of_face(owner, first, other);
    tl_vec3 latest = seen_by(owner, best.deepest);
    for (uint32_t face = 0; face < owner->core.face_count; face++) {
        if (face == first ||
            tl_min(tl_height_over(planes[face], known), tl_height_over(planes[face], latest)) <= best.gap)
            continue;
        face_axis axis = axis_of_face(owner, face, other);
        latest = seen_by(owner, axis.deepest);
        best = axis.gap > best.gap ? axis : best;
    }
    return best;
}

static uint32_t edges_within(const tl_convex *owner, tl_plane plane, float height, placed_edge *found)
{
    const tl_polytope *core = &owner->core;
    tl_vec3 normal = tl_into_basis(owner->basis, plane.normal);
    height -= tl_height_over(plane, owner->position);
    bool near[TL_MAX_HULL_CORNERS];
    for (uint32_t i = 0; i < core->corner_count; i++)
        near[i] = tl_dot(normal, tl_corner(core, i)) <= height;
    uint32_t count = 0;
    for (const tl_edge *edge = core->edges; edge < core->edges + core->edge_count; edge++) {
        if (!near[edge->from] && !near[edge->to])
            continue;
        tl_vec3 from = tl_convex_corner(owner, edge->from);
        found[count++] = (placed_edge){from, tl_sub(tl_convex_corner(owner, edge->to), from),
                                       tl_from_basis(owner->basis, core->planes[edge->left].normal),
                                       tl_from_basis(owner->basis, core->planes[edge->right].normal)};
    }
    return count;
}

/* Two edges give an axis only where their arcs on the sphere of normals cross. */
static void try_edges(const placed_edge *a, const placed_edge *b, tl_parting *best)
{
    float left = tl_dot(b->left, a->along);
    float right = tl_dot(b->right, a->along);
    if (left * right >= 0)
        return;
    tl_vec3 axis = tl_add_scaled(tl_scale(b->left, -tl_abs(right)), b->right, -tl_abs(left));
    tl_vec3 side = tl_cross(a->along, axis);
    if (tl_dot(side, a->left) > 0 || tl_dot(side, a->right) < 0 ||
        tl_length_squared(axis) < 1e-9F * tl_length_squared(a->along))
        return;
    axis = tl_unit(axis);
    tl_vec3 half_a = tl_scale(a->along, 0.5F);
    tl_vec3 half_b = tl_scale(b->along, 0.5F);
    tl_vec3 offset = tl_sub(tl_add(b->from, half_b), tl_add(a->from, half_a));
    float share_a = 0;
    float share_b = 0;
    tl_closest_on_segments(half_a, half_b, offset, &share_a, &share_b);
    float gap = tl_dot(axis, tl_add_scaled(tl_add_scaled(offset, half_b, share_b), half_a, -share_a));
    if (gap > best->gap + NOISE)
        *best = (tl_parting){axis, gap, tl_add_scaled(b->from, half_b, 1 + share_b)};
}

static tl_parting way_out_of_solid(const tl_convex *a, const tl_convex *solid)
{
    face_axis of_a = best_face(a, solid);
    face_axis of_b = best_face(solid, a);
    tl_parting best = {of_a.plane.normal, of_a.gap, of_a.deepest};
    if (of_b.gap > of_a.gap + NOISE)
        best = (tl_parting){tl_negate(of_b.plane.normal), of_b.gap,
                            tl_add_scaled(of_b.deepest, of_b.plane.normal, -of_b.gap)};

    placed_edge edges_a[TL_MAX_HULL_EDGES];
    placed_edge edges_b[TL_MAX_HULL_EDGES];
    float depth = tl_abs(best.gap) + 2 * NOISE;
    uint32_t count_a = edges_within(a, of_b.plane, depth, edges_a);
    uint32_t count_b = count_a ? edges_within(solid, of_a.plane, depth, edges_b) : 0;
    for (uint32_t i = 0; i < count_a; i++)
        for (uint32_t j = 0; j < count_b; j++)
            try_edges(&edges_a[i], &edges_b[j], &best);
    best.gap -= a->radius;
    return best;
}

tl_parting tl_find_way_out(const tl_convex *a, const tl_convex *b)
{
    if (b->radius == 0)
        return way_out_of_solid(a, b);
    tl_parting back = way_out_of_solid(b, a);
    return (tl_parting){tl_negate(back.axis), back.gap, tl_add_scaled(back.on_b, back.axis, -back.gap)};
}
