/* The bodies that clients can drive. */
#ifndef TL_LOAD_ROSTER_H
#define TL_LOAD_ROSTER_H

#include "pattern.h"
#include "proto/map.h"
#include "proto/memory.h"
#include "thrustline/client.h"

/* Zero is empty. It is either filled at once, or learns as bodies are described. */
typedef struct tl_roster {
    tl_craft *craft; /* Those with thrusters come first. */
    size_t craft_count;
    uint32_t last_id; /* Of all the bodies that there were. */
    tl_map described;
    tl_pool pool;
} tl_roster;

/* From a client that has the whole world. */
void tl_roster_fill(tl_roster *roster, const tl_client *client);

/* The second is NULL unless the first was told of the body, and it can be driven. */
void tl_roster_learn(tl_roster *roster, const Tl__Description *description);
const tl_craft *tl_roster_find(const tl_roster *roster, uint32_t id);

/* Leaves it empty. */
void tl_roster_free(tl_roster *roster);

#endif
