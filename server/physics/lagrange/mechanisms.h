/* Mechanisms, as the rest of the physics sees them. */
#ifndef TL_LAGRANGE_MECHANISMS_H
#define TL_LAGRANGE_MECHANISMS_H

#include "world/world.h"

/* Steps each mechanism as if nothing touched it. Its bodies stay where they are. */
void tl_advance_mechanisms(tl_world *world);

/* Moves the bodies, once the solver has added what their contacts and joints did. */
void tl_place_mechanisms(tl_world *world);

/* Gives an impulse to the center of a body that a mechanism has just placed. */
void tl_mechanism_nudge(tl_world *world, uint32_t body, tl_point impulse);

/* Sets down the vehicles that have met their ground again. */
void tl_land_vehicles(tl_world *world);

/* Freezes all the bodies of the mechanism that places this one. */
void tl_freeze_mechanism_of(tl_world *world, uint32_t body);

bool tl_mechanism_keeps_apart(const tl_world *world, uint32_t body, uint32_t other);

/* The body that has this place in the mechanism, or TL_NONE past the last and if it is not running. */
uint32_t tl_mechanism_body(const tl_world *world, uint32_t index, uint32_t place);

/* Puts the bodies back in their places, after one has been defined anew. */
void tl_mechanism_reassemble(tl_world *world, uint32_t index);

typedef struct tl_mechanism_stance {
    uint8_t engaged, glides;
} tl_mechanism_stance;

/* What a save keeps of a mechanism. The bytes may hold any bits. */
typedef struct tl_mechanism_memory {
    void *bytes;
    size_t size;
    tl_mechanism_stance stance;
} tl_mechanism_memory;

/* Of the mechanism whose first body this is, or all zeros. */
tl_mechanism_memory tl_memory_of_mechanism(const tl_world *world, uint32_t body);

/* Ends a restore, once the bytes and the bodies are back. */
void tl_mechanism_recall(tl_world *world, uint32_t body, tl_mechanism_stance stance);

bool tl_mechanism_is_ride(const tl_world *world, uint32_t index);

/* A mechanism that rides on the body, or TL_NONE. */
uint32_t tl_find_ride_on(const tl_world *world, uint32_t ground);

void tl_mechanism_remove(tl_world *world, uint32_t index);
void tl_mechanisms_free(tl_world *world);
double tl_mechanisms_potential(const tl_world *world);
uint64_t tl_mechanisms_hash(const tl_world *world, uint64_t seed);

/* In the solver, a mechanism's bodies are ordinary ones, accelerated as in the step without contacts. After each pass,
 * what the pass has added to that is projected onto the motions that the mechanism allows. */
void tl_couple_begin(const tl_world *world, tl_batch *batch);
void tl_couple_pass(const tl_world *world, const tl_batch *batch, tl_constraint_stage stage);
void tl_couple_end(const tl_world *world, const tl_batch *batch);

#endif
