/* Waking, sleeping and freezing. A body that is not awake is on no list that a step walks. */
#ifndef TL_WORLD_ACTIVITY_H
#define TL_WORLD_ACTIVITY_H

#include "world/world.h"

/* Wakes the body, and all that rests with it. It does nothing for a body that cannot move. */
void tl_wake(tl_world *world, uint32_t body);

/* Stops the body, and takes it off the awake lists. */
void tl_halt(tl_world *world, uint32_t index);

/* Puts a halted body back on them if it can move, and wakes no other. */
void tl_resume(tl_world *world, uint32_t body);

/* Puts to sleep the islands of this step's plan that have come to rest on something. */
void tl_sleep_resting_islands(tl_world *world);

void tl_freeze(tl_world *world, uint32_t body);

/* Freezes and reports the bodies that the workers have listed as lost. */
void tl_freeze_lost_bodies(tl_world *world);

#endif
