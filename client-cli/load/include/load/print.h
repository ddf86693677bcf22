/* A load test's figures, for people. Write errors are left on the stream. */
#ifndef TL_LOAD_PRINT_H
#define TL_LOAD_PRINT_H

#include <stdio.h>

#include "load/load.h"

/* One line each. */
void tl_load_print_progress(FILE *out, const Tl__LoadSample *sample);
void tl_load_print_trial(FILE *out, const Tl__LoadTrial *trial);

void tl_load_print_summary(FILE *out, const Tl__LoadReport *report);

/* A page that needs no other file, and has no script. */
void tl_load_print_html(FILE *out, const Tl__LoadReport *report, const tl_load_options *options);

#endif
