/* cmocka, with the comparisons and the seeded generator that all unit tests share. */
#ifndef TL_TESTING_H
#define TL_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Unlike assert_float_equal, these fail on NaN. */
#define assert_near(got, want, tolerance) \
    check_between(#got, (got), (double)(want) - (tolerance), (double)(want) + (tolerance), __FILE__, __LINE__)
#define assert_at_most(got, limit) check_between(#got, (got), -INFINITY, (limit), __FILE__, __LINE__)
#define assert_at_least(got, limit) check_between(#got, (got), (limit), INFINITY, __FILE__, __LINE__)

static inline void check_between(const char *what, double got, double low, double high, const char *file, int line)
{
    if (got >= low && got <= high)
        return;
    print_error("%s is %.9g, outside [%.9g, %.9g]\n", what, got, low, high);
    _fail(file, line);
}

/* SplitMix64. Any seed will do. */
static inline uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline double random_between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * (double)(random_bits(seed) >> 11) * 0x1p-53;
}

#endif
