/* Like completion, this learns a command's options by running the command as far as its call of tl_cli_parse. */
#include "manual.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "environment.h"

/* Left alone, roff would print dashes and quotes that a shell does not take. */
static void print_escaped(const char *text)
{
    for (; *text; text++) {
        const char *escape = *text == '-' ? "\\-" : *text == '\'' ? "\\(aq" : *text == '\\' ? "\\e" : NULL;
        if (escape)
            printf("%s", escape);
        else
            putchar(*text);
    }
}

/* The empty escape keeps a leading dot from being a request. */
static void print_line(const char *text)
{
    printf("\\&");
    print_escaped(text);
    putchar('\n');
}

static void print_term(const char *dashes, const char *name, const char *values)
{
    printf("\\fB%s", dashes);
    print_escaped(name);
    printf("\\fR%s", values && *values ? " " : "");
    print_escaped(values ? values : "");
    putchar('\n');
}

static void print_options(const tl_cli *cli, const tl_cli_option *options)
{
    for (const tl_cli_option *option = options; option && option->name; option++) {
        puts(".TP");
        print_term("\\-\\-", option->name, option->values);
        print_line(option->help);
        if (cli->command && cli->program->variable_prefix)
            printf(".br\nvariable: %s\n", tl_variable_for(cli, option->name).text);
    }
}

void tl_cli_print_manual_entry(const tl_cli *cli, const tl_cli_option *options)
{
    puts(".SS");
    print_term("", cli->command->name, cli->command->usage);
    print_line(cli->command->summary);
    print_options(cli, options);
}

static void print_heading(const tl_cli_program *program)
{
    printf(".TH ");
    for (const char *letter = program->name; *letter; letter++)
        putchar(toupper(*letter));
    printf(" 1 \"\" \"Thrustline %s\"\n.ad l\n.nh\n.SH NAME\n%s \\- ", TL_VERSION, program->name);
    printf("%c%.*s\n", tolower(*program->summary), (int)strcspn(program->summary + 1, "."), program->summary + 1);
    printf(".SH SYNOPSIS\n\\fB%s\\fR COMMAND [OPTION...]\n.SH DESCRIPTION\n", program->name);
    print_line(program->summary);
}

int tl_cli_print_manual(const tl_cli_program *program)
{
    print_heading(program);
    puts(".SH OPTIONS\nEvery command takes these.");
    tl_cli cli = {.program = program, .writes_manual = true};
    print_options(&cli, program->options);
    puts(".TP\n\\fB\\-\\-help\\fR, \\fB\\-\\-version\\fR\nprint the help or the version\n.SH COMMANDS");
    for (cli.command = program->commands; cli.command->name; cli.command++)
        cli.command->run(&cli);
    return fflush(stdout) == 0 && !ferror(stdout) ? TL_EXIT_DONE : TL_EXIT_FAILED;
}
