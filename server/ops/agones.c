#include "agones.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "ops/call.h"
#include "proto/clock.h"

enum { USUAL_PORT = 9358, OK = 200 };

/* s. An allocation raises the count of rooms before its room exists, so an unchanged count is sent only this often:
 * enough to take back an allocation that nobody has used. */
static const double counter_refresh = 30;

typedef enum phase { STARTING, READY, ALLOCATED } phase;

typedef struct reading {
    size_t count, capacity;
} reading;

typedef struct counter {
    const char *name;
    reading wanted, sent;
    double next_refresh;
    bool is_refused;
} counter;

struct tl_agones {
    uv_loop_t *loop;
    tl_logger *logger;
    tl_address sidecar;
    double idle_for, last_used;
    bool is_busy;

    /* The round's, while it is under way: */
    uv_work_t round;
    phase wanted, sent;
    counter rooms, players;
    char last_allocated[64]; /* The time, as Agones wrote it. */
    bool is_newly_allocated;
    bool is_failing;
};

bool tl_ops_find_agones(tl_ops_options *options, bool is_wanted, tl_error *error)
{
    char *text = getenv("AGONES_SDK_HTTP_PORT");
    uint64_t port = is_wanted ? USUAL_PORT : 0;
    if (text && *text && (!tl_cli_count(&text, &port, error) || port > UINT16_MAX))
        return tl_fail(error, "AGONES_SDK_HTTP_PORT: \"%s\" is not a port from 1 to 65535", text);
    options->agones_port = (uint16_t)port;
    return true;
}

tl_agones *tl_agones_create(uv_loop_t *loop, tl_logger *logger, tl_ops_options options)
{
    tl_agones *agones = tl_allocate(1, sizeof *agones);
    *agones = (tl_agones){.loop = loop,
                          .logger = logger,
                          .sidecar = {{127, 0, 0, 1}, options.agones_port},
                          .idle_for = options.idle_for,
                          .last_used = -INFINITY,
                          .round.data = agones,
                          .rooms.name = "rooms",
                          .players.name = "players"};
    return agones;
}

/* A round */

/* Of a run of failures, only the first is logged. */
static bool post(tl_agones *agones, const char *path)
{
    tl_error error;
    if (tl_http_call(agones->sidecar, "POST", path, "{}", NULL, &error) == OK)
        return true;
    if (!agones->is_failing)
        tl_log(agones->logger, TL_LOG_WARNING, NULL, "Agones' sidecar at %s did not take %s: %s",
               tl_address_format(agones->sidecar).text, path, error.message);
    agones->is_failing = true;
    return false;
}

/* Agones allocates a server without telling it, even one that is already in use, and only stamps the time on it. */
static bool has_new_stamp(tl_agones *agones, const char *description)
{
    json_t *server = json_loads(description, 0, NULL);
    const char *stamp = "";
    json_unpack(server, "{s{s{ss}}}", "object_meta", "annotations", "agones.dev/last-allocated", &stamp);
    bool is_new = *stamp && strcmp(stamp, agones->last_allocated) != 0;
    if (is_new)
        (void)snprintf(agones->last_allocated, sizeof agones->last_allocated, "%s", stamp);
    json_decref(server);
    return is_new;
}

/* An allocation counts as use, so that Ready does not undo it before its room has been created, and does undo it if
 * that never is. False if the sidecar did not answer. */
static bool look_for_allocation(tl_agones *agones)
{
    tl_writer body = {0};
    tl_error error;
    int status = tl_http_call(agones->sidecar, "GET", "/gameserver", NULL, &body, &error);
    if (status == OK && has_new_stamp(agones, body.text)) {
        agones->is_newly_allocated = true;
        agones->wanted = ALLOCATED;
        agones->rooms.next_refresh = tl_now() + counter_refresh;
    }
    free(body.text);
    return status != 0;
}

/* False if the sidecar did not answer. A fleet need not declare the counter, so a refusal stops nothing. */
static bool update_counter(tl_agones *agones, counter *which)
{
    reading wanted = which->wanted;
    if (wanted.count == which->sent.count && wanted.capacity == which->sent.capacity && tl_now() < which->next_refresh)
        return true;
    char path[64], body[96];
    (void)snprintf(path, sizeof path, "/v1beta1/counters/%s", which->name);
    (void)snprintf(body, sizeof body, "{\"count\":\"%zu\",\"capacity\":\"%zu\"}", wanted.count, wanted.capacity);
    tl_error error;
    int status = tl_http_call(agones->sidecar, "PATCH", path, body, NULL, &error);
    if (status == 0)
        return false;
    if (status != OK && !which->is_refused)
        tl_log(agones->logger, TL_LOG_WARNING, NULL, "Agones did not take the counter \"%s\"; is it in the fleet? %s",
               which->name, error.message);
    which->is_refused = status != OK;
    which->sent = wanted;
    which->next_refresh = tl_now() + counter_refresh;
    return true;
}

static bool update_phase(tl_agones *agones)
{
    if (agones->sent == agones->wanted)
        return true;
    if (!post(agones, agones->wanted == READY ? "/ready" : "/allocate"))
        return false;
    agones->sent = agones->wanted;
    tl_log(agones->logger, TL_LOG_INFO, NULL, "told Agones that the server is %s",
           agones->sent == READY ? "ready" : "in use");
    return true;
}

static void run_round(uv_work_t *round)
{
    tl_agones *agones = round->data;
    if (post(agones, "/health") && look_for_allocation(agones) && update_counter(agones, &agones->rooms) &&
        update_counter(agones, &agones->players) && update_phase(agones))
        agones->is_failing = false;
}

/* On the loop */

static void end_round(uv_work_t *round, int status)
{
    (void)status;
    tl_agones *agones = round->data;
    if (agones->is_newly_allocated)
        agones->last_used = tl_now();
    agones->is_busy = agones->is_newly_allocated = false;
}

/* Agones refuses a count above the capacity, and a server has a few spare places. One that drains has none left. */
static reading reading_of(size_t count, size_t most, bool is_draining)
{
    count = count < most ? count : most;
    return (reading){count, is_draining ? count : most};
}

/* Agones may delete a Ready server at any time, and never deletes an Allocated one. */
static phase phase_due(const tl_agones *agones, bool is_draining)
{
    if (is_draining)
        return agones->sent;
    return agones->sent != STARTING && tl_now() - agones->last_used < agones->idle_for ? ALLOCATED : READY;
}

void tl_agones_report(tl_agones *agones, const tl_lobby_figures *figures)
{
    if (figures->is_occupied)
        agones->last_used = tl_now();
    if (agones->is_busy)
        return;
    agones->wanted = phase_due(agones, figures->is_draining);
    agones->rooms.wanted = reading_of(figures->rooms, figures->max_rooms, figures->is_draining);
    agones->players.wanted = reading_of(figures->players, figures->max_players, figures->is_draining);
    agones->is_busy = true;
    uv_queue_work(agones->loop, &agones->round, run_round, end_round);
}

void tl_agones_destroy(tl_agones *agones)
{
    agones->is_failing = false;
    post(agones, "/shutdown");
    free(agones);
}
