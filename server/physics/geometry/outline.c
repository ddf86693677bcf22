#include "geometry/outline.h"

#include <libqhull_r/qhull_ra.h>

#include "geometry/geometry.h"
#include "math/sort.h"

/* Merge faces that are flat to within rounding in a file, and give up long after there are too many corners. */
#define QHULL_COMMAND "qhull C-1e-5 Q12 Pp TA2048"

typedef struct loop {
    uint16_t corners[TL_MAX_HULL_CORNERS];
    uint32_t count;
} loop;

/* Fills the unit cube, so that one tolerance suits hulls of any size and slenderness. */
static coordT *normalized(const tl_vec3 *points, uint32_t count, tl_box bounds)
{
    coordT *coordinates = tl_allocate_aligned(3 * sizeof(coordT) * count);
    for (uint32_t i = 0; i < 3 * count; i++) {
        double low = tl_component(bounds.low, (int)(i % 3));
        double high = tl_component(bounds.high, (int)(i % 3));
        coordinates[i] = (tl_component(points[i / 3], (int)(i % 3)) - low) / (high - low);
    }
    return coordinates;
}

/* Leaves each vertex's number in its `visitid`. */
static void take_corners(qhT *qh, const tl_vec3 *points, tl_outline *outline)
{
    tl_vec3 found[TL_MAX_HULL_CORNERS];
    uint32_t numbers[TL_MAX_HULL_CORNERS];
    uint32_t count = 0;
    vertexT *vertex = NULL;
    FORALLvertices
        found[count++] = points[qh_pointid(qh, vertex->point)];
    outline->corner_count = tl_number_places(found, count, numbers);
    count = 0;
    FORALLvertices {
        vertex->visitid = numbers[count];
        outline->corners[numbers[count]] = tl_add(found[count], (tl_vec3){0});
        count++;
    }
}

/* Counter-clockwise from its lowest corner. qhull lists them clockwise. */
static void take_loop(qhT *qh, facetT *facet, loop *face)
{
    setT *vertices = qh_facet3vertex(qh, facet);
    face->count = (uint32_t)qh_setsize(qh, vertices);
    uint32_t lowest = 0;
    for (uint32_t i = 1; i < face->count; i++)
        if (SETelemt_(vertices, i, vertexT)->visitid < SETelemt_(vertices, lowest, vertexT)->visitid)
            lowest = i;
    for (uint32_t i = 0; i < face->count; i++)
        face->corners[i] = (uint16_t)SETelemt_(vertices, (lowest + face->count - i) % face->count, vertexT)->visitid;
    qh_settempfree(qh, &vertices);
}

static void take_faces(qhT *qh, tl_keyed_array *order, tl_outline *outline)
{
    loop face = {0};
    facetT *facet = NULL;
    FORALLfacets {
        take_loop(qh, facet, &face);
        *tl_array_add(order) = (tl_keyed){.key = (uint64_t)face.corners[0] << 16 | face.corners[1], .item = facet};
    }
    tl_sort_keyed(order);
    uint16_t end = 0;
    outline->face_count = 0;
    tl_array_each (item, order) {
        take_loop(qh, (facetT *)item->item, &face);
        outline->loop_starts[outline->face_count++] = end;
        for (uint32_t i = 0; i < face.count; i++)
            outline->loops[end++] = face.corners[i];
    }
    outline->loop_starts[outline->face_count] = end;
}

/* Merging the faces of a sliver can leave something that is no polyhedron. Euler's formula tells, and also bounds the
 * numbers of faces and edges by that of the corners. */
static bool is_polyhedron(qhT *qh)
{
    int edge_sides = 0;
    facetT *facet = NULL;
    FORALLfacets
        edge_sides += qh_setsize(qh, facet->vertices);
    return 2 * (qh->num_vertices + qh->num_facets) - edge_sides == 4;
}

/* Once qh_new_qhull has returned, an error in qhull would end the process, unless it has somewhere to jump. */
static tl_status take_outline(qhT *qh, const tl_vec3 *points, tl_keyed_array *order, tl_outline *outline)
{
    if (setjmp(qh->errexit))
        return TL_DEGENERATE;
    qh->NOerrexit = False;
    if (!is_polyhedron(qh))
        return TL_DEGENERATE;
    take_corners(qh, points, outline);
    take_faces(qh, order, outline);
    return TL_OK;
}

tl_status tl_outline_of(const tl_vec3 *points, uint32_t count, tl_outline *outline)
{
    tl_box bounds;
    if (count > TL_MAX_HULL_POINTS || !tl_bound_points(points, count, &bounds))
        return TL_INVALID;
    if (count < 4 || bounds.low.x == bounds.high.x || bounds.low.y == bounds.high.y || bounds.low.z == bounds.high.z)
        return TL_DEGENERATE;

    char unread[8];
    FILE *messages = fmemopen(unread, sizeof unread, "w");
    if (!messages)
        abort();
    char command[] = QHULL_COMMAND;
    coordT *coordinates = normalized(points, count, bounds);
    qhT qh;
    qh_zero(&qh, messages);
    tl_status status = TL_OK;
    if (qh_new_qhull(&qh, 3, (int)count, coordinates, False, command, NULL, messages) != qh_ERRnone) {
        status = TL_DEGENERATE;
    } else if (qh.num_vertices > TL_MAX_HULL_CORNERS) {
        status = TL_INVALID;
    } else {
        tl_keyed_array order = {0};
        status = take_outline(&qh, points, &order, outline);
        qh.NOerrexit = True;
        tl_array_free(&order);
    }
    int unfreed[2];
    qh_freeqhull(&qh, !qh_ALL);
    qh_memfreeshort(&qh, &unfreed[0], &unfreed[1]);
    free(coordinates);
    fclose(messages);
    return status;
}
