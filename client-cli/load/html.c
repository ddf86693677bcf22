#include <inttypes.h>

#include "load/print.h"
#include "plot.h"
#include "proto/text.h"
#include "summary.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>Thrustline load test</title>\n<style>\n"
    "body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 62em; margin: 2em auto; "
    "padding: 0 1em }\n"
    "table { border-collapse: collapse; width: 100% }\n"
    "th, td { text-align: left; vertical-align: top; padding: .2em 1em .2em 0; border-bottom: 1px solid #e3e3e3 }\n"
    "th { width: 9em }\n"
    ".alarming { color: #b00020 }\n"
    "svg { width: 30em; max-width: 100%; margin: .5em 0 }\n"
    "</style>\n</head>\n<body>\n<h1>Thrustline load test</h1>\n";

static const tl_plot plots[] = {
    {"Clients", 1, {{"playing", "clients"}}},
    {"Input latency, ms", 1, {{"p50", "input_latency_ms.p50"}, {"p99", "input_latency_ms.p99"}}},
    {"Rates, a second", 1, {{"snapshots", "snapshots_per_second"}, {"ticks", "ticks_per_second"}}},
    {"Received by a client, kbit/s", 8e-3, {{"mean", "received_bytes_per_second"}}},
    {"Snapshot age, ms", 1, {{"p50", "snapshot_age_ms.p50"}, {"p99", "snapshot_age_ms.p99"}}},
    {"Oldest of the nearest bodies, ms", 1, {{"p50", "nearest_age_ms.p50"}, {"max", "nearest_age_ms.max"}}},
    {"Server's tick time, ms", 1, {{"p50", "server.tick_ms.p50"}, {"max", "server.tick_ms.max"}}},
    {"Ticks not on time", 1, {{"late", "server.late_ticks"}, {"dropped", "server.dropped_ticks"}}},
    {"CPU, % of a core", 100, {{"server", "server.cpu_share"}, {"tester", "tester.cpu_share"}}},
    {"Failures so far", 1, {{"all", "failures"}}},
};

static void print_text(FILE *out, const char *text)
{
    while (*text) {
        const char *start = text;
        uint32_t character;
        if (!tl_text_next(&text, &character) || tl_text_is_control(character))
            putc('?', out);
        else if (character == '<' || character == '>' || character == '&' || character == '"' || character == '\'')
            fprintf(out, "&#%" PRIu32 ";", character);
        else
            fwrite(start, 1, (size_t)(text - start), out);
    }
}

static void print_row(FILE *out, const char *label, const char *text, bool alarming)
{
    fprintf(out, "<tr%s><th>%s</th><td>", alarming ? " class=\"alarming\"" : "", label);
    print_text(out, text);
    fputs("</td></tr>\n", out);
}

static void print_setup(FILE *out, const tl_load_options *options)
{
    fputs("<p>Against ", out);
    print_text(out, options->address);
    fprintf(out, ", with seed %" PRIu64 ", in the %s encoding. ", options->seed, options->plain ? "plain" : "packed");
    fprintf(out, "A client changed its controls %g times a second, and asked for ", options->action_rate);
    if (options->radius > 0)
        fprintf(out, "the bodies within %g m", options->radius);
    else
        fputs("the whole world", out);
    if (options->budget > 0)
        fprintf(out, " at %g bytes a second", options->budget);
    const tl_impairment *network = &options->impairment;
    fprintf(out, ". Simulated each way: %g%% loss, %g ms of delay and %g ms of jitter.</p>\n", 100 * network->loss,
            1000 * network->delay, 1000 * network->jitter);
}

void tl_load_print_html(FILE *out, const Tl__LoadReport *report, const tl_load_options *options)
{
    fputs(head, out);
    print_setup(out, options);
    fputs("<table>\n", out);
    tl_summary_rows(out, report, print_row);
    fputs("</table>\n<h2>Over time</h2>\n<p>The ramp is shaded. The rates and times above leave it out.</p>\n", out);
    for (size_t i = 0; i < sizeof plots / sizeof *plots; i++)
        tl_plot_print(out, &plots[i], report);
    fputs("</body>\n</html>\n", out);
}
