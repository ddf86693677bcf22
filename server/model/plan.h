/* Descriptions, checked and turned into the physics' definitions. Planning changes no world. */
#ifndef TL_MODEL_PLAN_H
#define TL_MODEL_PLAN_H

#include <thrustline/physics.h>

#include "proto/error.h"
#include "scene.pb-c.h"

#define TL_MAX_SCENE_FRICTION 1e3

typedef enum tl_source_kind { TL_SOURCE_SCENE, TL_SOURCE_TEMPLATE, TL_SOURCE_SPAWN } tl_source_kind;

/* Where a body was first described, with the geometry that all that are made from it share. */
typedef struct tl_source {
    tl_source_kind kind;
    uint32_t template_index, body_index;
    const Tl__Body *body;   /* A spawn's is its own. */
    tl_geometry **geometry; /* For each shape. Planning builds what it finds missing. */
} tl_source;

/* A spawn's source, with a copy of the description. */
tl_source *tl_source_create(const Tl__Body *body);
void tl_source_destroy(tl_source *source);

/* Builds the hulls, meshes and heightfields of sources that have no geometry yet, and those that are alike once. */
void tl_share_geometry(tl_source *sources, size_t count);

/* Releases the geometry. */
void tl_source_clear(tl_source *source);

/* A body's definition, with the arrays that it points to. */
typedef struct tl_body_plan {
    tl_body_def def;
    tl_shape_def shapes[TL_MAX_SHAPES];
    tl_thruster_def thrusters[TL_MAX_THRUSTERS];
    tl_fin_def fins[TL_MAX_THRUSTERS];
    tl_ray_def rays[TL_MAX_THRUSTERS];
} tl_body_plan;

/* `body` is the source's description, or one with the same kinds of shapes. */
bool tl_plan_body(const Tl__Scene *scene, const Tl__Body *body, tl_source *source, tl_body_plan *plan, tl_error *error);

/* Says why the physics refused a sound plan. Returns false. */
bool tl_refuse_plan(tl_status status, tl_error *error);

/* Reads the two velocities, which the definition's motion and locks must allow. */
bool tl_plan_velocities(const double *velocity, size_t velocity_count, const double *spin, size_t spin_count,
                        tl_body_def *def, tl_error *error);

static inline bool tl_is_surface(const Tl__Shape *shape)
{
    return shape->kind_case == TL__SHAPE__KIND_MESH || shape->kind_case == TL__SHAPE__KIND_HEIGHTFIELD;
}

/* Builds `*geometry` if the shape has one and it is NULL. That is the caller's to release, even after a failure. */
bool tl_plan_shape(const Tl__Shape *shape, tl_geometry **geometry, tl_shape_def *def, tl_error *error);

/* The fuel, thrusters, fins and rays. */
bool tl_plan_craft(const Tl__Body *body, tl_body_plan *plan, tl_error *error);

bool tl_check_label_names(const Tl__Scene *scene, tl_error *error);

/* Leaves `bits` alone if `names` is NULL. */
bool tl_plan_layers(const Tl__Scene *scene, const char *key, const Tl__Names *names, uint32_t *bits, tl_error *error);

/* A joint's definition without its bodies and frames, and where in the world those frames lie. */
typedef struct tl_joint_plan {
    tl_joint_def def;
    tl_point at_a, at_b;
    bool at_origin; /* Of b, in place of the two points. */
    tl_vec3 axis;
} tl_joint_plan;

bool tl_plan_joint(const Tl__Joint *joint, tl_joint_plan *plan, tl_error *error);

#endif
