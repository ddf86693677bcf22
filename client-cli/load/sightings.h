/* What the decoding clients of one room know between them. */
#ifndef TL_LOAD_SIGHTINGS_H
#define TL_LOAD_SIGHTINGS_H

#include "proto/map.h"
#include "thrustline/client.h"

enum { TL_NEAREST = 32, TL_REMEMBERED_TICKS = 8 };

/* What any client has seen of a body that can move. */
typedef struct tl_sighting {
    uint32_t id;
    uint64_t tick; /* The newest at which one has. */
    double position[3];
    struct {
        uint64_t tick, digest;
    } states[TL_REMEMBERED_TICKS];
} tl_sighting;

/* Zero is empty. */
typedef struct tl_sightings {
    tl_sighting *items;
    size_t count, capacity;
    tl_map places; /* Among the items, by id. */
} tl_sightings;

void tl_sightings_free(tl_sightings *all);

typedef enum tl_agreement { TL_UNCOMPARED, TL_AGREES, TL_DIFFERS } tl_agreement;

/* Notes a body of a mirror, and compares it with what was noted for the same tick. */
tl_agreement tl_sightings_note(tl_sightings *all, const tl_client_body *body);

/* NULL if nobody has seen the body, or not for a long time. */
tl_sighting *tl_sightings_find(const tl_sightings *all, uint32_t id);

/* Lists the bodies nearest to `focus`, of those within `radius` that were seen after tick `since`. Returns how many. */
size_t tl_sightings_nearest(const tl_sightings *all, const double focus[3], double radius, double since,
                            uint32_t ids[TL_NEAREST]);

#endif
