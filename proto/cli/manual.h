/* The man page, from the same tables as the help. */
#ifndef TL_CLI_MANUAL_H
#define TL_CLI_MANUAL_H

#include "cli/cli.h"

/* Prints the page as far as its last command. Returns the exit status. */
int tl_cli_print_manual(const tl_cli_program *program);

/* Prints the command's part of it. */
void tl_cli_print_manual_entry(const tl_cli *cli, const tl_cli_option *options);

#endif
