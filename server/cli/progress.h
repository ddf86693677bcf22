/* A progress bar on standard error, if that is a terminal. */
#ifndef TL_SERVER_CLI_PROGRESS_H
#define TL_SERVER_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tl_progress {
    uint64_t total;
    double start, next_draw; /* s */
    bool enabled, showing;
} tl_progress;

tl_progress tl_progress_start(uint64_t total_ticks);

/* Redraws ten times a second at most, and not before the first tick has given a pace to judge by. */
void tl_progress_update(tl_progress *progress, uint64_t ticks_done);

/* Clears the line for other output. A later update draws it again. */
void tl_progress_hide(tl_progress *progress);

#endif
