/* Restoring reads the bytes twice: first to check them, and then to apply them. */
#include <string.h>

#include "collide/broad.h"
#include "collide/pairs.h"
#include "lagrange/mechanisms.h"
#include "world/activity.h"
#include "world/events.h"
#include "world/joints.h"
#include "world/saved.h"

typedef struct reader {
    tl_world *world;
    const char *at, *end;
    bool applying;
    uint64_t *colors; /* By body. */
    bool *resting;    /* By body: asleep, or not dynamic and standing still. */
    bool *frozen;
} reader;

static bool take(reader *in, void *record, size_t size)
{
    if ((size_t)(in->end - in->at) < size)
        return false;
    memcpy(record, in->at, size);
    in->at += size;
    return true;
}

static bool all_within(const void *floats, size_t size, float limit)
{
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float value = 0;
        memcpy(&value, (const char *)floats + at, sizeof value);
        if (!(tl_abs(value) <= limit))
            return false;
    }
    return true;
}

static uint32_t used_count(const tl_slots *slots)
{
    uint32_t count = 0;
    tl_array_each (word, &slots->used)
        count += (uint32_t)__builtin_popcountll(*word);
    return count;
}

/* False if a dynamic end has the color already, or if one is awake and the other asleep. */
static bool claim_color(reader *in, uint32_t a, uint32_t b, uint32_t color)
{
    if (color >= TL_COLORS)
        return false;
    const uint32_t ends[] = {a == TL_NONE ? b : a, b};
    bool both = tl_world_is_dynamic(in->world, ends[0]) && tl_world_is_dynamic(in->world, b);
    bool sound = !in->frozen[ends[0]] && !in->frozen[b] && (!both || in->resting[ends[0]] == in->resting[b]) &&
                 !((in->colors[ends[0]] | in->colors[b]) >> color & 1);
    for (int i = 0; i < 2 && color != TL_OVERFLOW_COLOR; i++)
        if (tl_world_is_dynamic(in->world, ends[i]))
            in->colors[ends[i]] |= 1ULL << color;
    return sound;
}

static void apply_body(tl_world *world, const tl_saved_body *saved)
{
    uint32_t index = saved->index;
    tl_halt(world, index);
    tl_broad_set_box(world, index, saved->box);
    world->places.items[index] = (tl_body_place){.center = saved->center, .rotation = saved->rotation};
    world->speeds.items[index] = saved->speed;
    if (saved->frozen)
        tl_broad_remove(world, index);
    else if (!saved->asleep)
        tl_resume(world, index);
    world->bodies.items[index].asleep = saved->asleep;
    world->bodies.items[index].frozen = saved->frozen;
    world->nodes.items[index].load = saved->load;
    world->nodes.items[index].level = (uint8_t)saved->level;
    if (saved->newcomer)
        tl_indices_add(&world->newcomers, index);
}

static bool read_bodies(reader *in, uint32_t count)
{
    tl_saved_body saved;
    for (uint32_t i = 0, least = 0; i < count; i++, least = saved.index + 1) {
        if (!take(in, &saved, sizeof saved) || saved.index < least ||
            !tl_slot_is_used(&in->world->body_slots, saved.index))
            return false;
        tl_motion motion = in->world->bodies.items[saved.index].motion;
        if (!tl_point_within(saved.center, 2 * TL_MAX_BOUND) ||
            !all_within(&saved.rotation, sizeof saved.rotation, 1.01F) ||
            !all_within(&saved.speed, sizeof saved.speed, motion == TL_MOTION_STATIC ? 0 : 1e12F) ||
            !all_within(&saved.box, sizeof saved.box, 1e12F) || !(saved.load >= 0) || saved.level >= TL_LEVELS ||
            (saved.asleep && (motion != TL_MOTION_DYNAMIC || saved.frozen)))
            return false;
        in->resting[saved.index] = saved.asleep || (tl_within(saved.speed.velocity, 0) &&
                                                    tl_within(saved.speed.spin, 0) && motion != TL_MOTION_DYNAMIC);
        in->frozen[saved.index] = saved.frozen;
        if (in->applying)
            apply_body(in->world, &saved);
    }
    return true;
}

static bool read_joints(reader *in, uint32_t count)
{
    tl_saved_joint saved;
    for (uint32_t i = 0, least = 0; i < count; i++, least = saved.index + 1) {
        if (!take(in, &saved, sizeof saved) || saved.index < least ||
            !tl_slot_is_used(&in->world->joint_slots, saved.index) ||
            !all_within(&saved.memory, sizeof saved.memory, 1e38F))
            return false;
        tl_joint *joint = &in->world->joints.items[saved.index];
        if ((saved.color == TL_NONE) != (joint->color == TL_NONE) ||
            (saved.color != TL_NONE && !claim_color(in, joint->a, joint->b, saved.color)))
            return false;
        if (!in->applying)
            continue;
        if (joint->link != TL_NONE)
            tl_unlink(in->world, &joint->link);
        joint->memory = saved.memory;
        joint->color = saved.color;
        tl_joint_update_activity(in->world, saved.index);
    }
    return true;
}

static uint32_t apply_pair(tl_world *world, const tl_saved_pair *saved)
{
    uint32_t index = tl_pair_create_in_order(world, saved->a, saved->b);
    tl_pair *pair = &world->pairs.items[index];
    if (tl_world_is_dynamic(world, pair->a) || tl_world_is_dynamic(world, pair->b)) {
        pair->leeway = saved->leeway;
        pair->clearance = saved->clearance;
    }
    pair->seen_offset = saved->seen.position;
    pair->seen_rotation = saved->seen.rotation;
    tl_watch *watch = &world->watches.items[index];
    *watch = (tl_watch){watch->slot, saved->touching, {saved->inside[0], saved->inside[1]}};
    return index;
}

/* A contact with a sleeper is solved only if the other body cannot wake. */
static bool may_touch(const reader *in, const tl_saved_pair *pair)
{
    bool moves_a = tl_world_is_dynamic(in->world, pair->a);
    bool moves_b = tl_world_is_dynamic(in->world, pair->b);
    bool sleeper = (moves_a && in->resting[pair->a]) || (moves_b && in->resting[pair->b]);
    return (moves_a || moves_b) && (!sleeper || (in->resting[pair->a] && in->resting[pair->b]));
}

static bool read_contacts(reader *in, const tl_saved_pair *saved, uint32_t pair)
{
    if (saved->contacts > (size_t)(in->end - in->at) / sizeof(tl_contact) ||
        (saved->contacts > 0 && !may_touch(in, saved)))
        return false;
    /* Backward, as each goes to the front of its pair's list. */
    for (uint32_t i = saved->contacts; i-- > 0;) {
        tl_contact contact;
        memcpy(&contact, in->at + i * sizeof contact, sizeof contact);
        if (!all_within(&contact, offsetof(tl_contact, pair), 1e38F) || contact.count < 1 ||
            contact.count > TL_MAX_POINTS || !claim_color(in, saved->a, saved->b, contact.color))
            return false;
        contact.pair = pair;
        if (in->applying)
            tl_pair_adopt_contact(in->world, &contact);
    }
    in->at += saved->contacts * sizeof(tl_contact);
    return true;
}

static bool read_pairs(reader *in, uint32_t count)
{
    const tl_slots *slots = &in->world->body_slots;
    uint64_t least = 0;
    for (uint32_t i = 0; i < count; i++) {
        tl_saved_pair saved;
        if (!take(in, &saved, sizeof saved) || ((uint64_t)saved.a << 32 | saved.b) < least ||
            !tl_slot_is_used(slots, saved.a) || !tl_slot_is_used(slots, saved.b) || in->frozen[saved.a] ||
            in->frozen[saved.b] || !tl_may_pair(in->world, saved.a, saved.b) ||
            !all_within(&saved.seen, sizeof saved.seen, 1e12F))
            return false;
        least = ((uint64_t)saved.a << 32 | saved.b) + 1;
        if (!read_contacts(in, &saved, in->applying ? apply_pair(in->world, &saved) : TL_NONE))
            return false;
    }
    return true;
}

static bool read_mechanisms(reader *in)
{
    for (uint32_t body = 0; body < in->world->bodies.count; body++) {
        tl_mechanism_memory memory = tl_memory_of_mechanism(in->world, body);
        tl_mechanism_stance stance;
        if (memory.size == 0)
            continue;
        if (!take(in, &stance, sizeof stance) || (size_t)(in->end - in->at) < memory.size)
            return false;
        if (in->applying) {
            memcpy(memory.bytes, in->at, memory.size);
            tl_mechanism_recall(in->world, body, stance);
        }
        in->at += memory.size;
    }
    return true;
}

static bool read_all(tl_world *world, const tl_saved_header *head, const char *all, size_t size, bool applying)
{
    uint32_t count = world->bodies.count;
    reader in = {world,
                 all + sizeof *head,
                 all + size,
                 applying,
                 tl_allocate_aligned(count * sizeof(uint64_t)),
                 tl_allocate_aligned(count),
                 tl_allocate_aligned(count)};
    bool sound = read_bodies(&in, head->bodies) && read_joints(&in, head->joints) && read_pairs(&in, head->pairs) &&
                 read_mechanisms(&in) && in.at == in.end;
    for (uint32_t i = 0; i < count && applying; i++)
        world->bodies.items[i].colors = in.colors[i];
    free(in.colors);
    free(in.resting);
    free(in.frozen);
    return sound;
}

tl_status tl_world_restore(tl_world *world, const void *bytes, size_t size)
{
    tl_saved_header head;
    if (size < sizeof head)
        return TL_INVALID;
    memcpy(&head, bytes, sizeof head);
    if (head.checksum != tl_save_checksum(bytes, size))
        return TL_INVALID;
    if (head.revision != TL_REVISION)
        return TL_OTHER_REVISION;
    if (world->stepped || head.bodies != used_count(&world->body_slots) ||
        head.joints != used_count(&world->joint_slots) || !tl_point_within(head.origin, 2 * TL_MAX_BOUND) ||
        !read_all(world, &head, bytes, size, false))
        return TL_INVALID;
    world->origin = head.origin;
    world->newcomers.count = 0;
    read_all(world, &head, bytes, size, true);
    world->stopped.count = 0;
    world->stepped = world->boxes_may_lag = world->field.all_stale = true;
    return TL_OK;
}
