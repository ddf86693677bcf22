#ifndef TL_WORLD_JOINT_H
#define TL_WORLD_JOINT_H

#include "math/vec.h"

#define TL_MAX_JOINT_ROWS 8

/* Stands in for a limit that a joint does not have, where an infinity would breed NaN. */
#define TL_NO_LIMIT 1e9F

/* What a joint carries from one step to the next. */
typedef struct tl_joint_memory {
    float forces[TL_MAX_JOINT_ROWS]; /* Of its rows, as the last step ended. */
    tl_vec3 force;                   /* As in tl_joint_state. */
    float angle;                     /* With its whole turns, if it has a limit or a spring. */
    tl_vec3 torque;
    float load; /* As in tl_link. */
} tl_joint_memory;

/* The kernels read all before `a` as quads. */
typedef struct tl_joint {
    tl_vec3 arm_a; /* From the center of mass, in the body's frame. */
    float lower;
    tl_vec3 arm_b;
    float upper;
    tl_quat frame_a, frame_b;
    float stiffness, damping, rest, cone;
    tl_joint_memory memory;
    uint32_t a, b; /* TL_NONE for the world. */
    uint32_t link; /* In the world's `links`, or TL_NONE. */
    uint32_t color;
    float break_force, break_torque; /* As in `def`, which a step then never reads. */
    tl_joint_def def;                /* With its own id, and `broken` as it is now. */
} tl_joint;

/* Joints of one type have the same rows. It is never 0, which stands for a contact. */
#define TL_JOINT_TYPE(kind, yields) (1 + 2 * (kind) + (yields))
#define TL_JOINT_TYPES TL_JOINT_TYPE(TL_JOINT_DISTANCE, 1)

static inline tl_joint_kind tl_kind_of_type(uint32_t type)
{
    return (tl_joint_kind)((type - 1) / 2);
}

/* Whether it has rows for limits and springs. */
static inline bool tl_type_yields(uint32_t type)
{
    return (type - 1) % 2;
}

static inline uint32_t tl_joint_type(const tl_joint_def *def)
{
    bool yields =
        isfinite(def->lower) || isfinite(def->upper) || isfinite(def->cone) || def->stiffness > 0 || def->damping > 0;
    return TL_JOINT_TYPE(def->kind, yields);
}

#endif
