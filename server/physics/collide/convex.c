#include "collide/convex.h"

/* Bits 0, 1 and 2 of a corner's index are set where its x, y and z are positive. The faces are -x, +x, -y and so on. */
static const uint16_t box_loop_starts[] = {0, 4, 8, 12, 16, 20, 24};
static const uint16_t box_loops[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
static const tl_edge box_edges[] = {{0, 4, 0, 2}, {4, 6, 0, 5}, {6, 2, 0, 3}, {2, 0, 0, 4}, {1, 3, 1, 4}, {3, 7, 1, 3},
                                    {7, 5, 1, 5}, {5, 1, 1, 2}, {0, 1, 2, 4}, {5, 4, 2, 5}, {6, 7, 3, 5}, {3, 2, 3, 4}};

static const uint16_t triangle_loop_starts[] = {0, 3, 6};
static const uint16_t triangle_loops[] = {0, 1, 2, 2, 1, 0};
static const tl_edge triangle_edges[] = {{0, 1, 0, 1}, {1, 2, 0, 1}, {2, 0, 0, 1}};

static const tl_edge segment_edge = {0, 1, 0, 0};

static void make_box(tl_convex *convex, tl_vec3 half)
{
    convex->core =
        (tl_polytope){convex->own_corners, convex->own_planes, box_edges, box_loop_starts, box_loops, 8, 12, 6};
    for (int i = 0; i < 2; i++) {
        float z = i ? half.z : -half.z;
        convex->own_corners[i] =
            (tl_corner_block){{-half.x, half.x, -half.x, half.x}, {-half.y, -half.y, half.y, half.y}, {z, z, z, z}};
    }
#pragma GCC unroll 6
    for (int face = 0; face < 6; face++)
        convex->own_planes[face] = (tl_plane){tl_along(face / 2, face % 2 ? 1 : -1), tl_component(half, face / 2)};
}

/* It has no faces. Its edge names a plane without a normal, which rules out no direction. */
static void make_segment(tl_convex *convex, float half)
{
    convex->core = (tl_polytope){convex->own_corners, convex->own_planes, &segment_edge,
                                 .corner_count = half > 0 ? 2 : 1, .edge_count = half > 0};
    convex->own_corners[0] = (tl_corner_block){.y = {-half, half, half, half}};
    convex->own_planes[0] = (tl_plane){0};
}

void tl_convex_of_shape(tl_convex *convex, const tl_shape *shape, tl_pose pose)
{
    convex->basis = tl_basis_of(pose.rotation);
    convex->position = pose.position;
    tl_convex_of_core(convex, shape);
}

void tl_convex_of_core(tl_convex *convex, const tl_shape *shape)
{
    convex->radius = shape->radius;
    if (shape->kind == TL_SHAPE_HULL)
        convex->core = shape->geometry->hull.polytope;
    else if (shape->kind == TL_SHAPE_BOX)
        make_box(convex, shape->half);
    else
        make_segment(convex, shape->half.y);
}

void tl_convex_of_triangle(tl_convex *convex, const tl_triangle *triangle, tl_vec3 origin)
{
    tl_vec3 second = tl_sub(triangle->corners[1], triangle->corners[0]);
    tl_vec3 third = tl_sub(triangle->corners[2], triangle->corners[0]);
    convex->basis = (tl_basis){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    convex->position = tl_sub(triangle->corners[0], origin);
    convex->radius = 0;
    convex->core = (tl_polytope){
        convex->own_corners, convex->own_planes, triangle_edges, triangle_loop_starts, triangle_loops, 3, 3, 2};
    convex->own_corners[0] = (tl_corner_block){
        {0, second.x, third.x, third.x}, {0, second.y, third.y, third.y}, {0, second.z, third.z, third.z}};
    convex->own_planes[0] = (tl_plane){triangle->normal, 0};
    convex->own_planes[1] = (tl_plane){tl_negate(triangle->normal), 0};
}
