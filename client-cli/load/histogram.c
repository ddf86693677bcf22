#include "histogram.h"

#include <math.h>

enum { BINS = TL_OCTAVES * TL_BINS_AN_OCTAVE };

static int bin_of(double value)
{
    int exponent;
    double fraction = frexp(fmax(value, ldexp(0.5, TL_LOWEST_OCTAVE)), &exponent);
    int bin = (exponent - TL_LOWEST_OCTAVE) * TL_BINS_AN_OCTAVE + (int)((2 * fraction - 1) * TL_BINS_AN_OCTAVE);
    return bin < BINS ? bin : BINS - 1;
}

static double top_of(int bin)
{
    int octave = bin / TL_BINS_AN_OCTAVE, step = bin % TL_BINS_AN_OCTAVE;
    return ldexp(0.5 + 0.5 * (step + 1) / TL_BINS_AN_OCTAVE, octave + TL_LOWEST_OCTAVE);
}

void tl_histogram_add(tl_histogram *histogram, double milliseconds, uint64_t times)
{
    if (times == 0)
        return;
    double value = fmin(fmax(milliseconds, 0), 1e300);
    histogram->bins[bin_of(value)] += times;
    histogram->count += times;
    histogram->sum += value * (double)times;
    histogram->max = fmax(histogram->max, value);
}

void tl_histogram_merge(tl_histogram *sum, const tl_histogram *part)
{
    for (int bin = 0; bin < BINS; bin++)
        sum->bins[bin] += part->bins[bin];
    sum->count += part->count;
    sum->sum += part->sum;
    sum->max = fmax(sum->max, part->max);
}

double tl_histogram_percentile(const tl_histogram *histogram, double share)
{
    uint64_t seen = 0;
    for (int bin = 0; bin < BINS - 1; bin++) {
        seen += histogram->bins[bin];
        if (seen > 0 && (double)seen / (double)histogram->count >= share)
            return fmin(top_of(bin), histogram->max);
    }
    return histogram->max;
}
