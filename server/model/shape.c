/* Shapes, and the geometry of hulls, meshes and heightfields. */
#include "check.h"
#include "plan.h"

#define MIN_DENSITY 1e-6
#define MAX_DENSITY 1e15

_Static_assert(sizeof(tl_vec3) == 3 * sizeof(float), "a list of coordinates serves as a list of points");

static bool read_dimension(const char *key, bool given, double value, double least, float *result, tl_error *error)
{
    return tl_check_given(key, given, error) && tl_check_float(key, value, least, TL_MAX_LENGTH, result, error);
}

static bool plan_box(const Tl__Box *box, tl_shape_def *def, tl_error *error)
{
    *def = tl_shape_def_default(TL_SHAPE_BOX);
    return tl_check_given("size", box->n_size > 0, error) &&
           tl_check_vector("size", TL_LIST(box, size), TL_MIN_LENGTH, TL_MAX_LENGTH, &def->size, error);
}

static bool plan_sphere(const Tl__Sphere *sphere, tl_shape_def *def, tl_error *error)
{
    *def = tl_shape_def_default(TL_SHAPE_SPHERE);
    return read_dimension("radius", sphere->has_radius, sphere->radius, TL_MIN_LENGTH, &def->radius, error);
}

static bool plan_capsule(const Tl__Capsule *capsule, tl_shape_def *def, tl_error *error)
{
    *def = tl_shape_def_default(TL_SHAPE_CAPSULE);
    return read_dimension("radius", capsule->has_radius, capsule->radius, TL_MIN_LENGTH, &def->radius, error) &&
           read_dimension("length", capsule->has_length, capsule->length, 0, &def->length, error);
}

static bool check_points(const char *key, const Tl__Points *points, size_t least, size_t most, tl_error *error)
{
    if (!points)
        return tl_check_given(key, false, error);
    if (points->n_xyz % 3 != 0)
        return tl_fail_at(error, key, "%zu numbers do not make whole points", points->n_xyz);
    if (points->n_xyz / 3 < least || points->n_xyz / 3 > most)
        return tl_fail_at(error, key, "there are %zu; it takes from %zu to %zu", points->n_xyz / 3, least, most);
    for (size_t i = 0; i < points->n_xyz; i++)
        if (!tl_check_range("", points->xyz[i], -TL_MAX_LENGTH, TL_MAX_LENGTH, error))
            return tl_fail_within(error, "%s[%zu][%zu]", key, i / 3, i % 3);
    return true;
}

static bool refuse_file(tl_error *error)
{
    return tl_fail_at(error, "file",
                      "files are read only as a scene loads; put this body in a template and spawn that");
}

static bool build_hull(const Tl__Hull *hull, tl_geometry **geometry, tl_error *error)
{
    if (hull->file && !hull->points)
        return refuse_file(error);
    if (!check_points("points", hull->points, 4, TL_MAX_HULL_POINTS, error))
        return false;
    tl_status status =
        tl_hull_create((const tl_vec3 *)hull->points->xyz, (uint32_t)(hull->points->n_xyz / 3), geometry);
    if (status == TL_DEGENERATE)
        return tl_fail_at(error, "points", "the hull is flat; its points must span a volume, %g m thick or more",
                          TL_MIN_LENGTH);
    return status == TL_OK ||
           tl_fail_at(error, "points", "the hull has more than %d corners; use fewer points, or several hulls",
                      TL_MAX_HULL_CORNERS);
}

static bool check_indices(const Tl__Mesh *mesh, size_t vertex_count, tl_error *error)
{
    if (!tl_check_given("indices", mesh->n_indices > 0, error))
        return false;
    if (mesh->n_indices % 3 != 0)
        return tl_fail_at(error, "indices", "there are %zu; each triangle takes three", mesh->n_indices);
    if (mesh->n_indices / 3 > TL_MAX_TRIANGLES)
        return tl_fail_at(error, "indices", "there are %zu triangles; the most is %d", mesh->n_indices / 3,
                          TL_MAX_TRIANGLES);
    for (size_t i = 0; i < mesh->n_indices; i++) {
        if (mesh->indices[i] < vertex_count)
            continue;
        tl_fail(error, "%u is out of range; the vertices are numbered from 0 to %zu", mesh->indices[i],
                vertex_count - 1);
        return tl_fail_within(error, "indices[%zu]", i);
    }
    return true;
}

static bool build_mesh(const Tl__Mesh *mesh, tl_geometry **geometry, tl_error *error)
{
    if (mesh->file && !mesh->vertices)
        return refuse_file(error);
    if (!check_points("vertices", mesh->vertices, 3, 3 * TL_MAX_TRIANGLES, error))
        return false;
    size_t vertex_count = mesh->vertices->n_xyz / 3;
    if (!check_indices(mesh, vertex_count, error))
        return false;
    tl_status status = tl_mesh_create((const tl_vec3 *)mesh->vertices->xyz, (uint32_t)vertex_count, mesh->indices,
                                      (uint32_t)(mesh->n_indices / 3), geometry);
    return status == TL_OK ||
           tl_fail(error, "%s", status == TL_DEGENERATE ? "none of its triangles has an area" : tl_status_text(status));
}

static bool check_side(const char *key, bool given, uint32_t samples, double spacing, tl_error *error)
{
    if (!tl_check_given(key, given, error) || !tl_check_range(key, samples, 2, TL_MAX_SAMPLES, error))
        return false;
    return (samples - 1) * spacing <= TL_MAX_LENGTH ||
           tl_fail_at(error, "spacing", "%u %s would span %g m; the most is %g", samples, key, (samples - 1) * spacing,
                      TL_MAX_LENGTH);
}

static bool check_heights(const Tl__Heightfield *field, tl_error *error)
{
    size_t wanted = (size_t)field->columns * field->rows;
    if (wanted > TL_MAX_SAMPLES)
        return tl_fail(error, "%u by %u makes %zu samples; the most is %d", field->columns, field->rows, wanted,
                       TL_MAX_SAMPLES);
    if (field->n_heights != wanted)
        return tl_fail_at(error, "heights", "there are %zu; %u columns and %u rows take %zu", field->n_heights,
                          field->columns, field->rows, wanted);
    for (size_t i = 0; i < wanted; i++)
        if (!tl_check_range("", field->heights[i], -TL_MAX_LENGTH, TL_MAX_LENGTH, error))
            return tl_fail_within(error, "heights[%zu]", i);
    return true;
}

static bool build_heightfield(const Tl__Heightfield *field, tl_geometry **geometry, tl_error *error)
{
    if (field->file && field->n_heights == 0)
        return refuse_file(error);
    float spacing;
    if (!read_dimension("spacing", true, field->spacing, TL_MIN_LENGTH, &spacing, error) ||
        !check_side("columns", field->has_columns, field->columns, spacing, error) ||
        !check_side("rows", field->has_rows, field->rows, spacing, error) || !check_heights(field, error))
        return false;
    tl_status status = tl_heightfield_create(field->heights, field->columns, field->rows, spacing, geometry);
    return status == TL_OK || tl_fail(error, "%s", tl_status_text(status));
}

static bool plan_kind(const Tl__Shape *shape, tl_geometry **geometry, tl_shape_def *def, tl_error *error)
{
    switch (shape->kind_case) {
    case TL__SHAPE__KIND_BOX:
        return plan_box(shape->box, def, error) || tl_fail_within(error, "box");
    case TL__SHAPE__KIND_SPHERE:
        return plan_sphere(shape->sphere, def, error) || tl_fail_within(error, "sphere");
    case TL__SHAPE__KIND_CAPSULE:
        return plan_capsule(shape->capsule, def, error) || tl_fail_within(error, "capsule");
    case TL__SHAPE__KIND_HULL:
        *def = tl_shape_def_default(TL_SHAPE_HULL);
        return *geometry || build_hull(shape->hull, geometry, error) || tl_fail_within(error, "hull");
    case TL__SHAPE__KIND_MESH:
        *def = tl_shape_def_default(TL_SHAPE_MESH);
        return *geometry || build_mesh(shape->mesh, geometry, error) || tl_fail_within(error, "mesh");
    case TL__SHAPE__KIND_HEIGHTFIELD:
        *def = tl_shape_def_default(TL_SHAPE_HEIGHTFIELD);
        return *geometry || build_heightfield(shape->heightfield, geometry, error) ||
               tl_fail_within(error, "heightfield");
    default:
        return tl_fail(error, "a shape needs one of box, sphere, capsule, hull, mesh and heightfield");
    }
}

bool tl_plan_shape(const Tl__Shape *shape, tl_geometry **geometry, tl_shape_def *def, tl_error *error)
{
    if (shape->sensor && tl_is_surface(shape))
        return tl_fail_at(error, "sensor", "a mesh or a heightfield has no inside, so it cannot be a sensor");
    if (!plan_kind(shape, geometry, def, error))
        return false;
    def->geometry = *geometry;
    def->sensor = shape->sensor;
    return tl_check_offset("position", TL_LIST(shape, position), &def->position, error) &&
           tl_check_rotation("rotation", TL_LIST(shape, rotation), &def->rotation, error) &&
           tl_check_float("density", shape->density, MIN_DENSITY, MAX_DENSITY, &def->density, error) &&
           tl_check_float("friction", shape->friction, 0, TL_MAX_SCENE_FRICTION, &def->friction, error) &&
           tl_check_float("restitution", shape->restitution, 0, 1, &def->restitution, error);
}
