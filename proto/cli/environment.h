/* Options from the environment. */
#ifndef TL_CLI_ENVIRONMENT_H
#define TL_CLI_ENVIRONMENT_H

#include "cli/cli.h"

enum { TL_MAX_OPTION_VALUES = 4 };

typedef struct tl_variable_name {
    char text[128];
} tl_variable_name;

/* For a program that has a prefix, once a command is chosen. */
tl_variable_name tl_variable_for(const tl_cli *cli, const char *option);

/* Reads the option from its variable, and then from those that add _1, _2 and so on. A failure names the variable. */
bool tl_read_variables(tl_cli *cli, const tl_cli_option *option, tl_error *error);

#endif
