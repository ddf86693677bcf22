/* A server, from its first room to its last checkpoint. */
#ifndef TL_SERVER_CLI_SERVICE_H
#define TL_SERVER_CLI_SERVICE_H

#include "launch.h"
#include "ops/ops.h"

/* What `serve` was asked for. Times are in seconds. */
typedef struct tl_service_options {
    const char *path; /* Of a folder, or of the one scene. */
    bool is_folder;
    tl_launch launch;
    uint64_t lockstep;   /* The players to wait for, or 0 to follow the clock. */
    double step_timeout; /* 0 for the usual one. */

    tl_address address;
    tl_web_settings web;
    bool is_open;
    const char *key_files[TL_MAX_KEYS];
    size_t key_file_count;
    tl_keyring keys; /* SIGHUP reads them again. */

    uint64_t max_players, max_rooms;
    double empty_for, drain_for;
    const char *record, *checkpoints;
    tl_logger_options logging;
    bool wants_agones;
    tl_ops_options ops;
} tl_service_options;

/* Returns the exit status, once the server has stopped or has said why it cannot start. */
int tl_service_run(tl_cli *cli, tl_service_options *wanted);

#endif
