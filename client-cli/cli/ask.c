/* The commands that put a query to the server: raycast, shapecast, overlap, inspect and mechanisms. */
#include <limits.h>
#include <string.h>

#include "answers.h"
#include "body.pb-c.h"
#include "commands.h"
#include "keys.h"
#include "mechanisms.h"
#include "session.h"

enum { MAX_LAYERS = 32 };

typedef enum query_kind { RAYCAST, SHAPECAST, OVERLAP, INSPECT } query_kind;

typedef struct query {
    query_kind kind;
    tl_client_path path;
    tl_keys shape;
    tl_client_filter filter;
    const char *layers[MAX_LAYERS];
    bool json;
} query;

/* Splits the word in place. */
static bool read_layers(char *const *words, void *target, tl_error *error)
{
    query *wish = target;
    wish->filter.layers = wish->layers;
    for (char *rest = words[0], *layer; (layer = strsep(&rest, ","));) {
        if (wish->filter.layer_count == MAX_LAYERS)
            return tl_fail(error, "a scene has at most %d layers", MAX_LAYERS);
        wish->layers[wish->filter.layer_count++] = layer;
    }
    return true;
}

static bool read_tick(char *const *words, void *target, tl_error *error)
{
    return tl_cli_number(words, target, error) &&
           (*(double *)target > 0 || tl_fail(error, "\"%s\" is not a tick above 0", words[0]));
}

static tl_client_input send_query(tl_client *client, const query *wish, const char *body)
{
    switch (wish->kind) {
    case RAYCAST:
        return tl_client_cast_ray(client, &wish->path, &wish->filter);
    case SHAPECAST:
        return tl_client_cast_shape(client, wish->shape.text, &wish->path, &wish->filter);
    case OVERLAP:
        return tl_client_overlap(client, wish->shape.text, wish->path.origin, &wish->filter);
    default:
        return tl_client_inspect(client, body);
    }
}

static void see_answered(tl_session *session, const query *wish)
{
    static const struct {
        const char *prefix;
        void (*print)(const tl_client_event *event, bool json, FILE *out);
    } kinds[] = {
        [RAYCAST] = {"ray", tl_print_hit},
        [SHAPECAST] = {"cast", tl_print_hit},
        [OVERLAP] = {"overlap", tl_print_overlap},
        [INSPECT] = {"", tl_print_inspection},
    };
    tl_session_expect(session, send_query(session->client, wish, session->cli->words[0]));
    tl_client_event event;
    while (tl_session_next(session, &event)) {
        if (event.kind == TL_CLIENT_REFUSED) {
            tl_session_fail(session,
                            tl_keys_blame(&(tl_keys){0}, kinds[wish->kind].prefix, event.key, event.text).message);
        } else if (event.kind == TL_CLIENT_ANSWER) {
            kinds[wish->kind].print(&event, wish->json, stdout);
            tl_cli_flush(session->cli);
            return;
        }
    }
}

static int ask(tl_cli *cli, query *wish)
{
    tl_session session;
    if (tl_session_visit(&session, cli))
        see_answered(&session, wish);
    tl_keys_free(&wish->shape);
    return tl_session_leave(&session);
}

static int run_search(tl_cli *cli, query_kind kind)
{
    query wish = {.kind = kind, .path.distance = 1000};
    const tl_cli_option options[] = {
        {"distance", "METERS", "how far to look (default: 1000)", tl_cli_number, &wish.path.distance},
        {"mask", "LAYER,...", "find only the bodies on these layers", read_layers, &wish},
        {"ignore", "BODY", "pass through this body", tl_cli_text, &wish.filter.ignore},
        {"sensors", NULL, "find sensors too", tl_cli_flag, &wish.filter.sensors},
        {"tick", "N", "look back to this tick, as far as the scene's history", read_tick, &wish.filter.tick},
        {"seen-by", "PLAYER", "look back to the world as this player last saw it", tl_cli_text, &wish.filter.seen_by},
        {"json", NULL, "print a line of JSON", tl_cli_flag, &wish.json},
        {0},
    };
    int numbers = kind == OVERLAP ? 3 : 6;
    bool has_shape = kind != RAYCAST;
    if (!tl_cli_parse(cli, kind == OVERLAP ? options + 1 : options, numbers + has_shape, has_shape ? INT_MAX : numbers))
        return cli->status;
    if (wish.filter.tick > 0 && wish.filter.seen_by)
        return tl_cli_usage_error(cli, "give at most one of --tick and --seen-by");
    for (int i = 0; i < numbers; i++) {
        tl_error error;
        if (!tl_cli_number(cli->words + i, i < 3 ? &wish.path.origin[i] : &wish.path.direction[i - 3], &error))
            return tl_cli_usage_error(cli, "the %s: %s", i < 3 ? "origin" : "direction", error.message);
    }
    if (has_shape &&
        !tl_keys_read(&wish.shape, cli, cli->words + numbers, cli->word_count - numbers, &tl__shape__descriptor))
        return cli->status;
    return ask(cli, &wish);
}

int tl_run_raycast(tl_cli *cli)
{
    return run_search(cli, RAYCAST);
}

int tl_run_shapecast(tl_cli *cli)
{
    return run_search(cli, SHAPECAST);
}

int tl_run_overlap(tl_cli *cli)
{
    return run_search(cli, OVERLAP);
}

int tl_run_inspect(tl_cli *cli)
{
    query wish = {.kind = INSPECT};
    const tl_cli_option options[] = {{"json", NULL, "print a line of JSON", tl_cli_flag, &wish.json}, {0}};
    return tl_cli_parse(cli, options, 1, 1) ? ask(cli, &wish) : cli->status;
}

int tl_run_mechanisms(tl_cli *cli)
{
    bool json = false;
    uint64_t skip = 0;
    const tl_cli_option options[] = {
        {"skip", "N", "leave out the first N of a long list", tl_cli_whole, &skip},
        {"json", NULL, "print a line of JSON", tl_cli_flag, &json},
        {0},
    };
    if (!tl_cli_parse(cli, options, 0, 1))
        return cli->status;
    const char *name = cli->word_count > 0 ? cli->words[0] : NULL;
    uint32_t first = skip < UINT32_MAX ? (uint32_t)skip : UINT32_MAX;
    tl_session session;
    tl_client_event event;
    if (tl_session_visit(&session, cli) &&
        tl_session_await_answer(&session, tl_client_list_mechanisms(session.client, name, first), &event)) {
        tl_print_mechanisms(&event, json, stdout);
        tl_cli_flush(cli);
    }
    return tl_session_leave(&session);
}
