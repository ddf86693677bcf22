/* Events, and the watch over the pairs that can raise them. */
#ifndef TL_WORLD_EVENTS_H
#define TL_WORLD_EVENTS_H

#include "world/world.h"

/* Either body may be TL_NONE. The pointer lasts until the next event. */
tl_event *tl_raise_event(tl_world *world, tl_event_kind kind, uint32_t a, uint32_t b);

/* Shows the caller the events raised since the last time, in the order of their bodies. */
void tl_publish_events(tl_world *world);

/* Has the pair looked at after this step, and for as long as it is awake, if it can raise events. */
void tl_watch_pair(tl_world *world, uint32_t index);

/* Ends whatever the pair has begun. */
void tl_unwatch_pair(tl_world *world, uint32_t index);

/* Raises the contact and sensor events of the step that has just been taken. */
void tl_update_watches(tl_world *world);

#endif
