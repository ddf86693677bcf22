/* The last 64 quantized frames of one room, which all of its clients share. */
#ifndef TL_REPLICATION_FRAMES_H
#define TL_REPLICATION_FRAMES_H

#include "replication/catalog.h"
#include "wire/packed.h"

typedef struct tl_frames tl_frames;

/* `rate` is ticks a second. */
tl_frames *tl_frames_create(tl_precision precision, double rate, const double gravity[3]);
void tl_frames_destroy(tl_frames *frames);

/* Building the next frame. Whatever is not mentioned stays as it was, at no cost. */

/* Adds a body, whose state must be set before the commit, or changes its description, which is copied. A body keeps
 * the geometry that it came with. */
void tl_frames_describe(tl_frames *frames, uint32_t id, const Tl__Body *description);
void tl_frames_set(tl_frames *frames, uint32_t id, const tl_kinematics *state);
void tl_frames_remove(tl_frames *frames, uint32_t id);

enum { TL_GROUPS = 32 };

/* A body starts in group 0. Nothing of it reaches a feed that does not see its group. */
void tl_frames_set_group(tl_frames *frames, uint32_t id, uint32_t group);

/* Whether bodies that drift apart change blocks. That costs bytes, and pays only while some client gets a choice of the
 * blocks. */
void tl_frames_keep_neighbors(tl_frames *frames, bool wanted);

/* Ticks must rise, from 1. */
void tl_frames_commit(tl_frames *frames, uint64_t tick);

/* Of the blocks that the last frame changed, drops the versions that no client needs if it has them as of `tick`. Call
 * it once the frame's snapshots have been sent. */
void tl_frames_forget(tl_frames *frames, uint64_t tick);

/* Reading, between a commit and the next change. */

tl_catalog *tl_frames_catalog(const tl_frames *frames);
tl_precision tl_frames_precision(const tl_frames *frames);
const tl_packing *tl_frames_packing(const tl_frames *frames);
uint64_t tl_frames_tick(const tl_frames *frames);

#endif
