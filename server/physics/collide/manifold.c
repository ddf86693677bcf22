#include "collide/manifold.h"

static void collide_flatter_first(const tl_shape *a, const tl_shape *b, tl_pose pose, float margin,
                                  tl_manifold *manifold)
{
    manifold->count = 0;
    if (a->kind == TL_SHAPE_HULL)
        tl_collide_hull(a, b, pose, margin, manifold);
    else if (a->kind != TL_SHAPE_BOX)
        tl_collide_rounds(a, b, pose, margin, manifold);
    else if (b->kind != TL_SHAPE_BOX)
        tl_collide_box_round(a, b, pose, margin, manifold);
    else
        tl_collide_boxes(a, b, pose, margin, manifold);
}

void tl_manifold_rotate(tl_manifold *manifold, tl_quat rotation)
{
    tl_basis basis = tl_basis_of(rotation);
    manifold->normal = tl_from_basis(basis, manifold->normal);
    for (uint32_t i = 0; i < manifold->count; i++)
        manifold->points[i].anchor = tl_from_basis(basis, manifold->points[i].anchor);
}

void tl_manifold_reverse(tl_manifold *manifold, tl_vec3 origin)
{
    manifold->normal = tl_negate(manifold->normal);
    for (tl_manifold_point *point = manifold->points; point < manifold->points + manifold->count; point++)
        point->anchor = tl_add_scaled(tl_sub(point->anchor, origin), manifold->normal, point->separation);
}

void tl_collide(const tl_shape *a, const tl_shape *b, tl_pose pose, float margin, tl_manifold *manifold)
{
    if (a->kind >= b->kind) {
        collide_flatter_first(a, b, pose, margin, manifold);
        return;
    }
    collide_flatter_first(b, a, tl_pose_seen_from(pose, (tl_pose){.rotation = TL_NO_ROTATION}), margin, manifold);
    tl_manifold_rotate(manifold, pose.rotation);
    tl_manifold_reverse(manifold, pose.position);
}

void tl_collide_placed(const tl_shape *a, tl_pose pose_a, const tl_shape *b, tl_pose pose_b, float margin,
                       tl_manifold *manifold)
{
    /* Most shapes are not turned within their body. */
    if (tl_length_squared(tl_imaginary(pose_a.rotation)) == 0) {
        tl_collide(a, b, (tl_pose){tl_sub(pose_b.position, pose_a.position), pose_b.rotation}, margin, manifold);
        return;
    }
    tl_collide(a, b, tl_pose_seen_from(pose_a, pose_b), margin, manifold);
    tl_manifold_rotate(manifold, pose_a.rotation);
}

/* A later candidate must beat an earlier one clearly, or rounding would pick other points from one step to the next. */
#define CLEAR_LEAD 1.02F

static uint32_t deepest(const tl_manifold_point *candidates, uint32_t count)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        if (candidates[i].separation < candidates[best].separation - TL_SLOP / 4)
            best = i;
    return best;
}

/* How much a candidate counts: one that is clear of the surface must not displace one that bears on it. */
static float relevance(tl_manifold_point candidate, tl_manifold_point anchor)
{
    float clearance = tl_max(candidate.separation - tl_max(anchor.separation, 0), 0) / (10 * TL_SLOP);
    return 1 / (1 + clearance * clearance);
}

static uint32_t farthest(const tl_manifold_point *candidates, uint32_t count, uint32_t from)
{
    uint32_t best = from;
    float most = 0;
    for (uint32_t i = 0; i < count; i++) {
        float score = tl_length_squared(tl_sub(candidates[i].anchor, candidates[from].anchor)) *
                      relevance(candidates[i], candidates[from]);
        if (score > most * CLEAR_LEAD) {
            most = score;
            best = i;
        }
    }
    return best;
}

static uint32_t outermost(const tl_manifold_point *candidates, uint32_t count, uint32_t from, tl_vec3 direction)
{
    uint32_t best = from;
    float most = TL_SLOP * tl_length(direction);
    for (uint32_t i = 0; i < count; i++) {
        float score = tl_dot(tl_sub(candidates[i].anchor, candidates[from].anchor), direction);
        if (score > most * CLEAR_LEAD) {
            most = score;
            best = i;
        }
    }
    return best;
}

void tl_manifold_reduce(tl_manifold *manifold, const tl_manifold_point *candidates, uint32_t count)
{
    manifold->count = 0;
    if (count <= TL_MAX_POINTS) {
        for (uint32_t i = 0; i < count; i++)
            manifold->points[manifold->count++] = candidates[i];
        return;
    }
    uint32_t first = deepest(candidates, count);
    uint32_t second = farthest(candidates, count, first);
    tl_vec3 side = tl_cross(manifold->normal, tl_sub(candidates[second].anchor, candidates[first].anchor));
    uint32_t others[] = {second, outermost(candidates, count, first, side),
                         outermost(candidates, count, first, tl_negate(side))};
    manifold->points[manifold->count++] = candidates[first];
    for (int i = 0; i < 3; i++)
        if (others[i] != first)
            manifold->points[manifold->count++] = candidates[others[i]];
}

void tl_closest_on_segments(tl_vec3 half_a, tl_vec3 half_b, tl_vec3 offset, float *share_a, float *share_b)
{
    const float tiny = 1e-20F;
    float aa = tl_dot(half_a, half_a);
    float ab = tl_dot(half_a, half_b);
    float bb = tl_dot(half_b, half_b);
    float along_a = tl_dot(offset, half_a);
    float along_b = tl_dot(offset, half_b);
    float skew = aa * bb - ab * ab;
    float a = skew > 1e-6F * aa * bb + tiny ? tl_clamp((along_a * bb - along_b * ab) / skew, -1, 1) : 0;
    *share_b = tl_clamp((a * ab - along_b) / (bb + tiny), -1, 1);
    *share_a = tl_clamp((*share_b * ab + along_a) / (aa + tiny), -1, 1);
}
