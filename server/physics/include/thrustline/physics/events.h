/* What the last step did. The arrays are the world's, and last until the next call that changes it. */
#ifndef THRUSTLINE_PHYSICS_EVENTS_H
#define THRUSTLINE_PHYSICS_EVENTS_H

#include <thrustline/physics/world.h>

TL_BEGIN_API

typedef enum tl_event_kind {
    TL_EVENT_OUT_OF_BOUNDS, /* `a` left the world's bounds, or passed TL_MAX_SPEED, and is now frozen. */
    TL_EVENT_CONTACT_BEGIN, /* Two bodies, of which one reports contacts, have begun to push on each other. */
    TL_EVENT_CONTACT_END,
    TL_EVENT_SENSOR_ENTER, /* `b` has come into a sensor that `a` carries. */
    TL_EVENT_SENSOR_EXIT,
    TL_EVENT_JOINT_BROKEN, /* `joint`, between `a` and `b`. */
    TL_EVENT_SINGULARITY,  /* `mechanism`, whose first body is `a`, has met a singularity and is now frozen. */
} tl_event_kind;

typedef struct tl_event {
    tl_event_kind kind;
    tl_body_id a, b; /* In a contact, `a` has the lower index. Either may have been destroyed since. */
    uint64_t user_a, user_b;
    tl_joint_id joint;
    tl_mechanism_id mechanism;
    float impulse; /* Of a contact's beginning: along the normals, bounce included (N s). */
    uint64_t reserved[4];
} tl_event;

/* Once for a pair of bodies, however many shapes touch. What a call ended between two steps comes with the later. */
const tl_event *tl_world_events(const tl_world *world, size_t *count);

/* The bodies whose state may have changed in the last step, those that fell asleep or froze in it included. */
const tl_body_id *tl_world_moved_bodies(tl_world *world, size_t *count);

TL_END_API

#endif
