/* What a run counts, and how the counts become a report. */
#ifndef TL_LOAD_FIGURES_H
#define TL_LOAD_FIGURES_H

#include "histogram.h"
#include "load/load.h"
#include "scout.h"
#include "venue.h"

/* What adds up over a stretch of time. */
typedef struct tl_tally {
    double client_seconds;
    uint64_t snapshots, nearest_missing;
    tl_udp_traffic traffic;
    tl_histogram input_latency, snapshot_age, nearest_age, lag;
} tl_tally;

void tl_tally_merge(tl_tally *sum, const tl_tally *part);

/* In the order of LoadFailures' fields, after the total. */
typedef enum tl_failure {
    TL_FAILURE_NO_ANSWER,
    TL_FAILURE_FULL,
    TL_FAILURE_DISMISSED,
    TL_FAILURE_LOST,
    TL_FAILURE_UNFINISHED_JOIN,
    TL_FAILURE_REFUSED,
    TL_FAILURE_RELEASED,
    TL_FAILURE_UNDECODABLE,
    TL_FAILURE_MISMATCHED,
    TL_FAILURE_KINDS,
} tl_failure;

/* What counts from the first dial on. */
typedef struct tl_ledger {
    uint64_t failures[TL_FAILURE_KINDS];
    tl_error examples[TL_FAILURE_KINDS]; /* The first of each. */
    uint64_t leaves, compared_states;
    tl_histogram join_time;
} tl_ledger;

void tl_ledger_fail(tl_ledger *ledger, tl_failure kind, uint64_t times, const char *example);

/* One end of a stretch of time. */
typedef struct tl_mark {
    double time, cpu_seconds; /* The tester's. */
    double ticks;             /* How far the rooms had come, */
    double tick_time;         /* and since when, on average. */
    tl_reading server;
} tl_mark;

tl_mark tl_mark_now(const tl_scout *scout, const tl_venues *venues);

typedef struct tl_stretch {
    const tl_mark *start, *end;
    const tl_tally *tally;
    const tl_ledger *ledger;
    const tl_scout *scout;
} tl_stretch;

/* Each leaves the counts of clients to the caller. */
Tl__LoadSample *tl_sample_of(const tl_stretch *stretch, tl_pool *pool);
Tl__LoadReport *tl_report_of(const tl_stretch *stretch, tl_pool *pool);

void tl_report_note(Tl__LoadReport *report, tl_pool *pool, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
