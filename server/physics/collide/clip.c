/* From the axis that parts two convex things to the points on which they bear. */
#include "collide/convex.h"

enum { MAX_CORNERS = 2 * TL_MAX_HULL_CORNERS };

/* What is this close to a face or an edge is about to lie along it, and one point would let it rock. */
#define ALIGNED_COSINE 0.999F

#define LIFT (8 * TL_SLOP)
#define STEADY_COSINE 0.99F

typedef struct polygon {
    uint32_t count;
    tl_vec3 corners[MAX_CORNERS];
} polygon;

typedef struct facing {
    uint32_t face;
    float cosine;
} facing;

/* Of the faces at the corner that lies farthest in the direction, the one that looks most that way. */
static facing face_toward(const tl_convex *of, tl_vec3 direction)
{
    const tl_polytope *core = &of->core;
    tl_vec3 local = tl_into_basis(of->basis, direction);
    uint32_t corner = tl_support(core, local);
    facing best = {0, -INFINITY};
    for (const tl_edge *edge = core->edges; edge < core->edges + core->edge_count; edge++) {
        if (edge->from != corner && edge->to != corner)
            continue;
        uint32_t face = edge->from == corner ? edge->left : edge->right;
        float cosine = tl_dot(core->planes[face].normal, local);
        best = cosine > best.cosine ? (facing){face, cosine} : best;
    }
    return best;
}

/* What has no faces gives its whole core. */
static void take_face(const tl_convex *of, uint32_t face, polygon *taken)
{
    const tl_polytope *core = &of->core;
    taken->count = 0;
    if (core->face_count == 0)
        for (uint32_t i = 0; i < core->corner_count; i++)
            taken->corners[taken->count++] = tl_convex_corner(of, i);
    else
        for (uint32_t at = core->loop_starts[face]; at < core->loop_starts[face + 1]; at++)
            taken->corners[taken->count++] = tl_convex_corner(of, core->loops[at]);
}

/* Keeps what lies under the plane. */
static void clip(const polygon *whole, tl_plane plane, polygon *part)
{
    uint32_t count = 0;
    tl_vec3 from = whole->corners[whole->count - 1];
    float from_past = tl_height_over(plane, from);
    for (uint32_t i = 0; i < whole->count && count + 2 <= MAX_CORNERS; i++) {
        tl_vec3 to = whole->corners[i];
        float to_past = tl_height_over(plane, to);
        /* A segment has only one side. */
        if ((from_past > 0) != (to_past > 0) && (i > 0 || whole->count > 2))
            part->corners[count++] = tl_lerp(from, to, from_past / (from_past - to_past));
        part->corners[count] = to;
        count += to_past <= 0;
        from = to;
        from_past = to_past;
    }
    part->count = count;
}

/* The normal points away from the reference, and the anchors are on the incident's surface. */
static void clip_to_face(const tl_convex *reference, uint32_t face, const tl_convex *incident, uint32_t incident_face,
                         float brim, float margin, tl_manifold *manifold)
{
    tl_plane plane = tl_convex_plane(reference, face);
    polygon rim;
    polygon parts[2];
    polygon *part = parts;
    take_face(reference, face, &rim);
    take_face(incident, incident_face, part);
    for (uint32_t i = 0, before = rim.count - 1; i < rim.count && part->count > 0; before = i++) {
        tl_vec3 outward = tl_cross(tl_sub(rim.corners[i], rim.corners[before]), plane.normal);
        polygon *next = parts + (part == parts);
        clip(part, (tl_plane){outward, tl_dot(outward, rim.corners[i]) + brim * tl_length(outward)}, next);
        part = next;
    }
    tl_manifold_point points[MAX_CORNERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        points[count] = (tl_manifold_point){tl_add_scaled(part->corners[i], plane.normal, -incident->radius),
                                            tl_height_over(plane, part->corners[i]) - incident->radius};
        count += points[count].separation <= margin;
    }
    manifold->normal = plane.normal;
    tl_manifold_reduce(manifold, points, count);
}

void tl_face_manifold(const tl_convex *a, uint32_t face, const tl_convex *b, float brim, float margin,
                      tl_manifold *manifold)
{
    clip_to_face(a, face, b, face_toward(b, tl_negate(tl_convex_plane(a, face).normal)).face, brim, margin, manifold);
}

/* A capsule that lies along an edge of A rests on both ends of the stretch that they share. */
static void clip_to_edge(const tl_convex *a, const tl_convex *capsule, float margin, tl_manifold *manifold)
{
    uint32_t corner = tl_convex_support(a, manifold->normal);
    tl_vec3 from = tl_convex_corner(a, corner);
    polygon parts[2];
    take_face(capsule, 0, parts);
    tl_vec3 heading = tl_unit(tl_sub(parts->corners[1], parts->corners[0]));
    for (const tl_edge *edge = a->core.edges; edge < a->core.edges + a->core.edge_count; edge++) {
        if (edge->from != corner && edge->to != corner)
            continue;
        tl_vec3 to = tl_convex_corner(a, (uint32_t)edge->from + edge->to - corner);
        tl_vec3 along = tl_unit(tl_sub(to, from));
        if (!(tl_abs(tl_dot(along, heading)) > ALIGNED_COSINE && tl_dot(along, manifold->normal) > -0.01F))
            continue;
        clip(&parts[0], (tl_plane){along, tl_dot(along, to)}, &parts[1]);
        if (parts[1].count > 0)
            clip(&parts[1], (tl_plane){tl_negate(along), -tl_dot(along, from)}, &parts[0]);
        for (uint32_t i = 0; parts[1].count > 0 && i < parts[0].count; i++) {
            float distance = tl_length(tl_cross(tl_sub(parts[0].corners[i], from), along));
            manifold->points[manifold->count] = (tl_manifold_point){
                tl_add_scaled(parts[0].corners[i], manifold->normal, -capsule->radius), distance - capsule->radius};
            manifold->count += distance - capsule->radius <= margin;
        }
        return;
    }
}

/* Clipping may have cut off the very point at which they are closest. */
static void include_closest(const tl_parting *parting, tl_manifold *manifold)
{
    tl_manifold_point points[TL_MAX_POINTS + 1] = {{parting->on_b, parting->gap}};
    for (uint32_t i = 0; i < manifold->count; i++) {
        if (manifold->points[i].separation < parting->gap + TL_SLOP)
            return;
        points[i + 1] = manifold->points[i];
    }
    if (manifold->count == 0)
        manifold->normal = parting->axis;
    tl_manifold_reduce(manifold, points, manifold->count + 1);
}

void tl_convex_manifold(const tl_convex *a, const tl_convex *b, const tl_parting *parting, float margin,
                        tl_manifold *manifold)
{
    manifold->normal = parting->axis;
    manifold->gap = parting->gap;
    manifold->count = 0;
    if (parting->gap > margin)
        return;
    if (b->core.corner_count > 1) {
        facing of_a = face_toward(a, parting->axis);
        facing of_b = face_toward(b, tl_negate(parting->axis));
        if (of_a.cosine > ALIGNED_COSINE && of_a.cosine > of_b.cosine - 1e-6F) {
            clip_to_face(a, of_a.face, b, of_b.face, 0, margin, manifold);
        } else if (of_b.cosine > ALIGNED_COSINE) {
            clip_to_face(b, of_b.face, a, of_a.face, 0, margin, manifold);
            tl_manifold_reverse(manifold, (tl_vec3){0});
        } else if (b->radius > 0 && parting->gap > -b->radius) {
            clip_to_edge(a, b, margin, manifold);
        }
    }
    include_closest(parting, manifold);
}

/* Things at rest on each other overlap a little, and a way out costs far more to find than a distance. So B is lifted
 * clear, which changes nothing but the gap while the same parts stay closest. */
static bool part_by_lifting(const tl_convex *a, tl_convex *b, tl_vec3 normal, tl_parting *parting)
{
    b->position = tl_scale(normal, LIFT);
    bool apart = tl_find_distance_from(a, b, normal, INFINITY, parting);
    b->position = (tl_vec3){0};
    if (!apart)
        return false;
    float cosine = tl_dot(parting->axis, normal);
    parting->gap -= LIFT * cosine;
    parting->on_b = tl_add_scaled(parting->on_b, normal, -LIFT);
    return cosine > STEADY_COSINE;
}

void tl_collide_hull_again(const tl_shape *a, tl_pose pose_a, const tl_shape *b, tl_pose pose_b, tl_vec3 normal,
                           float margin, tl_manifold *manifold)
{
    tl_convex convex_a;
    tl_convex convex_b;
    tl_convex_of_shape(&convex_a, a, (tl_pose){tl_sub(pose_a.position, pose_b.position), pose_a.rotation});
    tl_convex_of_shape(&convex_b, b, (tl_pose){.rotation = pose_b.rotation});
    tl_parting parting;
    if (!(b->radius == 0 && margin >= 0 && part_by_lifting(&convex_a, &convex_b, normal, &parting)) &&
        !tl_find_distance_from(&convex_a, &convex_b, normal, margin < 0 ? INFINITY : margin, &parting))
        parting = tl_find_way_out(&convex_a, &convex_b);
    tl_convex_manifold(&convex_a, &convex_b, &parting, margin, manifold);
}

void tl_collide_hull(const tl_shape *a, const tl_shape *b, tl_pose pose, float margin, tl_manifold *manifold)
{
    tl_convex convex_a;
    tl_convex convex_b;
    tl_convex_of_shape(&convex_a, a, (tl_pose){tl_negate(pose.position), TL_NO_ROTATION});
    tl_convex_of_shape(&convex_b, b, (tl_pose){.rotation = pose.rotation});
    tl_parting parting;
    if (!tl_find_distance(&convex_a, &convex_b, margin < 0 ? INFINITY : margin, &parting))
        parting = tl_find_way_out(&convex_a, &convex_b);
    tl_convex_manifold(&convex_a, &convex_b, &parting, margin, manifold);
}
