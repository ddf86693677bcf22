#ifndef TL_REPLICATION_FEED_STATE_H
#define TL_REPLICATION_FEED_STATE_H

#include "replication/feed.h"
#include "replication/pace.h"

/* One block, as one client knows it. */
typedef struct tl_view {
    uint64_t true_at; /* The client has the block as it was at this tick, or no part of it if it has not `arrived`. */
    uint64_t undescribed; /* Bit n is set while slot n's description has yet to be sent. */
    bool arrived;
    bool pending;
} tl_view;

typedef struct tl_sent_block {
    uint32_t index;
    uint8_t first_part, last_part;
} tl_sent_block;

typedef struct tl_sent_snapshot {
    uint64_t tick;
    uint64_t acknowledged; /* Its parts. */
    tl_sent_block *blocks;
    size_t count, capacity;
} tl_sent_snapshot;

struct tl_feed {
    tl_frames *frames;
    tl_link link;
    uint64_t tick; /* Of the last frame followed, or 0. */

    tl_view *views;
    size_t view_count, view_capacity;
    size_t first_world, awaited; /* The blocks that there were at the start, and how many have yet to arrive. */

    uint32_t *pending; /* Those that have waited longest come first. */
    size_t pending_count, pending_capacity;

    tl_sent_snapshot sent[TL_HISTORY_LENGTH];
    uint64_t sent_count;

    bool owes_descriptions;
    tl_pace description_pace;
};

#endif
