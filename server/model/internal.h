#ifndef TL_MODEL_INTERNAL_H
#define TL_MODEL_INTERNAL_H

#include "model/model.h"
#include "proto/names.h"

typedef struct tl_model_body {
    const Tl__Body *description;
    tl_body_id handle;
    /* What counts toward the scene's limits. It all follows from the running forces and this tick's commands. */
    uint32_t force_count;
    double force_sum, impulse_sum;
    uint64_t impulse_step; /* The step that `impulse_sum` belongs to. */
} tl_model_body;

typedef struct tl_running_force {
    uint32_t body, owner, ticks_left;
    tl_push push;
    double size;
} tl_running_force;

struct tl_model {
    tl_world *world;
    tl_world_def settings;
    Tl__Limits limits;
    uint64_t steps;

    tl_model_body *bodies; /* By id, so the first is unused. */
    uint32_t last_id;
    tl_names ids_by_name;
    uint32_t *ids_by_index; /* Of the physics' handles. */
    size_t index_capacity;

    tl_running_force *forces; /* In the order in which they began. */
    size_t force_count, force_capacity;

    uint32_t *moved;
    size_t moved_capacity;
};

/* Checks the scene's own keys, and fills in the model's settings and limits. */
bool tl_read_settings(const Tl__Scene *scene, tl_model *model, tl_error *error);

/* A body's definition, with the arrays that it points to. */
typedef struct tl_body_plan {
    tl_body_def def;
    tl_shape_def shapes[TL_MAX_SHAPES];
    tl_thruster_def thrusters[TL_MAX_THRUSTERS];
} tl_body_plan;

bool tl_plan_body(const Tl__Body *body, const tl_world_def *settings, tl_body_plan *plan, tl_error *error);

/* Each fails if a limit would be passed. */
bool tl_begin_force(tl_model *model, const tl_running_force *force, tl_error *error);
bool tl_apply_impulse(tl_model *model, uint32_t id, const tl_push *push, double size, tl_error *error);

/* Hands the running forces to the physics for the coming step, and drops those for which it is the last. */
void tl_exert_forces(tl_model *model);

uint64_t tl_hash_forces(const tl_model *model, uint64_t seed);

#endif
