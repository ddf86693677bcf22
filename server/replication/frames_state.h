/* The inside of the frames, which the feeds read too. */
#ifndef TL_REPLICATION_FRAMES_STATE_H
#define TL_REPLICATION_FRAMES_STATE_H

#include "numbers.h"
#include "proto/map.h"
#include "replication/frames.h"

#define TL_NO_BLOCK UINT32_MAX

enum { TL_FRAMES_BETWEEN_ANCHORS = 4 };

/* Only bodies of one class share a block. Static blocks then never change, and those of craft can be small. */
typedef struct tl_class {
    enum { TL_STATIC_BODIES, TL_LOOSE_BODIES, TL_CRAFT } kind;
    uint32_t group;
} tl_class;

/* A body. Their indices are dense, so a feed needs only bits for them. */
typedef struct tl_member {
    uint32_t id;
    uint32_t block, slot; /* TL_NO_BLOCK before its first commit, and once it is removed. */
    tl_class class;
    bool stirred, redescribed, removed; /* In the last frame. Each of the others implies the first. */
    tl_entry *description;
} tl_member;

/* What a feed reads of a block in every frame. */
typedef struct tl_outline {
    uint64_t tick;          /* Of its newest version. */
    double low[3], high[3]; /* Around its bodies' shapes (m). */
    double middle[3];       /* Of their origins. */
    float spread;           /* How far those typically are from the middle. */
    float speed;            /* Of the fastest (m/s). */
    tl_class class;
    uint64_t occupied; /* Bit n is set if slot n has a body. */
} tl_outline;

typedef struct tl_block {
    tl_history history;
    tl_version *draft; /* The version that the next commit completes, if the block has changed. */
    uint32_t members[TL_BLOCK_SLOTS];
    uint64_t cache_tick;
    struct tl_cached_encoding *cache;
} tl_block;

/* A body that waits for the commit to be given a block. */
typedef struct tl_arrival {
    uint32_t member;
    tl_slot state;
} tl_arrival;

struct tl_frames {
    tl_precision precision;
    tl_packing packing;
    double rate;
    uint32_t gaps[TL_REFERENCES]; /* As tl_reference_gap. */
    uint64_t tick, count;
    tl_catalog *catalog;

    tl_member *members;
    size_t member_count, member_capacity;
    tl_numbers spare_members;
    tl_map members_by_id;
    tl_arrival *arrivals; /* A member's `slot` is its place here. */
    size_t arrival_count, arrival_capacity;

    tl_block *blocks;
    tl_outline *outlines;
    size_t block_count, block_capacity, outline_capacity;
    bool keeps_neighbors;
    size_t next_regrouped;

    bool committed;     /* The four below are the last frame's, not the next's. */
    tl_numbers changed; /* Blocks. */
    tl_set changed_set;
    tl_set settled;     /* Of those, the ones that are new or have a new body. */
    tl_numbers stirred; /* Members that came, went, changed block or were described. */
    size_t feed_count;
    /* Crowds take every few frames of a block as its baselines, and blocks take turns. Bit n is the frame of n ticks
     * ago. */
    uint64_t anchors[TL_FRAMES_BETWEEN_ANCHORS];
    uint64_t recent_ticks[TL_HISTORY_LENGTH];
    tl_pool encodings; /* Of the last frame. */
};

/* frames.c */

uint32_t tl_block_capacity(tl_class class);

/* Its state in the next frame. */
const tl_slot *tl_member_state(const tl_frames *frames, uint32_t index);

/* Puts the member into a block that has room, and takes it out of the one that it had. */
void tl_member_move(tl_frames *frames, uint32_t index, uint32_t block);

/* An empty block, new or used. */
uint32_t tl_block_open(tl_frames *frames, tl_class class);

/* Brings its outline up to date with its bodies. */
void tl_block_measure(tl_frames *frames, uint32_t index);

/* grouping.c */

void tl_place_arrivals(tl_frames *frames);
void tl_regroup(tl_frames *frames);

/* encodings.c */

/* The ticks as of which a client has a block, newest first, and 0 after the last. */
typedef struct tl_baselines {
    uint64_t ticks[TL_REFERENCES];
} tl_baselines;

/* A block of the last frame. A baseline that has left the history is done without. Clients with the same ones share
 * the work. The result lasts until the next commit. */
const tl_encoding *tl_frames_encode(tl_frames *frames, uint32_t index, bool packed, const tl_baselines *baselines);

#endif
