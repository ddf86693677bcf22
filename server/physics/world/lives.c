/* Creating, changing and destroying bodies. */
#include "collide/broad.h"
#include "collide/pairs.h"
#include "lagrange/field.h"
#include "lagrange/mechanisms.h"
#include "world/activity.h"
#include "world/definition.h"
#include "world/joints.h"

static void extend_records(tl_world *world, uint32_t count)
{
    if (count <= world->bodies.count)
        return;
    while (world->bodies.count < count)
        *tl_array_add(&world->bodies) = (tl_body){.generation = 1, .mechanism = TL_NONE};
    tl_array_resize(&world->places, count);
    tl_array_resize(&world->speeds, count);
    tl_array_resize(&world->dynamics, count);
    tl_array_resize(&world->bounds, count);
    tl_array_resize(&world->nodes, count);
    tl_array_resize(&world->pulls, count);
}

static void enter(tl_world *world, uint32_t index, const tl_body_def *def, const tl_body_mass *mass)
{
    tl_body_define(world, index, def, mass);
    tl_field_note_change(world, index);
    tl_broad_add(world, index);
    tl_wake(world, index);
}

static void leave(tl_world *world, uint32_t index)
{
    tl_halt(world, index);
    if (!world->bodies.items[index].frozen)
        tl_broad_remove(world, index);
    tl_body_undefine(world, index);
}

tl_status tl_body_create(tl_world *world, const tl_body_def *def, tl_body_id *body)
{
    tl_body_mass mass;
    uint32_t index = tl_slot_choose(&world->body_slots, def->id.index, def->id.generation);
    tl_status status = index == TL_NONE ? TL_INVALID : tl_body_def_check(def, &mass);
    if (status != TL_OK)
        return status;
    tl_slot_take(&world->body_slots, index);
    extend_records(world, index + 1);
    if (def->id.generation != 0)
        world->bodies.items[index].generation = def->id.generation;
    enter(world, index, def, &mass);
    *body = tl_world_body_id(world, index);
    return TL_OK;
}

tl_status tl_body_destroy(tl_world *world, tl_body_id body)
{
    if (tl_world_find_body(world, body) == TL_NONE)
        return TL_NOT_FOUND;
    if (world->bodies.items[body.index].mechanism != TL_NONE)
        tl_mechanism_remove(world, world->bodies.items[body.index].mechanism);
    for (uint32_t ride = 0; (ride = tl_find_ride_on(world, body.index)) != TL_NONE;)
        tl_mechanism_remove(world, ride);
    tl_joints_destroy_all(world, body.index);
    if (!world->bodies.items[body.index].frozen)
        tl_pairs_destroy_all(world, body.index);
    leave(world, body.index);
    world->bodies.items[body.index].generation = tl_next_generation(body.generation);
    tl_slot_release(&world->body_slots, body.index);
    tl_field_forget(world, body.index);
    return TL_OK;
}

/* Pairs outlast a new definition where they can, so that a contact or a sensor's overlap does not end and begin. */
static const tl_indices *loosen_pairs(tl_world *world, uint32_t body, tl_motion motion)
{
    world->pending.count = 0;
    if (world->bodies.items[body].frozen)
        return &world->pending;
    const tl_indices *pairs = tl_pairs_of(world, body);
    bool stay = (motion == TL_MOTION_STATIC) == (world->bodies.items[body].motion == TL_MOTION_STATIC);
    tl_array_each (index, pairs) {
        tl_wake(world, world->pairs.items[*index].a);
        tl_wake(world, world->pairs.items[*index].b);
        (stay ? tl_pair_drop_contacts : tl_pair_destroy)(world, *index);
    }
    world->pending.count = stay ? pairs->count : 0;
    return pairs;
}

static void review_pair(tl_world *world, uint32_t index)
{
    const tl_pair *pair = &world->pairs.items[index];
    if (tl_may_pair(world, pair->a, pair->b) && tl_broad_overlaps(world, pair->a, pair->b))
        tl_pair_renew(world, index);
    else
        tl_pair_destroy(world, index);
}

static tl_status check_redefinition(const tl_world *world, tl_body_id body, const tl_body_def *def, tl_body_mass *mass)
{
    if (tl_world_find_body(world, body) == TL_NONE)
        return TL_NOT_FOUND;
    const tl_body *old = &world->bodies.items[body.index];
    tl_status status = tl_find_ride_on(world, body.index) == TL_NONE ? tl_body_def_check(def, mass) : TL_INVALID;
    if (status != TL_OK || old->mechanism == TL_NONE)
        return status;
    if (old->frozen && !tl_mechanism_is_ride(world, old->mechanism))
        return TL_FROZEN;
    bool fits =
        def->motion == TL_MOTION_DYNAMIC && def->locks == 0 && tl_within(tl_sub(mass->center, old->center_of_mass), 0);
    return fits ? TL_OK : TL_INVALID;
}

tl_status tl_body_redefine(tl_world *world, tl_body_id body, const tl_body_def *def)
{
    tl_body_mass mass;
    tl_status status = check_redefinition(world, body, def, &mass);
    if (status != TL_OK)
        return status;
    const tl_body *changed = &world->bodies.items[body.index];
    const tl_indices *pairs = loosen_pairs(world, body.index, def->motion);
    tl_array_each (tie, &changed->joints)
        tl_joint_leave_graph(world, tie->pair);
    leave(world, body.index);
    enter(world, body.index, def, &mass);
    tl_array_each (pair, pairs)
        review_pair(world, *pair);

    if (changed->mechanism != TL_NONE)
        tl_mechanism_reassemble(world, changed->mechanism);

    /* Colors go to whoever asks first. */
    world->sorted.count = 0;
    tl_array_each (tie, &changed->joints)
        *tl_array_add(&world->sorted) = (tl_keyed){.key = tie->pair};
    tl_sort_keyed(&world->sorted);
    tl_array_each (joint, &world->sorted)
        tl_joint_enter_graph(world, (uint32_t)joint->key);
    return TL_OK;
}

tl_status tl_body_set_velocity(tl_world *world, tl_body_id body, tl_vec3 velocity, tl_vec3 angular_velocity)
{
    if (tl_world_find_body(world, body) == TL_NONE)
        return TL_NOT_FOUND;
    if (world->bodies.items[body.index].frozen)
        return TL_FROZEN;
    if (world->bodies.items[body.index].motion != TL_MOTION_KINEMATIC || !tl_within(velocity, TL_MAX_SPEED) ||
        !tl_within(angular_velocity, TL_MAX_SPEED))
        return TL_INVALID;
    if (tl_within(velocity, 0) && tl_within(angular_velocity, 0))
        tl_halt(world, body.index);
    world->speeds.items[body.index] = (tl_body_speed){.velocity = velocity, .spin = angular_velocity};
    tl_wake(world, body.index);
    return TL_OK;
}
