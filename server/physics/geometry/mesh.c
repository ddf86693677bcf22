#include "geometry/geometry.h"
#include "math/precise.h"
#include "math/sort.h"

/* A triangle whose height is less than this share of its length has no normal but that of rounding. */
#define LEAST_HEIGHT 1e-7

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

static bool is_flat_or_concave(const tl_mesh *mesh, uint32_t side, uint32_t other)
{
    if (vertex_after(mesh, side, 0) != vertex_after(mesh, other, 1))
        return false;
    tl_vec3 along = tl_sub(mesh->vertices[vertex_after(mesh, side, 1)], mesh->vertices[vertex_after(mesh, side, 0)]);
    tl_vec3 normal = mesh->faces[side / 3].normal;
    tl_vec3 other_normal = mesh->faces[other / 3].normal;
    float sine = tl_dot(tl_cross(normal, other_normal), tl_unit(along));
    return sine < (tl_dot(normal, other_normal) > 0 ? TL_FLAT_BEND : -TL_FLAT_BEND);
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
        if (end - first != 2 || !is_flat_or_concave(mesh, sides.items[first].index, sides.items[first + 1].index))
            continue;
        for (uint32_t i = first; i < end; i++)
            mesh->faces[sides.items[i].index / 3].sharp &= ~(1U << sides.items[i].index % 3);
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
        made->faces[count] =
            (tl_mesh_face){{numbers[indices[i]], numbers[indices[i + 1]], numbers[indices[i + 2]]}, .sharp = 7};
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
    tl_triangle_visitor *visit;
    void *context;
} relay;

static void visit_face(void *context, uint32_t index)
{
    const relay *to = context;
    const tl_mesh_face *face = &to->mesh->faces[index];
    const tl_vec3 *vertices = to->mesh->vertices;
    tl_triangle triangle = {{vertices[face->vertices[0]], vertices[face->vertices[1]], vertices[face->vertices[2]]},
                            face->normal,
                            face->sharp};
    to->visit(to->context, &triangle);
}

void tl_mesh_sweep(const tl_geometry *geometry, const tl_sweep *sweep, tl_triangle_visitor *visit, void *context)
{
    tl_tree_sweep(&geometry->mesh.tree, sweep, visit_face, &(relay){&geometry->mesh, visit, context});
}
