#include "host/host.h"

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <uv.h>

#include "host/crew.h"
#include "import/shipped.h"
#include "lobby/listener.h"
#include "proto/clock.h"

enum {
    GUESTS_A_MILLISECOND = 250, /* Of rest between two reads of the socket. */
    MAX_PEERS = 4095,           /* ENet's. */
    HALF_OPEN_PEERS = 64,
    MOST_GUESTS_FOR_A_VIGIL = 8,
};

/* s. ENet resends only while it is being called. */
static const double longest_sleep = 0.025;

/* s. A client in lockstep asks again sooner than a sleeping thread wakes, so while one keeps this up, the loop stays
 * awake. */
static const double quick_exchange = 1e-3, vigil = 200e-6;

static const double longest_farewell = 0.3; /* s */

struct tl_host {
    tl_host_options options;
    tl_udp *udp;
    tl_lobby *lobby;
    tl_crew *crew;
    tl_web *web;
    tl_udp_traffic traffic;
    double last_read;
    double rests_until; /* 0 while the socket is watched. */
    double alarm_time;
    bool has_spare_core;
    double last_sent, last_answer; /* The second was sent in direct reply to a datagram. */
    double drain_ends;             /* 0 until SIGTERM. */

    int alarm; /* A timerfd: libuv's timers count whole milliseconds, which makes 60 Hz into 58. */
    uv_loop_t loop;
    uv_poll_t alarm_watcher, socket_watcher;
    uv_async_t jobs_done;
    uv_idle_t vigil_keeper;
    uv_signal_t interrupt, terminate, hang_up;
};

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

static void log_complaints(const tl_host *host)
{
    for (tl_error complaint; host->options.archive && tl_archive_take_complaint(host->options.archive, &complaint);)
        host->options.log(host->options.context, TL_LOG_WARNING, NULL, complaint.message);
}

/* What follows everything that happens. A room runs one tick at a time, so that inputs and signals get their turn
 * during a catch-up. */
static void carry_on(tl_host *host)
{
    tl_crew_finish(host->crew);
    tl_lobby_run(host->lobby);
    double deadline = tl_crew_dispatch(host->crew);
    if (tl_lobby_has_unsent(host->lobby)) {
        tl_udp_flush(host->udp);
        tl_lobby_note_sent(host->lobby);
        host->last_sent = tl_now();
    }
    log_complaints(host);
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
    carry_on(host);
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
    if (now >= tl_lobby_deadline(host->lobby) || now >= host->last_read + longest_sleep) {
        read_socket(host);
    }
    if (host->rests_until > 0 && now >= host->rests_until) {
        host->rests_until = 0;
        uv_poll_start(&host->socket_watcher, UV_READABLE, on_datagram);
    }
    carry_on(host);
}

static void on_jobs_done(uv_async_t *handle)
{
    carry_on(handle->loop->data);
}

static void start_draining(tl_host *host)
{
    host->drain_ends = tl_now() + host->options.drain_for;
    tl_lobby_drain(host->lobby);
    if (host->options.drain_for > 0)
        host->options.log(host->options.context, TL_LOG_INFO, NULL, "draining: no more rooms are opened");
    carry_on(host);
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

static void watch_everything(tl_host *host)
{
    uv_loop_t *loop = &host->loop;
    loop->data = host;
    uv_poll_init(loop, &host->alarm_watcher, host->alarm);
    uv_poll_start(&host->alarm_watcher, UV_READABLE, on_alarm);
    uv_poll_init_socket(loop, &host->socket_watcher, tl_udp_socket(host->udp));
    uv_poll_start(&host->socket_watcher, UV_READABLE, on_datagram);
    uv_idle_init(loop, &host->vigil_keeper);
    uv_async_init(loop, &host->jobs_done, on_jobs_done);
    watch_signal(host, &host->interrupt, SIGINT);
    watch_signal(host, &host->terminate, SIGTERM);
    if (host->options.reload || !is_ignored(SIGHUP))
        watch_signal(host, &host->hang_up, SIGHUP);
}

/* What the lobby and the crew are lent */

static double read_clock(void *context)
{
    (void)context;
    return tl_now();
}

static double read_date(void *context)
{
    (void)context;
    return tl_date();
}

static void submit(void *context, tl_job *job)
{
    tl_crew_submit(((tl_host *)context)->crew, job);
}

static void pass_on_log(void *context, tl_log_level level, const char *room, const char *text)
{
    const tl_host *host = context;
    host->options.log(host->options.context, level, room, text);
}

static void wake_loop(void *context)
{
    uv_async_send(&((tl_host *)context)->jobs_done);
}

/* Starting and stopping */

/* A server on loopback is for development, where the default buffer will do. */
static void check_receive_buffer(tl_host *host)
{
    size_t granted = tl_udp_receive_buffer(host->udp);
    if (granted >= TL_SOCKET_BUFFER || tl_address_is_loopback(host->options.address))
        return;
    tl_error warning;
    tl_fail(&warning, "the socket's buffer is only %zu KiB, so a crowd will lose inputs; set net.core.rmem_max to %d",
            granted >> 10, TL_SOCKET_BUFFER);
    pass_on_log(host, TL_LOG_WARNING, NULL, warning.message);
}

static bool open_loop(tl_host *host, tl_error *error)
{
    host->alarm = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (host->alarm < 0)
        return tl_fail(error, "cannot create a timer: %s", strerror(errno));
    int status = uv_loop_init(&host->loop);
    if (status == 0)
        return true;
    close(host->alarm);
    return tl_fail(error, "cannot create an event loop: %s", uv_strerror(status));
}

static bool open_web(tl_host *host, tl_error *error)
{
    char scenes[PATH_MAX], folder[PATH_MAX + sizeof "/../viewer"];
    tl_shipped_folder(scenes);
    (void)snprintf(folder, sizeof folder, "%s/../viewer", scenes);
    size_t sockets = host->options.max_players + TL_SPARE_PLACES + TL_MAX_STRANGERS + HALF_OPEN_PEERS;
    host->web = tl_web_create(&(tl_web_options){host->options.web, folder, &host->loop, host->lobby, host->options.keys,
                                                sockets, host, wake_loop, pass_on_log},
                              error);
    return host->web;
}

tl_host *tl_host_create(const tl_host_options *options, tl_error *error)
{
    tl_host *host = tl_allocate(1, sizeof *host);
    host->options = *options;
    host->has_spare_core = uv_available_parallelism() > 1;
    host->alarm_time = INFINITY;
    size_t peers = options->max_players + TL_SPARE_PLACES + TL_MAX_STRANGERS + HALF_OPEN_PEERS;
    host->udp = tl_udp_listen(options->address, peers < MAX_PEERS ? peers : MAX_PEERS, error);
    if (!host->udp || !open_loop(host, error)) {
        tl_udp_destroy(host->udp);
        free(host);
        return NULL;
    }
    host->crew = tl_crew_create(wake_loop, host);
    host->lobby =
        tl_lobby_create(&(tl_lobby_options){options->max_players, options->max_rooms, options->empty_for, options->keys,
                                            options->source, host, read_clock, read_date, submit, pass_on_log});
    watch_everything(host);
    if (options->web.is_wanted && !open_web(host, error)) {
        tl_host_destroy(host);
        return NULL;
    }
    return host;
}

static void close_handle(uv_handle_t *handle, void *context)
{
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

/* A Dismissal may need sending again, so the port stays open until the clients have hung up. */
static void bid_farewell(tl_host *host)
{
    bool is_kept = host->options.archive && tl_archive_has_checkpoints(host->options.archive);
    tl_lobby_dismiss_all(host->lobby, is_kept ? "the server has stopped, and its rooms go on when it is back"
                                              : "the server has stopped");
    for (double end = tl_now() + longest_farewell; tl_lobby_guest_count(host->lobby) > 0 && tl_now() < end;
         uv_sleep(2)) {
        tl_listener_pump(host->udp, host->lobby);
        tl_udp_flush(host->udp);
    }
}

static void close_lobby(tl_host *host)
{
    tl_archive *archive = host->options.archive;
    tl_lobby_stop(host->lobby);
    tl_crew_destroy(host->crew);
    bid_farewell(host);
    if (archive)
        tl_archive_preserve(archive);
    tl_lobby_destroy(host->lobby);
    host->lobby = NULL;
    if (archive)
        tl_archive_finish(archive);
    log_complaints(host);
}

void tl_host_destroy(tl_host *host)
{
    close_lobby(host);
    /* The web's farewell runs the loop, where nothing may call the lobby any more. */
    uv_poll_stop(&host->alarm_watcher);
    uv_poll_stop(&host->socket_watcher);
    uv_close((uv_handle_t *)&host->jobs_done, NULL);
    tl_web_destroy(host->web);
    uv_walk(&host->loop, close_handle, NULL);
    uv_run(&host->loop, UV_RUN_DEFAULT);
    uv_loop_close(&host->loop);
    close(host->alarm);
    tl_udp_destroy(host->udp);
    free(host);
}

tl_lobby *tl_host_lobby(const tl_host *host)
{
    return host->lobby;
}

tl_web *tl_host_web(const tl_host *host)
{
    return host->web;
}

uv_loop_t *tl_host_loop(tl_host *host)
{
    return &host->loop;
}

tl_udp_traffic tl_host_traffic(tl_host *host)
{
    tl_udp_count_traffic(host->udp, &host->traffic);
    return host->traffic;
}

tl_address tl_host_address(const tl_host *host)
{
    return tl_udp_address(host->udp);
}

void tl_host_run(tl_host *host)
{
    check_receive_buffer(host);
    carry_on(host);
    uv_run(&host->loop, UV_RUN_DEFAULT);
}
