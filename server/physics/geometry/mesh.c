#include "geometry/geometry.h"
#include "math/precise.h"
#include "math/sort.h"

/* A triangle whose height is less than this share of its length has no normal but that of rounding. */
#define LEAST_HEIGHT 1e-7

#define GENTLE_COSINE 0.64F

static bool find_normal(const tl_vec3 *vertices, tl_mesh_face *face)
{
    tl_point first = tl_precise_offset(vertices[face->vertices[0]], vertices[face->vertices[1]]);
    tl_point second = tl_precise_offset(vertices[face->vertices[0]], vertices[face->vertices[2]]);
    tl_point area = tl_precise_cross(first, second);
    double least = LEAST_HEIGHT * (tl_precise_dot(first, first) + tl_precise_dot(second, second)) + 1e-15;
    if (tl_precise_dot(area, area) <= least * least)
        return false;
    face->normal = tl_precise_unit(area);
    return true;
}

/* A side is 3 * face + corner. This is the vertex `step` corners after that. */
static uint32_t vertex_after(const tl_mesh *mesh, uint32_t side, uint32_t step)
{
    return mesh->faces[side / 3].vertices[(side + step) % 3];
}

static void join_sides(tl_mesh *mesh, uint32_t side, uint32_t other)
{
    if (vertex_after(mesh, side, 0) != vertex_after(mesh, other, 1))
        return;
    tl_vec3 along = tl_sub(mesh->vertices[vertex_after(mesh, side, 1)], mesh->vertices[vertex_after(mesh, side, 0)]);
    tl_mesh_face *face = &mesh->faces[side / 3];
    float sine = tl_dot(tl_cross(face->normal, mesh->faces[other / 3].normal), tl_unit(along));
    float cosine = tl_dot(face->normal, mesh->faces[other / 3].normal);
    bool blunt = sine < (cosine > 0 ? TL_FLAT_BEND : -TL_FLAT_BEND);
    face->beyond[side % 3] = vertex_after(mesh, other, 2);
    face->sharp &= (uint16_t) ~((uint32_t)blunt << side % 3);
    face->rough &= (uint16_t) ~((uint32_t)(blunt || cosine > GENTLE_COSINE) << side % 3);
}

static void blunt_seams(tl_mesh *mesh, uint32_t face_count)
{
    tl_keyed_array sides = {0};
    for (uint32_t side = 0; side < 3 * face_count; side++) {
        uint64_t from = vertex_after(mesh, side, 0);
        uint64_t to = vertex_after(mesh, side, 1);
        *tl_array_add(&sides) = (tl_keyed){.key = from < to ? from << 32 | to : to << 32 | from, .index = side};
    }
    tl_sort_keyed(&sides);
    for (uint32_t first = 0, end = 0; first < sides.count; first = end) {
        while (end < sides.count && sides.items[end].key == sides.items[first].key)
            end++;
        for (uint32_t i = 0; i < 2 && end - first == 2; i++)
            join_sides(mesh, sides.items[first + i].index, sides.items[first + 1 - i].index);
    }
    tl_array_free(&sides);
}

static void plant_tree(tl_geometry *geometry, uint32_t face_count)
{
    tl_mesh *mesh = &geometry->mesh;
    geometry->bounds = TL_EMPTY_BOX;
    for (uint32_t face = 0; face < face_count; face++) {
        tl_box box = TL_EMPTY_BOX;
        for (int i = 0; i < 3; i++) {
            tl_vec3 corner = mesh->vertices[mesh->faces[face].vertices[i]];
            box = tl_box_union(box, (tl_box){corner, corner});
        }
        tl_tree_insert(&mesh->tree, face, box);
        geometry->bounds = tl_box_union(geometry->bounds, box);
    }
    tl_tree_seal(&mesh->tree);
}

tl_status tl_mesh_create(const tl_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                         uint32_t triangle_count, tl_geometry **mesh)
{
    tl_box bounds;
    if (triangle_count > TL_MAX_TRIANGLES || vertex_count > 3 * TL_MAX_TRIANGLES ||
        !tl_bound_points(vertices, vertex_count, &bounds))
        return TL_INVALID;
    for (uint32_t i = 0; i < 3 * triangle_count; i++)
        if (indices[i] >= vertex_count)
            return TL_INVALID;

    uint32_t *numbers = tl_allocate_aligned(vertex_count * sizeof *numbers);
    uint32_t places = tl_number_places(vertices, vertex_count, numbers);
    tl_geometry *geometry =
        tl_geometry_allocate(TL_SHAPE_MESH, places * sizeof(tl_vec3) + triangle_count * sizeof(tl_mesh_face));
    tl_mesh *made = &geometry->mesh;
    made->vertices = (tl_vec3 *)geometry->storage;
    made->faces = (tl_mesh_face *)(made->vertices + places);
    for (uint32_t i = 0; i < vertex_count; i++)
        made->vertices[numbers[i]] = vertices[i];
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3 * triangle_count; i += 3) {
        made->faces[count] = (tl_mesh_face){
            {numbers[indices[i]], numbers[indices[i + 1]], numbers[indices[i + 2]]}, .sharp = 7, .rough = 7};
        count += find_normal(made->vertices, &made->faces[count]);
    }
    free(numbers);
    if (count == 0) {
        tl_geometry_release(geometry);
        return TL_DEGENERATE;
    }
    blunt_seams(made, count);
    plant_tree(geometry, count);
    tl_geometry_digest(geometry, geometry->storage, places * sizeof(tl_vec3) + count * sizeof(tl_mesh_face));
    *mesh = geometry;
    return TL_OK;
}

typedef struct relay {
    const tl_mesh *mesh;
    const tl_sweep *sweep;
    tl_triangle_visitor *visit;
    void *context;
} relay;

static void visit_face(void *context, uint32_t index)
{
    const relay *to = context;
    const tl_mesh_face *face = &to->mesh->faces[index];
    const tl_vec3 *vertices = to->mesh->vertices;
    if (tl_sides_past(to->sweep, vertices[face->vertices[0]]) & tl_sides_past(to->sweep, vertices[face->vertices[1]]) &
        tl_sides_past(to->sweep, vertices[face->vertices[2]]))
        return;
    tl_triangle triangle = {{vertices[face->vertices[0]], vertices[face->vertices[1]], vertices[face->vertices[2]]},
                            face->normal,
                            face->sharp,
                            face->rough,
                            {vertices[face->beyond[0]], vertices[face->beyond[1]], vertices[face->beyond[2]]}};
    to->visit(to->context, &triangle);
}

void tl_mesh_sweep(const tl_geometry *geometry, const tl_sweep *sweep, tl_triangle_visitor *visit, void *context)
{
    tl_tree_sweep(&geometry->mesh.tree, sweep, visit_face, &(relay){&geometry->mesh, sweep, visit, context});
}
