/* Thrusters, forces and impulses. They are summed for each body as they are set, so a step never visits them. */
#ifndef TL_WORLD_CONTROL_H
#define TL_WORLD_CONTROL_H

#include "world/world.h"

bool tl_thruster_def_is_valid(const tl_thruster_def *def);
void tl_attach_thrusters(tl_world *world, uint32_t body, const tl_thruster_def *defs, uint32_t count);
void tl_clear_pushes(tl_world *world);

/* Sets the body's tl_drag for kicks of `span` seconds. */
void tl_prepare_drag(const tl_world *world, uint32_t body, float span);

#endif
