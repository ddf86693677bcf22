/* Divides the awake bodies into free ones and islands, and packs the islands into groups that are solved together.
 * A group is small enough to stay in a core's cache through all its substeps, unless one island alone is larger. */
#ifndef TL_SOLVE_PLAN_H
#define TL_SOLVE_PLAN_H

#include <thrustline/physics.h>

#include "math/array.h"
#include "solve/graph.h"

/* An island takes the usual substeps, times 2 to the power of a level below this. */
#define TL_LEVELS 7

typedef struct tl_island {
    uint32_t first_body, body_count;
    uint32_t link_count;
    uint32_t group;
    float lightest, heaviest;
    float load, past_load;
    uint8_t level;
    bool bouncy, jointed, untried;
    bool articulated; /* It has a mechanism. */
} tl_island;

/* Its islands all need the same work, so none's result depends on which others it is packed with. */
typedef struct tl_group {
    uint32_t first_body, body_count;
    uint32_t first_link, link_count;
    uint32_t substeps;
    bool bouncy, articulated;
} tl_group;

typedef struct tl_plan {
    tl_indices free_bodies;
    TL_ARRAY(tl_island) islands;
    TL_ARRAY(tl_group) groups;
    tl_indices bodies;       /* By group, and within that by island. */
    TL_ARRAY(tl_link) links; /* Copies: by group, and within that by body. */
} tl_plan;

void tl_plan_islands(tl_world *world);
void tl_plan_free(tl_plan *plan);

#endif
