#include "predictor.h"

#include <stdlib.h>
#include <string.h>

#include "connection.h"
#include "forecast.h"
#include "pose.h"
#include "proto/fields.h"
#include "track.h"

enum { REMEMBERED_TICKS = 128 };

static const double horizon_seconds = 2.5; /* A state of the server's is run no further. */
static const double fade_seconds = 0.04;   /* A correction falls to 1/e in this time, and to 8% in 0.1 s. */
static const double snap_distance = 1;     /* m, beyond what the velocities can explain. */

/* Where the bodies were first foreseen to be at a tick. */
typedef struct prophecy {
    uint64_t tick;
    uint32_t ids[TL_MAX_OWN_BODIES];
    double positions[TL_MAX_OWN_BODIES][3];
} prophecy;

struct tl_predictor {
    Tl__Scene *setting;
    Tl__Scene bare_setting; /* Without the potentials. */
    tl_model *empty_world;
    tl_scenery scenery;

    Tl__Action **actions;
    size_t action_count, action_capacity;

    Tl__OwnState *basis, *news; /* What the forecast started from, and what it has yet to. Either may be NULL. */
    uint64_t basis_tick, newest_tick;
    tl_forecast forecast;
    double present, time;                     /* Of the last frame. */
    tl_kinematics offsets[TL_MAX_OWN_BODIES]; /* The pose that is added to each of the forecast's bodies to draw it. */

    prophecy prophecies[REMEMBERED_TICKS];
    double error, peaks[2]; /* Of this second and the last. */
    uint64_t peak_second;
};

static const tl_kinematics no_offset = {.rotation = {0, 0, 0, 1}};

tl_predictor *tl_predictor_create(const Tl__Scene *setting)
{
    tl_predictor *predictor = tl_allocate(1, sizeof *predictor);
    predictor->setting = tl_message_copy(&setting->base);
    predictor->bare_setting = *predictor->setting;
    predictor->bare_setting.n_potentials = 0;
    predictor->empty_world = tl_model_create(&predictor->bare_setting, TL_SIMD_AUTO, (tl_executor){0}, &(tl_error){0});
    if (predictor->empty_world)
        return predictor;
    tl_predictor_destroy(predictor);
    return NULL;
}

static void drop_actions(tl_predictor *predictor, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tl__action__free_unpacked(predictor->actions[i], NULL);
    predictor->action_count -= count;
    for (size_t i = 0; count > 0 && i < predictor->action_count; i++)
        predictor->actions[i] = predictor->actions[i + count];
}

void tl_predictor_destroy(tl_predictor *predictor)
{
    if (!predictor)
        return;
    tl_forecast_free(&predictor->forecast);
    tl_scenery_free(&predictor->scenery);
    tl_model_destroy(predictor->empty_world);
    drop_actions(predictor, predictor->action_count);
    free(predictor->actions);
    tl__own_state__free_unpacked(predictor->basis, NULL);
    tl__own_state__free_unpacked(predictor->news, NULL);
    tl__scene__free_unpacked(predictor->setting, NULL);
    free(predictor);
}

static double horizon_of(const tl_predictor *predictor)
{
    return horizon_seconds * predictor->setting->rate;
}

/* The log */

void tl_predictor_log(tl_predictor *predictor, const Tl__Action *action, uint64_t number)
{
    if (action->n_commands == 0 || tl_command_is_edit(action->commands[0]))
        return;
    Tl__Action *copy = tl_message_copy(&action->base);
    TL_GIVE(*copy, number, number);
    predictor->actions =
        tl_reserve(predictor->actions, &predictor->action_capacity, predictor->action_count + 1, sizeof(Tl__Action *));
    predictor->actions[predictor->action_count++] = copy;
}

void tl_predictor_stamp(tl_predictor *predictor, uint64_t tick)
{
    for (size_t i = predictor->action_count; i > 0 && !predictor->actions[i - 1]->has_tick; i--)
        TL_GIVE(*predictor->actions[i - 1], tick, tick);
    /* The log must not grow while there are no frames, or no states. */
    size_t old = 0;
    while (old < predictor->action_count &&
           (double)predictor->actions[old]->tick + 2 * horizon_of(predictor) < (double)tick)
        old++;
    if (old > 0) /* It may borrow from them. */
        tl_forecast_free(&predictor->forecast);
    drop_actions(predictor, old);
}

/* News from the server */

static void judge_prophecy(tl_predictor *predictor, const Tl__OwnState *own, uint64_t tick)
{
    const prophecy *said = &predictor->prophecies[tick % REMEMBERED_TICKS];
    predictor->error = 0;
    for (size_t i = 0; said->tick == tick && i < own->n_bodies; i++)
        for (size_t n = 0; n < TL_MAX_OWN_BODIES; n++)
            if (said->ids[n] == own->bodies[i]->id && own->bodies[i]->n_position == 3)
                predictor->error = fmax(predictor->error, tl_separation(said->positions[n], own->bodies[i]->position));
    uint64_t second = (uint64_t)((double)tick / predictor->setting->rate);
    if (second != predictor->peak_second) {
        predictor->peaks[1] = predictor->peaks[0];
        predictor->peaks[0] = 0;
        predictor->peak_second = second;
    }
    predictor->peaks[0] = fmax(predictor->peaks[0], predictor->error);
}

void tl_predictor_take_state(tl_predictor *predictor, const Tl__OwnState *own, uint64_t tick)
{
    if (tick <= predictor->newest_tick || own->still_ticks > tick)
        return;
    tl__own_state__free_unpacked(predictor->news, NULL);
    predictor->news = tl_message_copy(&own->base);
    predictor->newest_tick = tick;
    judge_prophecy(predictor, own, tick);
}

void tl_predictor_take_geometry(tl_predictor *predictor, uint64_t hash, Tl__Shape *shape)
{
    tl_scenery_take_geometry(&predictor->scenery, hash, shape);
}

/* A frame */

static void prophesy(tl_predictor *predictor)
{
    const tl_forecast *forecast = &predictor->forecast;
    prophecy *said = &predictor->prophecies[forecast->tick % REMEMBERED_TICKS];
    /* A place is free once the server has spoken of its tick. */
    if (said->tick > predictor->newest_tick || forecast->tick <= predictor->newest_tick)
        return;
    *said = (prophecy){.tick = forecast->tick};
    for (size_t i = 0; i < forecast->body_count; i++) {
        said->ids[i] = forecast->bodies[i].id;
        memcpy(said->positions[i], forecast->bodies[i].state.position, sizeof said->positions[i]);
    }
}

static void run_to_present(tl_predictor *predictor, bool is_final)
{
    tl_forecast *forecast = &predictor->forecast;
    double end = fmin(predictor->present, (double)predictor->basis_tick + horizon_of(predictor));
    while (forecast->body_count > 0 && (double)forecast->tick + 1 <= end) {
        tl_forecast_step(forecast, predictor->actions, predictor->action_count);
        if (is_final)
            prophesy(predictor);
    }
}

static void rewind_to_news(tl_predictor *predictor, tl_client *client)
{
    tl_forecast_free(&predictor->forecast);
    tl__own_state__free_unpacked(predictor->basis, NULL);
    const Tl__OwnState *own = predictor->basis = predictor->news;
    predictor->news = NULL;
    predictor->basis_tick = predictor->newest_tick;
    size_t done = 0;
    while (done < predictor->action_count && predictor->actions[done]->number <= own->action)
        done++;
    drop_actions(predictor, done);

    const Tl__Scene *setting = predictor->setting;
    /* The next state may be as long in coming as this one is old. */
    double seconds = 2 * fmax(1, predictor->present - (double)predictor->basis_tick) / setting->rate;
    tl_casting casting = {own, predictor->basis_tick, seconds, setting->potentials, setting->n_potentials};
    tl_excerpt_body cast[TL_MAX_CAST];
    size_t count = tl_scenery_cast(&predictor->scenery, client, &casting, cast);
    tl_model *model = count == 0
                          ? NULL
                          : tl_model_create_excerpt(predictor->empty_world, setting->potentials, setting->n_potentials,
                                                    casting.tick - own->still_ticks, cast, count);
    for (size_t i = 0; model && i < own->n_joints; i++)
        tl_excerpt_add_joint(model, own->joints[i], cast, count);
    predictor->forecast = tl_forecast_start(model, &casting, cast, count);
}

static tl_kinematics between_ticks(const tl_predictor *predictor, const tl_forecast_body *body)
{
    double share = fmax(0, fmin(predictor->present - (double)predictor->forecast.tick, 1));
    return tl_blend(&body->before, &body->state, share);
}

static tl_kinematics as_drawn(const tl_predictor *predictor, size_t index)
{
    tl_kinematics state = between_ticks(predictor, &predictor->forecast.bodies[index]);
    const tl_kinematics *offset = &predictor->offsets[index];
    for (int i = 0; i < 3; i++)
        state.position[i] += offset->position[i];
    tl_compose_turns(offset->rotation, state.rotation, state.rotation);
    return state;
}

/* What keeps a body where it was drawn, unless it has been put somewhere else. */
static tl_kinematics offset_between(const tl_kinematics *drawn, const tl_kinematics *state, double seconds)
{
    tl_kinematics offset = no_offset;
    double explained = (tl_norm(drawn->velocity) + tl_norm(state->velocity)) * seconds;
    if (!(tl_separation(drawn->position, state->position) <= snap_distance + explained))
        return offset;
    for (int i = 0; i < 3; i++)
        offset.position[i] = drawn->position[i] - state->position[i];
    const double *q = state->rotation;
    tl_compose_turns(drawn->rotation, (double[]){-q[0], -q[1], -q[2], q[3]}, offset.rotation);
    return offset;
}

static void correct(tl_predictor *predictor, tl_client *client)
{
    tl_forecast *forecast = &predictor->forecast;
    uint32_t ids[TL_MAX_OWN_BODIES] = {0};
    tl_kinematics drawn[TL_MAX_OWN_BODIES] = {0};
    run_to_present(predictor, false);
    for (size_t i = 0; i < forecast->body_count; i++) {
        ids[i] = forecast->bodies[i].id;
        drawn[i] = as_drawn(predictor, i);
    }
    double last_known = (double)predictor->basis_tick;

    rewind_to_news(predictor, client);
    run_to_present(predictor, true);
    const tl_mirror *mirror = &client->mirror;
    for (size_t i = 0; i < forecast->body_count; i++) {
        uint32_t id = forecast->bodies[i].id;
        tl_kinematics was;
        double since = tl_track_read(mirror, tl_mirror_body_at(mirror, tl_mirror_find_id(mirror, id)), &was);
        for (size_t n = 0; n < TL_MAX_OWN_BODIES; n++) {
            if (ids[n] == id) {
                was = drawn[n];
                since = last_known;
            }
        }
        tl_kinematics state = between_ticks(predictor, &forecast->bodies[i]);
        double seconds = (predictor->present - since) / predictor->setting->rate;
        predictor->offsets[i] = offset_between(&was, &state, seconds);
    }
}

void tl_predictor_advance(tl_predictor *predictor, tl_client *client, double present, double now)
{
    double left = exp(-fmax(0, now - predictor->time) / fade_seconds);
    for (size_t i = 0; i < predictor->forecast.body_count; i++)
        predictor->offsets[i] = tl_blend(&no_offset, &predictor->offsets[i], left); /* It keeps the rotation's sign. */
    predictor->present = present;
    predictor->time = now;
    if (predictor->news)
        correct(predictor, client);
    else if ((double)client->mirror.tick > (double)predictor->basis_tick + horizon_of(predictor))
        tl_forecast_free(&predictor->forecast);
    else
        run_to_present(predictor, true);
}

/* Reading */

bool tl_predictor_read(const tl_predictor *predictor, uint32_t id, tl_kinematics *state, uint64_t *tick)
{
    const tl_forecast_body *body = tl_forecast_find(&predictor->forecast, id);
    if (!body)
        return false;
    *state = body->state;
    *tick = predictor->forecast.tick;
    return true;
}

bool tl_predictor_draw(const tl_predictor *predictor, uint32_t id, tl_kinematics *state, uint64_t *tick)
{
    const tl_forecast_body *body = tl_forecast_find(&predictor->forecast, id);
    if (!body)
        return false;
    *state = as_drawn(predictor, (size_t)(body - predictor->forecast.bodies));
    *tick = predictor->forecast.tick - (predictor->forecast.tick > predictor->basis_tick);
    return true;
}

void tl_predictor_report(const tl_predictor *predictor, tl_client_statistics *statistics)
{
    statistics->prediction_error = predictor->error;
    statistics->peak_prediction_error = fmax(predictor->peaks[0], predictor->peaks[1]);
}
