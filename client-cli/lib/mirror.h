/* The client's copy of the world. Slices and descriptions gather out of sight, until a tick is published. */
#ifndef TL_CLIENT_MIRROR_H
#define TL_CLIENT_MIRROR_H

#include "proto/map.h"
#include "thrustline/client.h"
#include "wire/encoding.h"

/* How many snapshots can be arriving at once. */
enum { TL_OPEN_SNAPSHOTS = 8 };

typedef struct tl_mirror_body {
    uint32_t id;
    Tl__Description *shown, *next; /* Either may be NULL. Descriptions and states race each other. */
    tl_kinematics state;
    bool has_state;
    uint64_t began;               /* The tick of the version that the state is from. */
    struct tl_mirror_block *home; /* NULL once it has left that block. It may yet turn up in another. */
    uint32_t slot;
    uint64_t true_at;    /* Of its state, while it has no home. */
    uint64_t departs_at; /* Or 0. */
    bool unsettled, listed;
    size_t index; /* Among all. */

    uint64_t since;         /* The first tick at which the state was true. */
    struct tl_track *track; /* The states before. NULL until it has moved, and unless the mirror keeps tracks. */
    uint64_t edition;       /* Tells the description on show from every other. */
    double reach;           /* Of that description, or 0 until a prediction has needed it. */
} tl_mirror_body;

typedef struct tl_mirror_block {
    tl_history history;
    uint64_t confirmed;   /* The last tick at which the version on show is known to have been true. */
    uint64_t departed_at; /* Slices from before this are of no use. */
    bool unsettled;
    tl_mirror_body *bodies[TL_BLOCK_SLOTS];
} tl_mirror_block;

typedef struct tl_mirror_list {
    void **items;
    size_t count, capacity;
} tl_mirror_list;

/* Zero, but for the first two fields, is an empty mirror. */
typedef struct tl_mirror {
    tl_precision precision;
    uint32_t last_awaited; /* Bodies with higher ids are not waited for, or a stream of spawns could hold up a join. */
    tl_mirror_list blocks; /* By number. NULL where nothing has come. */
    tl_mirror_list bodies;
    tl_map bodies_by_id;
    tl_mirror_list unsettled_blocks, unsettled_bodies; /* Those that have more to show than what is published. */
    uint64_t departures;                               /* The messages that have named blocks. */
    uint64_t last_departure;                           /* The tick of the last of them. */
    bool is_exact;                                     /* It has no blocks, and is given its states whole. */
    bool roster_stale;
    uint64_t editions;
    bool keeps_tracks;
    double rate;   /* Ticks a second. */
    double view;   /* The tick at which tracks are drawn. */
    bool withheld; /* Something else has yet to come before the first world is shown. */

    /* What is published: */
    bool whole; /* Latches when every awaited body has been there at once. Until then the mirror shows nothing. */
    uint64_t tick;
    uint64_t true_at;      /* No block lags further than this. */
    tl_mirror_list roster; /* Bodies, by id. */
} tl_mirror;

void tl_mirror_free(tl_mirror *mirror);

/* Takes over the message. */
void tl_mirror_describe(tl_mirror *mirror, Tl__Description *description);

void tl_mirror_depart(tl_mirror *mirror, const Tl__Departure *departure);

/* For an exact mirror. With a NULL state, the body is gone. */
void tl_mirror_put(tl_mirror *mirror, uint32_t id, const tl_kinematics *state);

/* NULL if nothing has come of the block. */
const tl_history *tl_mirror_history(const tl_mirror *mirror, uint32_t block);

void tl_mirror_add_slice(tl_mirror *mirror, const tl_slice *slice, uint64_t tick);

/* Shows each block's newest version as of `tick`. The caller knows that all the blocks were true at `true_at` or later.
 * Returns whether the mirror is whole. */
bool tl_mirror_publish(tl_mirror *mirror, uint64_t tick, uint64_t true_at);

/* When the body's state was last known to be true. */
uint64_t tl_mirror_true_at(const tl_mirror *mirror, const tl_mirror_body *body);

/* roster.c. Bodies count from 0 in the roster. A search that fails gives their number. */

void tl_mirror_list_roster(tl_mirror *mirror);
size_t tl_mirror_find_id(const tl_mirror *mirror, uint32_t id);
size_t tl_mirror_find_name(const tl_mirror *mirror, const char *name);
const Tl__Description *tl_mirror_description(const tl_mirror *mirror, size_t index);
bool tl_mirror_read(const tl_mirror *mirror, size_t index, tl_client_body *body);
void tl_mirror_put_state(tl_client_body *body, const tl_kinematics *state);

/* NULL if there is none. */
static inline tl_mirror_body *tl_mirror_body_at(const tl_mirror *mirror, size_t index)
{
    return index < mirror->roster.count ? mirror->roster.items[index] : NULL;
}

static inline void tl_mirror_list_add(tl_mirror_list *list, void *item)
{
    list->items = tl_reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = item;
}

#endif
