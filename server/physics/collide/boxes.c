/* Box against box: the best of the fifteen separating axes, then a clipped face or a pair of edges. */
#include "collide/manifold.h"

enum { MAX_CORNERS = 8 };

typedef struct box {
    tl_vec3 axes[3];
    float half[3];
    tl_vec3 center; /* From B's center. */
} box;

typedef struct separating_axis {
    float gap;
    tl_vec3 normal;
    int of_a, of_b; /* A face has one of these, and -1 for the other. A pair of edges has both. */
} separating_axis;

typedef struct polygon {
    tl_vec3 corners[MAX_CORNERS + 1];
    uint32_t count;
} polygon;

TL_INLINE void try_axis(separating_axis *best, tl_vec3 direction, float width, tl_vec3 offset, int of_a, int of_b)
{
    float along = tl_dot(offset, direction);
    float gap = tl_abs(along) - width;
    if (gap > best->gap)
        *best = (separating_axis){gap, tl_scale(direction, tl_sign(along)), of_a, of_b};
}

/* A's faces are preferred to B's, and faces to edges, so that the choice does not flicker between equals. */
static separating_axis prefer(separating_axis favorite, separating_axis other, float lead)
{
    return other.gap > favorite.gap + lead ? other : favorite;
}

static separating_axis best_face(tl_vec3 half_a, const box *b, tl_basis basis, tl_vec3 half_b, tl_vec3 offset)
{
    separating_axis of_a = {.gap = -INFINITY};
    separating_axis of_b = of_a;
    tl_vec3 widths = tl_add(half_a, tl_extent(basis, half_b));
    for (int i = 0; i < 3; i++) {
        int axis = (i + 1) % 3; /* Boxes in one spot part along y. */
        try_axis(&of_a, tl_along(axis, 1), tl_component(widths, axis), offset, axis, -1);
        try_axis(&of_b, b->axes[i], b->half[i] + tl_dot(tl_magnitudes(b->axes[i]), half_a), offset, -1, i);
    }
    return prefer(of_a, of_b, TL_SLOP / 4);
}

static separating_axis best_edges(const box *a, const box *b, tl_vec3 offset)
{
    separating_axis best = {.gap = -INFINITY};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        int p = (i + 1) % 3;
        int q = (i + 2) % 3;
#pragma GCC unroll 3
        for (int j = 0; j < 3; j++) {
            float along_p = -tl_component(b->axes[j], q);
            float along_q = tl_component(b->axes[j], p);
            float sine_squared = along_p * along_p + along_q * along_q;
            if (sine_squared < 1e-5F)
                continue;
            float width = a->half[p] * tl_abs(along_p) + a->half[q] * tl_abs(along_q) +
                          b->half[(j + 1) % 3] * tl_abs(tl_component(b->axes[(j + 2) % 3], i)) +
                          b->half[(j + 2) % 3] * tl_abs(tl_component(b->axes[(j + 1) % 3], i));
            float scale = 1 / tl_sqrt(sine_squared);
            try_axis(&best, tl_add(tl_along(p, along_p * scale), tl_along(q, along_q * scale)), width * scale, offset,
                     i, j);
        }
    }
    return best;
}

/* The middle of the edge along `axis` that lies farthest in the direction. */
static tl_vec3 supporting_edge(const box *of, int axis, tl_vec3 direction)
{
    tl_vec3 middle = of->center;
    for (int i = 1; i < 3; i++) {
        int other = (axis + i) % 3;
        middle = tl_add_scaled(middle, of->axes[other], of->half[other] * tl_sign(tl_dot(of->axes[other], direction)));
    }
    return middle;
}

static tl_manifold_point cross_edges(const box *a, const box *b, separating_axis axis)
{
    tl_vec3 middle_a = supporting_edge(a, axis.of_a, axis.normal);
    tl_vec3 middle_b = supporting_edge(b, axis.of_b, tl_negate(axis.normal));
    tl_vec3 half_a = tl_scale(a->axes[axis.of_a], a->half[axis.of_a]);
    tl_vec3 half_b = tl_scale(b->axes[axis.of_b], b->half[axis.of_b]);
    float share_a = 0;
    float share_b = 0;
    tl_closest_on_segments(half_a, half_b, tl_sub(middle_b, middle_a), &share_a, &share_b);
    tl_vec3 on_b = tl_add_scaled(middle_b, half_b, share_b);
    /* Edges that would cross only if they were longer are farther apart than the axis says. */
    float distance = tl_length(tl_sub(on_b, tl_add_scaled(middle_a, half_a, share_a)));
    return (tl_manifold_point){on_b, axis.gap > 0 ? distance : axis.gap};
}

static polygon face_toward(const box *of, tl_vec3 direction)
{
    tl_vec3 facing = tl_into_basis((tl_basis){of->axes[0], of->axes[1], of->axes[2]}, direction);
    int axis = tl_largest_axis(tl_magnitudes(facing));
    tl_vec3 middle = tl_add_scaled(of->center, of->axes[axis], of->half[axis] * tl_sign(tl_component(facing, axis)));
    tl_vec3 u = tl_scale(of->axes[(axis + 1) % 3], of->half[(axis + 1) % 3]);
    tl_vec3 v = tl_scale(of->axes[(axis + 2) % 3], of->half[(axis + 2) % 3]);
    polygon face;
    face.count = 4;
    face.corners[0] = tl_add(middle, tl_add(u, v));
    face.corners[1] = tl_add(middle, tl_sub(v, u));
    face.corners[2] = tl_sub(middle, tl_add(u, v));
    face.corners[3] = tl_sub(middle, tl_sub(v, u));
    return face;
}

/* Keeps the part of `whole` that lies no farther than `limit` in the direction. */
static void clip(const polygon *whole, tl_vec3 direction, float limit, polygon *part)
{
    part->count = 0;
    if (whole->count == 0)
        return;
    tl_vec3 from = whole->corners[whole->count - 1];
    float from_past = tl_dot(from, direction) - limit;
    for (uint32_t i = 0; i < whole->count && part->count < MAX_CORNERS; i++) {
        tl_vec3 to = whole->corners[i];
        float to_past = tl_dot(to, direction) - limit;
        if ((from_past > 0) != (to_past > 0))
            part->corners[part->count++] = tl_lerp(from, to, from_past / (from_past - to_past));
        part->corners[part->count] = to;
        part->count += to_past <= 0;
        from = to;
        from_past = to_past;
    }
    part->count = part->count < MAX_CORNERS ? part->count : MAX_CORNERS;
}

/* The sides are drawn in a little. A box that has sunk a hair into one floor tile then passes onto the next, and does
 * not strike its side. */
static void clip_to_sides(polygon *face, const box *reference, int axis)
{
    for (int i = 1; i < 3; i++) {
        int side = (axis + i) % 3;
        float middle = tl_dot(reference->center, reference->axes[side]);
        float half = reference->half[side] - tl_min(TL_SLOP, reference->half[side] / 16);
        polygon half_clipped;
        clip(face, reference->axes[side], half + middle, &half_clipped);
        clip(&half_clipped, tl_negate(reference->axes[side]), half - middle, face);
    }
}

static uint32_t clip_faces(const box *a, const box *b, separating_axis face, float margin, tl_manifold_point *points)
{
    bool on_a = face.of_a >= 0;
    const box *reference = on_a ? a : b;
    int axis = on_a ? face.of_a : face.of_b;
    tl_vec3 outward = on_a ? face.normal : tl_negate(face.normal);
    polygon incident = face_toward(on_a ? b : a, tl_negate(outward));
    clip_to_sides(&incident, reference, axis);

    float surface = tl_dot(reference->center, outward) + reference->half[axis];
    uint32_t count = 0;
    for (uint32_t i = 0; i < incident.count; i++) {
        float separation = tl_dot(incident.corners[i], outward) - surface;
        tl_vec3 on_b = on_a ? incident.corners[i] : tl_add_scaled(incident.corners[i], face.normal, separation);
        points[count] = (tl_manifold_point){on_b, separation};
        count += separation <= margin;
    }
    return count;
}

void tl_collide_boxes(const tl_shape *a, const tl_shape *b, tl_pose pose, float margin, tl_manifold *manifold)
{
    tl_basis basis = tl_basis_of(pose.rotation);
    box box_a = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {a->half.x, a->half.y, a->half.z}, tl_negate(pose.position)};
    box box_b = {{basis.x, basis.y, basis.z}, {b->half.x, b->half.y, b->half.z}, {0, 0, 0}};
    separating_axis face = best_face(a->half, &box_b, basis, b->half, pose.position);
    separating_axis best = face.gap > margin ? face : prefer(face, best_edges(&box_a, &box_b, pose.position), TL_SLOP);
    manifold->normal = best.normal;
    manifold->gap = best.gap;
    if (best.gap > margin)
        return;

    /* Edges that cross almost in the plane of a face are about to lie on it, and one point would let them rock. */
    tl_manifold_point points[MAX_CORNERS + 1];
    uint32_t count = 0;
    if (tl_dot(best.normal, face.normal) > 0.999F)
        count = clip_faces(&box_a, &box_b, face, margin, points);
    if (count == 0 && best.of_a >= 0 && best.of_b >= 0) {
        points[0] = cross_edges(&box_a, &box_b, best);
        count = points[0].separation <= margin;
    }
    tl_manifold_reduce(manifold, points, count);
}
