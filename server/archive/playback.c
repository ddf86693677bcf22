/* A recording as a source of rooms. Its viewers are in those rooms too, so no hash could be verified. */
#include <inttypes.h>
#include <stdlib.h>

#include "reading.h"

/* A stored state is of use only to set another revision right. */
static tl_playback_cue next_turn(void *context, tl_room_turn *turn, tl_error *error)
{
    tl_replay *replay = context;
    tl_playback_cue cue;
    while ((cue = tl_replay_take(replay, turn, error)) == TL_CUE_STATE) {
        const tl_chunk *state = replay->run->chunks[replay->next_chunk++];
        replay->playback.state_tick = state->tick;
        if (state->kind == TL_CHUNK_KEYFRAME && !tl_replay_is_exact(replay))
            break;
    }
    return cue;
}

static bool open_run(void *context, const Tl__CreateRoom *order, tl_opened_room *opened, tl_error *error)
{
    const tl_screening *screening = context;
    char *end = NULL;
    size_t number = order->scene ? strtoul(order->scene, &end, 10) : 1;
    const tl_run *run = end && *end ? NULL : tl_recording_run(screening->recording, number - 1);
    if (!run || !order->room)
        return tl_fail(error, "the recording has the runs 1 to %zu, each to be played in a room",
                       screening->recording->run_count);
    uint64_t tick = order->has_from ? order->from : run->first_tick;
    if (tick < run->first_tick || tick > run->last_tick)
        return tl_fail(error, "the run has the ticks from %" PRIu64 " to %" PRIu64, run->first_tick, run->last_tick);
    tl_error cause;
    tl_replay *replay = tl_replay_open(screening->recording, number - 1, tick, &screening->options, &cause);
    if (!replay)
        return tl_fail(error, "the recording %s", cause.message);
    replay->playback = (tl_reel){run->first_tick, run->last_tick, .context = replay, .next = next_turn};
    *opened =
        (tl_opened_room){replay->room, tl_pool_format(&replay->heading_pool, "%zu", number), replay, &replay->playback};
    return true;
}

static void close_run(void *context, tl_opened_room opened)
{
    (void)context;
    tl_replay_close(opened.keep);
}

static const char *const *list_runs(void *context, tl_pool *pool, size_t *count)
{
    *count = ((const tl_screening *)context)->recording->run_count;
    const char **names = tl_pool_allocate(pool, *count, sizeof *names);
    for (size_t i = 0; i < *count; i++)
        names[i] = tl_pool_format(pool, "%zu", i + 1);
    return names;
}

/* A batch, whose rooms have no names, is refused before it could renew one. */
tl_room_source tl_screening_source(tl_screening *screening)
{
    return (tl_room_source){.context = screening, .open = open_run, .close = close_run, .list = list_runs};
}
