/* A scene often gives one hull or mesh to many bodies. Built once, it loads sooner and stays in the cache. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "plan.h"
#include "proto/memory.h"
#include "proto/names.h"

typedef struct known_geometries {
    tl_names by_digest; /* Counted from 1. */
    tl_geometry **items;
    size_t count, capacity;
    tl_pool digests;
} known_geometries;

static void add_points(XXH3_state_t *state, const Tl__Points *points)
{
    size_t count = points ? points->n_xyz : 0;
    XXH3_128bits_update(state, &count, sizeof count);
    if (points)
        XXH3_128bits_update(state, points->xyz, count * sizeof *points->xyz);
}

static XXH128_hash_t hash_of(const Tl__Shape *shape)
{
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    XXH3_128bits_update(&state, &shape->kind_case, sizeof shape->kind_case);
    if (shape->kind_case == TL__SHAPE__KIND_HULL) {
        add_points(&state, shape->hull->points);
    } else if (shape->kind_case == TL__SHAPE__KIND_MESH) {
        add_points(&state, shape->mesh->vertices);
        XXH3_128bits_update(&state, shape->mesh->indices, shape->mesh->n_indices * sizeof *shape->mesh->indices);
    } else {
        const Tl__Heightfield *field = shape->heightfield;
        const double layout[] = {field->columns, field->rows, field->spacing};
        XXH3_128bits_update(&state, layout, sizeof layout);
        XXH3_128bits_update(&state, field->heights, field->n_heights * sizeof *field->heights);
    }
    return XXH3_128bits_digest(&state);
}

/* NULL for a bad shape, which planning will meet again and explain. */
static tl_geometry *geometry_for(known_geometries *known, const Tl__Shape *shape)
{
    XXH128_hash_t hash = hash_of(shape);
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

static bool give_geometry(known_geometries *known, tl_source *source)
{
    for (size_t i = 0; i < source->body->n_shapes; i++) {
        const Tl__Shape *shape = source->body->shapes[i];
        if (shape->kind_case != TL__SHAPE__KIND_HULL && !tl_is_surface(shape))
            continue;
        if (!source->geometry)
            source->geometry = tl_allocate(source->body->n_shapes, sizeof(tl_geometry *));
        source->geometry[i] = geometry_for(known, shape);
        if (!source->geometry[i])
            return false;
    }
    return true;
}

void tl_share_geometry(tl_source *sources, size_t count)
{
    known_geometries known = {0};
    for (size_t i = 0; i < count && give_geometry(&known, &sources[i]);)
        i++;
    tl_names_free(&known.by_digest);
    tl_pool_free(&known.digests);
    free(known.items);
}
