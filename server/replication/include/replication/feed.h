/* What one client has of the frames, and what it gets next.
 *
 * A changed block is pending, and goes out in every snapshot that has room, until the client acknowledges it. */
#ifndef TL_REPLICATION_FEED_H
#define TL_REPLICATION_FEED_H

#include "replication/frames.h"

/* The most datagrams in one of this server's snapshots. */
enum { TL_FEED_PARTS = 32 };

typedef struct tl_feed tl_feed;

/* The frames must outlive the feed. */
tl_feed *tl_feed_create(tl_frames *frames, tl_link link);
void tl_feed_destroy(tl_feed *feed);

/* Call it after every commit. */
void tl_feed_follow(tl_feed *feed);

/* Sends the descriptions that are due, at a pace that leaves room for other traffic. `now` is in seconds. */
void tl_feed_describe(tl_feed *feed, double now);

bool tl_feed_has_news(const tl_feed *feed);

/* No later snapshot needs a baseline that was replaced by this tick. */
uint64_t tl_feed_oldest_baseline(const tl_feed *feed);

/* Sends the last frame's snapshot, once at most. `header` has the fields that are the session's. */
void tl_feed_send_snapshot(tl_feed *feed, const Tl__Snapshot *header);

/* Ignores what was never sent, or was sent more than 64 snapshots ago. */
void tl_feed_acknowledge(tl_feed *feed, uint64_t tick, uint64_t parts);

#endif
