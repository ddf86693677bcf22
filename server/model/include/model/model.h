/* A scene as a running world, and commands onto it. Every scene and every command passes the checks here, whatever its
 * source. Nothing is clamped: what is out of range is refused, with the path of the field at fault. */
#ifndef TL_MODEL_MODEL_H
#define TL_MODEL_MODEL_H

#include <thrustline/physics.h>

#include "command.pb-c.h"
#include "proto/error.h"
#include "scene.pb-c.h"

enum {
    TL_MAX_BODIES = 1000000,
    TL_MAX_NAME_BYTES = 255,
    TL_MAX_FORCES_ON_BODY = 1024, /* Running at once. */
    TL_MAX_FORCES = 1000000,      /* Likewise, on all bodies. */
};

typedef struct tl_model tl_model;

/* Checks all of the scene but its timeline, and builds it. The scene must outlive the model. NULL on failure. */
tl_model *tl_model_create(const Tl__Scene *scene, tl_simd simd, tl_executor executor, tl_error *error);
void tl_model_destroy(tl_model *model);

/* Whether the text can be the name of a body, a thruster or a player. It may be empty. */
bool tl_check_name(const char *name, tl_error *error);

typedef enum tl_action_kind { TL_ACTION_TAKE, TL_ACTION_THROTTLE, TL_ACTION_FORCE, TL_ACTION_IMPULSE } tl_action_kind;

/* A command on a body, with its names resolved. */
typedef struct tl_action {
    tl_action_kind kind;
    uint32_t body;
    uint32_t thruster;
    float throttle;
    tl_push push;
    double size;   /* Of the push. */
    bool at_world; /* The push's point is yet to be found from `world_point`. */
    tl_point world_point;
    uint32_t ticks;
} tl_action;

/* Checks what holds at any tick about a throttle, force, impulse or take. */
bool tl_model_resolve(const tl_model *model, const Tl__Command *command, tl_action *action, tl_error *error);

/* Checks what depends on the present state, and acts. A refused action changes nothing. `owner` tags a force. */
bool tl_model_apply(tl_model *model, const tl_action *action, uint32_t owner, tl_error *error);

/* Ends the running forces with this tag. */
void tl_model_end_forces(tl_model *model, uint32_t owner);

/* Returns thrusters to the scene's throttles: those whose bit is set in `thrusters`. */
void tl_model_reset_throttles(tl_model *model, uint32_t body, uint64_t thrusters);

void tl_model_step(tl_model *model);

/* Covers the world and the running forces. */
uint64_t tl_model_hash(const tl_model *model);

const tl_world *tl_model_world(const tl_model *model);

/* Bodies have the ids 1 to tl_model_last_body_id, in the scene's order. */
uint32_t tl_model_last_body_id(const tl_model *model);
uint32_t tl_model_body_id(const tl_model *model, tl_body_id handle);

/* NULL, and false, if the id names no body. */
const Tl__Body *tl_model_body_description(const tl_model *model, uint32_t id);
bool tl_model_body_state(const tl_model *model, uint32_t id, tl_body_state *state);

/* The ids of the bodies whose state may have changed in the last step. Valid until the next. */
const uint32_t *tl_model_moved_bodies(tl_model *model, size_t *count);

#endif
