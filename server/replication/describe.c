#include "feed_state.h"

#include <math.h>

enum {
    BYTES_A_SECOND = 1 << 20,
    MAX_BURST = 24 << 10,
    MAX_BACKLOG = 96 << 10,
};

/* Shares the original's memory. The state travels in snapshots, and `user` is the scene's own business. */
static Tl__Body without_state(const Tl__Body *body)
{
    Tl__Body copy = *body;
    copy.n_position = copy.n_rotation = copy.n_velocity = copy.n_angular_velocity = 0;
    copy.user = NULL;
    return copy;
}

/* Sends as many of the block's descriptions as fit a datagram, and at least one. Returns their size. */
static size_t send_some(tl_feed *feed, uint32_t index)
{
    const tl_block *block = tl_frames_block(feed->frames, index);
    const tl_version *latest = tl_history_at(&block->history, UINT64_MAX);
    Tl__Body bodies[TL_BLOCK_SLOTS];
    Tl__Description descriptions[TL_BLOCK_SLOTS], *list[TL_BLOCK_SLOTS];
    size_t count = 0, size = 0;
    for (uint64_t *owed = &feed->views[index].undescribed; *owed; *owed &= *owed - 1) {
        uint32_t slot = (uint32_t)__builtin_ctzll(*owed);
        Tl__Description description = TL__DESCRIPTION__INIT;
        bodies[count] = without_state(block->descriptions[slot]);
        description.body = &bodies[count];
        TL_PUT(description, id, (uint32_t)latest->slots[slot].values[TL_SLOT_ID]);
        TL_PUT(description, block, index);
        TL_PUT(description, slot, slot);
        size_t grown = size + tl_nested_size(&description.base);
        if (count > 0 && grown > TL_MAX_PAYLOAD)
            break;
        size = grown;
        descriptions[count] = description;
        list[count] = &descriptions[count];
        count++;
    }

    Tl__Descriptions batch = TL__DESCRIPTIONS__INIT;
    batch.n_descriptions = count;
    batch.descriptions = list;
    TL_SEND_TO_CLIENT(&feed->link, TL_CHANNEL_DESCRIPTIONS, DESCRIPTIONS, descriptions, &batch);
    return size;
}

void tl_feed_describe(tl_feed *feed, double now)
{
    if (!feed->owes_descriptions)
        return;
    feed->allowance = fmin(feed->allowance + (now - feed->allowance_time) * BYTES_A_SECOND, MAX_BURST);
    feed->allowance_time = now;
    for (size_t i = 0; i < feed->pending_count; i++) {
        uint32_t index = feed->pending[i];
        while (feed->views[index].undescribed) {
            if (feed->allowance <= 0 || feed->link.backlog(feed->link.peer) > MAX_BACKLOG)
                return;
            feed->allowance -= (double)send_some(feed, index);
        }
    }
    feed->owes_descriptions = false;
}
