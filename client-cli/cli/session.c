#include "session.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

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

static double monotonic_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool tl_session_join(tl_session *session, tl_cli *cli)
{
    return tl_session_join_with(session, cli, NULL);
}

bool tl_session_join_with(tl_session *session, tl_cli *cli, const tl_client_options *options)
{
    tl_server_name server = tl_server_name_of(cli);
    tl_client_options chosen = tl_options_of(cli, options ? *options : (tl_client_options){0});
    *session = (tl_session){.cli = cli, .client = tl_client_open(server.text, &chosen), .deadline = INFINITY};
    tl_catch_signals();

    tl_client_event event;
    while (tl_session_next(session, &event))
        if (event.kind == TL_CLIENT_SNAPSHOT)
            return true;
    return false;
}

void tl_session_limit(tl_session *session, double seconds)
{
    session->deadline = monotonic_seconds() + seconds;
}

bool tl_session_next(tl_session *session, tl_client_event *event)
{
    for (;;) {
        double time_left = session->deadline - monotonic_seconds();
        if (time_left <= 0 || stop_signal || session->cli->output_error || session->status != TL_EXIT_DONE)
            return false;
        if (tl_client_poll(session->client, event))
            break;
        tl_client_wait(session->client, fmin(time_left, LONGEST_WAIT));
    }
    session->lost = event->kind == TL_CLIENT_FAILED;
    return !session->lost || tl_session_fail(session, event->text);
}

bool tl_session_await_answer(tl_session *session, tl_client_input query, tl_client_event *event)
{
    if (!query)
        return tl_session_fail(session, tl_client_error(session->client));
    while (tl_session_next(session, event)) {
        if (event->kind == TL_CLIENT_REFUSED)
            return tl_session_fail(session, event->text);
        if (event->kind == TL_CLIENT_ANSWER)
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
    if (!session->lost)
        say_goodbye(session->client);
    tl_client_close(session->client);
    if (stop_signal == SIGPIPE || !session->endless)
        tl_obey_signal();
    return session->status;
}
