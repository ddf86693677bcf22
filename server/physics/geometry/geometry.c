#include "geometry/geometry.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "math/sort.h"

tl_geometry *tl_geometry_allocate(tl_shape_kind kind, size_t bytes)
{
    tl_geometry *geometry = tl_allocate_aligned(sizeof *geometry + bytes);
    geometry->kind = kind;
    atomic_init(&geometry->shares, 1);
    return geometry;
}

tl_geometry *tl_geometry_share(tl_geometry *geometry)
{
    atomic_fetch_add(&geometry->shares, 1);
    return geometry;
}

void tl_geometry_release(tl_geometry *geometry)
{
    if (!geometry || atomic_fetch_sub(&geometry->shares, 1) > 1)
        return;
    if (geometry->kind == TL_SHAPE_MESH)
        tl_tree_free(&geometry->mesh.tree);
    free(geometry);
}

void tl_geometry_digest(tl_geometry *geometry, const void *bytes, size_t count)
{
    geometry->hash = XXH3_64bits_withSeed(bytes, count, geometry->hash);
}

bool tl_bound_points(const tl_vec3 *points, uint32_t count, tl_box *bounds)
{
    *bounds = TL_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) {
        if (!tl_within(points[i], TL_MAX_LENGTH))
            return false;
        *bounds = tl_box_union(*bounds, (tl_box){points[i], points[i]});
    }
    return true;
}

/* The same for 0 and -0. */
static uint64_t bits_of(float value)
{
    uint32_t bits = 0;
    value += 0.0F;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

uint32_t tl_number_places(const tl_vec3 *points, uint32_t count, uint32_t *numbers)
{
    tl_keyed_array order = {0};
    for (uint32_t i = 0; i < count; i++)
        *tl_array_add(&order) = (tl_keyed){.key = bits_of(points[i].z), .index = i};
    tl_sort_keyed(&order);
    tl_array_each (item, &order)
        item->key = bits_of(points[item->index].x) << 32 | bits_of(points[item->index].y);
    tl_sort_keyed(&order);

    uint32_t places = 0;
    tl_array_each (item, &order) {
        places += places == 0 || item->key != item[-1].key || points[item->index].z != points[item[-1].index].z;
        numbers[item->index] = places - 1;
    }
    tl_array_free(&order);
    return places;
}
