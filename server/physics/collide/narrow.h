/* The narrow phase: which pairs touch, and where. */
#ifndef TL_COLLIDE_NARROW_H
#define TL_COLLIDE_NARROW_H

#include "world/world.h"

/* Finds the contacts again for the awake pairs that have moved enough, and wakes what is newly touched. */
void tl_update_contacts(tl_world *world);

#endif
