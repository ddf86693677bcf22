#include "replication/catalog.h"

#include <math.h>
#include <stdlib.h>
#include <thrustline/physics.h>

#include "proto/map.h"
#include "proto/memory.h"
#include "wire/reach.h"

struct tl_catalog {
    tl_map geometries; /* By hash. */
};

tl_catalog *tl_catalog_create(void)
{
    return tl_allocate(1, sizeof(tl_catalog));
}

void tl_catalog_destroy(tl_catalog *catalog)
{
    tl_map_free(&catalog->geometries);
    free(catalog);
}

/* Geometry */

tl_geometry *tl_catalog_borrow(tl_catalog *catalog, uint64_t hash)
{
    const tl_map_value *found = tl_map_find(&catalog->geometries, hash);
    if (!found)
        return NULL;
    tl_geometry *geometry = found->pointer;
    geometry->users++;
    return geometry;
}

void tl_catalog_return(tl_catalog *catalog, tl_geometry *geometry)
{
    if (!geometry || --geometry->users > 0)
        return;
    tl_map_remove(&catalog->geometries, geometry->hash);
    free(geometry->packed.data);
    free(geometry);
}

static tl_geometry *intern(tl_catalog *catalog, const Tl__Shape *bare)
{
    ProtobufCBinaryData packed = tl_pack(&bare->base);
    uint64_t hash = tl_geometry_hash(packed.data, packed.len);
    tl_geometry *geometry = tl_catalog_borrow(catalog, hash);
    if (geometry) {
        free(packed.data);
        return geometry;
    }
    geometry = tl_allocate(1, sizeof *geometry);
    *geometry = (tl_geometry){hash, packed, 1, tl_shape_reach(bare)};
    tl_map_enter(&catalog->geometries, hash)->pointer = geometry;
    return geometry;
}

/* The names of the server's files stay on the server. */
static tl_geometry *add_geometry(tl_catalog *catalog, const Tl__Shape *shape)
{
    Tl__Shape bare = TL__SHAPE__INIT;
    Tl__Hull hull = TL__HULL__INIT;
    Tl__Mesh mesh = TL__MESH__INIT;
    Tl__Heightfield field = TL__HEIGHTFIELD__INIT;
    bare.kind_case = shape->kind_case;
    switch (shape->kind_case) {
    case TL__SHAPE__KIND_HULL:
        hull.points = shape->hull->points;
        bare.hull = &hull;
        break;
    case TL__SHAPE__KIND_MESH:
        mesh.vertices = shape->mesh->vertices;
        mesh.n_indices = shape->mesh->n_indices;
        mesh.indices = shape->mesh->indices;
        bare.mesh = &mesh;
        break;
    case TL__SHAPE__KIND_HEIGHTFIELD:
        TL_PUT(field, columns, shape->heightfield->columns);
        TL_PUT(field, rows, shape->heightfield->rows);
        TL_PUT(field, spacing, shape->heightfield->spacing);
        field.n_heights = shape->heightfield->n_heights;
        field.heights = shape->heightfield->heights;
        bare.heightfield = &field;
        break;
    default:
        return NULL;
    }
    return intern(catalog, &bare);
}

/* Entries */

tl_entry *tl_catalog_add(tl_catalog *catalog, const Tl__Body *body)
{
    tl_entry *entry = tl_allocate(1, sizeof *entry + body->n_shapes * sizeof(tl_geometry *));
    entry->shape_count = body->n_shapes;
    for (size_t i = 0; i < body->n_shapes; i++) {
        const Tl__Shape *shape = body->shapes[i];
        entry->geometries[i] = add_geometry(catalog, shape);
        double reach = entry->geometries[i] ? entry->geometries[i]->reach : tl_shape_reach(shape);
        entry->reach = fmax(entry->reach, tl_offset_length(shape->position, shape->n_position) + reach);
    }
    return entry;
}

void tl_catalog_drop(tl_catalog *catalog, tl_entry *entry)
{
    if (!entry)
        return;
    for (size_t i = 0; i < entry->shape_count; i++)
        tl_catalog_return(catalog, entry->geometries[i]);
    free(entry->packed.data);
    free(entry);
}

static Tl__Shape without_geometry(Tl__Shape shape)
{
    static const Tl__Hull hull = TL__HULL__INIT;
    static const Tl__Mesh mesh = TL__MESH__INIT;
    static const Tl__Heightfield field = TL__HEIGHTFIELD__INIT;
    if (shape.kind_case == TL__SHAPE__KIND_HULL)
        shape.hull = (Tl__Hull *)&hull;
    else if (shape.kind_case == TL__SHAPE__KIND_MESH)
        shape.mesh = (Tl__Mesh *)&mesh;
    else if (shape.kind_case == TL__SHAPE__KIND_HEIGHTFIELD)
        shape.heightfield = (Tl__Heightfield *)&field;
    return shape;
}

static Tl__GeometryName name_of(const tl_geometry *geometry, uint32_t shape)
{
    Tl__GeometryName name = TL__GEOMETRY_NAME__INIT;
    TL_PUT(name, shape, shape);
    TL_PUT(name, hash, geometry->hash);
    TL_PUT(name, size, geometry->packed.len);
    return name;
}

void tl_entry_write(tl_entry *entry, uint32_t id, const Tl__Body *body)
{
    Tl__Description heading = TL__DESCRIPTION__INIT;
    TL_PUT(heading, id, id);
    /* The state travels in snapshots, and `user` is the scene's own business. */
    Tl__Body brief = *body;
    brief.n_position = brief.n_rotation = brief.n_velocity = brief.n_angular_velocity = 0;
    brief.user = NULL;
    heading.body = &brief;

    Tl__Shape shapes[TL_MAX_SHAPES], *shape_list[TL_MAX_SHAPES];
    Tl__GeometryName names[TL_MAX_SHAPES], *name_list[TL_MAX_SHAPES];
    brief.shapes = shape_list;
    heading.geometries = name_list;
    for (uint32_t i = 0; i < entry->shape_count; i++) {
        shapes[i] = without_geometry(*body->shapes[i]);
        shape_list[i] = &shapes[i];
        if (entry->geometries[i]) {
            names[i] = name_of(entry->geometries[i], i);
            name_list[heading.n_geometries++] = &names[i];
        }
    }

    Tl__Descriptions batch = TL__DESCRIPTIONS__INIT;
    batch.n_descriptions = 1;
    batch.descriptions = (Tl__Description *[]){&heading};
    free(entry->packed.data);
    entry->packed = tl_pack(&batch.base);
}
