/* The command that follows what happens in the world. */
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "commands.h"
#include "grid.h"
#include "proto/fields.h"
#include "proto/json.h"
#include "scoreboard.h"
#include "session.h"
#include "state.pb-c.h"

static char *unless_empty(const char *text)
{
    return *text ? (char *)text : NULL;
}

static bool is_kind(const tl_client_event *event, const char *kind)
{
    return strcmp(event->text, kind) == 0;
}

/* As in the server's state lines. */
static void print_json(const tl_client_event *event)
{
    if (event->kind == TL_CLIENT_EVENTS_LOST) {
        printf("{\"kind\": \"lost\", \"count\": %" PRIu64 "}\n", event->count);
        return;
    }
    Tl__Event line = TL__EVENT__INIT;
    TL_GIVE(line, tick, event->tick);
    TL_GIVE(line, kind, tl_enum_named(&tl__event__kind__descriptor, event->text));
    line.has_a_id = (line.a_id = event->a_id) != 0;
    line.has_b_id = (line.b_id = event->b_id) != 0;
    line.a = event->a_id ? (char *)event->a : unless_empty(event->a);
    line.b = event->b_id ? (char *)event->b : unless_empty(event->b);
    line.joint = unless_empty(event->joint);
    line.mechanism = is_kind(event, "singularity") ? (char *)event->mechanism : NULL;
    *(is_kind(event, "log") ? &line.text : &line.reason) = unless_empty(event->reason);
    line.player = unless_empty(event->player);
    line.name = unless_empty(event->name);
    tl_pool pool = {0};
    line.data = tl_describe_json(event->data, &pool);
    line.has_impulse = is_kind(event, "contact_begin");
    line.impulse = event->impulse;
    tl_json_print(stdout, &line.base);
    putchar('\n');
    tl_pool_free(&pool);
}

static void print_row(tl_grid *grid, const tl_client_event *event)
{
    if (event->kind == TL_CLIENT_EVENTS_LOST) {
        printf("... %" PRIu64 " events were lost here\n", event->count);
        return;
    }
    tl_grid_whole(grid, event->tick);
    tl_grid_text(grid, event->text);
    tl_grid_body(grid, (tl_client_found){event->a_id, event->a});
    tl_grid_body(grid, (tl_client_found){event->b_id, event->b});
    if (is_kind(event, "contact_begin"))
        tl_grid_numbers(grid, &event->impulse, 1, 2);
    else
        tl_grid_text(grid, "");
    const char *details[] = {event->joint, event->mechanism, event->player, event->name, event->data, event->reason};
    tl_grid_words(grid, details, sizeof details / sizeof *details);
    tl_grid_flush(grid, stdout);
}

/* The names are not checked, since their bodies may yet be spawned. */
static bool is_wanted(const tl_cli *cli, const tl_client_event *event)
{
    if (event->kind != TL_CLIENT_WORLD_EVENT && event->kind != TL_CLIENT_MESSAGE)
        return event->kind == TL_CLIENT_EVENTS_LOST;
    for (int i = 0; i < cli->word_count; i++)
        if (strcmp(cli->words[i], event->a) == 0 || strcmp(cli->words[i], event->b) == 0)
            return true;
    return cli->word_count == 0;
}

static void follow(tl_session *session, double seconds, bool json)
{
    session->endless = true;
    tl_session_limit(session, seconds);
    tl_grid grid = {
        .headings = (const char *[]){">tick", "event", "a", "b", ">impulse (N s)", "details", NULL},
        .widths = {7, 15, 12, 12, 0, TL_GRID_ENDLESS},
    };
    if (!json)
        tl_grid_flush(&grid, stdout);
    tl_cli_flush(session->cli);
    tl_client_event event;
    while (tl_session_next(session, &event)) {
        if (!is_wanted(session->cli, &event))
            continue;
        if (event.kind == TL_CLIENT_MESSAGE)
            event.text = "message";
        if (json)
            print_json(&event);
        else
            print_row(&grid, &event);
        tl_cli_flush(session->cli);
    }
}

int tl_run_events(tl_cli *cli)
{
    bool json = false;
    double seconds = INFINITY;
    const tl_cli_option options[] = {
        {"for", "TIME", "stop after this long, such as 500ms, 2s or 5m (default: at Ctrl-C)", tl_cli_time, &seconds},
        {"json", NULL, "print a line of JSON for each", tl_cli_flag, &json},
        {0},
    };
    if (!tl_cli_parse(cli, options, 0, INT_MAX))
        return cli->status;
    tl_session session;
    if (tl_session_open(&session, cli, (tl_client_options){.world_events = true, .visitor = true}))
        follow(&session, seconds, json);
    return tl_session_leave(&session);
}
