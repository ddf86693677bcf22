#include "report.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "label.h"
#include "proto/text.h"
#include "scoreboard.h"

/* No mode of the terminal is ever changed, so there is nothing to restore after a kill or Ctrl-Z. */
#define CURSOR_HOME "\033[H"
#define CLEAR_REST_OF_LINE "\033[K"
#define CLEAR_REST_OF_SCREEN "\033[J"

enum { LINES_AROUND_ROWS = TL_TABLE_HEADING_LINES + 2 }; /* The summary, and the line on which the cursor rests. */

typedef struct screen {
    int columns, lines;
} screen;

static screen measure_screen(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
        return (screen){INT_MAX, INT_MAX};
    return (screen){size.ws_col > 0 ? size.ws_col : 80, size.ws_row > 0 ? size.ws_row : 24};
}

bool tl_report_check_names(const tl_report *report, tl_session *session)
{
    for (size_t i = 0; i < report->name_count; i++) {
        tl_client_body body;
        if (tl_client_body_by_name(session->client, report->names[i], &body))
            continue;
        tl_suggestion suggestion = {.word = report->names[i]};
        for (size_t index = 0; tl_client_body_at(session->client, index, &body); index++)
            if (body.name[0])
                tl_suggestion_offer(&suggestion, body.name);
        tl_error error;
        tl_fail(&error, "there is no body \"%s\"%s", report->names[i],
                tl_suggestion_hint(&suggestion, "the world has"));
        return tl_session_fail(session, error.message);
    }
    return true;
}

static void print_table(tl_report *report, size_t rows, int room, const char *line_end)
{
    const tl_view *view = &report->view;
    tl_table_lay_out(&report->table, view, rows, room);

    char shown[32] = "", summary[160];
    if (rows < view->count)
        snprintf(shown, sizeof shown, "%zu of ", rows);
    snprintf(summary, sizeof summary, "tick %" PRIu64 ", %.2f s, %s%s%zu %s%s", view->tick, view->time,
             view->paused ? "paused, " : "", shown, view->count, view->count == 1 ? "body" : "bodies",
             report->table.narrowed ? " (a wider window shows more)" : "");
    tl_label_print(stdout, summary, room);
    fputs(line_end, stdout);
    tl_table_print_heading(&report->table, stdout, line_end);
    tl_table_print_rows(&report->table, view, rows, stdout, line_end);
}

/* Returns true if it has changed. With names, it has only those bodies' properties. */
static bool update_scoreboard(tl_report *report)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    const tl_view *view = &report->view;
    tl_print_scoreboard(view->client, report->name_count == 0, view->bodies, view->count, out);
    fclose(out);
    bool changed = strcmp(text, report->scoreboard ? report->scoreboard : "") != 0;
    free(report->scoreboard);
    report->scoreboard = text;
    return changed;
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static void print_lines(char *text, size_t count, int room, const char *line_end)
{
    for (char *end; count > 0 && (end = strchr(text, '\n')); text = end + 1, count--) {
        *end = '\0';
        tl_label_print(stdout, text, room);
        fputs(line_end, stdout);
        *end = '\n';
    }
}

static void redraw(tl_report *report, screen size)
{
    /* What was on the screen goes into the scrollback, and is not lost. */
    for (int line = 1; !report->started && line < size.lines; line++)
        putchar('\n');
    size_t rows = size.lines > LINES_AROUND_ROWS ? (size_t)(size.lines - LINES_AROUND_ROWS) : 0;
    /* When both are long, the bodies and the scoreboard get half of the rows each. */
    size_t below = count_lines(report->scoreboard), spare = rows > report->view.count ? rows - report->view.count : 0;
    size_t most = spare > rows / 2 ? spare : rows / 2;
    below = below < most ? below : most;
    rows -= below;
    fputs(CURSOR_HOME, stdout);
    /* The last column stays empty, as clearing from there would erase its character. */
    print_table(report, rows < report->view.count ? rows : report->view.count, size.columns - 1,
                CLEAR_REST_OF_LINE "\n");
    print_lines(report->scoreboard, below, size.columns - 1, CLEAR_REST_OF_LINE "\n");
    fputs(CLEAR_REST_OF_SCREEN, stdout);
}

static void append_to_log(tl_report *report, int room)
{
    report->table.timed = true;
    if (tl_table_lay_out(&report->table, &report->view, report->view.count, room))
        tl_table_print_heading(&report->table, stdout, "\n");
    tl_table_print_rows(&report->table, &report->view, report->view.count, stdout, "\n");
    if (update_scoreboard(report)) {
        print_lines(report->scoreboard, SIZE_MAX, room, "\n");
        memset(report->table.widths, 0, sizeof report->table.widths); /* The next rows need their heading again. */
    }
}

void tl_report_print(tl_report *report, tl_session *session)
{
    const tl_client *client = session->client;
    if (report->started && tl_client_tick(client) == report->last_tick)
        return;
    tl_view_read(&report->view, client, report->names, report->name_count);
    switch (report->style) {
    case TL_REPORT_JSON:
        tl_view_print_json(&report->view, stdout);
        break;
    case TL_REPORT_TABLE:
        print_table(report, report->view.count, measure_screen().columns, "\n");
        update_scoreboard(report);
        fputs(report->scoreboard, stdout);
        break;
    case TL_REPORT_SCREEN:
        update_scoreboard(report);
        redraw(report, measure_screen());
        break;
    case TL_REPORT_LOG:
        append_to_log(report, measure_screen().columns);
        break;
    }
    tl_cli_flush(session->cli);
    if (!report->started)
        report->first_tick = report->view.tick;
    report->last_tick = report->view.tick;
    report->started = true;
}

static double period_of(const tl_report *report, uint64_t tick, double rate)
{
    return floor(((double)tick - (double)report->first_tick) / fmax(1, round(report->every * rate)));
}

void tl_report_offer(tl_report *report, tl_session *session)
{
    double rate = tl_client_rate(session->client);
    uint64_t tick = tl_client_tick(session->client);
    if (!report->started || period_of(report, tick, rate) != period_of(report, report->last_tick, rate))
        tl_report_print(report, session);
}

void tl_report_end(tl_report *report)
{
    if (report->style == TL_REPORT_SCREEN && report->started)
        fputs("\r" CLEAR_REST_OF_LINE, stdout); /* The terminal has echoed the ^C. */
    tl_view_free(&report->view);
    free(report->scoreboard);
}
