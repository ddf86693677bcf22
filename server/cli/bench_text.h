/* A benchmark's report, for people. */
#ifndef TL_SERVER_CLI_BENCH_TEXT_H
#define TL_SERVER_CLI_BENCH_TEXT_H

#include "bench.pb-c.h"

void tl_print_bench_report(const Tl__BenchReport *report);

#endif
