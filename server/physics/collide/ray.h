/* A ray against one shape, in that shape's frame. */
#ifndef TL_COLLIDE_RAY_H
#define TL_COLLIDE_RAY_H

#include "collide/shape.h"

/* The ray runs from the sweep's center, and its path has unit length. On a hit within the sweep's limit, that falls to
 * the distance. */
bool tl_shape_cast_ray(const tl_shape *shape, tl_sweep *ray, tl_vec3 *normal);

#endif
