#include "progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "proto/clock.h"

static const double redraw_interval = 0.1; /* s */

tl_progress tl_progress_start(uint64_t total_ticks)
{
    return (tl_progress){.total = total_ticks, .start = tl_now(), .enabled = isatty(STDERR_FILENO) == 1};
}

/* A line that wrapped could not be redrawn in place. */
static int usable_columns(void)
{
    struct winsize size = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return (size.ws_col ? size.ws_col : 80) - 1;
}

void tl_progress_update(tl_progress *progress, uint64_t ticks_done)
{
    if (!progress->enabled || ticks_done == 0)
        return;
    double now = tl_now();
    if (now < progress->next_draw)
        return;
    progress->next_draw = now + redraw_interval;
    progress->showing = true;

    static const char full[] = "##############################";
    int width = sizeof full - 1;
    double share = (double)ticks_done / (double)progress->total;
    double seconds_left = (now - progress->start) * (1 - share) / share;
    char line[160];
    (void)snprintf(line, sizeof line, "[%-*.*s] %3d%%  tick %" PRIu64 " of %" PRIu64 ", %.0f s left", width,
                   (int)(share * width), full, (int)(100 * share), ticks_done, progress->total, seconds_left);
    (void)fprintf(stderr, "\r%.*s\033[K", usable_columns(), line);
}

void tl_progress_hide(tl_progress *progress)
{
    if (progress->showing)
        (void)fputs("\r\033[K", stderr);
    progress->showing = false;
}
