/* Turns a room's steps into frames, at the rate and precision that its scene asks for. */
#ifndef TL_REPLICATION_SAMPLER_H
#define TL_REPLICATION_SAMPLER_H

#include "replication/frames.h"
#include "room/room.h"

typedef struct tl_sampler tl_sampler;

/* The room must outlive the sampler. */
tl_sampler *tl_sampler_create(tl_room *room);
void tl_sampler_destroy(tl_sampler *sampler);

tl_frames *tl_sampler_frames(const tl_sampler *sampler);

/* Frames a second. */
double tl_sampler_rate(const tl_sampler *sampler);

/* The scene's: bytes a second for each client, or 0. */
double tl_sampler_budget(const tl_sampler *sampler);

/* Call it after every step. Returns true if it has committed a frame. */
bool tl_sampler_follow(tl_sampler *sampler);

#endif
