/* Serves a recording to the viewer. */
#ifndef TL_SERVER_CLI_SCREENING_H
#define TL_SERVER_CLI_SCREENING_H

#include "archive/recording.h"
#include "cli/cli.h"
#include "web/web.h"

typedef struct tl_venue {
    tl_web_settings web;
    bool is_open;
} tl_venue;

/* What is wrong with those options, or NULL. */
const char *tl_venue_fault(const tl_venue *venue);

/* The room "main" plays that run, counted from 1. Returns on a signal, or after saying why it cannot start. */
bool tl_screen(tl_cli *cli, tl_screening *screening, const tl_venue *venue, uint64_t run, uint64_t from);

#endif
