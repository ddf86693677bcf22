/* The command that tests a server with many clients. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "caller.h"
#include "commands.h"
#include "load/print.h"
#include "load/search.h"
#include "proto/json.h"
#include "proto/number.h"
#include "signals.h"

enum { DEFAULT_SEARCH_LIMIT = 4000, MAX_PARAMETERS = 256 };

static const char default_requirement[] = "input_latency_ms.p99 < 100";

typedef struct request {
    tl_load_options test;
    uint64_t clients, rooms;
    tl_client_override parameters[MAX_PARAMETERS];
    const char *key_file;
    tl_keyring keys;
    tl_requirements requirements;
    bool find_max, json, quiet;
    const char *html;
} request;

/* Options */

static bool read_share(char *const *words, void *target, tl_error *error)
{
    char digits[64];
    size_t length = strcspn(words[0], "%");
    bool percent = strcmp(words[0] + length, "%") == 0;
    snprintf(digits, sizeof digits, "%.*s", (int)length, words[0]);
    double value;
    if (length >= sizeof digits || !tl_number_parse(percent ? digits : words[0], &value) || value < 0 ||
        value > (percent ? 100 : 1))
        return tl_fail(error, "\"%s\" is not a share; write it like 0.05 or 5%%", words[0]);
    *(double *)target = percent ? value / 100 : value;
    return true;
}

static bool read_time_or_zero(char *const *words, void *target, tl_error *error)
{
    *(double *)target = 0;
    return strcmp(words[0], "0") == 0 || strcmp(words[0], "0s") == 0 || strcmp(words[0], "0ms") == 0 ||
           tl_cli_time(words, target, error);
}

static bool read_requirement(char *const *words, void *target, tl_error *error)
{
    return tl_requirements_add(target, words[0], error);
}

static bool read_parameter(char *const *words, void *target, tl_error *error)
{
    request *wish = target;
    char *equals = strchr(words[0], '=');
    if (!equals || equals == words[0] || !equals[1])
        return tl_fail(error, "\"%s\" is not NAME=VALUE, such as R=1.5", words[0]);
    if (wish->test.room.parameter_count == MAX_PARAMETERS)
        return tl_fail(error, "it may be given at most %d times", MAX_PARAMETERS);
    *equals = '\0';
    wish->parameters[wish->test.room.parameter_count++] = (tl_client_override){words[0], equals + 1};
    wish->test.room.parameters = wish->parameters;
    return true;
}

static bool check_range(const char *option, double value, double least, double most, tl_error *error)
{
    return (value >= least && value <= most) ||
           tl_fail(error, "--%s takes %.15g to %.15g, not %.15g", option, least, most, value);
}

static bool check_rooms(request *wish, tl_error *error)
{
    tl_load_options *test = &wish->test;
    test->rooms = (uint32_t)wish->rooms;
    if (wish->rooms > wish->clients)
        return tl_fail(error, "--rooms takes at most as many as --clients");
    if (wish->rooms > 0 && test->caller.room)
        return tl_fail(error, "--rooms creates rooms, and --room joins one that is there; give only one of them");
    if (wish->rooms == 0 && (test->room.scene || test->room.parameter_count > 0))
        return tl_fail(error, "--%s needs --rooms N", test->room.scene ? "scene" : "set");
    return true;
}

static bool check_request(request *wish, tl_error *error)
{
    tl_load_options *test = &wish->test;
    if (wish->find_max && wish->clients == 0)
        wish->clients = DEFAULT_SEARCH_LIMIT;
    if (wish->find_max && wish->requirements.count == 0)
        tl_requirements_add(&wish->requirements, default_requirement, error);
    if (wish->clients == 0 || test->seconds == 0)
        return tl_fail(error, "load needs %s", wish->clients ? "--for TIME" : "--clients N");
    if (test->impairment.delay > 2 || test->impairment.jitter > 2)
        return tl_fail(error, "--%s takes at most 2s", test->impairment.delay > 2 ? "delay" : "jitter");
    if (test->share_world && !test->script)
        return tl_fail(error, "--share-world needs --script FILE");
    test->clients = (uint32_t)wish->clients;
    return check_range("clients", (double)wish->clients, 1, TL_MAX_LOAD_CLIENTS, error) && check_rooms(wish, error) &&
           check_range("churn", test->churn, 0, 1000, error) && check_range("radius", test->radius, 0, 1e9, error) &&
           (test->budget == 0 || check_range("budget", test->budget, 2000, 1e9, error)) &&
           check_range("input-rate", test->input_rate, 2, 500, error) &&
           check_range("action-rate", test->action_rate, 0.01, test->input_rate, error);
}

static bool read_request(tl_cli *cli, request *wish)
{
    tl_load_options *test = &wish->test;
    const tl_cli_option options[] = {
        {"clients", "N", "how many; with --find-max, the most to try", tl_cli_count, &wish->clients},
        {"for", "TIME", "how long to measure, once all have joined", tl_cli_time, &test->seconds},
        {"key", "FILE", "sign a token for each client (default: THRUSTLINE_KEY)", tl_cli_text, &wish->key_file},
        {"rooms", "N", "create this many, spread the clients over them, and close them", tl_cli_count, &wish->rooms},
        {"scene", "NAME", "of those rooms (default: the server's only one)", tl_cli_text, &test->room.scene},
        {"set", "NAME=VALUE", "override a parameter of that scene; repeatable", read_parameter, wish},
        {"script", "FILE", "take the clients' behavior from a Lua script", tl_cli_text, &test->script},
        {"share-world", NULL, "spare the tester: a room's scripts read one client's world", tl_cli_flag,
         &test->share_world},
        {"ramp", "TIME", "spread the joins over this long (default: 250 a second)", read_time_or_zero, &test->ramp},
        {"churn", "N", "replace this many clients a second (default: 0)", tl_cli_number, &test->churn},
        {"seed", "N", "of the flights, the churn and the network (default: 0)", tl_cli_whole, &test->seed},
        {"radius", "METERS", "each sees this far from its body (default: everything)", tl_cli_number, &test->radius},
        {"budget", "BYTES", "each asks for at most this a second (default: the scene's)", tl_cli_number, &test->budget},
        {"plain", NULL, "ask for the plain encoding", tl_cli_flag, &test->plain},
        {"decode", "SHARE", "of the clients that decode and check (default: 2%)", read_share, &test->decode},
        {"input-rate", "N", "datagrams a second from the others (default: 30)", tl_cli_number, &test->input_rate},
        {"action-rate", "N", "changes of the controls a second (default: 4)", tl_cli_number, &test->action_rate},
        {"loss", "SHARE", "of the datagrams to lose each way, such as 5%", read_share, &test->impairment.loss},
        {"delay", "TIME", "to add each way", read_time_or_zero, &test->impairment.delay},
        {"jitter", "TIME", "add up to this much more, at random", read_time_or_zero, &test->impairment.jitter},
        {"require", "CONDITION", "exit with 3 unless, say, 'input_latency_ms.p99 < 50'; repeatable", read_requirement,
         &wish->requirements},
        {"find-max", NULL, "search for the most clients that meet the requirements", tl_cli_flag, &wish->find_max},
        {"json", NULL, "print the summary as JSON", tl_cli_flag, &wish->json},
        {"html", "FILE", "also write a report with plots", tl_cli_text, &wish->html},
        {"quiet", NULL, "print no progress", tl_cli_flag, &wish->quiet},
        {0},
    };
    if (!tl_cli_parse(cli, options, 0, 0))
        return false;
    test->caller = tl_options_of(cli, (tl_client_options){0});
    tl_error error;
    if (check_request(wish, &error))
        return true;
    cli->status = tl_cli_usage_error(cli, "%s", error.message);
    return false;
}

/* A token goes before a key from the environment, but not before one that was asked for. */
static bool load_key(request *wish, tl_error *error)
{
    if (!wish->key_file && wish->test.caller.token)
        return true;
    if (!tl_keyring_load(&wish->keys, &wish->key_file, wish->key_file != NULL, error))
        return false;
    wish->test.key = wish->keys.count > 0 ? &wish->keys.keys[0] : NULL;
    return true;
}

/* Output */

static void show_scouting(void)
{
    fputs("fetching the world, to find bodies to fly\n", stderr);
}

static void show_sample(const Tl__LoadSample *sample)
{
    tl_load_print_progress(stderr, sample);
}

static void show_trial(const Tl__LoadTrial *trial)
{
    tl_load_print_trial(stderr, trial);
}

/* Finds out before a long run, and leaves the file as it was. */
static bool can_write(const char *path)
{
    bool existed = access(path, F_OK) == 0;
    FILE *file = fopen(path, "a");
    return file && fclose(file) == 0 && (existed || remove(path) == 0);
}

static bool write_html(const request *wish, const Tl__LoadReport *report)
{
    FILE *file = fopen(wish->html, "w");
    if (!file)
        return false;
    tl_load_print_html(file, report, &wish->test);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

static int cannot_write(const tl_cli *cli, const char *path)
{
    return tl_cli_fail(cli, "cannot write %s: %s", path, strerror(errno));
}

static int judge(const tl_cli *cli, const Tl__LoadReport *report)
{
    bool missed = report->has_max_clients && report->max_clients == 0;
    for (size_t i = 0; i < report->n_requirements; i++) {
        const Tl__Verdict *verdict = report->requirements[i];
        missed |= !verdict->met;
        if (!verdict->met && verdict->has_value)
            tl_cli_fail(cli, "missed %s: it was %g", verdict->requirement, verdict->value);
        else if (!verdict->met)
            tl_cli_fail(cli, "missed %s: it was not measured", verdict->requirement);
    }
    return missed ? TL_EXIT_THRESHOLD : TL_EXIT_DONE;
}

static int publish(tl_cli *cli, const request *wish, const Tl__LoadReport *report)
{
    if (wish->json) {
        tl_json_print(stdout, &report->base);
        putchar('\n');
    } else {
        tl_load_print_summary(stdout, report);
    }
    tl_cli_flush(cli);
    return wish->html && !write_html(wish, report) ? cannot_write(cli, wish->html) : judge(cli, report);
}

int tl_run_load(tl_cli *cli)
{
    request wish = {.test = {.ramp = -1, .decode = 0.02, .input_rate = 30, .action_rate = 4}};
    if (!read_request(cli, &wish))
        return cli->status;
    if (wish.html && !can_write(wish.html))
        return cannot_write(cli, wish.html);
    tl_error error;
    if (!load_key(&wish, &error))
        return tl_cli_fail(cli, "%s", error.message);

    tl_server_name server = tl_server_name_of(cli);
    wish.test.address = server.text;
    wish.test.still_scouting = wish.quiet ? NULL : show_scouting;
    wish.test.progress = wish.quiet ? NULL : show_sample;
    wish.test.interrupted = tl_interrupted;
    tl_catch_signals();

    tl_pool pool = {0};
    Tl__LoadReport *report =
        wish.find_max ? tl_load_find_max(&wish.test, &wish.requirements, wish.quiet ? NULL : show_trial, &pool, &error)
                      : tl_load_run(&wish.test, &pool, &error);
    int status = TL_EXIT_FAILED;
    if (report) {
        tl_requirements_judge(&wish.requirements, report, &pool);
        status = publish(cli, &wish, report);
    }
    if (*error.message)
        status = tl_cli_fail(cli, "%s", error.message);
    tl_pool_free(&pool);
    tl_obey_signal();
    return status;
}
