#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench_text.h"
#include "commands.h"
#include "launch.h"
#include "proto/clock.h"
#include "proto/fields.h"
#include "proto/json.h"
#include "proto/usage.h"
#include "remarks.h"
#include "room/game.h"

/* Every step's time is kept, for exact percentiles. */
enum { DEFAULT_TICKS = 600, MAX_TICKS = 10000000 };

typedef struct stage {
    const char *name;
    double total_ms;
} stage;

typedef struct benchmark {
    tl_cli *cli;
    uint64_t ticks, warmup;
    tl_room *room;
    tl_progress progress;

    double load_ms, cpu_ms;
    double *steps_ms;
    stage *stages; /* In the order in which they first end. */
    size_t stage_count, stage_capacity;
    double stage_start_ms;
} benchmark;

static double now_ms(void)
{
    return 1e3 * tl_now();
}

static stage *stage_named(benchmark *run, const char *name)
{
    for (size_t i = 0; i < run->stage_count; i++)
        if (strcmp(run->stages[i].name, name) == 0)
            return &run->stages[i];
    run->stages = tl_reserve(run->stages, &run->stage_capacity, run->stage_count + 1, sizeof *run->stages);
    run->stages[run->stage_count] = (stage){.name = name};
    return &run->stages[run->stage_count++];
}

static void end_stage(void *context, const char *name)
{
    benchmark *run = context;
    double now = now_ms();
    stage_named(run, name)->total_ms += now - run->stage_start_ms;
    run->stage_start_ms = now;
}

static void show_progress(benchmark *run)
{
    tl_remark_on_step(run->cli, run->room, &run->progress);
    tl_progress_update(&run->progress, tl_room_tick(run->room));
}

static double time_step(benchmark *run)
{
    double start = run->stage_start_ms = now_ms();
    tl_room_step(run->room, NULL, 0, NULL, NULL);
    end_stage(run, "events");
    return run->stage_start_ms - start;
}

static void measure(benchmark *run)
{
    run->progress = tl_progress_start(run->warmup + run->ticks);
    for (uint64_t i = 0; i < run->warmup; i++) {
        tl_room_step(run->room, NULL, 0, NULL, NULL);
        show_progress(run);
    }
    tl_room_observe(run->room, (tl_observer){end_stage, run});
    double cpu_start = tl_cpu_seconds();
    for (uint64_t i = 0; i < run->ticks; i++) {
        run->steps_ms[i] = time_step(run);
        show_progress(run);
    }
    run->cpu_ms = 1e3 * (tl_cpu_seconds() - cpu_start);
    tl_progress_hide(&run->progress);
}

static int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* By nearest rank, of the sorted times. */
static double percentile(const benchmark *run, uint64_t percent)
{
    return run->steps_ms[(run->ticks * percent + 99) / 100 - 1];
}

static Tl__StepTimes summarize_steps(benchmark *run)
{
    qsort(run->steps_ms, run->ticks, sizeof *run->steps_ms, compare_times);
    double total = 0;
    for (uint64_t i = 0; i < run->ticks; i++)
        total += run->steps_ms[i];
    Tl__StepTimes times = TL__STEP_TIMES__INIT;
    TL_GIVE(times, mean_ms, total / (double)run->ticks);
    TL_GIVE(times, p50_ms, percentile(run, 50));
    TL_GIVE(times, p99_ms, percentile(run, 99));
    TL_GIVE(times, max_ms, percentile(run, 100));
    TL_GIVE(times, cpu_ms, run->cpu_ms / (double)run->ticks);
    return times;
}

static Tl__StageTime **summarize_stages(const benchmark *run, tl_pool *pool)
{
    Tl__StageTime **list = tl_pool_allocate(pool, run->stage_count, sizeof(Tl__StageTime *));
    for (size_t i = 0; i < run->stage_count; i++) {
        list[i] = tl_pool_allocate(pool, 1, sizeof **list);
        tl__stage_time__init(list[i]);
        list[i]->name = (char *)run->stages[i].name;
        TL_GIVE(*list[i], mean_ms, run->stages[i].total_ms / (double)run->ticks);
    }
    return list;
}

static Tl__Workload count_workload(const tl_room *room)
{
    Tl__Workload load = TL__WORKLOAD__INIT;
    load.has_bodies = true;
    for (uint32_t id = 0; (id = tl_room_next_body_id(room, id));)
        load.bodies++;
    TL_GIVE(load, awake_bodies, tl_room_workload(room, TL_WORKLOAD_AWAKE_BODIES));
    TL_GIVE(load, pairs, tl_room_workload(room, TL_WORKLOAD_PAIRS));
    TL_GIVE(load, contacts, tl_room_workload(room, TL_WORKLOAD_CONTACTS));
    TL_GIVE(load, islands, tl_room_workload(room, TL_WORKLOAD_ISLANDS));
    TL_GIVE(load, largest_island, tl_room_workload(room, TL_WORKLOAD_LARGEST_ISLAND));
    TL_GIVE(load, most_substeps, tl_room_workload(room, TL_WORKLOAD_MOST_SUBSTEPS));
    return load;
}

static void print_report(benchmark *run, const tl_launch *launch, bool json)
{
    Tl__BenchReport report = TL__BENCH_REPORT__INIT;
    TL_GIVE(report, peak_memory_bytes, tl_peak_memory_bytes());
    tl_pool pool = {0};
    Tl__StepTimes step = summarize_steps(run);
    Tl__Workload workload = count_workload(run->room);
    uint32_t threads = tl_workers_executor(launch->workers).threads;
    TL_GIVE(report, ticks, run->ticks);
    TL_GIVE(report, warmup, run->warmup);
    TL_GIVE(report, rate, tl_room_scene(run->room)->rate);
    TL_GIVE(report, threads, threads ? threads : 1);
    TL_GIVE(report, load_ms, run->load_ms);
    TL_GIVE(report, rooms_per_core, 1e3 / (report.rate * step.cpu_ms));
    report.simd = (char *)tl_simd_name(tl_room_simd(run->room));
    report.step = &step;
    report.workload = &workload;
    report.stages = summarize_stages(run, &pool);
    report.n_stages = run->stage_count;
    if (json) {
        tl_json_print(stdout, &report.base);
        (void)putchar('\n');
    } else {
        tl_print_bench_report(&report);
    }
    tl_pool_free(&pool);
}

static bool read_ticks(char *const *words, void *target, tl_error *error)
{
    return tl_cli_count_up_to(words[0], MAX_TICKS, target, error);
}

int tl_run_bench(tl_cli *cli)
{
    benchmark run = {.cli = cli, .ticks = DEFAULT_TICKS};
    tl_launch launch = {0};
    bool json = false;
    const tl_cli_option options[] = {
        {"ticks", "N", "how many steps to time (default: 600)", read_ticks, &run.ticks},
        {"warmup", "N", "how many steps to take before those (default: 0)", tl_cli_whole, &run.warmup},
        {"json", NULL, "print one JSON object", tl_cli_flag, &json},
        tl_launch_set_option(&launch),
        tl_launch_threads_option(&launch),
        tl_launch_simd_option(&launch),
        {0},
    };
    if (!tl_cli_parse(cli, options, 1, 1))
        return cli->status;

    double start = now_ms();
    if (!tl_launch_open(&launch, cli, cli->words[0]))
        return TL_EXIT_FAILED;
    run.load_ms = now_ms() - start;
    run.room = launch.room;
    run.steps_ms = tl_allocate(run.ticks, sizeof *run.steps_ms);
    measure(&run);
    bool has_lasted = !tl_room_ending(run.room);
    if (has_lasted)
        print_report(&run, &launch, json);
    else if (!tl_remark_on_failure(run.room))
        tl_cli_say(cli, "the game was over by tick %" PRIu64 "; time fewer ticks", tl_room_tick(run.room));
    free(run.steps_ms);
    free(run.stages);
    tl_launch_close(&launch);
    return has_lasted ? TL_EXIT_DONE : TL_EXIT_FAILED;
}
