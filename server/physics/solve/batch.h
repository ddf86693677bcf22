/* One group of islands while it is solved.
 *
 * The solver measures spin in units in which a body's inertia is the identity: with I = L L^T, it keeps L^T w. One
 * vector for each body and row then both reads the spin and changes it. */
#ifndef TL_SOLVE_BATCH_H
#define TL_SOLVE_BATCH_H

#include "math/sort.h"
#include "math/vec.h"

/* The most lanes of any kernel. */
#define TL_WIDEST 16

typedef struct tl_solver_body {
    tl_quad velocity, spin;
    tl_quad shift, turn; /* Their integrals since the step began. */
} tl_solver_body;

/* How a body answers an impulse. */
typedef struct tl_solver_response {
    tl_quad inverse_mass; /* By axis, then the size of the acceleration that forces alone give it. */
    tl_quad diagonal;     /* Of L^-1, which takes a torque into the solver's units. */
    tl_quad below;        /* Its entries yx, zx and zy. */
} tl_solver_response;

/* The accelerations of a body that a mechanism places. The fourth of `linear` is 1 for such a body, and else 0. */
typedef struct tl_solver_guide {
    tl_quad linear, angular;
} tl_solver_guide;

/* A constraint, and where its bodies are in the batch. */
typedef struct tl_batch_item {
    uint32_t slot_a, slot_b;
    uint32_t constraint;
    uint16_t points, joint_type; /* As in tl_link. */
} tl_batch_item;

/* Contacts, or joints of one type, that share a color, and which one thread takes at a time. */
typedef struct tl_chunk {
    uint32_t first, count; /* Of the items. Those with more points come first. */
    uint32_t joint_type;
    uint32_t still_slot;
    size_t offset; /* Of their bundles, in `memory`. */
} tl_chunk;

typedef struct tl_batch {
    uint32_t substeps;
    uint32_t substep;      /* The one under way. */
    bool opening, closing; /* The first and the last round of a pass, which are mostly the same. */
    float span;            /* Of a substep (s). */
    bool bouncy, articulated;

    /* Slots: the group's bodies, then a copy of a moving kinematic body for each constraint on it, then for each chunk
     * a body that stands still. So no two threads ever write to one. */
    tl_indices bodies; /* The world's index, for the first two kinds. */
    uint32_t own_count;
    TL_ARRAY(tl_solver_body) states;
    TL_ARRAY(tl_solver_response) responses;

    TL_ARRAY(tl_solver_guide) guides; /* These two only if it is articulated. */
    tl_indices mechanisms;

    TL_ARRAY(tl_batch_item) items;
    TL_ARRAY(tl_chunk) chunks;
    tl_indices waves;                   /* The ends of runs of chunks that share no body. */
    tl_keyed_array overflow, scheduled; /* The links of the overflow color: as they were found, and by wave. */
    tl_indices last_waves;              /* By slot. */
    TL_ARRAY(char) memory;              /* The kernels' bundles: first the bodies', then the chunks'. */
} tl_batch;

typedef enum tl_body_stage { TL_LOAD_BODIES, TL_KICK, TL_DRIFT, TL_FINISH_BODIES } tl_body_stage;

typedef enum tl_constraint_stage {
    TL_PREPARE,      /* Builds the rows, and applies the last step's forces. */
    TL_AIM_BOUNCES,  /* Finds the speeds of impact, once the first kick has shown the accelerations. */
    TL_CORRECT,      /* Solves for the velocities that keep the coming drift within the constraints. */
    TL_RELAX,        /* Solves after the drift, which takes back the speed that only served to correct positions. */
    TL_START_BOUNCE, /* The first round of restitution. */
    TL_BOUNCE,
    TL_END_BOUNCE,
} tl_constraint_stage;

/* Lays the batch out for one of the plan's groups. */
void tl_batch_fill(tl_batch *batch, const tl_world *world, uint32_t group);
void tl_batch_free(tl_batch *batch);

/* Steps the bodies of all the plan's groups. */
void tl_solve_islands(tl_world *world);

#endif
