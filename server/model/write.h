/* Filling in messages that lie in a pool. */
#ifndef TL_MODEL_WRITE_H
#define TL_MODEL_WRITE_H

#include <string.h>
#include <thrustline/physics.h>

#include "proto/fields.h"
#include "proto/memory.h"

/* Each takes a pointer to the message. */
#define TL_GIVE_VECTOR(pool, message, field, v) \
    ((message)->n_##field = 3, (message)->field = tl_pool_numbers(pool, (double[]){(v).x, (v).y, (v).z}, 3))
#define TL_GIVE_ROTATION(pool, message, field, q) \
    ((message)->n_##field = 4, (message)->field = tl_pool_numbers(pool, (double[]){(q).x, (q).y, (q).z, (q).w}, 4))

/* The pose and velocities, into any message that has them under their usual names. */
#define TL_GIVE_MOTION(pool, message, state)                      \
    (TL_GIVE_VECTOR(pool, message, position, (state).position),   \
     TL_GIVE_ROTATION(pool, message, rotation, (state).rotation), \
     TL_GIVE_VECTOR(pool, message, velocity, (state).velocity),   \
     TL_GIVE_VECTOR(pool, message, angular_velocity, (state).angular_velocity))

static inline double *tl_pool_numbers(tl_pool *pool, const double *values, size_t count)
{
    return memcpy(tl_pool_allocate(pool, count, sizeof *values), values, count * sizeof *values);
}

#endif
