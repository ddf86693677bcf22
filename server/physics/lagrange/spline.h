#ifndef TL_LAGRANGE_SPLINE_H
#define TL_LAGRANGE_SPLINE_H

#include "geometry/geometry.h"
#include "lagrange/tape.h"

/* The quintic B-spline over a heightfield's samples, by x and z from the first, and level past its edges. A vehicle's
 * tilt takes one derivative and its motion two more, and all three are smooth. It borrows the heightfield. */
tl_surface tl_spline_over(const tl_heightfield *field);

#endif
