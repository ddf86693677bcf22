/* Joints between two bodies, or a body and the world. Jointed bodies do not collide with each other. */
#ifndef THRUSTLINE_PHYSICS_JOINTS_H
#define THRUSTLINE_PHYSICS_JOINTS_H

#include <thrustline/physics/world.h>

TL_BEGIN_API

/* Each joins a frame on A to a frame on B. Its axis is the frames' x, and its coordinate is zero where they agree. */
typedef enum tl_joint_kind {
    TL_JOINT_BALL,     /* One origin. The coordinate is the twist about the axis (rad). */
    TL_JOINT_HINGE,    /* One origin and one axis. The coordinate is B's angle about it (rad). */
    TL_JOINT_SLIDER,   /* One rotation, and B's origin on A's axis. The coordinate is its place there (m). */
    TL_JOINT_WELD,     /* One frame. It takes no limit and no spring. */
    TL_JOINT_DISTANCE, /* The coordinate is the distance between the origins (m). Without a limit or a spring, it is a
                          rod of length `rest`. */
} tl_joint_kind;

/* In the body's frame, from its origin; or in the world's, where the joint has no A. */
typedef struct tl_joint_frame {
    tl_point position;
    tl_quat rotation;
} tl_joint_frame;

typedef struct tl_joint_def {
    tl_joint_kind kind;
    tl_body_id a, b; /* Two different bodies; a zero `a` is the world. It does nothing unless one is dynamic. */
    tl_joint_frame frame_a, frame_b;
    float lower, upper; /* Limits on the coordinate. Infinite where there is none. */
    float cone;         /* Of a ball: the most angle between the two axes, below pi. Infinite for none. */
    float stiffness; /* Pulls the coordinate to `rest`, in N/m or N m/rad. On a ball, it pulls the frames to agree. */
    float damping;   /* Likewise, in N s/m or N m s/rad. */
    float rest;
    float break_force, break_torque; /* It breaks when a step's mean is above either. Infinite for never. */
    bool broken;                     /* To rebuild a saved world, like `id`. */
    tl_joint_id id;                  /* Zero takes the lowest free index. */
    uint64_t user;
    uint64_t reserved[6];
} tl_joint_def;

/* With both frames at the origins, and no limit, spring or breaking. */
tl_joint_def tl_joint_def_default(tl_joint_kind kind);

/* The frame that lies now at a point of the world, with its x along `axis`, as a body (or for zero, the world) sees it.
 */
tl_status tl_joint_frame_at(const tl_world *world, tl_body_id body, tl_point point, tl_vec3 axis,
                            tl_joint_frame *frame);

/* Both wake the bodies. */
tl_status tl_joint_create(tl_world *world, const tl_joint_def *def, tl_joint_id *joint);
tl_status tl_joint_destroy(tl_world *world, tl_joint_id joint);

typedef struct tl_joint_state {
    tl_vec3 force, torque; /* On B, about its frame's origin: in the world's frame, as means over the last step. */
    float coordinate;      /* An angle counts whole turns only if it has a limit or a spring. */
    bool broken;           /* It holds nothing any more, and its bodies collide. */
    uint64_t user;
    uint64_t reserved[4];
} tl_joint_state;

tl_status tl_joint_get_state(const tl_world *world, tl_joint_id joint, tl_joint_state *state);

TL_END_API

#endif
