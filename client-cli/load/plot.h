/* Figures of a run's timeline, as SVG. */
#ifndef TL_LOAD_PLOT_H
#define TL_LOAD_PLOT_H

#include <stdio.h>

#include "load/load.h"

enum { TL_PLOT_LINES = 3 };

/* Its texts are printed as they are. */
typedef struct tl_plot {
    const char *title;
    double scale; /* From the figures' unit to the title's. */
    struct {
        const char *label, *figure; /* A path in a LoadSample, and NULL after the last. */
    } lines[TL_PLOT_LINES];
} tl_plot;

/* Prints nothing if no sample has any of the figures. */
void tl_plot_print(FILE *out, const tl_plot *plot, const Tl__LoadReport *report);

#endif
