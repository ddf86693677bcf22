#include "world/activity.h"

#include "collide/broad.h"
#include "collide/pairs.h"
#include "lagrange/mechanisms.h"
#include "world/events.h"
#include "world/joints.h"

#define TIME_TO_SLEEP 0.5F

static bool can_move(const tl_world *world, uint32_t body)
{
    const tl_body_speed *speed = &world->speeds.items[body];
    if (world->bodies.items[body].frozen)
        return false;
    return tl_world_is_dynamic(world, body) || !tl_within(speed->velocity, 0) || !tl_within(speed->spin, 0);
}

static void update_constraints(tl_world *world, const tl_body *body)
{
    tl_array_each (neighbor, &body->neighbors)
        tl_pair_update_activity(world, neighbor->pair);
    tl_array_each (tie, &body->joints)
        tl_joint_update_activity(world, tie->pair);
}

static void activate(tl_world *world, uint32_t index)
{
    tl_body *body = &world->bodies.items[index];
    body->asleep = false;
    body->awake_slot = world->awake.count;
    tl_indices_add(&world->awake, index);
    tl_broad_transfer(world, index, &world->resting_tree, &world->moving_tree);
    update_constraints(world, body);
}

void tl_halt(tl_world *world, uint32_t index)
{
    tl_body *body = &world->bodies.items[index];
    if (body->awake_slot == TL_NONE)
        return;
    world->bodies.items[tl_array_swap_remove(&world->awake, body->awake_slot)].awake_slot = body->awake_slot;
    body->awake_slot = TL_NONE;
    world->speeds.items[index] = (tl_body_speed){.borne = 1};
    world->places.items[index].travel = (tl_vec3){0};
    world->places.items[index].swing = 0;
    tl_indices_add(&world->stopped, index);
    tl_broad_transfer(world, index, &world->moving_tree, &world->resting_tree);
    update_constraints(world, body);
}

static void activate_partners(tl_world *world, const tl_body *body)
{
    tl_array_each (neighbor, &body->neighbors)
        if (world->bodies.items[neighbor->body].asleep && tl_pair_touches(world, neighbor->pair))
            activate(world, neighbor->body);
    tl_array_each (tie, &body->joints)
        if (tie->body != TL_NONE && world->bodies.items[tie->body].asleep && !world->joints.items[tie->pair].def.broken)
            activate(world, tie->body);
}

void tl_resume(tl_world *world, uint32_t body)
{
    if (can_move(world, body))
        activate(world, body);
}

void tl_wake(tl_world *world, uint32_t body)
{
    world->speeds.items[body].rest_time = 0;
    if (tl_world_is_awake(world, body) || !can_move(world, body))
        return;
    /* The end of the awake list is the queue of a flood fill through the contacts and joints. */
    uint32_t next = world->awake.count;
    for (activate(world, body); next < world->awake.count; next++)
        activate_partners(world, &world->bodies.items[world->awake.items[next]]);
}

typedef struct support {
    bool held;     /* Something bears on the body. */
    bool grounded; /* Something outside the island bears on it. */
    bool driven;   /* A kinematic body that moves touches the island. */
} support;

static void note_support(const tl_world *world, uint32_t other, bool bears, support *found)
{
    bool fixed = other == TL_NONE || !tl_world_is_dynamic(world, other);
    found->held |= bears;
    found->grounded |= bears && fixed;
    found->driven |= fixed && other != TL_NONE && tl_world_is_awake(world, other);
}

static void find_support(const tl_world *world, const tl_body *body, support *found)
{
    found->held = false;
    tl_array_each (neighbor, &body->neighbors)
        if (tl_pair_touches(world, neighbor->pair))
            note_support(world, neighbor->body, tl_pair_pushes(world, neighbor->pair), found);
    tl_array_each (tie, &body->joints) {
        const tl_joint *joint = &world->joints.items[tie->pair];
        if (!joint->def.broken)
            note_support(world, tie->body, !tl_within(joint->memory.force, 0), found);
    }
}

static bool is_at_rest(const tl_world *world, const uint32_t *bodies, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (world->speeds.items[bodies[i]].rest_time < TIME_TO_SLEEP)
            return false;
    support found = {0};
    for (uint32_t i = 0; i < count; i++) {
        find_support(world, &world->bodies.items[bodies[i]], &found);
        if (!found.held || found.driven)
            return false;
    }
    return found.grounded;
}

void tl_sleep_resting_islands(tl_world *world)
{
    if (!world->def.sleep || world->field.carried || world->field.timed)
        return;
    tl_array_each (island, &world->plan.islands) {
        const uint32_t *bodies = world->plan.bodies.items + island->first_body;
        if (island->articulated || !is_at_rest(world, bodies, island->body_count))
            continue;
        for (uint32_t i = 0; i < island->body_count; i++) {
            tl_halt(world, bodies[i]);
            world->bodies.items[bodies[i]].asleep = true;
        }
    }
}

void tl_freeze(tl_world *world, uint32_t body)
{
    tl_array_each (tie, &world->bodies.items[body].joints)
        tl_joint_break(world, tie->pair);
    tl_pairs_destroy_all(world, body);
    tl_halt(world, body);
    tl_broad_remove(world, body);
    world->bodies.items[body].frozen = true;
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
    tl_array_each (lost, &world->sorted) {
        uint32_t body = (uint32_t)lost->key;
        if (world->bodies.items[body].frozen)
            continue;
        tl_raise_event(world, TL_EVENT_OUT_OF_BOUNDS, body, TL_NONE);
        (world->nodes.items[body].mechanism == TL_NONE ? tl_freeze : tl_freeze_mechanism_of)(world, body);
    }
}
