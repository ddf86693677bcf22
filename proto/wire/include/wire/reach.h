/* How large shapes are, for choosing the bodies that matter. */
#ifndef TL_WIRE_REACH_H
#define TL_WIRE_REACH_H

#include "body.pb-c.h"

/* The farthest that the shape extends from its own origin (m). 0 if its geometry has been left out. */
double tl_shape_reach(const Tl__Shape *shape);

/* The length of a message's vector, which may be absent. */
double tl_offset_length(const double *vector, size_t count);

#endif
