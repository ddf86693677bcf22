#include "printer.h"

#include <unistd.h>

#include "csv.h"

tl_cli_option tl_printer_every_option(tl_printer *printer)
{
    return (tl_cli_option){"every", "K", "print every Kth tick, besides the first and the last", tl_cli_count,
                           &printer->every};
}

tl_cli_option tl_printer_csv_option(tl_printer *printer)
{
    return (tl_cli_option){"csv", NULL, "print a table for plotting, by default of every tick", tl_cli_flag,
                           &printer->csv};
}

void tl_printer_start(tl_printer *printer, tl_cli *cli)
{
    printer->cli = cli;
    if (printer->csv)
        tl_csv_print_header(stdout);
}

bool tl_printer_wants(const tl_printer *printer, uint64_t tick)
{
    return printer->every ? tick % printer->every == 0 : printer->csv;
}

void tl_printer_print(tl_printer *printer, const tl_room *room)
{
    if (printer->progress.showing && isatty(STDOUT_FILENO))
        tl_progress_hide(&printer->progress);
    if (printer->csv)
        tl_csv_print_state(stdout, tl_state_line_finish(&printer->line, room));
    else
        tl_state_line_print(&printer->line, room, stdout);
    tl_cli_flush(printer->cli);
    tl_state_line_clear(&printer->line);
}
