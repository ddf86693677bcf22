/* The model's share of a saved room. */
#include <math.h>
#include <stdlib.h>

#include "description.h"
#include "internal.h"
#include "write.h"

static Tl__Handle *save_handle(uint32_t index, uint32_t generation, tl_pool *pool)
{
    Tl__Handle *handle = tl_pool_message(pool, &tl__handle__descriptor);
    TL_GIVE(*handle, index, index);
    TL_GIVE(*handle, generation, generation);
    return handle;
}

static void save_source(const tl_model_body *body, tl_pool *pool, Tl__SavedBody *saved)
{
    const tl_source *source = body->source;
    switch (source->kind) {
    case TL_SOURCE_SCENE:
        saved->source_case = TL__SAVED_BODY__SOURCE_SCENE_BODY;
        saved->scene_body = source->body_index;
        break;
    case TL_SOURCE_TEMPLATE:
        saved->source_case = TL__SAVED_BODY__SOURCE_PART;
        saved->part = tl_pool_message(pool, &tl__template_part__descriptor);
        TL_GIVE(*saved->part, template_, source->template_index);
        TL_GIVE(*saved->part, body, source->body_index);
        TL_GIVE(*saved->part, instance, body->instance);
        if (body->instance_name)
            saved->part->instance_name = body->instance_name;
        break;
    case TL_SOURCE_SPAWN:
        saved->source_case = TL__SAVED_BODY__SOURCE_SPAWNED;
        saved->spawned = (Tl__Body *)source->body;
        break;
    }
}

static Tl__SavedThruster *save_thruster(const tl_model *model, const tl_model_body *body, uint32_t index, tl_pool *pool)
{
    Tl__SavedThruster *saved = tl_pool_message(pool, &tl__saved_thruster__descriptor);
    float throttle = (float)body->description->thrusters[index]->throttle;
    (void)tl_body_get_throttle(model->world, body->handle, index, &throttle);
    TL_GIVE(*saved, throttle, throttle);
    tl_vec3 aim = tl_aim_of(body, index);
    if (aim.x != 0 || aim.y != 0 || aim.z != 0)
        TL_GIVE_VECTOR(pool, saved, aim, aim);
    saved->has_throttle_held = saved->throttle_held = (body->held_throttles >> index & 1) != 0;
    saved->has_aim_held = saved->aim_held = (body->held_aims >> index & 1) != 0;
    return saved;
}

static double within_reach(double coordinate)
{
    return fmax(-TL_MAX_BOUND, fmin(coordinate, TL_MAX_BOUND));
}

/* A body may have frozen with values that no new body can have. The physics' section still holds them. */
static tl_body_state plain_state(const tl_model *model, const tl_model_body *body)
{
    tl_body_state state;
    (void)tl_body_get_state(model->world, body->handle, &state);
    tl_point at = state.position;
    state.position = (tl_point){within_reach(at.x), within_reach(at.y), within_reach(at.z)};
    if (state.frozen)
        state.velocity = state.angular_velocity = (tl_vec3){0};
    return state;
}

static Tl__SavedBody *save_body(const tl_model *model, const tl_model_body *body, tl_pool *pool)
{
    Tl__SavedBody *saved = tl_pool_message(pool, &tl__saved_body__descriptor);
    TL_GIVE(*saved, id, body->id);
    saved->handle = save_handle(body->handle.index, body->handle.generation, pool);
    save_source(body, pool, saved);
    if (body->own)
        saved->description = tl_description_outline(body->own, pool);
    tl_body_state state = plain_state(model, body);
    TL_GIVE_MOTION(pool, saved, state);
    double fuel;
    if (body->description->fuel > 0 && tl_body_get_fuel(model->world, body->handle, &fuel) == TL_OK)
        TL_GIVE(*saved, fuel, fuel);
    saved->n_thrusters = body->description->n_thrusters;
    saved->thrusters = tl_pool_allocate(pool, saved->n_thrusters, sizeof(Tl__SavedThruster *));
    for (uint32_t i = 0; i < saved->n_thrusters; i++)
        saved->thrusters[i] = save_thruster(model, body, i, pool);
    if (body->holder)
        TL_GIVE(*saved, holder, body->holder);
    tl_save_trail(model, body, pool, saved);
    return saved;
}

static Tl__SavedFrame *save_frame(const tl_joint_end *end, const tl_joint_frame *frame, tl_pool *pool)
{
    Tl__SavedFrame *saved = tl_pool_message(pool, &tl__saved_frame__descriptor);
    TL_GIVE(*saved, body, end->body ? end->body->id : 0);
    TL_GIVE_VECTOR(pool, saved, position, frame->position);
    TL_GIVE_ROTATION(pool, saved, rotation, frame->rotation);
    return saved;
}

Tl__SavedJoint *tl_save_joint(const tl_model *model, const tl_model_joint *joint, tl_pool *pool)
{
    tl_joint_state state;
    (void)tl_joint_get_state(model->world, joint->handle, &state);
    Tl__SavedJoint *saved = tl_pool_message(pool, &tl__saved_joint__descriptor);
    saved->handle = save_handle(joint->handle.index, joint->handle.generation, pool);
    saved->description = (Tl__Joint *)joint->description;
    saved->a = save_frame(&joint->a, &joint->frame_a, pool);
    saved->b = save_frame(&joint->b, &joint->frame_b, pool);
    saved->has_broken = saved->broken = state.broken;
    return saved;
}

static Tl__SavedMechanism *save_mechanism(const tl_model *model, const tl_model_mechanism *mechanism, tl_pool *pool)
{
    tl_mechanism_state state;
    (void)tl_mechanism_get_state(model->world, mechanism->handle, &state);
    Tl__SavedMechanism *saved = tl_pool_message(pool, &tl__saved_mechanism__descriptor);
    saved->handle = save_handle(mechanism->handle.index, mechanism->handle.generation, pool);
    TL_GIVE(*saved, scene_mechanism, mechanism->index);
    saved->n_values = saved->n_rates = mechanism->description->n_coordinates;
    saved->values = tl_pool_numbers(pool, state.values, saved->n_values);
    saved->rates = tl_pool_numbers(pool, state.rates, saved->n_rates);
    saved->has_frozen = saved->frozen = state.frozen;
    return saved;
}

Tl__SavedForce *tl_save_force(const tl_running_force *force, tl_pool *pool)
{
    Tl__SavedForce *saved = tl_pool_message(pool, &tl__saved_force__descriptor);
    TL_GIVE(*saved, body, force->body->id);
    TL_GIVE(*saved, player, force->player);
    TL_GIVE(*saved, ticks, force->ticks_left);
    TL_GIVE_VECTOR(pool, saved, vector, force->push.vector);
    TL_GIVE(*saved, local, force->push.local);
    if (force->push.has_point)
        TL_GIVE_VECTOR(pool, saved, at_local, force->push.point);
    TL_GIVE(*saved, size, force->size);
    return saved;
}

static void save_physics(const tl_model *model, tl_pool *pool, Tl__SavedRoom *saved)
{
    size_t size;
    void *bytes = tl_world_save(model->world, &size);
    saved->has_physics = true;
    saved->physics = (ProtobufCBinaryData){size, tl_pool_copy(pool, bytes, size, 1)};
    free(bytes);
}

void tl_model_save(const tl_model *model, tl_pool *pool, Tl__SavedRoom *saved)
{
    TL_GIVE(*saved, last_body_id, model->last_id);
    saved->bodies = tl_pool_allocate(pool, model->body_count, sizeof(Tl__SavedBody *));
    for (const tl_model_body *body = TAILQ_FIRST(&model->bodies); body; body = TAILQ_NEXT(body, link))
        saved->bodies[saved->n_bodies++] = save_body(model, body, pool);
    saved->joints = tl_pool_allocate(pool, model->joint_count, sizeof(Tl__SavedJoint *));
    for (const tl_model_joint *joint = TAILQ_FIRST(&model->joints); joint; joint = TAILQ_NEXT(joint, link))
        saved->joints[saved->n_joints++] = tl_save_joint(model, joint, pool);
    saved->mechanisms = tl_pool_allocate(pool, model->scene->n_mechanisms, sizeof(Tl__SavedMechanism *));
    for (size_t i = 0; i < model->scene->n_mechanisms; i++)
        if (model->mechanisms[i].exists)
            saved->mechanisms[saved->n_mechanisms++] = save_mechanism(model, &model->mechanisms[i], pool);
    saved->forces = tl_pool_allocate(pool, model->force_count, sizeof(Tl__SavedForce *));
    for (size_t i = 0; i < model->force_count; i++)
        if (tl_is_running(&model->forces[i]))
            saved->forces[saved->n_forces++] = tl_save_force(&model->forces[i], pool);
    /* An edit in a pause may leave events that the next step is to publish, which the physics cannot save. */
    if (!model->is_touched)
        save_physics(model, pool, saved);
}
