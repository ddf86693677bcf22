#include "cli/cli.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "complete.h"
#include "environment.h"
#include "help.h"
#include "manual.h"
#include "proto/text.h"

enum { MAX_OPTIONS = 48, LONG_OPTION = 0x100 };

/* All the options that apply at once, in our form and in getopt's. */
typedef struct option_table {
    tl_cli_option options[MAX_OPTIONS];
    struct option long_options[MAX_OPTIONS + 1];
    bool is_given[MAX_OPTIONS];
    size_t count;
    bool help, version;
} option_table;

/* A token in the wrong place would be quoted like any other word. Each begins with {" in base64. */
static void hide_tokens(char *message)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";
    static const char stand_in[] = "(a token)";
    enum { SHORTEST_HEADER = 20 };
    for (char *start = message; (start = strstr(start, "eyJ")); start++) {
        size_t length = strspn(start, letters);
        if (length > SHORTEST_HEADER && memchr(start, '.', length)) {
            memmove(start + strlen(stand_in), start + length, strlen(start + length) + 1);
            memcpy(start, stand_in, sizeof stand_in - 1);
        }
    }
}

static void __attribute__((format(printf, 2, 0))) complain(const tl_cli *cli, const char *format, va_list arguments)
{
    char message[2048];
    (void)vsnprintf(message, sizeof message, format, arguments);
    tl_text_make_printable(message);
    hide_tokens(message);
    (void)fprintf(stderr, "%s: %s\n", cli->program->name, message);
}

void tl_cli_say(const tl_cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(cli, format, arguments);
    va_end(arguments);
}

int tl_cli_fail(const tl_cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(cli, format, arguments);
    va_end(arguments);
    return TL_EXIT_FAILED;
}

int tl_cli_usage_error(const tl_cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(cli, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "Try '%s%s%s --help'.\n", cli->program->name, cli->command ? " " : "",
                  cli->command ? cli->command->name : "");
    return TL_EXIT_USAGE;
}

static void add_options(option_table *table, const tl_cli_option *options)
{
    for (; options && options->name; options++) {
        assert(table->count < MAX_OPTIONS);
        table->options[table->count] = *options;
        table->long_options[table->count++] =
            (struct option){options->name, options->values ? required_argument : no_argument, NULL, LONG_OPTION};
    }
}

static bool is_option(const char *word)
{
    char *end;
    (void)strtod(word, &end);
    return word[0] == '-' && word[1] != '\0' && !strchr("0123456789.", word[1]) && *end != '\0';
}

/* getopt_long takes abbreviations. We do not, or each new option could break someone's script. */
static const tl_cli_option *find_option(const option_table *table, const char *word, tl_error *error)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    tl_suggestion suggestion = {.word = name + strspn(name, "-")};
    for (size_t i = 0; i < table->count; i++) {
        if (suggestion.word == name + 2 && strcmp(suggestion.word, table->options[i].name) == 0)
            return &table->options[i];
        tl_suggestion_offer(&suggestion, table->options[i].name);
    }
    if (suggestion.closest)
        tl_fail(error, "unknown option \"%s\"; did you mean \"--%s\"?", name, suggestion.closest);
    else
        tl_fail(error, "unknown option \"%s\"", name);
    return NULL;
}

/* Reads the option at argv[optind], and steps over it and its values. */
static bool read_option(option_table *table, int argc, char **argv, tl_error *error)
{
    const char *word = strcmp(argv[optind], "-h") == 0 ? "--help" : argv[optind];
    const tl_cli_option *option = find_option(table, word, error);
    if (!option)
        return false;
    table->is_given[option - table->options] = true;
    int found = getopt_long(argc, argv, "+:h", table->long_options, NULL);
    if (found == '?')
        return tl_fail(error, "--%s takes no value", option->name);

    char *values[TL_MAX_OPTION_VALUES] = {optarg};
    size_t count = 1;
    bool complete = found != ':';
    for (const char *letter = option->values; complete && letter && *letter; letter++) {
        if (*letter == ' ') {
            assert(count < TL_MAX_OPTION_VALUES);
            complete = optind < argc;
            values[count++] = complete ? argv[optind++] : NULL;
        }
    }
    if (!complete)
        return tl_fail(error, "--%s needs %s", option->name, option->values);
    tl_error cause;
    return option->read(values, option->target, &cause) || tl_fail(error, "--%s: %s", option->name, cause.message);
}

/* Moves the words that are not options to the front. Before a command is chosen, its name ends the options. */
static bool read_options(tl_cli *cli, option_table *table, tl_error *error)
{
    char **argv = cli->words - 1;
    int argc = cli->word_count + 1;
    bool options_ended = false;
    cli->word_count = 0;
    for (optind = 1; optind < argc && !table->help && !table->version;) {
        if (!options_ended && strcmp(argv[optind], "--") == 0) {
            options_ended = true;
            optind++;
        } else if (options_ended || !is_option(argv[optind])) {
            cli->words[cli->word_count++] = argv[optind++];
            options_ended |= !cli->command;
        } else if (!read_option(table, argc, argv, error)) {
            return false;
        }
    }
    return true;
}

/* The command's own options lead the table. */
static bool read_environment(tl_cli *cli, const tl_cli_option *options, const option_table *table, tl_error *error)
{
    for (size_t i = 0; cli->program->variable_prefix && options && options[i].name; i++)
        if (!table->is_given[i] && !tl_read_variables(cli, &options[i], error))
            return false;
    return true;
}

static bool count_words(const tl_cli *cli, int least, int most, tl_error *error)
{
    if (cli->word_count > most)
        return tl_fail(error, "unexpected argument \"%s\"", cli->words[most]);
    if (cli->word_count >= least)
        return true;
    if (!cli->command)
        return tl_fail(error, "no command given");
    return tl_fail(error, "%s needs %s", cli->command->name, cli->command->usage);
}

bool tl_cli_parse(tl_cli *cli, const tl_cli_option *options, int least, int most)
{
    if (cli->writes_manual) {
        tl_cli_print_manual_entry(cli, options);
        return false;
    }
    option_table table = {0};
    const tl_cli_option standard[] = {
        {"help", NULL, "print this help", tl_cli_flag, &table.help},
        {"version", NULL, "print the version", tl_cli_flag, &table.version},
        {0},
    };
    add_options(&table, options);
    add_options(&table, cli->program->options);
    add_options(&table, standard);
    if (cli->completion) {
        tl_cli_complete_words(cli, table.options, table.count);
        return false;
    }

    tl_error error;
    bool understood = read_options(cli, &table, &error);
    cli->status = TL_EXIT_DONE;
    if (table.help)
        tl_cli_print_help(cli, table.options, table.count);
    else if (table.version)
        printf("%s %s\n", cli->program->name, TL_VERSION);
    else if (!understood || !count_words(cli, least, most, &error) || !read_environment(cli, options, &table, &error))
        cli->status = tl_cli_usage_error(cli, "%s", error.message);
    else
        return true;
    return false;
}

static int run_command(tl_cli *cli)
{
    tl_suggestion suggestion = {.word = cli->words[0]};
    for (const tl_cli_command *command = cli->program->commands; command->name; command++) {
        if (strcmp(command->name, cli->words[0]) == 0) {
            cli->command = command;
            cli->words++;
            cli->word_count--;
            return command->run(cli);
        }
        tl_suggestion_offer(&suggestion, command->name);
    }
    return tl_cli_usage_error(cli, "unknown command \"%s\"%s", cli->words[0],
                              tl_suggestion_hint(&suggestion, "there are"));
}

void tl_cli_flush(tl_cli *cli)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && !cli->output_error)
        cli->output_error = errno ? errno : EIO;
}

/* A file or a socket would take the number of a stream that was left closed, and get what is printed there. A write to
 * one of these stand-ins still fails. */
static void stand_in_for_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", O_RDONLY);
}

int tl_cli_main(const tl_cli_program *program, int argc, char **argv)
{
    stand_in_for_closed_streams();
    if (argc > 2 && strcmp(argv[1], "__complete") == 0)
        return tl_cli_print_completion(program, argv + 2, argc - 2);
    if (argc == 2 && strcmp(argv[1], "__manual") == 0)
        return tl_cli_print_manual(program);
    tl_cli cli = {.program = program, .words = argv + 1, .word_count = argc - 1};
    int status = tl_cli_parse(&cli, NULL, 1, argc) ? run_command(&cli) : cli.status;
    tl_pool_free(&cli.pool);
    tl_cli_flush(&cli);
    if (cli.output_error)
        return tl_cli_fail(&cli, "cannot write the output: %s", strerror(cli.output_error));
    return status;
}
