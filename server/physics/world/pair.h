/* A pair is two bodies whose broad-phase boxes overlap. A contact is a manifold between two of their shapes. */
#ifndef TL_WORLD_PAIR_H
#define TL_WORLD_PAIR_H

#include "collide/manifold.h"

/* A is the flatter or larger body, and the pair is described in its frame. Its contacts, or the lack of any, are kept
 * for as long as B has barely moved in that frame. The idea is Erin Catto's contact recycling, from Box2D. */
typedef struct tl_pair {
    uint32_t a, b;
    float leeway;        /* How far B may move before the contacts are found again. */
    float clearance;     /* The distance within which nothing has been left out of them. */
    tl_vec3 seen_offset; /* Where B was when they were found. */
    float reach;         /* B's. */
    tl_quat seen_rotation;
    uint32_t first_contact;
    uint32_t slot_a, slot_b; /* In the bodies' `neighbors`. */
    uint32_t awake_slot;     /* In the world's `awake_pairs`, or TL_NONE. */
} tl_pair;

/* What a pair has reported, and not yet ended. */
typedef struct tl_watch {
    uint32_t slot; /* In the world's `watched`, or TL_NONE. */
    bool touching;
    bool inside[2]; /* B is in a sensor of A's, and the other way around. */
} tl_watch;

/* Directions are along A's axes, and anchors are from B's center of mass. */
typedef struct tl_contact {
    tl_vec3 normal;
    float friction;
    tl_vec3 shift; /* As in tl_touch. */
    float restitution;
    tl_manifold_point points[TL_MAX_POINTS];
    float forces[TL_MAX_POINTS]; /* As the last step ended, to start the next from. */
    tl_vec3 friction_force;      /* In the world's frame. */
    float twist_torque;
    float impulse; /* Along the normal, through the whole of the last step. */
    float gap;     /* The least separation, as that step ended. */
    float load;    /* As in tl_link. */
    uint32_t pair;
    uint32_t shapes; /* 65,536 times A's index, plus B's. */
    uint16_t count, color;
    uint32_t link; /* In the world's `links`, or TL_NONE while asleep. */
    uint32_t next; /* Of the same pair. */
} tl_contact;

#endif
