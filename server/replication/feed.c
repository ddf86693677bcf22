#include "feed_state.h"

#include <stdlib.h>
#include <string.h>

tl_feed *tl_feed_create(tl_frames *frames, tl_link link)
{
    tl_feed *feed = tl_allocate(1, sizeof *feed);
    feed->frames = frames;
    feed->link = link;
    feed->description_pace = tl_pace_make(TL_CHANNEL_DESCRIPTIONS);
    return feed;
}

void tl_feed_destroy(tl_feed *feed)
{
    if (!feed)
        return;
    for (size_t i = 0; i < TL_HISTORY_LENGTH; i++)
        free(feed->sent[i].blocks);
    free(feed->views);
    free(feed->pending);
    free(feed);
}

/* Following the frames */

static void note_change(tl_feed *feed, uint32_t index, uint64_t redescribed)
{
    tl_view *view = &feed->views[index];
    view->undescribed = (view->undescribed | redescribed) & tl_frames_block(feed->frames, index)->occupied;
    feed->owes_descriptions |= view->undescribed != 0;
    if (view->pending)
        return;
    view->pending = true;
    view->true_at = feed->tick;
    feed->pending[feed->pending_count++] = index;
}

/* Until this runs, a block that the client has caught up with stays in the queue. */
static void retire_acknowledged(tl_feed *feed)
{
    size_t kept = 0;
    for (size_t i = 0; i < feed->pending_count; i++) {
        uint32_t index = feed->pending[i];
        tl_view *view = &feed->views[index];
        const tl_version *latest = tl_history_at(&tl_frames_block(feed->frames, index)->history, UINT64_MAX);
        view->pending = !view->arrived || view->true_at < latest->tick;
        if (view->pending)
            feed->pending[kept++] = index;
    }
    feed->pending_count = kept;
}

void tl_feed_follow(tl_feed *feed)
{
    size_t block_count = tl_frames_block_count(feed->frames);
    if (feed->tick == 0)
        feed->first_world = feed->awaited = block_count;
    feed->views = tl_reserve(feed->views, &feed->view_capacity, block_count, sizeof *feed->views);
    feed->pending = tl_reserve(feed->pending, &feed->pending_capacity, block_count, sizeof *feed->pending);
    while (feed->view_count < block_count) {
        feed->views[feed->view_count] = (tl_view){0};
        note_change(feed, (uint32_t)feed->view_count++, UINT64_MAX);
    }

    size_t count;
    const uint32_t *changed = tl_frames_changed(feed->frames, &count);
    for (size_t i = 0; i < count; i++)
        note_change(feed, changed[i], tl_frames_block(feed->frames, changed[i])->redescribed);
    retire_acknowledged(feed);
    feed->tick = tl_frames_tick(feed->frames);
}

bool tl_feed_has_news(const tl_feed *feed)
{
    return feed->pending_count > 0;
}

uint64_t tl_feed_oldest_baseline(const tl_feed *feed)
{
    uint64_t oldest = feed->tick;
    for (size_t i = 0; i < feed->pending_count; i++) {
        uint64_t true_at = feed->views[feed->pending[i]].true_at;
        oldest = true_at < oldest ? true_at : oldest;
    }
    return oldest;
}

/* Snapshots */

typedef struct datagrams {
    uint32_t count;
    size_t sizes[TL_FEED_PARTS];
    uint8_t data[TL_FEED_PARTS][TL_MAX_PAYLOAD];
} datagrams;

static bool has_room(const datagrams *out, const tl_encoding *encoding)
{
    uint32_t count = out->count;
    size_t size = out->sizes[count - 1];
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
        if (out->sizes[out->count - 1] + encoding->sizes[i] > TL_MAX_SLICE)
            out->sizes[out->count++] = 0;
        uint32_t part = out->count - 1;
        memcpy(out->data[part] + out->sizes[part], encoding->slices[i], encoding->sizes[i]);
        out->sizes[part] += encoding->sizes[i];
        sent.first_part = i == 0 ? part : sent.first_part;
        sent.last_part = part;
    }
    return sent;
}

/* A baseline that has left the history gives NULL, and the block then goes out whole. */
static const tl_encoding *encode_for_client(tl_feed *feed, uint32_t index)
{
    const tl_view *view = &feed->views[index];
    const tl_history *history = &tl_frames_block(feed->frames, index)->history;
    return tl_frames_encode(feed->frames, index, view->arrived ? tl_history_at(history, view->true_at) : NULL);
}

/* Takes blocks from the front of the queue while they fit, and moves them to its back so that none starves. Returns the
 * tick at which the client's copies of the rest were all true. */
static uint64_t choose_blocks(tl_feed *feed, datagrams *out, tl_sent_snapshot *record)
{
    uint64_t true_at = feed->tick;
    size_t held_back = 0;
    bool full = false;
    for (size_t i = 0; i < feed->pending_count; i++) {
        uint32_t index = feed->pending[i];
        const tl_view *view = &feed->views[index];
        const tl_encoding *encoding = full || view->undescribed ? NULL : encode_for_client(feed, index);
        full |= encoding && !has_room(out, encoding);
        if (encoding && !full) {
            record->blocks = tl_reserve(record->blocks, &record->capacity, record->count + 1, sizeof *record->blocks);
            record->blocks[record->count++] = append_block(out, index, encoding);
        } else {
            feed->pending[held_back++] = index;
            true_at = view->true_at < true_at ? view->true_at : true_at;
        }
    }
    for (size_t i = 0; i < record->count; i++)
        feed->pending[held_back + i] = record->blocks[i].index;
    return true_at;
}

void tl_feed_send_snapshot(tl_feed *feed, const Tl__Snapshot *header)
{
    tl_sent_snapshot *record = &feed->sent[feed->sent_count++ % TL_HISTORY_LENGTH];
    record->tick = feed->tick;
    record->acknowledged = 0;
    record->count = 0;
    datagrams out;
    out.count = 1;
    out.sizes[0] = 0;
    uint64_t true_at = choose_blocks(feed, &out, record);

    Tl__Snapshot snapshot = *header;
    TL_PUT(snapshot, tick, feed->tick);
    TL_PUT(snapshot, parts, out.count);
    TL_PUT(snapshot, lag, feed->tick - true_at);
    TL_PUT(snapshot, joining, feed->awaited > 0);
    for (uint32_t part = 0; part < out.count; part++) {
        TL_PUT(snapshot, part, part);
        size_t size = out.sizes[part] + tl__snapshot__pack(&snapshot, out.data[part] + out.sizes[part]);
        feed->link.send(feed->link.peer, TL_CHANNEL_STATE, out.data[part], size);
    }
}

/* Acknowledgments */

static void acknowledge_parts(tl_feed *feed, tl_sent_snapshot *record, uint64_t parts)
{
    if (!(parts & ~record->acknowledged))
        return;
    record->acknowledged |= parts;
    for (size_t i = 0; i < record->count; i++) {
        tl_sent_block sent = record->blocks[i];
        uint64_t needed = (UINT64_C(2) << sent.last_part) - (UINT64_C(1) << sent.first_part);
        if (needed & ~record->acknowledged)
            continue;
        tl_view *view = &feed->views[sent.index];
        feed->awaited -= !view->arrived && sent.index < feed->first_world;
        view->arrived = true;
        view->true_at = record->tick > view->true_at ? record->tick : view->true_at;
    }
}

void tl_feed_acknowledge(tl_feed *feed, uint64_t tick, uint64_t parts)
{
    for (uint64_t age = 1; age <= TL_HISTORY_LENGTH && age <= feed->sent_count; age++) {
        tl_sent_snapshot *record = &feed->sent[(feed->sent_count - age) % TL_HISTORY_LENGTH];
        if (record->tick == tick)
            acknowledge_parts(feed, record, parts);
        if (record->tick <= tick)
            return;
    }
}
