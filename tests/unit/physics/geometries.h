/* Short ways to make hulls, meshes and heightfields. */
#ifndef TL_TESTS_GEOMETRIES_H
#define TL_TESTS_GEOMETRIES_H

#include "worlds.h"

static inline tl_shape_def hull_of(const tl_vec3 *points, uint32_t count)
{
    tl_shape_def shape = tl_shape_def_default(TL_SHAPE_HULL);
    assert_ok(tl_hull_create(points, count, &shape.geometry));
    return shape;
}

static inline tl_shape_def brick(float x, float y, float z)
{
    tl_vec3 points[8];
    for (int i = 0; i < 8; i++)
        points[i] = (tl_vec3){(i & 1 ? x : -x) / 2, (i & 2 ? y : -y) / 2, (i & 4 ? z : -z) / 2};
    return hull_of(points, 8);
}

static inline tl_shape_def rock(uint64_t *seed)
{
    tl_vec3 points[16];
    for (int i = 0; i < 16; i++)
        points[i] = random_vector(seed, 0.45);
    return hull_of(points, 16);
}

static inline tl_shape_def random_convex(uint64_t *seed)
{
    return random_bits(seed) % 5 < 2 ? rock(seed) : random_shape(seed);
}

enum { LAND_SIDE = 41 };

/* 40 by 40 cells of 1 m around the origin, as either kind of surface. */
static inline tl_shape_def land(tl_shape_kind kind, float (*height)(float x, float z))
{
    float heights[LAND_SIDE * LAND_SIDE];
    tl_vec3 vertices[LAND_SIDE * LAND_SIDE];
    uint32_t indices[6 * LAND_SIDE * LAND_SIDE];
    const uint32_t steps[] = {0, LAND_SIDE, LAND_SIDE + 1, 0, LAND_SIDE + 1, 1};
    uint32_t count = 0;
    for (uint32_t i = 0; i < LAND_SIDE * LAND_SIDE; i++) {
        uint32_t column = i % LAND_SIDE;
        uint32_t row = i / LAND_SIDE;
        heights[i] = height((float)column - 20, (float)row - 20);
        vertices[i] = (tl_vec3){(float)column, heights[i], (float)row};
        for (int k = 0; k < 6 && column + 1 < LAND_SIDE && row + 1 < LAND_SIDE; k++)
            indices[count++] = i + steps[k];
    }
    tl_shape_def shape = tl_shape_def_default(kind);
    shape.position = (tl_vec3){-20, 0, -20};
    assert_ok(kind == TL_SHAPE_MESH
                  ? tl_mesh_create(vertices, LAND_SIDE * LAND_SIDE, indices, count / 3, &shape.geometry)
                  : tl_heightfield_create(heights, LAND_SIDE, LAND_SIDE, 1, &shape.geometry));
    return shape;
}

static inline float bumpy_bowl(float x, float z)
{
    return 0.02F * (x * x + z * z) + 0.3F * sinf(1.3F * x) * cosf(0.9F * z);
}

/* Adds a body that is the only owner of the shape's geometry. */
static inline tl_body_id give(tl_world *world, tl_shape_def shape, tl_body_def def)
{
    tl_body_id body = add(world, shape, def);
    tl_geometry_release(shape.geometry);
    return body;
}

#endif
