/* Gathers the contacts of many triangles into a few manifolds, one for each way that the surface faces. */
#ifndef TL_COLLIDE_PATCHES_H
#define TL_COLLIDE_PATCHES_H

#include "collide/approach.h"

enum { TL_PATCH_POINTS = 32 };

typedef struct tl_patch {
    tl_vec3 normal, shift; /* Those of its deepest contact. */
    float least;           /* Of the separations. */
    uint32_t count;
    tl_manifold_point points[TL_PATCH_POINTS];
} tl_patch;

/* Empty once `count` is 0. */
typedef struct tl_patches {
    uint32_t count;
    tl_patch items[TL_MAX_TOUCHES];
} tl_patches;

/* When there is no room, the patch that is farthest from touching gives way. */
void tl_patches_add(tl_patches *patches, tl_vec3 normal, tl_vec3 shift, const tl_manifold_point *points,
                    uint32_t count);

/* Whether any faces roughly in the direction. */
bool tl_patches_face(const tl_patches *patches, tl_vec3 direction);

void tl_patches_finish(tl_patches *patches, tl_meeting *meeting);

#endif
