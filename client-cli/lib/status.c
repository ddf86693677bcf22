/* The public calls about the server and the room as a whole. */
#include "status.h"

#include "connection.h"

const char *tl_client_version(void)
{
    return TL_VERSION;
}

uint32_t tl_client_seat_count(const tl_client *client)
{
    return client ? client->terms.seats : 0;
}

double tl_client_snapshot_rate(const tl_client *client)
{
    return client ? client->terms.snapshot_rate : 0;
}

double tl_client_history(const tl_client *client)
{
    return client ? client->terms.history : 0;
}

tl_client_input tl_client_ask_status(tl_client *client)
{
    if (!client)
        return 0;
    if (!tl_connection_check_admitted(client))
        return 0;
    /* A probe has no number, so the next Status answers all that are under way. */
    if (!client->probe)
        client->probe = ++client->outbox.last_number;
    TL_SEND_TO_SERVER(&client->link, PROBE, probe, &(Tl__Probe)TL__PROBE__INIT);
    return client->probe;
}

void tl_status_receive(tl_client *client, const Tl__Status *message)
{
    if (!client->probe)
        return;
    uint64_t *times = tl_pool_allocate(&client->events.pool, message->n_tick_times, sizeof *times);
    for (size_t i = 0; i < message->n_tick_times; i++)
        times[i] = message->tick_times[i];
    tl_client_status *status = tl_pool_allocate(&client->events.pool, 1, sizeof *status);
    *status = (tl_client_status){.ticks = message->ticks,
                                 .late_ticks = message->late_ticks,
                                 .dropped_ticks = message->dropped_ticks,
                                 .tick_times = times,
                                 .tick_time_count = message->n_tick_times,
                                 .cpu_seconds = message->cpu_seconds,
                                 .memory_bytes = message->memory_bytes,
                                 .players = message->players,
                                 .max_players = message->max_players,
                                 .rooms = message->rooms};
    tl_events_push(&client->events,
                   (tl_client_event){.kind = TL_CLIENT_STATUS, .input = client->probe, .status = status});
    client->probe = 0;
}
