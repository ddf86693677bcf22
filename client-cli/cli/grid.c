#include "grid.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "label.h"

enum { GAP = 2 };

void tl_grid_text(tl_grid *grid, const char *text)
{
    grid->cells = tl_reserve(grid->cells, &grid->capacity, grid->count + 1, sizeof *grid->cells);
    grid->cells[grid->count++] = tl_pool_copy_text(&grid->pool, text, strlen(text));
}

void tl_grid_words(tl_grid *grid, const char *const *words, size_t count)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += strlen(words[i]) + 1;
    char *text = tl_pool_allocate(&grid->pool, size, 1), *end = text;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, end > text && *words[i] ? " " : ""), words[i]);
    tl_grid_text(grid, text);
}

void tl_grid_numbers(tl_grid *grid, const double *values, int count, int decimals)
{
    for (int i = 0; i < count; i++) {
        char text[32];
        tl_grid_text(grid, tl_label_number(text, sizeof text, values[i], decimals));
    }
}

void tl_grid_whole(tl_grid *grid, uint64_t value)
{
    tl_grid_numbers(grid, &(double){(double)value}, 1, 0);
}

void tl_grid_body(tl_grid *grid, tl_client_found body)
{
    char number[16];
    snprintf(number, sizeof number, "#%" PRIu32, body.id);
    tl_grid_text(grid, *body.name || !body.id ? body.name : number);
}

static void widen(tl_grid *grid, size_t column, const char *text)
{
    int width = tl_label_width(text);
    if (width > grid->widths[column]) {
        grid->widths[column] = width;
        grid->headed = false;
    }
}

static void print_row(const tl_grid *grid, const char *const *cells, FILE *out)
{
    int spaces = 0; /* Held back, so that no line ends with them. */
    for (size_t i = 0; grid->headings[i]; i++) {
        int slack = grid->widths[i] - tl_label_width(cells[i]), before = grid->headings[i][0] == '>' ? slack : 0;
        spaces += before;
        if (*cells[i]) {
            fprintf(out, "%*s", spaces, "");
            tl_label_print(out, cells[i], grid->widths[i]);
            spaces = 0;
        }
        spaces += slack - before + GAP;
    }
    fputc('\n', out);
}

void tl_grid_flush(tl_grid *grid, FILE *out)
{
    const char *titles[TL_GRID_COLUMNS] = {0};
    size_t columns = 0;
    do {
        titles[columns] = grid->headings[columns] + (grid->headings[columns][0] == '>');
        widen(grid, columns, titles[columns]);
    } while (grid->headings[++columns]);
    for (size_t i = 0; i < grid->count; i++)
        widen(grid, i % columns, grid->cells[i]);
    if (!grid->headed)
        print_row(grid, titles, out);
    grid->headed = true;
    for (size_t i = 0; i < grid->count; i += columns)
        print_row(grid, &grid->cells[i], out);

    free(grid->cells);
    grid->cells = NULL;
    grid->count = grid->capacity = 0;
    tl_pool_free(&grid->pool);
}

void tl_grid_print_bodies(const tl_client_found *bodies, size_t count, FILE *out)
{
    tl_grid grid = {.headings = (const char *[]){">id", "body", NULL}};
    for (size_t i = 0; i < count; i++) {
        tl_grid_whole(&grid, bodies[i].id);
        tl_grid_body(&grid, bodies[i]);
    }
    tl_grid_flush(&grid, out);
}
