#include "world/activity.h"

#include "collide/broad.h"
#include "collide/pairs.h"

#define TIME_TO_SLEEP 0.5F

static bool can_move(const tl_world *world, uint32_t body)
{
    const tl_body_speed *speed = &world->speeds.items[body];
    if (world->bodies.items[body].frozen)
        return false;
    return tl_world_is_dynamic(world, body) || !tl_within(speed->velocity, 0) || !tl_within(speed->spin, 0);
}

static void activate(tl_world *world, uint32_t index)
{
    tl_body *body = &world->bodies.items[index];
    body->asleep = false;
    body->awake_slot = world->awake.count;
    tl_indices_add(&world->awake, index);
    tl_broad_transfer(world, index, &world->resting_tree, &world->moving_tree);
    tl_array_each (neighbor, &body->neighbors)
        tl_pair_update_activity(world, neighbor->pair);
}

static void deactivate(tl_world *world, uint32_t index)
{
    tl_body *body = &world->bodies.items[index];
    world->bodies.items[tl_array_swap_remove(&world->awake, body->awake_slot)].awake_slot = body->awake_slot;
    body->awake_slot = TL_NONE;
    world->speeds.items[index] = (tl_body_speed){.borne = 1};
    world->places.items[index].travel = (tl_vec3){0};
    world->places.items[index].swing = 0;
    tl_indices_add(&world->stopped, index);
    tl_broad_transfer(world, index, &world->moving_tree, &world->resting_tree);
    tl_array_each (neighbor, &body->neighbors)
        tl_pair_update_activity(world, neighbor->pair);
}

void tl_wake(tl_world *world, uint32_t body)
{
    world->speeds.items[body].rest_time = 0;
    if (tl_world_is_awake(world, body) || !can_move(world, body))
        return;
    /* The end of the awake list is the queue of a flood fill through the contacts. */
    uint32_t next = world->awake.count;
    for (activate(world, body); next < world->awake.count; next++)
        tl_array_each (neighbor, &world->bodies.items[world->awake.items[next]].neighbors)
            if (world->bodies.items[neighbor->body].asleep && tl_pair_touches(world, neighbor->pair))
                activate(world, neighbor->body);
}

static bool pushes(const tl_world *world, uint32_t pair)
{
    tl_each_contact (contact, world, &world->pairs.items[pair])
        if (contact->impulse > 0)
            return true;
    return false;
}

/* Whether something bears on the body, and nothing that touches it is driven. Notes a support outside the island. */
static bool is_held(const tl_world *world, uint32_t body, bool *grounded)
{
    bool held = false;
    tl_array_each (neighbor, &world->bodies.items[body].neighbors) {
        bool fixed = !tl_world_is_dynamic(world, neighbor->body);
        if (fixed && tl_world_is_awake(world, neighbor->body) && tl_pair_touches(world, neighbor->pair))
            return false;
        if (pushes(world, neighbor->pair)) {
            held = true;
            *grounded |= fixed;
        }
    }
    return held;
}

static bool is_at_rest(const tl_world *world, const uint32_t *bodies, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (world->speeds.items[bodies[i]].rest_time < TIME_TO_SLEEP)
            return false;
    bool grounded = false;
    for (uint32_t i = 0; i < count; i++)
        if (!is_held(world, bodies[i], &grounded))
            return false;
    return grounded;
}

void tl_sleep_resting_islands(tl_world *world)
{
    if (!world->def.sleep)
        return;
    tl_array_each (island, &world->plan.islands) {
        const uint32_t *bodies = world->plan.bodies.items + island->first_body;
        if (!is_at_rest(world, bodies, island->body_count))
            continue;
        for (uint32_t i = 0; i < island->body_count; i++) {
            deactivate(world, bodies[i]);
            world->bodies.items[bodies[i]].asleep = true;
        }
    }
}

static void freeze(tl_world *world, uint32_t body)
{
    tl_pairs_destroy_all(world, body);
    deactivate(world, body);
    tl_broad_remove(world, body);
    world->bodies.items[body].frozen = true;
    *tl_array_add(&world->events) = (tl_event){.kind = TL_EVENT_OUT_OF_BOUNDS, .a = tl_world_body_id(world, body)};
}

void tl_freeze_lost_bodies(tl_world *world)
{
    world->sorted.count = 0;
    tl_array_each (worker, &world->workers) {
        tl_array_each (body, &worker->lost)
            *tl_array_add(&world->sorted) = (tl_keyed){.key = *body};
        worker->lost.count = 0;
    }
    tl_sort_keyed(&world->sorted);
    tl_array_each (lost, &world->sorted)
        freeze(world, (uint32_t)lost->key);
}
