/* The rows of a summary, which the terminal and the page both show. */
#ifndef TL_LOAD_SUMMARY_H
#define TL_LOAD_SUMMARY_H

#include <stdio.h>

#include "load/load.h"

/* `alarming` marks what went wrong. */
typedef void tl_row_printer(FILE *out, const char *label, const char *text, bool alarming);

void tl_summary_rows(FILE *out, const Tl__LoadReport *report, tl_row_printer *print);

#endif
