/* Rigid bodies. */
#ifndef THRUSTLINE_PHYSICS_BODIES_H
#define THRUSTLINE_PHYSICS_BODIES_H

#include <thrustline/physics/control.h>
#include <thrustline/physics/shapes.h>

TL_BEGIN_API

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

/* The entries of an inertia tensor (kg m^2), about the center of mass and along the body's axes. */
typedef struct tl_inertia {
    float xx, yy, zz, xy, xz, yz;
} tl_inertia;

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
    float charge;     /* For potentials that act on it, in place of the mass. */
    uint32_t locks;   /* TL_LOCK_* */
    bool has_inertia; /* Takes the inertia from `inertia`, not the shapes. With a mass too, a body needs no shape. */
    tl_inertia inertia;
    uint32_t layers, mask; /* Two bodies meet if each is on a layer in the other's mask. */
    bool report_contacts;
    const tl_shape_def *shapes;
    uint32_t shape_count;
    const tl_thruster_def *thrusters;
    uint32_t thruster_count;
    uint64_t user; /* The caller's own; never interpreted. */
    tl_craft_def craft;
    tl_body_id id; /* To rebuild a saved world: the id that the body had. Zero takes the lowest free index. */
    uint64_t reserved[12];
} tl_body_def;

/* Dynamic and at rest at the origin, with no shapes, on layer bit 0 and meeting all layers. */
tl_body_def tl_body_def_default(void);

tl_status tl_body_create(tl_world *world, const tl_body_def *def, tl_body_id *body);

/* Destroys its joints too, and wakes what it touched. */
tl_status tl_body_destroy(tl_world *world, tl_body_id body);

/* Gives the body a new definition, pose and velocities included, and wakes it and what it touches. It keeps its id and
 * its joints. Forces added for the next step are dropped. A frozen body thaws. */
tl_status tl_body_redefine(tl_world *world, tl_body_id body, const tl_body_def *def);

/* For a kinematic body; TL_INVALID for any other. */
tl_status tl_body_set_velocity(tl_world *world, tl_body_id body, tl_vec3 velocity, tl_vec3 angular_velocity);

typedef struct tl_body_state {
    tl_point position; /* Of the body's origin. */
    tl_quat rotation;  /* Never jumps between q and -q. */
    tl_vec3 velocity;  /* Of the center of mass. */
    tl_vec3 angular_velocity;
    bool asleep;
    bool frozen; /* It left the world's bounds, and neither moves nor collides any more. */
    uint64_t user;
    uint64_t reserved[2];
} tl_body_state;

tl_status tl_body_get_state(const tl_world *world, tl_body_id body, tl_body_state *state);

typedef struct tl_body_mass {
    float mass;
    tl_vec3 center;            /* In the body's frame. */
    tl_vec3 principal_moments; /* kg m^2, about the center of mass. */
    tl_quat principal_axes;    /* Turns the principal frame into the body's. */
    uint64_t reserved[2];
} tl_body_mass;

/* A body that is not dynamic has zero mass and moments. */
tl_status tl_body_get_mass(const tl_world *world, tl_body_id body, tl_body_mass *mass);

/* Where a point of the world lies now in the body's frame. */
tl_status tl_body_local_point(const tl_world *world, tl_body_id body, tl_point point, tl_vec3 *local);

TL_END_API

#endif
