#include "service.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "host/shelf.h"
#include "http.h"

typedef struct service {
    tl_cli *cli;
    tl_service_options *wanted;
    tl_shelf shelf;
    tl_room_source scenes; /* The shelf's. */
    tl_logger *logger;
    tl_archive *archive;
    tl_host *host;
    bool has_resumed_main;
} service;

static void log_line(void *context, tl_log_level level, const char *room, const char *text)
{
    tl_log(((service *)context)->logger, level, room, "%s", text);
}

static void reload_keys(void *context)
{
    service *run = context;
    tl_error error;
    if (tl_keyring_load(&run->wanted->keys, run->wanted->key_files, run->wanted->key_file_count, &error))
        tl_log(run->logger, TL_LOG_INFO, NULL, "read the keys again");
    else
        tl_log(run->logger, TL_LOG_WARNING, NULL, "the keys stay as they were: %s", error.message);
}

static bool open_main_room(service *run, const Tl__CreateRoom *order, tl_opened_room *opened)
{
    tl_located_error error;
    bool is_open = tl_shelf_open(&run->shelf, order, opened, &error);
    if (!is_open)
        (void)fprintf(stderr, "%s\n", error.text);
    return is_open;
}

static bool check_folder(service *run)
{
    tl_pool pool = {0};
    size_t count;
    run->scenes.list(run->scenes.context, &pool, &count);
    tl_pool_free(&pool);
    if (count == 0)
        tl_cli_say(run->cli, "%s holds no .yaml, .yml or .json file, or cannot be read", run->shelf.path);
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
        run->scenes.close(run->scenes.context, fresh);
    else if (fresh.room)
        tl_lobby_add_room(lobby, order, tl_archive_adopt(run->archive, order, fresh));
}

static bool open_host(service *run, tl_error *error)
{
    const tl_service_options *wanted = run->wanted;
    run->archive = tl_archive_create(&(tl_archive_options){.record = wanted->record,
                                                           .checkpoints = wanted->checkpoints,
                                                           .source = run->scenes,
                                                           .room_options = run->shelf.options},
                                     error);
    if (!run->archive)
        return false;
    run->host = tl_host_create(&(tl_host_options){.address = wanted->address,
                                                  .max_players = wanted->max_players,
                                                  .max_rooms = wanted->max_rooms,
                                                  .empty_for = wanted->empty_for,
                                                  .keys = &wanted->keys,
                                                  .source = tl_archive_source(run->archive),
                                                  .context = run,
                                                  .log = log_line,
                                                  .reload = wanted->key_file_count ? reload_keys : NULL,
                                                  .web = wanted->web,
                                                  .drain_for = wanted->drain_for,
                                                  .archive = run->archive},
                               error);
    if (!run->host)
        tl_archive_destroy(run->archive);
    return run->host != NULL;
}

static void serve_until_stopped(service *run)
{
    tl_announce(run->cli, run->host);
    tl_ops_options watching = run->wanted->ops;
    watching.archive = run->archive;
    watching.idle_for = run->wanted->empty_for;
    tl_ops *ops = tl_ops_create(run->host, run->logger, watching);
    tl_host_run(run->host);
    tl_ops_stop(ops);
    tl_host_destroy(run->host);
    tl_ops_destroy(ops);
    tl_archive_destroy(run->archive);
}

/* It may point to `lockstep`. */
static Tl__CreateRoom order_for_main(const tl_service_options *wanted, Tl__Lockstep *lockstep)
{
    tl__lockstep__init(lockstep);
    TL_PUT(*lockstep, players, (uint32_t)wanted->lockstep);
    TL_PUT(*lockstep, timeout, wanted->step_timeout > 0 ? wanted->step_timeout : lockstep->timeout);
    Tl__CreateRoom order = TL__CREATE_ROOM__INIT;
    order.room = TL_MAIN_ROOM;
    order.has_seed = wanted->launch.has_seed;
    order.seed = wanted->launch.seed;
    order.lockstep = wanted->lockstep ? lockstep : NULL;
    return order;
}

static int open_and_serve(service *run)
{
    Tl__Lockstep lockstep;
    Tl__CreateRoom order = order_for_main(run->wanted, &lockstep);
    tl_opened_room main_room = {0};
    if (run->shelf.is_folder ? !check_folder(run) : !open_main_room(run, &order, &main_room))
        return TL_EXIT_FAILED;

    tl_error error;
    if (!open_host(run, &error)) {
        if (main_room.room)
            run->scenes.close(run->scenes.context, main_room);
        return tl_cli_fail(run->cli, "%s", error.message);
    }
    fill_lobby(run, &order, main_room);
    serve_until_stopped(run);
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

int tl_service_run(tl_cli *cli, tl_service_options *wanted)
{
    tl_launch *launch = &wanted->launch;
    service run = {.cli = cli,
                   .wanted = wanted,
                   .shelf = {.path = wanted->path,
                             .is_folder = wanted->is_folder,
                             .overrides = {launch->overrides, launch->override_count},
                             .lock = PTHREAD_MUTEX_INITIALIZER}};
    if (!tl_launch_prepare(launch, cli, &run.shelf.options))
        return TL_EXIT_FAILED;
    run.scenes = tl_shelf_source(&run.shelf);
    /* Whoever started the server may stop reading once they have its address. */
    signal(SIGPIPE, SIG_IGN);
    /* A limit on the size of files is then as a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    allow_many_files();
    run.logger = tl_logger_create(STDERR_FILENO, wanted->logging);
    int status = open_and_serve(&run);
    tl_logger_destroy(run.logger);
    tl_launch_close(launch);
    return status;
}
