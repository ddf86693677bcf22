#include <inttypes.h>
#include <time.h>

#include "commands.h"
#include "http.h"
#include "launch.h"
#include "printer.h"
#include "proto/text.h"
#include "screening.h"

typedef struct rerun {
    tl_cli *cli;
    const char *path;
    uint64_t run, from, to; /* The first is 0 for all. */
    bool lists;
    tl_printer printer;
    tl_venue venue;
    tl_screening screening;
} rerun;

static bool complain(const rerun *job, const tl_error *error)
{
    tl_cli_say(job->cli, "%s: %s", job->path, error->message);
    return false;
}

static tl_replay *open_run(const rerun *job, size_t index, uint64_t tick)
{
    tl_error error;
    tl_replay *replay = tl_replay_open(job->screening.recording, index, tick, &job->screening.options, &error);
    if (!replay)
        complain(job, &error);
    return replay;
}

/* Listing */

static bool list_runs(const rerun *job)
{
    const tl_run *run;
    for (size_t i = 0; (run = tl_recording_run(job->screening.recording, i)); i++) {
        tl_replay *replay = open_run(job, i, run->first_tick);
        if (!replay)
            return false;
        tl_run_origin origin = tl_replay_origin(replay);
        char date[32] = "?", names[512];
        struct tm parts;
        if (origin.date >= 0 && origin.date < 1e11 && gmtime_r(&(time_t){(time_t)origin.date}, &parts))
            (void)strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", &parts);
        (void)snprintf(names, sizeof names, "room %s, scene %s", origin.room, origin.scene);
        tl_text_make_printable(names);
        printf("%zu  %s  ticks %" PRIu64 " to %" PRIu64 "  %s\n", i + 1, date, run->first_tick, run->last_tick, names);
        tl_replay_close(replay);
    }
    return true;
}

/* Printing */

static void gather_events(void *printer, const tl_room *room)
{
    tl_state_line_gather(&((tl_printer *)printer)->line, room);
}

/* A run's last tick may have passes after its step, so that one is printed when nothing is left. */
static bool print_span(rerun *job, tl_replay *replay, tl_run span, bool is_to_the_end)
{
    tl_printer *printer = &job->printer;
    tl_error error;
    tl_replay_outcome outcome = TL_REPLAY_STEPPED;
    while (outcome == TL_REPLAY_STEPPED && !ferror(stdout)) {
        uint64_t tick = tl_room_tick(tl_replay_room(replay));
        if (tick >= span.last_tick && !is_to_the_end)
            break;
        if (tick < span.last_tick && (tick == span.first_tick || tl_printer_wants(printer, tick)))
            tl_printer_print(printer, tl_replay_room(replay));
        tl_progress_update(&printer->progress, tick - span.first_tick);
        outcome = tl_replay_step(replay, gather_events, printer, &error);
    }
    tl_progress_hide(&printer->progress);
    tl_printer_print(printer, tl_replay_room(replay));
    return outcome != TL_REPLAY_FAILED || complain(job, &error);
}

static bool print_run(rerun *job, size_t index, const tl_run *run)
{
    tl_run span = {job->from > run->first_tick ? job->from : run->first_tick,
                   job->to < run->last_tick ? job->to : run->last_tick};
    tl_replay *replay = open_run(job, index, span.first_tick);
    if (!replay)
        return false;
    if (!tl_replay_is_exact(replay))
        tl_cli_say(job->cli,
                   "warning: run %zu is of another revision of the physics, so it cannot be verified, "
                   "and is set right at each state that was stored",
                   index + 1);
    job->printer.progress = tl_progress_start(span.last_tick - span.first_tick);
    bool is_sound = print_span(job, replay, span, span.last_tick == run->last_tick);
    tl_replay_close(replay);
    return is_sound;
}

static bool is_wanted(const rerun *job, size_t index, const tl_run *run)
{
    return (job->run == 0 || job->run == index + 1) && run->first_tick <= job->to && run->last_tick >= job->from;
}

static bool print_runs(rerun *job)
{
    size_t printed = 0;
    const tl_run *run;
    for (size_t i = 0; (run = tl_recording_run(job->screening.recording, i)); i++) {
        if (!is_wanted(job, i, run))
            continue;
        if (printed++ == 0)
            tl_printer_start(&job->printer, job->cli);
        else
            tl_cli_say(job->cli, "run %zu follows, from tick %" PRIu64, i + 1, run->first_tick);
        if (!print_run(job, i, run))
            return false;
    }
    if (printed == 0)
        tl_cli_say(job->cli, "%s: has none of those ticks; --list shows what it has", job->path);
    return printed > 0;
}

/* The file */

/* False if it is damaged. */
static bool report_health(const rerun *job)
{
    uint64_t byte;
    tl_recording_health health = tl_recording_check(job->screening.recording, &byte);
    if (health == TL_RECORDING_CUT)
        tl_cli_say(job->cli, "warning: %s is cut short at byte %" PRIu64 ", and plays up to there", job->path, byte);
    if (health == TL_RECORDING_DAMAGED)
        tl_cli_say(job->cli, "%s: is damaged at byte %" PRIu64 ", and plays only up to there", job->path, byte);
    return health != TL_RECORDING_DAMAGED;
}

static bool use_recording(rerun *job)
{
    if (job->run > 0 && !tl_recording_run(job->screening.recording, job->run - 1)) {
        tl_cli_say(job->cli, "%s: has no run %" PRIu64 "; --list shows what it has", job->path, job->run);
        return false;
    }
    bool is_whole = report_health(job);
    if (job->venue.web.is_wanted)
        return tl_screen(job->cli, &job->screening, &job->venue, job->run ? job->run : 1, job->from);
    return (job->lists ? list_runs(job) : print_runs(job)) && is_whole;
}

static bool open_and_use(rerun *job)
{
    tl_error error;
    tl_recording *recording = tl_recording_open(job->path, &error);
    if (!recording)
        return complain(job, &error);
    job->screening.recording = recording;
    bool is_done = use_recording(job);
    tl_recording_close(recording);
    return is_done;
}

/* NULL if they go together. */
static const char *clash_of_options(const rerun *job)
{
    bool prints = job->printer.csv || job->printer.every || job->to != UINT64_MAX;
    if (job->from > job->to)
        return "--from comes after --to";
    if (job->lists && (prints || job->run || job->from || job->venue.web.is_wanted))
        return "--list goes with no other option";
    if (job->venue.web.is_wanted && prints)
        return "--http prints no states, so it goes without --every, --csv and --to";
    return tl_venue_fault(&job->venue);
}

int tl_run_replay(tl_cli *cli)
{
    rerun job = {.cli = cli, .to = UINT64_MAX};
    tl_launch launch = {0};
    const tl_cli_option options[] = {
        tl_printer_every_option(&job.printer),
        tl_printer_csv_option(&job.printer),
        {"from", "TICK", "where to begin", tl_cli_whole, &job.from},
        {"to", "TICK", "where to stop", tl_cli_whole, &job.to},
        {"list", NULL, "only list the runs; each start or reset of the room began one", tl_cli_flag, &job.lists},
        {"run", "N", "play only that one", tl_cli_count, &job.run},
        tl_http_option(&job.venue.web),
        tl_origin_option(&job.venue.web),
        {"open", NULL, "allow a HOST beyond loopback: anyone who can reach it may watch and steer", tl_cli_flag,
         &job.venue.is_open},
        tl_launch_threads_option(&launch),
        tl_launch_simd_option(&launch),
        {0},
    };
    if (!tl_cli_parse(cli, options, 1, 1))
        return cli->status;
    if (clash_of_options(&job))
        return tl_cli_usage_error(cli, "%s", clash_of_options(&job));
    job.path = cli->words[0];
    if (!tl_launch_prepare(&launch, cli, &job.screening.options))
        return TL_EXIT_FAILED;
    bool is_done = open_and_use(&job);
    tl_launch_close(&launch);
    return is_done ? TL_EXIT_DONE : TL_EXIT_FAILED;
}
