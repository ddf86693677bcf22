#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "commands.h"
#include "launch.h"
#include "proto/text.h"
#include "remarks.h"
#include "room/game.h"

enum { MAX_TICKS_TRIED = 3600 };

/* As far as the timeline goes, within a limit, and a second more. */
static bool try_rules(const tl_cli *cli, tl_room *room)
{
    const Tl__Scene *scene = tl_room_scene(room);
    double last = 0;
    for (size_t i = 0; i < scene->n_timeline; i++)
        last = fmax(last, (double)scene->timeline[i]->tick);
    tl_progress unseen = {0};
    while ((double)tl_room_tick(room) < fmin(last, MAX_TICKS_TRIED) + scene->rate && !tl_room_ending(room)) {
        tl_room_step(room, NULL, 0, NULL, NULL);
        tl_remark_on_step(cli, room, &unseen);
    }
    return !tl_remark_on_failure(room);
}

int tl_run_check(tl_cli *cli)
{
    tl_launch launch = {0};
    const tl_cli_option options[] = {
        tl_launch_set_option(&launch), tl_launch_seed_option(&launch), tl_launch_timeline_option(&launch), {0}};
    if (!tl_cli_parse(cli, options, 1, 1))
        return cli->status;
    if (!tl_launch_open(&launch, cli, cli->words[0]))
        return TL_EXIT_FAILED;

    const Tl__Scene *scene = launch.file.scene;
    uint32_t bodies = tl_room_last_body_id(launch.room);
    bool is_sound = !scene->rules || try_rules(cli, launch.room);
    tl_text_make_printable(cli->words[0]);
    if (is_sound)
        printf("%s: ok (%" PRIu32 " %s, %zu timeline %s%s)\n", cli->words[0], bodies, bodies == 1 ? "body" : "bodies",
               scene->n_timeline, scene->n_timeline == 1 ? "command" : "commands", scene->rules ? ", rules" : "");
    tl_launch_close(&launch);
    return is_sound ? TL_EXIT_DONE : TL_EXIT_FAILED;
}
