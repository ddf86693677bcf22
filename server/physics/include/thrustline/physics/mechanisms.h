/* Bodies that are placed by generalized coordinates. Their masses give the kinetic energy, and the Euler-Lagrange
 * equations the motion. They take forces, contacts and joints like any body, do not collide with each other, and never
 * sleep. */
#ifndef THRUSTLINE_PHYSICS_MECHANISMS_H
#define THRUSTLINE_PHYSICS_MECHANISMS_H

#include <thrustline/physics/expressions.h>
#include <thrustline/physics/world.h>

TL_BEGIN_API

#define TL_MAX_COORDINATES 32
#define TL_MAX_CONSTRAINTS 32
#define TL_MAX_MECHANISM_BODIES 64
#define TL_MAX_TURNS 32 /* Of one body. */

typedef struct tl_coordinate_def {
    const char *name;
    double value, rate;
} tl_coordinate_def;

/* A turn about an axis of the frame as it has been turned so far. */
typedef struct tl_turn_def {
    tl_point axis;
    const char *angle;
} tl_turn_def;

typedef struct tl_placement_def {
    tl_body_id body;         /* Dynamic, without locks, and in no other mechanism. */
    const char *position[3]; /* Of its origin. */
    const tl_turn_def *turns;
    uint32_t turn_count;
} tl_placement_def;

/* Holds the expression at 0, or if it is one-sided, at 0 or above. A one-sided one does not bounce. */
typedef struct tl_constraint_def {
    const char *expression;
    bool one_sided;
} tl_constraint_def;

/* Its expressions may use its coordinates, the time `t` and the parameters. */
typedef struct tl_mechanism_def {
    const tl_coordinate_def *coordinates;
    uint32_t coordinate_count;
    const tl_placement_def *bodies;
    uint32_t body_count;
    const tl_constraint_def *constraints;
    uint32_t constraint_count;
    const char *potential; /* J, or NULL. */
    tl_parameters parameters;
    tl_mechanism_id id; /* To rebuild a saved world. Zero takes the lowest free index. */
    bool was_frozen;    /* Likewise. Its values may then be ones that it cannot start from, and its bodies stay put. */
    uint64_t reserved[7];
} tl_mechanism_def;

typedef enum tl_mechanism_fault_kind {
    TL_FAULT_LIMIT,         /* A count is out of range, a value is not finite, or the derivatives are too large. */
    TL_FAULT_EXPRESSION,    /* tl_expression_check tells which and why. */
    TL_FAULT_BODY,          /* The body `index` cannot be placed, or has no finite place at the start. */
    TL_FAULT_COORDINATE,    /* The coordinate `index` moves no mass, or none that those before it do not. */
    TL_FAULT_POTENTIAL,     /* The potential or its slope is not finite at the start. */
    TL_FAULT_CONSTRAINT,    /* The constraint `index` cannot be met from the start. */
    TL_FAULT_CONTRADICTION, /* Nor can `index` together with `other`. */
} tl_mechanism_fault_kind;

typedef struct tl_mechanism_fault {
    tl_mechanism_fault_kind kind;
    uint32_t index, other;
} tl_mechanism_fault;

/* Sets the bodies' poses and velocities. Values and rates that miss the constraints are moved onto them by the shortest
 * way. With TL_INVALID, `fault` says why.
 *
 * Destroying one of the bodies destroys the mechanism. A new definition of one must keep its motion, locks and center
 * of mass; its pose and velocities are ignored. */
tl_status tl_mechanism_create(tl_world *world, const tl_mechanism_def *def, tl_mechanism_id *mechanism,
                              tl_mechanism_fault *fault);

/* Its bodies go on as free ones. */
tl_status tl_mechanism_destroy(tl_world *world, tl_mechanism_id mechanism);

/* The arrays are the world's, in the definition's order, and last until the next call that changes it. */
typedef struct tl_mechanism_state {
    const double *values, *rates, *momenta;
    const double *multipliers; /* A constraint's force is this times its gradient. A mean over the last step. */
    const tl_vec3 *forces;     /* That the mechanism exerted on each body, likewise. */
    double potential;
    bool frozen; /* It met a singularity, or one of its bodies froze. Then all its bodies are frozen. */
    uint64_t reserved[6];
} tl_mechanism_state;

tl_status tl_mechanism_get_state(const tl_world *world, tl_mechanism_id mechanism, tl_mechanism_state *state);

TL_END_API

#endif
