/* The lives of pairs and their contacts. */
#ifndef TL_COLLIDE_PAIRS_H
#define TL_COLLIDE_PAIRS_H

#include "world/world.h"

/* Whether their motions, layers and joints let the two bodies meet. */
bool tl_may_pair(const tl_world *world, uint32_t body, uint32_t other);

/* The pair of the two bodies, or TL_NONE. */
uint32_t tl_pair_find(const tl_world *world, uint32_t body, uint32_t other);

uint32_t tl_pair_create(tl_world *world, uint32_t body, uint32_t other);
uint32_t tl_pair_create_in_order(tl_world *world, uint32_t a, uint32_t b);
void tl_pair_destroy(tl_world *world, uint32_t index);

void tl_pair_drop_contacts(tl_world *world, uint32_t index);

/* Fits the pair to its bodies as they are now defined, and has its contacts found anew. */
void tl_pair_renew(tl_world *world, uint32_t index);

/* The pairs of a body that is not frozen, in the world's `pending`. */
const tl_indices *tl_pairs_of(tl_world *world, uint32_t body);

/* Destroys the body's pairs, and wakes the bodies that it touched. */
void tl_pairs_destroy_all(tl_world *world, uint32_t body);

/* Puts the pair and its contacts on the awake lists, or takes them off, as its bodies now are. */
void tl_pair_update_activity(tl_world *world, uint32_t index);

static inline bool tl_pair_touches(const tl_world *world, uint32_t pair)
{
    return world->pairs.items[pair].first_contact != TL_NONE;
}

/* Whether any of its contacts pushed in the last step. */
static inline bool tl_pair_pushes(const tl_world *world, uint32_t pair)
{
    tl_each_contact (contact, world, &world->pairs.items[pair])
        if (contact->impulse > 0)
            return true;
    return false;
}

/* Both put a copy of the contact first in its pair's list. To add is for a new one, which needs a color. */
void tl_pair_add_contact(tl_world *world, const tl_contact *contact);
void tl_pair_adopt_contact(tl_world *world, const tl_contact *contact);

/* Destroys those of the pair's contacts that have no points. */
void tl_pair_drop_empty_contacts(tl_world *world, uint32_t index);

#endif
