/* Completion. It learns a command's options by running the command as far as its call of tl_cli_parse. */
#include "complete.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "proto/text.h"

void tl_cli_offer(tl_cli_completion *completion, const char *lead, const char *word, const char *tail)
{
    char *whole = tl_pool_format(&completion->pool, "%s%s%s", lead, word, tail);
    if (!*word || strncmp(whole, completion->typed, strlen(completion->typed)) != 0 || !tl_text_is_printable(whole))
        return;
    completion->found = (const char **)tl_reserve((void *)completion->found, &completion->capacity,
                                                  completion->count + 1, sizeof *completion->found);
    completion->found[completion->count++] = whole;
}

void tl_cli_completion_free(tl_cli_completion *completion)
{
    free((void *)completion->found);
    tl_pool_free(&completion->pool);
}

static int count_parts(const char *text)
{
    int count = text && *text;
    for (; text && *text; text++)
        count += *text == ' ';
    return count;
}

/* Asks the program for what the `index`th word of a usage stands for. A last one that ends in dots repeats. */
static void suggest(const tl_cli *cli, const char *usage, int index)
{
    int parts = count_parts(usage);
    if (!cli->program->suggest || parts == 0 || (index >= parts && !strstr(usage, "...")))
        return;
    for (; index > 0 && strchr(usage, ' '); index--)
        usage = strchr(usage, ' ') + 1;
    usage += *usage == '[';
    char placeholder[32];
    (void)snprintf(placeholder, sizeof placeholder, "%.*s", (int)strcspn(usage, " ].|"), usage);
    cli->program->suggest(cli, placeholder, cli->completion);
}

static const tl_cli_option *find_option(const tl_cli_option *options, size_t count, const char *word)
{
    for (size_t i = 0; i < count && strncmp(word, "--", 2) == 0; i++)
        if (strcmp(word + 2, options[i].name) == 0)
            return &options[i];
    return NULL;
}

static void enter_command(tl_cli *cli, int index)
{
    for (const tl_cli_command *command = cli->program->commands; command->name; command++) {
        if (strcmp(command->name, cli->words[index]) == 0) {
            cli->command = command;
            cli->words += index + 1;
            cli->word_count -= index + 1;
            command->run(cli);
            return;
        }
    }
}

void tl_cli_complete_words(tl_cli *cli, const tl_cli_option *options, size_t option_count)
{
    tl_cli_completion *completion = cli->completion;
    int place = 0;
    for (int i = 0; i < cli->word_count; i++) {
        const tl_cli_option *option = find_option(options, option_count, cli->words[i]);
        int values = option ? count_parts(option->values) : 0;
        if (option && i + values >= cli->word_count) {
            suggest(cli, option->values, cli->word_count - i - 1);
            return;
        }
        if (strncmp(cli->words[i], "--", 2) == 0) {
            i += values;
        } else if (!cli->command) {
            enter_command(cli, i);
            return;
        } else if (place++ == 0) {
            completion->subject = cli->words[i];
        }
    }
    if (completion->typed[0] == '-') {
        for (size_t i = 0; i < option_count; i++)
            tl_cli_offer(completion, "--", options[i].name, "");
    } else if (cli->command) {
        suggest(cli, cli->command->usage, place);
    } else {
        for (const tl_cli_command *command = cli->program->commands; command->name; command++)
            tl_cli_offer(completion, "", command->name, "");
    }
}

tl_cli_completion tl_cli_complete(const tl_cli_program *program, char **words, int count, const char *typed)
{
    tl_cli_completion completion = {.typed = typed};
    tl_cli cli = {.program = program, .words = words, .word_count = count, .completion = &completion};
    tl_cli_parse(&cli, NULL, 0, 0);
    return completion;
}

int tl_cli_print_completion(const tl_cli_program *program, char **words, int count)
{
    tl_cli_completion completion = tl_cli_complete(program, words, count - 1, words[count - 1]);
    for (size_t i = 0; i < completion.count; i++)
        (void)puts(completion.found[i]);
    tl_cli_completion_free(&completion);
    return TL_EXIT_DONE;
}
