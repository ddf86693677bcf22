#include "geometry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "connection.h"

enum { MAX_GEOMETRY = 1 << 30 }; /* Bytes. More than the largest mesh or heightfield takes. */

/* Shapes */

static tl_client_shape_kind kind_of(const Tl__Shape *shape)
{
    switch (shape->kind_case) {
    case TL__SHAPE__KIND_BOX:
        return TL_CLIENT_BOX;
    case TL__SHAPE__KIND_SPHERE:
        return TL_CLIENT_SPHERE;
    case TL__SHAPE__KIND_CAPSULE:
        return TL_CLIENT_CAPSULE;
    case TL__SHAPE__KIND_HULL:
        return TL_CLIENT_HULL;
    case TL__SHAPE__KIND_MESH:
        return TL_CLIENT_MESH;
    case TL__SHAPE__KIND_HEIGHTFIELD:
        return TL_CLIENT_HEIGHTFIELD;
    default:
        return TL_CLIENT_UNKNOWN_SHAPE;
    }
}

static tl_client_shape read_shape(const Tl__Shape *message)
{
    tl_client_shape shape = {.kind = kind_of(message), .rotation = {0, 0, 0, 1}, .sensor = message->sensor};
    if (message->n_position == 3)
        memcpy(shape.position, message->position, sizeof shape.position);
    if (message->n_rotation == 4) {
        const double *q = message->rotation;
        for (int i = 0; i < 4; i++)
            shape.rotation[i] = q[i] / hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
    }
    if (shape.kind == TL_CLIENT_BOX && message->box->n_size == 3) {
        memcpy(shape.size, message->box->size, sizeof shape.size);
    } else if (shape.kind == TL_CLIENT_SPHERE) {
        shape.radius = message->sphere->radius;
    } else if (shape.kind == TL_CLIENT_CAPSULE) {
        shape.radius = message->capsule->radius;
        shape.length = message->capsule->length;
    }
    return shape;
}

bool tl_client_body_shape(const tl_client *client, uint32_t body_id, uint32_t index, tl_client_shape *shape)
{
    if (!client || !shape)
        return false;
    const Tl__Description *found = tl_mirror_description(&client->mirror, tl_mirror_find_id(&client->mirror, body_id));
    if (!found || index >= found->body->n_shapes)
        return false;
    *shape = read_shape(found->body->shapes[index]);
    for (size_t i = 0; i < found->n_geometries; i++) {
        if (found->geometries[i]->shape == index) {
            shape->geometry = found->geometries[i]->hash;
            shape->geometry_bytes = found->geometries[i]->size;
        }
    }
    return true;
}

/* Fetching */

void tl_fetches_ask(tl_fetches *fetches, const tl_link *link, uint64_t hash, tl_client_input input)
{
    Tl__Fetch fetch = TL__FETCH__INIT;
    TL_PUT(fetch, hash, hash);
    TL_SEND_TO_SERVER(link, FETCH, fetch, &fetch);
    size_t place = (fetches->first + fetches->count++) % TL_WINDOW_COUNT;
    fetches->hashes[place] = hash;
    fetches->inputs[place] = input;
}

tl_client_input tl_client_fetch_geometry(tl_client *client, uint64_t hash)
{
    if (!client)
        return 0;
    tl_fetches *fetches = &client->fetches;
    if (!tl_connection_check_ready(client))
        return 0;
    if (fetches->count == TL_WINDOW_COUNT)
        return tl_fail(&client->error, "%d fetches are under way, which is the limit", TL_WINDOW_COUNT);
    tl_fetches_ask(fetches, &client->link, hash, ++client->outbox.last_number);
    return client->outbox.last_number;
}

static void *allocate_from_pool(void *pool, size_t size)
{
    return tl_pool_allocate(pool, size, 1);
}

static void leave_in_pool(void *pool, void *memory)
{
    (void)pool, (void)memory;
}

static bool read_points(tl_client_geometry *geometry, const Tl__Points *points)
{
    if (!points)
        return false;
    geometry->points = points->xyz;
    geometry->point_count = points->n_xyz / 3;
    return true;
}

static bool read_mesh(tl_client_geometry *geometry, const Tl__Mesh *mesh)
{
    geometry->indices = mesh->indices;
    geometry->triangle_count = mesh->n_indices / 3;
    bool sound = read_points(geometry, mesh->vertices);
    for (size_t i = 0; sound && i < mesh->n_indices; i++)
        sound = mesh->indices[i] < geometry->point_count;
    return sound;
}

static bool read_heightfield(tl_client_geometry *geometry, const Tl__Heightfield *field)
{
    geometry->heights = field->heights;
    geometry->columns = field->columns;
    geometry->rows = field->rows;
    geometry->spacing = field->spacing;
    return field->n_heights == (uint64_t)field->columns * field->rows;
}

/* NULL if what has come is not the geometry with that hash. */
static const tl_client_geometry *unpack_geometry(const tl_fetches *fetches, uint64_t hash, tl_pool *pool)
{
    if (tl_geometry_hash(fetches->data, fetches->size) != hash)
        return NULL;
    const Tl__Shape *shape =
        tl__shape__unpack(&(ProtobufCAllocator){allocate_from_pool, leave_in_pool, pool}, fetches->size, fetches->data);
    if (!shape)
        return NULL;
    tl_client_geometry *geometry = tl_pool_allocate(pool, 1, sizeof *geometry);
    geometry->hash = hash;
    geometry->kind = kind_of(shape);
    bool sound = (geometry->kind == TL_CLIENT_HULL && read_points(geometry, shape->hull->points)) ||
                 (geometry->kind == TL_CLIENT_MESH && read_mesh(geometry, shape->mesh)) ||
                 (geometry->kind == TL_CLIENT_HEIGHTFIELD && read_heightfield(geometry, shape->heightfield));
    return sound ? geometry : NULL;
}

static void report_fetch(const tl_fetches *fetches, const Tl__GeometryPart *part, tl_event_queue *events)
{
    tl_client_event event = {.kind = TL_CLIENT_GEOMETRY, .input = fetches->inputs[fetches->first]};
    event.geometry = unpack_geometry(fetches, part->hash, &events->pool);
    if (!event.geometry) {
        event.kind = TL_CLIENT_REFUSED;
        event.text = part->size ? "the server sent geometry that this client cannot use" : "no body has that geometry";
    }
    tl_events_push(events, event);
}

void tl_fetches_receive(tl_fetches *fetches, const Tl__GeometryPart *part, tl_predictor *predictor,
                        tl_event_queue *events)
{
    if (fetches->count == 0 || part->hash != fetches->hashes[fetches->first])
        return;
    if (part->data.len > 0) {
        fetches->data = tl_reserve(fetches->data, &fetches->capacity, fetches->size + part->data.len, 1);
        memcpy(fetches->data + fetches->size, part->data.data, part->data.len);
        fetches->size += part->data.len;
    }
    if (fetches->size < part->size && part->size <= MAX_GEOMETRY)
        return;

    if (fetches->inputs[fetches->first])
        report_fetch(fetches, part, events);
    else if (predictor && tl_geometry_hash(fetches->data, fetches->size) == part->hash)
        tl_predictor_take_geometry(predictor, part->hash, tl__shape__unpack(NULL, fetches->size, fetches->data));
    tl_fetches_free(fetches);
    fetches->first = (fetches->first + 1) % TL_WINDOW_COUNT;
    fetches->count--;
}

void tl_fetches_free(tl_fetches *fetches)
{
    free(fetches->data);
    fetches->data = NULL;
    fetches->size = fetches->capacity = 0;
}
