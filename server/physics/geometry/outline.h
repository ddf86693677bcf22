/* Which points are a hull's corners, and which of those make each face. This is all that is taken from qhull, and it is
 * put in an order of its own, so a hull depends neither on the order of its points nor on how qhull rounds. */
#ifndef TL_GEOMETRY_OUTLINE_H
#define TL_GEOMETRY_OUTLINE_H

#include "math/vec.h"

enum { TL_MAX_HULL_FACES = 2 * TL_MAX_HULL_CORNERS, TL_MAX_HULL_EDGES = 3 * TL_MAX_HULL_CORNERS };

/* The loops are as in tl_polytope. */
typedef struct tl_outline {
    tl_vec3 corners[TL_MAX_HULL_CORNERS];
    uint16_t loop_starts[TL_MAX_HULL_FACES + 1];
    uint16_t loops[2 * TL_MAX_HULL_EDGES];
    uint32_t corner_count, face_count;
} tl_outline;

/* Faces that lie in one plane are merged. */
tl_status tl_outline_of(const tl_vec3 *points, uint32_t count, tl_outline *outline);

#endif
