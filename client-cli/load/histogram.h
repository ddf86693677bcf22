/* Percentiles of any number of durations, in a fixed space. */
#ifndef TL_LOAD_HISTOGRAM_H
#define TL_LOAD_HISTOGRAM_H

#include <stdint.h>

/* From about a microsecond to about nine hours, in milliseconds. */
enum { TL_LOWEST_OCTAVE = -10, TL_OCTAVES = 36, TL_BINS_AN_OCTAVE = 64 };

/* Zero is empty. */
typedef struct tl_histogram {
    uint64_t count;
    double sum, max;
    uint64_t bins[TL_OCTAVES * TL_BINS_AN_OCTAVE];
} tl_histogram;

/* A negative value counts as 0. */
void tl_histogram_add(tl_histogram *histogram, double milliseconds, uint64_t times);

void tl_histogram_merge(tl_histogram *sum, const tl_histogram *part);

/* A value that `share` of those added do not exceed. It is at most 1/64 above the least such value. */
double tl_histogram_percentile(const tl_histogram *histogram, double share);

#endif
