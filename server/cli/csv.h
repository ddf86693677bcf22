/* States as a table for plotting, with a row for each body at each tick. */
#ifndef TL_SERVER_CLI_CSV_H
#define TL_SERVER_CLI_CSV_H

#include <stdio.h>

#include "state.pb-c.h"

void tl_csv_print_header(FILE *out);
void tl_csv_print_state(FILE *out, const Tl__State *state);

#endif
