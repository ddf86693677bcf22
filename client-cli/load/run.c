/* A run from start to end: scouting, the ramp, the measurement and the goodbyes. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "crowd.h"
#include "proto/clock.h"
#include "proto/fields.h"
#include "script.h"
#include "usher.h"

enum { MAX_SAMPLES = 3600 }; /* Of the ramp, and again of the measurement. */

/* Seconds. */
static const double pass_interval = 0.002;
static const double scouting_patience = 120, least_join_patience = 10, goodbye_patience = 2, status_patience = 0.25;
static const double default_ramp_per_client = 1.0 / 250;

typedef struct run {
    tl_arena arena;
    tl_crowd crowd;
    tl_usher usher;
    tl_pool *pool;
    double pass_began;
    double began; /* When the first client dialed. */

    bool measuring;
    tl_mark sampled;        /* At the end of the last sample. */
    tl_mark measured_since; /* With the tally since then, up to the last sample: */
    tl_tally total;
    Tl__LoadSample **samples;
    size_t sample_count, sample_capacity;
} run;

static bool is_interrupted(const run *test)
{
    return test->arena.options->interrupted && test->arena.options->interrupted();
}

static bool can_go_on(const run *test)
{
    return !is_interrupted(test) && !*test->arena.failure.message &&
           test->arena.venues.over < test->arena.venues.count &&
           (test->crowd.bot_count == 0 || test->crowd.ended < test->crowd.bot_count);
}

/* It sleeps by the clock, and not on its sockets. A server on the same machine would otherwise pay for waking it, with
 * each datagram. Returns the time. */
static double pass(run *test)
{
    double rest = test->pass_began + pass_interval - tl_now();
    if (rest > 0)
        nanosleep(&(struct timespec){.tv_nsec = (long)(rest * 1e9)}, NULL);
    test->pass_began = tl_now();
    tl_arena *arena = &test->arena;
    tl_usher_pump(&test->usher, &arena->venues, test->pass_began, &arena->failure);
    tl_scout_pump(&arena->scout, &arena->venues, test->pass_began, &arena->failure);
    tl_crowd_pump(&test->crowd, arena);
    return tl_now();
}

static tl_stretch stretch_since(const run *test, const tl_mark *start, const tl_mark *end, const tl_tally *tally)
{
    return (tl_stretch){start, end, tally, &test->arena.ledger, &test->arena.scout};
}

static void add_sample(run *test, const tl_mark *mark)
{
    tl_stretch stretch = stretch_since(test, &test->sampled, mark, &test->arena.tally);
    Tl__LoadSample *sample = tl_sample_of(&stretch, test->pool);
    TL_GIVE(*sample, time, mark->time - test->began);
    TL_GIVE(*sample, measured, test->measuring);
    TL_GIVE(*sample, clients, test->crowd.playing);
    test->samples = tl_reserve(test->samples, &test->sample_capacity, test->sample_count + 1, sizeof(Tl__LoadSample *));
    test->samples[test->sample_count++] = sample;
    if (test->arena.options->progress)
        test->arena.options->progress(sample);
}

/* A sliver of time at the end of a stage would make a wild point on a plot, so it counts only toward the total. */
static void close_sample(run *test)
{
    tl_tally *tally = &test->arena.tally;
    tl_crowd_count_traffic(&test->crowd, &tally->traffic);
    tl_mark mark = tl_mark_now(&test->arena.scout, &test->arena.venues);
    if (mark.time - test->sampled.time > 0.25)
        add_sample(test, &mark);
    if (test->measuring)
        tl_tally_merge(&test->total, tally);
    memset(tally, 0, sizeof *tally);
    test->sampled = mark;
}

/* The stages */

/* False if it ran out of time. */
static bool await_world(run *test, double deadline)
{
    while (can_go_on(test) && !test->arena.scout.has_world)
        if (pass(test) >= deadline)
            return false;
    return true;
}

static bool open_rooms(run *test, tl_address server)
{
    tl_arena *arena = &test->arena;
    if (arena->options->rooms > 0 && !tl_usher_open(&test->usher, server, arena->options, &arena->failure))
        return false;
    while (can_go_on(test) && tl_usher_is_busy(&test->usher, &arena->venues))
        pass(test);
    return can_go_on(test);
}

static bool scout_world(run *test)
{
    const tl_scout *scout = &test->arena.scout;
    double start = tl_now();
    if (!await_world(test, start + 1) && scout->remote.newest_tick && test->arena.options->still_scouting)
        test->arena.options->still_scouting();
    await_world(test, start + scouting_patience);
    /* A client may need the whole world too, and has the others to compete with. */
    test->arena.join_patience = least_join_patience + 2 * (tl_now() - start);

    double deadline = tl_now() + status_patience;
    while (can_go_on(test) && scout->first.time == 0 && pass(test) < deadline)
        continue;
    if (!can_go_on(test))
        return false;
    return scout->has_world || tl_fail(&test->arena.failure, "the world of %s did not arrive in %g s",
                                       test->arena.options->address, scouting_patience);
}

static void ramp_up(run *test, double seconds)
{
    test->sampled = tl_mark_now(&test->arena.scout, &test->arena.venues);
    test->began = test->sampled.time;
    double deadline = test->began + seconds + test->arena.join_patience, interval = fmax(1, seconds / MAX_SAMPLES);
    while (can_go_on(test) && test->crowd.joining > 0 && pass(test) < deadline)
        if (tl_now() >= test->sampled.time + interval)
            close_sample(test);
    close_sample(test);
}

static void measure(run *test)
{
    const tl_load_options *options = test->arena.options;
    test->measuring = true;
    test->measured_since = test->sampled;
    double start = test->sampled.time, interval = fmax(1, options->seconds / MAX_SAMPLES);
    uint64_t samples = 0, replaced = 0;
    while (pass(test) < start + options->seconds && can_go_on(test)) {
        double now = tl_now();
        for (; (double)replaced + 0.5 < (now - start) * options->churn; replaced++)
            tl_crowd_replace_one(&test->crowd, &test->arena, now);
        if ((now - start) / interval >= (double)samples + 1) {
            samples = (uint64_t)((now - start) / interval);
            close_sample(test);
        }
    }
}

static void add_notes(const run *test, Tl__LoadReport *report)
{
    const tl_arena *arena = &test->arena;
    size_t craft = arena->scout.roster.craft_count;
    if (arena->scout.seats == 0 && craft * arena->venues.count < test->crowd.bot_count)
        tl_report_note(report, test->pool,
                       "The scene has %zu named dynamic bodies for %" PRIu32 " clients. The others only watch, and "
                       "send empty inputs.",
                       craft, tl_venues_first_client(&arena->venues, 1));
    if (report->failures->full && arena->scout.seats > 0)
        tl_report_note(report, test->pool, "A room of this scene has %" PRIu32 " seats; --rooms makes more rooms.",
                       arena->scout.seats);
    else if (report->failures->full)
        tl_report_note(report, test->pool, "The tester takes one of the server's places for itself.");
    if (arena->options->rooms == 0 && arena->venues.finished > 0)
        tl_report_note(report, test->pool, "The room's game came to its end, and the run with it.");
    if (is_interrupted(test))
        tl_report_note(report, test->pool, "The run was interrupted.");
}

static Tl__LoadRooms *count_rooms(const tl_venues *venues, tl_pool *pool)
{
    Tl__LoadRooms *rooms = tl_pool_message(pool, &tl__load_rooms__descriptor);
    TL_GIVE(*rooms, count, venues->count);
    TL_GIVE(*rooms, finished, venues->finished);
    TL_GIVE(*rooms, lost, venues->lost);
    return rooms;
}

static Tl__LoadReport *conclude(run *test)
{
    uint32_t stayed = 0, flying = 0, decoding = 0;
    double now = tl_now();
    for (tl_bot *bot = test->crowd.bots; bot < test->crowd.bots + test->crowd.bot_count; bot++) {
        bool stays = tl_bot_settle(bot, &test->arena, now);
        stayed += stays;
        flying += stays && bot->pilot.flies;
        decoding += stays && bot->decodes;
    }
    close_sample(test);

    tl_stretch stretch = stretch_since(test, &test->measured_since, &test->sampled, &test->total);
    Tl__LoadReport *report = tl_report_of(&stretch, test->pool);
    TL_GIVE(*report, clients, stayed);
    TL_GIVE(*report, requested_clients, test->crowd.bot_count);
    TL_GIVE(*report, flying_clients, flying);
    TL_GIVE(*report, decoding_clients, decoding);
    if (test->arena.options->rooms > 0)
        report->rooms = count_rooms(&test->arena.venues, test->pool);
    report->timeline = tl_pool_allocate(test->pool, test->sample_count, sizeof(Tl__LoadSample *));
    for (; report->n_timeline < test->sample_count; report->n_timeline++)
        report->timeline[report->n_timeline] = test->samples[report->n_timeline];
    add_notes(test, report);
    return report;
}

/* Waiting for the server's answers means that the next run finds the bodies free. */
static void say_goodbye(run *test)
{
    double now = tl_now(), deadline = now + goodbye_patience;
    test->arena.closing = true;
    for (uint32_t i = 0; i < test->crowd.bot_count; i++)
        tl_bot_leave(&test->crowd.bots[i], &test->arena, now);
    while (test->crowd.ended < test->crowd.bot_count && pass(test) < deadline)
        continue;
}

/* It gives up on a server that has stopped answering. */
static void close_rooms(run *test)
{
    test->usher.closing = true;
    double start = tl_now();
    while (tl_usher_is_busy(&test->usher, &test->arena.venues) &&
           pass(test) < fmax(start, test->usher.answered_at) + goodbye_patience)
        continue;
}

static void find_fault(run *test, const Tl__LoadReport *report, tl_error *error)
{
    const tl_arena *arena = &test->arena;
    if (*arena->failure.message)
        *error = arena->failure;
    else if (arena->venues.lost == arena->venues.count || (!report && arena->venues.over > 0))
        *error = arena->venues.last_words;
    else if (report && report->clients == 0 && !is_interrupted(test))
        tl_fail(error, "no client stayed on %s to the end", arena->options->address);
}

static Tl__LoadReport *test_server(run *test, tl_address server)
{
    tl_arena *arena = &test->arena;
    const tl_load_options *options = arena->options;
    double ramp = options->ramp >= 0 ? options->ramp : options->clients * default_ramp_per_client;
    test->usher.empty_for = scouting_patience + ramp + least_join_patience;
    if (!open_rooms(test, server) || !tl_scout_open(&arena->scout, server, options, &arena->failure) ||
        !scout_world(test))
        return NULL;
    if (!tl_crowd_open(&test->crowd, arena, server, ramp, &arena->failure))
        return NULL;
    ramp_up(test, ramp);
    measure(test);
    return conclude(test);
}

static void free_run(run *test)
{
    tl_crowd_close(&test->crowd);
    tl_scout_close(&test->arena.scout);
    tl_usher_close(&test->usher);
    tl_venues_free(&test->arena.venues);
    tl_script_close(test->arena.script);
    free(test->samples);
    free(test);
}

Tl__LoadReport *tl_load_run(const tl_load_options *options, tl_pool *pool, tl_error *error)
{
    *error = (tl_error){0};
    tl_address server;
    tl_script *script = options->script ? tl_script_open(options->script, options->seed, error) : NULL;
    if ((options->script && !script) || !tl_address_parse(options->address, &server, error)) {
        tl_script_close(script);
        return NULL;
    }
    run *test = tl_allocate(1, sizeof *test);
    test->arena.options = options;
    test->arena.script = script;
    test->pool = pool;
    snprintf(test->arena.name, sizeof test->arena.name, "load %04x", (uint16_t)(uint64_t)(tl_now() * 1e6));
    tl_venues_init(&test->arena.venues, options);

    Tl__LoadReport *report = test_server(test, server);
    find_fault(test, report, error);
    if (report)
        say_goodbye(test);
    else
        tl_crowd_close(&test->crowd);
    close_rooms(test);
    free_run(test);
    return report;
}
