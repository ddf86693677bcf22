/* A world's potentials, as the rest of the physics sees them.
 *
 * Each body's pull is found once a step, at its end, and is held through the next like gravity. Half a kick of the
 * difference between the new pull and the old then makes the step velocity Verlet. A pull depends on the present state
 * alone, so it needs no saving. */
#ifndef TL_LAGRANGE_FIELD_H
#define TL_LAGRANGE_FIELD_H

#include "lagrange/potential.h"
#include "world/world.h"

/* pulls.c. Both do nothing in a world without potentials. */
void tl_field_begin_step(tl_world *world);
void tl_field_end_step(tl_world *world);

/* field.c */

/* The body is new, or has been put somewhere by other means than a step. */
void tl_field_note_change(tl_world *world, uint32_t body);

/* Ends the potentials that the body carries. */
void tl_field_forget(tl_world *world, uint32_t body);

/* The mass or charge with which a potential acts on a body. */
double tl_field_coupling(const tl_world *world, const tl_potential *potential, uint32_t body);

/* The force on a mechanism's body at two places and times within the step. */
tl_twin3 tl_field_force(const tl_world *world, tl_worker *worker, uint32_t body, tl_twin3 center, tl_twin time);

double tl_field_energy(const tl_world *world);
uint64_t tl_field_hash(const tl_world *world, uint64_t seed);
void tl_field_free(tl_field *field);

#endif
