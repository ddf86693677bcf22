#include "figures.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "proto/clock.h"
#include "proto/fields.h"
#include "proto/text.h"

enum { MAX_NOTES = TL_FAILURE_KINDS + 10 };

/* Past these, the figures tell as much about the tester as about the server. */
static const double max_cpu_share = 0.9, max_lag_ms = 15;

/* Counting */

void tl_tally_merge(tl_tally *sum, const tl_tally *part)
{
    sum->client_seconds += part->client_seconds;
    sum->snapshots += part->snapshots;
    sum->nearest_missing += part->nearest_missing;
    sum->traffic.received_bytes += part->traffic.received_bytes;
    sum->traffic.received_datagrams += part->traffic.received_datagrams;
    sum->traffic.sent_bytes += part->traffic.sent_bytes;
    sum->traffic.sent_datagrams += part->traffic.sent_datagrams;
    sum->traffic.overflows += part->traffic.overflows;
    tl_histogram_merge(&sum->input_latency, &part->input_latency);
    tl_histogram_merge(&sum->snapshot_age, &part->snapshot_age);
    tl_histogram_merge(&sum->nearest_age, &part->nearest_age);
    tl_histogram_merge(&sum->lag, &part->lag);
}

void tl_ledger_fail(tl_ledger *ledger, tl_failure kind, uint64_t times, const char *example)
{
    if (ledger->failures[kind] == 0 && times > 0)
        tl_fail(&ledger->examples[kind], "%s", example);
    ledger->failures[kind] += times;
}

tl_mark tl_mark_now(const tl_scout *scout, const tl_venues *venues)
{
    tl_mark mark = {.time = tl_now(), .cpu_seconds = (double)clock() / CLOCKS_PER_SEC, .server = scout->latest};
    for (const tl_venue *venue = venues->items; venue < venues->items + venues->count; venue++) {
        mark.ticks += (double)venue->ticks_seen / venues->count;
        mark.tick_time += (venue->newest_tick ? venue->ticked_at : mark.time) / venues->count;
    }
    return mark;
}

/* The parts of a report */

static double seconds_of(const tl_stretch *stretch)
{
    return stretch->end->time - stretch->start->time;
}

static double per_client_second(const tl_stretch *stretch, uint64_t count)
{
    return stretch->tally->client_seconds > 0 ? (double)count / stretch->tally->client_seconds : 0;
}

/* Timing it from one snapshot to another leaves out the rounding to whole ticks, unless they have stopped coming. */
static double ticks_per_second(const tl_stretch *stretch)
{
    const tl_mark *start = stretch->start, *end = stretch->end;
    double unbroken = seconds_of(stretch) - 2 / stretch->scout->snapshot_rate;
    return end->ticks > start->ticks ? (end->ticks - start->ticks) / fmax(end->tick_time - start->tick_time, unbroken)
                                     : 0;
}

static Tl__Distribution *distribution_of(const tl_histogram *histogram, tl_pool *pool)
{
    if (histogram->count == 0)
        return NULL;
    Tl__Distribution *figures = tl_pool_message(pool, &tl__distribution__descriptor);
    TL_GIVE(*figures, p50, tl_histogram_percentile(histogram, 0.5));
    TL_GIVE(*figures, p90, tl_histogram_percentile(histogram, 0.9));
    TL_GIVE(*figures, p99, tl_histogram_percentile(histogram, 0.99));
    TL_GIVE(*figures, max, histogram->max);
    TL_GIVE(*figures, mean, histogram->sum / (double)histogram->count);
    TL_GIVE(*figures, count, histogram->count);
    return figures;
}

static Tl__ServerLoad *server_load(const tl_stretch *stretch, tl_pool *pool)
{
    const tl_reading *start = &stretch->start->server, *end = &stretch->end->server;
    if (start->time == 0 || end->ticks <= start->ticks)
        return NULL;
    tl_histogram times = {0};
    for (int bin = 0; bin < TL_TICK_TIME_BINS; bin++)
        tl_histogram_add(&times, exp2(bin / 8.0) / 1000, end->tick_times[bin] - start->tick_times[bin]);

    Tl__ServerLoad *load = tl_pool_message(pool, &tl__server_load__descriptor);
    load->tick_ms = distribution_of(&times, pool);
    TL_GIVE(*load, ticks, end->ticks - start->ticks);
    TL_GIVE(*load, late_ticks, end->late_ticks - start->late_ticks);
    TL_GIVE(*load, dropped_ticks, end->dropped_ticks - start->dropped_ticks);
    TL_GIVE(*load, on_time_share,
            (double)(load->ticks - load->late_ticks) / (double)(load->ticks + load->dropped_ticks));
    double cpu_seconds = end->cpu_seconds - start->cpu_seconds;
    TL_GIVE(*load, cpu_share, cpu_seconds / (end->time - start->time));
    TL_GIVE(*load, memory_bytes, end->memory_bytes);

    double clients = stretch->tally->client_seconds / seconds_of(stretch);
    uint64_t memory_before = stretch->scout->first.memory_bytes;
    double client_ticks_per_second = clients * ticks_per_second(stretch); /* The server's count is of all its rooms. */
    if (client_ticks_per_second > 0)
        TL_GIVE(*load, cpu_us_per_client_tick, 1e6 * load->cpu_share / client_ticks_per_second);
    if (clients > 0 && end->memory_bytes > memory_before)
        TL_GIVE(*load, memory_bytes_per_client, (double)(end->memory_bytes - memory_before) / clients);
    return load;
}

static Tl__TesterLoad *tester_load(const tl_stretch *stretch, tl_pool *pool)
{
    Tl__TesterLoad *load = tl_pool_message(pool, &tl__tester_load__descriptor);
    load->lag_ms = distribution_of(&stretch->tally->lag, pool);
    TL_GIVE(*load, cpu_share, (stretch->end->cpu_seconds - stretch->start->cpu_seconds) / seconds_of(stretch));
    TL_GIVE(*load, dropped_datagrams, stretch->tally->traffic.overflows);
    TL_GIVE(*load, bottleneck,
            load->cpu_share > max_cpu_share || load->dropped_datagrams > 0 ||
                (load->lag_ms && load->lag_ms->p99 > max_lag_ms));
    return load;
}

static uint64_t total_failures(const tl_ledger *ledger)
{
    uint64_t total = 0;
    for (int kind = 0; kind < TL_FAILURE_KINDS; kind++)
        total += ledger->failures[kind];
    return total;
}

static Tl__LoadFailures *failures_of(const tl_ledger *ledger, tl_pool *pool)
{
    Tl__LoadFailures *failures = tl_pool_message(pool, &tl__load_failures__descriptor);
    TL_GIVE(*failures, total, total_failures(ledger));
    TL_GIVE(*failures, no_answer, ledger->failures[TL_FAILURE_NO_ANSWER]);
    TL_GIVE(*failures, full, ledger->failures[TL_FAILURE_FULL]);
    TL_GIVE(*failures, dismissed, ledger->failures[TL_FAILURE_DISMISSED]);
    TL_GIVE(*failures, lost, ledger->failures[TL_FAILURE_LOST]);
    TL_GIVE(*failures, unfinished_joins, ledger->failures[TL_FAILURE_UNFINISHED_JOIN]);
    TL_GIVE(*failures, refused, ledger->failures[TL_FAILURE_REFUSED]);
    TL_GIVE(*failures, released, ledger->failures[TL_FAILURE_RELEASED]);
    TL_GIVE(*failures, undecodable, ledger->failures[TL_FAILURE_UNDECODABLE]);
    TL_GIVE(*failures, mismatched, ledger->failures[TL_FAILURE_MISMATCHED]);
    return failures;
}

/* Reports */

Tl__LoadSample *tl_sample_of(const tl_stretch *stretch, tl_pool *pool)
{
    const tl_tally *tally = stretch->tally;
    Tl__LoadSample *sample = tl_pool_message(pool, &tl__load_sample__descriptor);
    TL_GIVE(*sample, ticks_per_second, ticks_per_second(stretch));
    TL_GIVE(*sample, snapshots_per_second, per_client_second(stretch, tally->snapshots));
    TL_GIVE(*sample, received_bytes_per_second, per_client_second(stretch, tally->traffic.received_bytes));
    sample->input_latency_ms = distribution_of(&tally->input_latency, pool);
    sample->snapshot_age_ms = distribution_of(&tally->snapshot_age, pool);
    sample->nearest_age_ms = distribution_of(&tally->nearest_age, pool);
    sample->server = server_load(stretch, pool);
    sample->tester = tester_load(stretch, pool);
    TL_GIVE(*sample, failures, total_failures(stretch->ledger));
    return sample;
}

void tl_report_note(Tl__LoadReport *report, tl_pool *pool, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tl_text_make_printable(text);
    if (report->n_notes < MAX_NOTES)
        report->notes[report->n_notes++] = tl_pool_copy_text(pool, text, strlen(text));
}

static void explain(Tl__LoadReport *report, const tl_ledger *ledger, tl_pool *pool)
{
    report->notes = tl_pool_allocate(pool, MAX_NOTES, sizeof(char *));
    if (report->tester->bottleneck)
        tl_report_note(report, pool,
                       "The tester itself fell behind, so the server may do better than these figures. Give the tester "
                       "a core of its own, or lower --decode or --input-rate.");
    for (int kind = 0; kind < TL_FAILURE_KINDS; kind++)
        if (ledger->failures[kind])
            tl_report_note(report, pool, "%" PRIu64 " %s, the first: %s", ledger->failures[kind],
                           tl__load_failures__descriptor.fields[1 + kind].name, ledger->examples[kind].message);
}

Tl__LoadReport *tl_report_of(const tl_stretch *stretch, tl_pool *pool)
{
    const tl_tally *tally = stretch->tally;
    const Tl__LoadSample *whole = tl_sample_of(stretch, pool);
    Tl__LoadReport *report = tl_pool_message(pool, &tl__load_report__descriptor);
    TL_GIVE(*report, seconds, seconds_of(stretch));
    TL_GIVE(*report, ticks_per_second, whole->ticks_per_second);
    TL_GIVE(*report, snapshots_per_second, whole->snapshots_per_second);
    TL_GIVE(*report, received_bytes_per_second, whole->received_bytes_per_second);
    TL_GIVE(*report, received_datagrams_per_second, per_client_second(stretch, tally->traffic.received_datagrams));
    TL_GIVE(*report, sent_bytes_per_second, per_client_second(stretch, tally->traffic.sent_bytes));
    TL_GIVE(*report, sent_datagrams_per_second, per_client_second(stretch, tally->traffic.sent_datagrams));
    report->input_latency_ms = whole->input_latency_ms;
    report->snapshot_age_ms = whole->snapshot_age_ms;
    report->nearest_age_ms = whole->nearest_age_ms;
    if (report->nearest_age_ms)
        TL_GIVE(*report, nearest_missing, tally->nearest_missing);
    TL_GIVE(*report, compared_states, stretch->ledger->compared_states);
    report->join_ms = distribution_of(&stretch->ledger->join_time, pool);
    TL_GIVE(*report, leaves, stretch->ledger->leaves);
    report->server = whole->server;
    report->tester = whole->tester;
    report->failures = failures_of(stretch->ledger, pool);
    explain(report, stretch->ledger, pool);
    return report;
}
