/* Something convex that rests on, slides over or lands on the gentle parts of a surface.
 *
 * There it can touch in only three ways: with a corner on a face, with an edge on a ridge, or with a face on a peak.
 * Each has a closed form, its moment of impact included, so no distance has to be searched for. */
#ifndef TL_COLLIDE_SKIM_H
#define TL_COLLIDE_SKIM_H

#include "collide/convex.h"

enum { TL_SKIM_CORNERS = 64, TL_SKIM_POINTS = 16, TL_SKIM_PEAKS = 16 };

typedef struct tl_skim_point {
    tl_vec3 normal;
    float time; /* The share of the step after which it meets, or 0. */
    tl_manifold_point point;
} tl_skim_point;

/* All is along the surface's axes, and from B's origin. */
typedef struct tl_skim {
    const tl_geometry *surface;
    const tl_convex *b;
    tl_vec3 origin;       /* Of B, in the surface's frame. */
    tl_vec3 travel, turn; /* Through the step, against the surface. */
    float margin;         /* What comes this close gets a point. */
    float depth;          /* Past this, a point may belong to the far side of the surface. */
    float extent;         /* Of B's core. */

    float pace;  /* The length of the travel. */
    bool placed; /* The corners are worked out for the first triangle that needs them. */
    tl_corner_block corners[TL_SKIM_CORNERS / 4], motions[TL_SKIM_CORNERS / 4];
    uint32_t peak_count;
    tl_vec3 peaks[TL_SKIM_PEAKS]; /* Those already seen to, from another triangle. */

    uint32_t count;
    tl_skim_point points[TL_SKIM_POINTS];
} tl_skim;

/* Set all up to `extent` first. False if B has too many corners. */
bool tl_skim_begin(tl_skim *skim);

/* Finds the points on a triangle that B's origin is in front of. False if B is deep in it or near a rough edge. */
bool tl_skim_triangle(tl_skim *skim, const tl_triangle *triangle);

#endif
