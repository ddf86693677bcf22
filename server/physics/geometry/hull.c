/* Gives an outline its planes, edges and mass. */
#include <string.h>

#include "geometry/geometry.h"
#include "geometry/outline.h"
#include "math/precise.h"

typedef struct integrals {
    double volume;
    tl_point moment;
    tl_tensor spread;
} integrals;

static tl_vec3 loop_corner(const tl_outline *outline, uint32_t at)
{
    return outline->corners[outline->loops[at]];
}

/* Twice the area of the triangle from the face's first corner to those at `at` and before, along its normal. */
static tl_point fan_area(const tl_outline *outline, uint32_t face, uint32_t at)
{
    tl_vec3 first = loop_corner(outline, outline->loop_starts[face]);
    return tl_precise_cross(tl_precise_offset(first, loop_corner(outline, at - 1)),
                            tl_precise_offset(first, loop_corner(outline, at)));
}

/* Sums over the tetrahedra from `apex` to each triangle. */
static integrals integrate(const tl_outline *outline, tl_vec3 apex)
{
    integrals sum = {0};
    for (uint32_t face = 0; face < outline->face_count; face++) {
        uint32_t first = outline->loop_starts[face];
        for (uint32_t at = first + 2; at < outline->loop_starts[face + 1]; at++) {
            tl_vec3 arms[4] = {tl_sub(loop_corner(outline, first), apex), tl_sub(loop_corner(outline, at - 1), apex),
                               tl_sub(loop_corner(outline, at), apex)};
            arms[3] = tl_add(arms[0], tl_add(arms[1], arms[2]));
            double volume = tl_precise_dot(tl_widen(arms[0]), fan_area(outline, face, at)) / 6;
            sum.volume += volume;
            sum.moment = tl_precise_add_scaled(sum.moment, tl_widen(arms[3]), volume / 4);
            for (int i = 0; i < 4; i++)
                tl_tensor_add_outer(&sum.spread, arms[i], volume / 20);
        }
    }
    return sum;
}

/* No corner of the face lies outside it. */
static tl_plane plane_of(const tl_outline *outline, uint32_t face, tl_vec3 centroid)
{
    tl_point area = {0};
    for (uint32_t at = outline->loop_starts[face] + 2; at < outline->loop_starts[face + 1]; at++)
        area = tl_precise_add_scaled(area, fan_area(outline, face, at), 1);
    tl_plane plane = {tl_precise_unit(area), -INFINITY};
    for (uint32_t at = outline->loop_starts[face]; at < outline->loop_starts[face + 1]; at++)
        plane.offset = tl_max(plane.offset, tl_dot(plane.normal, tl_sub(loop_corner(outline, at), centroid)));
    return plane;
}

static void find_edges(const tl_outline *outline, tl_edge *edges)
{
    uint32_t corners = outline->corner_count;
    uint16_t *face_along = tl_allocate_aligned(sizeof *face_along * corners * corners);
    uint32_t count = 0;
    for (uint32_t face = 0; face < outline->face_count; face++) {
        uint16_t from = outline->loops[outline->loop_starts[face + 1] - 1];
        for (uint32_t at = outline->loop_starts[face]; at < outline->loop_starts[face + 1]; at++) {
            uint16_t to = outline->loops[at];
            face_along[from * corners + to] = (uint16_t)face;
            if (from < to)
                edges[count++] = (tl_edge){.from = from, .to = to, .left = (uint16_t)face};
            from = to;
        }
    }
    for (tl_edge *edge = edges; edge < edges + count; edge++)
        edge->right = face_along[edge->to * corners + edge->from];
    free(face_along);
}

static tl_geometry *build(const tl_outline *outline, tl_vec3 centroid)
{
    uint32_t blocks = (outline->corner_count + 3) / 4;
    uint32_t faces = outline->face_count;
    uint32_t edge_count = outline->loop_starts[faces] / 2;
    size_t bytes = blocks * sizeof(tl_corner_block) + faces * sizeof(tl_plane) + edge_count * sizeof(tl_edge) +
                   (faces + 1 + 2 * edge_count) * sizeof(uint16_t);
    tl_geometry *geometry = tl_geometry_allocate(TL_SHAPE_HULL, bytes);
    tl_corner_block *corners = (tl_corner_block *)geometry->storage;
    tl_plane *planes = (tl_plane *)(corners + blocks);
    tl_edge *edges = (tl_edge *)(planes + faces);
    uint16_t *loop_starts = (uint16_t *)(edges + edge_count);
    uint16_t *loops = loop_starts + faces + 1;
    tl_hull *hull = &geometry->hull;
    *hull = (tl_hull){{corners, planes, edges, loop_starts, loops, outline->corner_count, edge_count, faces},
                      .centroid = centroid,
                      .inner_radius = INFINITY};

    geometry->bounds = TL_EMPTY_BOX;
    for (uint32_t i = 0; i < 4 * blocks; i++) {
        tl_vec3 corner = tl_sub(outline->corners[i < outline->corner_count ? i : outline->corner_count - 1], centroid);
        corners[i / 4].x[i % 4] = corner.x;
        corners[i / 4].y[i % 4] = corner.y;
        corners[i / 4].z[i % 4] = corner.z;
        geometry->bounds = tl_box_union(geometry->bounds, (tl_box){corner, corner});
        hull->outer_radius = tl_max(hull->outer_radius, tl_length(corner));
    }
    for (uint32_t face = 0; face < faces; face++) {
        planes[face] = plane_of(outline, face, centroid);
        hull->inner_radius = tl_min(hull->inner_radius, planes[face].offset);
    }
    find_edges(outline, edges);
    memcpy(loop_starts, outline->loop_starts, (faces + 1) * sizeof *loop_starts);
    memcpy(loops, outline->loops, sizeof *loops * 2 * edge_count);
    tl_geometry_digest(geometry, geometry->storage, bytes);
    return geometry;
}

tl_status tl_hull_create(const tl_vec3 *points, uint32_t count, tl_geometry **hull)
{
    tl_outline outline;
    tl_status status = tl_outline_of(points, count, &outline);
    if (status != TL_OK)
        return status;
    integrals sum = integrate(&outline, outline.corners[0]);
    if (!(sum.volume > 0))
        return TL_DEGENERATE;
    tl_vec3 centroid = tl_narrow(tl_precise_add_scaled(tl_widen(outline.corners[0]), sum.moment, 1 / sum.volume));
    tl_geometry *made = build(&outline, centroid);
    if (!(made->hull.inner_radius >= tl_max(TL_MIN_LENGTH / 8, 1e-6F * made->hull.outer_radius))) {
        tl_geometry_release(made);
        return TL_DEGENERATE;
    }
    made->hull.volume = sum.volume;
    made->hull.spread = integrate(&outline, centroid).spread;
    *hull = made;
    return TL_OK;
}
