/* A hall that plays a recording: its speed, its pauses and its seeking. */
#include <inttypes.h>
#include <math.h>

#include "internal.h"
#include "proto/fields.h"

static const double least_speed = 0.01, most_speed = 16;
static const double longest_turn = 0.02; /* s. A machine that cannot reach the speed plays as fast as it can. */

/* It waits for an audience. */
static bool is_running(const tl_hall *hall)
{
    return !hall->state.paused && hall->state.clients > 0 && !hall->is_loading && !hall->projector->must_seek;
}

static void start_clock(tl_hall *hall, double now)
{
    hall->schedule = (tl_schedule){.start = now, .rate = hall->state.rate * hall->projector->state.speed, .run = 1};
}

void tl_playback_furnish(tl_hall *hall, const tl_reel *playback)
{
    if (!hall->projector) {
        hall->projector = tl_allocate(1, sizeof *hall->projector);
        hall->state.playback = &hall->projector->state;
        hall->state.lockstep = true;
        tl__playback__init(hall->state.playback);
        TL_GIVE(*hall->state.playback, first_tick, playback->first_tick);
        TL_GIVE(*hall->state.playback, last_tick, playback->last_tick);
        TL_GIVE(*hall->state.playback, speed, 1);
    }
    start_clock(hall, tl_lobby_now(hall->lobby));
}

double tl_playback_deadline(const tl_hall *hall)
{
    if (hall->projector->must_seek && !hall->is_loading)
        return 0;
    return is_running(hall) ? tl_schedule_deadline(&hall->schedule) : INFINITY;
}

/* Of the places that are asked for during a load, only the last is gone to. */
static void wish_for(tl_hall *hall, uint64_t tick)
{
    hall->projector->must_seek = true;
    hall->projector->wanted_tick = hall->state.tick = tick;
}

static void seek(tl_hall *hall)
{
    Tl__CreateRoom order = *hall->order;
    TL_GIVE(order, from, hall->projector->wanted_tick);
    hall->projector->must_seek = false;
    tl_load_room(hall, &order, NULL, 0);
}

void tl_playback_plan(tl_hall *hall, double now)
{
    tl_projector *projector = hall->projector;
    if (projector->must_seek && !hall->is_loading)
        seek(hall);
    if (!is_running(hall))
        start_clock(hall, now);
    projector->cue = TL_CUE_TURN;
    for (projector->steps_due = 0; tl_schedule_take(&hall->schedule, now);)
        projector->steps_due++;
}

void tl_playback_run(tl_hall *hall)
{
    tl_projector *projector = hall->projector;
    const tl_reel *playback = hall->opened.playback;
    double now = hall->turn.started;
    tl_server_run_lockstep(hall->server, now);
    while (projector->steps_due > 0 && tl_lobby_now(hall->lobby) < now + longest_turn) {
        tl_room_turn turn;
        projector->cue = playback->next(playback->context, &turn, &projector->error);
        if (projector->cue != TL_CUE_TURN)
            return;
        projector->steps_due -= turn.is_step;
        /* So that the clients get the state after the last step of a turn, rather than the first. */
        tl_server_play(hall->server, &turn, projector->steps_due == 0 ? now : 0);
    }
}

void tl_playback_conclude(tl_hall *hall)
{
    const tl_projector *projector = hall->projector;
    if (projector->must_seek || hall->is_loading || hall->successor.room)
        return;
    hall->state.tick = tl_room_tick(hall->opened.room);
    hall->state.paused |= projector->cue == TL_CUE_END || projector->cue == TL_CUE_FAILURE;
    if (projector->cue == TL_CUE_STATE)
        wish_for(hall, hall->opened.playback->state_tick);
    if (projector->cue == TL_CUE_FAILURE)
        tl_lobby_log(hall->lobby, TL_LOG_ERROR, hall->state.name, "the recording %s", projector->error.message);
}

bool tl_playback_steer(tl_hall *hall, const Tl__PlayRoom *play, tl_error *error)
{
    Tl__Playback *state = hall->state.playback;
    if (!state)
        return tl_fail(error, "room \"%s\" plays no recording", hall->state.name);
    if (play->has_speed && !(play->speed >= least_speed && play->speed <= most_speed))
        return tl_fail(error, "the speed is from %g to %g, not %g", least_speed, most_speed, play->speed);
    if (play->has_tick && (play->tick < state->first_tick || play->tick > state->last_tick))
        return tl_fail(error, "the run has the ticks from %" PRIu64 " to %" PRIu64, state->first_tick,
                       state->last_tick);
    state->speed = play->has_speed ? play->speed : state->speed;
    if (play->has_tick)
        wish_for(hall, play->tick);
    start_clock(hall, tl_lobby_now(hall->lobby));
    hall->lobby->deadline = 0;
    return true;
}
