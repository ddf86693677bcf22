#include "remarks.h"

#include <inttypes.h>

#include "room/game.h"

/* A crowd mostly comes from bodies that were placed in one spot, so the first step shows it. */
static void remark_on_crowd(const tl_cli *cli, const tl_room *room, tl_progress *progress)
{
    uint32_t crowded = tl_room_tick(room) == 1 ? tl_room_workload(room, TL_WORKLOAD_CROWDED_BODIES) : 0;
    if (crowded == 0)
        return;
    tl_progress_hide(progress);
    tl_cli_say(cli, "warning: %" PRIu32 " bodies start with %d near neighbors or more, and may pass through each other",
               crowded, TL_MAX_NEIGHBORS);
}

void tl_remark_on_step(const tl_cli *cli, const tl_room *room, tl_progress *progress)
{
    remark_on_crowd(cli, room, progress);
    size_t count;
    const Tl__Event *events = tl_room_events(room, &count);
    for (const Tl__Event *event = events; event < events + count; event++) {
        if (event->kind == TL__EVENT__KIND__COMMAND_REFUSED) {
            tl_progress_hide(progress);
            tl_cli_say(cli, "warning: refused at tick %" PRIu64 ": %s", event->tick - 1, event->reason);
        } else if (event->kind == TL__EVENT__KIND__LOG) {
            tl_progress_hide(progress);
            tl_cli_say(cli, "tick %" PRIu64 ": %s", event->tick - 1, event->text);
        }
    }
}

bool tl_remark_on_failure(const tl_room *room)
{
    const Tl__Ending *ending = tl_room_ending(room);
    if (!ending || ending->cause != TL__ENDING__CAUSE__FAILED)
        return false;
    tl_error line;
    tl_fail(&line, "%s", ending->reason ? ending->reason : "the rules have failed");
    (void)fprintf(stderr, "%s (at tick %" PRIu64 ")\n", line.message, ending->tick - 1);
    return true;
}
