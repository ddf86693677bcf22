/* Tells a client what the bodies in its interest are, and when they leave it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "feed_state.h"

/* Of ServerMessage.descriptions: its field number, and the wire type of what has a length. */
enum { DESCRIPTIONS_TAG = 5 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED };

enum { DEPARTURES_A_MESSAGE = 200, COMPARED_BLOCKS = 32 };

/* Of a client's budget. */
static const double share_while_joining = 0.7, usual_share = 0.3;

/* A message may run this far ahead of the pace. Each costs a confirmation, so a trickle of small ones is dear. */
static const double advance_seconds = 0.06;

/* Departures */

static void dismiss_member(tl_feed *feed, uint32_t member)
{
    if (!tl_set_has(&feed->described, member))
        return;
    tl_numbers_add(&feed->departed_bodies, feed->frames->members[member].id);
    tl_set_put(&feed->described, member, false);
    tl_set_put(&feed->current, member, false);
}

void tl_dismiss_block(tl_feed *feed, uint32_t block)
{
    tl_numbers_add(&feed->departed_blocks, block);
    tl_each_slot (slot, feed->frames->outlines[block].occupied)
        dismiss_member(feed, feed->frames->blocks[block].members[slot]);
}

static void send_reliably(tl_feed *feed, const uint8_t *data, size_t size)
{
    feed->link.send(feed->link.peer, TL_CHANNEL_DESCRIPTIONS, data, size);
    if (feed->is_limited)
        feed->budget.tokens -= tl_feed_cost(feed, size);
}

static size_t take_some(tl_numbers *list, uint32_t **items)
{
    size_t count = list->count < DEPARTURES_A_MESSAGE ? list->count : DEPARTURES_A_MESSAGE;
    list->count -= count;
    *items = count ? list->items + list->count : NULL;
    return count;
}

void tl_send_departures(tl_feed *feed)
{
    while (feed->departed_bodies.count + feed->departed_blocks.count > 0) {
        Tl__Departure departure = TL__DEPARTURE__INIT;
        TL_PUT(departure, tick, feed->tick);
        departure.n_bodies = take_some(&feed->departed_bodies, &departure.bodies);
        departure.n_blocks = take_some(&feed->departed_blocks, &departure.blocks);
        feed->departures += departure.n_blocks > 0;
        Tl__ServerMessage message = TL__SERVER_MESSAGE__INIT;
        message.kind_case = TL__SERVER_MESSAGE__KIND_DEPARTURE;
        message.departure = &departure;
        ProtobufCBinaryData packed = tl_pack(&message.base);
        send_reliably(feed, packed.data, packed.len);
        free(packed.data);
    }
}

/* Descriptions */

void tl_owe_descriptions(tl_feed *feed, uint32_t block)
{
    if (!feed->views[block].owing)
        tl_numbers_add(&feed->owing, block);
    feed->views[block].owing = true;
}

void tl_follow_member(tl_feed *feed, uint32_t index)
{
    const tl_member *member = &feed->frames->members[index];
    if (member->redescribed)
        tl_set_put(&feed->current, index, false);
    if (member->removed || !tl_set_has(&feed->wanted, member->block))
        dismiss_member(feed, index);
    else if (!tl_set_has(&feed->current, index))
        tl_owe_descriptions(feed, member->block);
}

/* The entries are packed already, so this writes the ServerMessage around them by hand. */
static void send_entries(tl_feed *feed, const tl_entry *const *entries, size_t count, size_t size)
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
    send_reliably(feed, message, (size_t)(end - message));
    free(message);
}

static uint64_t owed_slots(const tl_feed *feed, uint32_t block)
{
    uint64_t owed = 0;
    tl_each_slot (slot, tl_set_has(&feed->wanted, block) ? feed->frames->outlines[block].occupied : 0)
        owed |= (uint64_t)!tl_set_has(&feed->current, feed->frames->blocks[block].members[slot]) << slot;
    return owed;
}

/* Under a budget, a block may cross the rim before all of it has been described. */
static uint32_t next_slot(const tl_feed *feed, uint32_t block, uint64_t owed)
{
    uint32_t nearest = (uint32_t)__builtin_ctzll(owed);
    double least = INFINITY;
    tl_each_slot (slot, feed->radius > 0 && feed->is_limited ? owed : 0) {
        double squared = tl_squared_distance_to_member(feed, feed->frames->blocks[block].members[slot]);
        nearest = squared < least ? (uint32_t)slot : nearest;
        least = squared < least ? squared : least;
    }
    return nearest;
}

/* Sends as many of a block's descriptions as fit a datagram and the pace, and at least one. False if more are owed. */
static bool send_some(tl_feed *feed, uint32_t block)
{
    const tl_entry *entries[TL_BLOCK_SLOTS];
    size_t count = 0, size = 0;
    double allowance = feed->description_pace.allowance + advance_seconds * feed->description_pace.rate;
    uint64_t owed = owed_slots(feed, block);
    while (owed) {
        uint32_t slot = next_slot(feed, block, owed), member = feed->frames->blocks[block].members[slot];
        const tl_entry *entry = feed->frames->members[member].description;
        if (count > 0 && (size + entry->packed.len > TL_MAX_PAYLOAD || (double)size >= allowance))
            break;
        tl_set_put(&feed->described, member, true);
        tl_set_put(&feed->current, member, true);
        size += entry->packed.len;
        entries[count++] = entry;
        owed &= ~(UINT64_C(1) << slot);
    }
    feed->views[block].strange &= feed->awaited > 0;
    if (count > 0)
        send_entries(feed, entries, count, size);
    feed->description_pace.allowance -= (double)size;
    return owed == 0;
}

static void put_nearest_first(tl_feed *feed, size_t first)
{
    uint32_t *blocks = feed->owing.items;
    size_t nearest = first;
    for (size_t i = first + 1; i < feed->owing.count && i < first + COMPARED_BLOCKS; i++)
        nearest = feed->views[blocks[i]].weight > feed->views[blocks[nearest]].weight ? i : nearest;
    uint32_t block = blocks[nearest];
    blocks[nearest] = blocks[first];
    blocks[first] = block;
}

void tl_feed_describe(tl_feed *feed, double now)
{
    if (feed->owing.count == 0)
        return;
    double share = feed->awaited > 0 ? share_while_joining : usual_share;
    tl_pace_limit(&feed->description_pace, feed->is_limited ? share * feed->budget.rate : 0);
    size_t done = 0;
    while (done < feed->owing.count && tl_pace_allows(&feed->description_pace, &feed->link, now)) {
        put_nearest_first(feed, done);
        if (send_some(feed, feed->owing.items[done]))
            feed->views[feed->owing.items[done++]].owing = false;
    }
    feed->owing.count -= done;
    memmove(feed->owing.items, feed->owing.items + done, feed->owing.count * sizeof *feed->owing.items);
}
