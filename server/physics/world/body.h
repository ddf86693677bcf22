/* A body is one record in each of several arrays, which are split by who reads them. Kernels read the first four as
 * quads, so there a vector is always followed by a float. */
#ifndef TL_WORLD_BODY_H
#define TL_WORLD_BODY_H

#include "collide/shape.h"
#include "math/array.h"

typedef struct tl_body_place {
    tl_point center; /* Of mass. */
    double padding;
    tl_quat rotation;
    tl_vec3 travel; /* How far the center is expected to move in this step, and then how far it did. */
    float swing;    /* How far turning can move a point of the core in this step. */
} tl_body_place;

typedef struct tl_body_speed {
    tl_vec3 velocity;
    float rest_time; /* How long it has been nearly still while in the solver. */
    tl_vec3 spin;
    float borne; /* 1 if something held it up in the last step, so that it is not expected to fall. Else 0. */
} tl_body_speed;

typedef struct tl_body_dynamics {
    tl_vec3 inverse_mass; /* By world axis: zero where locked, or if the body is not dynamic. */
    float linear_damping;
    tl_vec3 moments; /* Principal, with the middle one as y. */
    float angular_damping;
    tl_quat axes;   /* Turns the principal frame into the body's. */
    tl_vec3 thrust; /* Of all thrusters, in the body's frame. */
    uint32_t push;  /* In the world's `pushes`. Record 0 is none. */
    tl_vec3 thrust_torque;
    uint32_t drag;        /* In the world's `drags`. Record 0 is none. */
    tl_vec3 turn_freedom; /* By world axis: 0 where locked, else 1. */
    float rest_speed;     /* Below this, it counts as still. */
} tl_body_dynamics;

typedef struct tl_body_bounds {
    tl_vec3 middle; /* A box around the shapes' cores, in the body's frame and from its center of mass. */
    float radius;   /* The largest of the shapes' radii. */
    tl_vec3 half;
    float reach;     /* The largest of the shapes' reaches. */
    tl_vec3 low;     /* Its box in the broad phase, which leaves it room to move. */
    float thickness; /* As in tl_body. */
    tl_vec3 high;
    float padding;
} tl_body_bounds;

typedef struct tl_pull {
    tl_vec3 acceleration; /* From the potentials, if the world has any. Locked axes are not left out. */
    float charge;
} tl_pull;

/* The forces commanded for the next step. */
typedef struct tl_push_sum {
    tl_vec3 local_force;
    uint32_t body;
    tl_vec3 local_torque;
    float padding_torque;
    tl_vec3 world_force;
    float padding_force;
    tl_quad levers[3]; /* The world forces, each times its arm along the body's x, y or z. They give the torque. */
} tl_push_sum;

/* What the thrusters' drag does in `span` seconds: the impulse and the angular impulse, in the body's frame, are minus
 * `rows` times the velocity and the spin. */
typedef struct tl_drag {
    tl_quad rows[6][2];
    float span;
} tl_drag;

typedef struct tl_neighbor {
    uint32_t body;
    uint32_t pair; /* Or in a list of joints, the joint. */
} tl_neighbor;

/* What the kernels do not read. */
typedef struct tl_body {
    tl_shape *shapes;
    uint32_t shape_count;
    uint32_t awake_slot;             /* In the world's `awake`, or TL_NONE. */
    TL_ARRAY(tl_neighbor) neighbors; /* Its pairs. A static body lists none, as it may have any number. */
    TL_ARRAY(tl_neighbor) joints;
    uint64_t colors; /* Those that its constraints have taken. */
    float thickness; /* The least of the shapes'. */
    tl_shape_kind flattest;
    tl_motion motion;
    bool asleep, frozen;
    bool report_contacts, has_sensor;
    uint32_t carries; /* The kinds of potential that it carries, as bits. */
    uint32_t generation;
    tl_vec3 center_of_mass;
    float mass;
    uint32_t layers, mask;
    uint32_t mechanism;     /* That it belongs to, engaged or not, or TL_NONE. */
    struct tl_craft *craft; /* Its thrusters, fins and rays, or NULL. */
    uint64_t user;
} tl_body;

#endif
