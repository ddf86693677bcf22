/* A world, and its step. */
#ifndef THRUSTLINE_PHYSICS_WORLD_H
#define THRUSTLINE_PHYSICS_WORLD_H

#include <thrustline/physics/values.h>

TL_BEGIN_API

typedef struct tl_world tl_world;

typedef enum tl_simd { TL_SIMD_AUTO, TL_SIMD_BASELINE, TL_SIMD_AVX2, TL_SIMD_AVX512 } tl_simd;

bool tl_simd_supported(tl_simd level);

typedef void tl_task(void *context, uint32_t index);

/* Lends threads to a world. `parallel_for` calls `task(context, i)` once for each i below `count`, in any order and on
 * any threads, and returns when all have finished. Tasks never wait for each other. A step makes some hundreds of
 * these calls, microseconds apart. */
typedef struct tl_executor {
    uint32_t threads; /* How many tasks can run at once. At 0 or 1, the callback is never used. */
    void (*parallel_for)(void *pool, uint32_t count, tl_task *task, void *context);
    void *pool;
} tl_executor;

typedef struct tl_world_def {
    double rate;     /* Steps a second, 1 to 10,000. */
    tl_vec3 gravity; /* m/s^2 */
    bool sleep;
    tl_point bounds_min, bounds_max; /* A body whose center of mass leaves this box is frozen. */
    tl_simd simd;
    tl_executor executor;
    uint64_t steps_taken; /* Of a saved world that is rebuilt. The time is this over the rate. */
    uint64_t reserved[8];
} tl_world_def;

/* 60 Hz, Earth's gravity along -y, sleep on, bounds of 2e7 m each way, the best SIMD level, one thread. */
tl_world_def tl_world_def_default(void);

tl_status tl_world_create(const tl_world_def *def, tl_world **world);
void tl_world_destroy(tl_world *world);

/* Advances by 1 / rate seconds. */
void tl_world_step(tl_world *world);

/* For profiling: the library has no clock, so the caller reads its own as each stage of a step ends. The callback runs
 * on the stepping thread and must leave the world alone. A stage's name lasts for ever, and may come more than once in
 * a step. Which stages there are may change between releases. */
typedef struct tl_observer {
    void (*stage_ended)(void *context, const char *stage); /* May be NULL. */
    void *context;
} tl_observer;

/* As tl_world_step, with the same result. */
void tl_world_step_observed(tl_world *world, tl_observer observer);

/* What a step's cost depends on. An island is a set of awake bodies that contacts and joints tie together. */
typedef enum tl_workload {
    TL_WORKLOAD_AWAKE_BODIES,
    TL_WORKLOAD_PAIRS,    /* Of bodies that are near each other, of which one is awake. */
    TL_WORKLOAD_CONTACTS, /* Between the shapes of those pairs. */
    TL_WORKLOAD_ISLANDS,
    TL_WORKLOAD_LARGEST_ISLAND, /* Its bodies. */
    TL_WORKLOAD_MOST_SUBSTEPS,  /* That any island took. */
    TL_WORKLOAD_CROWDED_BODIES, /* Awake ones that have TL_MAX_NEIGHBORS, as one of their neighbors has too. */
} tl_workload;

/* As the last step left it. It may take time in proportion to the awake part of the world. */
uint32_t tl_world_workload(const tl_world *world, tl_workload kind);

/* The level in use; never TL_SIMD_AUTO. */
tl_simd tl_world_simd(const tl_world *world);

/* Covers all that decides the world's future. It takes time in proportion to the world's size. */
uint64_t tl_world_hash(const tl_world *world);

/* Covers only the positions and velocities of the bodies that are awake, and takes a few nanoseconds for each. */
uint64_t tl_world_motion_hash(const tl_world *world);

/* It rises whenever the same calls come to give other results. */
uint32_t tl_physics_revision(void);

typedef struct tl_energy {
    double kinetic,
        potential; /* J, of the dynamic bodies. Gravity's potential is zero at the origin. Mechanisms add their own. */
} tl_energy;

tl_energy tl_world_energy(const tl_world *world);

/* Saving. A world is restored in two parts. The caller first builds it again: the same bodies and joints under the same
 * ids, from their definitions and states. That alone goes on plausibly. What tl_world_save wrote then adds the exact
 * bits and the solver's memory, and the world goes on as if it had never stopped. */

/* Call it after a step, and before the next change other than a throttle, an aim or an impulse. Returns `size` bytes,
 * to be released with free. */
void *tl_world_save(const tl_world *world, size_t *size);

/* The world must not have been stepped. Fails with TL_OTHER_REVISION, or with TL_INVALID if the bytes are damaged or
 * describe other bodies or joints. */
tl_status tl_world_restore(tl_world *world, const void *bytes, size_t size);

TL_END_API

#endif
