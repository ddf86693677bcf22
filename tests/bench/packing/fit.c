#include "fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "proto/memory.h"

enum { FEATURES = 5, CELLS = TL_LEANS * TL_SYMBOLS, PRIOR_SAMPLES = 24, ROUNDS = 12 };

typedef struct family {
    const char *name;
    int first, sizes[FEATURES];
} family;

#define DESCRIBE(name, a, b, c, d, e) {#name, TL_##name##_FIRST, {a, b, c, d, e}},
static const family families[] = {TL_FAMILIES(DESCRIBE)};
enum { FAMILY_COUNT = sizeof families / sizeof *families };

/* A number for each lean and symbol. */
typedef struct cells {
    float at[CELLS];
} cells;

typedef struct fitting {
    cells shares[TL_CONTEXTS];  /* Sum to 1. */
    float weights[TL_CONTEXTS]; /* How much each context matters. */
    float entropy[TL_CONTEXTS]; /* Bits a symbol, with a table of its own. */
    float excess[TL_CONTEXTS];  /* What its group's table adds to that. */
    cells costs[TL_TABLES];     /* Bits. */
    uint8_t group[TL_CONTEXTS];
} fitting;

static int span_of(const family *kind, int depth)
{
    int span = 1;
    for (int i = depth; i < FEATURES; i++)
        span *= kind->sizes[i];
    return span;
}

/* Estimates the contexts that share their first `depth` features, leaning on the estimate from one feature fewer. */
static void estimate(fitting *fit, tl_tally *tallies, const family *kind, int first, int depth, const cells *prior)
{
    cells shares = {0};
    float total = 0;
    for (int context = first; context < first + span_of(kind, depth); context++) {
        for (int lean = 0; lean < TL_LEANS; lean++) {
            for (int i = 0; i < TL_SYMBOLS; i++) {
                float count = (float)tallies[context][lean][i];
                shares.at[lean * TL_SYMBOLS + i] += count;
                total += count;
            }
        }
    }
    for (int i = 0; i < CELLS; i++)
        shares.at[i] = (shares.at[i] + PRIOR_SAMPLES * prior->at[i]) / (total + PRIOR_SAMPLES);
    if (depth == FEATURES) {
        fit->shares[first] = shares;
        /* Less than in proportion, since what is rare in these scenes may be common in another. */
        fit->weights[first] = powf(total, 0.8f);
        return;
    }
    for (int value = 0; value < kind->sizes[depth]; value++)
        estimate(fit, tallies, kind, first + value * span_of(kind, depth + 1), depth + 1, &shares);
}

/* The probability of each symbol, given its lean. None is less than the coder's least. */
static cells probabilities_of(const cells *mass)
{
    const float least = 1.0f / (1 << TL_PROBABILITY_BITS);
    float overall[TL_SYMBOLS] = {0};
    for (int i = 0; i < CELLS; i++)
        overall[i % TL_SYMBOLS] += mass->at[i] + 1e-12f;
    cells result;
    for (int row = 0; row < CELLS; row += TL_SYMBOLS) {
        float total = 0;
        for (int i = 0; i < TL_SYMBOLS; i++)
            total += result.at[row + i] = mass->at[row + i] + 0.002f * overall[i];
        for (int i = 0; i < TL_SYMBOLS; i++)
            result.at[row + i] = result.at[row + i] / total * (1 - TL_SYMBOLS * least) + least;
    }
    return result;
}

static cells costs_of(const cells *mass)
{
    cells costs = probabilities_of(mass);
    for (int i = 0; i < CELLS; i++)
        costs.at[i] = -log2f(costs.at[i]);
    return costs;
}

static float mean_cost(const cells *shares, const cells *costs)
{
    float sums[8] = {0}; /* Apart, so that the compiler may use vectors. */
    for (int i = 0; i < CELLS; i += 8)
        for (int lane = 0; lane < 8; lane++)
            sums[lane] += shares->at[i + lane] * costs->at[i + lane];
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}

/* Moves to this group the contexts that it serves better than their own. */
static void offer(fitting *fit, int group)
{
    for (int context = 0; context < TL_CONTEXTS; context++) {
        float excess = mean_cost(&fit->shares[context], &fit->costs[group]) - fit->entropy[context];
        if (excess < fit->excess[context]) {
            fit->excess[context] = excess;
            fit->group[context] = (uint8_t)group;
        }
    }
}

static cells mass_of(const fitting *fit, int group)
{
    cells mass = {0};
    for (int context = 0; context < TL_CONTEXTS; context++)
        for (int i = 0; fit->group[context] == group && i < CELLS; i++)
            mass.at[i] += fit->weights[context] * fit->shares[context].at[i];
    return mass;
}

/* One round of Lloyd's algorithm. */
static void regroup(fitting *fit, int count)
{
    for (int group = 0; group < count; group++) {
        cells mass = mass_of(fit, group);
        fit->costs[group] = costs_of(&mass);
    }
    for (int context = 0; context < TL_CONTEXTS; context++)
        fit->excess[context] = INFINITY;
    for (int group = 0; group < count; group++)
        offer(fit, group);
}

static int worst_served(const fitting *fit)
{
    int worst = 0;
    for (int context = 1; context < TL_CONTEXTS; context++)
        if (fit->excess[context] * fit->weights[context] > fit->excess[worst] * fit->weights[worst])
            worst = context;
    return worst;
}

static void store_table(const cells *mass, uint16_t starts[TL_LEANS][TL_SYMBOLS + 1])
{
    const int whole = 1 << TL_PROBABILITY_BITS;
    cells probabilities = probabilities_of(mass);
    for (int lean = 0; lean < TL_LEANS; lean++) {
        int counts[TL_SYMBOLS], likeliest = 0, total = 0;
        for (int i = 0; i < TL_SYMBOLS; i++) {
            total += counts[i] = (int)lrintf(probabilities.at[lean * TL_SYMBOLS + i] * (float)whole);
            likeliest = counts[i] > counts[likeliest] ? i : likeliest;
        }
        counts[likeliest] += whole - total;
        starts[lean][0] = 0;
        for (int i = 0; i < TL_SYMBOLS; i++)
            starts[lean][i + 1] = (uint16_t)(starts[lean][i] + counts[i]);
    }
}

void fit_nothing(tl_tables *tables)
{
    *tables = (tl_tables){0};
    store_table(&(cells){0}, tables->starts[0]);
}

void fit_tables(tl_tally tallies[TL_CONTEXTS], tl_tables *tables)
{
    fitting *fit = tl_allocate(1, sizeof *fit);
    cells even;
    for (int i = 0; i < CELLS; i++)
        even.at[i] = 1.0f / CELLS;
    for (int i = 0; i < FAMILY_COUNT; i++)
        estimate(fit, tallies, &families[i], families[i].first, 0, &even);
    for (int context = 0; context < TL_CONTEXTS; context++) {
        cells own = costs_of(&fit->shares[context]);
        fit->entropy[context] = mean_cost(&fit->shares[context], &own);
    }

    regroup(fit, 1);
    for (int group = 1; group < TL_TABLES; group++) {
        fit->costs[group] = costs_of(&fit->shares[worst_served(fit)]);
        offer(fit, group);
        if (group % 16 == 0)
            regroup(fit, group + 1);
    }
    for (int round = 0; round < ROUNDS; round++)
        regroup(fit, TL_TABLES);

    memcpy(tables->table_of, fit->group, sizeof tables->table_of);
    for (int group = 0; group < TL_TABLES; group++) {
        cells mass = mass_of(fit, group);
        store_table(&mass, tables->starts[group]);
    }
    free(fit);
}

void print_tables(const tl_tables *tables, FILE *file)
{
    fputs("/* Written by tests/bench/packing/refit.py. docs/packed.md tells how to read it. */\n.table_of = {", file);
    for (const family *kind = families; kind < families + FAMILY_COUNT; kind++) {
        fprintf(file, "\n/* %s */", kind->name);
        for (int i = 0; i < span_of(kind, 0); i++)
            fprintf(file, "%s%d,", i % 30 ? "" : "\n", tables->table_of[kind->first + i]);
    }
    fputs("\n},\n.starts = {\n", file);
    for (int table = 0; table < TL_TABLES; table++) {
        for (int lean = 0; lean < TL_LEANS; lean++) {
            fputs(lean ? " {" : "{{", file);
            for (int i = 0; i <= TL_SYMBOLS; i++)
                fprintf(file, "%s%d", i ? "," : "", tables->starts[table][lean][i]);
            fputs(lean < TL_LEANS - 1 ? "},\n" : "}},\n", file);
        }
    }
    fputs("},\n", file);
}
