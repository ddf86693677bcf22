/* Chooses a snapshot's blocks, and lays them out in datagrams. */
#include <stdlib.h>
#include <string.h>

#include "feed_state.h"

enum {
    CHECKSUM_BYTES = 4,
    CROWD = 10,   /* Clients of one room, from which on it pays to share baselines. */
    THRONG = 200, /* So many that encoding costs more than bytes do. */
    SETTLING_FRAMES = (TL_REFERENCES + 2) * TL_FRAMES_BETWEEN_ANCHORS,
    LONGEST_BEAT = 16,                       /* Frames. */
    BARE_SNAPSHOT = TL_TRANSPORT_BYTES + 16, /* About. */
};

static const double credit_seconds = 0.05;

typedef struct datagram {
    size_t size;
    uint32_t checksum;
    uint8_t data[CHECKSUM_BYTES + TL_MAX_SLICE];
} datagram;

typedef struct datagrams {
    uint32_t count;
    size_t size; /* Of all. */
    datagram items[TL_FEED_PARTS];
} datagrams;

static void open_datagram(datagrams *out)
{
    datagram *part = &out->items[out->count++];
    part->size = part->checksum = 0;
}

static bool has_room(const datagrams *out, const tl_encoding *encoding)
{
    uint32_t count = out->count;
    size_t size = out->items[count - 1].size;
    for (size_t i = 0; i < encoding->slice_count; i++) {
        bool spills = size + encoding->sizes[i] > TL_MAX_SLICE;
        count += spills;
        size = (spills ? 0 : size) + encoding->sizes[i];
    }
    return count <= TL_FEED_PARTS;
}

static tl_sent_block append_block(datagrams *out, uint32_t index, const tl_encoding *encoding)
{
    tl_sent_block sent = {.index = index};
    for (size_t i = 0; i < encoding->slice_count; i++) {
        if (out->items[out->count - 1].size + encoding->sizes[i] > TL_MAX_SLICE)
            open_datagram(out);
        datagram *part = &out->items[out->count - 1];
        memcpy(part->data + CHECKSUM_BYTES + part->size, encoding->slices[i], encoding->sizes[i]);
        part->size += encoding->sizes[i];
        part->checksum += encoding->checksums[i];
        out->size += encoding->sizes[i];
        sent.first_part = i == 0 ? out->count - 1 : sent.first_part;
        sent.last_part = out->count - 1;
    }
    return sent;
}

static uint64_t anchors_of(const tl_frames *frames, uint32_t block)
{
    return frames->anchors[block % TL_FRAMES_BETWEEN_ANCHORS];
}

static bool is_anchor(const tl_frames *frames, uint32_t block)
{
    return anchors_of(frames, block) & 1;
}

/* Clients' acknowledgments differ by a few frames. In a crowd, each goes back to an anchor that the others have too,
 * which the very last is too young to be. */
static void go_back_to_anchors(const tl_frames *frames, uint32_t block, uint64_t *newest, uint64_t *earlier)
{
    uint64_t age = frames->tick - *newest, all = anchors_of(frames, block);
    /* Bit n stands for n ticks before the newest. */
    uint64_t candidates = age < 64 ? (all & (all - 1)) >> age : 0;
    uint64_t anchors = (*earlier << 1 | 1) & candidates;
    bool has_the_last = anchors & candidates & -candidates;
    if (frames->feed_count < THRONG ? !has_the_last : !anchors)
        return;
    int back = __builtin_ctzll(anchors);
    *newest -= (uint64_t)back;
    *earlier = anchors >> back >> 1;
}

/* A block that has just entered a client's interest would need an encoding of its own in each frame, until the client
 * has the crowd's anchors. While bytes are to spare, it goes out whole, which serves all such clients. */
static bool is_cheaper_whole(const tl_feed *feed, const tl_view *view)
{
    const tl_frames *frames = feed->frames;
    uint64_t settled = frames->recent_ticks[(frames->count - SETTLING_FRAMES) % TL_HISTORY_LENGTH];
    return frames->feed_count >= THRONG && feed->radius > 0 && view->since > settled && !feed->lagged &&
           !tl_budget_is_tight(&feed->budget);
}

/* After the newest, each is the newest that lies its gap further back, or else the oldest that there is. */
static tl_baselines baselines_of(const tl_feed *feed, uint32_t block)
{
    const tl_view *view = &feed->views[block];
    if (!view->arrived || is_cheaper_whole(feed, view))
        return (tl_baselines){0};
    tl_baselines baselines = {{view->true_at}};
    uint64_t earlier = view->earlier;
    if (feed->frames->feed_count >= CROWD)
        go_back_to_anchors(feed->frames, block, &baselines.ticks[0], &earlier);
    for (size_t i = 1; i < TL_REFERENCES && earlier && feed->options.packed && feed->frames->gaps[i]; i++) {
        uint32_t gap = feed->frames->gaps[i];
        uint64_t far_enough = gap > 64 ? 0 : earlier >> (gap - 1) << (gap - 1);
        int back = far_enough ? __builtin_ctzll(far_enough) : 63 - __builtin_clzll(earlier);
        baselines.ticks[i] = baselines.ticks[i - 1] - 1 - (uint64_t)back;
        earlier = earlier >> back >> 1;
    }
    return baselines;
}

/* A block that has waited 2^n frames goes out only in every 2^nth, the same for all clients. Those who get it about as
 * often then have the same baselines, and share one encoding. */
static bool is_on_the_beat(uint64_t frame, uint32_t block, uint32_t waited)
{
    uint32_t beat = waited >= LONGEST_BEAT ? LONGEST_BEAT : 1U << (31 - __builtin_clz(waited | 1));
    return ((frame + block) & (beat - 1)) == 0;
}

static int most_urgent_first(const void *a, const void *b)
{
    float left = ((const tl_candidate *)a)->urgency, right = ((const tl_candidate *)b)->urgency;
    return (left < right) - (left > right);
}

/* A block is of no use to a client before its descriptions, unless bodies that it knows have moved there. */
static bool is_of_use(const tl_view *view)
{
    return view->arrived || !view->owing || !view->strange;
}

static size_t list_candidates(tl_feed *feed)
{
    feed->candidates =
        tl_reserve(feed->candidates, &feed->candidate_capacity, feed->pending.count, sizeof(tl_candidate));
    bool keeps_the_beat = feed->is_limited && feed->lagged && tl_budget_is_tight(&feed->budget);
    size_t count = 0;
    feed->spared = 0;
    for (size_t i = 0; i < feed->pending.count; i++) {
        uint32_t block = feed->pending.items[i];
        const tl_view *view = &feed->views[block];
        if (feed->frames->feed_count >= THRONG && view->outlying && !is_anchor(feed->frames, block)) {
            feed->spared++;
            continue;
        }
        uint32_t waited = (uint32_t)feed->frames->count - view->last_sent;
        if (is_of_use(view) && (!keeps_the_beat || is_on_the_beat(feed->frames->count, block, waited)))
            feed->candidates[count++] = (tl_candidate){view->weight * (float)waited, block};
    }
    if (feed->lagged)
        qsort(feed->candidates, count, sizeof *feed->candidates, most_urgent_first);
    return count;
}

/* The client drops what is older than the last snapshot needed. */
static void forget_older(tl_view *view, const tl_baselines *used)
{
    uint64_t oldest = used->ticks[0];
    for (size_t i = 1; i < TL_REFERENCES && used->ticks[i]; i++)
        oldest = used->ticks[i];
    if (oldest && view->true_at - oldest < 64)
        view->earlier &= (UINT64_C(1) << (view->true_at - oldest)) - 1;
}

/* A client that misses an anchor needs encodings of its own for a while, so in a throng anchors go out on credit. */
static bool is_affordable(const tl_feed *feed, uint32_t block, size_t spent)
{
    bool on_credit = feed->frames->feed_count >= THRONG && is_anchor(feed->frames, block);
    return (double)spent < feed->budget.tokens + (on_credit ? credit_seconds * feed->budget.rate : 0);
}

static void choose_blocks(tl_feed *feed, datagrams *out, tl_sent_snapshot *record)
{
    size_t count = list_candidates(feed);
    for (size_t i = 0; i < count; i++) {
        uint32_t block = feed->candidates[i].block;
        if (!is_affordable(feed, block, out->size))
            continue;
        tl_baselines baselines = baselines_of(feed, block);
        const tl_encoding *encoding = tl_frames_encode(feed->frames, block, feed->options.packed, &baselines);
        if (!has_room(out, encoding))
            return;
        record->blocks = tl_reserve(record->blocks, &record->capacity, record->count + 1, sizeof *record->blocks);
        record->blocks[record->count++] = append_block(out, block, encoding);
        feed->views[block].last_sent = (uint32_t)feed->frames->count;
        forget_older(&feed->views[block], &baselines);
    }
}

/* How many ticks ago the client's copies of the blocks that were left out were all true. */
static uint64_t lag_of(const tl_feed *feed)
{
    uint64_t true_at = feed->tick;
    for (size_t i = 0; i < feed->pending.count; i++) {
        const tl_view *view = &feed->views[feed->pending.items[i]];
        if (view->last_sent != (uint32_t)feed->frames->count && view->true_at < true_at)
            true_at = view->true_at;
    }
    return feed->tick - true_at;
}

static void send_datagram(tl_feed *feed, Tl__Snapshot *snapshot, datagram *part)
{
    uint8_t message[TL_MAX_PAYLOAD];
    size_t size = 0;
    snapshot->has_packed = feed->options.packed && part->size > 0;
    if (snapshot->has_packed) {
        for (int i = 0; i < CHECKSUM_BYTES; i++)
            part->data[i] = (uint8_t)(part->checksum >> 8 * i);
        snapshot->packed = (ProtobufCBinaryData){CHECKSUM_BYTES + part->size, part->data};
    } else {
        memcpy(message, part->data + CHECKSUM_BYTES, size = part->size);
    }
    size += tl__snapshot__pack(snapshot, message + size);
    feed->link.send(feed->link.peer, TL_CHANNEL_STATE, message, size);
    feed->datagram_count++;
    feed->budget.tokens -= tl_feed_cost(feed, size);
}

bool tl_feed_send_snapshot(tl_feed *feed, const Tl__Snapshot *header, double now)
{
    /* Under a tiny budget, headers must not take it all. */
    if (feed->budget.rate < 2 * BARE_SNAPSHOT * feed->options.snapshot_rate && now < feed->next_snapshot)
        return false;
    feed->next_snapshot = now + 2 * BARE_SNAPSHOT / feed->budget.rate;
    tl_budget_refill(&feed->budget, now);

    tl_sent_snapshot *record = tl_record_snapshot(feed);
    datagrams out;
    out.count = out.size = 0;
    open_datagram(&out);
    choose_blocks(feed, &out, record);
    record->parts = out.count;
    record->unacknowledged = (uint32_t)((UINT64_C(1) << out.count) - 1);
    feed->lagged = record->count + feed->spared < feed->pending.count;

    Tl__Snapshot snapshot = *header;
    TL_PUT(snapshot, tick, feed->tick);
    TL_PUT(snapshot, parts, out.count);
    TL_PUT(snapshot, lag, record->count < feed->pending.count ? lag_of(feed) : 0);
    TL_PUT(snapshot, joining, feed->awaited > 0);
    if (feed->departures > 0 && feed->link.backlog(feed->link.peer, TL_CHANNEL_DESCRIPTIONS) > 0)
        TL_PUT(snapshot, departures, feed->departures);
    for (uint32_t part = 0; part < out.count; part++) {
        TL_PUT(snapshot, part, part);
        send_datagram(feed, &snapshot, &out.items[part]);
    }
    return true;
}
