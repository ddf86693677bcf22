/* A scene as a running world, and commands onto it. Every scene, command, query and save passes the checks here,
 * whatever its source. Nothing is clamped: what is out of range is refused, with the path of the field at fault. */
#ifndef TL_MODEL_MODEL_H
#define TL_MODEL_MODEL_H

#include <thrustline/physics.h>

#include "command.pb-c.h"
#include "proto/error.h"
#include "proto/memory.h"
#include "query.pb-c.h"
#include "save.pb-c.h"
#include "scene.pb-c.h"
#include "state.pb-c.h"

enum {
    TL_MAX_BODIES = 1000000,
    TL_MAX_JOINTS = 1000000,
    TL_MAX_WORLD_MIB = 4096, /* Of all bodies together, by an estimate that is the same in every build. */
    TL_MAX_PARAMETERS = 1024,
    TL_MAX_NAME_BYTES = 255,
    TL_MAX_FORCES_ON_BODY = 1024, /* Running at once. */
    TL_MAX_FORCES = 1000000,      /* Likewise, on all bodies. */
};

typedef struct tl_model tl_model;

/* Checks all of the scene but its timeline, and builds it. The scene must outlive the model. NULL on failure. */
tl_model *tl_model_create(const Tl__Scene *scene, tl_simd simd, tl_executor executor, tl_error *error);
void tl_model_destroy(tl_model *model);

/* Another model of the same scene, at tick 0. The two share their geometry, and belong to one thread at a time. */
tl_model *tl_model_create_alike(const tl_model *model, tl_error *error);

/* Whether the text can be the name of a body, a part or a player. It may be empty. */
bool tl_check_name(const char *name, tl_error *error);

/* Visibility groups. Bit 0 is "default", and the scene's own follow. */

bool tl_check_groups(const Tl__Scene *scene, const char *key, char *const *names, size_t count, uint32_t *bits,
                     tl_error *error);
bool tl_check_group(const Tl__Scene *scene, const char *name, uint32_t *index, tl_error *error);

/* Of a body that is there or has just been removed, and else 0. */
uint32_t tl_model_body_group(const tl_model *model, uint32_t id);

/* Until the next call, commands and queries take the bodies of these groups not to exist. */
void tl_model_hide(tl_model *model, uint32_t groups);

/* Commands */

/* Whether it is a spawn, a remove or a set. */
bool tl_command_is_edit(const Tl__Command *command);

/* The body that a take, throttle, gimbal, force or impulse names, or else 0. */
uint32_t tl_model_driven_body(const tl_model *model, const Tl__Command *command);

/* Checks a command on the world and carries it out; a refused one changes nothing. A `player` other than 0 takes hold
 * of the body that it drives, which no other may hold. */
bool tl_model_obey(tl_model *model, const Tl__Command *command, uint32_t player, tl_error *error);

/* Checks what does not depend on how the bodies have moved. It carries out an edit, and no other command. */
bool tl_model_rehearse(tl_model *model, const Tl__Command *command, tl_error *error);

/* Ends the player's running forces, returns the throttles and gimbals that it set, and lets go of its bodies. */
void tl_model_release(tl_model *model, uint32_t player);

/* The same for one body, whoever holds it. */
void tl_model_release_body(tl_model *model, uint32_t id);

/* The bodies that commands have spawned, changed or removed since the last step, in that order. */
size_t tl_model_edit_count(const tl_model *model);
uint32_t tl_model_edited_body(const tl_model *model, size_t index);

void tl_model_step(tl_model *model);

/* Takes the place of a step while the world is to stand still. */
void tl_model_stand_still(tl_model *model);
void tl_model_observe(tl_model *model, tl_observer observer);

/* Reading. room/room.h has the contracts of the functions that it passes on. */

/* Covers the world, the running forces, who holds what, and what edits have made. */
uint64_t tl_model_hash(const tl_model *model);

const tl_world *tl_model_world(const tl_model *model);
uint32_t tl_model_body_named(const tl_model *model, const char *name);
uint32_t tl_model_last_body_id(const tl_model *model);
uint32_t tl_model_joint_count(const tl_model *model);

/* The running forces that the rules or the timeline began. */
uint32_t tl_model_rules_force_count(const tl_model *model);
uint32_t tl_model_next_body_id(const tl_model *model, uint32_t id);
const Tl__Body *tl_model_body_description(const tl_model *model, uint32_t id);
uint32_t tl_model_body_revision(const tl_model *model, uint32_t id);
bool tl_model_body_state(const tl_model *model, uint32_t id, tl_body_state *state);
double tl_model_body_mass(const tl_model *model, uint32_t id);
bool tl_model_body_is_placed(const tl_model *model, uint32_t id);
void tl_model_coordinates(const tl_model *model, size_t mechanism, double *pairs, size_t count);
uint32_t tl_model_body_holder(const tl_model *model, uint32_t id);
const uint32_t *tl_model_moved_bodies(tl_model *model, size_t *count);

/* Fills in all but the tick, for an event of the last step. The names last until the next. */
void tl_model_report_event(const tl_model *model, const tl_event *event, Tl__Event *message);

/* For the loading of a scene: fills in the heights of a shape whose heightfield has an expression, in the pool. */
bool tl_sample_heightfield(const Tl__Scene *scene, Tl__Shape *shape, tl_pool *pool, tl_error *error);

tl_vec3 tl_model_gravity(const tl_model *model);

/* Visits each body that a player holds. */
void tl_model_each_holding(const tl_model *model, void (*visit)(void *context, uint32_t player, uint32_t id),
                           void *context);

Tl__Energy *tl_model_report_energy(const tl_model *model, tl_pool *pool);

/* Fill in those lists of a state line. */
void tl_model_report_bodies_and_joints(const tl_model *model, tl_pool *pool, Tl__State *state);
void tl_model_report_mechanisms(const tl_model *model, tl_pool *pool, Tl__State *state);

/* A zeroed one is before the first of each. */
typedef struct tl_report_cursor {
    const struct tl_model_body *body;
    const struct tl_model_joint *joint;
} tl_report_cursor;

/* The same one at a time, and NULL after the last. */
Tl__BodyState *tl_model_report_next_body(const tl_model *model, tl_report_cursor *at, tl_pool *pool);
Tl__JointState *tl_model_report_next_joint(const tl_model *model, tl_report_cursor *at, tl_pool *pool);

/* Fails as a command on that body would, if there is none. */
bool tl_model_find_body(const tl_model *model, const char *name, uint32_t *id, tl_error *error);

/* How many ticks a query can look back. */
uint32_t tl_model_history(const tl_model *model);

/* Looks `ago` ticks back, within that. It leaves the query's `when` and the answer's tick to the caller. */
Tl__Answer *tl_model_query(tl_model *model, const Tl__Query *query, double ago, tl_pool *pool, tl_error *error);

/* Saves */

/* Fills in the model's share of a save: its bodies, joints, mechanisms and forces. */
void tl_model_save(const tl_model *model, tl_pool *pool, Tl__SavedRoom *saved);

/* Builds a new model from that share, alike to `original`, which is a model of the save's scene at tick 0. NULL on
 * failure. */
tl_model *tl_model_restore(const tl_model *original, const Tl__SavedRoom *saved, bool *exact, tl_error *error);

#endif
