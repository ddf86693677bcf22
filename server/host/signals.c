/* What each signal does to a running server. */
#include <signal.h>

#include "internal.h"
#include "proto/clock.h"

static void start_draining(tl_host *host)
{
    host->drain_ends = tl_now() + host->options.drain_for;
    tl_lobby_drain(host->lobby);
    if (host->options.drain_for > 0)
        host->options.log(host->options.context, TL_LOG_INFO, NULL, "draining: no more rooms are opened");
    tl_host_carry_on(host);
}

static void on_signal(uv_signal_t *handle, int number)
{
    tl_host *host = handle->loop->data;
    if (!host->lobby)
        return; /* The loop runs on for a moment as it closes. */
    if (number == SIGHUP && host->options.reload)
        host->options.reload(host->options.context);
    else if (number == SIGTERM && host->drain_ends == 0)
        start_draining(host);
    else
        uv_stop(handle->loop);
}

static void watch_signal(tl_host *host, uv_signal_t *handle, int number)
{
    uv_signal_init(&host->loop, handle);
    uv_signal_start(handle, on_signal, number);
}

/* As it is under nohup. */
static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void tl_host_watch_signals(tl_host *host)
{
    watch_signal(host, &host->interrupt, SIGINT);
    watch_signal(host, &host->terminate, SIGTERM);
    if (host->options.reload || !is_ignored(SIGHUP))
        watch_signal(host, &host->hang_up, SIGHUP);
}
