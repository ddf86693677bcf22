#include "venue.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void forget_world(tl_venue *venue)
{
    venue->newest_tick = 0;
    venue->offsets[0] = venue->offsets[1] = -INFINITY;
    tl_roster_free(&venue->roster);
    tl_sightings_free(&venue->sightings);
}

void tl_venue_open(tl_venues *all, tl_venue *venue, const char *room)
{
    free(venue->room);
    venue->room = room ? strdup(room) : NULL;
    venue->state = TL_VENUE_OPEN;
    venue->epoch = 0;
    all->wanted--;
    forget_world(venue);
}

void tl_venues_init(tl_venues *all, const tl_load_options *options)
{
    uint32_t count = (uint32_t)fmax(1, fmin(options->rooms, options->clients));
    *all = (tl_venues){.items = tl_allocate(count, sizeof *all->items),
                       .count = count,
                       .clients = options->clients,
                       .renews = options->rooms > 0,
                       .wanted = count};
    if (!all->renews)
        tl_venue_open(all, all->items, options->caller.room);
}

void tl_venues_free(tl_venues *all)
{
    for (uint32_t i = 0; i < all->count; i++) {
        forget_world(&all->items[i]);
        free(all->items[i].room);
    }
    free(all->items);
}

uint32_t tl_venues_of_client(const tl_venues *all, uint32_t client)
{
    return client * all->count / all->clients;
}

uint32_t tl_venues_first_client(const tl_venues *all, uint32_t venue)
{
    return (venue * all->clients + all->count - 1) / all->count;
}

bool tl_venue_note_end(tl_venues *all, tl_venue *venue, uint32_t generation, const tl_client_event *last)
{
    if (last->cause != TL_CLIENT_ROOM_ENDED && last->cause != TL_CLIENT_NO_SUCH_ROOM)
        return false;
    if (generation != venue->generation || venue->state != TL_VENUE_OPEN)
        return true;
    bool finished = last->ending && strcmp(last->ending->cause, "finished") == 0;
    venue->generation++;
    all->finished += finished;
    if (finished && all->renews) {
        venue->state = TL_VENUE_WANTED;
        all->wanted++;
        return true;
    }
    venue->state = finished ? TL_VENUE_DONE : TL_VENUE_LOST;
    all->over++;
    all->lost += !finished;
    tl_fail(&all->last_words, "%s", last->text);
    return true;
}

bool tl_venue_follow(tl_venue *venue, uint32_t generation, uint32_t epoch)
{
    if (generation == venue->generation && epoch > venue->epoch) {
        venue->epoch = epoch;
        forget_world(venue);
    }
    return generation == venue->generation && epoch == venue->epoch;
}

/* A snapshot can be delayed but never hurried, so the earliest of late is the best guide. Forgetting the older ones
 * follows a server that has dropped ticks, and a clock that drifts. */
void tl_venue_keep_time(tl_venue *venue, uint64_t tick, double rate, double time)
{
    if (tick <= venue->newest_tick)
        return;
    venue->ticks_seen += venue->newest_tick ? tick - venue->newest_tick : 0;
    venue->newest_tick = tick;
    venue->ticked_at = time;
    if (time >= venue->next_offset) {
        venue->offsets[1] = venue->offsets[0];
        venue->offsets[0] = -INFINITY;
        venue->next_offset = time + 1;
    }
    venue->offsets[0] = fmax(venue->offsets[0], (double)tick - time * rate);
}

double tl_venue_present(const tl_venue *venue, double rate, double now)
{
    return now * rate + fmax(venue->offsets[0], venue->offsets[1]);
}
