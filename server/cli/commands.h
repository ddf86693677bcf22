/* thrustlined's subcommands. Each has a file of its own, and returns the exit status. */
#ifndef TL_SERVER_CLI_COMMANDS_H
#define TL_SERVER_CLI_COMMANDS_H

#include "cli/cli.h"

int tl_run_serve(tl_cli *cli);
int tl_run_simulate(tl_cli *cli);
int tl_run_replay(tl_cli *cli);
int tl_run_bench(tl_cli *cli);
int tl_run_check(tl_cli *cli);
int tl_run_scenes(tl_cli *cli);
int tl_run_health(tl_cli *cli);
int tl_run_keygen(tl_cli *cli);
int tl_run_token(tl_cli *cli);

void tl_suggest_scenes(const tl_cli *cli, const char *placeholder, tl_cli_completion *completion);

#endif
