/* Thrusters, fuel, fins, rays and forces, as the rest of the physics sees them. Between steps, all that a craft holds
 * follows from its definition with the present throttles, aims and fuel, so a save need not keep any of it. */
#ifndef TL_CRAFT_CRAFT_H
#define TL_CRAFT_CRAFT_H

#include "world/world.h"

bool tl_craft_def_is_valid(const tl_body_def *def);

/* For a body whose other records are filled in, with its mass as it is without fuel. */
void tl_craft_attach(tl_world *world, uint32_t body, const tl_body_def *def);

/* Releases all that the body holds of thrusters, drags and pushes. */
void tl_craft_detach(tl_world *world, uint32_t body);

uint64_t tl_craft_hash(const tl_world *world, uint32_t body, uint64_t seed);

/* Before anything moves: sets this step's thrusts and masses, and adds the springs' forces. */
void tl_craft_begin_step(tl_world *world);

/* Before anything is put to sleep: takes the burned fuel, and drops this step's forces. */
void tl_craft_end_step(tl_world *world);

/* The row-major 6 by 6 matrix that takes the velocity and spin, in the body's frame, to the force and torque against
 * them. */
void tl_drag_coefficients(const tl_world *world, uint32_t body, double coefficients[36]);

/* Sets the body's tl_drag for kicks of `span` seconds. */
void tl_prepare_drag(const tl_world *world, uint32_t body, float span);

#endif
