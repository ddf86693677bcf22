/* With what velocity must a body leave here, to be there at a given time? It needs no world. */
#ifndef THRUSTLINE_PHYSICS_AIM_H
#define THRUSTLINE_PHYSICS_AIM_H

#include <thrustline/physics/potentials.h>

TL_BEGIN_API

#define TL_MAX_AIM_STEPS 100000

/* The body flies freely: it has no thrust, damping or locks, and hits nothing. */
typedef struct tl_aim_def {
    double rate; /* The world's. */
    tl_vec3 gravity;
    const tl_potential_def *potentials; /* A carried one is taken to stand still at its `position`. */
    uint32_t potential_count;
    double charge_per_mass;
    double start_time;
    tl_point from, to; /* Of the center of mass. */
    double duration;   /* Divided into the nearest whole number of steps, and at least one. */
    uint64_t reserved[4];
} tl_aim_def;

typedef struct tl_aim_result {
    tl_vec3 velocity;
    tl_point *path; /* `steps` + 1 places at even times, with `from` first and `to` last. Release it with free. */
    uint32_t steps;
    double action; /* J s / kg */
    uint64_t reserved[2];
} tl_aim_result;

/* Finds paths of stationary action under the world's own step, and gives the one whose action is least. It searches
 * from several arcs between the ends, so it may miss a path that winds around many times.
 *
 * Fails with TL_INVALID for a bad definition. Fails with TL_NO_PATH if it finds none that stays below TL_MAX_SPEED and
 * clear of places where the force changes too fast for the step, such as the center of a point mass. */
tl_status tl_aim(const tl_aim_def *def, tl_aim_result *result);

TL_END_API

#endif
