#ifndef TL_CLI_HELP_H
#define TL_CLI_HELP_H

#include "cli/cli.h"

/* Prints the help of the command, or of the program if none has been chosen. */
void tl_cli_print_help(const tl_cli *cli, const tl_cli_option *options, size_t option_count);

#endif
