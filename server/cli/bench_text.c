#include "bench_text.h"

#include <inttypes.h>
#include <stdio.h>

static void print_stages(const Tl__BenchReport *report)
{
    printf("%-16s %10s %6s\n", "stage", "mean ms", "share");
    for (size_t i = 0; i < report->n_stages; i++) {
        const Tl__StageTime *stage = report->stages[i];
        printf("%-16s %10.4f %5.1f%%\n", stage->name, stage->mean_ms, 100 * stage->mean_ms / report->step->mean_ms);
    }
}

static void print_workload(const Tl__Workload *load)
{
    printf("bodies          %" PRIu32 ", %" PRIu32 " awake\n", load->bodies, load->awake_bodies);
    printf("contacts        %" PRIu32 ", near pairs %" PRIu32 "\n", load->contacts, load->pairs);
    printf("islands         %" PRIu32 ", most bodies %" PRIu32 ", most substeps %" PRIu32 "\n", load->islands,
           load->largest_island, load->most_substeps);
}

void tl_print_bench_report(const Tl__BenchReport *report)
{
    const Tl__StepTimes *step = report->step;
    printf("ticks %" PRIu64 " to %" PRIu64 ", %" PRIu32 " %s, %s\n\n", report->warmup + 1,
           report->warmup + report->ticks, report->threads, report->threads == 1 ? "thread" : "threads", report->simd);
    print_stages(report);
    printf("\nstep            mean %.4f ms, p50 %.4f ms, p99 %.4f ms, max %.4f ms\n", step->mean_ms, step->p50_ms,
           step->p99_ms, step->max_ms);
    print_workload(report->workload);
    printf("load            %.1f ms\n", report->load_ms);
    printf("memory          %.1f MB at the peak\n", (double)report->peak_memory_bytes / 1e6);
    printf("rooms per core  %.*f at %g Hz, from %.4f ms of CPU time a step\n", report->rooms_per_core < 10 ? 2 : 0,
           report->rooms_per_core, report->rate, step->cpu_ms);
}
