/* The commands about a room's game: players, send, tell, property, give, show, kick and finish. */
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "commands.h"
#include "proto/json.h"
#include "proto/text.h"
#include "report.h"
#include "scoreboard.h"

/* What the command line asks for, beside its words. */
typedef struct wish {
    const char *player, *group, *body;
    bool json;
} wish;

typedef tl_client_input sender(tl_client *client, const tl_cli *cli, const wish *asked);

static tl_cli_option json_option(wish *asked)
{
    return (tl_cli_option){"json", NULL, "print the first tick that shows it, as JSON", tl_cli_flag, &asked->json};
}

/* NULL if there are not that many. */
static const char *word_at(const tl_cli *cli, int index)
{
    return index < cli->word_count ? cli->words[index] : NULL;
}

/* So that a slip in it is a usage error, which needs no server. */
static bool check_data(tl_cli *cli, int index)
{
    const char *text = word_at(cli, index);
    if (!text || tl_document_is_null(text))
        return true;
    tl_error error;
    size_t line;
    tl_document *document = tl_document_parse(text, strlen(text), &error, &line);
    tl_document_destroy(document);
    if (!document)
        cli->status = tl_cli_usage_error(cli, "\"%.200s\" is not YAML or JSON: %s", text, error.message);
    return document != NULL;
}

static void see_through(tl_session *session, sender *send, const wish *asked)
{
    session->may_finish = true; /* The rules may answer any command so. */
    tl_client_event applied;
    bool done =
        tl_session_await_applied(session, send(session->client, session->cli, asked), &(tl_keys){0}, "", &applied);
    bool has_finished = session->over && session->status == TL_EXIT_DONE;
    if (asked->json && (done || has_finished))
        printf("{\"tick\": %" PRIu64 "}\n", done ? applied.tick + 1 : session->last.tick);
}

static int operate(tl_cli *cli, sender *send, const wish *asked)
{
    tl_session session;
    if (tl_session_visit(&session, cli))
        see_through(&session, send, asked);
    return tl_session_leave(&session);
}

/* For a command that has no options of its own. Its data, if any, is the word at `data`. */
static int run_plain(tl_cli *cli, int least, int most, int data, sender *send)
{
    wish asked = {0};
    const tl_cli_option options[] = {json_option(&asked), {0}};
    return tl_cli_parse(cli, options, least, most) && check_data(cli, data) ? operate(cli, send, &asked) : cli->status;
}

/* Messages */

static tl_client_input send_message(tl_client *client, const tl_cli *cli, const wish *asked)
{
    (void)asked;
    return tl_client_send(client, cli->words[0], word_at(cli, 1));
}

int tl_run_send(tl_cli *cli)
{
    wish asked = {0};
    const tl_cli_option options[] = {json_option(&asked), {0}};
    if (!tl_cli_parse(cli, options, 1, 2) || !check_data(cli, 1))
        return cli->status;
    tl_session session;
    if (tl_session_act(&session, cli))
        see_through(&session, send_message, &asked);
    return tl_session_leave(&session);
}

static tl_client_input send_tell(tl_client *client, const tl_cli *cli, const wish *asked)
{
    return tl_client_tell(client, asked->player, asked->group, cli->words[0], word_at(cli, 1));
}

int tl_run_tell(tl_cli *cli)
{
    wish asked = {0};
    const tl_cli_option options[] = {
        {"player", "NAME", "tell only this player", tl_cli_text, &asked.player},
        {"group", "NAME", "tell only those who see this group", tl_cli_text, &asked.group},
        json_option(&asked),
        {0},
    };
    if (!tl_cli_parse(cli, options, 1, 2) || !check_data(cli, 1))
        return cli->status;
    if (asked.player && asked.group)
        return tl_cli_usage_error(cli, "give at most one of --player and --group");
    return operate(cli, send_tell, &asked);
}

/* Properties */

static tl_client_input send_property(tl_client *client, const tl_cli *cli, const wish *asked)
{
    return tl_client_set_property(client, asked->player, asked->body, cli->words[0], word_at(cli, 1));
}

static bool find_player(tl_session *session, const char *name, tl_client_player *player)
{
    tl_suggestion suggestion = {.word = name};
    for (size_t i = 0; tl_client_player_at(session->client, i, player); i++) {
        if (strcmp(player->name, name) == 0)
            return true;
        tl_suggestion_offer(&suggestion, player->name);
    }
    tl_error error;
    tl_fail(&error, "there is no player \"%s\"%s", name, tl_suggestion_hint(&suggestion, "the room has"));
    return tl_session_fail(session, error.message);
}

static void print_property(tl_session *session, const char *name, const wish *asked)
{
    const tl_client *client = session->client;
    const char *value = tl_client_room_property(client, name);
    tl_client_player player;
    tl_client_body body;
    if (asked->player) {
        if (!find_player(session, asked->player, &player))
            return;
        value = tl_client_player_property(client, player.id, name);
    } else if (asked->body) {
        if (!tl_report_check_names(&(tl_report){.names = (char *const *)&asked->body, .name_count = 1}, session))
            return;
        tl_client_body_by_name(client, asked->body, &body);
        value = tl_client_body_property(client, body.id, name);
    }
    puts(value ? value : "null");
}

int tl_run_property(tl_cli *cli)
{
    wish asked = {0};
    const tl_cli_option options[] = {
        {"player", "NAME", "it is this player's, not the room's", tl_cli_text, &asked.player},
        {"body", "NAME", "it is this body's", tl_cli_text, &asked.body},
        json_option(&asked),
        {0},
    };
    if (!tl_cli_parse(cli, options, 1, 2) || !check_data(cli, 1))
        return cli->status;
    if (asked.player && asked.body)
        return tl_cli_usage_error(cli, "give at most one of --player and --body");
    if (cli->word_count == 2)
        return operate(cli, send_property, &asked);
    tl_session session;
    if (tl_session_visit(&session, cli))
        print_property(&session, cli->words[0], &asked);
    return tl_session_leave(&session);
}

/* Players */

static void print_players_line(const tl_client *client)
{
    tl_pool pool = {0};
    size_t count;
    Tl__PlayerState **players = tl_describe_players(client, &count, &pool);
    printf("{\"tick\": %" PRIu64 ", \"players\": [", tl_client_tick(client));
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? ", " : "", stdout);
        tl_json_print(stdout, &players[i]->base);
    }
    puts("]}");
    tl_pool_free(&pool);
}

int tl_run_players(tl_cli *cli)
{
    bool json = false;
    const tl_cli_option options[] = {{"json", NULL, "print a line of JSON", tl_cli_flag, &json}, {0}};
    if (!tl_cli_parse(cli, options, 0, 0))
        return cli->status;
    tl_session session;
    bool joined = tl_session_visit(&session, cli);
    if (joined && json)
        print_players_line(session.client);
    else if (joined)
        tl_print_players(session.client, stdout);
    return tl_session_leave(&session);
}

static tl_client_input send_give(tl_client *client, const tl_cli *cli, const wish *asked)
{
    (void)asked;
    return tl_client_give(client, cli->words[0], word_at(cli, 1));
}

int tl_run_give(tl_cli *cli)
{
    return run_plain(cli, 1, 2, INT_MAX, send_give);
}

static tl_client_input send_show(tl_client *client, const tl_cli *cli, const wish *asked)
{
    (void)asked;
    return tl_client_show(client, cli->words[0], (const char *const *)cli->words + 1, (size_t)cli->word_count - 1);
}

int tl_run_show(tl_cli *cli)
{
    return run_plain(cli, 1, INT_MAX, INT_MAX, send_show);
}

static tl_client_input send_kick(tl_client *client, const tl_cli *cli, const wish *asked)
{
    (void)asked;
    return tl_client_kick(client, cli->words[0], word_at(cli, 1));
}

int tl_run_kick(tl_cli *cli)
{
    return run_plain(cli, 1, 2, INT_MAX, send_kick);
}

static tl_client_input send_finish(tl_client *client, const tl_cli *cli, const wish *asked)
{
    (void)asked;
    return tl_client_finish(client, word_at(cli, 0));
}

int tl_run_finish(tl_cli *cli)
{
    return run_plain(cli, 0, 1, 0, send_finish);
}
