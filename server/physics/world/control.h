/* Thrusters, forces and impulses. They are summed for each body as they are set, so a step never visits them. */
#ifndef TL_WORLD_CONTROL_H
#define TL_WORLD_CONTROL_H

#include "world/world.h"

typedef struct tl_thruster {
    tl_vec3 arm; /* From the center of mass. */
    tl_vec3 direction;
    float max_force, drag, throttle;
} tl_thruster;

typedef struct tl_craft {
    uint32_t thruster_count;
    tl_thruster thrusters[];
} tl_craft;

bool tl_craft_def_is_valid(const tl_body_def *def);

/* For a body whose other records are filled in, with its mass as it is without fuel. */
void tl_craft_attach(tl_world *world, uint32_t body, const tl_body_def *def);

/* Releases all that the body holds of thrusters, drags and pushes. */
void tl_craft_detach(tl_world *world, uint32_t body);

uint64_t tl_craft_hash(const tl_world *world, uint32_t body, uint64_t seed);

void tl_clear_pushes(tl_world *world);

/* Sets the body's tl_drag for kicks of `span` seconds. */
void tl_prepare_drag(const tl_world *world, uint32_t body, float span);

#endif
