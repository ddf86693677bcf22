/* The inside of a feed, and what its files ask of each other. */
#ifndef TL_REPLICATION_FEED_STATE_H
#define TL_REPLICATION_FEED_STATE_H

#include "budget.h"
#include "frames_state.h"
#include "replication/feed.h"
#include "replication/pace.h"

enum {
    TL_MAX_FOCI = 8,
    TL_TRANSPORT_BYTES = 14, /* What ENet adds to a datagram, at most. */
};

/* One block, as one client knows it. */
typedef struct tl_view {
    uint64_t true_at; /* The client has the block as it was at this tick, if it has `arrived`. */
    uint64_t earlier; /* Bit n is set if it also has it as of n + 1 ticks before that. */
    uint64_t since;   /* What it acknowledges from before this tick does not count. */
    float weight;
    uint32_t last_sent; /* The low bits of a frame's number. */
    bool arrived;
    bool awaited;  /* It is part of the first world, and has yet to arrive. */
    bool owing;    /* It is in that list. */
    bool outlying; /* It is wanted only because it may soon be within the radius, or lately was. */
    bool strange;  /* The client has been told of none of its bodies, or is still joining. */
} tl_view;

typedef struct tl_sent_block {
    uint32_t index : 20, first_part : 6, last_part : 6;
} tl_sent_block;

typedef struct tl_sent_snapshot {
    uint64_t tick;
    uint32_t unacknowledged; /* Its parts. */
    uint32_t parts;
    tl_sent_block *blocks;
    size_t count, capacity;
} tl_sent_snapshot;

typedef struct tl_candidate {
    float urgency;
    uint32_t block;
} tl_candidate;

struct tl_feed {
    tl_frames *frames;
    tl_link link;
    tl_feed_options options;
    uint64_t tick; /* Of the last frame followed, or 0. */

    tl_view *views;
    size_t view_count, view_capacity;
    size_t awaited;
    tl_set wanted;
    tl_numbers pending;
    tl_set pending_set;
    uint64_t oldest_baseline;

    /* interest.c */
    double radius; /* 0 for the whole world. */
    bool follows, has_center;
    uint32_t groups;
    double foci[TL_MAX_FOCI][3];
    size_t focus_count;
    bool foci_are_old; /* A frame has passed since the last was told. */
    double scale;      /* The distance within which all is about equally urgent (m). */
    uint64_t next_review;

    /* snapshot.c */
    tl_budget budget;
    bool is_limited; /* The scene or the client has set one. */
    bool lagged;     /* The last snapshot left something out. */
    size_t spared;   /* Outlying blocks that it left out by choice, which do not count for that. */
    double next_snapshot, next_aside;
    uint64_t datagram_count;
    tl_candidate *candidates;
    size_t candidate_capacity;

    /* acknowledge.c */
    uint64_t sent_count, heard_count, judged_count;
    uint64_t fresh;       /* A bit for each record with acknowledgments that its blocks have yet to hear of. */
    uint64_t last_resync; /* A tick. */
    bool must_resync;

    /* describe.c */
    tl_set described; /* Members that the client has been sent a description of, and no departure since. */
    tl_set current;   /* Those whose description was the newest. */
    tl_numbers owing; /* Blocks with bodies that may need a description. */
    tl_numbers departed_bodies, departed_blocks;
    uint64_t departures; /* The messages that have named blocks. */
    tl_pace description_pace;

    tl_sent_snapshot sent[TL_HISTORY_LENGTH];
};

/* What a message takes of the budget. */
static inline double tl_feed_cost(const tl_feed *feed, size_t size)
{
    return (double)(size + TL_TRANSPORT_BYTES + feed->link.overhead);
}

/* feed.c */

void tl_view_want(tl_feed *feed, uint32_t block);
void tl_view_drop(tl_feed *feed, uint32_t block);
void tl_view_make_pending(tl_feed *feed, uint32_t block);

/* Notes that the client has the block as of `tick`. */
void tl_view_confirm(tl_view *view, uint64_t tick);

/* interest.c. Each decides whether blocks are wanted, and their weights. */

/* Returns its squared distance from the focus. */
double tl_review_block(tl_feed *feed, uint32_t block);
void tl_review_interest(tl_feed *feed);

double tl_squared_distance_to_member(const tl_feed *feed, uint32_t member);

/* acknowledge.c */

/* Acknowledgments wait for the next frame, in which the views are read anyway. */
void tl_apply_acknowledgments(tl_feed *feed);

/* An empty record for the snapshot that is about to go out. */
tl_sent_snapshot *tl_record_snapshot(tl_feed *feed);

/* describe.c */

/* Follows a member that the last frame stirred, once its block has been reviewed. */
void tl_follow_member(tl_feed *feed, uint32_t index);

void tl_owe_descriptions(tl_feed *feed, uint32_t block);
void tl_dismiss_block(tl_feed *feed, uint32_t block);
void tl_send_departures(tl_feed *feed);

#endif
