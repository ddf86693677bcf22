/* The lives of pairs and their contacts. */
#ifndef TL_COLLIDE_PAIRS_H
#define TL_COLLIDE_PAIRS_H

#include "world/world.h"

/* The pair of the two bodies, or TL_NONE. One of them must not be static. */
uint32_t tl_pair_find(const tl_world *world, uint32_t body, uint32_t other);

uint32_t tl_pair_create(tl_world *world, uint32_t body, uint32_t other);
void tl_pair_destroy(tl_world *world, uint32_t index);

/* Destroys the body's pairs, and wakes the bodies that it touched. */
void tl_pairs_destroy_all(tl_world *world, uint32_t body);

/* Puts the pair and its contacts on the awake lists, or takes them off, as its bodies now are. */
void tl_pair_update_activity(tl_world *world, uint32_t index);

static inline bool tl_pair_touches(const tl_world *world, uint32_t pair)
{
    return world->pairs.items[pair].first_contact != TL_NONE;
}

/* Gives a copy of the contact to its pair, which is awake. */
void tl_pair_add_contact(tl_world *world, const tl_contact *contact);

/* Destroys those of the pair's contacts that have no points. */
void tl_pair_drop_empty_contacts(tl_world *world, uint32_t index);

#endif
