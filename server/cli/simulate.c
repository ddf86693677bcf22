#include <stdio.h>
#include <unistd.h>

#include "commands.h"
#include "csv.h"
#include "launch.h"
#include "progress.h"
#include "remarks.h"
#include "room/game.h"
#include "room/lines.h"
#include "saves.h"

#define NOT_GIVEN UINT64_MAX

typedef struct simulation {
    tl_cli *cli;
    uint64_t ticks, every;
    bool csv;
    const char *save;
    tl_room *room;
    tl_state_line line;
    tl_progress progress;
} simulation;

static void print_state(simulation *run)
{
    if (run->progress.showing && isatty(STDOUT_FILENO))
        tl_progress_hide(&run->progress);
    if (run->csv)
        tl_csv_print_state(stdout, tl_state_line_finish(&run->line, run->room));
    else
        tl_state_line_print(&run->line, run->room, stdout);
    tl_cli_flush(run->cli);
    tl_state_line_clear(&run->line);
}

static void simulate(simulation *run)
{
    if (run->csv)
        tl_csv_print_header(stdout);
    print_state(run);
    run->progress = tl_progress_start(run->ticks);
    for (uint64_t done = 1; done <= run->ticks && !tl_room_ending(run->room) && !ferror(stdout); done++) {
        tl_room_step(run->room, NULL, 0, NULL, NULL);
        tl_state_line_gather(&run->line, run->room);
        tl_remark_on_step(run->cli, run->room, &run->progress);
        if (done == run->ticks || tl_room_ending(run->room) || tl_room_tick(run->room) % run->every == 0)
            print_state(run);
        tl_progress_update(&run->progress, done);
    }
    tl_progress_hide(&run->progress);
    tl_state_line_clear(&run->line);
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
    simulation run = {.cli = cli, .ticks = NOT_GIVEN, .every = NOT_GIVEN};
    tl_launch launch = {0};
    const tl_cli_option options[] = {
        {"ticks", "N", "how many steps to take", tl_cli_whole, &run.ticks},
        {"every", "K", "print every Kth tick, besides the first and the last", tl_cli_count, &run.every},
        {"csv", NULL, "print a table for plotting, by default of every tick", tl_cli_flag, &run.csv},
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
    if (run.csv && run.every == NOT_GIVEN)
        run.every = 1;

    if (!tl_launch_open(&launch, cli, cli->words[0]))
        return TL_EXIT_FAILED;
    run.room = launch.room;
    bool done = simulate_and_save(&run, &launch);
    tl_launch_close(&launch);
    return done ? TL_EXIT_DONE : TL_EXIT_FAILED;
}
