/* The corners, edges and faces of something convex. It may be flat, or only a segment or a point. */
#ifndef TL_GEOMETRY_POLYTOPE_H
#define TL_GEOMETRY_POLYTOPE_H

#include "math/vec.h"

typedef struct tl_corner_block {
    tl_quad x, y, z;
} tl_corner_block;

typedef struct tl_plane {
    tl_vec3 normal;
    float offset;
} tl_plane;

/* Seen from outside, the left face runs along it counter-clockwise. */
typedef struct tl_edge {
    uint16_t from, to, left, right;
} tl_edge;

typedef struct tl_polytope {
    const tl_corner_block *corners; /* The last block is filled up with copies of the last corner. */
    const tl_plane *planes;
    const tl_edge *edges;
    const uint16_t *loop_starts; /* Face i has the corners in `loops` from loop_starts[i] up to loop_starts[i + 1]. */
    const uint16_t *loops;
    uint32_t corner_count, edge_count, face_count;
} tl_polytope;

TL_INLINE tl_vec3 tl_corner(const tl_polytope *polytope, uint32_t index)
{
    const tl_corner_block *block = &polytope->corners[index / 4];
    return (tl_vec3){block->x[index % 4], block->y[index % 4], block->z[index % 4]};
}

TL_INLINE float tl_height_over(tl_plane plane, tl_vec3 point)
{
    return tl_dot(plane.normal, point) - plane.offset;
}

/* The corner that lies farthest in the direction. */
TL_INLINE uint32_t tl_support(const tl_polytope *polytope, tl_vec3 direction)
{
    const tl_corner_block *block = polytope->corners;
    tl_quad most = block->x * direction.x + block->y * direction.y + block->z * direction.z;
    tl_quad_mask index = {0, 1, 2, 3};
    tl_quad_mask best = index;
    for (uint32_t first = 4; first < polytope->corner_count; first += 4) {
        block++;
        index += 4;
        tl_quad along = block->x * direction.x + block->y * direction.y + block->z * direction.z;
        tl_quad_mask farther = along > most;
        best = (index & farther) | (best & ~farther);
        most = tl_quad_max(along, most);
    }
    /* Across the lanes without a branch, which could not be predicted. */
    tl_quad swapped = {most[2], most[3], most[0], most[1]};
    tl_quad_mask better = swapped > most;
    best = ((tl_quad_mask){best[2], best[3], best[0], best[1]} & better) | (best & ~better);
    most = tl_quad_max(swapped, most);
    uint32_t found = (uint32_t)(best[0] + (best[1] - best[0]) * (most[1] > most[0]));
    return found < polytope->corner_count ? found : polytope->corner_count - 1;
}

#endif
