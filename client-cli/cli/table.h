/* A view as an aligned table, for people. */
#ifndef TL_TABLE_H
#define TL_TABLE_H

#include "view.h"

enum { TL_TABLE_COLUMNS = 15, TL_TABLE_HEADING_LINES = 2 };

/* Set `timed` and zero the rest. Columns only widen, so that they hold still from one view to the next. */
typedef struct tl_table {
    bool timed;                   /* Each row starts with the view's time. */
    bool narrowed;                /* Some columns had to be left out. */
    int room;                     /* Cells on a line. */
    int needed[TL_TABLE_COLUMNS]; /* The widest cell so far. */
    int widths[TL_TABLE_COLUMNS]; /* 0 for a column that is left out. */
} tl_table;

/* Chooses the columns for the view's first `rows` bodies and lines of `room` cells, which may be INT_MAX. Returns true
 * if they changed. */
bool tl_table_lay_out(tl_table *table, const tl_view *view, size_t rows, int room);

/* Each line ends with `line_end`. */
void tl_table_print_heading(const tl_table *table, FILE *out, const char *line_end);
void tl_table_print_rows(const tl_table *table, const tl_view *view, size_t rows, FILE *out, const char *line_end);

#endif
