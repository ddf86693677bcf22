/* The options of `serve`, and whether they go together. */
#include <string.h>
#include <sys/stat.h>

#include "commands.h"
#include "http.h"
#include "import/shipped.h"
#include "service.h"

/* ENet has room for 4,095 peers, and each of its calls takes time for every one of them. */
enum { USUAL_PLAYERS = 1100, MAX_PLAYERS = 4000, USUAL_ROOMS = 1000, MAX_ROOMS = 10000 };

static bool read_players(char *const *words, void *target, tl_error *error)
{
    return tl_cli_count_up_to(words[0], MAX_PLAYERS, target, error);
}

static bool read_rooms(char *const *words, void *target, tl_error *error)
{
    return tl_cli_count_up_to(words[0], MAX_ROOMS, target, error);
}

static bool read_address(char *const *words, void *target, tl_error *error)
{
    return tl_address_parse(words[0], target, error);
}

static bool read_key_file(char *const *words, void *target, tl_error *error)
{
    tl_service_options *wanted = target;
    if (wanted->key_file_count == TL_MAX_KEYS)
        return tl_fail(error, "a server holds at most %d keys", TL_MAX_KEYS);
    wanted->key_files[wanted->key_file_count++] = words[0];
    return true;
}

/* A folder that happens to have a shipped scene's name does not hide it. */
static bool names_folder(const char *word)
{
    struct stat status;
    if (stat(word, &status) != 0 || !S_ISDIR(status.st_mode))
        return false;
    char folder[PATH_MAX], shipped[PATH_MAX];
    tl_shipped_folder(folder);
    return strchr(word, '/') || !tl_shipped_path(shipped, folder, word) || stat(shipped, &status) != 0;
}

static bool check_exposure(const tl_service_options *wanted, tl_error *error)
{
    tl_address widest =
        wanted->web.is_wanted && tl_address_is_loopback(wanted->address) ? wanted->web.address : wanted->address;
    if (wanted->keys.count == 0 && !wanted->is_open && !tl_address_is_loopback(widest))
        return tl_fail(error,
                       "%s is not a loopback address; add --key FILE, or --open to let anyone who can reach it play",
                       tl_address_format(widest).text);
    return wanted->web.origin_count == 0 || wanted->web.is_wanted || tl_fail(error, "--origin needs --http HOST:PORT");
}

static bool check_rooms(const tl_service_options *wanted, tl_error *error)
{
    if (wanted->is_folder && (wanted->launch.override_count > 0 || wanted->launch.has_seed || wanted->lockstep))
        return tl_fail(error, "--set, --seed and --lockstep are for one scene; give them as each room is created");
    if (wanted->is_folder && wanted->record && !tl_archive_names_folder(wanted->record))
        return tl_fail(error, "a folder's rooms are recorded in a folder; end --record's path with a /");
    return wanted->step_timeout == 0 || wanted->lockstep || tl_fail(error, "--step-timeout needs --lockstep N");
}

static int check_and_serve(tl_cli *cli, tl_service_options *wanted, const char *path)
{
    tl_error error;
    if (!tl_keyring_load(&wanted->keys, wanted->key_files, wanted->key_file_count, &error))
        return tl_cli_fail(cli, "%s", error.message);
    wanted->path = path;
    wanted->is_folder = names_folder(path);
    if (!check_exposure(wanted, &error) || !tl_ops_find_agones(&wanted->ops, wanted->wants_agones, &error) ||
        !check_rooms(wanted, &error))
        return tl_cli_usage_error(cli, "%s", error.message);
    return tl_service_run(cli, wanted);
}

int tl_run_serve(tl_cli *cli)
{
    tl_service_options wanted = {
        .address = {{127, 0, 0, 1}, 7777}, .max_players = USUAL_PLAYERS, .max_rooms = USUAL_ROOMS, .empty_for = 60};
    const tl_cli_option options[] = {
        {"listen", "HOST:PORT", "where to listen (default: 127.0.0.1:7777); port 0 picks a free one", read_address,
         &wanted.address},
        tl_http_option(&wanted.web),
        tl_origin_option(&wanted.web),
        {"key", "FILE", "admit only tokens of this key; may be given twice (default: THRUSTLINE_KEY)", read_key_file,
         &wanted},
        {"open", NULL, "without a key, allow a HOST beyond loopback: anyone who can reach it is an operator",
         tl_cli_flag, &wanted.is_open},
        {"max-players", "N", "how many clients may join, up to 4000 (default: 1100)", read_players,
         &wanted.max_players},
        {"max-rooms", "N", "how many rooms may be open, up to 10000 (default: 1000)", read_rooms, &wanted.max_rooms},
        {"empty-for", "TIME", "how long a created room lasts without clients (default: 1m)", tl_cli_time,
         &wanted.empty_for},
        {"lockstep", "N", "step when the players ask, once N have joined, in place of following the clock",
         read_players, &wanted.lockstep},
        {"step-timeout", "TIME", "how long they wait for one that has not asked (default: 5s)", tl_cli_time,
         &wanted.step_timeout},
        {"agones", NULL, "report to Agones' sidecar (default: if AGONES_SDK_HTTP_PORT is set)", tl_cli_flag,
         &wanted.wants_agones},
        {"record", "FILE", "record the room main; or, given a folder, each room in a file of its own", tl_cli_text,
         &wanted.record},
        {"checkpoints", "FOLDER", "keep each room's state there, and resume the rooms found there", tl_cli_text,
         &wanted.checkpoints},
        {"drain-for", "TIME", "how long SIGTERM lets rooms with clients go on (default: not at all)", tl_cli_time,
         &wanted.drain_for},
        {"log-format", "FORMAT", "text (the default) or json", tl_read_log_format, &wanted.logging.format},
        {"log-level", "LEVEL", "the least to log: info (the default), warning or error", tl_read_log_level,
         &wanted.logging.least},
        tl_launch_set_option(&wanted.launch),
        tl_launch_seed_option(&wanted.launch),
        tl_launch_threads_option(&wanted.launch),
        tl_launch_simd_option(&wanted.launch),
        {0},
    };
    return tl_cli_parse(cli, options, 1, 1) ? check_and_serve(cli, &wanted, cli->words[0]) : cli->status;
}
