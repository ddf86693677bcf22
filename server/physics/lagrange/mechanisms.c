/* The lives of mechanisms. */
#include "lagrange/mechanisms.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "collide/pairs.h"
#include "lagrange/field.h"
#include "lagrange/mechanism.h"
#include "world/activity.h"

bool tl_can_join_mechanism(const tl_world *world, tl_body_id body)
{
    if (tl_world_find_body(world, body) == TL_NONE)
        return false;
    const tl_body_dynamics *dynamics = &world->dynamics.items[body.index];
    tl_vec3 freedom = tl_lower(dynamics->inverse_mass, dynamics->turn_freedom);
    return freedom.x > 0 && freedom.y > 0 && freedom.z > 0 && !world->bodies.items[body.index].frozen &&
           world->bodies.items[body.index].mechanism == TL_NONE;
}

tl_mechanism_id tl_mechanism_adopt(tl_world *world, tl_mechanism *mechanism, uint32_t index, uint32_t generation)
{
    tl_slot_take(&world->mechanism_slots, index);
    while (world->mechanisms.count <= index)
        *tl_array_add(&world->mechanisms) = (tl_mechanism_slot){.generation = 1};
    tl_mechanism_slot *slot = &world->mechanisms.items[index];
    *slot = (tl_mechanism_slot){mechanism, generation ? generation : slot->generation};
    tl_each_member (member, mechanism)
        world->bodies.items[member->body].mechanism = index;
    return (tl_mechanism_id){index, slot->generation};
}

void tl_mechanism_review_pairs(tl_world *world, const tl_mechanism *mechanism)
{
    tl_each_member (member, mechanism) {
        const tl_body *body = &world->bodies.items[member->body];
        tl_indices_add(&world->newcomers, member->body);
        for (uint32_t i = body->neighbors.count; i-- > 0;)
            if (!tl_may_pair(world, member->body, body->neighbors.items[i].body))
                tl_pair_destroy(world, body->neighbors.items[i].pair);
    }
}

void tl_mechanism_engage(tl_world *world, uint32_t index, bool engaged)
{
    tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;
    mechanism->engaged = engaged;
    mechanism->glides = false;
    memset(mechanism->touches, 0, 2 * sizeof(double) * mechanism->n);
    memset(mechanism->trends, 0, sizeof(double) * mechanism->n);
    tl_each_member (member, mechanism) {
        world->nodes.items[member->body].mechanism = engaged ? index : TL_NONE;
        tl_wake(world, member->body);
        tl_field_note_change(world, member->body);
    }
    tl_mechanism_review_pairs(world, mechanism);
}

static bool rides_on(const tl_world *world, uint32_t body, uint32_t other)
{
    uint32_t index = world->bodies.items[body].mechanism;
    const tl_mechanism *ride = index == TL_NONE ? NULL : world->mechanisms.items[index].mechanism;
    return ride && ride->ground == other && (ride->engaged || ride->glides);
}

bool tl_mechanism_keeps_apart(const tl_world *world, uint32_t body, uint32_t other)
{
    uint32_t index = world->nodes.items[body].mechanism;
    return (index != TL_NONE && index == world->nodes.items[other].mechanism) || rides_on(world, body, other) ||
           rides_on(world, other, body);
}

uint32_t tl_mechanism_body(const tl_world *world, uint32_t index, uint32_t place)
{
    const tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;
    return mechanism && mechanism->engaged && place < mechanism->member_count &&
                   !world->bodies.items[mechanism->members->body].frozen
               ? mechanism->members[place].body
               : TL_NONE;
}

static char *end_of_memory(const tl_mechanism *mechanism)
{
    return (char *)(mechanism->forces + mechanism->member_count);
}

void tl_freeze_mechanism_of(tl_world *world, uint32_t body)
{
    tl_mechanism *mechanism = world->mechanisms.items[world->nodes.items[body].mechanism].mechanism;
    /* Only its values stay. The rest of its memory may hold what made it fail. */
    memset(mechanism->rates, 0, (size_t)(end_of_memory(mechanism) - (char *)mechanism->rates));
    mechanism->potential = 0;
    tl_each_member (member, mechanism)
        tl_freeze(world, member->body);
}

void tl_mechanism_reassemble(tl_world *world, uint32_t index)
{
    tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;
    if (mechanism->ground != TL_NONE) {
        tl_ride_reseat(world, index);
        return;
    }
    tl_mechanism_reset(world, mechanism);
    tl_mechanism_engage(world, index, true);
}

void tl_mechanism_remove(tl_world *world, uint32_t index)
{
    tl_mechanism_slot *slot = &world->mechanisms.items[index];
    tl_mechanism_engage(world, index, false);
    tl_each_member (member, slot->mechanism)
        world->bodies.items[member->body].mechanism = TL_NONE;
    tl_mechanism_free(slot->mechanism);
    *slot = (tl_mechanism_slot){NULL, tl_next_generation(slot->generation)};
    tl_slot_release(&world->mechanism_slots, index);
}

static const tl_mechanism *find(const tl_world *world, tl_mechanism_id id)
{
    bool exists = id.index < world->mechanisms.count && world->mechanisms.items[id.index].generation == id.generation;
    return exists ? world->mechanisms.items[id.index].mechanism : NULL;
}

tl_status tl_mechanism_destroy(tl_world *world, tl_mechanism_id mechanism)
{
    if (!find(world, mechanism))
        return TL_NOT_FOUND;
    tl_mechanism_remove(world, mechanism.index);
    return TL_OK;
}

tl_status tl_mechanism_get_state(const tl_world *world, tl_mechanism_id mechanism, tl_mechanism_state *state)
{
    const tl_mechanism *found = find(world, mechanism);
    if (!found)
        return TL_NOT_FOUND;
    *state = (tl_mechanism_state){
        .values = found->values,
        .rates = found->rates,
        .momenta = found->momenta,
        .multipliers = found->multipliers,
        .forces = found->forces,
        .potential = found->potential,
        .frozen = world->bodies.items[found->members->body].frozen,
    };
    return TL_OK;
}

tl_mechanism_memory tl_memory_of_mechanism(const tl_world *world, uint32_t body)
{
    uint32_t index = tl_slot_is_used(&world->body_slots, body) ? world->bodies.items[body].mechanism : TL_NONE;
    const tl_mechanism *mechanism = index == TL_NONE ? NULL : world->mechanisms.items[index].mechanism;
    if (!mechanism || mechanism->members->body != body)
        return (tl_mechanism_memory){0};
    size_t size = (size_t)(end_of_memory(mechanism) - (char *)mechanism->values);
    return (tl_mechanism_memory){mechanism->values, size, {mechanism->engaged, mechanism->glides}};
}

void tl_mechanism_recall(tl_world *world, uint32_t body, tl_mechanism_stance stance)
{
    uint32_t index = world->bodies.items[body].mechanism;
    tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;
    mechanism->engaged = stance.engaged || mechanism->ground == TL_NONE;
    mechanism->glides = stance.glides && !mechanism->engaged;
    tl_mechanism_resume(world, mechanism);
    tl_mechanism_conclude(mechanism, 0);
    tl_each_member (member, mechanism) {
        world->nodes.items[member->body].mechanism = mechanism->engaged ? index : TL_NONE;
        /* Not the body's own speeds, which may hold an impulse that the mechanism has yet to take. */
        member->placed_velocity = member->end_velocity;
        member->placed_spin = member->end_spin;
        if (mechanism->engaged && world->bodies.items[member->body].asleep)
            tl_wake(world, member->body);
    }
}

void tl_mechanisms_free(tl_world *world)
{
    tl_array_each (slot, &world->mechanisms)
        if (slot->mechanism)
            tl_mechanism_free(slot->mechanism);
    tl_array_free(&world->mechanisms);
    tl_array_free(&world->mechanism_slots.used);
}

double tl_mechanisms_potential(const tl_world *world)
{
    double sum = 0;
    tl_array_each (slot, &world->mechanisms)
        sum += slot->mechanism ? slot->mechanism->potential : 0;
    return sum;
}

uint64_t tl_mechanisms_hash(const tl_world *world, uint64_t seed)
{
    /* A sum, since a restored ride may have another index. */
    uint64_t sum = seed;
    tl_array_each (slot, &world->mechanisms) {
        const tl_mechanism *mechanism = slot->mechanism;
        if (!mechanism)
            continue;
        const uint64_t labels[] = {world->def.steps_taken, mechanism->one_sided, mechanism->engaged, mechanism->glides,
                                   mechanism->sticks};
        uint64_t hash = XXH3_64bits_withSeed(labels, sizeof labels, mechanism->members->body);
        hash = XXH3_64bits_withSeed(mechanism->values, mechanism->n * sizeof(double), hash);
        hash = XXH3_64bits_withSeed(mechanism->rates, mechanism->n * sizeof(double), hash);
        hash = XXH3_64bits_withSeed(mechanism->touches, 2 * sizeof(double) * mechanism->n, hash);
        hash = XXH3_64bits_withSeed(mechanism->trends, mechanism->n * sizeof(double), hash);
        sum += tl_tape_hash(&mechanism->tape, hash);
    }
    return sum;
}
