#include <stdio.h>

#include "commands.h"
#include "launch.h"
#include "printer.h"
#include "remarks.h"
#include "room/game.h"
#include "saves.h"

#define NOT_GIVEN UINT64_MAX

typedef struct simulation {
    tl_cli *cli;
    uint64_t ticks;
    const char *save;
    tl_room *room;
    tl_printer printer;
} simulation;

static void simulate(simulation *run)
{
    tl_printer *printer = &run->printer;
    tl_printer_start(printer, run->cli);
    tl_printer_print(printer, run->room);
    printer->progress = tl_progress_start(run->ticks);
    for (uint64_t done = 1; done <= run->ticks && !tl_room_ending(run->room) && !ferror(stdout); done++) {
        tl_room_step(run->room, NULL, 0, NULL, NULL);
        tl_state_line_gather(&printer->line, run->room);
        tl_remark_on_step(run->cli, run->room, &printer->progress);
        if (done == run->ticks || tl_room_ending(run->room) || tl_printer_wants(printer, tl_room_tick(run->room)))
            tl_printer_print(printer, run->room);
        tl_progress_update(&printer->progress, done);
    }
    tl_progress_hide(&printer->progress);
    tl_state_line_clear(&printer->line);
}

static bool simulate_and_save(simulation *run, const tl_launch *launch)
{
    if (run->save && !tl_can_save(launch, run->cli, run->save))
        return false;
    simulate(run);
    /* Lost output ends a run early, and a save of that tick would pass for the one asked for. */
    return !ferror(stdout) && !tl_remark_on_failure(run->room) && (!run->save || tl_save(launch, run->cli, run->save));
}

int tl_run_simulate(tl_cli *cli)
{
    simulation run = {.cli = cli, .ticks = NOT_GIVEN};
    tl_launch launch = {0};
    const tl_cli_option options[] = {
        {"ticks", "N", "how many steps to take", tl_cli_whole, &run.ticks},
        tl_printer_every_option(&run.printer),
        tl_printer_csv_option(&run.printer),
        {"save", "FILE", "write the room after the last step", tl_cli_text, &run.save},
        {"restore", "FILE", "go on from a save of the same scene", tl_cli_text, &launch.restore},
        tl_launch_set_option(&launch),
        tl_launch_seed_option(&launch),
        tl_launch_timeline_option(&launch),
        tl_launch_threads_option(&launch),
        tl_launch_simd_option(&launch),
        {0},
    };
    if (!tl_cli_parse(cli, options, 1, 1))
        return cli->status;
    if (run.ticks == NOT_GIVEN)
        return tl_cli_usage_error(cli, "simulate needs --ticks N");

    if (!tl_launch_open(&launch, cli, cli->words[0]))
        return TL_EXIT_FAILED;
    run.room = launch.room;
    bool done = simulate_and_save(&run, &launch);
    tl_launch_close(&launch);
    return done ? TL_EXIT_DONE : TL_EXIT_FAILED;
}
