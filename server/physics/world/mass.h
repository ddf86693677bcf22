/* A body's mass, center of mass and inertia, from its shapes. */
#ifndef TL_WORLD_MASS_H
#define TL_WORLD_MASS_H

#include "math/vec.h"

/* The middle one of the principal moments comes out as y. Fails with TL_NO_MASS or TL_INVALID. */
tl_status tl_mass_of(const tl_body_def *def, tl_body_mass *mass);

#endif
