/* What bodies are made of. */
#ifndef THRUSTLINE_PHYSICS_SHAPES_H
#define THRUSTLINE_PHYSICS_SHAPES_H

#include <thrustline/physics/values.h>

TL_BEGIN_API

/* A hull, a mesh or a heightfield. It never changes, and any number of bodies, worlds and threads may share it. */
typedef struct tl_geometry tl_geometry;

#define TL_MAX_HULL_POINTS 1000000 /* That are given. */
#define TL_MAX_HULL_CORNERS 256    /* That the hull turns out to have. */
#define TL_MAX_TRIANGLES 16000000  /* Of a mesh. */
#define TL_MAX_SAMPLES 67200000    /* Of a heightfield: room for 8,193 by 8,193. */

/* The convex hull of the points. TL_DEGENERATE if they are flat, TL_INVALID past a limit. */
tl_status tl_hull_create(const tl_vec3 *points, uint32_t count, tl_geometry **hull);

/* Three indices for each triangle, which faces the side from which they run counter-clockwise. Triangles without area
 * are skipped, and vertices in one place are joined. TL_INVALID for an index out of range. */
tl_status tl_mesh_create(const tl_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                         uint32_t triangle_count, tl_geometry **mesh);

/* The first sample lies at the origin. Columns run along +x and rows along +z, at least two of each, and `heights` goes
 * row by row. Each cell splits along the diagonal from its lowest x and z to its highest. */
tl_status tl_heightfield_create(const float *heights, uint32_t columns, uint32_t rows, float spacing,
                                tl_geometry **heightfield);

/* Takes one more share, and returns its argument. */
tl_geometry *tl_geometry_share(tl_geometry *geometry);

/* Gives up the caller's share. Bodies hold their own. NULL is fine. */
void tl_geometry_release(tl_geometry *geometry);

typedef enum tl_shape_kind {
    TL_SHAPE_SPHERE,
    TL_SHAPE_CAPSULE,
    TL_SHAPE_BOX,
    TL_SHAPE_HULL,
    TL_SHAPE_MESH, /* These two belong to static or kinematic bodies, and cannot be sensors. */
    TL_SHAPE_HEIGHTFIELD,
} tl_shape_kind;

typedef struct tl_shape_def {
    tl_shape_kind kind;
    float radius;     /* Of a sphere or a capsule. */
    float length;     /* Of a capsule: between the centers of its caps, along y. May be 0. */
    tl_vec3 size;     /* Of a box: the full edge lengths. */
    tl_vec3 position; /* In the body's frame. */
    tl_quat rotation;
    float density;         /* kg/m^3, above 0 */
    float friction;        /* 0 or more. A pair uses the geometric mean. */
    float restitution;     /* 0 to 1. A pair uses the larger. */
    bool sensor;           /* It has no mass and pushes nothing, but reports the bodies that overlap it. */
    tl_geometry *geometry; /* Of a hull, a mesh or a heightfield. */
    uint64_t reserved[4];
} tl_shape_def;

/* At the body's origin, with density 1000, friction 0.6 and no restitution. The dimensions are left to the caller. */
tl_shape_def tl_shape_def_default(tl_shape_kind kind);

TL_END_API

#endif
