/* The host's state, and what its files ask of each other. */
#ifndef TL_HOST_INTERNAL_H
#define TL_HOST_INTERNAL_H

#include <uv.h>

#include "host/crew.h"
#include "host/host.h"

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

/* loop.c */

/* After a failure there is nothing to close. */
bool tl_host_open_loop(tl_host *host, tl_error *error);

/* Closes the handles that are left, and waits for their requests. */
void tl_host_close_loop(tl_host *host);

/* Between these two, datagrams, deadlines and finished jobs are handed to the lobby. */
void tl_host_watch_work(tl_host *host);
void tl_host_stop_watching_work(tl_host *host);

/* What follows everything that happens: the lobby does what is due, that is sent, and the alarm is set for the next. */
void tl_host_carry_on(tl_host *host);

/* Those of the archive. */
void tl_host_log_complaints(const tl_host *host);

/* signals.c */

void tl_host_watch_signals(tl_host *host);

#endif
