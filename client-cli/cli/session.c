#include "session.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "wire/udp.h"

enum { SECONDS_TO_OBEY_A_SIGNAL = 5 };

/* A signal that arrives just before a wait does not cut it short, so no wait is longer than this. */
static const double LONGEST_WAIT = 0.1;

static volatile sig_atomic_t stop_signal;

static void note_signal(int number)
{
    if (stop_signal)
        return;
    stop_signal = number;
    /* A write to a pipe that nobody reads would otherwise keep the process for ever. */
    alarm(SECONDS_TO_OBEY_A_SIGNAL);
}

void tl_catch_signals(void)
{
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGPIPE, &action, NULL);
}

bool tl_interrupted(void)
{
    return stop_signal != 0;
}

void tl_obey_signal(void)
{
    if (!stop_signal)
        return;
    signal(stop_signal, SIG_DFL);
    raise(stop_signal);
}

bool tl_session_open(tl_session *session, tl_cli *cli, tl_client_options options)
{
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
    if (!caller->name && !caller->seat && caller->role == TL_CLIENT_GRANTED_ROLE) {
        if (!tl_session_visit(session, cli))
            return false;
        if (tl_client_self(session->client).role != TL_CLIENT_PLAYER)
            return true;
        tl_session_leave(session);
    }
    return tl_session_open(session, cli, (tl_client_options){0});
}

void tl_session_limit(tl_session *session, double seconds)
{
    session->deadline = tl_now() + seconds;
}

bool tl_session_has_stopped(const tl_session *session)
{
    return session->over || stop_signal || session->cli->output_error || session->status != TL_EXIT_DONE;
}

static bool note_end(tl_session *session, const tl_client_event *event)
{
    session->over = true;
    session->last = *event;
    bool has_finished = event->ending && strcmp(event->ending->cause, "finished") == 0;
    if (event->kind == TL_CLIENT_FAILED || !(session->endless || (session->may_finish && has_finished)))
        tl_session_fail(session, event->text);
    return false;
}

bool tl_session_next(tl_session *session, tl_client_event *event)
{
    for (;;) {
        double time_left = session->deadline - tl_now();
        if (time_left <= 0 || tl_session_has_stopped(session))
            return false;
        if (tl_client_poll(session->client, event))
            break;
        tl_client_wait(session->client, fmin(time_left, LONGEST_WAIT));
    }
    if (event->kind == TL_CLIENT_LEFT || event->kind == TL_CLIENT_FAILED)
        return note_end(session, event);
    if (event->kind == TL_CLIENT_RESET && session->joined && !session->endless)
        return tl_session_fail(session, "the room has started over");
    return true;
}

bool tl_session_await_answer(tl_session *session, tl_client_input query, tl_client_event *event)
{
    if (!query)
        return tl_session_fail(session, tl_client_error(session->client));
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
    if (!input)
        return tl_session_fail(session, tl_client_error(session->client));
    *applied = (tl_client_event){0};
    tl_client_event event;
    while (tl_session_next(session, &event)) {
        if (event.kind == TL_CLIENT_REFUSED)
            return tl_session_fail(session, tl_keys_blame(keys, prefix, event.key, event.text).message);
        if (event.kind == TL_CLIENT_APPLIED)
            *applied = event;
        if (applied->input && tl_client_tick(session->client) > applied->tick)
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
    if (!session->over)
        say_goodbye(session->client);
    else if (session->endless && !session->may_finish && session->status == TL_EXIT_DONE)
        tl_cli_fail(session->cli, "%s", session->last.text); /* A note of why the output stops. */
    tl_client_close(session->client);
    if (stop_signal == SIGPIPE || !session->endless)
        tl_obey_signal();
    return session->status;
}
