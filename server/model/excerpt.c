#include "model/excerpt.h"

#include <stdlib.h>

#include "internal.h"
#include "proto/potentials.h"
#include "write.h"

/* The server's side */

static void report_thrusters(const tl_model *model, const tl_model_body *body, tl_pool *pool, Tl__OwnBody *own)
{
    own->n_throttles = body->description->n_thrusters;
    own->throttles = tl_pool_allocate(pool, own->n_throttles, sizeof(float));
    own->n_aims = body->aims ? 3 * own->n_throttles : 0;
    own->aims = (float *)body->aims;
    for (uint32_t i = 0; i < own->n_throttles; i++)
        (void)tl_body_get_throttle(model->world, body->handle, i, &own->throttles[i]);
    own->has_held_throttles = (own->held_throttles = body->held_throttles) != 0;
    own->has_held_aims = (own->held_aims = body->held_aims) != 0;
}

static void report_forces(const tl_model *model, const tl_model_body *body, tl_pool *pool, Tl__OwnBody *own)
{
    own->forces = tl_pool_allocate(pool, body->force_count, sizeof(Tl__SavedForce *));
    for (size_t i = 0; i < model->force_count && own->n_forces < body->force_count; i++)
        if (model->forces[i].body == body && tl_is_running(&model->forces[i]))
            own->forces[own->n_forces++] = tl_save_force(&model->forces[i], pool);
}

/* NULL if an excerpt cannot have it. */
static Tl__OwnBody *report_body(const tl_model *model, const tl_model_body *body, tl_pool *pool)
{
    tl_body_state state;
    if (body->mechanism || body->rides || tl_body_get_state(model->world, body->handle, &state) != TL_OK ||
        state.frozen)
        return NULL;
    Tl__OwnBody *own = tl_pool_message(pool, &tl__own_body__descriptor);
    TL_GIVE(*own, id, body->id);
    TL_GIVE_VECTOR(pool, own, position, state.position);
    tl_quat q = state.rotation;
    tl_vec3 v = state.velocity, w = state.angular_velocity;
    const float motion[] = {q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z};
    own->n_motion = sizeof motion / sizeof *motion;
    own->motion = tl_pool_copy(pool, motion, 1, sizeof motion);
    own->has_asleep = own->asleep = state.asleep;
    own->has_fuel = body->description->fuel > 0 && tl_body_get_fuel(model->world, body->handle, &own->fuel) == TL_OK;
    report_thrusters(model, body, pool, own);
    report_forces(model, body, pool, own);
    return own;
}

static bool is_dynamic(const tl_model_body *body)
{
    return body && body->description->motion == TL__BODY__MOTION__DYNAMIC;
}

bool tl_model_report_own(const tl_model *model, uint32_t id, size_t limit, tl_pool *pool, Tl__OwnState *state)
{
    const tl_model_body *body = tl_body_with_id(model, id);
    for (size_t i = 0; i < state->n_bodies; i++)
        if (state->bodies[i]->id == id)
            return true;
    Tl__OwnBody *own = is_dynamic(body) && state->n_bodies < limit ? report_body(model, body, pool) : NULL;
    if (!own)
        return false;
    state->bodies[state->n_bodies++] = own;
    for (const tl_joint_end *end = LIST_FIRST(&body->joints); end; end = LIST_NEXT(end, link)) {
        const tl_model_joint *joint = end->joint;
        Tl__SavedJoint *saved = tl_save_joint(model, joint, pool);
        const tl_model_body *other = end == &joint->a ? joint->b.body : joint->a.body;
        if (saved->broken)
            continue;
        if (is_dynamic(other) && !tl_model_report_own(model, other->id, limit, pool, state))
            return false;
        if (is_dynamic(other) && end == &joint->a)
            continue; /* Its other end lists it. */
        if (state->n_joints == limit)
            return false;
        saved->handle = NULL;
        state->joints[state->n_joints++] = saved;
    }
    return true;
}

/* The client's side */

tl_mold *tl_mold_create(const Tl__Body *description)
{
    Tl__Body seen_by_all = *description;
    seen_by_all.group = NULL;
    tl_mold *mold = tl_source_create(&seen_by_all);
    mold->kind = TL_SOURCE_SCENE; /* A model leaves those to their owner. */
    return mold;
}

void tl_mold_destroy(tl_mold *mold)
{
    tl_source_destroy(mold);
}

static void plan_state(const tl_body_state *state, tl_body_def *def)
{
    def->position = state->position;
    def->rotation = state->rotation;
    def->velocity = state->velocity;
    def->angular_velocity = state->angular_velocity;
}

/* The physics checks the values. */
static bool plan_own(const Tl__OwnBody *own, tl_body_plan *plan)
{
    size_t thrusters = plan->def.thruster_count;
    if (plan->def.motion != TL_MOTION_DYNAMIC || own->n_position != 3 || own->n_motion != 10 ||
        own->n_throttles != thrusters || (own->n_aims > 0 && own->n_aims != 3 * thrusters))
        return false;
    const float *m = own->motion;
    plan_state(&(tl_body_state){.position = {own->position[0], own->position[1], own->position[2]},
                                .rotation = {m[0], m[1], m[2], m[3]},
                                .velocity = {m[4], m[5], m[6]},
                                .angular_velocity = {m[7], m[8], m[9]}},
               &plan->def);
    plan->def.craft.fuel = own->fuel;
    for (size_t i = 0; i < thrusters; i++) {
        plan->thrusters[i].throttle = own->throttles[i];
        if (own->n_aims > 0)
            plan->thrusters[i].aim = (tl_vec3){own->aims[3 * i], own->aims[3 * i + 1], own->aims[3 * i + 2]};
    }
    return true;
}

static void resume_controls(tl_model *model, tl_model_body *body, const Tl__OwnBody *own)
{
    tl_take_hold(model, body, TL_EXCERPT_PLAYER);
    body->held_throttles = own->held_throttles;
    body->held_aims = own->held_aims;
    for (size_t i = 0; i < own->n_forces; i++) {
        Tl__SavedForce force = *own->forces[i];
        force.body = body->id;
        force.player = force.player ? TL_EXCERPT_PLAYER : 0;
        (void)tl_restore_force(model, &force, &(tl_error){0});
    }
}

static uint32_t add_body(tl_model *model, const tl_excerpt_body *wanted)
{
    const Tl__Body *description = wanted->mold->body;
    tl_body_plan plan;
    tl_error error;
    if (!tl_check_new_body_name(model, description->name, &error) ||
        !tl_plan_body(model->scene, description, wanted->mold, &plan, &error) ||
        (wanted->own && !plan_own(wanted->own, &plan)))
        return 0;
    if (!wanted->own) {
        /* Its throttles are unknown, and drag without thrust is a worse guess than coasting. */
        plan.def.thruster_count = 0;
        plan_state(&wanted->state, &plan.def);
    }
    tl_model_body *body = tl_add_body(model, wanted->mold, NULL, &plan.def, &error);
    if (body && wanted->own)
        resume_controls(model, body, wanted->own);
    return body ? body->id : 0;
}

static bool add_potentials(tl_model *model, Tl__Potential *const *potentials, size_t count)
{
    Tl__Scene *scene = tl_pool_copy(&model->pool, model->scene, 1, sizeof *scene);
    scene->potentials = tl_pool_allocate(&model->pool, count, sizeof(Tl__Potential *));
    for (size_t i = 0; i < count; i++) {
        const char *carrier = tl_carrier_name(potentials[i]);
        if (!carrier || tl_model_body_named(model, carrier))
            scene->potentials[scene->n_potentials++] = potentials[i];
    }
    model->scene = scene;
    return tl_add_potentials(model, model, &(tl_error){0});
}

tl_model *tl_model_create_excerpt(const tl_model *setting, Tl__Potential *const *potentials, size_t potential_count,
                                  uint64_t world_tick, tl_excerpt_body *bodies, size_t count)
{
    tl_model *model = tl_model_create_empty(setting, world_tick, &(tl_error){0});
    for (size_t i = 0; model && i < count; i++)
        bodies[i].id = add_body(model, &bodies[i]);
    if (model && add_potentials(model, potentials, potential_count))
        return model;
    tl_model_destroy(model);
    return NULL;
}

/* False if it is on a body that the excerpt lacks. */
static bool move_frame(Tl__SavedFrame *frame, const tl_excerpt_body *bodies, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (bodies[i].server_id == frame->body) {
            frame->body = bodies[i].id;
            return frame->body != 0;
        }
    }
    return frame->body == 0;
}

void tl_excerpt_add_joint(tl_model *model, const Tl__SavedJoint *joint, const tl_excerpt_body *bodies, size_t count)
{
    if (!joint->a || !joint->b)
        return;
    Tl__SavedFrame a = *joint->a, b = *joint->b;
    Tl__Handle handle = {.index = model->joint_count, .generation = 1};
    Tl__SavedJoint moved = {.handle = &handle, .description = joint->description, .a = &a, .b = &b};
    if (move_frame(&a, bodies, count) && move_frame(&b, bodies, count))
        (void)tl_restore_joint(model, &moved, &(tl_error){0});
}
