#include <string.h>

#include "kernels/kernels.h"

enum { CHUNK_SIZE = 128, BUCKETS_PER_COLOR = TL_MAX_POINTS + TL_JOINT_TYPES, BUCKETS = TL_COLORS * BUCKETS_PER_COLOR };

void tl_batch_free(tl_batch *batch)
{
    tl_array_free(&batch->bodies);
    tl_array_free(&batch->states);
    tl_array_free(&batch->responses);
    tl_array_free(&batch->guides);
    tl_array_free(&batch->mechanisms);
    tl_array_free(&batch->items);
    tl_array_free(&batch->chunks);
    tl_array_free(&batch->waves);
    tl_array_free(&batch->overflow);
    tl_array_free(&batch->scheduled);
    tl_array_free(&batch->last_waves);
    tl_array_free(&batch->memory);
}

static uint32_t bucket_of(const tl_link *link)
{
    return link->color * BUCKETS_PER_COLOR + TL_MAX_POINTS - link->points + link->joint_type - (link->joint_type > 0);
}

/* TL_NONE for a body that stands still. */
TL_INLINE uint32_t slot_for(tl_batch *batch, const tl_world *world, uint32_t end)
{
    if (!(end & TL_FIXED_END))
        return world->nodes.items[end].slot;
    if (end == TL_NONE || !tl_world_is_awake(world, end & ~TL_FIXED_END))
        return TL_NONE;
    tl_indices_add(&batch->bodies, end & ~TL_FIXED_END);
    return batch->bodies.count - 1;
}

TL_INLINE tl_batch_item item_for(tl_batch *batch, const tl_world *world, const tl_link *link)
{
    uint32_t slot_a = slot_for(batch, world, link->a);
    return (tl_batch_item){slot_a, slot_for(batch, world, link->b), link->constraint, link->points, link->joint_type};
}

/* The order of the overflow decides the result. Contacts go by their bodies and then by their pair's own list, and
 * joints follow by index. */
static uint64_t overflow_key(const tl_link *link)
{
    return link->joint_type ? (uint64_t)TL_NONE << 32 | link->constraint : (uint64_t)link->a << 32 | link->b;
}
/* Puts the link in the first wave after those of all earlier links that share a body with it. The result is that of
 * solving them one at a time, but those that do not meet go side by side. */
static void schedule(tl_batch *batch, const tl_world *world, const tl_link *link)
{
    uint32_t unused = 0;
    uint32_t *last_a = link->a & TL_FIXED_END ? &unused : &batch->last_waves.items[world->nodes.items[link->a].slot];
    uint32_t *last_b = link->b & TL_FIXED_END ? &unused : &batch->last_waves.items[world->nodes.items[link->b].slot];
    uint64_t wave = *last_a = *last_b = 1 + (*last_a > *last_b ? *last_a : *last_b);
    *tl_array_add(&batch->scheduled) = (tl_keyed){.key = wave * BUCKETS + bucket_of(link), .item = link};
}

static void place_overflow(tl_batch *batch, const tl_world *world, uint32_t first)
{
    batch->scheduled.count = 0;
    if (batch->overflow.count == 0)
        return;
    tl_array_resize(&batch->last_waves, batch->own_count);
    memset(batch->last_waves.items, 0, batch->own_count * sizeof *batch->last_waves.items);
    tl_sort_keyed(&batch->overflow);
    tl_array_each (next, &batch->overflow) {
        const tl_link *link = next->item;
        if (link->joint_type) {
            schedule(batch, world, link);
        } else if (next == batch->overflow.items || next->key != next[-1].key) {
            tl_each_contact (contact, world, &world->pairs.items[world->contacts.items[link->constraint].pair])
                if (contact->color == TL_OVERFLOW_COLOR)
                    schedule(batch, world, &world->links.items[contact->link]);
        }
    }
    tl_sort_keyed(&batch->scheduled);
    tl_array_each (next, &batch->scheduled)
        batch->items.items[first++] = item_for(batch, world, next->item);
}

/* Sorts the links into items, and leaves in `ends` where each bucket ends. */
static void place_items(tl_batch *batch, const tl_world *world, const tl_group *group, uint32_t ends[BUCKETS + 1])
{
    const tl_link *links = world->plan.links.items;
    for (uint32_t i = group->first_link; i < group->first_link + group->link_count; i++)
        ends[bucket_of(&links[i]) + 1]++;
    for (uint32_t bucket = 1, sum = 0; bucket <= BUCKETS; bucket++)
        ends[bucket] = sum += ends[bucket];

    tl_array_resize(&batch->items, group->link_count);
    batch->overflow.count = 0;
    for (uint32_t i = group->first_link; i < group->first_link + group->link_count; i++) {
        const tl_link *link = &links[i];
        uint32_t at = ends[bucket_of(link)]++;
        if (link->color == TL_OVERFLOW_COLOR)
            *tl_array_add(&batch->overflow) = (tl_keyed){.key = overflow_key(link), .item = link};
        else
            batch->items.items[at] = item_for(batch, world, link);
    }
    place_overflow(batch, world, group->link_count - batch->overflow.count);
}

static void cut_run(tl_batch *batch, uint32_t first, uint32_t end)
{
    for (; first < end; first += CHUNK_SIZE)
        *tl_array_add(&batch->chunks) = (tl_chunk){.first = first,
                                                   .count = end - first < CHUNK_SIZE ? end - first : CHUNK_SIZE,
                                                   .joint_type = batch->items.items[first].joint_type};
}

static uint32_t place_of(const tl_batch *batch, const tl_chunk *chunk)
{
    const tl_batch_item *middle = &batch->items.items[chunk->first + chunk->count / 2];
    return middle->slot_a < middle->slot_b ? middle->slot_a : middle->slot_b;
}

/* Puts the wave's chunks in the order of their bodies. */
static void end_wave(tl_batch *batch)
{
    tl_chunk *chunks = batch->chunks.items;
    uint32_t first = batch->waves.count ? batch->waves.items[batch->waves.count - 1] : 0;
    tl_keyed_array *order = &batch->overflow;
    order->count = 0;
    for (uint32_t i = first; i < batch->chunks.count; i++)
        *tl_array_add(order) = (tl_keyed){.key = place_of(batch, &chunks[i]), .index = i};
    tl_sort_keyed(order);
    tl_array_reserve(&batch->chunks, batch->chunks.count + order->count);
    chunks = batch->chunks.items;
    for (uint32_t i = 0; i < order->count; i++)
        chunks[batch->chunks.count + i] = chunks[order->items[i].index];
    memcpy(chunks + first, chunks + batch->chunks.count, order->count * sizeof *chunks);
    tl_indices_add(&batch->waves, batch->chunks.count);
}

static void cut_into_chunks(tl_batch *batch, const uint32_t ends[BUCKETS])
{
    batch->chunks.count = batch->waves.count = 0;
    uint32_t first = 0;
    for (uint32_t color = 0; color < TL_OVERFLOW_COLOR; color++) {
        const uint32_t *runs = &ends[color * BUCKETS_PER_COLOR + TL_MAX_POINTS - 1];
        if (runs[TL_JOINT_TYPES] == first)
            continue;
        for (uint32_t type = 0; type <= TL_JOINT_TYPES; first = runs[type++])
            cut_run(batch, first, runs[type]);
        end_wave(batch);
    }
    const tl_keyed *scheduled = batch->scheduled.items;
    for (uint32_t end = first + 1; end <= batch->items.count; end++, scheduled++) {
        bool ends_wave = end == batch->items.count || scheduled[0].key / BUCKETS != scheduled[1].key / BUCKETS;
        if (ends_wave || batch->items.items[end].joint_type != batch->items.items[first].joint_type) {
            cut_run(batch, first, end);
            first = end;
        }
        if (ends_wave)
            tl_indices_add(&batch->waves, batch->chunks.count);
    }
}

static void assign_memory(tl_batch *batch, const tl_kernels *kernels)
{
    uint32_t still_slot = (batch->bodies.count + TL_WIDEST - 1) / TL_WIDEST * TL_WIDEST;
    size_t size = still_slot / kernels->lanes * kernels->body_bundle_size();
    batch->states.count = batch->responses.count = batch->memory.count = 0;
    tl_array_reserve(&batch->states, still_slot + batch->chunks.count);
    tl_array_reserve(&batch->responses, still_slot + batch->chunks.count);
    tl_array_each (chunk, &batch->chunks) {
        tl_batch_item *items = batch->items.items + chunk->first;
        chunk->offset = size;
        chunk->still_slot = still_slot;
        for (uint32_t i = 0; i < chunk->count; i += kernels->lanes)
            size += chunk->joint_type ? kernels->joint_bundle_size(chunk->joint_type)
                                      : kernels->contact_bundle_size(items[i].points);
        for (tl_batch_item *item = items; item < items + chunk->count; item++) {
            item->slot_a = item->slot_a == TL_NONE ? still_slot : item->slot_a;
            item->slot_b = item->slot_b == TL_NONE ? still_slot : item->slot_b;
        }
        memset(&batch->states.items[still_slot], 0, sizeof *batch->states.items);
        memset(&batch->responses.items[still_slot++], 0, sizeof *batch->responses.items);
    }
    tl_array_reserve(&batch->memory, size);
}

void tl_batch_fill(tl_batch *batch, const tl_world *world, uint32_t group)
{
    const tl_group *planned = &world->plan.groups.items[group];
    batch->substeps = planned->substeps;
    batch->span = world->dt / (float)planned->substeps;
    batch->bouncy = planned->bouncy;
    batch->articulated = planned->articulated;
    batch->own_count = planned->body_count;
    tl_array_resize(&batch->bodies, planned->body_count);
    memcpy(batch->bodies.items, world->plan.bodies.items + planned->first_body, planned->body_count * sizeof(uint32_t));

    uint32_t ends[BUCKETS + 1] = {0};
    place_items(batch, world, planned, ends);
    cut_into_chunks(batch, ends);
    assign_memory(batch, world->kernels);
}
