/* Datagrams that travel beside the snapshots, out of the same budget. */
#include <math.h>

#include "feed_state.h"

static const double largest_share = 1.0 / 3; /* Of the budget. */

bool tl_feed_can_spare(const tl_feed *feed)
{
    return feed->budget.time >= feed->next_aside;
}

void tl_feed_send_aside(tl_feed *feed, const Tl__Snapshot *message)
{
    uint8_t data[TL_MAX_PAYLOAD];
    size_t size = tl__snapshot__pack(message, data);
    feed->link.send(feed->link.peer, TL_CHANNEL_STATE, data, size);
    feed->datagram_count++;
    double cost = tl_feed_cost(feed, size);
    feed->budget.tokens -= cost;
    feed->next_aside = fmax(feed->next_aside, feed->budget.time) + cost / (largest_share * feed->budget.rate);
}

uint64_t tl_feed_datagram_count(const tl_feed *feed)
{
    return feed->datagram_count;
}
