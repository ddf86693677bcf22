/* Where two shapes touch, or are about to. */
#ifndef TL_COLLIDE_MANIFOLD_H
#define TL_COLLIDE_MANIFOLD_H

#include "collide/shape.h"

#define TL_MAX_POINTS 4

/* Lengths below this make no difference to a contact (m). */
#define TL_SLOP 0.001F

typedef struct tl_manifold_point {
    tl_vec3 anchor;   /* On B's surface, from B's origin. So it keeps its precision however large A is. */
    float separation; /* Negative where the shapes overlap. */
} tl_manifold_point;

typedef struct tl_manifold {
    tl_vec3 normal; /* From A to B. */
    float gap;      /* Between the shapes along the normal, so no more than their distance. Set even with no points. */
    uint32_t count;
    tl_manifold_point points[TL_MAX_POINTS];
} tl_manifold;

/* Finds the points at which two convex shapes are within `margin` of each other. `pose` places B in A's own frame,
 * along whose axes the result is given. */
void tl_collide(const tl_shape *a, const tl_shape *b, tl_pose pose, float margin, tl_manifold *manifold);

/* The same for shapes placed in a common frame, along whose axes the result is given. */
void tl_collide_placed(const tl_shape *a, tl_pose pose_a, const tl_shape *b, tl_pose pose_b, float margin,
                       tl_manifold *manifold);

/* The same for a hull A and a B that is no flatter, when `normal` was theirs a moment ago. */
void tl_collide_hull_again(const tl_shape *a, tl_pose pose_a, const tl_shape *b, tl_pose pose_b, tl_vec3 normal,
                           float margin, tl_manifold *manifold);

/* Gives the manifold, whose normal is set, those of the candidates that span the largest area. It keeps the deepest. */
void tl_manifold_reduce(tl_manifold *manifold, const tl_manifold_point *candidates, uint32_t count);

void tl_manifold_rotate(tl_manifold *manifold, tl_quat rotation);

/* Swaps the roles of A and B. The new anchors are from `origin`. */
void tl_manifold_reverse(tl_manifold *manifold, tl_vec3 origin);

/* The routines behind tl_collide. "Round" is a sphere or a capsule. */
void tl_collide_rounds(const tl_shape *a, const tl_shape *b, tl_pose pose, float margin, tl_manifold *manifold);
void tl_collide_box_round(const tl_shape *a, const tl_shape *b, tl_pose pose, float margin, tl_manifold *manifold);
void tl_collide_hull(const tl_shape *a, const tl_shape *b, tl_pose pose, float margin, tl_manifold *manifold);
void tl_collide_boxes(const tl_shape *a, const tl_shape *b, tl_pose pose, float margin, tl_manifold *manifold);

/* The closest points of two segments, as shares from -1 to 1 of their half vectors. `offset` runs from the first's
 * center to the second's. */
void tl_closest_on_segments(tl_vec3 half_a, tl_vec3 half_b, tl_vec3 offset, float *share_a, float *share_b);

#endif
