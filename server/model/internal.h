/* The model's state, and what its files ask of each other. */
#ifndef TL_MODEL_INTERNAL_H
#define TL_MODEL_INTERNAL_H

#include <sys/queue.h>

#include "model/expression.h"
#include "model/model.h"
#include "plan.h"
#include "proto/names.h"

/* One end of a joint, in its body's list. */
typedef struct tl_joint_end {
    struct tl_model_joint *joint;
    struct tl_model_body *body; /* NULL for the world. */
    LIST_ENTRY(tl_joint_end) link;
} tl_joint_end;

typedef struct tl_model_joint {
    const Tl__Joint *description; /* The scene's, or `own`. */
    Tl__Joint *own;
    tl_joint_id handle;
    tl_joint_frame frame_a, frame_b;
    tl_joint_end a, b;
    TAILQ_ENTRY(tl_model_joint) link;
} tl_model_joint;

typedef struct tl_model_mechanism {
    const Tl__Mechanism *description;
    uint32_t index; /* In the scene's. */
    bool exists;
    tl_mechanism_id handle;
    struct tl_model_body **bodies;
    tl_point *origins; /* Where the scene had put each body, for a placement without a position. */
} tl_model_mechanism;

typedef struct tl_model_body {
    uint32_t id, revision, group;
    tl_body_id handle;
    bool removed;                /* It lingers for the events and the readers that still name it. */
    uint64_t removed_at;         /* The world's tick. */
    tl_source *source;           /* The body's own, if it was spawned from a description. */
    const Tl__Body *description; /* The source's, or `own`. */
    Tl__Body *own;               /* From tl_description_copy. */
    uint64_t digest;             /* Of the description, unless that is the scene's. */
    uint32_t instance;           /* The id of the first body of its instance, or 0. */
    char *instance_name;
    LIST_HEAD(, tl_joint_end) joints;
    tl_model_mechanism *mechanism; /* That places it, or NULL. */
    bool rides, is_ridden;         /* It was made a landscape's vehicle, or its ground. */
    struct tl_trail *trail;        /* Where it has been. NULL without a history, and until its first step. */
    TAILQ_ENTRY(tl_model_body) link;

    uint32_t holder;
    uint64_t held_throttles, held_aims; /* A bit for each thruster that the holder has set. */
    LIST_ENTRY(tl_model_body) held_link;
    tl_vec3 *aims; /* For each thruster, as in its definition. NULL until one is swung. */

    /* What counts toward the scene's limits. It all follows from the running forces and this tick's commands. */
    uint32_t force_count, rules_force_count;
    double force_sum, impulse_sum;
    uint64_t impulse_step; /* The step that `impulse_sum` belongs to. */
    uint32_t force_series; /* Rises to end all its forces at once. */
} tl_model_body;

typedef struct tl_running_force {
    tl_model_body *body;
    uint32_t player, ticks_left;
    uint32_t series; /* Its body's, as it began. */
    tl_push push;
    double size;
} tl_running_force;

/* One that has ended stays in the model's list until the step, so that ending it takes no search. */
static inline bool tl_is_running(const tl_running_force *force)
{
    return force->ticks_left > 0 && force->series == force->body->force_series;
}

typedef struct tl_exerted_force {
    uint32_t body;
    tl_push push;
} tl_exerted_force;

/* A body that a command spawned, changed or removed, and what must be freed once no reader can need it. */
typedef struct tl_edit {
    uint32_t id;
    Tl__Body *replaced;
    tl_model_body *removed;
} tl_edit;

typedef struct tl_edits {
    tl_edit *items;
    size_t count, capacity;
} tl_edits;

enum { TL_EDIT_STEPS = 3 }; /* The coming step, the last one, and the one before. */

/* What the models of one scene share. */
typedef struct tl_assets {
    uint32_t users;
    tl_source *bodies; /* For each of the scene's. */
    struct tl_blueprint *blueprints;
    tl_names blueprints_by_name; /* Counted from 1. */
    tl_parameters parameters;
    tl_pool pool;
} tl_assets;

struct tl_model {
    const Tl__Scene *scene;
    tl_assets *assets;
    tl_world *world;
    tl_observer observer;
    tl_world_def settings;
    Tl__Limits limits;
    uint64_t steps;   /* Of this model, those that stood still included. */
    uint64_t tick;    /* Of the world. */
    bool stood_still; /* In the last step. */
    bool is_touched;  /* By an edit, since the world last moved. */
    bool is_stirred;  /* Likewise, by any command. */
    uint32_t hidden;  /* Groups. */
    uint32_t history; /* Ticks. */

    TAILQ_HEAD(, tl_model_body) bodies; /* By rising id. */
    uint32_t body_count, last_id;
    double body_bytes;         /* The sum of their bulks. */
    struct tl_id_page **pages; /* Find a body by its id. */
    size_t page_count, page_capacity;
    uint32_t *ids_by_index; /* Of the physics' handles. */
    size_t index_capacity;
    tl_names ids_by_name;
    tl_names ids_by_instance; /* Of the first body that is left of each. */
    LIST_HEAD(, tl_model_body) held;
    tl_edits edits[TL_EDIT_STEPS];
    tl_edits held_over; /* Removals whose events a pause has put off. */
    uint32_t newcomers; /* Bodies spawned since the world last moved. */

    TAILQ_HEAD(, tl_model_joint) joints; /* In the order in which they were made. */
    uint32_t joint_count;
    tl_model_joint **joints_by_index;
    size_t joint_capacity;
    tl_names joints_by_name; /* Their indices, counted from 1. */

    tl_model_mechanism *mechanisms; /* For each of the scene's. */
    tl_names mechanisms_by_name;    /* Counted from 1. */
    tl_pool pool;                   /* Holds the mechanisms. */

    uint32_t *carriers; /* For each of the scene's potentials, the id of its body, or 0. In the pool. */

    tl_running_force *forces; /* In the order in which they began. */
    size_t force_count, force_capacity;
    uint32_t rules_force_count; /* Of those that are running and no player's. */
    tl_exerted_force *exerted;  /* In the last step. Only viewers read them. */
    size_t exerted_count, exerted_capacity;

    uint32_t *moved;
    size_t moved_capacity;
};

/* model.c */

/* A model with the settings and assets of another, and nothing in it. NULL on failure. */
tl_model *tl_model_create_empty(const tl_model *like, uint64_t tick, tl_error *error);

/* Adds bodies as they are described. A failure's path starts with "bodies". */
bool tl_add_described_bodies(tl_model *model, tl_source *sources, size_t count, tl_error *error);
bool tl_add_described_joints(tl_model *model, Tl__Joint *const *joints, size_t count, tl_error *error);

/* settings.c: checks the scene's own keys, and fills in the model's settings and limits. */
bool tl_read_settings(const Tl__Scene *scene, tl_model *model, tl_error *error);
bool tl_check_in_bounds(const tl_model *model, tl_point position, tl_error *error);

/* bulk.c: how much a world may hold. */

/* In doubles, since a grid multiplies them by whatever a scene says. */
typedef struct tl_bulk {
    double bodies, joints, bytes;
} tl_bulk;

tl_bulk tl_body_bulk(const tl_model *model, const Tl__Body *body);
void tl_add_bulk(tl_bulk *sum, tl_bulk each, double copies);
bool tl_check_room_for(const tl_model *model, tl_bulk added, tl_error *error);

/* roster.c: which bodies there are. */

/* NULL if there is none. Only the second finds a body that lingers. */
tl_model_body *tl_body_with_id(const tl_model *model, uint32_t id);
tl_model_body *tl_recent_body_with_id(const tl_model *model, uint32_t id);

/* False for NULL too. */
bool tl_is_in_sight(const tl_model *model, const tl_model_body *body);

/* NULL, with `key` as the path and a likely name in the message, if there is none. */
tl_model_body *tl_body_named(const tl_model *model, const char *key, const char *name, tl_error *error);

bool tl_check_new_body_name(const tl_model *model, const char *name, tl_error *error);

/* Creates the body with the next id. On success it takes over `own`, which may be NULL, and a spawned source. */
tl_model_body *tl_add_body(tl_model *model, tl_source *source, Tl__Body *own, tl_body_def *def, tl_error *error);
tl_model_body *tl_add_described_body(tl_model *model, tl_source *source, tl_error *error);
void tl_join_instance(tl_model *model, tl_model_body *body, uint32_t instance, const char *name);
void tl_remove_body(tl_model *model, tl_model_body *body);

/* Tells the readers of a change. If `own` is not NULL, it replaces the description. */
void tl_note_edit(tl_model *model, tl_model_body *body, Tl__Body *own);
/* At the end of a step: frees what no reader or event can name any more. */
void tl_forget_old_edits(tl_model *model);
void tl_free_bodies(tl_model *model);

/* joints.c: which joints there are. */

bool tl_check_new_joint_name(const tl_model *model, const char *name, tl_error *error);

/* Turns the plan's points and axis into frames on the bodies as they lie now. A NULL `a` is the world. */
bool tl_anchor_joint(const tl_model *model, const tl_model_body *a, const tl_model_body *b, tl_joint_plan *plan,
                     tl_error *error);

/* The description is copied unless it `lasts` as long as the model. */
bool tl_add_joint(tl_model *model, const Tl__Joint *description, bool lasts, tl_model_body *a, tl_model_body *b,
                  tl_joint_def *def, tl_error *error);
bool tl_add_described_joint(tl_model *model, const Tl__Joint *description, bool lasts, tl_error *error);
void tl_remove_joint(tl_model *model, tl_model_joint *joint);
void tl_free_joints(tl_model *model);

/* expression.c */

/* Into the assets. */
bool tl_read_parameters(tl_model *model, tl_error *error);
bool tl_is_parameter(tl_parameters parameters, const char *name);
bool tl_check_variable_name(const char *name, tl_error *error);
bool tl_check_expression(const char *key, const char *text, const tl_vocabulary *known, tl_error *error);

/* mechanism.c */

typedef struct tl_mechanism_plan {
    tl_mechanism_def def;
    tl_coordinate_def coordinates[TL_MAX_COORDINATES];
    tl_placement_def bodies[TL_MAX_MECHANISM_BODIES];
    tl_constraint_def constraints[TL_MAX_CONSTRAINTS];
} tl_mechanism_plan;

/* Leaves the bodies' handles to the caller, and any positions that are absent, which are NULL. */
bool tl_plan_mechanism(const Tl__Mechanism *mechanism, tl_parameters parameters, tl_pool *pool, tl_mechanism_plan *plan,
                       tl_error *error);
bool tl_refuse_mechanism(const Tl__Mechanism *mechanism, tl_mechanism_fault fault, tl_error *error);

/* mechanisms.c */

/* Whether a mechanism or a landscape may place the body. A failure's path is "body". */
bool tl_check_placeable(const tl_model_body *body, tl_error *error);

bool tl_add_mechanisms(tl_model *model, tl_error *error);

/* `original` is the same mechanism in a model at tick 0. The pool is for scratch. */
bool tl_restore_mechanism(tl_model *model, const tl_model_mechanism *original, const Tl__SavedMechanism *saved,
                          tl_mechanism_id id, tl_pool *pool, tl_error *error);

/* Whether it exists, and all of its bodies are in sight. */
bool tl_is_mechanism_shown(const tl_model *model, const tl_model_mechanism *mechanism);

/* For when one of its bodies is destroyed, which destroys it in the physics. */
void tl_end_mechanism(tl_model *model, tl_model_mechanism *mechanism);

/* Refuses the keys that would take a body out of the hands of its mechanism or its landscape. */
bool tl_check_set_of_placed(const tl_model_body *body, const Tl__Set *set, tl_error *error);

/* `way_out` ends the message for a body that no mechanism places. */
bool tl_refuse_frozen(const tl_model_body *body, const char *way_out, tl_error *error);

/* potentials.c: `start` is a model at tick 0, in which the carriers' names are looked up. It may be `model`. */
bool tl_add_potentials(tl_model *model, const tl_model *start, tl_error *error);

/* landscapes.c: likewise. */
bool tl_add_landscapes(tl_model *model, const tl_model *start, tl_error *error);

/* field.c: the answer to a query. It borrows nothing. NULL on failure. */
Tl__Field *tl_report_field(const tl_model *model, const Tl__AskField *query, tl_pool *pool, tl_error *error);

/* view.c. The outline borrows from the scene. */
bool tl_check_keys_and_view(const Tl__Scene *scene, tl_error *error);
Tl__Outline *tl_report_outline(const Tl__Scene *scene, tl_pool *pool);

/* workings.c */
Tl__Workings *tl_report_workings(const tl_model *model, tl_pool *pool);

/* template.c */

bool tl_build_blueprints(tl_model *model, tl_error *error);
void tl_free_blueprints(tl_assets *assets, size_t count);
bool tl_add_instance(tl_model *model, const Tl__Instance *instance, tl_error *error);

/* Of one instance. It is nothing if there is no such template. */
tl_bulk tl_template_bulk(const tl_model *model, const char *name);

/* The indices must be those of a template and one of its bodies. */
tl_source *tl_template_part(const tl_model *model, uint32_t template_index, uint32_t body_index);

/* grid.c: the scene's `instances`, with their grids. A failure leaves the copies that were made before it. */
bool tl_add_instances(tl_model *model, tl_error *error);

/* Commands. Each checks itself, and then acts unless it is only `rehearsing`. */

typedef struct tl_drive {
    tl_model_body *body; /* Dynamic. */
    uint32_t player;
    bool rehearsing;
} tl_drive;

bool tl_drive_throttle(tl_model *model, const tl_drive *drive, const Tl__Throttle *throttle, tl_error *error);
bool tl_drive_gimbal(tl_model *model, const tl_drive *drive, const Tl__Gimbal *gimbal, tl_error *error);
bool tl_drive_force(tl_model *model, const tl_drive *drive, const Tl__Push *push, tl_error *error);
bool tl_drive_impulse(tl_model *model, const tl_drive *drive, const Tl__Push *push, tl_error *error);
bool tl_edit_spawn(tl_model *model, const Tl__Spawn *spawn, tl_error *error);
bool tl_edit_remove(tl_model *model, const Tl__Remove *remove, tl_error *error);
bool tl_edit_set(tl_model *model, const Tl__Set *set, tl_error *error);

/* controls.c */

void tl_take_hold(tl_model *model, tl_model_body *body, uint32_t player);

/* Leaves the throttles and gimbals where they are. */
void tl_drop_hold(tl_model_body *body);

tl_vec3 tl_aim_of(const tl_model_body *body, size_t thruster);
void tl_remember_aim(tl_model_body *body, size_t thruster, tl_vec3 aim);

/* forces.c */

/* Each fails if a limit would be passed. */
bool tl_begin_force(tl_model *model, const tl_running_force *force, tl_error *error);
bool tl_apply_impulse(tl_model *model, tl_model_body *body, const tl_push *push, double size, tl_error *error);

void tl_end_forces_of(tl_model *model, uint32_t player);
void tl_end_forces_on(tl_model *model, tl_model_body *body);

/* Must come before a removed body is freed. */
void tl_drop_ended_forces(tl_model *model);

/* Hands the running forces to the physics for the coming step, and drops those for which it is the last. */
void tl_exert_forces(tl_model *model);

uint64_t tl_hash_forces(const tl_model *model, uint64_t seed);

/* save.c and restore.c */

Tl__SavedJoint *tl_save_joint(const tl_model *model, const tl_model_joint *joint, tl_pool *pool);
bool tl_restore_joint(tl_model *model, const Tl__SavedJoint *saved, tl_error *error);
Tl__SavedForce *tl_save_force(const tl_running_force *force, tl_pool *pool);
bool tl_restore_force(tl_model *model, const Tl__SavedForce *saved, tl_error *error);

/* trail.c: where the bodies have been. */

void tl_extend_trail(const tl_model *model, tl_model_body *body);
bool tl_existed(const tl_model *model, const tl_model_body *body, double ago);

/* Of the bodies that were elsewhere then, as a query's filter takes them. */
const tl_body_pose *tl_past_poses(const tl_model *model, double ago, tl_pool *pool, size_t *count);

uint64_t tl_hash_trail(const tl_model *model, const tl_model_body *body, uint64_t seed);
void tl_save_trail(const tl_model *model, const tl_model_body *body, tl_pool *pool, Tl__SavedBody *saved);
bool tl_restore_trail(const tl_model *model, tl_model_body *body, const Tl__SavedBody *saved, tl_error *error);

/* report.c: entries in a state line. They borrow the names. */
Tl__BodyState *tl_report_body(const tl_model *model, const tl_model_body *body, tl_pool *pool);
Tl__MechanismState *tl_report_mechanism(const tl_model *model, const tl_model_mechanism *mechanism, tl_pool *pool);

#endif
