#include "scout.h"

#include "proto/clock.h"

enum { MAX_EVENTS = 1024 };

static const double input_interval = 1.0 / 20, probe_interval = 1.0 / 10;

bool tl_scout_open(tl_scout *scout, tl_address address, const tl_load_options *options, tl_error *error)
{
    *scout = (tl_scout){.remote.udp = tl_udp_open(1, error), .options = options, .address = address};
    return scout->remote.udp != NULL;
}

void tl_scout_close(tl_scout *scout)
{
    tl_remote_hang_up(&scout->remote);
    tl_udp_destroy(scout->remote.udp);
    tl_roster_free(&scout->roster);
}

static void visit(tl_scout *scout, tl_venue *venue, double now)
{
    tl_client_options wishes = {.name = "load scout", .room = venue->room, .visitor = true};
    tl_remote_dial(&scout->remote, scout->remote.udp, scout->address, scout->options, wishes, now);
    scout->venue = venue;
    scout->generation = venue->generation;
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

static void take_stock(tl_scout *scout)
{
    const tl_remote *remote = &scout->remote;
    scout->has_world = true;
    scout->rate = tl_client_rate(remote->client);
    scout->snapshot_rate = remote->snapshot_rate;
    scout->seats = remote->seats;
    scout->role = remote->client->role;
    if (scout->seats == 0 && scout->role > TL_CLIENT_SPECTATOR && scout->options->caller.role != TL_CLIENT_SPECTATOR)
        tl_roster_fill(&scout->roster, remote->client);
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

static void receive(tl_scout *scout, double now)
{
    tl_remote *remote = &scout->remote;
    tl_udp_event event;
    for (int i = 0; i < MAX_EVENTS && tl_udp_next(remote->udp, &event); i++) {
        if (!*event.user || !tl_remote_unseal(remote, &event))
            continue;
        if (tl_message_kind(&event) == TL__SERVER_MESSAGE__KIND_STATUS)
            read_status(scout, &event, now);
        else
            tl_remote_handle(remote, &event, now);
        if (tl_venue_follow(scout->venue, scout->generation, remote->client->epoch))
            tl_venue_keep_time(scout->venue, remote->newest_tick, tl_client_rate(remote->client), tl_now());
    }
}

static void hear_news(tl_scout *scout, tl_venues *venues, double now, tl_error *failure)
{
    tl_client_event news;
    while (scout->remote.client && tl_events_pop(&scout->remote.client->events, &news)) {
        if (news.kind != TL_CLIENT_FAILED && news.kind != TL_CLIENT_LEFT)
            continue;
        if (tl_venue_note_end(venues, scout->venue, scout->generation, &news))
            tl_remote_part(&scout->remote, now);
        else
            tl_fail(failure, "%s", news.text);
    }
}

void tl_scout_pump(tl_scout *scout, tl_venues *venues, double now, tl_error *failure)
{
    tl_remote *remote = &scout->remote;
    if (!remote->udp)
        return;
    receive(scout, now);
    for (uint32_t i = 0; tl_remote_is_idle(remote, now) && i < venues->count; i++)
        if (venues->items[i].state == TL_VENUE_OPEN)
            visit(scout, &venues->items[i], now);
    if (!remote->client)
        return;
    if (remote->client->state == TL_CONNECTION_PLAYING) {
        if (remote->has_world && !scout->has_world)
            take_stock(scout);
        if (scout->has_world && !remote->thin)
            look_away(remote);
        speak(scout, now);
    }
    tl_connection_check_deadline(remote->client, now);
    hear_news(scout, venues, now, failure);
}
