/* A few bodies of a world, as a model of their own: what a client steps to predict. */
#ifndef TL_MODEL_EXCERPT_H
#define TL_MODEL_EXCERPT_H

#include "model/model.h"
#include "prediction.pb-c.h"

/* Adds a body to the state unless it is there, with its joints and the dynamic bodies that those lead to, but not the
 * ends of holds. False, with some of them added, if one is frozen, in a mechanism or on a landscape, or if either list
 * would pass `limit`, for which they must have room. */
bool tl_model_report_own(const tl_model *model, uint32_t id, size_t limit, tl_pool *pool, Tl__OwnState *state);

/* A description that many excerpts can use, and whose geometry is built only once. */
typedef struct tl_source tl_mold;

/* Copies the description, and leaves out its group. */
tl_mold *tl_mold_create(const Tl__Body *description);
void tl_mold_destroy(tl_mold *mold);

/* The player who holds an excerpt's own bodies. */
enum { TL_EXCERPT_PLAYER = 1 };

typedef struct tl_excerpt_body {
    tl_mold *mold;          /* It must outlive the model. */
    const Tl__OwnBody *own; /* Or NULL for a bystander, which has no thrusters. */
    tl_body_state state;    /* Of a bystander. */
    uint32_t server_id;
    uint32_t id; /* Receives its id in the excerpt, or 0 if it is unsound and has been left out. */
} tl_excerpt_body;

/* `setting` is a model without bodies or potentials. Of `potentials`, those whose carriers are absent are left out.
 * Both must outlive the result, which is NULL on failure. */
tl_model *tl_model_create_excerpt(const tl_model *setting, Tl__Potential *const *potentials, size_t potential_count,
                                  uint64_t world_tick, tl_excerpt_body *bodies, size_t count);

/* Adds a joint between two of those bodies. One that is unsound, or lacks a body, is left out. */
void tl_excerpt_add_joint(tl_model *model, const Tl__SavedJoint *joint, const tl_excerpt_body *bodies, size_t count);

#endif
