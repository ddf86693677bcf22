/* The subcommands of thrustline. The program's context is a tl_caller. */
#ifndef TL_COMMANDS_H
#define TL_COMMANDS_H

#include "cli/cli.h"

int tl_run_state(tl_cli *cli);
int tl_run_watch(tl_cli *cli);
int tl_run_throttle(tl_cli *cli);
int tl_run_force(tl_cli *cli);
int tl_run_impulse(tl_cli *cli);
int tl_run_gimbal(tl_cli *cli);
int tl_run_spawn(tl_cli *cli);
int tl_run_remove(tl_cli *cli);
int tl_run_set(tl_cli *cli);
int tl_run_raycast(tl_cli *cli);
int tl_run_shapecast(tl_cli *cli);
int tl_run_overlap(tl_cli *cli);
int tl_run_inspect(tl_cli *cli);
int tl_run_mechanisms(tl_cli *cli);
int tl_run_aim(tl_cli *cli);
int tl_run_events(tl_cli *cli);
int tl_run_play(tl_cli *cli);
int tl_run_players(tl_cli *cli);
int tl_run_send(tl_cli *cli);
int tl_run_tell(tl_cli *cli);
int tl_run_property(tl_cli *cli);
int tl_run_give(tl_cli *cli);
int tl_run_show(tl_cli *cli);
int tl_run_kick(tl_cli *cli);
int tl_run_finish(tl_cli *cli);
int tl_run_rooms(tl_cli *cli);
int tl_run_scenes(tl_cli *cli);
int tl_run_create(tl_cli *cli);
int tl_run_pause(tl_cli *cli);
int tl_run_resume(tl_cli *cli);
int tl_run_reset(tl_cli *cli);
int tl_run_close(tl_cli *cli);
int tl_run_result(tl_cli *cli);
int tl_run_shell(tl_cli *cli);
int tl_run_load(tl_cli *cli);

#endif
