#include "caller.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "game.pb-c.h"
#include "proto/fields.h"
#include "proto/text.h"

#define SPACE " \t\r\n"

/* A token that has been through a file often has a byte order mark before it, or a line's end after it. */
static char *copy_trimmed(const char *text)
{
    text = tl_text_after_mark(text);
    text += strspn(text, SPACE);
    size_t length = strlen(text);
    while (length > 0 && strchr(SPACE, text[length - 1]))
        length--;
    return length > 0 ? strndup(text, length) : NULL;
}

void tl_caller_read_environment(tl_caller *caller)
{
    const char *token = getenv("THRUSTLINE_TOKEN");
    caller->token = token ? copy_trimmed(token) : NULL;
}

bool tl_read_token(char *const *words, void *target, tl_error *error)
{
    char **token = (char **)target;
    free(*token);
    *token = copy_trimmed(words[0]);
    memset(words[0], 'x', strlen(words[0]));
    return *token || tl_fail(error, "the token is empty");
}

bool tl_read_role(char *const *words, void *target, tl_error *error)
{
    int role = tl_enum_named(&tl__role__descriptor, words[0]);
    *(tl_client_role *)target = (tl_client_role)(TL_CLIENT_SPECTATOR + role);
    return role >= 0 || tl_fail(error, "\"%s\" is not a role; there are spectator, player and operator", words[0]);
}

void tl_suggest_roles(const tl_cli *cli, const char *placeholder, tl_cli_completion *completion)
{
    (void)cli;
    for (unsigned i = 0; strcmp(placeholder, "ROLE") == 0 && i < tl__role__descriptor.n_values; i++)
        tl_cli_offer(completion, "", tl_enum_spelling(&tl__role__descriptor.values[i]).text, "");
}

tl_client_options tl_options_of(const tl_cli *cli, tl_client_options options)
{
    const tl_caller *caller = cli->program->context;
    options.token = caller->token;
    options.room = caller->room;
    options.name = caller->name;
    options.seat = caller->seat;
    options.role = caller->role;
    options.look_up = true;
    return options;
}

tl_server_name tl_server_name_of(const tl_cli *cli)
{
    const tl_caller *caller = cli->program->context;
    tl_server_name name;
    snprintf(name.text, sizeof name.text, "%s:%u", caller->server.host, (unsigned)caller->server.port);
    return name;
}
