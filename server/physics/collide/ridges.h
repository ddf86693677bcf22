/* Where something that skims a surface meets its ridges and peaks. */
#ifndef TL_COLLIDE_RIDGES_H
#define TL_COLLIDE_RIDGES_H

#include "collide/skim.h"

/* A triangle while B is tested against it. */
typedef struct tl_facet {
    const tl_triangle *triangle;
    tl_vec3 corners[3]; /* From B's origin. */
    float reach;        /* The margin, with room for what a blow elsewhere may do. */
    bool failed;
} tl_facet;

TL_INLINE tl_vec3 tl_block_item(const tl_corner_block *blocks, uint32_t index)
{
    const tl_corner_block *block = &blocks[index / 4];
    return (tl_vec3){block->x[index % 4], block->y[index % 4], block->z[index % 4]};
}

TL_INLINE tl_quad tl_block_dot(const tl_corner_block *block, tl_vec3 direction)
{
    return block->x * direction.x + block->y * direction.y + block->z * direction.z;
}

/* A bit for each corner that is no higher than `level` at the step's start or its end. */
TL_INLINE uint64_t tl_corners_under(const tl_skim *skim, tl_vec3 normal, float level)
{
    uint32_t count = skim->b->core.corner_count;
    uint64_t under = 0;
    for (uint32_t i = 0; 4 * i < count; i++) {
        tl_quad height = tl_block_dot(&skim->corners[i], normal);
        under |= (uint64_t)tl_quad_bits((height <= level) | (height + tl_block_dot(&skim->motions[i], normal) <= level))
                 << 4 * i;
    }
    return count < 64 ? under & ((UINT64_C(1) << count) - 1) : under;
}

/* `on_core` is a point of B's core as the step starts. */
TL_INLINE void tl_skim_add(tl_skim *skim, tl_facet *facet, tl_vec3 normal, tl_vec3 on_core, float separation,
                           float time)
{
    facet->failed |= separation < -skim->depth || skim->count == TL_SKIM_POINTS;
    if (!facet->failed)
        skim->points[skim->count++] = (tl_skim_point){
            normal,
            time,
            {tl_add_scaled(on_core, normal, -skim->b->radius), time > 0 ? tl_max(separation, 0) : separation}};
}

/* The share of the step after which a gap has closed, or 0 if it is closed already or stays open. */
TL_INLINE float tl_closing_time(float gap, float closing)
{
    return gap > TL_SLOP && closing > gap ? gap / closing : 0;
}

/* `beyond` has a bit for each of B's corners that is near the triangle's plane, and past the edge. */
void tl_skim_ridge(tl_skim *skim, tl_facet *facet, int edge, uint64_t beyond);
void tl_skim_peak(tl_skim *skim, tl_facet *facet, int corner);

#endif
