#include "help.h"

#include <stdio.h>
#include <string.h>

#include "environment.h"

static void print_program(const tl_cli_program *program)
{
    printf("Usage: %s COMMAND [OPTION...]\n\n%s\n\nCommands:\n", program->name, program->summary);
    for (const tl_cli_command *command = program->commands; command->name; command++)
        printf("  %-10s %s\n", command->name, command->summary);
}

static void print_command(const tl_cli_program *program, const tl_cli_command *command)
{
    const char *usage = command->usage ? command->usage : "";
    printf("Usage: %s %s %s%s[OPTION...]\n\n%s\n", program->name, command->name, usage, usage[0] ? " " : "",
           command->summary);
}

void tl_cli_print_help(const tl_cli *cli, const tl_cli_option *options, size_t option_count)
{
    if (cli->command)
        print_command(cli->program, cli->command);
    else
        print_program(cli->program);

    printf("\nOptions:\n");
    for (size_t i = 0; i < option_count; i++) {
        char spelling[64];
        (void)snprintf(spelling, sizeof spelling, "--%s %s", options[i].name,
                       options[i].values ? options[i].values : "");
        printf("  %-20s %s\n", spelling, options[i].help);
    }
    if (cli->command && cli->program->variable_prefix && strcmp(options[0].name, "help") != 0)
        printf("\nEach of the command's options can come from the environment, as --%s does from %s.\n",
               options[0].name, tl_variable_for(cli, options[0].name).text);
    if (!cli->command)
        printf("\nRun '%s COMMAND --help' for a command's own options.\n", cli->program->name);
}
