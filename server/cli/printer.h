/* An offline run's states on standard output, as lines of JSON or as a table. */
#ifndef TL_SERVER_CLI_PRINTER_H
#define TL_SERVER_CLI_PRINTER_H

#include "cli/cli.h"
#include "progress.h"
#include "room/lines.h"

/* Zero it, and let the options set the first two. */
typedef struct tl_printer {
    uint64_t every; /* 0 for only the first tick and the last. */
    bool csv;

    tl_cli *cli;
    tl_state_line line;
    tl_progress progress;
} tl_printer;

tl_cli_option tl_printer_every_option(tl_printer *printer);
tl_cli_option tl_printer_csv_option(tl_printer *printer);

/* Once, before the first state. */
void tl_printer_start(tl_printer *printer, tl_cli *cli);

bool tl_printer_wants(const tl_printer *printer, uint64_t tick);

/* With the events that `line` has gathered. */
void tl_printer_print(tl_printer *printer, const tl_room *room);

#endif
