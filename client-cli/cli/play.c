/* The command that takes a seat and stays. */
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "grid.h"
#include "proto/clock.h"
#include "proto/json.h"
#include "proto/text.h"
#include "scoreboard.h"
#include "session.h"

/* s between two looks at standard input. */
static const double INPUT_PERIOD = 0.02;

enum { MAX_LINE = 128 << 10 };

typedef struct stay {
    tl_session session;
    bool json;
    tl_grid grid;
    bool reading; /* Standard input is wanted, and has not ended. */
    char *typed;  /* What has come of its next line. */
    size_t length;
} stay;

/* One thing that a player learns. */
typedef struct news {
    uint64_t tick;
    const char *kind;
    tl_client_found player, body; /* Whom it is about. An id is 0 if it is not. */
    const char *name;
    const char *key, *json; /* What it says, and the key of that in a JSON line. */
} news;

/* Printing */

static void print_found(const char *key, tl_client_found found)
{
    if (!found.id)
        return;
    printf(", \"%s\": ", key);
    tl_json_print_string(stdout, found.name);
    printf(", \"%s_id\": %" PRIu32, key, found.id);
}

static void print_line(const news *item)
{
    printf("{\"tick\": %" PRIu64 ", \"kind\": \"%s\"", item->tick, item->kind);
    print_found("player", item->player);
    print_found("body", item->body);
    if (item->name) {
        fputs(", \"name\": ", stdout);
        tl_json_print_string(stdout, item->name);
    }
    if (item->json)
        printf(", \"%s\": %s", item->key, item->json);
    puts("}");
}

static void tell(stay *here, news item)
{
    if (here->json) {
        print_line(&item);
        return;
    }
    tl_grid_whole(&here->grid, item.tick);
    tl_grid_text(&here->grid, item.kind);
    tl_grid_body(&here->grid, item.player.id ? item.player : item.body.id ? item.body : (tl_client_found){0, ""});
    tl_grid_words(&here->grid, (const char *[]){item.name ? item.name : "", item.json ? item.json : ""}, 2);
    tl_grid_flush(&here->grid, stdout);
}

static void tell_message(stay *here, news item, const ProtobufCMessage *message)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    tl_json_print(out, message);
    fclose(out);
    item.json = text;
    tell(here, item);
    free(text);
}

static void tell_player(stay *here, uint64_t tick, const char *kind, const tl_client_player *player)
{
    tl_pool pool = {0};
    tell_message(here, (news){tick, kind, .player = {player->id, player->name}, .key = "state"},
                 &tl_describe_player(here->session.client, player, &pool)->base);
    tl_pool_free(&pool);
}

/* All that later events are changes to. */
static void tell_arrival(stay *here)
{
    const tl_client *client = here->session.client;
    uint64_t tick = tl_client_tick(client);
    tl_client_player self = tl_client_self(client), other;
    tell_player(here, tick, "joined", &self);
    for (size_t i = 0; tl_client_player_at(client, i, &other); i++)
        if (other.id != self.id)
            tell_player(here, tick, "player", &other);
    news item = {tick, "properties", .key = "properties", .json = tl_client_room_property(client, NULL)};
    if (item.json)
        tell(here, item);
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(client, i, &body); i++) {
        item.body = (tl_client_found){body.id, body.name};
        item.json = tl_client_body_property(client, body.id, NULL);
        if (item.json)
            tell(here, item);
    }
    if (tl_client_paused(client))
        tell(here, (news){tick, .kind = "paused"});
}

static void tell_event(stay *here, const tl_client_event *event)
{
    tl_client_found about = {event->player_id, event->player};
    tl_client_player player;
    switch (event->kind) {
    case TL_CLIENT_MESSAGE:
        tell(here, (news){event->tick, "message", .name = event->name, .key = "data", .json = event->data});
        break;
    case TL_CLIENT_PROPERTY:
        tell(here, (news){event->tick, "property", about, {event->a_id, event->a}, event->name, "value", event->data});
        break;
    case TL_CLIENT_PLAYER_CHANGED:
        if (tl_client_player_by_id(here->session.client, about.id, &player))
            tell_player(here, event->tick, "player", &player);
        else
            tell(here, (news){event->tick, "left", .player = about});
        break;
    case TL_CLIENT_PAUSED:
    case TL_CLIENT_RESUMED:
        tell(here, (news){event->tick, .kind = event->kind == TL_CLIENT_PAUSED ? "paused" : "resumed"});
        break;
    case TL_CLIENT_RESET:
        tell(here, (news){.kind = "reset"});
        break;
    case TL_CLIENT_REFUSED:
        tl_cli_fail(here->session.cli, "%s", event->text);
        break;
    default:
        break;
    }
}

static void tell_ending(stay *here, const tl_client_ending *ending)
{
    tl_pool pool = {0};
    if (here->json)
        tell_message(here, (news){ending->tick, "ended", .key = "ending"}, &tl_describe_ending(ending, &pool)->base);
    else
        tl_print_ending(ending, stdout);
    tl_pool_free(&pool);
}

/* Standard input */

static void send_line(stay *here, char *line)
{
    static const char space[] = " \t";
    char *name = line + (tl_text_after_mark(line) - line);
    name += strspn(name, space);
    char *end = name + strcspn(name, space), *data = end + strspn(end, space);
    bool has_data = *data != '\0';
    *end = '\0';
    tl_client *client = here->session.client;
    if (*name && !tl_client_send(client, name, has_data ? data : NULL))
        tl_cli_fail(here->session.cli, "%s: %s", name, tl_client_error(client));
}

/* It never waits. A little at a time, so that a long file does not overrun the inputs that can be under way. */
static void read_input(stay *here)
{
    enum { BYTES_AT_ONCE = 256 };
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) <= 0)
        return;
    here->typed = here->typed ? here->typed : tl_allocate(MAX_LINE + BYTES_AT_ONCE + 1, 1);
    ssize_t count = read(STDIN_FILENO, here->typed + here->length, BYTES_AT_ONCE);
    here->reading = count > 0;
    if (here->reading)
        here->length += (size_t)count;
    else
        here->typed[here->length++] = '\n';
    here->typed[here->length] = '\0';
    if (strlen(here->typed) < here->length) {
        tl_session_fail(&here->session, "standard input holds a zero byte, as UTF-16 does; save it as UTF-8");
        return;
    }
    for (char *end; (end = strpbrk(here->typed, "\r\n"));) {
        *end++ = '\0';
        send_line(here, here->typed);
        here->length -= (size_t)(end - here->typed);
        memmove(here->typed, end, here->length + 1);
    }
    if (here->length >= MAX_LINE)
        tl_session_fail(&here->session, "a line of standard input is longer than 128 KiB");
}

/* Staying */

/* Returns false when the stay is over. */
static bool follow(stay *here, double seconds, bool *arrived)
{
    tl_session *session = &here->session;
    tl_session_limit(session, seconds);
    for (tl_client_event event; tl_session_next(session, &event); tl_cli_flush(session->cli)) {
        if (event.kind == TL_CLIENT_SNAPSHOT && !*arrived)
            tell_arrival(here);
        *arrived = event.kind == TL_CLIENT_SNAPSHOT || (*arrived && event.kind != TL_CLIENT_RESET);
        tell_event(here, &event);
    }
    return !tl_session_has_stopped(session);
}

static void play(stay *here, double seconds)
{
    tl_session *session = &here->session;
    session->endless = session->may_finish = true;
    tell_arrival(here);
    tl_cli_flush(session->cli);
    bool arrived = true;
    double deadline = tl_now() + seconds;
    while (tl_now() < deadline && follow(here, fmin(deadline - tl_now(), INPUT_PERIOD), &arrived))
        if (here->reading && arrived)
            read_input(here);
    if (session->last.ending)
        tell_ending(here, session->last.ending);
}

int tl_run_play(tl_cli *cli)
{
    stay here = {.grid = {.headings = (const char *[]){">tick", "news", "of", "details", NULL},
                          .widths = {7, 10, 16, TL_GRID_ENDLESS}}};
    double seconds = INFINITY;
    const tl_cli_option options[] = {
        {"for", "TIME", "leave after this long (default: at the room's end, or Ctrl-C)", tl_cli_time, &seconds},
        {"stdin", NULL, "send each line of standard input to the rules, as NAME [DATA]", tl_cli_flag, &here.reading},
        {"json", NULL, "print lines of JSON", tl_cli_flag, &here.json},
        {0},
    };
    if (!tl_cli_parse(cli, options, 0, 0))
        return cli->status;
    if (tl_session_open(&here.session, cli, (tl_client_options){0}))
        play(&here, seconds);
    free(here.typed);
    return tl_session_leave(&here.session);
}
