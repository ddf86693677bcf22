/* Thrustline's rigid-body physics.
 *
 * SI units, radians, right-handed. The library has no I/O, clock or global state. A world belongs to one thread at a
 * time. The same calls give the same bits for every SIMD level, thread count, compiler and CPU.
 *
 * A function that returns a status changes nothing unless it returns TL_OK. Definitions are copied, so the caller keeps
 * what it passes. Running out of memory aborts.
 */
#ifndef THRUSTLINE_PHYSICS_H
#define THRUSTLINE_PHYSICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Values */

typedef struct tl_vec3 {
    float x, y, z;
} tl_vec3;

/* A place in the world. */
typedef struct tl_point {
    double x, y, z;
} tl_point;

/* A rotation. The library normalizes those that it is given. */
typedef struct tl_quat {
    float x, y, z, w;
} tl_quat;

typedef enum tl_status {
    TL_OK,
    TL_INVALID,     /* A value is not finite, or is out of its range. */
    TL_NOT_FOUND,   /* The id or index names nothing, or something that was destroyed. */
    TL_NOT_DYNAMIC, /* Only a dynamic body takes forces. */
    TL_FROZEN,      /* The body has left the world's bounds. */
    TL_NO_MASS,     /* A dynamic body needs a shape with volume. */
    TL_UNSUPPORTED, /* This CPU lacks the SIMD level. */
} tl_status;

const char *tl_status_text(tl_status status);

/* The ranges that keep single-precision arithmetic finite. */
#define TL_MIN_LENGTH 1e-3 /* m, of a shape's radius or edge */
#define TL_MAX_LENGTH 1e6  /* m, of a shape, and of an offset within a body */
#define TL_MIN_MASS 1e-6   /* kg */
#define TL_MAX_MASS 1e15
#define TL_MAX_SPEED 1e6   /* m/s and rad/s */
#define TL_MAX_FORCE 1e15  /* N and N s; also N s/m, of drag */
#define TL_MAX_DAMPING 1e6 /* 1/s */
#define TL_MAX_FRICTION 1e6
#define TL_MAX_BOUND 1e9  /* m */
#define TL_MAX_SHAPES 256 /* on one body */
#define TL_MAX_THRUSTERS 64

/* Two bodies that each have this many near neighbors already do not become a pair, and pass through each other. */
#define TL_MAX_NEIGHBORS 128

/* Worlds */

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
} tl_world_def;

/* 60 Hz, Earth's gravity along -y, sleep on, bounds of 2e7 m each way, the best SIMD level, one thread. */
tl_world_def tl_world_def_default(void);

tl_status tl_world_create(const tl_world_def *def, tl_world **world);
void tl_world_destroy(tl_world *world);

/* Advances by 1 / rate seconds. */
void tl_world_step(tl_world *world);

/* The level in use; never TL_SIMD_AUTO. */
tl_simd tl_world_simd(const tl_world *world);

/* Covers all that decides the world's future. It takes time in proportion to the world's size. */
uint64_t tl_world_hash(const tl_world *world);

typedef struct tl_energy {
    double kinetic, potential; /* J, of the dynamic bodies. Gravity's potential is zero at the origin. */
} tl_energy;

tl_energy tl_world_energy(const tl_world *world);

/* Shapes */

typedef enum tl_shape_kind { TL_SHAPE_SPHERE, TL_SHAPE_CAPSULE, TL_SHAPE_BOX } tl_shape_kind;

typedef struct tl_shape_def {
    tl_shape_kind kind;
    float radius;     /* Of a sphere or a capsule. */
    float length;     /* Of a capsule: between the centers of its caps, along y. May be 0. */
    tl_vec3 size;     /* Of a box: the full edge lengths. */
    tl_vec3 position; /* In the body's frame. */
    tl_quat rotation;
    float density;     /* kg/m^3, above 0 */
    float friction;    /* 0 or more. A pair uses the geometric mean. */
    float restitution; /* 0 to 1. A pair uses the larger. */
} tl_shape_def;

/* At the body's origin, with density 1000, friction 0.6 and no restitution. The dimensions are left to the caller. */
tl_shape_def tl_shape_def_default(tl_shape_kind kind);

/* Bodies */

/* `index` is small and is reused; `generation` tells the reuses apart. The zero id names no body. */
typedef struct tl_body_id {
    uint32_t index, generation;
} tl_body_id;

typedef enum tl_motion {
    TL_MOTION_DYNAMIC,
    TL_MOTION_STATIC,
    TL_MOTION_KINEMATIC, /* Keeps its velocities whatever it hits. */
} tl_motion;

/* World axes along or about which a dynamic body does not move. */
enum {
    TL_LOCK_X = 1 << 0,
    TL_LOCK_Y = 1 << 1,
    TL_LOCK_Z = 1 << 2,
    TL_LOCK_TURN_X = 1 << 3,
    TL_LOCK_TURN_Y = 1 << 4,
    TL_LOCK_TURN_Z = 1 << 5,
};

/* Exerts `throttle * max_force * direction - drag * v` at its position, where v is that point's world velocity. */
typedef struct tl_thruster_def {
    tl_vec3 position;  /* In the body's frame. */
    tl_vec3 direction; /* Of the force, in the body's frame. The library normalizes it. */
    float max_force;   /* N */
    float drag;        /* N s/m */
    float throttle;    /* -1 to 1 */
} tl_thruster_def;

typedef struct tl_body_def {
    tl_motion motion;
    tl_point position; /* Of the body's origin. */
    tl_quat rotation;
    tl_vec3 velocity;         /* Of the center of mass. */
    tl_vec3 angular_velocity; /* In the world's frame. */
    float mass;               /* 0 takes it from the shapes' densities; any other value scales their inertia. */
    bool has_center_of_mass;  /* Moves the shapes' inertia tensor, unchanged, to `center_of_mass`. */
    tl_vec3 center_of_mass;   /* In the body's frame. */
    float linear_damping;     /* 1/s: the velocity decays as exp(-c t). */
    float angular_damping;
    uint32_t locks; /* TL_LOCK_* */
    const tl_shape_def *shapes;
    uint32_t shape_count;
    const tl_thruster_def *thrusters;
    uint32_t thruster_count;
    uint64_t user; /* The caller's own; never interpreted. */
} tl_body_def;

/* Dynamic and at rest at the origin, with no shapes. */
tl_body_def tl_body_def_default(void);

tl_status tl_body_create(tl_world *world, const tl_body_def *def, tl_body_id *body);

typedef struct tl_body_state {
    tl_point position; /* Of the body's origin. */
    tl_quat rotation;  /* Never jumps between q and -q. */
    tl_vec3 velocity;  /* Of the center of mass. */
    tl_vec3 angular_velocity;
    bool asleep;
    bool frozen; /* It left the world's bounds, and neither moves nor collides any more. */
    uint64_t user;
} tl_body_state;

tl_status tl_body_get_state(const tl_world *world, tl_body_id body, tl_body_state *state);

typedef struct tl_body_mass {
    float mass;
    tl_vec3 center;            /* In the body's frame. */
    tl_vec3 principal_moments; /* kg m^2, about the center of mass. */
    tl_quat principal_axes;    /* Turns the principal frame into the body's. */
} tl_body_mass;

/* A body that is not dynamic has zero mass and moments. */
tl_status tl_body_get_mass(const tl_world *world, tl_body_id body, tl_body_mass *mass);

/* Where a point of the world lies now in the body's frame. */
tl_status tl_body_local_point(const tl_world *world, tl_body_id body, tl_point point, tl_vec3 *local);

/* Control. Each of these wakes the body. Nothing applies a bare torque. */

typedef struct tl_push {
    tl_vec3 vector; /* N for a force, N s for an impulse. */
    bool local;     /* The vector is in the body's frame, and turns with it; else in the world's. */
    bool has_point; /* Without a point, the push acts at the center of mass. */
    tl_vec3 point;  /* In the body's frame, from its origin. */
} tl_push;

/* Acts throughout the next step. Forces add up. */
tl_status tl_body_add_force(tl_world *world, tl_body_id body, const tl_push *force);

/* Changes the body's velocities at once. */
tl_status tl_body_apply_impulse(tl_world *world, tl_body_id body, const tl_push *impulse);

/* `thruster` counts from 0, in the order of the definition. `throttle` is -1 to 1, and stays until it is changed. */
tl_status tl_body_set_throttle(tl_world *world, tl_body_id body, uint32_t thruster, float throttle);
tl_status tl_body_get_throttle(const tl_world *world, tl_body_id body, uint32_t thruster, float *throttle);

/* What the last step did. The arrays are the world's, and last until the next call that changes it. */

typedef enum tl_event_kind {
    TL_EVENT_OUT_OF_BOUNDS, /* `a` left the world's bounds, or passed TL_MAX_SPEED, and is now frozen. */
} tl_event_kind;

typedef struct tl_event {
    tl_event_kind kind;
    tl_body_id a, b;
} tl_event;

const tl_event *tl_world_events(const tl_world *world, size_t *count);

/* The bodies whose state may have changed in the last step, those that fell asleep or froze in it included. */
const tl_body_id *tl_world_moved_bodies(tl_world *world, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
