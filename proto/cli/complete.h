#ifndef TL_CLI_COMPLETE_H
#define TL_CLI_COMPLETE_H

#include "cli/cli.h"

/* What tl_cli_parse does in place of parsing, while a line is being completed. */
void tl_cli_complete_words(tl_cli *cli, const tl_cli_option *options, size_t option_count);

/* For completion.bash: prints a line for each way to finish the last of at least one word. */
int tl_cli_print_completion(const tl_cli_program *program, char **words, int count);

#endif
