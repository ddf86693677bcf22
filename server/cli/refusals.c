#include "refusals.h"

#include <inttypes.h>

void tl_warn_of_refusals(const tl_cli *cli, const tl_room *room, tl_progress *progress)
{
    size_t count;
    const Tl__Event *events = tl_room_events(room, &count);
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == TL__EVENT__KIND__COMMAND_REFUSED) {
            tl_progress_hide(progress);
            tl_cli_fail(cli, "warning: refused at tick %" PRIu64 ": %s", events[i].tick - 1, events[i].reason);
        }
    }
}
