/* A room that steps when its players have all asked it to. */
#include <math.h>

#include "state.h"

/* Those who are not waiting for a step follow the room no faster than this. */
static const double onlookers_interval = 0.014; /* s. Ticks at 60 Hz fit, even when they come unevenly. */
enum { MAX_ONLOOKERS_BACKLOG = 16 << 10 };

static bool is_stepper(const tl_session *session)
{
    return session->state == TL_SESSION_PLAYING && !session->self->visitor && session->self->role >= TL__ROLE__PLAYER;
}

static bool is_ready(const tl_session *session)
{
    return session->pacing.ticks_left > 0 && tl_controls_have_arrived(&session->controls);
}

void tl_session_enter_lockstep(tl_session *session)
{
    tl_shipment_use(&session->shipment, tl_changes_catalog(session->stage->changes));
    session->questions.is_unmetered = session->controls.in_lockstep = true;
    if (is_stepper(session))
        session->controls.last_due = 0;
}

void tl_session_take_step(tl_session *session, const Tl__Step *step)
{
    tl_pacing *pacing = &session->pacing;
    if (step->number <= pacing->asked || pacing->ticks_left > 0 || !is_stepper(session))
        return;
    pacing->asked = step->number;
    pacing->ticks_left = step->ticks > 0 ? step->ticks : 1;
    pacing->is_stalled = false;
    session->controls.last_due = step->action;
}

/* Deciding */

typedef struct roll_call {
    size_t players, ready, awaited;
    bool has_chores; /* Something is to be done that need not wait for a step. */
} roll_call;

static roll_call call_the_roll(const tl_server *server)
{
    roll_call roll = {.has_chores = server->has_newcomers || server->input_count > 0};
    for (size_t i = 0; i < server->session_count; i++) {
        const tl_session *session = server->sessions[i];
        if (is_stepper(session)) {
            roll.players++;
            roll.ready += is_ready(session);
            roll.awaited += !is_ready(session) && !session->pacing.is_stalled;
        } else if (session->state == TL_SESSION_PLAYING) {
            roll.has_chores |= tl_controls_can_start(&session->controls);
        } else {
            roll.has_chores |= session->player != 0;
        }
    }
    return roll;
}

static bool may_step(const tl_server *server, roll_call roll)
{
    const tl_room *room = server->stage.room;
    return roll.ready > 0 && !tl_room_is_paused(room) &&
           (server->has_gathered || roll.players >= server->lockstep.players);
}

double tl_server_lockstep_deadline(const tl_server *server)
{
    roll_call roll = call_the_roll(server);
    if (roll.has_chores || (may_step(server, roll) && (roll.awaited == 0 || server->patience_ends == 0)))
        return 0;
    return may_step(server, roll) ? server->patience_ends : INFINITY;
}

/* One who has kept the others waiting is not waited for again, until it next asks for a step. */
static bool is_step_due(tl_server *server, roll_call roll, double now)
{
    if (!may_step(server, roll) || roll.awaited == 0) {
        server->patience_ends = 0;
        return may_step(server, roll);
    }
    if (server->patience_ends == 0)
        server->patience_ends = now + server->lockstep.timeout;
    if (now < server->patience_ends)
        return false;
    server->patience_ends = 0;
    for (size_t i = 0; i < server->session_count; i++)
        server->sessions[i]->pacing.is_stalled = !is_ready(server->sessions[i]);
    return true;
}

/* Doing */

static void send_state(tl_session *session, double now)
{
    const tl_stage *stage = session->stage;
    tl_pacing *pacing = &session->pacing;
    Tl__ExactState header = TL__EXACT_STATE__INIT;
    TL_PUT(header, tick, tl_room_tick(stage->room));
    TL_PUT(header, step, pacing->ticks_left == 0 ? pacing->asked : 0);
    header.receipt = session->controls.receipt_wanted ? &session->controls.receipt : NULL;
    tl_exact_feed_send(&pacing->feed, stage->changes, tl_room_sight(stage->room, session->self), &header,
                       &session->link);
    session->controls.receipt_wanted = false;
    pacing->next_sending = now + onlookers_interval;
}

void tl_session_look_on(tl_session *session, double now)
{
    const tl_pacing *pacing = &session->pacing;
    if (pacing->ticks_left == 0 && now >= pacing->next_sending &&
        tl_exact_feed_is_behind(&pacing->feed, session->stage->changes) &&
        session->link.backlog(session->link.peer, TL_CHANNEL_DESCRIPTIONS) < MAX_ONLOOKERS_BACKLOG)
        send_state(session, now);
}

/* A player's actions wait for its step, so that what they do never depends on when they came. */
static bool acts_in(const tl_session *session, bool is_step)
{
    return session->state == TL_SESSION_PLAYING && (is_step || !is_stepper(session));
}

static void gather_all(tl_server *server, bool is_step)
{
    for (size_t i = 0; i < server->session_count; i++) {
        tl_session *session = server->sessions[i];
        tl_pacing *pacing = &session->pacing;
        pacing->acts = acts_in(session, is_step);
        pacing->pays = is_step && is_stepper(session) && is_ready(session);
        if (pacing->acts && !(is_stepper(session) && pacing->is_stalled))
            session->controls.last_heard = tl_room_tick(server->stage.room);
        if (pacing->acts || session->state == TL_SESSION_DISMISSED)
            tl_gather_inputs(server, session);
    }
}

static void report_to(tl_session *session, uint64_t tick, double now)
{
    tl_pacing *pacing = &session->pacing;
    if (pacing->acts)
        tl_controls_settle(&session->controls, tick);
    tl_session_send_news(session);
    session->stage->has_questions |= session->questions.waiting.first != NULL;
    bool is_over = tl_room_ending(session->stage->room) != NULL;
    pacing->ticks_left = is_over ? 0 : pacing->ticks_left - pacing->pays;
    /* Within a step, a client may be holding actions back until it has a receipt for the earlier ones. */
    if (is_over || (pacing->pays && !is_ready(session)))
        send_state(session, now);
    else
        tl_session_look_on(session, now);
}

static void run_and_report(tl_server *server, bool is_step, double now)
{
    uint64_t tick = tl_room_tick(server->stage.room);
    tl_run_inputs(server, is_step ? tl_room_step : tl_room_pass);
    tl_changes_follow(server->stage.changes);
    for (size_t i = 0; i < server->session_count; i++)
        if (server->sessions[i]->state == TL_SESSION_PLAYING)
            report_to(server->sessions[i], tick, now);
}

bool tl_server_run_lockstep(tl_server *server, double now)
{
    roll_call roll = call_the_roll(server);
    bool is_step = !roll.has_chores && is_step_due(server, roll, now);
    if (!is_step && !roll.has_chores)
        return false;
    server->has_gathered |= is_step;
    tl_add_joins(server);
    gather_all(server, is_step);
    run_and_report(server, is_step, now);
    return true;
}

void tl_server_play(tl_server *server, const tl_room_turn *turn, double now)
{
    for (size_t i = 0; i < server->session_count; i++)
        server->sessions[i]->pacing.acts = false;
    for (const tl_room_input *input = turn->inputs; input < turn->inputs + turn->count; input++)
        tl_add_input(server, input->player, input->command, (tl_origin){0});
    run_and_report(server, turn->is_step, now);
}
