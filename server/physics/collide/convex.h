/* One view of spheres, capsules, boxes, hulls and triangles: a polytope, placed and grown by a radius. */
#ifndef TL_COLLIDE_CONVEX_H
#define TL_COLLIDE_CONVEX_H

#include "collide/manifold.h"

/* It may point into itself, so it cannot be copied. */
typedef struct tl_convex {
    tl_polytope core;
    tl_basis basis;
    tl_vec3 position; /* A point of its core. */
    float radius;
    tl_corner_block own_corners[2];
    tl_plane own_planes[6];
} tl_convex;

/* Sets all but its place. */
void tl_convex_of_core(tl_convex *convex, const tl_shape *shape);

void tl_convex_of_shape(tl_convex *convex, const tl_shape *shape, tl_pose pose);

/* Placed from `origin`. Face 0 is the front. */
void tl_convex_of_triangle(tl_convex *convex, const tl_triangle *triangle, tl_vec3 origin);

TL_INLINE tl_vec3 tl_convex_corner(const tl_convex *convex, uint32_t index)
{
    return tl_add(convex->position, tl_from_basis(convex->basis, tl_corner(&convex->core, index)));
}

TL_INLINE uint32_t tl_convex_support(const tl_convex *convex, tl_vec3 direction)
{
    return tl_support(&convex->core, tl_into_basis(convex->basis, direction));
}

TL_INLINE tl_vec3 tl_convex_farthest(const tl_convex *convex, tl_vec3 direction)
{
    return tl_convex_corner(convex, tl_convex_support(convex, direction));
}

TL_INLINE tl_plane tl_convex_plane(const tl_convex *convex, uint32_t face)
{
    tl_vec3 normal = tl_from_basis(convex->basis, convex->core.planes[face].normal);
    return (tl_plane){normal, convex->core.planes[face].offset + tl_dot(normal, convex->position)};
}

/* The direction along which two convex things are farthest apart, or overlap least. */
typedef struct tl_parting {
    tl_vec3 axis; /* From A to B. */
    float gap;
    tl_vec3 on_b; /* The point of B's surface that is nearest to A, or deepest in it. */
} tl_parting;

/* False if the cores touch. Once the gap is known to exceed `enough`, the result may be only a lower bound. */
bool tl_find_distance(const tl_convex *a, const tl_convex *b, float enough, tl_parting *parting);

/* The same, starting from a guess at the axis. */
bool tl_find_distance_from(const tl_convex *a, const tl_convex *b, tl_vec3 guess, float enough, tl_parting *parting);

/* For cores that touch. One of the two must be a box or a hull. */
tl_parting tl_find_way_out(const tl_convex *a, const tl_convex *b);

/* The points within `margin`. Anchors are from the origin of the frame that both are placed in. */
void tl_convex_manifold(const tl_convex *a, const tl_convex *b, const tl_parting *parting, float margin,
                        tl_manifold *manifold);

/* The points of B, within `margin`, that lie over a face of A or at most `brim` beside it. */
void tl_face_manifold(const tl_convex *a, uint32_t face, const tl_convex *b, float brim, float margin,
                      tl_manifold *manifold);

#endif
