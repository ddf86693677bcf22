/* `packing fit SCENE...` prints tables for the packed encoding. `packing measure AGE BLOCK_SIZE SCENE...` prints what
 * the tables that are built in make of each scene, at its own precision. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "fit.h"
#include "packed/slice.h"
#include "trace.h"
#include "wire/plain.h"

/* The encoder picks modes by the tables, and the tables follow its picks, so the two are settled in turns. */
enum { PASSES = 4 };

static const tl_precision precisions[] = {
    {0x1p-10, 12, 0x1p-8},  {0x1p-10, 12, 0}, {0x1p-8, 10, 0x1p-6}, {0x1p-8, 10, 0},
    {0x1p-13, 15, 0x1p-10}, {0x1p-12, 14, 0}, {0x1p-9, 9, 0},       {0x1p-7, 8, 0},
};

typedef struct census {
    tl_tables tables;
    tl_tally tallies[TL_CONTEXTS];
    size_t bytes;
} census;

static void count_symbols(void *context, const delivery *sent)
{
    census *counts = context;
    tl_pool pool = {0};
    tl_encoding encoding;
    /* A budget delays some blocks. */
    uint64_t tick = sent->version->tick + (sent->version->tick % 23 ? 0 : 1 + sent->block % 9);
    tl_packed_encode_with(&counts->tables, counts->tallies, sent->packing, sent->block, tick, sent->version,
                          &sent->references, &pool, &encoding);
    for (size_t i = 0; i < encoding.slice_count; i++)
        counts->bytes += encoding.sizes[i];
    tl_pool_free(&pool);
}

static void fit(char **scenes, int count)
{
    trace *runs = tl_allocate((size_t)count, sizeof *runs);
    for (int i = 0; i < count; i++)
        runs[i] = trace_record(scenes[i]);
    census *counts = tl_allocate(1, sizeof *counts);
    fit_nothing(&counts->tables);
    for (uint32_t pass = 1; pass <= PASSES; pass++) {
        memset(counts->tallies, 0, sizeof counts->tallies);
        counts->bytes = 0;
        for (int i = 0; i < count; i++) {
            for (uint32_t p = 0; p < sizeof precisions / sizeof *precisions; p++) {
                link_model model = {precisions[p], (i + p / 2) % 2 ? 20 : TL_BLOCK_SLOTS, 1 + p, pass < PASSES ? 7 : 1,
                                    0};
                trace_replay(&runs[i], &model, count_symbols, counts);
            }
        }
        fprintf(stderr, "pass %u: %zu bytes\n", pass, counts->bytes);
        fit_tables(counts->tallies, &counts->tables);
    }
    print_tables(&counts->tables, stdout);
    for (int i = 0; i < count; i++)
        trace_free(&runs[i]);
    free(runs);
    free(counts);
}

typedef struct totals {
    double packed, plain, moved, encoding, decoding;
} totals;

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static const tl_history *history_of(void *context, uint32_t block)
{
    (void)block;
    return ((const delivery *)context)->history;
}

static void measure_block(void *context, const delivery *sent)
{
    totals *sums = context;
    const tl_version *version = sent->version, *baseline = sent->references.versions[0];
    tl_pool pool = {0};
    tl_encoding encoding;
    tl_plain_encode(sent->block, version->tick, version, baseline, &pool, &encoding);
    for (size_t i = 0; i < encoding.slice_count; i++)
        sums->plain += (double)encoding.sizes[i];
    for (uint32_t i = 0; i < version->length; i++)
        sums->moved += memcmp(&version->slots[i], tl_version_slot(baseline, i), sizeof(tl_slot)) != 0;

    double start = nanoseconds();
    tl_packed_encode(sent->packing, sent->block, version->tick, version, &sent->references, &pool, &encoding);
    double middle = nanoseconds();
    for (size_t i = 0; i < encoding.slice_count; i++) {
        tl_slice slice;
        uint32_t checksum;
        size_t size = tl_packed_decode(sent->packing, encoding.slices[i], encoding.sizes[i], version->tick, history_of,
                                       (void *)sent, &slice, &checksum);
        if (size != encoding.sizes[i] || checksum != encoding.checksums[i]) {
            fputs("packing: a slice did not decode to what was encoded\n", stderr);
            exit(1);
        }
        sums->packed += (double)size;
    }
    sums->encoding += middle - start;
    sums->decoding += nanoseconds() - middle;
    tl_pool_free(&pool);
}

static void measure(uint32_t age, uint32_t block_size, const char *scene)
{
    trace run = trace_record(scene);
    totals sums = {0};
    double ticks =
        (double)trace_replay(&run, &(link_model){run.precision, block_size, 120, 1, age}, measure_block, &sums);
    const char *slash = strrchr(scene, '/');
    printf("%-24s %7.1f bytes a tick; a moving body: %5.2f bytes (plain %5.2f), %4.0f ns to encode, %4.0f to decode\n",
           slash ? slash + 1 : scene, sums.packed / ticks, sums.packed / sums.moved, sums.plain / sums.moved,
           sums.encoding / sums.moved, sums.decoding / sums.moved);
    trace_free(&run);
}

static uint32_t number_up_to(const char *text, unsigned long limit)
{
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    return *end || number > limit ? 0 : (uint32_t)number;
}

int main(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], "fit") == 0) {
        fit(argv + 2, argc - 2);
        return 0;
    }
    uint32_t age = argc > 4 ? number_up_to(argv[2], 40) : 0,
             block_size = age ? number_up_to(argv[3], TL_BLOCK_SLOTS) : 0;
    if (!block_size || strcmp(argv[1], "measure") != 0) {
        fputs("usage: packing fit SCENE...\n       packing measure AGE(1-40) BLOCK_SIZE(1-64) SCENE...\n", stderr);
        return 2;
    }
    for (int i = 4; i < argc; i++)
        measure(age, block_size, argv[i]);
    return 0;
}
