#include "signals.h"

#include <signal.h>
#include <unistd.h>

enum { SECONDS_TO_OBEY_A_SIGNAL = 5 };

/* A handler takes no argument of ours, so this has to be global. */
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

static void note_interrupt(int number)
{
    if (!stop_signal)
        stop_signal = number;
}

void tl_spare_interrupts(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART}, NULL);
}

bool tl_forget_interrupt(void)
{
    if (stop_signal != SIGINT)
        return false;
    stop_signal = 0;
    return true;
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

bool tl_pipe_has_broken(void)
{
    return stop_signal == SIGPIPE;
}
