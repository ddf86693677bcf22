/* Thrusters, fins, rays, and forces at points. Nothing applies a bare torque. */
#ifndef THRUSTLINE_PHYSICS_CONTROL_H
#define THRUSTLINE_PHYSICS_CONTROL_H

#include <thrustline/physics/world.h>

TL_BEGIN_API

#define TL_MAX_THRUSTERS 64 /* On one body, and as many fins and rays. */

/* Exerts `throttle * max_force * direction - drag * v` at its position, where v is that point's world velocity. */
typedef struct tl_thruster_def {
    tl_vec3 position;  /* In the body's frame. */
    tl_vec3 direction; /* Of the force, in the body's frame. The library normalizes it. */
    float max_force;   /* N */
    float drag;        /* N s/m */
    float throttle;    /* -1 to 1 */
    float gimbal_cone; /* The most by which it can swing away from `direction`: 0 to pi / 2. */
    tl_vec3 aim;       /* Where it points now, in the body's frame and within the cone. Zero means `direction`. */
    float fuel_rate;   /* kg/s at full throttle. If above 0, the thrust ends with the body's fuel. */
    uint64_t reserved[4];
} tl_thruster_def;

/* Exerts -drag * v along each of its axes, where v is the world velocity of its position along that axis. */
typedef struct tl_fin_def {
    tl_vec3 position; /* In the body's frame. */
    tl_quat rotation; /* Of its axes, in the body's frame. All zeros means none. */
    tl_vec3 drag;     /* N s/m */
    uint64_t reserved[2];
} tl_fin_def;

/* Measures the distance to the nearest other body that its own could collide with. With a stiffness or a damping, it
 * pushes the two apart with `stiffness * (length - distance) - damping * rate of the distance`, and never pulls.
 * That is the part along the ray, of a force along the surface's normal. Only the rays of a dynamic body push. */
typedef struct tl_ray_def {
    tl_vec3 position;  /* In the body's frame. */
    tl_vec3 direction; /* In the body's frame. The library normalizes it. */
    float length;
    float stiffness; /* N/m */
    float damping;   /* N s/m */
    uint64_t reserved[4];
} tl_ray_def;

/* What a craft may have beside its thrusters. */
typedef struct tl_craft_def {
    double fuel; /* kg, on top of the body's mass and spread like it. */
    const tl_fin_def *fins;
    uint32_t fin_count;
    const tl_ray_def *rays;
    uint32_t ray_count;
} tl_craft_def;

/* Each function that changes something wakes the body. */

typedef struct tl_push {
    tl_vec3 vector; /* N for a force, N s for an impulse. */
    bool local;     /* The vector is in the body's frame, and turns with it; else in the world's. */
    bool has_point; /* Without a point, the push acts at the center of mass. */
    tl_vec3 point;  /* In the body's frame, from its origin. */
} tl_push;

/* Acts throughout the next step. Forces add up. */
tl_status tl_body_add_force(tl_world *world, tl_body_id body, const tl_push *force);

/* Changes the body's velocities at once. TL_INVALID if that would take one past TL_MAX_SPEED. */
tl_status tl_body_apply_impulse(tl_world *world, tl_body_id body, const tl_push *impulse);

/* `thruster` counts from 0, as defined. `throttle` is -1 to 1, and stays until changed. A frozen body takes it too. */
tl_status tl_body_set_throttle(tl_world *world, tl_body_id body, uint32_t thruster, float throttle);
tl_status tl_body_get_throttle(const tl_world *world, tl_body_id body, uint32_t thruster, float *throttle);

/* Swings a thruster. `aim` is as in its definition; TL_INVALID if that lies outside the cone. */
tl_status tl_body_aim_thruster(tl_world *world, tl_body_id body, uint32_t thruster, tl_vec3 aim);

/* The fuel that is left (kg). */
tl_status tl_body_get_fuel(const tl_world *world, tl_body_id body, double *fuel);

typedef struct tl_ray_reading {
    float distance;  /* The ray's length if it hits nothing. */
    tl_body_id body; /* Zero if it hits nothing. */
    uint64_t reserved[3];
} tl_ray_reading;

/* What a ray sees now. Reading changes no result. */
tl_status tl_body_read_ray(tl_world *world, tl_body_id body, uint32_t ray, tl_ray_reading *reading);

TL_END_API

#endif
