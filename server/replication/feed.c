/* Follows the frames. */
#include <stdlib.h>

#include "feed_state.h"

tl_feed *tl_feed_create(tl_frames *frames, tl_link link, const tl_feed_options *options)
{
    tl_feed *feed = tl_allocate(1, sizeof *feed);
    feed->frames = frames;
    frames->feed_count++;
    feed->link = link;
    feed->options = *options;
    feed->groups = UINT32_MAX;
    feed->description_pace = tl_pace_make(TL_CHANNEL_DESCRIPTIONS);
    tl_feed_set_interest(feed, &(Tl__Interest)TL__INTEREST__INIT);
    return feed;
}

void tl_feed_destroy(tl_feed *feed)
{
    if (!feed)
        return;
    feed->frames->feed_count--;
    for (size_t i = 0; i < TL_HISTORY_LENGTH; i++)
        free(feed->sent[i].blocks);
    void *arrays[] = {feed->views,
                      feed->pending.items,
                      feed->candidates,
                      feed->described.words,
                      feed->current.words,
                      feed->wanted.words,
                      feed->pending_set.words,
                      feed->owing.items,
                      feed->departed_bodies.items,
                      feed->departed_blocks.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    free(feed);
}

void tl_view_confirm(tl_view *view, uint64_t tick)
{
    if (!view->arrived) {
        view->earlier = 0;
    } else if (tick > view->true_at) {
        uint64_t shift = tick - view->true_at;
        view->earlier = shift > 64 ? 0 : (view->earlier << 1 | 1) << (shift - 1);
    } else {
        view->earlier |= view->true_at - tick - 1 < 64 ? UINT64_C(1) << (view->true_at - tick - 1) : 0;
        return;
    }
    view->true_at = tick;
    view->arrived = true;
}

void tl_view_make_pending(tl_feed *feed, uint32_t block)
{
    tl_view *view = &feed->views[block];
    if (tl_set_has(&feed->pending_set, block))
        return;
    if (view->arrived)
        tl_view_confirm(view, feed->tick);
    tl_set_put(&feed->pending_set, block, true);
    view->last_sent = (uint32_t)feed->frames->count - 1;
    tl_numbers_add(&feed->pending, block);
}

static bool is_strange(const tl_feed *feed, uint32_t block)
{
    tl_each_slot (slot, feed->frames->outlines[block].occupied)
        if (tl_set_has(&feed->described, feed->frames->blocks[block].members[slot]))
            return false;
    return true;
}

void tl_view_want(tl_feed *feed, uint32_t block)
{
    tl_view *view = &feed->views[block];
    view->strange = is_strange(feed, block);
    tl_set_put(&feed->wanted, block, true);
    view->since = feed->frames->tick;
    view->true_at = feed->tick;
    view->awaited = feed->tick == 0;
    feed->awaited += view->awaited;
    tl_view_make_pending(feed, block);
    tl_owe_descriptions(feed, block);
}

void tl_view_drop(tl_feed *feed, uint32_t block)
{
    tl_view *view = &feed->views[block];
    feed->awaited -= view->awaited;
    tl_set_put(&feed->wanted, block, false);
    view->arrived = view->awaited = false;
    tl_dismiss_block(feed, block);
}

/* Until this runs, a block that the client has caught up with stays in the queue. */
static void retire_acknowledged(tl_feed *feed)
{
    size_t kept = 0;
    feed->oldest_baseline = feed->tick;
    for (size_t i = 0; i < feed->pending.count; i++) {
        uint32_t block = feed->pending.items[i];
        tl_view *view = &feed->views[block];
        if (!tl_set_has(&feed->wanted, block) ||
            (view->arrived && view->true_at >= feed->frames->outlines[block].tick)) {
            tl_set_put(&feed->pending_set, block, false);
            continue;
        }
        feed->pending.items[kept++] = block;
        if (view->arrived && view->true_at < feed->oldest_baseline)
            feed->oldest_baseline = view->true_at;
    }
    feed->pending.count = kept;
}

static void follow_members(tl_feed *feed)
{
    const tl_frames *frames = feed->frames;
    for (size_t i = 0; i < frames->settled.count; i++)
        tl_each_slot (bit, frames->settled.words[i])
            tl_review_block(feed, (uint32_t)(64 * i + bit));
    for (size_t i = 0; i < frames->stirred.count; i++)
        tl_follow_member(feed, frames->stirred.items[i]);
}

void tl_feed_follow(tl_feed *feed)
{
    const tl_frames *frames = feed->frames;
    feed->views = tl_reserve(feed->views, &feed->view_capacity, frames->block_count, sizeof *feed->views);
    while (feed->view_count < frames->block_count)
        feed->views[feed->view_count++] = (tl_view){0};
    tl_apply_acknowledgments(feed);
    tl_review_interest(feed);
    follow_members(feed);
    for (size_t i = 0; i < frames->changed_set.count && i < feed->wanted.count; i++)
        tl_each_slot (bit, frames->changed_set.words[i] & feed->wanted.words[i])
            tl_view_make_pending(feed, (uint32_t)(64 * i + bit));
    retire_acknowledged(feed);
    feed->tick = frames->tick;
    tl_send_departures(feed);
}

static inline __attribute__((always_inline)) void prefetch_lists(const tl_feed *feed)
{
    const void *parts[] = {&feed->sent[feed->sent_count % TL_HISTORY_LENGTH],
                           &feed->sent[feed->judged_count % TL_HISTORY_LENGTH],
                           feed->wanted.words,
                           feed->pending_set.words,
                           feed->pending.items,
                           feed->candidates,
                           feed->current.words,
                           feed->described.words};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        __builtin_prefetch(parts[i]);
    tl_each_slot (index, feed->fresh)
        __builtin_prefetch(&feed->sent[index]);
}

void tl_feed_prefetch(const tl_feed *feed, size_t turns_ahead)
{
    if (turns_ahead == 3) {
        for (size_t at = 0; at < offsetof(tl_feed, sent); at += 64)
            __builtin_prefetch((const char *)feed + at);
    } else if (turns_ahead == 2) {
        prefetch_lists(feed);
    } else {
        __builtin_prefetch(feed->sent[feed->sent_count % TL_HISTORY_LENGTH].blocks);
        tl_each_slot (index, feed->fresh)
            __builtin_prefetch(feed->sent[index].blocks);
        for (size_t i = 0; i < feed->pending.count && i < 32; i++)
            __builtin_prefetch(&feed->views[feed->pending.items[i]]);
    }
}

bool tl_feed_has_news(const tl_feed *feed)
{
    return feed->pending.count > 0;
}

bool tl_feed_is_choosy(const tl_feed *feed)
{
    return feed->radius > 0 || (feed->lagged && feed->awaited == 0 && feed->focus_count > 0);
}

uint64_t tl_feed_oldest_baseline(const tl_feed *feed)
{
    return feed->oldest_baseline;
}
