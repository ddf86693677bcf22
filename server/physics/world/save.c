#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lagrange/mechanisms.h"
#include "world/saved.h"

typedef TL_ARRAY(char) output;

static void append(output *out, const void *record, size_t size)
{
    tl_array_resize(out, out->count + (uint32_t)size);
    memcpy(out->items + out->count - size, record, size);
}

static uint32_t save_bodies(const tl_world *world, output *out)
{
    bool *newcomers = tl_allocate_aligned(world->bodies.count);
    tl_array_each (body, &world->newcomers)
        newcomers[*body] = true;
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        if (!tl_slot_is_used(&world->body_slots, i))
            continue;
        tl_saved_body saved = {.center = world->places.items[i].center,
                               .rotation = world->places.items[i].rotation,
                               .speed = world->speeds.items[i],
                               .box = {world->bounds.items[i].low, world->bounds.items[i].high},
                               .load = world->nodes.items[i].load,
                               .index = i,
                               .level = world->nodes.items[i].level,
                               .asleep = world->bodies.items[i].asleep,
                               .frozen = world->bodies.items[i].frozen,
                               .newcomer = newcomers[i]};
        append(out, &saved, sizeof saved);
        count++;
    }
    free(newcomers);
    return count;
}

static uint32_t save_joints(const tl_world *world, output *out)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->joints.count; i++) {
        if (!tl_slot_is_used(&world->joint_slots, i))
            continue;
        append(out, &(tl_saved_joint){world->joints.items[i].memory, i, world->joints.items[i].color},
               sizeof(tl_saved_joint));
        count++;
    }
    return count;
}

static void save_pair(const tl_world *world, const tl_pair *pair, output *out)
{
    const tl_watch *watch = &world->watches.items[pair - world->pairs.items];
    tl_saved_pair saved = {pair->a,
                           pair->b,
                           pair->leeway,
                           pair->clearance,
                           {pair->seen_offset, pair->seen_rotation},
                           0,
                           watch->touching,
                           {watch->inside[0], watch->inside[1]},
                           0};
    tl_each_contact (contact, world, pair)
        saved.contacts++;
    append(out, &saved, sizeof saved);
    tl_each_contact (contact, world, pair) {
        tl_contact copy = *contact;
        copy.pair = copy.link = copy.next = 0;
        append(out, &copy, sizeof copy);
    }
}

/* In the order of their bodies, so that equal worlds give equal bytes. */
static uint32_t save_pairs(const tl_world *world, output *out)
{
    tl_keyed_array sorted = {0};
    tl_array_each (pair, &world->pairs)
        if (pair->a != TL_NONE)
            *tl_array_add(&sorted) = (tl_keyed){.key = (uint64_t)pair->a << 32 | pair->b, .item = pair};
    tl_sort_keyed(&sorted);
    tl_array_each (pair, &sorted)
        save_pair(world, pair->item, out);
    tl_array_free(&sorted);
    return sorted.count;
}

static void save_mechanisms(const tl_world *world, output *out)
{
    for (uint32_t body = 0; body < world->bodies.count; body++) {
        tl_mechanism_memory memory = tl_memory_of_mechanism(world, body);
        if (memory.size == 0)
            continue;
        append(out, &memory.stance, sizeof memory.stance);
        append(out, memory.bytes, memory.size);
    }
}

uint64_t tl_save_checksum(const char *all, size_t size)
{
    return XXH3_64bits(all + sizeof(uint64_t), size - sizeof(uint64_t));
}

void *tl_world_save(const tl_world *world, size_t *size)
{
    output out = {0};
    tl_saved_header head = {.revision = TL_REVISION, .origin = world->origin};
    append(&out, &head, sizeof head);
    head.bodies = save_bodies(world, &out);
    head.joints = save_joints(world, &out);
    head.pairs = save_pairs(world, &out);
    save_mechanisms(world, &out);
    memcpy(out.items, &head, sizeof head);
    head.checksum = tl_save_checksum(out.items, out.count);
    memcpy(out.items, &head, sizeof head);
    *size = out.count;
    return out.items;
}
