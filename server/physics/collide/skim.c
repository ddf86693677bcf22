#include "collide/ridges.h"

/* A triangle's edges, one in each of the first three lanes: unit vectors that point outward, and their offsets. */
typedef struct rim {
    tl_quad x, y, z, offset;
} rim;

bool tl_skim_begin(tl_skim *skim)
{
    skim->pace = tl_length(skim->travel);
    skim->placed = false;
    skim->peak_count = 0;
    return skim->b->core.corner_count <= TL_SKIM_CORNERS;
}

static void place_corners(tl_skim *skim)
{
    tl_basis axes = skim->b->basis;
    tl_vec3 travel = skim->travel;
    tl_vec3 turn = skim->turn;
    for (uint32_t i = 0; 4 * i < skim->b->core.corner_count; i++) {
        tl_corner_block own = skim->b->core.corners[i];
        tl_corner_block at = {own.x * axes.x.x + own.y * axes.y.x + own.z * axes.z.x,
                              own.x * axes.x.y + own.y * axes.y.y + own.z * axes.z.y,
                              own.x * axes.x.z + own.y * axes.y.z + own.z * axes.z.z};
        skim->corners[i] = at;
        skim->motions[i] =
            (tl_corner_block){travel.x + (turn.y * at.z - turn.z * at.y), travel.y + (turn.z * at.x - turn.x * at.z),
                              travel.z + (turn.x * at.y - turn.y * at.x)};
    }
    skim->placed = true;
}

TL_INLINE rim rim_of(const tl_facet *facet)
{
    const tl_vec3 *at = facet->corners;
    tl_vec3 normal = facet->triangle->normal;
    tl_corner_block from = {{at[0].x, at[1].x, at[2].x, at[0].x},
                            {at[0].y, at[1].y, at[2].y, at[0].y},
                            {at[0].z, at[1].z, at[2].z, at[0].z}};
    tl_corner_block run = {__builtin_shufflevector(from.x, from.x, 1, 2, 0, 1) - from.x,
                           __builtin_shufflevector(from.y, from.y, 1, 2, 0, 1) - from.y,
                           __builtin_shufflevector(from.z, from.z, 1, 2, 0, 1) - from.z};
    tl_quad scale = 1 / tl_quad_sqrt(run.x * run.x + run.y * run.y + run.z * run.z);
    rim sides = {.x = (run.y * normal.z - run.z * normal.y) * scale,
                 .y = (run.z * normal.x - run.x * normal.z) * scale,
                 .z = (run.x * normal.y - run.y * normal.x) * scale};
    sides.offset = sides.x * from.x + sides.y * from.y + sides.z * from.z;
    return sides;
}

TL_INLINE tl_quad outward(const rim *sides, tl_vec3 v)
{
    return sides->x * v.x + sides->y * v.y + sides->z * v.z;
}

/* Of the given edges, those past which the surface rises. */
static uint32_t hollow_edges(const tl_triangle *triangle, uint32_t edges)
{
    uint32_t hollow = 0;
    tl_each_bit (i, edges & ~triangle->sharp) {
        tl_vec3 arm = tl_sub(triangle->beyond[i], triangle->corners[i]);
        hollow |= (uint32_t)(tl_dot(arm, triangle->normal) > TL_FLAT_BEND * tl_length(arm)) << i;
    }
    return hollow;
}

/* `outside` and `drift` say how far the corner is past each edge, and how that changes. One that slides in from a
 * hollow meets the plane on the very seam, so there it is enough that it ends up over the face. */
TL_INLINE void meet_face(tl_skim *skim, tl_facet *facet, uint32_t corner, tl_quad outside, tl_quad drift)
{
    tl_vec3 normal = facet->triangle->normal;
    tl_vec3 at = tl_block_item(skim->corners, corner);
    float height = tl_dot(tl_sub(at, facet->corners[0]), normal) - skim->b->radius;
    float closing = -tl_dot(tl_block_item(skim->motions, corner), normal);
    float time = tl_closing_time(height, closing);
    /* The faces' prisms leave wedges between them, above ridges and below hollows. */
    float brim =
        TL_SLOP / 10 + TL_FLAT_BEND * skim->b->radius + (time > 0 ? 0 : tl_min(tl_abs(height), skim->depth) / 2);
    uint32_t past = tl_quad_bits(outside + drift * time > brim) & 7;
    if (past && (closing <= height || height < -TL_SLOP || tl_quad_bits(outside + drift > brim) & past ||
                 hollow_edges(facet->triangle, past) != past))
        return;
    tl_skim_add(skim, facet, normal, at, height, time);
}

/* Fills `beyond` as tl_skim_ridge takes it, and returns the edges that B comes near. */
static uint32_t meet_corners(tl_skim *skim, tl_facet *facet, uint64_t near, uint64_t beyond[3])
{
    rim sides = rim_of(facet);
    uint32_t neared = 0;
    tl_each_bit (corner, near) {
        tl_quad outside = outward(&sides, tl_block_item(skim->corners, (uint32_t)corner)) - sides.offset;
        tl_quad drift = outward(&sides, tl_block_item(skim->motions, (uint32_t)corner));
        /* Past this, no brim reaches. */
        if (!tl_quad_bits(-tl_quad_max(-outside, -(outside + drift)) > skim->depth + TL_SLOP + skim->b->radius))
            meet_face(skim, facet, (uint32_t)corner, outside, drift);
        tl_quad farthest = tl_quad_max(outside, outside + drift);
        neared |= tl_quad_bits(farthest > -(skim->b->radius + facet->reach));
        uint32_t past = tl_quad_bits(farthest > 0);
        for (int edge = 0; edge < 3; edge++)
            beyond[edge] |= (uint64_t)(past >> edge & 1) << corner;
    }
    return neared;
}

bool tl_skim_triangle(tl_skim *skim, const tl_triangle *triangle)
{
    tl_vec3 normal = triangle->normal;
    tl_vec3 first = tl_sub(triangle->corners[0], skim->origin);
    float reach = skim->margin + tl_max(-tl_dot(skim->travel, normal), 0) / 2;
    if (!skim->placed)
        place_corners(skim);
    uint64_t near = tl_corners_under(skim, normal, tl_dot(first, normal) + skim->b->radius + reach);
    skim->count = 0;
    if (!near)
        return true;

    tl_facet facet = {triangle,
                      {first, tl_sub(triangle->corners[1], skim->origin), tl_sub(triangle->corners[2], skim->origin)},
                      reach,
                      false};
    uint64_t beyond[3] = {0};
    if (meet_corners(skim, &facet, near, beyond) & triangle->rough)
        return false;
    uint32_t crossed = triangle->sharp & ((beyond[0] != 0) | (beyond[1] != 0) << 1 | (beyond[2] != 0) << 2);
    tl_each_bit (edge, crossed)
        tl_skim_ridge(skim, &facet, (int)edge, beyond[edge]);
    float range = skim->extent + skim->b->radius + reach + skim->pace;
    tl_each_bit (corner, (crossed | crossed << 1 | crossed >> 2) & 7)
        if (tl_length_squared(facet.corners[corner]) <= range * range)
            tl_skim_peak(skim, &facet, (int)corner);
    return !facet.failed;
}
