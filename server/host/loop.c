/* When to read the socket, when to run the lobby, and how long to sleep. */
#include <errno.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "internal.h"
#include "lobby/listener.h"
#include "proto/clock.h"

enum {
    GUESTS_A_MILLISECOND = 250, /* Of rest between two reads of the socket. */
    MOST_GUESTS_FOR_A_VIGIL = 8,
};

/* s. ENet resends only while it is being called. */
static const double longest_sleep = 0.025;

/* s. A client in lockstep asks again sooner than a sleeping thread wakes, so while one keeps this up, the loop stays
 * awake. */
static const double quick_exchange = 1e-3, vigil = 200e-6;

/* Setting it clears the last expiry too. An early alarm does no harm, so it is not put off until it has rung. */
static void set_alarm(tl_host *host, double time)
{
    if (time >= host->alarm_time)
        return;
    host->alarm_time = time;
    double seconds, fraction = modf(fmax(time, 1e-3), &seconds);
    struct itimerspec deadline = {.it_value = {(time_t)seconds, (long)(fraction * 1e9)}};
    timerfd_settime(host->alarm, TFD_TIMER_ABSTIME, &deadline, NULL);
}

/* ENet looks at every peer whenever it is called, so a crowd's datagrams are left to gather. */
static void read_socket(tl_host *host)
{
    host->last_read = tl_now();
    tl_listener_pump(host->udp, host->lobby);
    size_t rest = tl_lobby_guest_count(host->lobby) / GUESTS_A_MILLISECOND;
    if (rest > 0) {
        uv_poll_stop(&host->socket_watcher);
        host->rests_until = tl_now() + 1e-3 * (double)rest;
    }
}

void tl_host_log_complaints(const tl_host *host)
{
    for (tl_error complaint; host->options.archive && tl_archive_take_complaint(host->options.archive, &complaint);)
        host->options.log(host->options.context, TL_LOG_WARNING, NULL, complaint.message);
}

/* A room runs one tick at a time, so that inputs and signals get their turn during a catch-up. */
void tl_host_carry_on(tl_host *host)
{
    tl_crew_finish(host->crew);
    tl_lobby_run(host->lobby);
    double deadline = tl_crew_dispatch(host->crew);
    if (tl_lobby_has_unsent(host->lobby)) {
        tl_udp_flush(host->udp);
        tl_lobby_note_sent(host->lobby);
        host->last_sent = tl_now();
    }
    tl_host_log_complaints(host);
    if (host->drain_ends > 0 && (tl_now() >= host->drain_ends || !tl_lobby_is_in_use(host->lobby)))
        uv_stop(&host->loop);
    deadline = fmin(deadline, host->rests_until > 0 ? host->rests_until : host->last_read + longest_sleep);
    set_alarm(host, fmin(deadline, tl_lobby_deadline(host->lobby)));
}

static void keep_vigil(uv_idle_t *handle)
{
    const tl_host *host = handle->loop->data;
    if (tl_now() > host->last_answer + vigil)
        uv_idle_stop(handle);
    else
        sched_yield();
}

static void on_datagram(uv_poll_t *watcher, int status, int events)
{
    (void)status, (void)events;
    tl_host *host = watcher->loop->data;
    read_socket(host);
    tl_host_carry_on(host);
    if (host->last_sent < host->last_read || !host->has_spare_core ||
        tl_lobby_guest_count(host->lobby) > MOST_GUESTS_FOR_A_VIGIL)
        return;
    if (host->last_sent < host->last_answer + quick_exchange)
        uv_idle_start(&host->vigil_keeper, keep_vigil);
    host->last_answer = host->last_sent;
}

static void on_alarm(uv_poll_t *watcher, int status, int events)
{
    (void)status, (void)events;
    tl_host *host = watcher->loop->data;
    host->alarm_time = INFINITY;
    double now = tl_now();
    if (now >= tl_lobby_deadline(host->lobby) || now >= host->last_read + longest_sleep)
        read_socket(host);
    if (host->rests_until > 0 && now >= host->rests_until) {
        host->rests_until = 0;
        uv_poll_start(&host->socket_watcher, UV_READABLE, on_datagram);
    }
    tl_host_carry_on(host);
}

static void on_jobs_done(uv_async_t *handle)
{
    tl_host_carry_on(handle->loop->data);
}

/* Starting and stopping */

bool tl_host_open_loop(tl_host *host, tl_error *error)
{
    host->has_spare_core = uv_available_parallelism() > 1;
    host->alarm_time = INFINITY;
    host->alarm = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (host->alarm < 0)
        return tl_fail(error, "cannot create a timer: %s", strerror(errno));
    int status = uv_loop_init(&host->loop);
    if (status == 0)
        return true;
    close(host->alarm);
    return tl_fail(error, "cannot create an event loop: %s", uv_strerror(status));
}

void tl_host_watch_work(tl_host *host)
{
    uv_loop_t *loop = &host->loop;
    loop->data = host;
    uv_poll_init(loop, &host->alarm_watcher, host->alarm);
    uv_poll_start(&host->alarm_watcher, UV_READABLE, on_alarm);
    uv_poll_init_socket(loop, &host->socket_watcher, tl_udp_socket(host->udp));
    uv_poll_start(&host->socket_watcher, UV_READABLE, on_datagram);
    uv_idle_init(loop, &host->vigil_keeper);
    uv_async_init(loop, &host->jobs_done, on_jobs_done);
}

void tl_host_stop_watching_work(tl_host *host)
{
    uv_poll_stop(&host->alarm_watcher);
    uv_poll_stop(&host->socket_watcher);
    uv_close((uv_handle_t *)&host->jobs_done, NULL);
}

static void close_handle(uv_handle_t *handle, void *context)
{
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void tl_host_close_loop(tl_host *host)
{
    uv_walk(&host->loop, close_handle, NULL);
    uv_run(&host->loop, UV_RUN_DEFAULT);
    uv_loop_close(&host->loop);
    close(host->alarm);
}
