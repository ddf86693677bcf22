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
    tl_each_member(member, mechanism) world->bodies.items[member->body].mechanism = index;
    return (tl_mechanism_id){index, slot->generation};
}

void tl_mechanism_engage(tl_world *world, uint32_t index, bool engaged)
{
    tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;
    mechanism->engaged = engaged;
    tl_each_member(member, mechanism)
    {
        world->nodes.items[member->body].mechanism = engaged ? index : TL_NONE;
        tl_wake(world, member->body);
        tl_indices_add(&world->newcomers, member->body);
        tl_field_note_change(world, member->body);
    }
    tl_each_member(member, mechanism)
    {
        const tl_body *body = &world->bodies.items[member->body];
        for (uint32_t i = body->neighbors.count; i-- > 0;)
            if (!tl_may_pair(world, member->body, body->neighbors.items[i].body))
                tl_pair_destroy(world, body->neighbors.items[i].pair);
    }
}

static bool rides_on(const tl_world *world, uint32_t body, uint32_t other)
{
    uint32_t index = world->nodes.items[body].mechanism;
    return index != TL_NONE && world->mechanisms.items[index].mechanism->ground == other;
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

void tl_freeze_mechanism_of(tl_world *world, uint32_t body)
{
    tl_mechanism *mechanism = world->mechanisms.items[world->nodes.items[body].mechanism].mechanism;
    memset(mechanism->rates, 0, mechanism->n * sizeof *mechanism->rates);
    memset(mechanism->momenta, 0, mechanism->n * sizeof *mechanism->momenta);
    memset(mechanism->multipliers, 0, mechanism->constraint_count * sizeof *mechanism->multipliers);
    memset(mechanism->forces, 0, mechanism->member_count * sizeof *mechanism->forces);
    tl_each_member(member, mechanism) tl_freeze(world, member->body);
}

void tl_mechanism_reassemble(tl_world *world, uint32_t index)
{
    tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;
    if (!mechanism->engaged)
        return;
    tl_mechanism_resume(world, mechanism);
    tl_mechanism_place(world, mechanism);
    tl_mechanism_engage(world, index, true);
}

void tl_mechanism_remove(tl_world *world, uint32_t index)
{
    tl_mechanism_slot *slot = &world->mechanisms.items[index];
    tl_mechanism_engage(world, index, false);
    tl_each_member(member, slot->mechanism) world->bodies.items[member->body].mechanism = TL_NONE;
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
    *state = (tl_mechanism_state){found->values,
                                  found->rates,
                                  found->momenta,
                                  found->multipliers,
                                  found->forces,
                                  found->potential,
                                  world->bodies.items[found->members->body].frozen};
    return TL_OK;
}

double *tl_mechanism_memory(const tl_world *world, uint32_t index, size_t *size)
{
    const tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;
    *size =
        mechanism
            ? (size_t)((const char *)(mechanism->forces + mechanism->member_count) - (const char *)mechanism->touches)
            : 0;
    return mechanism ? mechanism->touches : NULL;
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
    tl_array_each (slot, &world->mechanisms) {
        const tl_mechanism *mechanism = slot->mechanism;
        if (!mechanism || !mechanism->engaged)
            continue;
        seed = XXH3_64bits_withSeed(mechanism->values, mechanism->n * sizeof(double), seed);
        seed = XXH3_64bits_withSeed(mechanism->rates, mechanism->n * sizeof(double), seed);
        seed = XXH3_64bits_withSeed(mechanism->touches, 2 * sizeof(double) * mechanism->n, seed);
        seed = tl_tape_hash(&mechanism->tape, seed + mechanism->one_sided + world->def.steps_taken);
    }
    return seed;
}
