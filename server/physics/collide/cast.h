/* Something convex that moves without turning, against one shape, in that shape's frame. */
#ifndef TL_COLLIDE_CAST_H
#define TL_COLLIDE_CAST_H

#include "collide/shape.h"

/* The mover starts at the center of `way`, whose path has unit length or none. On a hit within its limit, that falls to
 * the distance. `point` is from the mover's start. */
bool tl_shape_cast_shape(const tl_shape *shape, const tl_shape *mover, tl_quat rotation, tl_sweep *way, tl_vec3 *point,
                         tl_vec3 *normal);

#endif
