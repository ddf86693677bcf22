#include "commands.h"
#include "trust/keys.h"

int tl_run_keygen(tl_cli *cli)
{
    if (!tl_cli_parse(cli, NULL, 1, 1))
        return cli->status;
    tl_error error;
    return tl_key_create_file(cli->words[0], &error) ? TL_EXIT_DONE : tl_cli_fail(cli, "%s", error.message);
}
