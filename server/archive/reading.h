/* The insides of a recording and of a replay. */
#ifndef TL_ARCHIVE_READING_H
#define TL_ARCHIVE_READING_H

#include "archive.pb-c.h"
#include "archive/recording.h"
#include "store/chunks.h"

/* Its first two chunks are its heading and a keyframe. */
typedef struct tl_indexed_run {
    tl_run span;
    const tl_chunk **chunks;
    size_t count, capacity;
} tl_indexed_run;

struct tl_recording {
    tl_chunk_file file;
    tl_indexed_run *runs;
    size_t run_count, run_capacity;
};

struct tl_replay {
    const tl_recording *recording;
    const tl_indexed_run *run;
    tl_room_options options;
    const Tl__RunHeading *heading;
    tl_room *room;
    tl_pool heading_pool, room_pool, turn_pool;

    size_t next_chunk;
    const Tl__Turns *turns; /* Or NULL. */
    size_t next_turn;
    const Tl__RecordedTurn *turn; /* The last that was taken. */
    tl_room_input *inputs;
    size_t input_capacity;

    tl_reel playback;
};

/* Takes the next turn, which lasts until the next call, and does not carry it out. If it comes to a stored state first,
 * it stops before that with TL_CUE_STATE. */
tl_playback_cue tl_replay_take(tl_replay *replay, tl_room_turn *turn, tl_error *error);

#endif
