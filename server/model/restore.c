/* A model from a saved room, which is trusted no more than a scene. */
#include "check.h"
#include "description.h"
#include "internal.h"

static bool read_handle(const Tl__Handle *handle, uint32_t *index, uint32_t *generation, tl_error *error)
{
    if (!handle)
        return tl_check_given("handle", false, error);
    *index = handle->index;
    *generation = handle->generation;
    return tl_check_range("handle.index", handle->index, 0, TL_MAX_INDEX, error) &&
           tl_check_range("handle.generation", handle->generation, 1, UINT32_MAX, error);
}

static bool check_index(const char *key, uint32_t index, size_t count, tl_error *error)
{
    return index < count || tl_fail_at(error, key, "%u is out of range; the scene has %zu", index, count);
}

static bool check_part(const tl_model *model, const Tl__SavedBody *saved, tl_error *error)
{
    const Tl__TemplatePart *part = saved->part;
    if (!check_index("template", part->template_, model->scene->n_templates, error) ||
        !check_index("body", part->body, model->scene->templates[part->template_]->n_bodies, error) ||
        !tl_check_range("instance", part->instance, 1, saved->id, error) || !tl_check_name(part->instance_name, error))
        return false;
    const tl_model_body *namesake = tl_body_with_id(model, tl_names_find(&model->ids_by_instance, part->instance_name));
    return !namesake || namesake->instance == part->instance ||
           tl_fail_at(error, "instance_name", "there is already an instance \"%s\"", part->instance_name);
}

/* NULL on failure. A spawn's source is the caller's. */
static tl_source *find_source(const tl_model *model, const Tl__SavedBody *saved, tl_error *error)
{
    switch (saved->source_case) {
    case TL__SAVED_BODY__SOURCE_SCENE_BODY:
        if (check_index("scene_body", saved->scene_body, model->scene->n_bodies, error))
            return &model->assets->bodies[saved->scene_body];
        return NULL;
    case TL__SAVED_BODY__SOURCE_PART:
        if (check_part(model, saved, error))
            return tl_template_part(model, saved->part->template_, saved->part->body);
        tl_fail_within(error, "part");
        return NULL;
    case TL__SAVED_BODY__SOURCE_SPAWNED:
        return tl_source_create(saved->spawned);
    default:
        tl_fail(error, "a body needs one of scene_body, part and spawned");
        return NULL;
    }
}

static bool read_thruster(const Tl__SavedThruster *saved, const Tl__Thruster *thruster, tl_thruster_def *def,
                          tl_error *error)
{
    return tl_check_float("throttle", saved->throttle, (float)thruster->min_throttle, 1, &def->throttle, error) &&
           tl_check_vector("aim", TL_LIST(saved, aim), -1, 1, &def->aim, error);
}

static bool read_state(const Tl__SavedBody *saved, const Tl__Body *description, tl_body_plan *plan, tl_error *error)
{
    if (saved->n_thrusters != description->n_thrusters)
        return tl_fail_at(error, "thrusters", "there are %zu, and the body has %zu", saved->n_thrusters,
                          description->n_thrusters);
    for (size_t i = 0; i < saved->n_thrusters; i++)
        if (!read_thruster(saved->thrusters[i], description->thrusters[i], &plan->thrusters[i], error))
            return tl_fail_within(error, "thrusters[%zu]", i);
    tl_body_def *def = &plan->def;
    def->craft.fuel = saved->fuel;
    if (saved->holder && def->motion != TL_MOTION_DYNAMIC)
        return tl_fail_at(error, "holder", "only a dynamic body can be held");
    return read_handle(saved->handle, &def->id.index, &def->id.generation, error) &&
           tl_check_place("position", TL_LIST(saved, position), &def->position, error) &&
           tl_check_rotation("rotation", TL_LIST(saved, rotation), &def->rotation, error) &&
           tl_check_vector("velocity", TL_LIST(saved, velocity), -TL_MAX_SPEED, TL_MAX_SPEED, &def->velocity, error) &&
           tl_check_vector("angular_velocity", TL_LIST(saved, angular_velocity), -TL_MAX_SPEED, TL_MAX_SPEED,
                           &def->angular_velocity, error) &&
           tl_check_range("fuel", saved->fuel, 0, description->fuel, error);
}

static void restore_controls(tl_model *model, tl_model_body *body, const Tl__SavedBody *saved, const tl_body_plan *plan)
{
    tl_take_hold(model, body, saved->holder);
    for (size_t i = 0; i < saved->n_thrusters; i++) {
        tl_remember_aim(body, i, plan->thrusters[i].aim);
        body->held_throttles |= (uint64_t)(body->holder && saved->thrusters[i]->throttle_held) << i;
        body->held_aims |= (uint64_t)(body->holder && saved->thrusters[i]->aim_held) << i;
    }
}

static bool build_body(tl_model *model, const Tl__SavedBody *saved, tl_source *source, Tl__Body *own, tl_error *error)
{
    const Tl__Body *description = own ? own : source->body;
    tl_body_plan plan;
    if (!tl_check_new_body_name(model, description->name, error) ||
        !tl_plan_body(model->scene, description, source, &plan, error))
        return tl_fail_within(error, "%s", own ? "description" : "spawned");
    if (!read_state(saved, description, &plan, error))
        return false;
    tl_model_body *body = tl_add_body(model, source, own, &plan.def, error);
    if (!body)
        return tl_fail(error, "the physics refuses it; its handle may be taken, or its mass or an aim out of range");
    if (saved->source_case == TL__SAVED_BODY__SOURCE_PART)
        tl_join_instance(model, body, saved->part->instance, saved->part->instance_name);
    restore_controls(model, body, saved, &plan);
    return true;
}

static bool describe_and_build(tl_model *model, const Tl__SavedBody *saved, tl_source *source, tl_error *error)
{
    const Tl__Body *description = saved->description;
    if (description && (description->n_shapes != source->body->n_shapes || description->n_shapes > TL_MAX_SHAPES))
        return tl_fail_at(error, "description.shapes", "there must be as many as its source has, and at most %d",
                          TL_MAX_SHAPES);
    Tl__Body *own = description ? tl_description_copy(description, source->body) : NULL;
    if (build_body(model, saved, source, own, error))
        return true;
    tl_description_free(own);
    return false;
}

static bool restore_body(tl_model *model, const Tl__SavedBody *saved, uint32_t last_id, tl_error *error)
{
    if (!tl_check_range("id", saved->id, model->last_id + 1.0, last_id, error))
        return false;
    model->last_id = saved->id - 1;
    tl_source *source = find_source(model, saved, error);
    if (!source)
        return false;
    if (tl_check_room_for(model, tl_body_bulk(model, source->body), error) &&
        describe_and_build(model, saved, source, error))
        return tl_restore_trail(model, tl_body_with_id(model, saved->id), saved, error);
    if (source->kind == TL_SOURCE_SPAWN)
        tl_source_destroy(source);
    return false;
}

static bool find_body(const tl_model *model, uint32_t id, tl_model_body **body, tl_error *error)
{
    *body = tl_body_with_id(model, id);
    return *body || tl_fail_at(error, "body", "there is no body with the id %u", id);
}

static bool read_frame(const Tl__SavedFrame *saved, tl_joint_frame *frame, tl_error *error)
{
    if (!tl_check_place("position", TL_LIST(saved, position), &frame->position, error) ||
        !tl_check_given("rotation", saved->n_rotation > 0, error) ||
        !tl_check_rotation("rotation", TL_LIST(saved, rotation), &frame->rotation, error))
        return false;
    /* As it was written: normalizing once more could change its last bits. */
    const double *q = saved->rotation;
    frame->rotation = (tl_quat){(float)q[0], (float)q[1], (float)q[2], (float)q[3]};
    return true;
}

bool tl_restore_joint(tl_model *model, const Tl__SavedJoint *saved, tl_error *error)
{
    if (!saved->description || !saved->a || !saved->b)
        return tl_fail(error, "a joint needs a description, and the frames a and b");
    tl_joint_plan plan;
    if (!tl_plan_joint(saved->description, &plan, error))
        return tl_fail_within(error, "description");
    tl_model_body *a = NULL;
    tl_model_body *b = NULL;
    if ((saved->a->body && !find_body(model, saved->a->body, &a, error)) ||
        !read_frame(saved->a, &plan.def.frame_a, error))
        return tl_fail_within(error, "a");
    if (!find_body(model, saved->b->body, &b, error) || !read_frame(saved->b, &plan.def.frame_b, error))
        return tl_fail_within(error, "b");
    plan.def.broken = saved->broken;
    return read_handle(saved->handle, &plan.def.id.index, &plan.def.id.generation, error) &&
           tl_add_joint(model, saved->description, false, a, b, &plan.def, error);
}

bool tl_restore_force(tl_model *model, const Tl__SavedForce *saved, tl_error *error)
{
    tl_running_force force = {.player = saved->player,
                              .ticks_left = saved->ticks,
                              .push = {.local = saved->local, .has_point = saved->n_at_local > 0},
                              .size = saved->size};
    if (!find_body(model, saved->body, &force.body, error))
        return false;
    if (force.body->description->motion != TL__BODY__MOTION__DYNAMIC)
        return tl_fail_at(error, "body", "only a dynamic body takes forces");
    if (force.player && force.player != force.body->holder)
        return tl_fail_at(error, "player", "player %u does not hold the body", force.player);
    double most = (float)model->limits.force;
    return tl_check_range("ticks", saved->ticks, 1, UINT32_MAX, error) &&
           tl_check_range("size", saved->size, 0, model->limits.force, error) &&
           tl_check_vector("vector", TL_LIST(saved, vector), -most, most, &force.push.vector, error) &&
           tl_check_vector("at_local", TL_LIST(saved, at_local), -TL_MAX_BOUND, TL_MAX_BOUND, &force.push.point,
                           error) &&
           tl_begin_force(model, &force, error);
}

static bool restore_mechanism(tl_model *model, const tl_model *original, const Tl__SavedMechanism *saved,
                              tl_error *error)
{
    tl_mechanism_id id = {0};
    tl_pool pool = {0};
    bool restored = check_index("scene_mechanism", saved->scene_mechanism, model->scene->n_mechanisms, error) &&
                    read_handle(saved->handle, &id.index, &id.generation, error) &&
                    tl_restore_mechanism(model, &original->mechanisms[saved->scene_mechanism], saved, id, &pool, error);
    tl_pool_free(&pool);
    return restored;
}

static bool restore_plain(tl_model *model, const tl_model *original, const Tl__SavedRoom *saved, tl_error *error)
{
    for (size_t i = 0; i < saved->n_bodies; i++)
        if (!restore_body(model, saved->bodies[i], saved->last_body_id, error))
            return tl_fail_within(error, "bodies[%zu]", i);
    model->last_id = saved->last_body_id;
    for (size_t i = 0; i < saved->n_mechanisms; i++)
        if (!restore_mechanism(model, original, saved->mechanisms[i], error))
            return tl_fail_within(error, "mechanisms[%zu]", i);
    for (size_t i = 0; i < saved->n_joints; i++)
        if (!tl_restore_joint(model, saved->joints[i], error))
            return tl_fail_within(error, "joints[%zu]", i);
    for (size_t i = 0; i < saved->n_forces; i++)
        if (!tl_restore_force(model, saved->forces[i], error))
            return tl_fail_within(error, "forces[%zu]", i);
    return tl_add_landscapes(model, original, error) && tl_add_potentials(model, original, error);
}

static bool restore_physics(tl_model *model, const Tl__SavedRoom *saved, bool *exact, tl_error *error)
{
    tl_status status = saved->has_physics ? tl_world_restore(model->world, saved->physics.data, saved->physics.len)
                                          : TL_OTHER_REVISION;
    *exact = status == TL_OK;
    return status == TL_OK || status == TL_OTHER_REVISION ||
           tl_fail_at(error, "physics", "this section is damaged, or belongs to other bodies and joints");
}

tl_model *tl_model_restore(const tl_model *original, const Tl__SavedRoom *saved, bool *exact, tl_error *error)
{
    tl_model *model = tl_model_create_empty(original, saved->tick - saved->still_ticks, error);
    if (model && restore_plain(model, original, saved, error) && restore_physics(model, saved, exact, error))
        return model;
    tl_model_destroy(model);
    return NULL;
}
