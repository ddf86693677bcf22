#include <inttypes.h>
#include <stdio.h>

#include "commands.h"
#include "launch.h"
#include "proto/text.h"

int tl_run_check(tl_cli *cli)
{
    tl_launch launch = {0};
    const tl_cli_option options[] = {tl_launch_set_option(&launch), {0}};
    if (!tl_cli_parse(cli, options, 1, 1))
        return cli->status;
    if (!tl_launch_open(&launch, cli, cli->words[0]))
        return TL_EXIT_FAILED;

    const Tl__Scene *scene = launch.file.scene;
    uint32_t bodies = tl_room_last_body_id(launch.room);
    tl_text_make_printable(cli->words[0]);
    printf("%s: ok (%" PRIu32 " %s, %zu timeline %s)\n", cli->words[0], bodies, bodies == 1 ? "body" : "bodies",
           scene->n_timeline, scene->n_timeline == 1 ? "command" : "commands");
    tl_launch_close(&launch);
    return TL_EXIT_DONE;
}
