#include "host/host.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <uv.h>

#include "host/schedule.h"
#include "net/listener.h"
#include "proto/memory.h"

enum {
    UPKEEP_MS = 25,
    SESSIONS_A_MILLISECOND = 250, /* Of rest between two reads of the socket. */
    SPARE_PEERS = 64,             /* For those who are still greeting, or are being told that the server is full. */
};

static const double warning_interval = 10;
static const double query_share = 0.25; /* Of the time from one tick to the next. */

struct tl_host {
    tl_host_options options;
    tl_udp *udp;
    tl_server *server;
    tl_schedule schedule;
    uint64_t reported_drops;
    double next_warning;
    double query_time; /* What is left of it in this tick, in s. A query that overran leaves a debt. */

    int tick_timer; /* A timerfd: libuv's timers count whole milliseconds, which makes 60 Hz into 58. */
    uv_loop_t loop;
    uv_poll_t tick_watcher, socket_watcher;
    uv_timer_t upkeep_timer, rest_timer;
    uv_signal_t interrupt, terminate;
};

static void arm_tick_timer(tl_host *host)
{
    double seconds, fraction = modf(tl_schedule_deadline(&host->schedule), &seconds);
    struct itimerspec deadline = {.it_value = {(time_t)seconds, (long)(fraction * 1e9)}};
    timerfd_settime(host->tick_timer, TFD_TIMER_ABSTIME, &deadline, NULL); /* This clears the last expiry too. */
}

static void answer_queries(tl_host *host)
{
    bool answered = false;
    for (double start = tl_now(); host->query_time > 0 && tl_server_answer(host->server); answered = true) {
        double end = tl_now();
        host->query_time -= end - start;
        start = end;
    }
    if (answered)
        tl_udp_flush(host->udp);
}

static void on_datagram(uv_poll_t *watcher, int status, int events);

static bool is_resting(const tl_host *host)
{
    return uv_is_active((const uv_handle_t *)&host->rest_timer);
}

static void on_rested(uv_timer_t *timer)
{
    tl_host *host = timer->loop->data;
    uv_poll_start(&host->socket_watcher, UV_READABLE, on_datagram);
}

/* ENet looks at every peer whenever it is called, so a crowd's datagrams are left to gather. */
static void on_datagram(uv_poll_t *watcher, int status, int events)
{
    (void)status, (void)events;
    tl_host *host = watcher->loop->data;
    tl_listener_pump(host->udp, host->server, tl_now());
    answer_queries(host);
    size_t rest = tl_server_session_count(host->server) / SESSIONS_A_MILLISECOND;
    if (rest > 0) {
        uv_poll_stop(watcher);
        uv_timer_start(&host->rest_timer, on_rested, rest, 0);
    }
}

static void report_dropped_ticks(tl_host *host, double now)
{
    uint64_t dropped = host->schedule.dropped;
    if (dropped == host->reported_drops || now < host->next_warning)
        return;
    tl_error warning;
    tl_fail(&warning, "fell behind real time, and dropped %" PRIu64 " ticks (%" PRIu64 " in all)",
            dropped - host->reported_drops, dropped);
    host->options.warn(host->options.context, warning.message);
    host->reported_drops = dropped;
    host->next_warning = now + warning_interval;
}

static void on_upkeep(uv_timer_t *timer)
{
    tl_host *host = timer->loop->data;
    double now = tl_now();
    tl_server_upkeep(host->server, now);
    if (!is_resting(host))
        tl_listener_pump(host->udp, host->server, now);
    answer_queries(host);
    report_dropped_ticks(host, now);
}

/* Runs one tick at a time, so that inputs and signals get their turn during a catch-up. */
static void on_tick(uv_poll_t *watcher, int status, int events)
{
    (void)status, (void)events;
    tl_host *host = watcher->loop->data;
    double now = tl_now();
    if (tl_schedule_take(&host->schedule, now)) {
        if (is_resting(host))
            tl_listener_pump(host->udp, host->server, now);
        tl_server_tick(host->server, now);
        tl_udp_flush(host->udp);
        double end = tl_now();
        tl_server_note_tick(host->server, &(tl_tick_timing){end - now, end > tl_schedule_deadline(&host->schedule),
                                                            host->schedule.dropped});
        host->query_time = fmin(host->query_time, 0) + query_share / host->schedule.rate;
        /* Upkeep rides on the tick, so its own timer wakes the server only when ticks are far apart. */
        on_upkeep(&host->upkeep_timer);
        uv_timer_again(&host->upkeep_timer);
    }
    arm_tick_timer(host);
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    uv_stop(handle->loop);
}

static void watch_everything(tl_host *host)
{
    uv_loop_t *loop = &host->loop;
    loop->data = host;
    uv_poll_init(loop, &host->tick_watcher, host->tick_timer);
    uv_poll_start(&host->tick_watcher, UV_READABLE, on_tick);
    uv_poll_init_socket(loop, &host->socket_watcher, tl_udp_socket(host->udp));
    uv_poll_start(&host->socket_watcher, UV_READABLE, on_datagram);
    uv_timer_init(loop, &host->rest_timer);
    uv_timer_init(loop, &host->upkeep_timer);
    uv_timer_start(&host->upkeep_timer, on_upkeep, UPKEEP_MS, UPKEEP_MS);
    uv_signal_init(loop, &host->interrupt);
    uv_signal_start(&host->interrupt, on_signal, SIGINT);
    uv_signal_init(loop, &host->terminate);
    uv_signal_start(&host->terminate, on_signal, SIGTERM);
}

/* A server on loopback is for development, where the default buffer will do. */
static void check_receive_buffer(const tl_host *host)
{
    size_t granted = tl_udp_receive_buffer(host->udp);
    if (granted >= TL_SOCKET_BUFFER || tl_address_is_loopback(host->options.address))
        return;
    tl_error warning;
    tl_fail(&warning, "the socket's buffer is only %zu KiB, so a crowd will lose inputs; set net.core.rmem_max to %d",
            granted >> 10, TL_SOCKET_BUFFER);
    host->options.warn(host->options.context, warning.message);
}

static bool open_loop(tl_host *host, tl_error *error)
{
    host->tick_timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (host->tick_timer < 0)
        return tl_fail(error, "cannot create a timer: %s", strerror(errno));
    int status = uv_loop_init(&host->loop);
    if (status == 0)
        return true;
    close(host->tick_timer);
    return tl_fail(error, "cannot create an event loop: %s", uv_strerror(status));
}

tl_host *tl_host_create(tl_room *room, const tl_host_options *options, tl_error *error)
{
    tl_host *host = tl_allocate(1, sizeof *host);
    host->options = *options;
    host->udp = tl_udp_listen(options->address, options->max_players + SPARE_PEERS, error);
    if (!host->udp || !open_loop(host, error)) {
        tl_udp_destroy(host->udp);
        free(host);
        return NULL;
    }
    host->server = tl_server_create(room, options->max_players);
    host->schedule.rate = tl_room_scene(room)->rate;
    watch_everything(host);
    return host;
}

static void close_handle(uv_handle_t *handle, void *context)
{
    (void)context;
    uv_close(handle, NULL);
}

void tl_host_destroy(tl_host *host)
{
    uv_walk(&host->loop, close_handle, NULL);
    uv_run(&host->loop, UV_RUN_DEFAULT);
    uv_loop_close(&host->loop);
    close(host->tick_timer);
    tl_server_destroy(host->server);
    tl_udp_destroy(host->udp);
    free(host);
}

tl_address tl_host_address(const tl_host *host)
{
    return tl_udp_address(host->udp);
}

void tl_host_run(tl_host *host)
{
    check_receive_buffer(host);
    host->schedule.start = tl_now();
    arm_tick_timer(host);
    uv_run(&host->loop, UV_RUN_DEFAULT);
}
