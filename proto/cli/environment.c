#include "environment.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "proto/text.h"

extern char **environ;

static const char blanks[] = " \t\r\n";

/* The variable KEY holds a key itself, where --key names a file. */
static bool is_key_file(const char *option)
{
    return strcmp(option, "key") == 0;
}

tl_variable_name tl_variable_for(const tl_cli *cli, const char *option)
{
    bool is_first = cli->command == cli->program->commands;
    tl_variable_name name;
    (void)snprintf(name.text, sizeof name.text, "%s_%s%s%s%s", cli->program->variable_prefix,
                   is_first ? "" : cli->command->name, is_first ? "" : "_", option, is_key_file(option) ? "_FILE" : "");
    for (char *letter = name.text; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
    return name;
}

/* A file of variables may have been saved with carriage returns. */
static char *trimmed(tl_pool *pool, const char *text)
{
    text += strspn(text, blanks);
    size_t length = strlen(text);
    while (length > 0 && strchr(blanks, text[length - 1]))
        length--;
    return tl_pool_copy_text(pool, text, length);
}

char *tl_cli_variable(tl_cli *cli, const char *name)
{
    const char *value = getenv(name);
    char *text = trimmed(&cli->pool, value ? value : "");
    return *text ? text : NULL;
}

static bool read_switch(const tl_cli_option *option, const char *text, tl_error *error)
{
    static const char *const answers[][2] = {{"0", "1"}, {"false", "true"}, {"no", "yes"}, {"off", "on"}};
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        if (tl_text_is_word(text, answers[i][0]))
            return true;
        if (tl_text_is_word(text, answers[i][1]))
            return option->read((char *[]){NULL}, option->target, error);
    }
    return tl_fail(error, "\"%s\" is neither true nor false", text);
}

/* The last value takes all that is left, so a lone one may hold spaces. */
static bool read_values(const tl_cli_option *option, char *text, tl_error *error)
{
    char *values[TL_MAX_OPTION_VALUES] = {text};
    size_t count = 1;
    for (const char *gap = option->values; count < TL_MAX_OPTION_VALUES && (gap = strchr(gap, ' ')); gap++) {
        text += strcspn(text, blanks);
        if (!*text)
            return tl_fail(error, "it needs %s", option->values);
        *text++ = '\0';
        values[count++] = text += strspn(text, blanks);
    }
    return option->read(values, option->target, error);
}

/* `entry` is NAME=VALUE. */
static bool read_entry(tl_cli *cli, const tl_cli_option *option, const char *entry, tl_error *error)
{
    int name_length = (int)strcspn(entry, "=");
    char *text = trimmed(&cli->pool, entry + name_length + 1);
    /* A secret that failed to arrive must not leave a server open. */
    if (!*text)
        return !is_key_file(option->name) || tl_fail(error, "%.*s is set, but empty", name_length, entry);
    tl_error cause;
    bool is_read = option->values ? read_values(option, text, &cause) : read_switch(option, text, &cause);
    return is_read || tl_fail(error, "%.*s: %s", name_length, entry, cause.message);
}

/* 0 for NAME=, n + 1 for NAME_n=, and -1 for any other variable. */
static long rank_of(const char *entry, const char *name)
{
    enum { MAX_DIGITS = 6 };
    if (strncmp(entry, name, strlen(name)) != 0)
        return -1;
    const char *rest = entry + strlen(name);
    if (*rest != '_')
        return *rest == '=' ? 0 : -1;
    size_t digits = strspn(++rest, "0123456789");
    return digits > 0 && digits <= MAX_DIGITS && rest[digits] == '=' ? strtol(rest, NULL, 10) + 1 : -1;
}

/* The entry with the least rank above `*rank`, which it raises. NULL if there is none. */
static const char *next_entry(const char *name, long *rank)
{
    const char *next = NULL;
    long last = *rank;
    for (char **entry = environ; *entry; entry++) {
        long found = rank_of(*entry, name);
        if (found > last && (!next || found < *rank)) {
            next = *entry;
            *rank = found;
        }
    }
    return next;
}

bool tl_read_variables(tl_cli *cli, const tl_cli_option *option, tl_error *error)
{
    tl_variable_name name = tl_variable_for(cli, option->name);
    long rank = -1;
    for (const char *entry; (entry = next_entry(name.text, &rank));)
        if (!read_entry(cli, option, entry, error))
            return false;
    return true;
}
