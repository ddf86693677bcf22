/* What goes wrong in the storm. */
#include "simulation.h"

/* s. Mostly a hiccup, and now and then more than any end will wait. */
static double any_length(simulation *sim)
{
    return roll(sim, 0, ONE_OF(sim, double, 0.3, 0.3, 1.5, 1.5, 1.5, 4, 16));
}

/* To one connection */

static void change_weather(simulation *sim, connection *victim)
{
    sim->counts[WEATHER_CHANGES]++;
    (chance(sim, 0.5) ? &victim->up : &victim->down)->weather = invent_weather(sim);
}

static void cut_off(simulation *sim, connection *victim)
{
    uint32_t ways = 1 + pick(sim, 3);
    victim->up.cut = ways & 1;
    victim->down.cut = ways & 2;
    victim->outage_ends = sim->now + any_length(sim);
    trace(sim, "%s cannot%s%s for %.3f s", victim->person->name, victim->up.cut ? " send" : "",
          victim->down.cut ? " receive" : "", victim->outage_ends - sim->now);
    sim->counts[OUTAGES]++;
}

static void stall_client(simulation *sim, connection *victim)
{
    victim->stall_ends = sim->now + any_length(sim);
    trace(sim, "%s stalls for %.3f s", victim->person->name, victim->stall_ends - sim->now);
    sim->counts[CLIENT_STALLS]++;
}

static void crash_client(simulation *sim, connection *victim)
{
    trace(sim, "%s crashes", victim->person->name);
    sim->counts[CLIENT_CRASHES]++;
    close_client(sim, victim, chance(sim, 0.3));
}

/* As from another device, while the first goes on sending. */
static void connect_again(simulation *sim, connection *victim)
{
    reconnect(sim, victim->person);
}

static void send_flood(simulation *sim, connection *victim)
{
    if (!tl_connection_check_ready(victim->client) || chance(sim, 0.6))
        return;
    trace(sim, "%s floods", victim->person->name);
    sim->counts[FLOODS]++;
    flood(sim, victim);
}

/* To the server */

static void stall_server(simulation *sim)
{
    sim->server.stall_ends = sim->now + any_length(sim);
    trace(sim, "the server stalls for %.3f s", sim->server.stall_ends - sim->now);
    sim->counts[SERVER_STALLS]++;
}

static void stall_job(simulation *sim)
{
    sim->server.next_job_stall = any_length(sim);
    trace(sim, "the next job stalls for %.3f s", sim->server.next_job_stall);
}

static void stall_disk(simulation *sim)
{
    if (sim->now < sim->server.disk_stall_ends + 0.1)
        return;
    sim->server.disk_stall_ends = sim->now + roll(sim, 0, LONGEST_DISK_STALL);
    sim->counts[DISK_STALLS]++;
}

/* Clients would wait out a dead server for longer than most storms last, so most are told of it in some other way. */
static void restart_server(simulation *sim)
{
    bool is_killed = chance(sim, 0.7);
    sim->counts[is_killed ? KILLS : STOPS]++;
    (is_killed ? kill_server : stop_server)(sim);
    sim->server.back_at = sim->now + roll(sim, 0.01, 0.5);
    each_item (connection, each, sim->connections)
        if (each->client && each->is_orphaned && chance(sim, 0.85))
            close_client(sim, each, false);
}

typedef void (*client_mishap)(simulation *sim, connection *victim);
typedef void (*server_mishap)(simulation *sim);

void cause_mishaps(simulation *sim)
{
    if (sim->connections.count > 0 && chance(sim, sim->roughness * sim->interval)) {
        connection *victim = sim->connections.items[pick(sim, sim->connections.count)];
        client_mishap chosen = ONE_OF(sim, client_mishap, change_weather, cut_off, cut_off, stall_client, crash_client,
                                      connect_again, leave, send_flood);
        if (victim->client)
            chosen(sim, victim);
    }
    if (sim->server.lobby && chance(sim, 0.25 * sim->roughness * sim->interval)) {
        server_mishap chosen =
            ONE_OF(sim, server_mishap, stall_server, stall_job, stall_job, stall_disk, restart_server);
        chosen(sim);
    }
}

void end_mishaps(simulation *sim)
{
    server *self = &sim->server;
    self->stall_ends = self->disk_stall_ends = self->next_job_stall = 0;
    if (!self->lobby) {
        sim->now = fmax(sim->now, self->back_at);
        start_server(sim);
    }
    each_item (connection, each, sim->connections) {
        each->up.weather = each->down.weather = (weather){.delay = 0.01};
        each->outage_ends = each->stall_ends = 0;
    }
}
