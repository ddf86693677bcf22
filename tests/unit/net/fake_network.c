#include "fake_network.h"

#include <stdlib.h>
#include <string.h>

#include "proto/memory.h"
#include "testing.h"

static bool chance(lane *way, double probability)
{
    return random_between(&way->seed, 0, 1) < probability;
}

static double arrival(lane *way)
{
    return *way->now + way->weather.delay + random_between(&way->seed, 0, way->weather.jitter);
}

static void enqueue(lane *way, double due, tl_channel channel, const uint8_t *data, size_t size)
{
    parcel **place = &way->queue;
    while (*place && (*place)->due <= due)
        place = &(*place)->next;
    parcel *copy = tl_allocate(1, sizeof *copy + size);
    *copy = (parcel){*place, due, channel, size};
    memcpy(copy->data, data, size);
    *place = copy;
}

static void send_message(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    lane *way = peer;
    way->bytes_sent += size;
    if (channel == TL_CHANNEL_STATE) {
        assert_at_most(size, TL_MAX_PAYLOAD + (way->is_sealed ? TL_MAX_OVERHEAD : 0));
        for (int copies = 1 + chance(way, way->weather.repeat); copies > 0; copies--)
            if (!way->cut && !chance(way, way->weather.loss))
                enqueue(way, arrival(way), channel, data, size);
        return;
    }
    double due = arrival(way);
    while (chance(way, way->weather.loss))
        due += 2 * (way->weather.delay + way->weather.jitter);
    way->last_due[channel] = fmax(due, way->last_due[channel]);
    way->backlogs[channel] += size;
    enqueue(way, way->last_due[channel], channel, data, size);
}

static size_t report_backlog(void *peer, tl_channel channel)
{
    return ((lane *)peer)->backlogs[channel];
}

static void close_lane(void *peer)
{
    ((lane *)peer)->closed = true;
}

tl_link lane_link(lane *way)
{
    return (tl_link){way, send_message, report_backlog, close_lane, 0};
}

parcel *lane_take(lane *way)
{
    parcel *first = way->queue;
    if (!first || first->due > *way->now || way->cut)
        return NULL;
    way->queue = first->next;
    way->backlogs[first->channel] -= first->channel == TL_CHANNEL_STATE ? 0 : first->size;
    return first;
}

void lane_clear(lane *way)
{
    while (way->queue) {
        parcel *first = way->queue;
        way->queue = first->next;
        free(first);
    }
}

void lane_cut(void *way)
{
    ((lane *)way)->closed = ((lane *)way)->was_cut = true;
}
