/* Reading a recording, and running it again. A failure's cause does not name the file. */
#ifndef TL_ARCHIVE_RECORDING_H
#define TL_ARCHIVE_RECORDING_H

#include "room/source.h"

typedef struct tl_recording tl_recording;

/* NULL on failure, or if not even the start of a run is there. */
tl_recording *tl_recording_open(const char *path, tl_error *error);
void tl_recording_close(tl_recording *recording);

/* Whether the file ends where a chunk does. If not, all before that place can still be played. */
typedef enum tl_recording_health { TL_RECORDING_WHOLE, TL_RECORDING_CUT, TL_RECORDING_DAMAGED } tl_recording_health;
tl_recording_health tl_recording_check(const tl_recording *recording, uint64_t *byte);

/* One room, from its start or its resuming until its end, its reset or the server's. */
typedef struct tl_run {
    uint64_t first_tick, last_tick;
} tl_run;

/* They count from 0, oldest first. NULL past the last. */
const tl_run *tl_recording_run(const tl_recording *recording, size_t index);

/* A run that is being played. Any number of them can share a recording, on any threads. */
typedef struct tl_replay tl_replay;

/* Goes to the tick, which lies within the run. NULL on failure. */
tl_replay *tl_replay_open(const tl_recording *recording, size_t run, uint64_t tick, const tl_room_options *options,
                          tl_error *error);
void tl_replay_close(tl_replay *replay);

/* It lasts until the next call of tl_replay_step. */
tl_room *tl_replay_room(const tl_replay *replay);

/* The names that the room and its scene had, and when the run began, in seconds since 1970. */
typedef struct tl_run_origin {
    const char *room, *scene;
    double date;
} tl_run_origin;

tl_run_origin tl_replay_origin(const tl_replay *replay);

/* False for a run of another revision. That cannot be verified, and is set right at each state that was stored. */
bool tl_replay_is_exact(const tl_replay *replay);

typedef enum tl_replay_outcome { TL_REPLAY_STEPPED, TL_REPLAY_ENDED, TL_REPLAY_FAILED } tl_replay_outcome;

/* Runs up to the next tick, and fails if that differs from what was recorded. `heed`, unless it is NULL, is called
 * whenever the room has new events. */
typedef void tl_replay_heed(void *context, const tl_room *room);
tl_replay_outcome tl_replay_step(tl_replay *replay, tl_replay_heed *heed, void *context, tl_error *error);

/* The runs as scenes named "1", "2" and so on, whose rooms play them. It must outlive its source. */
typedef struct tl_screening {
    const tl_recording *recording;
    tl_room_options options;
} tl_screening;

tl_room_source tl_screening_source(tl_screening *screening);

#endif
