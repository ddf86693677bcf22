/* The timeline's refused commands, for the subcommands that step a room offline. */
#ifndef TL_SERVER_CLI_REFUSALS_H
#define TL_SERVER_CLI_REFUSALS_H

#include "cli/cli.h"
#include "progress.h"
#include "room/room.h"

/* Of the last step. The run then differs from what the scene says, which nobody should have to dig out of the events.
 */
void tl_warn_of_refusals(const tl_cli *cli, const tl_room *room, tl_progress *progress);

#endif
