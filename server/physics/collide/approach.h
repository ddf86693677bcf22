/* Contacts between shapes that move during the step. */
#ifndef TL_COLLIDE_APPROACH_H
#define TL_COLLIDE_APPROACH_H

#include "collide/manifold.h"

/* Shapes this close have a contact even when they do not approach, since others may push them together (m). */
#define TL_CONTACT_MARGIN 0.02F

/* Two bodies through one step, in the frame of A's center of mass as the step starts. */
typedef struct tl_approach {
    tl_pose start;          /* Of B. */
    tl_vec3 travel;         /* Of B's center, less that of A's. */
    tl_vec3 turn_a, turn_b; /* Rotation vectors. */
    float margin;           /* TL_CONTACT_MARGIN, and the most that any two of their points can close in. */
} tl_approach;

typedef struct tl_touch {
    /* Anchors are from B's center of mass. Separations are those at the start from which the step's motion, taken as
     * linear, closes the gap at the right time. */
    tl_manifold manifold;
    tl_vec3 shift; /* How far B's center travels, as A sees it, before they meet. */
} tl_touch;

/* Convex shapes touch once at most, but a surface may face several ways. */
#define TL_MAX_TOUCHES 6

typedef struct tl_meeting {
    float gap;  /* No more than the shapes' distance at the start. */
    bool swept; /* The result depends on the velocities, so it holds for this step only. */
    uint32_t count;
    tl_touch touches[TL_MAX_TOUCHES];
} tl_meeting;

/* A fast pair is followed along its path. It gets the contact of the moment when it meets, and none if it misses.
 * Only A may be a surface. The normal of their last contact, or zero, speeds the search. */
void tl_approach_shapes(const tl_approach *approach, const tl_shape *a, const tl_shape *b, tl_vec3 last_normal,
                        tl_meeting *meeting);

/* Whether the shapes overlap at the start, or at any time along the way. */
bool tl_shapes_overlap(const tl_approach *approach, const tl_shape *a, const tl_shape *b);

#endif
