/* Templates, each checked once, and their instances. */
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "description.h"
#include "internal.h"
#include "proto/text.h"

enum { MAX_TEMPLATES_SUGGESTED = 256 };

typedef struct tl_blueprint {
    const Tl__Template *description;
    tl_source *parts;
    tl_bulk bulk;
    tl_vec3 *centers;    /* Of each part's mass, in its own frame. */
    uint32_t (*ends)[2]; /* Of each joint: its parts, counted from 1, or 0 for the world. */
} tl_blueprint;

/* Where an instance goes. */
typedef struct placement {
    const Tl__Instance *instance;
    const tl_blueprint *blueprint;
    tl_body_def frame; /* Its pose and velocities alone. */
    tl_point pivot;    /* The first part's center of mass, from the frame's origin and along the world's axes. */
} placement;

/* Long enough to show that two names together are too long. */
typedef struct part_name {
    char text[2 * TL_MAX_NAME_BYTES + 2];
} part_name;

static tl_point widen(tl_vec3 v)
{
    return (tl_point){v.x, v.y, v.z};
}

static tl_vec3 narrow(tl_point p)
{
    return (tl_vec3){(float)p.x, (float)p.y, (float)p.z};
}

static tl_point add_scaled(tl_point a, tl_point b, double scale)
{
    return (tl_point){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static tl_point cross(tl_point a, tl_point b)
{
    return (tl_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static tl_point turn(tl_quat q, tl_point v)
{
    tl_point axis = {q.x, q.y, q.z};
    return add_scaled(v, cross(axis, add_scaled(cross(axis, v), v, q.w)), 2);
}

static tl_quat compose(tl_quat a, tl_quat b)
{
    tl_point u = {a.x, a.y, a.z};
    tl_point v = {b.x, b.y, b.z};
    tl_vec3 axis = narrow(add_scaled(add_scaled(cross(u, v), v, a.w), u, b.w));
    return (tl_quat){axis.x, axis.y, axis.z, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/* Checking templates */

static void learn_from(const tl_model *trial, tl_blueprint *blueprint)
{
    for (const tl_model_body *body = TAILQ_FIRST(&trial->bodies); body; body = TAILQ_NEXT(body, link)) {
        tl_body_mass mass;
        (void)tl_body_get_mass(trial->world, body->handle, &mass);
        blueprint->centers[body->id - 1] = mass.center;
    }
    uint32_t(*ends)[2] = blueprint->ends;
    for (const tl_model_joint *joint = TAILQ_FIRST(&trial->joints); joint; joint = TAILQ_NEXT(joint, link), ends++) {
        (*ends)[0] = joint->a.body ? joint->a.body->id : 0;
        (*ends)[1] = joint->b.body->id;
    }
}

/* Builds it in a world of its own, so that it meets the very checks that a scene does. */
static bool try_out(const tl_model *model, tl_blueprint *blueprint, tl_error *error)
{
    const Tl__Template *description = blueprint->description;
    tl_model pattern = {.scene = model->scene, .assets = model->assets, .settings = tl_world_def_default()};
    tl_model *trial = tl_model_create_empty(&pattern, 0, error);
    bool sound = trial && tl_add_described_bodies(trial, blueprint->parts, description->n_bodies, error) &&
                 tl_add_described_joints(trial, TL_LIST(description, joints), error);
    if (sound)
        learn_from(trial, blueprint);
    tl_model_destroy(trial);
    return sound;
}

static bool build_blueprint(tl_model *model, uint32_t index, tl_error *error)
{
    const Tl__Template *description = model->scene->templates[index];
    if (!description->name || !description->name[0])
        return tl_check_given("name", false, error);
    if (!tl_check_name(description->name, error) || !tl_check_given("bodies", description->n_bodies > 0, error))
        return false;
    uint32_t namesake = tl_names_put(&model->assets->blueprints_by_name, description->name, index + 1);
    if (namesake)
        return tl_fail_at(error, "name", "\"%s\" is already the name of templates[%u]", description->name,
                          namesake - 1);

    tl_blueprint *blueprint = &model->assets->blueprints[index];
    *blueprint = (tl_blueprint){.description = description,
                                .bulk.joints = (double)description->n_joints,
                                .parts = tl_allocate(description->n_bodies, sizeof *blueprint->parts),
                                .centers = tl_allocate(description->n_bodies, sizeof *blueprint->centers),
                                .ends = tl_allocate(description->n_joints, sizeof *blueprint->ends)};
    for (uint32_t i = 0; i < description->n_bodies; i++) {
        blueprint->parts[i] = (tl_source){TL_SOURCE_TEMPLATE, index, i, description->bodies[i], NULL};
        tl_add_bulk(&blueprint->bulk, tl_body_bulk(model, description->bodies[i]), 1);
    }
    return try_out(model, blueprint, error);
}

bool tl_build_blueprints(tl_model *model, tl_error *error)
{
    model->assets->blueprints = tl_allocate(model->scene->n_templates, sizeof(tl_blueprint));
    for (uint32_t i = 0; i < model->scene->n_templates; i++)
        if (!build_blueprint(model, i, error))
            return tl_fail_within(error, "templates[%u]", i);
    return true;
}

void tl_free_blueprints(tl_assets *assets, size_t count)
{
    for (size_t i = 0; assets->blueprints && i < count; i++) {
        tl_blueprint *blueprint = &assets->blueprints[i];
        for (size_t part = 0; blueprint->description && part < blueprint->description->n_bodies; part++)
            tl_source_clear(&blueprint->parts[part]);
        free(blueprint->parts);
        free(blueprint->centers);
        free(blueprint->ends);
    }
    free(assets->blueprints);
    tl_names_free(&assets->blueprints_by_name);
}

tl_source *tl_template_part(const tl_model *model, uint32_t template_index, uint32_t body_index)
{
    return &model->assets->blueprints[template_index].parts[body_index];
}

tl_bulk tl_template_bulk(const tl_model *model, const char *name)
{
    uint32_t number = name ? tl_names_find(&model->assets->blueprints_by_name, name) : 0;
    return number ? model->assets->blueprints[number - 1].bulk : (tl_bulk){0};
}

/* Placing instances */

static const tl_blueprint *blueprint_named(const tl_model *model, const char *name, tl_error *error)
{
    if (!name) {
        tl_check_given("template", false, error);
        return NULL;
    }
    uint32_t number = tl_names_find(&model->assets->blueprints_by_name, name);
    if (number)
        return &model->assets->blueprints[number - 1];
    tl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < model->scene->n_templates && i < MAX_TEMPLATES_SUGGESTED; i++)
        tl_suggestion_offer(&suggestion, model->scene->templates[i]->name);
    suggestion.cut_short |= model->scene->n_templates > MAX_TEMPLATES_SUGGESTED;
    tl_fail_at(error, "template", "there is no template \"%.255s\"%s", name,
               tl_suggestion_hint(&suggestion, "there are"));
    return NULL;
}

static part_name name_within(const placement *place, const char *part)
{
    part_name name = {""};
    if (place->instance->name[0] && part[0])
        (void)snprintf(name.text, sizeof name.text, "%s.%s", place->instance->name, part);
    return name;
}

static part_name name_of_part(const placement *place, size_t index)
{
    if (index > 0)
        return name_within(place, place->blueprint->parts[index].body->name);
    part_name name;
    (void)snprintf(name.text, sizeof name.text, "%s", place->instance->name);
    return name;
}

static tl_point center_of_part(const placement *place, size_t index, const tl_body_def *def)
{
    tl_point center = add_scaled(def->position, turn(def->rotation, widen(place->blueprint->centers[index])), 1);
    return turn(place->frame.rotation, center);
}

static tl_point place_point(const placement *place, tl_point point)
{
    return add_scaled(place->frame.position, turn(place->frame.rotation, point), 1);
}

static bool is_too_fast(tl_vec3 velocity)
{
    return tl_length(velocity.x, velocity.y, velocity.z) > TL_MAX_SPEED;
}

static bool plan_part(const tl_model *model, const placement *place, size_t index, tl_body_plan *plan, tl_error *error)
{
    tl_source *source = &place->blueprint->parts[index];
    if (!tl_plan_body(model->scene, source->body, source, plan, error))
        return false;
    const tl_body_def *frame = &place->frame;
    tl_body_def *def = &plan->def;
    tl_point spin = widen(frame->angular_velocity);
    tl_point arm = add_scaled(center_of_part(place, index, def), place->pivot, -1);
    tl_point carried = add_scaled(widen(frame->velocity), cross(spin, arm), 1);
    def->velocity = narrow(add_scaled(carried, turn(frame->rotation, widen(def->velocity)), 1));
    def->angular_velocity = narrow(add_scaled(spin, turn(frame->rotation, widen(def->angular_velocity)), 1));
    def->position = place_point(place, def->position);
    def->rotation = compose(frame->rotation, def->rotation);
    if (is_too_fast(def->velocity) || is_too_fast(def->angular_velocity))
        return tl_fail(error, "one of its bodies would be faster than %g m/s or rad/s", TL_MAX_SPEED);
    return tl_check_in_bounds(model, def->position, error);
}

static bool plan_link(const placement *place, size_t index, tl_joint_plan *plan, tl_error *error)
{
    if (!tl_plan_joint(place->blueprint->description->joints[index], plan, error))
        return false;
    plan->at_a = place_point(place, plan->at_a);
    plan->at_b = place_point(place, plan->at_b);
    plan->axis = narrow(turn(place->frame.rotation, widen(plan->axis)));
    return true;
}

static bool read_placement(const tl_model *model, placement *place, tl_error *error)
{
    const Tl__Instance *instance = place->instance;
    tl_source *first = place->blueprint->parts;
    tl_body_plan plan;
    if (!tl_plan_body(model->scene, first->body, first, &plan, error))
        return false;
    place->frame = (tl_body_def){.motion = plan.def.motion, .locks = plan.def.locks, .rotation = {0, 0, 0, 1}};
    if (!tl_check_place("position", TL_LIST(instance, position), &place->frame.position, error) ||
        !tl_check_rotation("rotation", TL_LIST(instance, rotation), &place->frame.rotation, error))
        return false;
    place->pivot = center_of_part(place, 0, &plan.def);
    return tl_plan_velocities(TL_LIST(instance, velocity), TL_LIST(instance, angular_velocity), &place->frame, error);
}

/* All that could fail once the first body is made. */
static bool check_placement(const tl_model *model, const placement *place, tl_error *error)
{
    const Tl__Template *description = place->blueprint->description;
    if (tl_names_find(&model->ids_by_instance, place->instance->name))
        return tl_fail_at(error, "name", "there is already an instance \"%s\"", place->instance->name);
    if (!tl_check_room_for(model, place->blueprint->bulk, error))
        return false;
    for (size_t i = 0; i < description->n_bodies; i++) {
        tl_body_plan plan;
        part_name name = name_of_part(place, i);
        if (!tl_check_new_body_name(model, name.text, error) || !plan_part(model, place, i, &plan, error))
            return false;
    }
    for (size_t i = 0; i < description->n_joints; i++) {
        tl_joint_plan plan;
        part_name name = name_within(place, description->joints[i]->name);
        if (!tl_check_new_joint_name(model, name.text, error) || !plan_link(place, i, &plan, error) ||
            (!plan.at_origin && !place->blueprint->ends[i][0] && !tl_check_in_bounds(model, plan.at_a, error)))
            return false;
    }
    return true;
}

static bool add_part(tl_model *model, const placement *place, uint32_t index, tl_error *error)
{
    tl_body_plan plan;
    if (!plan_part(model, place, index, &plan, error))
        return false;
    tl_source *source = &place->blueprint->parts[index];
    part_name name = name_of_part(place, index);
    Tl__Body named = *source->body;
    named.name = name.text;
    if (index == 0 && place->instance->user)
        named.user = place->instance->user;
    Tl__Body *own = tl_description_copy(&named, source->body);
    tl_model_body *body = tl_add_body(model, source, own, &plan.def, error);
    if (body)
        tl_join_instance(model, body, body->id - index, place->instance->name);
    else
        tl_description_free(own);
    return body != NULL;
}

/* The instance's bodies have the ids after `id_before`. */
static bool add_link(tl_model *model, const placement *place, size_t index, uint32_t id_before, tl_error *error)
{
    const uint32_t *ends = place->blueprint->ends[index];
    tl_model_body *a = ends[0] ? tl_body_with_id(model, id_before + ends[0]) : NULL;
    tl_model_body *b = tl_body_with_id(model, id_before + ends[1]);
    Tl__Joint named = *place->blueprint->description->joints[index];
    part_name name = name_within(place, named.name);
    named.name = name.text;
    tl_joint_plan plan;
    return plan_link(place, index, &plan, error) && tl_anchor_joint(model, a, b, &plan, error) &&
           tl_add_joint(model, &named, false, a, b, &plan.def, error);
}

bool tl_add_instance(tl_model *model, const Tl__Instance *instance, tl_error *error)
{
    if (instance->grid)
        return tl_fail_at(error, "grid", "only a scene can have a grid; spawn one copy at a time");
    placement place = {.instance = instance, .blueprint = blueprint_named(model, instance->template_, error)};
    if (!place.blueprint || !tl_check_name(instance->name, error) || !read_placement(model, &place, error) ||
        !check_placement(model, &place, error))
        return false;

    uint32_t id_before = model->last_id;
    bool made = true;
    for (uint32_t i = 0; made && i < place.blueprint->description->n_bodies; i++)
        made = add_part(model, &place, i, error);
    for (size_t i = 0; made && i < place.blueprint->description->n_joints; i++)
        made = add_link(model, &place, i, id_before, error);
    /* Rounding can still carry a value at the very end of its range over it. */
    for (uint32_t id = model->last_id; !made && id > id_before; id--)
        tl_remove_body(model, tl_body_with_id(model, id));
    return made;
}
