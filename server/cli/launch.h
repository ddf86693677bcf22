/* From a SCENE on the command line to a room, for every subcommand that needs one. */
#ifndef TL_SERVER_CLI_LAUNCH_H
#define TL_SERVER_CLI_LAUNCH_H

#include "cli/cli.h"
#include "host/workers.h"
#include "import/scene_file.h"
#include "room/room.h"

enum { TL_MAX_OVERRIDES = 256 };

/* Zero it, and let the options set the first group. */
typedef struct tl_launch {
    uint32_t threads;
    tl_simd simd;
    const char *restore;  /* A save to go on from, or NULL for tick 0. */
    const char *timeline; /* A file of further commands, or NULL. */
    bool has_seed;
    uint64_t seed;
    tl_override overrides[TL_MAX_OVERRIDES];
    size_t override_count;

    tl_scene_file file;
    tl_pool saved;
    tl_workers *workers;
    tl_room *room;
} tl_launch;

/* As --simd spells it. */
const char *tl_simd_name(tl_simd level);

/* --set, --seed, --timeline, --threads and --simd. */
tl_cli_option tl_launch_set_option(tl_launch *launch);
tl_cli_option tl_launch_seed_option(tl_launch *launch);
tl_cli_option tl_launch_timeline_option(tl_launch *launch);
tl_cli_option tl_launch_threads_option(tl_launch *launch);
tl_cli_option tl_launch_simd_option(tl_launch *launch);

/* On failure, each says why on standard error, and leaves nothing to close. The first only starts the workers, for a
 * caller that opens rooms itself. */
bool tl_launch_prepare(tl_launch *launch, const tl_cli *cli, tl_room_options *options);
bool tl_launch_open(tl_launch *launch, const tl_cli *cli, const char *scene);
void tl_launch_close(tl_launch *launch);

#endif
