#include "forecast.h"

#include <stdlib.h>

#include "wire/hold.h"

static tl_kinematics read_state(const tl_forecast *forecast, uint32_t model_id)
{
    tl_body_state s = {0};
    (void)tl_model_body_state(forecast->model, model_id, &s);
    return (tl_kinematics){{s.position.x, s.position.y, s.position.z},
                           {s.rotation.x, s.rotation.y, s.rotation.z, s.rotation.w},
                           {s.velocity.x, s.velocity.y, s.velocity.z},
                           {s.angular_velocity.x, s.angular_velocity.y, s.angular_velocity.z},
                           s.asleep || forecast->rests,
                           s.frozen};
}

static void add_hold_end(tl_forecast *forecast, uint64_t tick, Tl__Command *command)
{
    forecast->hold_ends = tl_reserve(forecast->hold_ends, &forecast->hold_end_capacity, forecast->hold_end_count + 1,
                                     sizeof *forecast->hold_ends);
    forecast->hold_ends[forecast->hold_end_count++] = (Tl__HoldEnd){.tick = tick, .command = command};
}

tl_forecast tl_forecast_start(tl_model *model, const tl_casting *casting, const tl_excerpt_body *cast, size_t count)
{
    tl_forecast forecast = {.model = model,
                            .tick = casting->tick,
                            .last_action = casting->own->action,
                            .paused = casting->own->paused,
                            .rests = true};
    for (size_t i = 0; model && i < count && cast[i].own; i++) {
        const Tl__OwnBody *own = cast[i].own;
        if (!cast[i].id)
            continue;
        forecast.bodies[forecast.body_count++] = (tl_forecast_body){.id = own->id, .model_id = cast[i].id};
        forecast.rests &= own->asleep;
        for (size_t n = 0; n < own->n_hold_ends; n++)
            if (own->hold_ends[n]->command)
                add_hold_end(&forecast, own->hold_ends[n]->tick, own->hold_ends[n]->command);
    }
    for (tl_forecast_body *body = forecast.bodies; body < forecast.bodies + forecast.body_count; body++)
        body->before = body->state = read_state(&forecast, body->model_id);
    return forecast;
}

/* Only an own body is driven. False if the command changed nothing. */
static bool drive(tl_forecast *forecast, const Tl__Command *command)
{
    uint32_t id = tl_model_driven_body(forecast->model, command);
    tl_error error;
    bool obeyed = false;
    for (size_t i = 0; i < forecast->body_count; i++)
        obeyed |= forecast->bodies[i].model_id == id;
    obeyed = obeyed && tl_model_obey(forecast->model, command, TL_EXCERPT_PLAYER, &error);
    forecast->rests &= !obeyed;
    return obeyed;
}

/* Drops those that are due, and those that `newer` overrides. */
static void drop_hold_ends(tl_forecast *forecast, const Tl__Command *newer)
{
    size_t kept = 0;
    for (size_t i = 0; i < forecast->hold_end_count; i++) {
        Tl__HoldEnd end = forecast->hold_ends[i];
        if (end.tick > forecast->tick && !(newer && tl_sets_same_thruster(end.command, newer)))
            forecast->hold_ends[kept++] = end;
    }
    forecast->hold_end_count = kept;
}

static void end_holds(tl_forecast *forecast)
{
    for (size_t i = 0; i < forecast->hold_end_count; i++)
        if (forecast->hold_ends[i].tick <= forecast->tick)
            drive(forecast, forecast->hold_ends[i].command);
    drop_hold_ends(forecast, NULL);
}

static void act(tl_forecast *forecast, const Tl__Action *action)
{
    size_t used = 0;
    for (size_t i = 0; i < action->n_commands; i++) {
        const Tl__Command *command = action->commands[i];
        size_t width = tl_setting_width(command);
        if (command->action_case == TL__COMMAND__ACTION_RELEASE) {
            tl_model_release(forecast->model, TL_EXCERPT_PLAYER);
            forecast->hold_end_count = 0;
        } else if (drive(forecast, command) && width > 0) {
            drop_hold_ends(forecast, command);
            if (action->hold)
                add_hold_end(forecast, forecast->tick + action->hold->ticks,
                             tl_command_with_values(command, action->hold->then + used, &forecast->pool));
        }
        used += width;
    }
    forecast->last_action = action->number;
}

void tl_forecast_step(tl_forecast *forecast, Tl__Action *const *actions, size_t count)
{
    end_holds(forecast);
    /* One that is overdue may reach the server at any moment, so it acts in the first step. */
    for (size_t i = 0; i < count; i++) {
        if (actions[i]->number <= forecast->last_action)
            continue;
        if (!actions[i]->has_tick || actions[i]->tick > forecast->tick)
            break;
        act(forecast, actions[i]);
    }
    if (forecast->paused || forecast->rests)
        tl_model_stand_still(forecast->model);
    else
        tl_model_step(forecast->model);
    forecast->tick++;
    for (tl_forecast_body *body = forecast->bodies; body < forecast->bodies + forecast->body_count; body++) {
        body->before = body->state;
        body->state = read_state(forecast, body->model_id);
    }
}

const tl_forecast_body *tl_forecast_find(const tl_forecast *forecast, uint32_t id)
{
    for (size_t i = 0; i < forecast->body_count; i++)
        if (forecast->bodies[i].id == id)
            return &forecast->bodies[i];
    return NULL;
}

void tl_forecast_free(tl_forecast *forecast)
{
    tl_model_destroy(forecast->model);
    free(forecast->hold_ends);
    tl_pool_free(&forecast->pool);
    *forecast = (tl_forecast){0};
}
