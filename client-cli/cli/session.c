#include "session.h"

#include <math.h>
#include <string.h>

#include "proto/clock.h"
#include "signals.h"

/* A signal that arrives just before a wait does not cut it short, so no wait is longer than this. */
static const double LONGEST_WAIT = 0.1;

static bool borrow(tl_session *session, tl_cli *cli, const tl_client_options *options)
{
    const tl_caller *caller = cli->program->context;
    tl_session *lender = caller->shell;
    *session = (tl_session){
        .cli = cli, .client = lender->client, .deadline = INFINITY, .outlasts_room = options->lobby, .lender = lender};
    const char *room = tl_client_room_name(session->client);
    if (lender->over)
        return tl_session_fail(session, lender->last.text);
    if (options->lobby)
        return true;
    if (!*room)
        return tl_session_fail(session, "this shell is in the lobby, which has no world");
    if (caller->room && strcmp(caller->room, room) != 0)
        return tl_session_fail(session, "a shell stays in its room; --room is only for the commands about rooms");
    if (options->interest.radius != 0 || options->interest.budget != 0 || options->plain)
        return tl_session_fail(session, "a shell sees the whole world; --radius, --budget and --plain do not apply");
    for (tl_client_event event; !lender->has_world;)
        if (!tl_session_next(session, &event))
            return false;
    return session->joined = true;
}

bool tl_session_open(tl_session *session, tl_cli *cli, tl_client_options options)
{
    if (((const tl_caller *)cli->program->context)->shell)
        return borrow(session, cli, &options);
    tl_server_name server = tl_server_name_of(cli);
    options = tl_options_of(cli, options);
    if (options.lobby)
        options.room = NULL;
    *session = (tl_session){.cli = cli, .client = tl_client_open(server.text, &options), .deadline = INFINITY};
    tl_catch_signals();

    tl_client_event event;
    while (tl_session_next(session, &event))
        if (event.kind == TL_CLIENT_SNAPSHOT || event.kind == TL_CLIENT_ADMITTED)
            return session->joined = true;
    return false;
}

bool tl_session_visit(tl_session *session, tl_cli *cli)
{
    return tl_session_open(session, cli, (tl_client_options){.visitor = true});
}

/* Only the server reads a token, so it takes a visit to learn the role. */
bool tl_session_act(tl_session *session, tl_cli *cli)
{
    const tl_caller *caller = cli->program->context;
    if (!caller->shell && !caller->name && !caller->seat && caller->role == TL_CLIENT_GRANTED_ROLE) {
        if (!tl_session_visit(session, cli))
            return false;
        if (tl_client_self(session->client).role != TL_CLIENT_PLAYER)
            return true;
        tl_session_leave(session);
    }
    return tl_session_open(session, cli, (tl_client_options){0}) &&
           (caller->shell || !tl_client_is_lockstep(session->client) ||
            tl_session_fail(
                session, "the room is in lockstep, where a player's command waits for its step; use thrustline shell"));
}

void tl_session_limit(tl_session *session, double seconds)
{
    session->deadline = tl_now() + seconds;
}

bool tl_session_has_stopped(const tl_session *session)
{
    return session->over || tl_interrupted() || session->cli->output_error || session->status != TL_EXIT_DONE;
}

static void note_end(tl_session *session, const tl_client_event *event)
{
    session->over = true;
    session->last = *event;
    bool has_finished = event->ending && strcmp(event->ending->cause, "finished") == 0;
    bool is_expected = session->endless || (session->may_finish && has_finished) || session->outlasts_room;
    if (event->kind == TL_CLIENT_FAILED || !is_expected)
        tl_session_fail(session, event->text);
    if (session->lender) {
        session->lender->over = true;
        session->lender->last = *event;
        session->lender->status = session->status;
    }
}

/* Whether there is an event for the command. */
static bool poll_session(tl_session *session, tl_client_event *event)
{
    tl_session *owner = session->lender ? session->lender : session;
    while (tl_client_poll(session->client, event)) {
        if (event->kind == TL_CLIENT_SNAPSHOT || event->kind == TL_CLIENT_RESET)
            owner->has_world = event->kind == TL_CLIENT_SNAPSHOT;
        owner->resets += event->kind == TL_CLIENT_RESET;
        if (event->kind == TL_CLIENT_LEFT || event->kind == TL_CLIENT_FAILED) {
            note_end(session, event);
            return false;
        }
        if (event->input == 0 || event->input >= session->first_input)
            return true;
    }
    return false;
}

bool tl_session_next(tl_session *session, tl_client_event *event)
{
    for (;;) {
        double time_left = session->deadline - tl_now();
        if (time_left <= 0 || tl_session_has_stopped(session))
            return false;
        if (poll_session(session, event))
            break;
        if (!session->over)
            tl_client_wait(session->client, fmin(time_left, LONGEST_WAIT));
    }
    if (event->kind == TL_CLIENT_RESET && session->joined && !session->endless)
        return tl_session_fail(session, "the room has started over");
    return true;
}

bool tl_session_serve(tl_session *session)
{
    for (tl_client_event event; !tl_session_has_stopped(session) && poll_session(session, &event);)
        if (event.kind == TL_CLIENT_REFUSED)
            tl_cli_fail(session->cli, "%s", event.text);
    return !tl_session_has_stopped(session);
}

bool tl_session_expect(tl_session *session, tl_client_input input)
{
    session->first_input = input;
    return input != 0 || tl_session_fail(session, tl_client_error(session->client));
}

bool tl_session_defers(const tl_session *session)
{
    return session->lender && tl_client_is_lockstep(session->client);
}

bool tl_session_await_answer(tl_session *session, tl_client_input query, tl_client_event *event)
{
    if (!tl_session_expect(session, query))
        return false;
    while (tl_session_next(session, event)) {
        if (event->kind == TL_CLIENT_REFUSED)
            return tl_session_fail(session, event->text);
        if (event->kind == TL_CLIENT_ANSWER || event->kind == TL_CLIENT_RESPONSE)
            return true;
    }
    return false;
}

bool tl_session_await_applied(tl_session *session, tl_client_input input, const tl_keys *keys, const char *prefix,
                              tl_client_event *applied)
{
    if (!tl_session_expect(session, input) || tl_session_defers(session))
        return false;
    *applied = (tl_client_event){0};
    tl_client_event event;
    while (tl_session_next(session, &event)) {
        if (event.kind == TL_CLIENT_REFUSED)
            return tl_session_fail(session, tl_keys_blame(keys, prefix, event.key, event.text).message);
        if (event.kind == TL_CLIENT_APPLIED)
            *applied = event;
        /* In lockstep, a visitor's command needs no tick, and the state comes with the receipt. */
        if (applied->input &&
            (tl_client_is_lockstep(session->client) || tl_client_tick(session->client) > applied->tick))
            return true;
    }
    return false;
}

bool tl_session_fail(tl_session *session, const char *message)
{
    session->status = tl_cli_fail(session->cli, "%s", message);
    return false;
}

/* Waiting for the server's answer means that the next command finds the body free. */
static void say_goodbye(tl_client *client)
{
    tl_client_leave(client);
    for (;;) {
        tl_client_event event;
        if (!tl_client_poll(client, &event))
            tl_client_wait(client, LONGEST_WAIT);
        else if (event.kind == TL_CLIENT_LEFT || event.kind == TL_CLIENT_FAILED)
            return;
    }
}

int tl_session_leave(tl_session *session)
{
    if (session->over && session->endless && !session->may_finish && session->status == TL_EXIT_DONE)
        tl_cli_fail(session->cli, "%s", session->last.text); /* A note of why the output stops. */
    if (session->lender)
        return session->status;
    if (!session->over)
        say_goodbye(session->client);
    tl_client_close(session->client);
    if (tl_pipe_has_broken() || !session->endless)
        tl_obey_signal();
    return session->status;
}
