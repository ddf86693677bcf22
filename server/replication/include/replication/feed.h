/* What one client has of the frames, and what it gets next.
 *
 * A changed block in the client's interest is pending, and goes out in every snapshot that has room, until the client
 * acknowledges it. All times are in seconds. */
#ifndef TL_REPLICATION_FEED_H
#define TL_REPLICATION_FEED_H

#include "replication/frames.h"

/* The most datagrams in one of this server's snapshots. */
enum { TL_FEED_PARTS = 32 };

typedef struct tl_feed tl_feed;

typedef struct tl_feed_options {
    bool packed;
    double snapshot_rate;
    double budget; /* The most bytes a second that the client can ask for, or 0. */
} tl_feed_options;

/* The frames must outlive the feed. It starts with the whole world as its interest. */
tl_feed *tl_feed_create(tl_frames *frames, tl_link link, const tl_feed_options *options);
void tl_feed_destroy(tl_feed *feed);

/* The interest has passed tl_interest_check. */
void tl_feed_set_interest(tl_feed *feed, const Tl__Interest *interest);

/* A bit for each group that the client may see. At first, it sees all. */
void tl_feed_set_groups(tl_feed *feed, uint32_t groups);

/* Tells where one of the player's bodies is. Those told between two frames replace the ones before. */
void tl_feed_note_own_body(tl_feed *feed, const double position[3]);

/* A crowd's feeds do not fit the cache. Call this for each as its turn comes 3, 2 and 1 ahead. */
void tl_feed_prefetch(const tl_feed *feed, size_t turns_ahead);

/* Call it after every commit. */
void tl_feed_follow(tl_feed *feed);

/* Sends the descriptions that are due, at a pace that leaves room for other traffic. */
void tl_feed_describe(tl_feed *feed, double now);

bool tl_feed_has_news(const tl_feed *feed);

/* Whether it gets some blocks sooner than others, or only some. */
bool tl_feed_is_choosy(const tl_feed *feed);

/* The client has each block that it has at all as of this tick, or a later one. */
uint64_t tl_feed_oldest_baseline(const tl_feed *feed);

/* Sends the last frame's snapshot, once at most. `header` has the fields that are the session's. False if the budget
 * does not allow even those. */
bool tl_feed_send_snapshot(tl_feed *feed, const Tl__Snapshot *header, double now);

/* Sends a datagram that is no part of a snapshot, and charges it to the budget. It must fit TL_MAX_PAYLOAD. */
void tl_feed_send_aside(tl_feed *feed, const Tl__Snapshot *message);

/* False while those have had their share of the budget, which is a third. */
bool tl_feed_can_spare(const tl_feed *feed);

/* Of both kinds, so far. */
uint64_t tl_feed_datagram_count(const tl_feed *feed);

/* Takes these fields of an input. It ignores what was never sent, or was sent more than 64 snapshots ago. */
void tl_feed_acknowledge(tl_feed *feed, Tl__Acknowledgment *const *acknowledgments, size_t count, uint64_t undecodable);

#endif
