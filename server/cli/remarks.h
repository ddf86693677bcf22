/* What an offline run says on standard error as it goes. */
#ifndef TL_SERVER_CLI_REMARKS_H
#define TL_SERVER_CLI_REMARKS_H

#include "cli/cli.h"
#include "progress.h"
#include "room/room.h"

/* Of the last step: the timeline's commands that were refused, what the rules printed, and a crowded start. */
void tl_remark_on_step(const tl_cli *cli, const tl_room *room, tl_progress *progress);

/* If the room's rules have failed, says why and returns true. */
bool tl_remark_on_failure(const tl_room *room);

#endif
