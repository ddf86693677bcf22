/* The bodies that the scout found: those that clients can drive, and what the decoding clients know between them. */
#ifndef TL_LOAD_ROSTER_H
#define TL_LOAD_ROSTER_H

#include "pattern.h"
#include "proto/memory.h"
#include "thrustline/client.h"

enum { TL_NEAREST = 32, TL_REMEMBERED_TICKS = 8 };

/* What any client has seen of a body that can move. */
typedef struct tl_sighting {
    uint32_t id;
    uint64_t tick; /* The newest at which one has, or 0. */
    double position[3];
    struct {
        uint64_t tick, digest;
    } states[TL_REMEMBERED_TICKS];
} tl_sighting;

/* Zero is empty. */
typedef struct tl_roster {
    tl_craft *craft; /* Those with thrusters come first. */
    size_t craft_count;
    tl_sighting *sightings; /* By id. */
    size_t sighting_count;
    tl_pool pool;
} tl_roster;

/* From a client that has the whole world. */
void tl_roster_fill(tl_roster *roster, const tl_client *client);

typedef enum tl_agreement { TL_UNCOMPARED, TL_AGREES, TL_DIFFERS } tl_agreement;

/* Notes a body of a mirror, and compares it with what was noted for the same tick. */
tl_agreement tl_roster_note(tl_roster *roster, const tl_client_body *body);

/* NULL if the roster lacks the body. */
tl_sighting *tl_roster_find(const tl_roster *roster, uint32_t id);

/* Lists the bodies nearest to `focus`, of those within `radius` that were seen after tick `since`. Returns how many. */
size_t tl_roster_nearest(const tl_roster *roster, const double focus[3], double radius, double since,
                         uint32_t ids[TL_NEAREST]);

#endif
