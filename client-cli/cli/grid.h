/* A small table of any columns, for people. Cells are added row by row. */
#ifndef TL_GRID_H
#define TL_GRID_H

#include <stdio.h>

#include "proto/memory.h"
#include "thrustline/client.h"

enum { TL_GRID_COLUMNS = 12, TL_GRID_ENDLESS = 1 << 24 /* A width for a last column, which then never grows. */ };

typedef struct tl_grid {
    const char *const *headings; /* Ends with NULL. One that starts with '>' is of a column that aligns right. */
    int widths[TL_GRID_COLUMNS]; /* They only grow. Set them to keep a stream's columns still. */
    bool headed;
    const char **cells;
    size_t count, capacity;
    tl_pool pool;
} tl_grid;

void tl_grid_text(tl_grid *grid, const char *text);
void tl_grid_words(tl_grid *grid, const char *const *words, size_t count); /* One cell, of those that are not empty. */
void tl_grid_numbers(tl_grid *grid, const double *values, int count, int decimals); /* A cell for each. */
void tl_grid_whole(tl_grid *grid, uint64_t value);
void tl_grid_body(tl_grid *grid, tl_client_found body); /* Its name, or # and its id, or nothing. */

/* Prints the rows and frees them. The headings come first, unless they have been printed at these widths. */
void tl_grid_flush(tl_grid *grid, FILE *out);

/* A whole table of ids and names. */
void tl_grid_print_bodies(const tl_client_found *bodies, size_t count, FILE *out);

#endif
