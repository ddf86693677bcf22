/* Where a command connects to, and as whom. */
#ifndef TL_CALLER_H
#define TL_CALLER_H

#include "cli/cli.h"
#include "thrustline/client.h"

/* The options that every command takes. */
typedef struct tl_caller {
    tl_cli_address server;
    char *token;
    const char *room, *name, *seat;
    tl_client_role role;
    struct tl_session *shell; /* Within a shell, its connection takes the place of all the above but `room`. */
} tl_caller;

/* Takes the token in THRUSTLINE_TOKEN, if there is one. */
void tl_caller_read_environment(tl_caller *caller);

/* Into a char *, to be freed. It blanks the word, which every user of the machine can see. */
tl_cli_reader tl_read_token;
tl_cli_reader tl_read_role; /* Into a tl_client_role. */

void tl_suggest_roles(const tl_cli *cli, const char *placeholder, tl_cli_completion *completion);

/* `options` with the caller's token, room, name, seat and role. */
tl_client_options tl_options_of(const tl_cli *cli, tl_client_options options);

typedef struct tl_server_name {
    char text[sizeof(tl_cli_address) + sizeof ":65535"];
} tl_server_name;

/* What --server says, as HOST:PORT. */
tl_server_name tl_server_name_of(const tl_cli *cli);

#endif
