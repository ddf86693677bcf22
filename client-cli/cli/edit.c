/* The commands that change what the world holds: spawn, remove and set. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "command.pb-c.h"
#include "commands.h"
#include "grid.h"
#include "keys.h"
#include "proto/json.h"
#include "report.h"

/* A description may trail its snapshot. A body that is removed at once never shows, and is listed by its id alone. */
static void await_bodies(tl_session *session, const tl_client_event *applied)
{
    tl_session_limit(session, 2);
    tl_client_body body;
    tl_client_event event;
    for (uint32_t i = 0; i < applied->count; i++)
        while (!tl_client_body_by_id(session->client, applied->first_id + i, &body))
            if (!tl_session_next(session, &event))
                return;
}

static void print_spawned(const tl_client *client, const tl_client_event *applied, bool json)
{
    tl_client_found *bodies = tl_allocate(applied->count, sizeof *bodies);
    for (uint32_t i = 0; i < applied->count; i++) {
        tl_client_body body;
        uint32_t id = applied->first_id + i;
        bodies[i] = (tl_client_found){id, tl_client_body_by_id(client, id, &body) ? body.name : ""};
    }
    if (json) {
        printf("{\"tick\": %llu, \"bodies\": [", (unsigned long long)applied->tick + 1);
        for (size_t i = 0; i < applied->count; i++) {
            printf("%s{\"id\": %u, \"name\": ", i > 0 ? ", " : "", bodies[i].id);
            tl_json_print_string(stdout, bodies[i].name);
            putchar('}');
        }
        puts("]}");
    } else if (applied->count > 0) {
        tl_grid_print_bodies(bodies, applied->count, stdout);
    }
    free(bodies);
}

int tl_run_spawn(tl_cli *cli)
{
    static const struct {
        const ProtobufCMessageDescriptor *descriptor;
        const char *prefix;
    } things[] = {
        [TL_CLIENT_BODY] = {&tl__body__descriptor, "spawn.body"},
        [TL_CLIENT_INSTANCE] = {&tl__instance__descriptor, "spawn.instance"},
        [TL_CLIENT_JOINT] = {&tl__joint__descriptor, "spawn.joint"},
    };
    const char *template = NULL;
    bool joint = false, json = false;
    const tl_cli_option options[] = {
        {"template", "NAME", "spawn a copy of one of the scene's templates; the keys are an instance's", tl_cli_text,
         &template},
        {"joint", NULL, "add a joint; the keys are a joint's", tl_cli_flag, &joint},
        {"json", NULL, "print the new bodies' ids and names as JSON", tl_cli_flag, &json},
        {0},
    };
    if (!tl_cli_parse(cli, options, 0, INT_MAX))
        return cli->status;
    if (template ? joint : cli->word_count == 0)
        return tl_cli_usage_error(
            cli, "give a body, such as name=ball shapes.0.sphere.radius=1, or one of --template and --joint");

    tl_client_thing thing = template ? TL_CLIENT_INSTANCE : joint ? TL_CLIENT_JOINT : TL_CLIENT_BODY;
    char assignment[512];
    snprintf(assignment, sizeof assignment, "template=%s", template ? template : "");
    char **words = tl_allocate((size_t)cli->word_count + 1, sizeof *words);
    memcpy(words, cli->words, (size_t)cli->word_count * sizeof *words);
    words[cli->word_count] = assignment;
    tl_keys keys = {0};
    bool understood = tl_keys_read(&keys, cli, words, cli->word_count + (template != NULL), things[thing].descriptor);
    free(words);
    if (!understood)
        return cli->status;

    tl_session session;
    tl_client_event applied;
    if (tl_session_visit(&session, cli) &&
        tl_session_await_applied(&session, tl_client_spawn(session.client, thing, keys.text), &keys,
                                 things[thing].prefix, &applied)) {
        await_bodies(&session, &applied);
        print_spawned(session.client, &applied, json);
        tl_cli_flush(cli);
    }
    tl_keys_free(&keys);
    return tl_session_leave(&session);
}

int tl_run_remove(tl_cli *cli)
{
    bool instance = false, joint = false, by_id = false, json = false;
    const tl_cli_option options[] = {
        {"instance", NULL, "NAME is an instance's: remove all of its bodies", tl_cli_flag, &instance},
        {"joint", NULL, "NAME is a joint's", tl_cli_flag, &joint},
        {"id", NULL, "NAME is a body's id", tl_cli_flag, &by_id},
        {"json", NULL, "print the first tick without it, as JSON", tl_cli_flag, &json},
        {0},
    };
    if (!tl_cli_parse(cli, options, 1, 1))
        return cli->status;
    if (instance + joint + by_id > 1)
        return tl_cli_usage_error(cli, "give at most one of --instance, --joint and --id");
    uint64_t id = 0;
    if (by_id && (!tl_cli_count(cli->words, &id, &(tl_error){0}) || id > UINT32_MAX))
        return tl_cli_usage_error(cli, "\"%s\" is not a body's id", cli->words[0]);

    tl_client_thing thing = instance ? TL_CLIENT_INSTANCE : joint ? TL_CLIENT_JOINT : TL_CLIENT_BODY;
    tl_session session;
    if (tl_session_visit(&session, cli)) {
        tl_client_input input = by_id ? tl_client_remove_by_id(session.client, (uint32_t)id)
                                      : tl_client_remove(session.client, thing, cli->words[0]);
        tl_client_event applied;
        if (tl_session_await_applied(&session, input, &(tl_keys){0}, "", &applied) && json)
            printf("{\"tick\": %llu}\n", (unsigned long long)applied.tick + 1);
    }
    return tl_session_leave(&session);
}

int tl_run_set(tl_cli *cli)
{
    bool json = false;
    const tl_cli_option options[] = {{"json", NULL, "print the body as JSON", tl_cli_flag, &json}, {0}};
    tl_keys keys = {0};
    if (!tl_cli_parse(cli, options, 2, INT_MAX) ||
        !tl_keys_read(&keys, cli, cli->words + 1, cli->word_count - 1, &tl__set__descriptor))
        return cli->status;

    tl_report report = {.style = json ? TL_REPORT_JSON : TL_REPORT_LOG, .names = cli->words, .name_count = 1};
    tl_session session;
    tl_client_event applied;
    if (tl_session_visit(&session, cli) && tl_report_check_names(&report, &session) &&
        tl_session_await_applied(&session, tl_client_set(session.client, cli->words[0], keys.text), &keys, "set",
                                 &applied))
        tl_report_print(&report, &session);
    tl_report_end(&report);
    tl_keys_free(&keys);
    return tl_session_leave(&session);
}
