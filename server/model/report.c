/* The world as the messages of a state line. */
#include "internal.h"
#include "write.h"

static bool has_tank(const Tl__Body *body)
{
    bool burns = false;
    for (size_t i = 0; i < body->n_thrusters; i++)
        burns |= body->thrusters[i]->fuel_rate > 0;
    return burns || body->has_fuel;
}

static Tl__RayReading *report_ray(const tl_model *model, const tl_model_body *body, uint32_t index, tl_pool *pool)
{
    const Tl__Ray *ray = body->description->rays[index];
    tl_ray_reading reading = {.distance = (float)ray->length};
    (void)tl_body_read_ray(model->world, body->handle, index, &reading);
    if (reading.body.generation &&
        !tl_is_in_sight(model, tl_body_with_id(model, model->ids_by_index[reading.body.index])))
        reading = (tl_ray_reading){.distance = (float)ray->length};
    Tl__RayReading *message = tl_pool_message(pool, &tl__ray_reading__descriptor);
    message->name = ray->name;
    TL_GIVE(*message, distance, reading.distance);
    if (reading.body.generation) {
        TL_GIVE(*message, id, model->ids_by_index[reading.body.index]);
        message->body = tl_body_with_id(model, message->id)->description->name;
    }
    return message;
}

static Tl__RayReadings *report_rays(const tl_model *model, const tl_model_body *body, tl_pool *pool)
{
    Tl__RayReadings *rays = tl_pool_message(pool, &tl__ray_readings__descriptor);
    rays->n_items = body->description->n_rays;
    rays->items = tl_pool_allocate(pool, rays->n_items, sizeof(Tl__RayReading *));
    for (uint32_t i = 0; i < rays->n_items; i++)
        rays->items[i] = report_ray(model, body, i, pool);
    return rays;
}

static Tl__RideState *report_ride(const tl_ride_state *ride, tl_pool *pool)
{
    Tl__RideState *message = tl_pool_message(pool, &tl__ride_state__descriptor);
    TL_GIVE(*message, on_ground, ride->riding);
    TL_GIVE(*message, heading, ride->heading);
    TL_GIVE_VECTOR(pool, message, ground_force, ride->force);
    return message;
}

Tl__BodyState *tl_report_body(const tl_model *model, const tl_model_body *body, tl_pool *pool)
{
    tl_body_state state;
    (void)tl_body_get_state(model->world, body->handle, &state);
    Tl__BodyState *message = tl_pool_message(pool, &tl__body_state__descriptor);
    TL_GIVE(*message, id, body->id);
    message->name = body->description->name;
    TL_GIVE_MOTION(pool, message, state);
    TL_GIVE(*message, asleep, state.asleep);
    message->has_frozen = message->frozen = state.frozen;
    double fuel;
    if (has_tank(body->description) && tl_body_get_fuel(model->world, body->handle, &fuel) == TL_OK)
        TL_GIVE(*message, fuel, fuel);
    if (body->description->n_rays > 0)
        message->rays = report_rays(model, body, pool);
    tl_ride_state ride;
    if (body->rides && tl_ride_get_state(model->world, body->handle, &ride) == TL_OK)
        message->ride = report_ride(&ride, pool);
    return message;
}

static Tl__JointState *report_joint(const tl_model *model, const tl_model_joint *joint, tl_pool *pool)
{
    tl_joint_state state;
    (void)tl_joint_get_state(model->world, joint->handle, &state);
    Tl__JointState *message = tl_pool_message(pool, &tl__joint_state__descriptor);
    message->name = joint->description->name;
    TL_GIVE_VECTOR(pool, message, force, state.force);
    TL_GIVE_VECTOR(pool, message, torque, state.torque);
    if (joint->description->kind_case != TL__JOINT__KIND_WELD && !state.broken)
        TL_GIVE(*message, coordinate, state.coordinate);
    message->has_broken = message->broken = state.broken;
    return message;
}

static void report_coordinates(const Tl__Mechanism *mechanism, const tl_mechanism_state *state, tl_pool *pool,
                               Tl__MechanismState *message)
{
    message->n_coordinates = mechanism->n_coordinates;
    message->coordinates = tl_pool_allocate(pool, message->n_coordinates, sizeof(Tl__CoordinateState *));
    for (size_t i = 0; i < message->n_coordinates; i++) {
        Tl__CoordinateState *entry = message->coordinates[i] = tl_pool_message(pool, &tl__coordinate_state__descriptor);
        entry->name = mechanism->coordinates[i]->name;
        TL_GIVE(*entry, value, state->values[i]);
        TL_GIVE(*entry, rate, state->rates[i]);
        TL_GIVE(*entry, momentum, state->momenta[i]);
    }
}

static void report_forces(const tl_model_mechanism *mechanism, const tl_mechanism_state *state, tl_pool *pool,
                          Tl__MechanismState *message)
{
    message->n_bodies = mechanism->description->n_bodies;
    message->bodies = tl_pool_allocate(pool, message->n_bodies, sizeof(Tl__PlacementState *));
    for (size_t i = 0; i < message->n_bodies; i++) {
        Tl__PlacementState *entry = message->bodies[i] = tl_pool_message(pool, &tl__placement_state__descriptor);
        entry->name = mechanism->bodies[i]->description->name;
        TL_GIVE(*entry, id, mechanism->bodies[i]->id);
        TL_GIVE_VECTOR(pool, entry, constraint_force, state->forces[i]);
    }
    message->n_constraints = mechanism->description->n_constraints;
    message->constraints = tl_pool_allocate(pool, message->n_constraints, sizeof(Tl__ConstraintState *));
    for (size_t i = 0; i < message->n_constraints; i++) {
        Tl__ConstraintState *entry = message->constraints[i] = tl_pool_message(pool, &tl__constraint_state__descriptor);
        entry->name = mechanism->description->constraints[i]->name;
        TL_GIVE(*entry, multiplier, state->multipliers[i]);
    }
}

Tl__MechanismState *tl_report_mechanism(const tl_model *model, const tl_model_mechanism *mechanism, tl_pool *pool)
{
    tl_mechanism_state state;
    (void)tl_mechanism_get_state(model->world, mechanism->handle, &state);
    Tl__MechanismState *message = tl_pool_message(pool, &tl__mechanism_state__descriptor);
    message->name = mechanism->description->name;
    report_coordinates(mechanism->description, &state, pool, message);
    report_forces(mechanism, &state, pool, message);
    message->has_frozen = message->frozen = state.frozen;
    return message;
}

Tl__BodyState *tl_model_report_next_body(const tl_model *model, tl_report_cursor *at, tl_pool *pool)
{
    at->body = at->body ? TAILQ_NEXT(at->body, link) : TAILQ_FIRST(&model->bodies);
    return at->body ? tl_report_body(model, at->body, pool) : NULL;
}

Tl__JointState *tl_model_report_next_joint(const tl_model *model, tl_report_cursor *at, tl_pool *pool)
{
    at->joint = at->joint ? TAILQ_NEXT(at->joint, link) : TAILQ_FIRST(&model->joints);
    return at->joint ? report_joint(model, at->joint, pool) : NULL;
}

void tl_model_report_bodies_and_joints(const tl_model *model, tl_pool *pool, Tl__State *state)
{
    state->bodies = tl_pool_allocate(pool, model->body_count, sizeof(Tl__BodyState *));
    for (const tl_model_body *body = TAILQ_FIRST(&model->bodies); body; body = TAILQ_NEXT(body, link))
        state->bodies[state->n_bodies++] = tl_report_body(model, body, pool);
    state->joints = tl_pool_allocate(pool, model->joint_count, sizeof(Tl__JointState *));
    for (const tl_model_joint *joint = TAILQ_FIRST(&model->joints); joint; joint = TAILQ_NEXT(joint, link))
        state->joints[state->n_joints++] = report_joint(model, joint, pool);
}

void tl_model_report_mechanisms(const tl_model *model, tl_pool *pool, Tl__State *state)
{
    state->mechanisms = tl_pool_allocate(pool, model->scene->n_mechanisms, sizeof(Tl__MechanismState *));
    for (size_t i = 0; i < model->scene->n_mechanisms; i++)
        if (model->mechanisms[i].exists)
            state->mechanisms[state->n_mechanisms++] = tl_report_mechanism(model, &model->mechanisms[i], pool);
}

Tl__Energy *tl_model_report_energy(const tl_model *model, tl_pool *pool)
{
    tl_energy energy = tl_world_energy(model->world);
    Tl__Energy *message = tl_pool_message(pool, &tl__energy__descriptor);
    TL_GIVE(*message, kinetic, energy.kinetic);
    TL_GIVE(*message, potential, energy.potential);
    TL_GIVE(*message, total, energy.kinetic + energy.potential);
    return message;
}

void tl_model_report_event(const tl_model *model, const tl_event *event, Tl__Event *message)
{
    static const Tl__Event__Kind kinds[] = {
        [TL_EVENT_OUT_OF_BOUNDS] = TL__EVENT__KIND__OUT_OF_BOUNDS,
        [TL_EVENT_CONTACT_BEGIN] = TL__EVENT__KIND__CONTACT_BEGIN,
        [TL_EVENT_CONTACT_END] = TL__EVENT__KIND__CONTACT_END,
        [TL_EVENT_SENSOR_ENTER] = TL__EVENT__KIND__SENSOR_ENTER,
        [TL_EVENT_SENSOR_EXIT] = TL__EVENT__KIND__SENSOR_EXIT,
        [TL_EVENT_JOINT_BROKEN] = TL__EVENT__KIND__JOINT_BROKEN,
        [TL_EVENT_SINGULARITY] = TL__EVENT__KIND__SINGULARITY,
    };
    TL_GIVE(*message, kind, kinds[event->kind]);
    const tl_model_body *a = tl_recent_body_with_id(model, (uint32_t)event->user_a);
    const tl_model_body *b = tl_recent_body_with_id(model, (uint32_t)event->user_b);
    /* The physics puts the lower index first, and a spawned body may have been given a low one. */
    bool is_contact = event->kind == TL_EVENT_CONTACT_BEGIN || event->kind == TL_EVENT_CONTACT_END;
    if (is_contact && event->user_b < event->user_a) {
        const tl_model_body *first = b;
        b = a;
        a = first;
    }
    if (a) {
        message->a = a->description->name;
        TL_GIVE(*message, a_id, a->id);
    }
    if (b) {
        message->b = b->description->name;
        TL_GIVE(*message, b_id, b->id);
    }
    if (event->kind == TL_EVENT_CONTACT_BEGIN)
        TL_GIVE(*message, impulse, event->impulse);
    if (event->kind == TL_EVENT_JOINT_BROKEN)
        message->joint = model->joints_by_index[event->joint.index]->description->name;
    if (event->kind == TL_EVENT_SINGULARITY && a && a->mechanism) /* A landscape's vehicle has none. */
        message->mechanism = a->mechanism->description->name;
}
