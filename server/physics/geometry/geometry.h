/* The inside of hulls, meshes and heightfields. */
#ifndef TL_GEOMETRY_GEOMETRY_H
#define TL_GEOMETRY_GEOMETRY_H

#include <stdatomic.h>

#include "collide/tree.h"
#include "geometry/polytope.h"
#include "math/matrix.h"

/* Its corners are stored from its centroid. */
typedef struct tl_hull {
    tl_polytope polytope;
    tl_vec3 centroid; /* Among the points that it was made from. */
    float inner_radius, outer_radius;
    double volume;
    tl_tensor spread; /* The integral of r r^T over the volume. */
} tl_hull;

typedef struct tl_mesh_face {
    uint32_t vertices[3];
    uint32_t beyond[3];
    uint16_t sharp, rough; /* These three as in tl_triangle. */
    tl_vec3 normal;
} tl_mesh_face;

typedef struct tl_mesh {
    tl_vec3 *vertices;
    tl_mesh_face *faces;
    tl_tree tree;
} tl_mesh;

typedef struct tl_heightfield {
    const float *heights;
    uint32_t columns, rows;
    float spacing;
} tl_heightfield;

struct tl_geometry {
    tl_shape_kind kind;
    atomic_uint shares;
    uint64_t hash;
    tl_box bounds;
    union {
        tl_hull hull;
        tl_mesh mesh;
        tl_heightfield heightfield;
    };
    tl_quad storage[]; /* What the arrays above point into. */
};

/* Zeroed, with one share and that many bytes of storage. */
tl_geometry *tl_geometry_allocate(tl_shape_kind kind, size_t bytes);

/* Mixes the bytes into the geometry's hash. */
void tl_geometry_digest(tl_geometry *geometry, const void *bytes, size_t count);

/* Whether all are finite and within TL_MAX_LENGTH. If so, `bounds` is the box around them. */
bool tl_bound_points(const tl_vec3 *points, uint32_t count, tl_box *bounds);

/* Numbers the distinct places among the points, in the order of their coordinates' bits. Returns how many there are. */
uint32_t tl_number_places(const tl_vec3 *points, uint32_t count, uint32_t *numbers);

/* A bend of less than this between two triangles is no edge (radians). */
#define TL_FLAT_BEND 1e-3F

typedef struct tl_triangle {
    tl_vec3 corners[3];
    tl_vec3 normal;
    uint32_t sharp;    /* Bit i: the edge from corner i to the next is convex, or has no one neighbor. */
    uint32_t rough;    /* Of those, the ones with no one neighbor, or a bend of more than about 50 degrees. */
    tl_vec3 beyond[3]; /* For each edge that is not rough, the far corner of its neighbor. */
} tl_triangle;

typedef void tl_triangle_visitor(void *context, const tl_triangle *triangle);

/* Visits the triangles that the sweep may touch, in an order that depends on the geometry and the sweep alone. */
void tl_mesh_sweep(const tl_geometry *geometry, const tl_sweep *sweep, tl_triangle_visitor *visit, void *context);
void tl_heightfield_sweep(const tl_geometry *geometry, const tl_sweep *sweep, tl_triangle_visitor *visit,
                          void *context);

/* Lists the corners that share an edge with this one, and counts them. */
uint32_t tl_heightfield_neighbors(const tl_geometry *geometry, tl_vec3 corner, tl_vec3 neighbors[6]);

/* A surface is a mesh or a heightfield. */
static inline void tl_surface_sweep(const tl_geometry *surface, const tl_sweep *sweep, tl_triangle_visitor *visit,
                                    void *context)
{
    (surface->kind == TL_SHAPE_MESH ? tl_mesh_sweep : tl_heightfield_sweep)(surface, sweep, visit, context);
}

#endif
