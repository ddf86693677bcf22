#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands.h"
#include "host/host.h"
#include "host/shelf.h"
#include "http.h"
#include "import/shipped.h"
#include "launch.h"
#include "ops/ops.h"

/* ENet has room for 4,095 peers, and each of its calls takes time for every one of them. */
enum { USUAL_PLAYERS = 1100, MAX_PLAYERS = 4000, USUAL_ROOMS = 1000, MAX_ROOMS = 10000 };

typedef struct service {
    tl_cli *cli;
    tl_address address;
    tl_web_settings web;
    bool is_open;
    uint64_t max_players, max_rooms;
    double empty_for, drain_for;
    uint64_t lockstep;
    double step_timeout;
    const char *key_files[TL_MAX_KEYS];
    size_t key_file_count;
    tl_keyring keys;
    tl_launch launch;
    tl_shelf shelf;
    tl_logger_options logging;
    tl_logger *logger;
    bool wants_agones;
    tl_ops_options ops;
    tl_archive_options keeping;
    tl_archive *archive;
    tl_host *host;
    bool has_resumed_main;
} service;

static bool read_up_to(char *const *words, uint64_t *target, uint64_t most, tl_error *error)
{
    return (tl_cli_count(words, target, error) && *target <= most) ||
           tl_fail(error, "\"%s\" is not a whole number from 1 to %d", words[0], (int)most);
}

static bool read_players(char *const *words, void *target, tl_error *error)
{
    return read_up_to(words, target, MAX_PLAYERS, error);
}

static bool read_rooms(char *const *words, void *target, tl_error *error)
{
    return read_up_to(words, target, MAX_ROOMS, error);
}

static bool read_address(char *const *words, void *target, tl_error *error)
{
    return tl_address_parse(words[0], target, error);
}

static bool read_key_file(char *const *words, void *target, tl_error *error)
{
    service *run = target;
    if (run->key_file_count == TL_MAX_KEYS)
        return tl_fail(error, "a server holds at most %d keys", TL_MAX_KEYS);
    run->key_files[run->key_file_count++] = words[0];
    return true;
}

static void log_line(void *context, tl_log_level level, const char *room, const char *text)
{
    tl_log(((service *)context)->logger, level, room, "%s", text);
}

static void reload_keys(void *context)
{
    service *run = context;
    tl_error error;
    if (tl_keyring_load(&run->keys, run->key_files, run->key_file_count, &error))
        tl_log(run->logger, TL_LOG_INFO, NULL, "read the keys again");
    else
        tl_log(run->logger, TL_LOG_WARNING, NULL, "the keys stay as they were: %s", error.message);
}

/* A folder that happens to have a shipped scene's name does not hide it. */
static bool names_folder(const char *word)
{
    struct stat status;
    if (stat(word, &status) != 0 || !S_ISDIR(status.st_mode))
        return false;
    char folder[PATH_MAX], shipped[2 * PATH_MAX];
    tl_shipped_folder(folder);
    (void)snprintf(shipped, sizeof shipped, "%s/%s%s", folder, word, TL_SHIPPED_SUFFIX);
    return strchr(word, '/') || stat(shipped, &status) != 0;
}

static bool open_main_room(service *run, const Tl__CreateRoom *order, tl_opened_room *opened)
{
    tl_located_error error;
    bool is_open = tl_shelf_open(&run->shelf, order, opened, &error);
    if (!is_open)
        (void)fprintf(stderr, "%s\n", error.text);
    return is_open;
}

static bool check_folder(service *run, tl_room_source source)
{
    tl_pool pool = {0};
    size_t count;
    source.list(source.context, &pool, &count);
    tl_pool_free(&pool);
    if (count == 0)
        tl_cli_fail(run->cli, "%s holds no .yaml, .yml or .json file, or cannot be read", run->shelf.path);

    return count > 0;
}

static void take_resumed_room(void *context, const Tl__CreateRoom *order, tl_opened_room opened)
{
    service *run = context;
    run->has_resumed_main |= strcmp(order->room, TL_MAIN_ROOM) == 0;
    tl_log(run->logger, TL_LOG_INFO, order->room, "resumed %s at tick %" PRIu64, opened.scene,
           tl_room_tick(opened.room));
    tl_lobby_add_room(tl_host_lobby(run->host), order, opened);
}

/* `fresh` has no room if a folder is served, and gives way to a checkpoint. */
static void fill_lobby(service *run, const Tl__CreateRoom *order, tl_opened_room fresh)
{
    tl_lobby *lobby = tl_host_lobby(run->host);
    if (fresh.room) {
        tl_log(run->logger, TL_LOG_INFO, TL_MAIN_ROOM, "%g ticks a second, on the %s SIMD path",
               tl_room_scene(fresh.room)->rate, tl_simd_name(tl_room_simd(fresh.room)));
        tl_lobby_set_main(lobby, order);
    }
    tl_archive_resume(run->archive, take_resumed_room, run);
    if (fresh.room && run->has_resumed_main)
        run->keeping.source.close(run->keeping.source.context, fresh);
    else if (fresh.room)
        tl_lobby_add_room(lobby, order, tl_archive_adopt(run->archive, order, fresh));
}

static bool open_host(service *run, tl_error *error)
{
    run->archive = tl_archive_create(&run->keeping, error);
    if (!run->archive)
        return false;
    run->host = tl_host_create(&(tl_host_options){.address = run->address,
                                                  .max_players = run->max_players,
                                                  .max_rooms = run->max_rooms,
                                                  .empty_for = run->empty_for,
                                                  .keys = &run->keys,
                                                  .source = tl_archive_source(run->archive),
                                                  .context = run,
                                                  .log = log_line,
                                                  .reload = run->key_file_count ? reload_keys : NULL,
                                                  .web = run->web,
                                                  .drain_for = run->drain_for,
                                                  .archive = run->archive},
                               error);
    if (!run->host)
        tl_archive_destroy(run->archive);
    return run->host != NULL;
}

static int serve(service *run)
{
    tl_room_source source = run->keeping.source = tl_shelf_source(&run->shelf);
    run->keeping.room_options = run->shelf.options;
    Tl__CreateRoom order = TL__CREATE_ROOM__INIT;
    order.room = TL_MAIN_ROOM;
    order.has_seed = run->launch.has_seed;
    order.seed = run->launch.seed;
    Tl__Lockstep lockstep = TL__LOCKSTEP__INIT;
    TL_PUT(lockstep, players, (uint32_t)run->lockstep);
    TL_PUT(lockstep, timeout, run->step_timeout > 0 ? run->step_timeout : lockstep.timeout);
    order.lockstep = run->lockstep ? &lockstep : NULL;
    tl_opened_room main_room = {0};
    if (run->shelf.is_folder ? !check_folder(run, source) : !open_main_room(run, &order, &main_room))
        return TL_EXIT_FAILED;

    tl_error error;
    if (!open_host(run, &error)) {
        if (main_room.room)
            source.close(source.context, main_room);
        return tl_cli_fail(run->cli, "%s", error.message);
    }
    fill_lobby(run, &order, main_room);
    printf("listening on %s\n", tl_address_format(tl_host_address(run->host)).text);
    tl_http_announce(run->host);
    tl_cli_flush(run->cli);
    run->ops.archive = run->archive;
    tl_ops *ops = tl_ops_create(run->host, run->logger, run->ops);
    tl_host_run(run->host);
    tl_ops_stop(ops);
    tl_host_destroy(run->host);
    tl_ops_destroy(ops);
    tl_archive_destroy(run->archive);
    return TL_EXIT_DONE;
}

/* Each recorded room and each WebSocket holds a file open, and the usual soft limit is only 1,024. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max < TL_MAX_OPEN_FILES ? limit.rlim_max : TL_MAX_OPEN_FILES;
    (void)setrlimit(RLIMIT_NOFILE, &limit);
}

static int check_and_serve(service *run, const char *path)
{
    tl_error error;
    if (!tl_keyring_load(&run->keys, run->key_files, run->key_file_count, &error))
        return tl_cli_fail(run->cli, "%s", error.message);
    tl_address widest = run->web.is_wanted && tl_address_is_loopback(run->address) ? run->web.address : run->address;
    if (run->keys.count == 0 && !run->is_open && !tl_address_is_loopback(widest))
        return tl_cli_usage_error(
            run->cli, "%s is not a loopback address; add --key FILE, or --open to let anyone who can reach it play",
            tl_address_format(widest).text);
    if (run->web.origin_count > 0 && !run->web.is_wanted)
        return tl_cli_usage_error(run->cli, "--origin needs --http HOST:PORT");
    run->ops.idle_for = run->empty_for;
    if (!tl_ops_find_agones(&run->ops, run->wants_agones, &error))
        return tl_cli_usage_error(run->cli, "%s", error.message);
    tl_launch *launch = &run->launch;
    run->shelf = (tl_shelf){
        path, names_folder(path), {launch->overrides, launch->override_count}, {0}, PTHREAD_MUTEX_INITIALIZER};
    if (run->shelf.is_folder && (launch->override_count > 0 || launch->has_seed || run->lockstep))
        return tl_cli_usage_error(run->cli,
                                  "--set, --seed and --lockstep are for one scene; give them as each room is created");
    const char *record = run->keeping.record;
    if (run->shelf.is_folder && record && !tl_archive_names_folder(record))
        return tl_cli_usage_error(run->cli, "a folder's rooms are recorded in a folder; end --record's path with a /");
    if (run->step_timeout > 0 && !run->lockstep)
        return tl_cli_usage_error(run->cli, "--step-timeout needs --lockstep N");
    if (!tl_launch_prepare(launch, run->cli, &run->shelf.options))
        return TL_EXIT_FAILED;
    /* Whoever started the server may stop reading once they have its address. */
    signal(SIGPIPE, SIG_IGN);
    /* A limit on the size of files is then as a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    allow_many_files();
    run->logger = tl_logger_create(STDERR_FILENO, run->logging);
    int status = serve(run);
    tl_logger_destroy(run->logger);
    tl_launch_close(launch);
    return status;
}

int tl_run_serve(tl_cli *cli)
{
    service run = {.cli = cli,
                   .address = {{127, 0, 0, 1}, 7777},
                   .max_players = USUAL_PLAYERS,
                   .max_rooms = USUAL_ROOMS,
                   .empty_for = 60};
    const tl_cli_option options[] = {
        {"listen", "HOST:PORT", "where to listen (default: 127.0.0.1:7777); port 0 picks a free one", read_address,
         &run.address},
        tl_http_option(&run.web),
        tl_origin_option(&run.web),
        {"key", "FILE", "admit only tokens of this key; may be given twice (default: THRUSTLINE_KEY)", read_key_file,
         &run},
        {"open", NULL, "without a key, allow a HOST beyond loopback: anyone who can reach it is an operator",
         tl_cli_flag, &run.is_open},
        {"max-players", "N", "how many clients may join, up to 4000 (default: 1100)", read_players, &run.max_players},
        {"max-rooms", "N", "how many rooms may be open, up to 10000 (default: 1000)", read_rooms, &run.max_rooms},
        {"empty-for", "TIME", "how long a created room lasts without clients (default: 1m)", tl_cli_time,
         &run.empty_for},
        {"lockstep", "N", "step when the players ask, once N have joined, in place of following the clock",
         read_players, &run.lockstep},
        {"step-timeout", "TIME", "how long they wait for one that has not asked (default: 5s)", tl_cli_time,
         &run.step_timeout},
        {"agones", NULL, "report to Agones' sidecar (default: if AGONES_SDK_HTTP_PORT is set)", tl_cli_flag,
         &run.wants_agones},
        {"record", "FILE", "record the room main; or, given a folder, each room in a file of its own", tl_cli_text,
         &run.keeping.record},
        {"checkpoints", "FOLDER", "keep each room's state there, and resume the rooms found there", tl_cli_text,
         &run.keeping.checkpoints},
        {"drain-for", "TIME", "how long SIGTERM lets rooms with clients go on (default: not at all)", tl_cli_time,
         &run.drain_for},
        {"log-format", "FORMAT", "text (the default) or json", tl_read_log_format, &run.logging.format},
        {"log-level", "LEVEL", "the least to log: info (the default), warning or error", tl_read_log_level,
         &run.logging.least},
        tl_launch_set_option(&run.launch),
        tl_launch_seed_option(&run.launch),
        tl_launch_threads_option(&run.launch),
        tl_launch_simd_option(&run.launch),
        {0},
    };
    return tl_cli_parse(cli, options, 1, 1) ? check_and_serve(&run, cli->words[0]) : cli->status;
}
