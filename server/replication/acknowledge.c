/* What was sent, and what the client says has come of it. */
#include "feed_state.h"

/* A datagram is lost if it is still missing when one this many snapshots later has been acknowledged. */
enum { REORDERING = 8 };

static void judge_up_to(tl_feed *feed, uint64_t count)
{
    for (; feed->judged_count < count; feed->judged_count++) {
        const tl_sent_snapshot *record = &feed->sent[feed->judged_count % TL_HISTORY_LENGTH];
        tl_budget_judge(&feed->budget, record->parts, (uint32_t)__builtin_popcount(record->unacknowledged));
    }
}

tl_sent_snapshot *tl_record_snapshot(tl_feed *feed)
{
    if (feed->sent_count >= TL_HISTORY_LENGTH)
        judge_up_to(feed, feed->sent_count - TL_HISTORY_LENGTH + 1);
    tl_sent_snapshot *record = &feed->sent[feed->sent_count++ % TL_HISTORY_LENGTH];
    record->tick = feed->tick;
    record->count = 0;
    return record;
}

static void confirm_blocks(tl_feed *feed, const tl_sent_snapshot *record)
{
    for (size_t i = 0; i < record->count; i++) {
        tl_sent_block sent = record->blocks[i];
        tl_view *view = &feed->views[sent.index];
        uint64_t needed = (UINT64_C(2) << sent.last_part) - (UINT64_C(1) << sent.first_part);
        if (needed & record->unacknowledged || !tl_set_has(&feed->wanted, sent.index) || record->tick < view->since)
            continue;
        feed->awaited -= view->awaited;
        view->awaited = false;
        tl_view_confirm(view, record->tick);
    }
}

static void acknowledge(tl_feed *feed, const Tl__Acknowledgment *acknowledgment)
{
    for (uint64_t age = 1; age <= TL_HISTORY_LENGTH && age <= feed->sent_count; age++) {
        uint64_t number = feed->sent_count - age;
        tl_sent_snapshot *record = &feed->sent[number % TL_HISTORY_LENGTH];
        if (record->tick == acknowledgment->tick && acknowledgment->parts & record->unacknowledged) {
            record->unacknowledged &= ~(uint32_t)acknowledgment->parts;
            feed->fresh |= UINT64_C(1) << number % TL_HISTORY_LENGTH;
            feed->heard_count = number >= feed->heard_count ? number + 1 : feed->heard_count;
        }
        if (record->tick <= acknowledgment->tick)
            return;
    }
}

/* Nothing that the client has is trusted any more. What was under way fails too, and starts no second resync. */
static void resync(tl_feed *feed)
{
    feed->must_resync = false;
    feed->last_resync = feed->tick;
    for (uint32_t block = 0; block < feed->view_count; block++) {
        tl_view *view = &feed->views[block];
        if (!tl_set_has(&feed->wanted, block))
            continue;
        tl_view_make_pending(feed, block);
        view->arrived = false;
        view->since = feed->tick + 1;
    }
}

void tl_feed_acknowledge(tl_feed *feed, Tl__Acknowledgment *const *acknowledgments, size_t count, uint64_t undecodable)
{
    for (size_t i = 0; i < count && i < TL_HISTORY_LENGTH; i++)
        acknowledge(feed, acknowledgments[i]);
    feed->must_resync |= undecodable > feed->last_resync && undecodable <= feed->tick;
}

void tl_apply_acknowledgments(tl_feed *feed)
{
    tl_each_slot (index, feed->fresh)
        confirm_blocks(feed, &feed->sent[index]);
    feed->fresh = 0;
    judge_up_to(feed, feed->heard_count > REORDERING ? feed->heard_count - REORDERING : 0);
    if (feed->must_resync)
        resync(feed);
}
