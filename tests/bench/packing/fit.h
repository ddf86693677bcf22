/* From counts of symbols to tables. */
#ifndef TL_PACKING_FIT_H
#define TL_PACKING_FIT_H

#include <stdio.h>

#include "packed/coder.h"

/* Every symbol is as likely as any other. */
void fit_nothing(tl_tables *tables);

/* Groups the contexts whose symbols are alike, and gives each group a table. */
void fit_tables(tl_tally tallies[TL_CONTEXTS], tl_tables *tables);

/* As the initializer of a tl_tables. */
void print_tables(const tl_tables *tables, FILE *file);

#endif
