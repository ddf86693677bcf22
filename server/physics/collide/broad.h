/* The broad phase. Each body has a box with room to move in, and only a body that leaves its box costs anything. */
#ifndef TL_COLLIDE_BROAD_H
#define TL_COLLIDE_BROAD_H

#include "world/world.h"

/* A box is widened by this share of its coordinates, which covers their rounding. */
#define TL_BOX_ROUNDING 0x1p-22F

/* A box has room for at most this many steps of travel. */
#define TL_MOST_STEPS_AHEAD 16

/* These take a body that is not awake. */
void tl_broad_add(tl_world *world, uint32_t body);
void tl_broad_remove(tl_world *world, uint32_t body);

void tl_broad_transfer(tl_world *world, uint32_t body, tl_tree *from, tl_tree *to);

void tl_broad_set_box(tl_world *world, uint32_t body, tl_box box);
bool tl_broad_overlaps(const tl_world *world, uint32_t body, uint32_t other);

/* Lists at least the bodies whose boxes overlap this one's, itself among them. The trees must be settled. */
void tl_broad_find_near(const tl_world *world, uint32_t body, tl_indices *found);

/* Makes both trees fit for a query between steps, when a body may have strayed from its box. It changes no result. */
void tl_broad_refresh(tl_world *world);

/* Gives new boxes to the bodies that the workers have listed as escapes, and creates and destroys their pairs. */
void tl_update_pairs(tl_world *world);

/* Two such bodies do not become a pair. */
static inline bool tl_is_crowded(const tl_body *body)
{
    return body->neighbors.count >= TL_MAX_NEIGHBORS;
}

#endif
