/* --save and --restore. On failure, each says why on standard error. */
#ifndef TL_SERVER_CLI_SAVES_H
#define TL_SERVER_CLI_SAVES_H

#include "launch.h"

/* The room in `launch->restore`, which must be a save of the scene that `launch` has read. NULL on failure. */
tl_room *tl_restore_room(tl_launch *launch, const tl_cli *cli, const tl_room_options *options);

/* Finds out before a run what can be known of whether its save will fail. */
bool tl_can_save(const tl_launch *launch, const tl_cli *cli, const char *path);
bool tl_save(const tl_launch *launch, const tl_cli *cli, const char *path);

#endif
