/* One seed's course: a storm, a calm in which all must come right, and a farewell that must leave nothing behind. */
#include <stdio.h>
#include <stdlib.h>

#include "simulation.h"

static const double dawn = 1000; /* The clock at the start. */

/* s. After the storm, a dead connection may take 10 to be noticed, and the backend's next one must then get through. */
static const double longest_calm = 30, longest_farewell = 15;

__attribute__((format(printf, 2, 0))) static void tell(const simulation *sim, const char *format, va_list arguments)
{
    printf("%8.3f ", sim->now - dawn);
    vprintf(format, arguments);
    printf("\n");
    fflush(stdout);
}

void trace(const simulation *sim, const char *format, ...)
{
    if (!sim->is_traced)
        return;
    va_list arguments;
    va_start(arguments, format);
    tell(sim, format, arguments);
    va_end(arguments);
}

void violate(const simulation *sim, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(sim, format, arguments);
    va_end(arguments);
    _Exit(EXIT_FAILURE);
}

static void step(simulation *sim)
{
    sim->interval = roll(sim, 0.004, 0.03);
    sim->now += sim->interval;
    if (sim->phase == STORM)
        cause_mishaps(sim);
    run_people(sim);
    run_network(sim);
    run_server(sim);
    check_queues(sim);
}

static void weather_the_storm(simulation *sim)
{
    /* Some are long enough for a connection to time out, and for a recording's second keyframe. */
    double length = chance(sim, 0.2) ? roll(sim, 12, 24) : roll(sim, 3, 9);
    while (sim->now < dawn + length)
        step(sim);
}

/* The first client that has yet to converge, or NULL. */
static const connection *find_straggler(const simulation *sim)
{
    each_item (connection, each, sim->connections)
        if (each->client && find_divergence(each))
            return each;
    return NULL;
}

static void count_converged(simulation *sim)
{
    each_item (connection, each, sim->connections) {
        if (!each->client || each->client->options.lobby)
            continue;
        size_t bodies = 0;
        for (uint32_t id = 0; (id = tl_room_next_body_id(run_shown_by(each)->room, id));)
            bodies++;
        sim->counts[CONVERGED_MIRRORS]++;
        sim->counts[NARROWED_MIRRORS] += tl_client_body_count(each->client) < bodies;
    }
}

static void converge_in_the_calm(simulation *sim)
{
    trace(sim, "the calm begins");
    sim->phase = CALM;
    end_mishaps(sim);
    double deadline = sim->now + longest_calm;
    for (const connection *late; (late = find_straggler(sim)); step(sim))
        REQUIRE(sim, sim->now < deadline, "%s has not converged: %s", late->person->name, find_divergence(late));
    count_converged(sim);
}

static void bid_farewell(simulation *sim)
{
    trace(sim, "all leave");
    sim->phase = FAREWELL;
    each_item (connection, each, sim->connections) {
        if (each->client)
            leave(sim, each);
        else
            each->up.closed = true; /* To wait for its timeout would only take time. */
    }
    double deadline = sim->now + longest_farewell;
    for (; sim->connections.count > 0 || server_has_stalled_job(sim); step(sim))
        REQUIRE(sim, sim->now < deadline, "a connection does not end");
    for (double end = sim->now + 0.2; sim->now < end;)
        step(sim);
    check_emptiness(sim);
}

uint64_t simulate(uint64_t seed, bool is_traced, uint64_t counts[COUNT_KINDS])
{
    simulation sim = {.dice = random_bits(&seed), .now = dawn, .is_traced = is_traced, .counts = counts};
    counts[SEEDS]++;
    sim.roughness = ONE_OF(&sim, double, 0.3, 1, 2, 4);
    invent_scenes(&sim);
    invent_people(&sim);
    start_server(&sim);

    weather_the_storm(&sim);
    converge_in_the_calm(&sim);
    bid_farewell(&sim);
    stop_server(&sim);
    check_recordings(&sim);

    counts[SECONDS] += (uint64_t)round(sim.now - dawn);
    free_runs(&sim);
    free(sim.calls.items);
    free(sim.connections.items);
    free(sim.server.jobs.items);
    tl_pool_free(&sim.pool);
    return sim.fingerprint;
}
