/* A scene often spells one hull out for many bodies. Built once, it loads sooner and stays in the cache. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "plan.h"
#include "proto/memory.h"
#include "proto/names.h"

typedef struct known_hulls {
    tl_names by_digest; /* Counted from 1. */
    tl_geometry **items;
    size_t count, capacity;
    tl_pool digests;
} known_hulls;

/* NULL for a bad shape, which planning will meet again and explain. */
static tl_geometry *hull_for(known_hulls *known, const Tl__Shape *shape)
{
    const Tl__Points *points = shape->hull->points;
    XXH128_hash_t hash = XXH3_128bits(points->xyz, points->n_xyz * sizeof *points->xyz);
    char digest[33];
    (void)snprintf(digest, sizeof digest, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    uint32_t number = tl_names_find(&known->by_digest, digest);
    if (number > 0)
        return tl_geometry_share(known->items[number - 1]);
    tl_geometry *built = NULL;
    if (!tl_plan_shape(shape, &built, &(tl_shape_def){0}, &(tl_error){0})) {
        tl_geometry_release(built);
        return NULL;
    }
    known->items = tl_reserve(known->items, &known->capacity, known->count + 1, sizeof(tl_geometry *));
    known->items[known->count++] = built;
    tl_names_put(&known->by_digest, tl_pool_copy_text(&known->digests, digest, sizeof digest - 1),
                 (uint32_t)known->count);
    return built;
}

static bool give_hulls(known_hulls *known, tl_source *source)
{
    for (size_t i = 0; i < source->body->n_shapes; i++) {
        const Tl__Shape *shape = source->body->shapes[i];
        if (shape->kind_case != TL__SHAPE__KIND_HULL || !shape->hull->points)
            continue;
        if (!source->geometry)
            source->geometry = tl_allocate(source->body->n_shapes, sizeof(tl_geometry *));
        source->geometry[i] = hull_for(known, shape);
        if (!source->geometry[i])
            return false;
    }
    return true;
}

void tl_share_hulls(tl_source *sources, size_t count)
{
    known_hulls known = {0};
    for (size_t i = 0; i < count && give_hulls(&known, &sources[i]);)
        i++;
    tl_names_free(&known.by_digest);
    tl_pool_free(&known.digests);
    free(known.items);
}
