#include "summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

#include "load/print.h"
#include "load/requirements.h"

typedef struct sheet {
    FILE *out;
    tl_row_printer *print;
} sheet;

static void __attribute__((format(printf, 4, 5)))
row(const sheet *page, const char *label, bool alarming, const char *format, ...)
{
    char text[1200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    page->print(page->out, label, text, alarming);
}

static void times_row(const sheet *page, const char *label, const Tl__Distribution *times)
{
    if (times)
        row(page, label, false, "p50 %.1f ms, p90 %.1f ms, p99 %.1f ms, max %.1f ms", times->p50, times->p90,
            times->p99, times->max);
    else
        row(page, label, false, "not measured");
}

static void client_rows(const sheet *page, const Tl__LoadReport *report)
{
    row(page, "Clients", report->clients < report->requested_clients,
        "%" PRIu32 " of %" PRIu32 " stayed for %.1f s: %" PRIu32 " flying, %" PRIu32 " decoding", report->clients,
        report->requested_clients, report->seconds, report->flying_clients, report->decoding_clients);
    if (report->rooms)
        row(page, "Rooms", report->rooms->lost > 0, "%" PRIu32 " at a time: %" PRIu64 " finished, %" PRIu64 " lost",
            report->rooms->count, report->rooms->finished, report->rooms->lost);
    if (report->leaves)
        row(page, "Churn", false, "%" PRIu64 " left and were replaced", report->leaves);
    times_row(page, "Time to join", report->join_ms);
    times_row(page, "Input latency", report->input_latency_ms);
    row(page, "Snapshots", false, "%.1f a second", report->snapshots_per_second);
    times_row(page, "Snapshot age", report->snapshot_age_ms);
    times_row(page, "Nearest bodies", report->nearest_age_ms);
    if (report->nearest_missing)
        row(page, "Missing nearby", true, "%" PRIu64 " times, a mirror lacked a near body", report->nearest_missing);
    row(page, "Received", false, "%.0f bytes a second for each client (%.1f kbit/s), in %.1f datagrams",
        report->received_bytes_per_second, report->received_bytes_per_second * 8 / 1000,
        report->received_datagrams_per_second);
    row(page, "Sent", false, "%.0f bytes a second for each client, in %.1f datagrams", report->sent_bytes_per_second,
        report->sent_datagrams_per_second);
    row(page, "Checked", false, "%" PRIu64 " states compared between clients", report->compared_states);
}

static void server_rows(const sheet *page, const Tl__LoadReport *report)
{
    const Tl__ServerLoad *server = report->server;
    if (!server) {
        row(page, "Server ticks", false, "%.1f a second", report->ticks_per_second);
        return;
    }
    row(page, "Server ticks", false, "%.1f a second, %.2f%% on time: %" PRIu64 " late, %" PRIu64 " dropped",
        report->ticks_per_second, 100 * server->on_time_share, server->late_ticks, server->dropped_ticks);
    times_row(page, "Tick time", server->tick_ms);
    row(page, "Server CPU", false, "%.0f%% of a core, %.1f µs for each client and tick", 100 * server->cpu_share,
        server->cpu_us_per_client_tick);
    if (server->has_memory_bytes_per_client)
        row(page, "Server memory", false, "%.1f MB at its peak, which rose by %.1f KB for each client",
            (double)server->memory_bytes / 1e6, server->memory_bytes_per_client / 1e3);
    else
        row(page, "Server memory", false, "%.1f MB at its peak, which was before this run",
            (double)server->memory_bytes / 1e6);
}

typedef struct trial_text {
    char text[256];
} trial_text;

static trial_text describe_trial(const Tl__LoadTrial *trial)
{
    trial_text result;
    snprintf(result.text, sizeof result.text, "%" PRIu32 " clients %s%s%s", trial->clients,
             trial->passed ? "passed" : "missed: ", trial->passed ? "" : trial->missed,
             trial->tester_bottleneck ? " (the tester fell behind)" : "");
    return result;
}

static void verdict_rows(const sheet *page, const Tl__LoadReport *report)
{
    for (size_t i = 0; i < report->n_requirements; i++) {
        const Tl__Verdict *verdict = report->requirements[i];
        if (verdict->has_value)
            row(page, verdict->met ? "Met" : "MISSED", !verdict->met, "%s: it was %g", verdict->requirement,
                verdict->value);
        else
            row(page, "MISSED", true, "%s: it was not measured", verdict->requirement);
    }
    for (size_t i = 0; i < report->n_trials; i++)
        row(page, "Trial", false, "%s", describe_trial(report->trials[i]).text);
    if (report->has_max_clients)
        row(page, "Most clients", report->max_clients == 0, "%" PRIu32, report->max_clients);
}

void tl_summary_rows(FILE *out, const Tl__LoadReport *report, tl_row_printer *print)
{
    const sheet page = {out, print};
    client_rows(&page, report);
    server_rows(&page, report);
    const Tl__TesterLoad *tester = report->tester;
    row(&page, "Tester", tester->bottleneck,
        "%.0f%% of a core, inputs %.1f ms late at p99, %" PRIu64 " datagrams dropped", 100 * tester->cpu_share,
        tester->lag_ms ? tester->lag_ms->p99 : 0, tester->dropped_datagrams);
    row(&page, "Failures", report->failures->total > 0, "%" PRIu64, report->failures->total);
    for (size_t i = 0; i < report->n_notes; i++)
        row(&page, "Note", false, "%s", report->notes[i]);
    verdict_rows(&page, report);
}

/* For a terminal */

static void print_row(FILE *out, const char *label, const char *text, bool alarming)
{
    (void)alarming;
    fprintf(out, "%-15s %s\n", label, text);
}

void tl_load_print_summary(FILE *out, const Tl__LoadReport *report)
{
    tl_summary_rows(out, report, print_row);
}

void tl_load_print_trial(FILE *out, const Tl__LoadTrial *trial)
{
    fprintf(out, "%s\n", describe_trial(trial).text);
}

typedef struct cell {
    char text[16];
} cell;

static cell cell_at(const Tl__LoadSample *sample, const char *path)
{
    cell result = {"-"};
    double value = tl_figure_at(&sample->base, path);
    if (!isnan(value))
        snprintf(result.text, sizeof result.text, "%.1f", value);
    return result;
}

void tl_load_print_progress(FILE *out, const Tl__LoadSample *sample)
{
    fprintf(out,
            "%4.0f s %-4s %5" PRIu32 " clients  %4.1f snapshots/s  %6.1f KB/s  p99: input %5s ms, tick %4s ms  %" PRIu64
            " failures%s\n",
            sample->time, sample->measured ? "" : "ramp", sample->clients, sample->snapshots_per_second,
            sample->received_bytes_per_second / 1e3, cell_at(sample, "input_latency_ms.p99").text,
            cell_at(sample, "server.tick_ms.p99").text, sample->failures,
            sample->tester->bottleneck ? "  (tester behind)" : "");
}
