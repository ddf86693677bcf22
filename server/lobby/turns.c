/* A room's turn: its tick, if one is due, and its clients' queries. */
#include <math.h>

#include "internal.h"
#include "room/game.h"

static const double upkeep_interval = 0.025, idle_interval = 0.5;
static const double lockstep_slice = 0.001; /* s, after which a room in lockstep lets others have a turn. */
static const double query_share = 0.25;     /* Of the time from one tick to the next. */
static const double log_lines_a_second = 20, log_lines_at_once = 200;

/* About an interval after the last turn, and together with other rooms, as each deadline costs a pass over them all. */
static double next_beat(const tl_hall *hall, double interval)
{
    return round(hall->turn.started / interval + 1) * interval;
}

static double lockstep_deadline(const tl_hall *hall)
{
    if (hall->successor.room || hall->must_set_pace || tl_server_has_questions(hall->server))
        return 0;
    return fmin(tl_server_lockstep_deadline(hall->server),
                next_beat(hall, hall->state.clients > 0 ? upkeep_interval : idle_interval));
}

double tl_turn_deadline(const tl_hall *hall)
{
    if (hall->is_lent || !hall->server)
        return INFINITY;
    if (hall->state.lockstep)
        return fmin(lockstep_deadline(hall), hall->projector ? tl_playback_deadline(hall) : INFINITY);
    double deadline = tl_schedule_deadline(&hall->schedule);
    if (hall->state.clients == 0)
        return deadline;
    if (hall->turn.query_time > 0 && tl_server_has_questions(hall->server))
        return 0;
    return hall->schedule.rate * upkeep_interval < 1 ? fmin(deadline, next_beat(hall, upkeep_interval)) : deadline;
}

/* In the job */

static void start_over(tl_hall *hall)
{
    const tl_room_source *source = &hall->lobby->options.source;
    tl_server_replace_room(hall->server, hall->turn.successor.room);
    source->close(source->context, hall->opened);
    hall->opened = hall->turn.successor;
}

static void answer_queries(tl_hall *hall)
{
    if (!tl_server_has_questions(hall->server))
        return;
    for (double start = tl_lobby_now(hall->lobby); hall->turn.query_time > 0 && tl_server_answer(hall->server);) {
        double end = tl_lobby_now(hall->lobby);
        hall->turn.query_time -= end - start;
        start = end;
    }
}

/* A step with events ends the turn, as the rules' log is read from them. */
static void run_lockstep(tl_hall *hall)
{
    size_t events = 0;
    double now = hall->turn.started;
    while (events == 0 && !tl_room_ending(hall->opened.room) && now < hall->turn.started + lockstep_slice &&
           tl_server_run_lockstep(hall->server, now)) {
        hall->turn.ticks = true;
        tl_room_events(hall->opened.room, &events);
        now = tl_lobby_now(hall->lobby);
    }
}

static void take_turn(tl_job *job)
{
    tl_hall *hall = (tl_hall *)job;
    if (hall->turn.successor.room)
        start_over(hall);
    if (hall->turn.sets_pace)
        tl_server_set_paused(hall->server, hall->turn.paused);
    if (hall->opened.playback)
        tl_playback_run(hall);
    else if (hall->order->lockstep)
        run_lockstep(hall);
    else if (hall->turn.ticks)
        tl_server_tick(hall->server, hall->turn.started);
    if (!hall->turn.ticks)
        tl_room_idle(hall->opened.room);
    tl_server_upkeep(hall->server, hall->turn.started);
    answer_queries(hall);
}

/* Afterward */

static void pass_on_logs(tl_hall *hall)
{
    hall->log_debt = fmax(hall->log_debt - log_lines_a_second * (hall->turn.started - hall->logged_at), 0);
    hall->logged_at = hall->turn.started;
    size_t count;
    const Tl__Event *events = tl_room_events(hall->opened.room, &count);
    for (size_t i = 0; i < count && hall->log_debt < log_lines_at_once; i++) {
        if (events[i].kind != TL__EVENT__KIND__LOG)
            continue;
        bool is_last = ++hall->log_debt >= log_lines_at_once;
        tl_lobby_log(hall->lobby, TL_LOG_INFO, hall->state.name, "%s%s", events[i].text,
                     is_last ? " (it prints too much, so some lines are left out)" : "");
    }
}

static void update_state(tl_hall *hall)
{
    const tl_room *room = hall->opened.room;
    Tl__RoomState *state = &hall->state;
    state->tick = tl_room_tick(room);
    state->paused = hall->must_set_pace ? state->paused : tl_room_is_paused(room);
    state->seated = 0;
    const tl_player *player;
    for (size_t i = 0; state->seats > 0 && (player = tl_room_player_at(room, i)); i++)
        state->seated += player->seat != NULL;
}

static void note_tick(tl_hall *hall)
{
    tl_lobby *lobby = hall->lobby;
    double next_due = tl_schedule_deadline(&hall->schedule);
    lobby->unsent = tl_reserve(lobby->unsent, &lobby->unsent_capacity, lobby->unsent_count + 1, sizeof *lobby->unsent);
    lobby->unsent[lobby->unsent_count++] = (tl_unsent_tick){hall->turn.started, next_due};
    hall->state.late_ticks += tl_lobby_now(lobby) > next_due;
}

static void end_turn(tl_job *job)
{
    tl_hall *hall = (tl_hall *)job;
    hall->is_lent = false;
    hall->lobby->has_unsent = true;
    if (hall->projector)
        tl_playback_conclude(hall);
    /* A room that has been closed or reset meanwhile has no more say. */
    bool counts = hall->turn.ticks && !hall->state.ending && !hall->successor.room;
    if (counts && !hall->state.lockstep)
        note_tick(hall);
    if (counts) {
        update_state(hall);
        pass_on_logs(hall);
    }
    if (counts && tl_room_ending(hall->opened.room))
        tl_hall_end(hall, tl_room_ending(hall->opened.room));
    else
        tl_hall_tend(hall);
}

/* Before */

/* Returns whether a tick is due. */
static bool plan_tick(tl_hall *hall, double now)
{
    uint64_t dropped = hall->schedule.dropped;
    if (!tl_schedule_take(&hall->schedule, now))
        return false;
    hall->lobby->ticks.dropped += hall->schedule.dropped - dropped;
    hall->turn.query_time = fmin(hall->turn.query_time, 0) + query_share / hall->schedule.rate;
    return true;
}

static void plan_turn(tl_hall *hall, double now)
{
    tl_turn *turn = &hall->turn;
    *turn = (tl_turn){.started = now, .query_time = hall->state.lockstep ? lockstep_slice : turn->query_time};
    turn->ticks = !hall->state.lockstep && plan_tick(hall, now);
    if (!turn->ticks && !hall->state.lockstep)
        return;
    turn->successor = hall->successor;
    turn->sets_pace = hall->must_set_pace && !hall->projector;
    turn->paused = hall->state.paused;
    hall->successor = (tl_opened_room){0};
    hall->must_set_pace = false;
}

static void lend(tl_hall *hall)
{
    for (tl_guest *guest = TAILQ_FIRST(&hall->guests); guest; guest = TAILQ_NEXT(guest, in_hall))
        for (tl_channel channel = 0; channel < TL_CHANNEL_COUNT; channel++)
            guest->backlogs[channel] = guest->link.backlog(guest->link.peer, channel);
    hall->is_lent = true;
    hall->job = (tl_job){.run = take_turn, .finish = end_turn};
    tl_lobby_submit(hall->lobby, &hall->job);
}

void tl_turn_start(tl_hall *hall, double now)
{
    plan_turn(hall, now);
    if (hall->projector)
        tl_playback_plan(hall, now);
    if (hall->lobby->hall_count > 1) {
        lend(hall);
        return;
    }
    /* A room that is alone can delay no other, and is spared the mail. */
    take_turn(&hall->job);
    end_turn(&hall->job);
}
