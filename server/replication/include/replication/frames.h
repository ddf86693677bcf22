/* The last 64 quantized frames of one room, which all of its clients share. */
#ifndef TL_REPLICATION_FRAMES_H
#define TL_REPLICATION_FRAMES_H

#include "replication/catalog.h"
#include "wire/plain.h"

typedef struct tl_frames tl_frames;

tl_frames *tl_frames_create(tl_precision precision);
void tl_frames_destroy(tl_frames *frames);

/* Building the next frame. Whatever is not mentioned stays as it was, at no cost. */

/* Adds a body, whose state must be set before the commit, or changes its description, which is copied. A body keeps
 * the geometry that it came with. */
void tl_frames_describe(tl_frames *frames, uint32_t id, const Tl__Body *description);
void tl_frames_set(tl_frames *frames, uint32_t id, const tl_kinematics *state);
void tl_frames_remove(tl_frames *frames, uint32_t id);

/* Ticks must rise, from 1. */
void tl_frames_commit(tl_frames *frames, uint64_t tick);

/* Of the blocks that the last frame changed, drops the versions that were replaced by `tick`. Call it once the frame's
 * snapshots have been sent. */
void tl_frames_forget(tl_frames *frames, uint64_t tick);

/* Reading, between a commit and the next change. */

typedef struct tl_block {
    tl_history history;
    uint64_t occupied;    /* Bit n is set if slot n has a body. */
    uint64_t redescribed; /* The slots that the last frame to change this block gave a description. */
    tl_entry *descriptions[TL_BLOCK_SLOTS];
} tl_block;

tl_catalog *tl_frames_catalog(const tl_frames *frames);
tl_precision tl_frames_precision(const tl_frames *frames);
uint64_t tl_frames_tick(const tl_frames *frames);
uint32_t tl_frames_block_count(const tl_frames *frames);
const tl_block *tl_frames_block(const tl_frames *frames, uint32_t index);

/* The blocks that the last frame changed. */
const uint32_t *tl_frames_changed(const tl_frames *frames, size_t *count);

/* A block of the last frame, as a difference from `baseline`, which is in its history or NULL. Clients with the same
 * baseline share the work. The result lasts until the next commit. */
const tl_encoding *tl_frames_encode(tl_frames *frames, uint32_t index, const tl_version *baseline);

#endif
