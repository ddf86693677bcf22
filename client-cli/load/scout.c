#include "scout.h"

#include <math.h>

enum { MAX_EVENTS = 1024 };

static const double input_interval = 1.0 / 20, probe_interval = 1.0 / 10;

bool tl_scout_open(tl_scout *scout, tl_address address, const char *name, tl_error *error)
{
    *scout = (tl_scout){.offsets = {-INFINITY, -INFINITY}};
    tl_udp *udp = tl_udp_open(1, error);
    if (udp)
        tl_remote_dial(&scout->remote, udp, address, name, &(tl_client_options){.name = "load scout"}, tl_now());
    return udp != NULL;
}

void tl_scout_close(tl_scout *scout)
{
    tl_remote_hang_up(&scout->remote);
    tl_udp_destroy(scout->remote.udp);
}

static void read_status(tl_scout *scout, const tl_udp_event *event, double now)
{
    Tl__ServerMessage *message = tl__server_message__unpack(NULL, event->size, event->data);
    if (message && message->kind_case == TL__SERVER_MESSAGE__KIND_STATUS) {
        const Tl__Status *status = message->status;
        scout->latest = (tl_reading){
            .time = now,
            .ticks = status->ticks,
            .late_ticks = status->late_ticks,
            .dropped_ticks = status->dropped_ticks,
            .memory_bytes = status->memory_bytes,
            .cpu_seconds = status->cpu_seconds,
        };
        for (size_t i = 0; i < status->n_tick_times; i++)
            scout->latest.tick_times[i < TL_TICK_TIME_BINS ? i : TL_TICK_TIME_BINS - 1] += status->tick_times[i];
        if (scout->first.time == 0)
            scout->first = scout->latest;
    }
    tl__server_message__free_unpacked(message, NULL);
}

/* A snapshot can be delayed but never hurried, so the earliest of late is the best guide. Forgetting the older ones
 * follows a server that has dropped ticks, and a clock that drifts. */
static void keep_time(tl_scout *scout, double now)
{
    scout->rate = tl_client_rate(scout->remote.client);
    if (now >= scout->next_offset) {
        scout->offsets[1] = scout->offsets[0];
        scout->offsets[0] = -INFINITY;
        scout->next_offset = now + 1;
    }
    scout->offsets[0] = fmax(scout->offsets[0], (double)scout->remote.newest_tick - now * scout->rate);
}

double tl_scout_present(const tl_scout *scout, double now)
{
    return now * scout->rate + fmax(scout->offsets[0], scout->offsets[1]);
}

static void look_away(tl_remote *remote)
{
    Tl__Interest interest = TL__INTEREST__INIT;
    TL_PUT(interest, radius, 1);
    interest.center = (double[]){0, 1e6, 0};
    interest.n_center = 3;
    TL_SEND_TO_SERVER(&remote->client->link, INTEREST, interest, &interest);
    remote->thin = true;
}

static void speak(tl_scout *scout, double now)
{
    tl_remote *remote = &scout->remote;
    if (!remote->thin || now >= scout->next_input) {
        tl_remote_send(remote, now);
        scout->next_input = now + input_interval;
    }
    if (now >= scout->next_probe) {
        TL_SEND_TO_SERVER(&remote->client->link, PROBE, probe, &(Tl__Probe)TL__PROBE__INIT);
        scout->next_probe = now + probe_interval;
    }
    tl_udp_flush(remote->udp);
}

void tl_scout_pump(tl_scout *scout, tl_roster *roster, double now)
{
    tl_remote *remote = &scout->remote;
    tl_udp_event event;
    for (int i = 0; i < MAX_EVENTS && tl_udp_next(remote->udp, &event); i++) {
        uint64_t before = remote->newest_tick;
        if (tl_message_kind(&event) == TL__SERVER_MESSAGE__KIND_STATUS)
            read_status(scout, &event, now);
        else
            tl_remote_handle(remote, &event, now);
        if (remote->newest_tick > before)
            keep_time(scout, tl_now());
    }
    if (remote->client->state == TL_CONNECTION_PLAYING) {
        if (remote->has_world && !remote->thin) {
            tl_roster_fill(roster, remote->client);
            look_away(remote);
        }
        speak(scout, now);
    }
    tl_connection_check_deadline(remote->client, now);
    for (tl_client_event news; tl_events_pop(&remote->client->events, &news);)
        if (news.kind == TL_CLIENT_FAILED)
            tl_fail(&scout->failure, "%s", news.text);
}
