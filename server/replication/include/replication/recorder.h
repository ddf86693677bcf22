/* Turns a room's steps into frames, at the rate and precision that its scene asks for. */
#ifndef TL_REPLICATION_RECORDER_H
#define TL_REPLICATION_RECORDER_H

#include "replication/frames.h"
#include "room/room.h"

typedef struct tl_recorder tl_recorder;

/* The room must outlive the recorder. */
tl_recorder *tl_recorder_create(tl_room *room);
void tl_recorder_destroy(tl_recorder *recorder);

tl_frames *tl_recorder_frames(const tl_recorder *recorder);

/* Frames a second. */
double tl_recorder_rate(const tl_recorder *recorder);

/* The scene's: bytes a second for each client, or 0. */
double tl_recorder_budget(const tl_recorder *recorder);

/* Call it after every step. Returns true if it has committed a frame. */
bool tl_recorder_follow(tl_recorder *recorder);

#endif
