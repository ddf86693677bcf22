#include "description.h"

#include <stdlib.h>
#include <xxhash.h>

#include "plan.h"

Tl__Body tl_without_state(const Tl__Body *body)
{
    Tl__Body copy = *body;
    copy.n_position = copy.n_rotation = copy.n_velocity = copy.n_angular_velocity = 0;
    return copy;
}

/* Every member of the union is a pointer to a message, so any one stands for all. */
static void set_kind(Tl__Shape *shape, const Tl__Shape *from)
{
    shape->kind_case = from ? from->kind_case : TL__SHAPE__KIND__NOT_SET;
    shape->box = from ? from->box : NULL;
}

static Tl__Body outline_in(const Tl__Body *body, Tl__Shape *shapes, Tl__Shape **list)
{
    Tl__Body outline = tl_without_state(body);
    outline.shapes = list;
    for (size_t i = 0; i < body->n_shapes; i++) {
        shapes[i] = *body->shapes[i];
        set_kind(&shapes[i], NULL);
        list[i] = &shapes[i];
    }
    return outline;
}

Tl__Body *tl_description_outline(const Tl__Body *body, tl_pool *pool)
{
    Tl__Body *outline = tl_pool_allocate(pool, 1, sizeof *outline);
    *outline = outline_in(body, tl_pool_allocate(pool, body->n_shapes, sizeof(Tl__Shape)),
                          tl_pool_allocate(pool, body->n_shapes, sizeof(Tl__Shape *)));
    return outline;
}

Tl__Body *tl_description_copy(const Tl__Body *body, const Tl__Body *source)
{
    Tl__Shape shapes[TL_MAX_SHAPES], *list[TL_MAX_SHAPES];
    Tl__Body outline = outline_in(body, shapes, list);
    Tl__Body *copy = tl_message_copy(&outline.base);
    for (size_t i = 0; i < copy->n_shapes; i++)
        set_kind(copy->shapes[i], source->shapes[i]);
    return copy;
}

void tl_description_free(Tl__Body *copy)
{
    for (size_t i = 0; copy && i < copy->n_shapes; i++)
        set_kind(copy->shapes[i], NULL);
    tl__body__free_unpacked(copy, NULL);
}

uint64_t tl_description_digest(const Tl__Body *body)
{
    Tl__Shape shapes[TL_MAX_SHAPES], *list[TL_MAX_SHAPES];
    Tl__Body outline = outline_in(body, shapes, list);
    ProtobufCBinaryData packed = tl_pack(&outline.base);
    uint64_t digest = XXH3_64bits(packed.data, packed.len);
    free(packed.data);
    return digest;
}

tl_source *tl_source_create(const Tl__Body *body)
{
    tl_source *source = tl_allocate(1, sizeof *source);
    *source = (tl_source){.kind = TL_SOURCE_SPAWN, .body = tl_message_copy(&body->base)};
    return source;
}

void tl_source_clear(tl_source *source)
{
    for (size_t i = 0; source->geometry && i < source->body->n_shapes; i++)
        tl_geometry_release(source->geometry[i]);
    free(source->geometry);
    source->geometry = NULL;
}

void tl_source_destroy(tl_source *source)
{
    tl_source_clear(source);
    tl__body__free_unpacked((Tl__Body *)source->body, NULL);
    free(source);
}
