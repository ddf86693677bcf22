/* Where a driver of many rooms gets them from. */
#ifndef TL_ROOM_SOURCE_H
#define TL_ROOM_SOURCE_H

#include "lobby.pb-c.h"
#include "room/room.h"

typedef enum tl_playback_cue {
    TL_CUE_TURN,
    TL_CUE_END,
    TL_CUE_STATE, /* The room has to be opened again, from `state_tick`. */
    TL_CUE_FAILURE,
} tl_playback_cue;

/* The turns of a room that plays a recording. Each lasts until the next is taken. */
typedef struct tl_reel {
    uint64_t first_tick, last_tick, state_tick;
    void *context;
    tl_playback_cue (*next)(void *context, tl_room_turn *turn, tl_error *error);
} tl_reel;

/* A room, and whatever it needs to be kept with it. */
typedef struct tl_opened_room {
    tl_room *room;
    const char *scene; /* Its name. */
    void *keep;
    const tl_reel *playback; /* Or NULL. */
} tl_opened_room;

/* Any threads may call these at once. */
typedef struct tl_room_source {
    void *context;
    bool (*open)(void *context, const Tl__CreateRoom *order, tl_opened_room *opened, tl_error *error);
    void (*close)(void *context, tl_opened_room opened);
    const char *const *(*list)(void *context, tl_pool *pool, size_t *count);

    /* Puts a room at tick 0 in its place, without reading the scene again. A failure leaves the old one. */
    bool (*renew)(void *context, tl_opened_room *opened, uint64_t seed, tl_error *error);

    tl_executor executor; /* For stepping rooms side by side. */
} tl_room_source;

#endif
