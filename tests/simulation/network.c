/* Connections over the fake network, which begin, end and time out as ENet's do. */
#include <stdlib.h>

#include "simulation.h"

static const double timeout = 10; /* s */

weather invent_weather(simulation *sim)
{
    weather made = {.loss = ONE_OF(sim, double, 0, 0.02, 0.05, 0.15, 0.35)};
    made.repeat = ONE_OF(sim, double, 0, 0.05, 0.4);
    made.delay = ONE_OF(sim, double, 0.002, 0.02, 0.05, 0.12);
    made.jitter = ONE_OF(sim, double, 0, 0.02, 0.08, 0.2);
    return made;
}

void dial(simulation *sim, person *caller, const tl_client_options *options)
{
    connection *made = caller->connection = tl_pool_allocate(&sim->pool, 1, sizeof *made);
    weather conditions = sim->phase == STORM ? invent_weather(sim) : (weather){.delay = 0.01};
    made->person = caller;
    made->up = made->down = (lane){.now = &sim->now, .weather = conditions, .is_sealed = options->token != NULL};
    made->up.seed = random_bits(&sim->dice);
    made->down.seed = random_bits(&sim->dice);
    made->arrives_at = sim->now + 2 * conditions.delay;
    made->client = tl_connection_create("server:1", options, sim->now);
    made->client->meter.pings = true;
    list_add(&sim->connections, made);
    sim->counts[CONNECTIONS]++;
}

void close_client(simulation *sim, connection *ending, bool polite)
{
    tl_connection_destroy(ending->client);
    ending->client = NULL;
    if (ending->person->connection == ending)
        ending->person->connection = NULL;
    /* What it had yet to get through dies with it, and so may its one datagram of notice. */
    lane_clear(&ending->up);
    ending->up.closed = polite && !ending->up.cut && !chance(sim, ending->up.weather.loss);
}

void forget_guests(simulation *sim, bool was_killed)
{
    each_item (connection, each, sim->connections) {
        each->is_orphaned |= was_killed && !each->arrives_at;
        each->guest = NULL;
    }
}

/* Each step */

static bool has_hung_up(const lane *way)
{
    return way->closed && !way->queue && !way->cut;
}

static bool client_is_running(const simulation *sim, const connection *link)
{
    return link->client && sim->now >= link->stall_ends;
}

static void cut_guest(void *down)
{
    connection *link = (connection *)((char *)down - offsetof(connection, down));
    lane_cut(down);
    link->guest = NULL;
}

static void shake_hands(simulation *sim, connection *link)
{
    if (sim->now < link->arrives_at || link->up.cut || link->down.cut || !server_is_running(sim) ||
        !client_is_running(sim, link))
        return;
    link->arrives_at = 0;
    link->server_heard = link->client_heard = sim->now;
    link->guest = tl_lobby_accept(sim->server.lobby, lane_link(&link->down), cut_guest);
    tl_connection_linked(link->client, lane_link(&link->up));
}

static void run_server_end(simulation *sim, connection *link)
{
    for (parcel *message; (message = lane_take(&link->up)); free(message)) {
        sim->counts[MESSAGES]++;
        tl_guest_receive(link->guest, message->channel, message->data, message->size);
    }
    check_seat(sim, link);
    /* The last message is confirmed before the hanging up is sent. */
    if (!link->ends_at && (has_hung_up(&link->up) || has_hung_up(&link->down)))
        link->ends_at = sim->now + link->up.weather.delay + link->down.weather.delay;
    bool has_timed_out = sim->now - link->server_heard > timeout;
    if (!has_timed_out && !(link->ends_at && sim->now >= link->ends_at))
        return;
    trace(sim, "the server drops %s%s", link->person->name, has_timed_out ? ", who is silent" : "");
    sim->counts[TIMEOUTS] += has_timed_out;
    link->has_heard_goodbye = link->client && link->is_leaving && link->up.closed && !link->up.queue;
    tl_guest_drop(link->guest);
    link->guest = NULL;
    lane_clear(&link->down);
    link->down.closed = !has_timed_out;
}

static void receive_all(simulation *sim, connection *link)
{
    if (link->is_orphaned) {
        lane_clear(&link->down);
        link->down.closed = false;
    }
    for (parcel *message; link->client && (message = lane_take(&link->down)); free(message)) {
        sim->counts[MESSAGES]++;
        note(sim, message->size);
        tl_connection_receive(link->client, message->channel, message->data, message->size, sim->now);
        take_events(sim, link);
    }
}

static void run_client_end(simulation *sim, connection *link)
{
    receive_all(sim, link);
    if (!link->client)
        return;
    bool has_timed_out = !link->arrives_at && sim->now - link->client_heard > timeout;
    sim->counts[TIMEOUTS] += has_timed_out;
    if (has_timed_out || has_hung_up(&link->down))
        tl_connection_unlinked(link->client);
    tl_connection_send(link->client, sim->now);
    tl_connection_check_deadline(link->client, sim->now);
    take_events(sim, link);
}

/* The transport's own pings, which need both ways and both ends. */
static void keep_alive(simulation *sim, connection *link)
{
    if (sim->now >= link->outage_ends)
        link->up.cut = link->down.cut = false;
    bool is_sound = !link->up.cut && !link->down.cut && server_is_running(sim) && client_is_running(sim, link) &&
                    (link->guest || link->arrives_at);
    if (is_sound)
        link->server_heard = link->client_heard = sim->now;
    if (!is_sound || server_has_stalled_job(sim))
        link->disturbed += sim->interval;
}

static void run_connection(simulation *sim, connection *link)
{
    keep_alive(sim, link);
    if (link->arrives_at)
        shake_hands(sim, link);
    if (client_is_running(sim, link))
        run_client_end(sim, link);
    if (link->guest && server_is_running(sim))
        run_server_end(sim, link);
    if (!link->guest)
        lane_clear(&link->up);
}

void run_network(simulation *sim)
{
    size_t kept = 0;
    each_item (connection, link, sim->connections)
        run_connection(sim, link);
    each_item (connection, link, sim->connections) {
        if (link->client || link->guest) {
            sim->connections.items[kept++] = link;
            continue;
        }
        lane_clear(&link->down);
        tl_map_free(&link->runs);
        tl_map_free(&link->calls);
    }
    sim->connections.count = kept;
}
