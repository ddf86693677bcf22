/* The contacts of a step are those along each body's predicted path. A body that a blow has sent another way, fast, may
 * have crossed something that was never looked at. */
#ifndef TL_COLLIDE_STRAYS_H
#define TL_COLLIDE_STRAYS_H

#include "world/world.h"

/* Takes each body that the workers have listed back to the first thing in its way. It keeps its velocity, so the next
 * step's contact sees the whole impact. */
void tl_hold_back_strays(tl_world *world);

#endif
