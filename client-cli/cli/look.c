/* The commands that only look: state and watch. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "report.h"

/* s between two printings, unless --every says otherwise. */
static const double DEFAULT_PERIODS[] = {[TL_REPORT_JSON] = 0, [TL_REPORT_SCREEN] = 0.1, [TL_REPORT_LOG] = 1};

static bool read_center(char *const *words, void *target, tl_error *error)
{
    tl_cli_vector center = {0};
    bool sound = tl_cli_xyz(words, &center, error);
    memcpy(target, center.values, sizeof center.values);
    return sound;
}

static tl_cli_option near_option(tl_client_interest *interest)
{
    return (tl_cli_option){"near", "X Y Z", "the middle of what to look at (default: the origin)", read_center,
                           interest->center};
}

static tl_cli_option radius_option(tl_client_interest *interest)
{
    return (tl_cli_option){"radius", "M", "leave out most of what is farther from there", tl_cli_number,
                           &interest->radius};
}

int tl_run_state(tl_cli *cli)
{
    bool json = false;
    tl_client_options wishes = {.visitor = true};
    const tl_cli_option options[] = {{"json", NULL, "print a line of JSON", tl_cli_flag, &json},
                                     near_option(&wishes.interest),
                                     radius_option(&wishes.interest),
                                     {0}};
    if (!tl_cli_parse(cli, options, 0, INT_MAX))
        return cli->status;

    tl_report report = {
        .style = json ? TL_REPORT_JSON : TL_REPORT_TABLE,
        .names = cli->words,
        .name_count = (size_t)cli->word_count,
    };
    tl_session session;
    if (tl_session_open(&session, cli, wishes) && tl_report_check_names(&report, &session))
        tl_report_print(&report, &session);
    tl_report_end(&report);
    return tl_session_leave(&session);
}

static tl_report_style style_for_people(void)
{
    const char *terminal = getenv("TERM");
    bool can_redraw = isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    return can_redraw ? TL_REPORT_SCREEN : TL_REPORT_LOG;
}

static void follow(tl_session *session, tl_report *report, double seconds)
{
    session->endless = true;
    tl_session_limit(session, seconds);
    tl_report_print(report, session);
    tl_client_event event;
    while (tl_session_next(session, &event))
        if (event.kind == TL_CLIENT_SNAPSHOT)
            tl_report_offer(report, session);
}

int tl_run_watch(tl_cli *cli)
{
    bool json = false;
    double seconds = INFINITY, every = 0;
    tl_client_options wishes = {.visitor = true};
    const tl_cli_option options[] = {
        {"for", "TIME", "stop after this long, such as 500ms, 2s or 5m (default: at Ctrl-C)", tl_cli_time, &seconds},
        {"every", "TIME", "print this often (default: 100ms on a terminal, else 1s)", tl_cli_time, &every},
        {"json", NULL, "print lines of JSON, by default one for each snapshot", tl_cli_flag, &json},
        near_option(&wishes.interest),
        radius_option(&wishes.interest),
        {"budget", "BYTES", "take at most this many bytes a second", tl_cli_number, &wishes.interest.budget},
        {"plain", NULL, "ask for the plain encoding", tl_cli_flag, &wishes.plain},
        {0},
    };
    if (!tl_cli_parse(cli, options, 0, INT_MAX))
        return cli->status;

    tl_report_style style = json ? TL_REPORT_JSON : style_for_people();
    tl_report report = {
        .style = style,
        .names = cli->words,
        .name_count = (size_t)cli->word_count,
        .every = every > 0 ? every : DEFAULT_PERIODS[style],
    };
    /* A terminal's stream flushes at each line, and a frame that arrives in pieces flickers. */
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);

    tl_session session;
    if (tl_session_open(&session, cli, wishes) && tl_report_check_names(&report, &session))
        follow(&session, &report, seconds);
    tl_report_end(&report);
    return tl_session_leave(&session);
}
