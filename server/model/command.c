/* Commands on bodies: what is checked once, and what is checked as they act. */
#include <math.h>
#include <string.h>

#include "check.h"
#include "internal.h"
#include "proto/text.h"

/* A player can send wrong names every tick, so the search for a likely one is bounded. */
enum { MAX_BODIES_SUGGESTED = 256 };

static const char *const action_keys[] = {
    [TL_ACTION_TAKE] = "take",
    [TL_ACTION_THROTTLE] = "throttle",
    [TL_ACTION_FORCE] = "force",
    [TL_ACTION_IMPULSE] = "impulse",
};

static bool refuse_unknown_body(const tl_model *model, const char *name, tl_error *error)
{
    tl_suggestion suggestion = {.word = name};
    for (uint32_t id = 1; id <= model->last_id && id <= MAX_BODIES_SUGGESTED; id++) {
        const Tl__Body *body = model->bodies[id].description;
        if (body->name[0] && body->motion == TL__BODY__MOTION__DYNAMIC)
            tl_suggestion_offer(&suggestion, body->name);
    }
    suggestion.cut_short |= model->last_id > MAX_BODIES_SUGGESTED;
    return tl_fail_at(error, "body", "there is no body \"%.255s\"%s", name,
                      tl_suggestion_hint(&suggestion, "the dynamic ones are"));
}

static bool resolve_body(const tl_model *model, const char *name, tl_action *action, tl_error *error)
{
    if (!name)
        return tl_check_given("body", false, error);
    action->body = tl_names_find(&model->ids_by_name, name);
    if (!action->body)
        return refuse_unknown_body(model, name, error);
    Tl__Body__Motion motion = model->bodies[action->body].description->motion;
    return motion == TL__BODY__MOTION__DYNAMIC ||
           tl_fail_at(error, "body", "%s is %s, and only a dynamic body takes commands", name,
                      motion == TL__BODY__MOTION__STATIC ? "static" : "kinematic");
}

static bool resolve_thruster(const Tl__Body *body, const char *name, tl_action *action, tl_error *error)
{
    if (!name || !name[0])
        return tl_check_given("thruster", false, error);
    for (action->thruster = 0; action->thruster < body->n_thrusters; action->thruster++)
        if (strcmp(body->thrusters[action->thruster]->name, name) == 0)
            return true;
    tl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < body->n_thrusters; i++)
        if (body->thrusters[i]->name[0])
            tl_suggestion_offer(&suggestion, body->thrusters[i]->name);
    return tl_fail_at(error, "thruster", "%s has no thruster \"%.255s\"%s", body->name, name,
                      body->n_thrusters ? tl_suggestion_hint(&suggestion, "it has") : " (it has none)");
}

static bool resolve_throttle(const tl_model *model, const Tl__Throttle *throttle, tl_action *action, tl_error *error)
{
    if (!resolve_body(model, throttle->body, action, error))
        return false;
    const Tl__Body *body = model->bodies[action->body].description;
    if (!resolve_thruster(body, throttle->thruster, action, error) ||
        !tl_check_given("value", throttle->has_value, error))
        return false;
    double least = body->thrusters[action->thruster]->min_throttle;
    if (!(throttle->value >= least && throttle->value <= 1))
        return tl_fail_at(error, "value", "%s's thruster %s takes a throttle from %g to 1, not %.15g", body->name,
                          throttle->thruster, least, throttle->value);
    action->throttle = (float)throttle->value;
    return true;
}

static bool resolve_vector(const tl_model *model, const Tl__Push *push, tl_action *action, tl_error *error)
{
    const char *what = action_keys[action->kind];
    if ((push->n_world > 0) == (push->n_local > 0))
        return tl_fail(error, "the %s needs exactly one of \"world\" and \"local\"", what);
    bool local = push->n_local > 0;
    const char *key = local ? "local" : "world";
    const double *values = local ? push->local : push->world;
    size_t count = local ? push->n_local : push->n_world;

    double limit = action->kind == TL_ACTION_FORCE ? model->limits.force : model->limits.impulse;
    action->size = count == 3 ? tl_length(values[0], values[1], values[2]) : 0;
    if (action->size > limit)
        return tl_fail_at(error, key, "the %s on %s is %.9g, above the scene's limits.%s of %g", what, push->body,
                          action->size, what, limit);
    action->push.local = local;
    return tl_check_vector(key, values, count, -limit, limit, &action->push.vector, error);
}

static bool check_lever_arm(const tl_model *model, const tl_action *action, tl_vec3 point, tl_error *error)
{
    const tl_model_body *body = &model->bodies[action->body];
    tl_body_mass mass;
    (void)tl_body_get_mass(model->world, body->handle, &mass);
    double arm = tl_length(point.x - mass.center.x, point.y - mass.center.y, point.z - mass.center.z);
    return (float)arm <= (float)model->limits.lever_arm ||
           tl_fail_at(error, action->at_world ? "at_world" : "at_local",
                      "the point is %g m from %s's center of mass, beyond the scene's limits.lever_arm of %g", arm,
                      body->description->name, model->limits.lever_arm);
}

static bool resolve_point(const tl_model *model, const Tl__Push *push, tl_action *action, tl_error *error)
{
    if (push->n_at_world > 0 && push->n_at_local > 0)
        return tl_fail(error, "give at most one of \"at_world\" and \"at_local\"");
    action->at_world = push->n_at_world > 0;
    action->push.has_point = action->at_world || push->n_at_local > 0;
    if (push->n_at_local > 0)
        return tl_check_length("at_local", TL_LIST(push, at_local), TL_MAX_LENGTH, &action->push.point, error) &&
               check_lever_arm(model, action, action->push.point, error);
    return tl_check_point("at_world", TL_LIST(push, at_world), -TL_MAX_BOUND, TL_MAX_BOUND, &action->world_point,
                          error);
}

static bool resolve_duration(const tl_model *model, const Tl__Push *push, tl_action *action, tl_error *error)
{
    if (action->kind == TL_ACTION_IMPULSE)
        return push->ticks == 1 || tl_fail_at(error, "ticks", "an impulse acts at once; only a force lasts");
    action->ticks = push->ticks;
    double most = fmax(1, round(model->limits.duration * model->settings.rate));
    return (push->ticks >= 1 && push->ticks <= most) ||
           tl_fail_at(error, "ticks", "a force lasts from 1 to %.0f ticks (the scene's limits.duration), not %u", most,
                      push->ticks);
}

static bool resolve_push(const tl_model *model, const Tl__Push *push, tl_action *action, tl_error *error)
{
    return resolve_body(model, push->body, action, error) && resolve_vector(model, push, action, error) &&
           resolve_point(model, push, action, error) && resolve_duration(model, push, action, error);
}

bool tl_model_resolve(const tl_model *model, const Tl__Command *command, tl_action *action, tl_error *error)
{
    bool sound;
    switch (command->action_case) {
    case TL__COMMAND__ACTION_TAKE:
        *action = (tl_action){.kind = TL_ACTION_TAKE};
        sound = resolve_body(model, command->take->body, action, error);
        break;
    case TL__COMMAND__ACTION_THROTTLE:
        *action = (tl_action){.kind = TL_ACTION_THROTTLE};
        sound = resolve_throttle(model, command->throttle, action, error);
        break;
    case TL__COMMAND__ACTION_FORCE:
        *action = (tl_action){.kind = TL_ACTION_FORCE};
        sound = resolve_push(model, command->force, action, error);
        break;
    case TL__COMMAND__ACTION_IMPULSE:
        *action = (tl_action){.kind = TL_ACTION_IMPULSE};
        sound = resolve_push(model, command->impulse, action, error);
        break;
    default:
        return tl_fail(error, "a command needs one of throttle, force and impulse");
    }
    return sound || tl_fail_within(error, "%s", action_keys[action->kind]);
}

static bool apply_push(tl_model *model, const tl_action *action, uint32_t owner, tl_error *error)
{
    tl_push push = action->push;
    if (action->at_world) {
        if (tl_body_local_point(model->world, model->bodies[action->body].handle, action->world_point, &push.point))
            return tl_fail_at(error, "at_world", "the point is too far from the body");
        if (!check_lever_arm(model, action, push.point, error))
            return false;
    }
    if (action->kind == TL_ACTION_IMPULSE)
        return tl_apply_impulse(model, action->body, &push, action->size, error);
    return tl_begin_force(model, &(tl_running_force){action->body, owner, action->ticks, push, action->size}, error);
}

static bool apply(tl_model *model, const tl_action *action, uint32_t owner, tl_error *error)
{
    const tl_model_body *body = &model->bodies[action->body];
    tl_body_state state;
    if (tl_model_body_state(model, action->body, &state) && state.frozen)
        return tl_fail_at(error, "body", "%s has left the world's bounds, and is frozen", body->description->name);
    if (action->kind == TL_ACTION_FORCE || action->kind == TL_ACTION_IMPULSE)
        return apply_push(model, action, owner, error);
    if (action->kind == TL_ACTION_THROTTLE)
        (void)tl_body_set_throttle(model->world, body->handle, action->thruster, action->throttle);
    return true;
}

bool tl_model_apply(tl_model *model, const tl_action *action, uint32_t owner, tl_error *error)
{
    return apply(model, action, owner, error) || tl_fail_within(error, "%s", action_keys[action->kind]);
}

void tl_model_reset_throttles(tl_model *model, uint32_t body, uint64_t thrusters)
{
    const Tl__Body *description = model->bodies[body].description;
    for (uint32_t i = 0; i < description->n_thrusters; i++)
        if (thrusters >> i & 1)
            (void)tl_body_set_throttle(model->world, model->bodies[body].handle, i,
                                       (float)description->thrusters[i]->throttle);
}
