/* The public calls that join a connection to a real socket and clock, and those that read its mirror. */
#include <math.h>

#include "connection.h"
#include "proto/clock.h"
#include "proto/json.h"
#include "wire/udp.h"

/* The transport resends only while it is being called. */
static const double longest_wait = 0.02;

/* A caller this far behind skips to the present. Further back, the server's pings would go unanswered. */
static const double max_backlog = 1;

/* A poll reads no more than this, so that a flood cannot hold up its caller. */
enum { MAX_MESSAGES_A_POLL = 1024 };

tl_client *tl_client_open(const char *address, const tl_client_options *options)
{
    tl_client *client = tl_connection_create(address ? address : "", options, tl_now());
    client->meter.pings = true;
    if (client->state == TL_CONNECTION_OVER)
        return client;
    tl_address server;
    tl_error error;
    double start = tl_now();
    if (tl_address_read(address ? address : "", client->options.look_up, &server, &error))
        client->udp = tl_udp_connect(server, &error);
    client->deadline += tl_now() - start;
    if (!client->udp)
        tl_connection_fail(client, "%s", error.message);
    return client;
}

void tl_client_leave(tl_client *client)
{
    if (!client)
        return;
    tl_connection_leave(client, tl_now());
}

void tl_client_close(tl_client *client)
{
    if (!client)
        return;
    tl_udp_destroy(client->udp);
    tl_connection_destroy(client);
}

static bool read_message(tl_client *client)
{
    tl_udp_event event;
    if (!tl_udp_next(client->udp, &event)) {
        client->caught_up = tl_now();
        return false;
    }
    if (event.kind == TL_UDP_CONNECTED)
        tl_connection_linked(client, event.link);
    else if (event.kind == TL_UDP_RECEIVED)
        tl_connection_receive(client, event.channel, event.data, event.size, tl_now());
    else
        tl_connection_unlinked(client);
    return true;
}

bool tl_client_poll(tl_client *client, tl_client_event *event)
{
    if (!client || !event)
        return false;
    bool found = tl_events_pop(&client->events, event);
    if (!client->udp)
        return found;
    bool skipping = tl_now() - client->caught_up > max_backlog;
    for (int i = 0; !found && i < MAX_MESSAGES_A_POLL && read_message(client); i++)
        found = !skipping && tl_events_pop(&client->events, event);

    double now = tl_now();
    tl_connection_send(client, now);
    tl_udp_flush(client->udp);
    if (found)
        return true;
    tl_connection_check_deadline(client, now);
    return tl_events_pop(&client->events, event);
}

void tl_client_wait(tl_client *client, double seconds)
{
    if (client && client->udp)
        tl_udp_wait(client->udp, fmin(seconds, tl_client_timeout(client)));
}

int64_t tl_client_socket(const tl_client *client)
{
    return client && client->udp ? tl_udp_socket(client->udp) : -1;
}

double tl_client_timeout(const tl_client *client)
{
    return client ? fmax(0, fmin(longest_wait, tl_connection_next_work(client) - tl_now())) : 0;
}

void tl_client_begin_frame(tl_client *client)
{
    if (client)
        tl_connection_begin_frame(client, tl_now());
}

void tl_client_get_statistics(const tl_client *client, tl_client_statistics *statistics)
{
    if (client && statistics)
        *statistics = tl_connection_statistics(client, tl_now());
}

/* The mirror */

double tl_client_rate(const tl_client *client)
{
    return client ? client->clock.rate : 0;
}

uint64_t tl_client_tick(const tl_client *client)
{
    if (!client)
        return 0;
    return client->mirror.whole ? client->mirror.tick : 0;
}

double tl_client_time(const tl_client *client)
{
    if (!client)
        return 0;
    return client->mirror.whole ? tl_sheets_ticks_run(&client->sheets, client->mirror.tick) / client->clock.rate : 0;
}

bool tl_client_paused(const tl_client *client)
{
    return client && client->sheets.tempo.paused;
}

bool tl_client_has_velocities(const tl_client *client)
{
    return client && (client->mirror.is_exact || client->mirror.precision.velocity_step > 0);
}

size_t tl_client_body_count(const tl_client *client)
{
    return client ? client->mirror.roster.count : 0;
}

bool tl_client_body_at(const tl_client *client, size_t index, tl_client_body *body)
{
    return client && body && tl_mirror_read(&client->mirror, index, body);
}

bool tl_client_body_by_id(const tl_client *client, uint32_t id, tl_client_body *body)
{
    return client && body && tl_mirror_read(&client->mirror, tl_mirror_find_id(&client->mirror, id), body);
}

bool tl_client_body_by_name(const tl_client *client, const char *name, tl_client_body *body)
{
    return client && body && tl_mirror_read(&client->mirror, tl_mirror_find_name(&client->mirror, name), body);
}

size_t tl_client_bodies(const tl_client *client, tl_client_body *bodies, size_t capacity)
{
    size_t count = 0;
    while (count < capacity && tl_client_body_at(client, count, &bodies[count]))
        count++;
    return count;
}

const char *tl_client_thruster_name(const tl_client *client, uint32_t body_id, uint32_t thruster)
{
    if (!client)
        return NULL;
    const Tl__Description *found = tl_mirror_description(&client->mirror, tl_mirror_find_id(&client->mirror, body_id));
    return found && thruster < found->body->n_thrusters ? found->body->thrusters[thruster]->name : NULL;
}

const char *tl_client_describe_body(tl_client *client, uint32_t id)
{
    if (!client)
        return NULL;
    const Tl__Description *found = tl_mirror_description(&client->mirror, tl_mirror_find_id(&client->mirror, id));
    if (!found)
        return NULL;
    tl_writer out = {0};
    tl_json_write(&out, &found->body->base);
    return tl_writer_finish(&out, &client->events.pool);
}
