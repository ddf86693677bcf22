#include "feed_state.h"

#include <stdlib.h>
#include <string.h>

/* Of ServerMessage.descriptions: its field number, and the wire type of what has a length. */
enum { DESCRIPTIONS_TAG = 5 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED };

/* The entries are packed already, so this writes the ServerMessage around them by hand. */
static void send_entries(const tl_link *link, const tl_entry *const *entries, size_t count, size_t size)
{
    uint8_t *message = tl_allocate(1 + tl_varint_size(size) + size, 1), *end = message;
    *end++ = DESCRIPTIONS_TAG;
    for (; size >= 0x80; size >>= 7)
        *end++ = (uint8_t)(size | 0x80);
    *end++ = (uint8_t)size;
    for (size_t i = 0; i < count; i++) {
        memcpy(end, entries[i]->packed.data, entries[i]->packed.len);
        end += entries[i]->packed.len;
    }
    link->send(link->peer, TL_CHANNEL_DESCRIPTIONS, message, (size_t)(end - message));
    free(message);
}

/* Sends as many of the block's descriptions as fit a datagram, and at least one. Returns their size. */
static size_t send_some(tl_feed *feed, uint32_t index)
{
    const tl_block *block = tl_frames_block(feed->frames, index);
    const tl_entry *entries[TL_BLOCK_SLOTS];
    size_t count = 0, size = 0;
    for (uint64_t *owed = &feed->views[index].undescribed; *owed; *owed &= *owed - 1) {
        const tl_entry *entry = block->descriptions[__builtin_ctzll(*owed)];
        if (count > 0 && size + entry->packed.len > TL_MAX_PAYLOAD)
            break;
        size += entry->packed.len;
        entries[count++] = entry;
    }
    send_entries(&feed->link, entries, count, size);
    return size;
}

void tl_feed_describe(tl_feed *feed, double now)
{
    if (!feed->owes_descriptions)
        return;
    for (size_t i = 0; i < feed->pending_count; i++) {
        uint32_t index = feed->pending[i];
        while (feed->views[index].undescribed) {
            if (!tl_pace_allows(&feed->description_pace, &feed->link, now))
                return;
            feed->description_pace.allowance -= (double)send_some(feed, index);
        }
    }
    feed->owes_descriptions = false;
}
