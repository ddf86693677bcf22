/* What a world keeps for all its craft. */
#ifndef TL_CRAFT_FLEET_H
#define TL_CRAFT_FLEET_H

#include "math/sort.h"

typedef struct tl_fleet {
    tl_indices members;    /* Bodies with fuel to burn or with springs. A step visits no other craft. */
    tl_keyed_array active; /* Those of them that were awake as the step began, by index. */
    tl_indices riders;     /* By body, how many craft have a spring on it. Zero outside tl_push_springs. */
    tl_indices spare_drags;
} tl_fleet;

void tl_fleet_free(tl_fleet *fleet);

#endif
