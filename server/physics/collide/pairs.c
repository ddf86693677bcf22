#include "collide/pairs.h"

#include "collide/broad.h"
#include "lagrange/mechanisms.h"
#include "world/activity.h"
#include "world/events.h"
#include "world/joints.h"

static bool lists_neighbors(const tl_body *body)
{
    return body->motion != TL_MOTION_STATIC;
}

bool tl_may_pair(const tl_world *world, uint32_t body, uint32_t other)
{
    const tl_body *a = &world->bodies.items[body];
    const tl_body *b = &world->bodies.items[other];
    bool can_meet = a->motion == TL_MOTION_DYNAMIC || b->motion == TL_MOTION_DYNAMIC ||
                    ((a->has_sensor || b->has_sensor) && (lists_neighbors(a) || lists_neighbors(b)));
    return body != other && can_meet && a->layers & b->mask && b->layers & a->mask &&
           !tl_are_jointed(world, body, other) &&
           ((a->mechanism & b->mechanism) == TL_NONE || !tl_mechanism_keeps_apart(world, body, other));
}

uint32_t tl_pair_find(const tl_world *world, uint32_t body, uint32_t other)
{
    const tl_body *first = &world->bodies.items[body];
    const tl_body *second = &world->bodies.items[other];
    bool ask_first = lists_neighbors(first) && (first->neighbors.count < TL_MAX_NEIGHBORS || !lists_neighbors(second) ||
                                                first->neighbors.count <= second->neighbors.count);
    uint32_t sought = ask_first ? other : body;
    tl_array_each (neighbor, ask_first ? &first->neighbors : &second->neighbors)
        if (neighbor->body == sought)
            return neighbor->pair;
    return TL_NONE;
}

static uint32_t add_neighbor(tl_body *body, uint32_t other, uint32_t pair)
{
    if (!lists_neighbors(body))
        return TL_NONE;
    *tl_array_add(&body->neighbors) = (tl_neighbor){other, pair};
    return body->neighbors.count - 1;
}

static void remove_neighbor(tl_world *world, uint32_t body, uint32_t slot)
{
    if (slot == TL_NONE)
        return;
    tl_pair *moved = &world->pairs.items[tl_array_swap_remove(&world->bodies.items[body].neighbors, slot).pair];
    *(moved->a == body ? &moved->slot_a : &moved->slot_b) = slot;
}

/* Anchors that are kept ride with B. That is exact for a ball on a face, so the rounder body is B. */
static bool goes_first(const tl_world *world, uint32_t body, uint32_t other)
{
    tl_shape_kind kind = world->bodies.items[body].flattest;
    tl_shape_kind other_kind = world->bodies.items[other].flattest;
    if (kind != other_kind)
        return kind > other_kind;
    float size = world->bounds.items[body].reach + world->bounds.items[body].radius;
    float other_size = world->bounds.items[other].reach + world->bounds.items[other].radius;
    return size != other_size ? size > other_size : body < other;
}

void tl_pair_renew(tl_world *world, uint32_t index)
{
    tl_pair *pair = &world->pairs.items[index];
    pair->reach = world->bounds.items[pair->b].reach;
    /* A pair with no dynamic body is there for its sensors, and never needs contacts. */
    bool solid = tl_world_is_dynamic(world, pair->a) || tl_world_is_dynamic(world, pair->b);
    pair->leeway = pair->clearance = solid ? 0 : INFINITY;
    tl_watch_pair(world, index);
}

uint32_t tl_pair_create(tl_world *world, uint32_t body, uint32_t other)
{
    return goes_first(world, body, other) ? tl_pair_create_in_order(world, body, other)
                                          : tl_pair_create_in_order(world, other, body);
}

uint32_t tl_pair_create_in_order(tl_world *world, uint32_t a, uint32_t b)
{
    if (world->spare_pairs.count == 0) {
        tl_indices_add(&world->spare_pairs, world->pairs.count);
        tl_array_resize(&world->pairs, world->pairs.count + 1);
        tl_array_resize(&world->watches, world->pairs.count);
    }
    uint32_t index = world->spare_pairs.items[--world->spare_pairs.count];
    world->watches.items[index] = (tl_watch){.slot = TL_NONE};
    world->pairs.items[index] = (tl_pair){
        .a = a,
        .b = b,

        .first_contact = TL_NONE,
        .slot_a = add_neighbor(&world->bodies.items[a], b, index),
        .slot_b = add_neighbor(&world->bodies.items[b], a, index),
        .awake_slot = TL_NONE,
    };
    tl_pair_update_activity(world, index);
    tl_pair_renew(world, index);
    return index;
}

static void set_awake(tl_world *world, uint32_t index, bool awake)
{
    tl_pair *pair = &world->pairs.items[index];
    if (awake == (pair->awake_slot != TL_NONE))
        return;
    if (awake) {
        pair->awake_slot = world->awake_pairs.count;
        tl_indices_add(&world->awake_pairs, index);
        tl_watch_pair(world, index);
    } else {
        world->pairs.items[tl_array_swap_remove(&world->awake_pairs, pair->awake_slot)].awake_slot = pair->awake_slot;
        pair->awake_slot = TL_NONE;
    }
    tl_each_contact (contact, world, pair) {
        if (awake)
            tl_link_contact(world, contact);
        else
            tl_unlink(world, &contact->link);
    }
}

void tl_pair_update_activity(tl_world *world, uint32_t index)
{
    const tl_pair *pair = &world->pairs.items[index];
    set_awake(world, index, tl_world_is_awake(world, pair->a) || tl_world_is_awake(world, pair->b));
}

void tl_pair_drop_contacts(tl_world *world, uint32_t index)
{
    tl_pair *pair = &world->pairs.items[index];
    tl_each_contact (contact, world, pair)
        contact->count = 0;
    tl_pair_drop_empty_contacts(world, index);
}

void tl_pair_destroy(tl_world *world, uint32_t index)
{
    tl_pair *pair = &world->pairs.items[index];
    tl_unwatch_pair(world, index);
    tl_pair_drop_contacts(world, index);
    set_awake(world, index, false);
    remove_neighbor(world, pair->a, pair->slot_a);
    remove_neighbor(world, pair->b, pair->slot_b);
    pair->a = TL_NONE;
    tl_indices_add(&world->spare_pairs, index);
}

const tl_indices *tl_pairs_of(tl_world *world, uint32_t body)
{
    const tl_body *owner = &world->bodies.items[body];
    tl_indices *pairs = &world->pending;
    pairs->count = 0;
    if (lists_neighbors(owner)) {
        tl_array_each (neighbor, &owner->neighbors)
            tl_indices_add(pairs, neighbor->pair);
        return pairs;
    }
    tl_indices *found = &world->workers.items->found;
    tl_broad_refresh(world);
    tl_broad_find_near(world, body, found);
    tl_array_each (other, found) {
        uint32_t pair = tl_pair_find(world, body, *other);
        if (pair != TL_NONE)
            tl_indices_add(pairs, pair);
    }
    return pairs;
}

void tl_pairs_destroy_all(tl_world *world, uint32_t body)
{
    const tl_indices *pairs = tl_pairs_of(world, body);
    tl_array_each (index, pairs) {
        const tl_pair *pair = &world->pairs.items[*index];
        if (tl_pair_touches(world, *index))
            tl_wake(world, pair->a + pair->b - body);
        tl_pair_destroy(world, *index);
    }
}

void tl_pair_add_contact(tl_world *world, const tl_contact *contact)
{
    const tl_pair *pair = &world->pairs.items[contact->pair];
    tl_contact fresh = *contact;
    fresh.load = TL_UNTRIED;
    fresh.color = (uint16_t)tl_take_color(world, pair->a, pair->b);
    tl_pair_adopt_contact(world, &fresh);
}

void tl_pair_adopt_contact(tl_world *world, const tl_contact *contact)
{
    if (world->spare_contacts.count == 0) {
        tl_indices_add(&world->spare_contacts, world->contacts.count);
        tl_array_resize(&world->contacts, world->contacts.count + 1);
    }
    uint32_t index = world->spare_contacts.items[--world->spare_contacts.count];
    tl_pair *pair = &world->pairs.items[contact->pair];
    tl_contact *added = &world->contacts.items[index];
    *added = *contact;

    added->next = pair->first_contact;
    added->link = TL_NONE;
    pair->first_contact = index;
    if (pair->awake_slot != TL_NONE)
        tl_link_contact(world, added);
}

void tl_pair_drop_empty_contacts(tl_world *world, uint32_t index)
{
    tl_pair *pair = &world->pairs.items[index];
    for (uint32_t *slot = &pair->first_contact; *slot != TL_NONE;) {
        tl_contact *contact = &world->contacts.items[*slot];
        if (contact->count > 0) {
            slot = &contact->next;
            continue;
        }
        if (contact->link != TL_NONE)
            tl_unlink(world, &contact->link);
        tl_return_color(world, pair->a, pair->b, contact->color);
        tl_indices_add(&world->spare_contacts, *slot);
        *slot = contact->next;
    }
}
