/* The inside of a craft. Arms and directions are in the body's frame, and arms start at its center of mass. */
#ifndef TL_CRAFT_PARTS_H
#define TL_CRAFT_PARTS_H

#include "craft/craft.h"

typedef struct tl_thruster {
    tl_vec3 arm, direction, aim;
    float max_force, drag, throttle, gimbal_cone, fuel_rate;
} tl_thruster;

typedef struct tl_fin {
    tl_vec3 arm;
    tl_basis axes;
    tl_vec3 drag;
} tl_fin;

typedef struct tl_craft_ray {
    tl_vec3 arm, direction;
    float length, stiffness, damping;
} tl_craft_ray;

/* What a ray stands on in this step, in the world's frame. */
typedef struct tl_footing {
    uint32_t body; /* TL_NONE if nothing. */
    float distance;
    tl_vec3 push; /* The force on the craft for each newton in the spring. */
    tl_vec3 arm;  /* From that body's center of mass. */
    float force;
} tl_footing;

typedef struct tl_craft {
    TL_ARRAY(tl_thruster) thrusters;
    TL_ARRAY(tl_fin) fins;
    TL_ARRAY(tl_craft_ray) rays;
    TL_ARRAY(tl_footing) footings; /* One for each ray, or none if no ray is a spring. */
    double fuel;                   /* kg */
    double flow;                   /* kg/s, at the present throttles. */
    float dry_mass;
    tl_vec3 dry_moments;
    uint32_t fleet_slot; /* In the fleet's `members`, or TL_NONE. */
} tl_craft;

static inline bool tl_is_spring(const tl_craft_ray *ray)
{
    return ray->stiffness > 0 || ray->damping > 0;
}

/* thrust.c */
bool tl_aim_is_valid(tl_vec3 aim, tl_vec3 direction, float gimbal_cone);
tl_vec3 tl_unit_aim(tl_vec3 aim, tl_vec3 unit_direction);
void tl_update_thrust(tl_world *world, uint32_t body);
void tl_update_mass(tl_world *world, uint32_t body);
void tl_begin_burn(tl_world *world, uint32_t body);
void tl_end_burn(tl_world *world, uint32_t body);

/* push.c */
tl_status tl_check_controllable(const tl_world *world, tl_body_id body);
void tl_add_world_force(tl_world *world, uint32_t body, tl_vec3 force, tl_vec3 arm);
void tl_drop_push(tl_world *world, uint32_t body);

/* Sets `factor` to the Cholesky factor of the inertia in the world's frame, with the locked axes cut loose. */
bool tl_factor_inertia(const tl_world *world, uint32_t body, double factor[9]);

/* rays.c */
void tl_find_footings(const tl_world *world, uint32_t body);

/* springs.c */
void tl_push_springs(tl_world *world);
void tl_keep_springs_awake(tl_world *world, uint32_t body);

#endif
