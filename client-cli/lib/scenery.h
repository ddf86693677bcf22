/* Chooses the bodies of a prediction's small world, and keeps what it takes to build them. */
#ifndef TL_CLIENT_SCENERY_H
#define TL_CLIENT_SCENERY_H

#include "mirror.h"
#include "model/excerpt.h"

enum {
    TL_MAX_FIXTURES = 48,   /* Static and kinematic bodies. */
    TL_MAX_BYSTANDERS = 16, /* Dynamic ones. */
    TL_MAX_PARTNERS = 24,   /* Those that anchor a joint or carry a point mass. */
    TL_MAX_CAST = TL_MAX_OWN_BODIES + TL_MAX_FIXTURES + TL_MAX_BYSTANDERS + TL_MAX_PARTNERS,
};

/* Zero is the start. */
typedef struct tl_scenery {
    struct tl_kept_mold *molds;
    size_t mold_count, mold_capacity;
    struct tl_kept_geometry *geometries;
    size_t geometry_count, geometry_capacity;
    uint64_t round;
} tl_scenery;

void tl_scenery_free(tl_scenery *scenery);

typedef struct tl_casting {
    const Tl__OwnState *own;
    uint64_t tick;  /* Of that state. */
    double seconds; /* For which it will be run. */
    Tl__Potential *const *potentials;
    size_t potential_count;
} tl_casting;

/* Lists the own bodies, and then what they may meet or be pulled by. Those whose geometry has yet to come are asked
 * for, and left out. No model of an earlier cast may be left. Returns how many there are. */
size_t tl_scenery_cast(tl_scenery *scenery, tl_client *client, const tl_casting *casting,
                       tl_excerpt_body cast[TL_MAX_CAST]);

/* Takes over a shape that it has asked for, which may be NULL. */
void tl_scenery_take_geometry(tl_scenery *scenery, uint64_t hash, Tl__Shape *shape);

#endif
