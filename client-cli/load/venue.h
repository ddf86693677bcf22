/* Where some of the clients play: one room, and after its game has finished, the next. */
#ifndef TL_LOAD_VENUE_H
#define TL_LOAD_VENUE_H

#include "load/load.h"
#include "roster.h"
#include "sightings.h"

typedef enum tl_venue_state {
    TL_VENUE_WANTED, /* It has yet to be created. */
    TL_VENUE_OPEN,
    TL_VENUE_DONE, /* It has finished or was closed, and none takes its place. */
    TL_VENUE_LOST,
} tl_venue_state;

typedef struct tl_venue {
    tl_venue_state state;
    char *room;              /* NULL for the default one. */
    uint32_t generation;     /* Rises as a room ends. */
    uint32_t epoch;          /* The newest that any client has had. */
    tl_client_input request; /* The usher's, while it has no response. */

    uint64_t ticks_seen; /* In all its rooms. */
    uint64_t newest_tick;
    double ticked_at;
    double offsets[2], next_offset; /* The most of `tick - time * rate`, in this second and in the one before. */

    size_t spares_taken; /* Of the craft that were given to no client at first. */
    tl_roster roster;    /* What seated clients have been told of. */
    tl_sightings sightings;
    const struct tl_bot *eyes; /* The last to have decoded its world, or NULL. */
} tl_venue;

typedef struct tl_venues {
    tl_venue *items;
    uint32_t count, clients;
    bool renews; /* A room whose game has finished is replaced. */
    uint32_t wanted, over, lost;
    uint64_t finished;
    tl_error last_words; /* Of the last that came to be over. */
} tl_venues;

void tl_venues_init(tl_venues *all, const tl_load_options *options);
void tl_venues_free(tl_venues *all);

/* Each has a run of clients, which count from 0. */
uint32_t tl_venues_of_client(const tl_venues *all, uint32_t client);
uint32_t tl_venues_first_client(const tl_venues *all, uint32_t venue);

void tl_venue_open(tl_venues *all, tl_venue *venue, const char *room);

/* Takes the last event of a client that had dialed that generation. Returns whether it tells of the room's end. */
bool tl_venue_note_end(tl_venues *all, tl_venue *venue, uint32_t generation, const tl_client_event *last);

/* Whether a client in this epoch has the world that the venue knows. A newer epoch makes it forget the old one. */
bool tl_venue_follow(tl_venue *venue, uint32_t generation, uint32_t epoch);

/* A snapshot of this tick has come, and would have at `time` but for the simulated delay. */
void tl_venue_keep_time(tl_venue *venue, uint64_t tick, double rate, double time);

/* The tick, with its fraction, that a snapshot would show if it arrived now and had met no delay. */
double tl_venue_present(const tl_venue *venue, double rate, double now);

#endif
