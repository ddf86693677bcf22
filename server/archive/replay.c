/* Runs a recorded room again, and holds it against what was recorded. */
#include <inttypes.h>
#include <stdlib.h>

#include "reading.h"
#include "room/game.h"

static void *read_chunk(const tl_replay *replay, size_t index, const ProtobufCMessageDescriptor *descriptor,
                        tl_pool *pool, tl_error *error)
{
    return tl_chunk_file_read(&replay->recording->file, replay->run->chunks[index], descriptor, pool, error);
}

bool tl_replay_is_exact(const tl_replay *replay)
{
    return replay->heading->revision == tl_room_revision();
}

tl_room *tl_replay_room(const tl_replay *replay)
{
    return replay->room;
}

tl_run_origin tl_replay_origin(const tl_replay *replay)
{
    return (tl_run_origin){replay->heading->room, replay->heading->scene_name, replay->heading->date};
}

/* Stored states */

static bool differs(const tl_replay *replay, const char *what, tl_error *error)
{
    return tl_fail(error, "differs from its replay at tick %" PRIu64 ", in its %s", tl_room_tick(replay->room), what);
}

static bool restore(tl_replay *replay, Tl__SavedRoom *saved, tl_pool *pool, tl_error *error)
{
    tl_error cause;
    saved->scene = replay->heading->scene;
    tl_room *room = tl_room_restore(saved, &replay->options, &(bool){0}, &cause);
    if (!room)
        return tl_fail(error, "has a state that cannot be restored: %s", tl_error_format(&cause).text);
    tl_room_destroy(replay->room);
    replay->room = room;
    tl_pool old = replay->room_pool;
    replay->room_pool = *pool;
    *pool = old;
    return true;
}

static bool take_state(tl_replay *replay, tl_error *error)
{
    tl_pool pool = {0};
    const Tl__Keyframe *keyframe = read_chunk(replay, replay->next_chunk++, &tl__keyframe__descriptor, &pool, error);
    bool is_sound = keyframe != NULL, is_exact = tl_replay_is_exact(replay);
    uint64_t hash = keyframe ? keyframe->hash : 0;
    if (is_sound && keyframe->room && (!replay->room || !is_exact))
        is_sound = restore(replay, keyframe->room, &pool, error);
    tl_pool_free(&pool);
    if (is_sound && !replay->room)
        return tl_fail(error, "is damaged: a keyframe has no state");
    return is_sound && (!is_exact || tl_room_hash(replay->room) == hash || differs(replay, "hash", error));
}

/* Turns */

static bool has_turn(const tl_replay *replay)
{
    return replay->turns && replay->next_turn < replay->turns->n_turns;
}

static bool is_at_state(const tl_replay *replay)
{
    return !has_turn(replay) && replay->next_chunk < replay->run->count &&
           replay->run->chunks[replay->next_chunk]->kind != TL_CHUNK_TURNS;
}

static tl_room_turn unpack_turn(tl_replay *replay)
{
    static const Tl__Command nothing = TL__COMMAND__INIT;
    const Tl__RecordedTurn *turn = replay->turn = replay->turns->turns[replay->next_turn++];
    replay->inputs = tl_reserve(replay->inputs, &replay->input_capacity, turn->n_inputs, sizeof *replay->inputs);
    for (size_t i = 0; i < turn->n_inputs; i++)
        replay->inputs[i] =
            (tl_room_input){turn->inputs[i]->player, turn->inputs[i]->command ? turn->inputs[i]->command : &nothing};
    return (tl_room_turn){replay->inputs, turn->n_inputs, !turn->pass};
}

tl_playback_cue tl_replay_take(tl_replay *replay, tl_room_turn *turn, tl_error *error)
{
    while (!has_turn(replay)) {
        if (replay->next_chunk == replay->run->count)
            return TL_CUE_END;
        if (is_at_state(replay))
            return TL_CUE_STATE;
        tl_pool_free(&replay->turn_pool);
        replay->next_turn = 0;
        replay->turns = read_chunk(replay, replay->next_chunk++, &tl__turns__descriptor, &replay->turn_pool, error);
        if (!replay->turns)
            return TL_CUE_FAILURE;
    }
    *turn = unpack_turn(replay);
    return TL_CUE_TURN;
}

static bool play_turn(tl_replay *replay, const tl_room_turn *turn, tl_replay_heed *heed, void *context, tl_error *error)
{
    (turn->is_step ? tl_room_step : tl_room_pass)(replay->room, turn->inputs, turn->count, NULL, NULL);
    if (heed)
        heed(context, replay->room);
    return !tl_replay_is_exact(replay) || tl_room_digest(replay->room) == replay->turn->digest ||
           differs(replay, "motion or events", error);
}

/* In another revision a room may end too soon, and then stands still until the next stored state. */
tl_replay_outcome tl_replay_step(tl_replay *replay, tl_replay_heed *heed, void *context, tl_error *error)
{
    uint64_t tick = tl_room_tick(replay->room);
    while (tl_room_tick(replay->room) == tick || is_at_state(replay)) {
        tl_room_turn turn;
        tl_playback_cue cue = tl_replay_take(replay, &turn, error);
        if (cue == TL_CUE_END)
            return TL_REPLAY_ENDED;
        if (cue == TL_CUE_FAILURE ||
            !(cue == TL_CUE_STATE ? take_state(replay, error) : play_turn(replay, &turn, heed, context, error)))
            return TL_REPLAY_FAILED;
    }
    return TL_REPLAY_STEPPED;
}

/* Opening */

static bool go_to(tl_replay *replay, uint64_t tick, tl_error *error)
{
    const tl_indexed_run *run = replay->run;
    replay->next_chunk = 1;
    for (size_t i = 2; i < run->count && run->chunks[i]->tick <= tick && tick > run->span.first_tick; i++)
        replay->next_chunk = run->chunks[i]->kind == TL_CHUNK_KEYFRAME ? i : replay->next_chunk;
    if (!take_state(replay, error))
        return false;
    tl_replay_outcome outcome = TL_REPLAY_STEPPED;
    while (outcome == TL_REPLAY_STEPPED && tl_room_tick(replay->room) < tick)
        outcome = tl_replay_step(replay, NULL, NULL, error);
    return outcome != TL_REPLAY_FAILED;
}

tl_replay *tl_replay_open(const tl_recording *recording, size_t run, uint64_t tick, const tl_room_options *options,
                          tl_error *error)
{
    tl_replay *replay = tl_allocate(1, sizeof *replay);
    *replay = (tl_replay){.recording = recording, .run = &recording->runs[run], .options = *options};
    replay->heading = read_chunk(replay, 0, &tl__run_heading__descriptor, &replay->heading_pool, error);
    if (replay->heading && go_to(replay, tick, error))
        return replay;
    tl_replay_close(replay);
    return NULL;
}

void tl_replay_close(tl_replay *replay)
{
    tl_room_destroy(replay->room);
    tl_pool_free(&replay->heading_pool);
    tl_pool_free(&replay->room_pool);
    tl_pool_free(&replay->turn_pool);
    free(replay->inputs);
    free(replay);
}
