/* Sums over the whole world: its energy, its workload and its hash. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "collide/broad.h"
#include "craft/craft.h"
#include "lagrange/field.h"
#include "lagrange/mechanisms.h"
#include "saved.h"

static double weighted_square(tl_vec3 v, tl_vec3 weights)
{
    return (double)weights.x * v.x * v.x + (double)weights.y * v.y * v.y + (double)weights.z * v.z * v.z;
}

tl_energy tl_world_energy(const tl_world *world)
{
    tl_energy energy = {.potential = tl_mechanisms_potential(world) + tl_field_energy(world)};
    tl_vec3 gravity = world->def.gravity;
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        if (!tl_slot_is_used(&world->body_slots, i) || !tl_world_is_dynamic(world, i))
            continue;
        float mass = world->bodies.items[i].mass;
        const tl_body_place *place = &world->places.items[i];
        const tl_body_speed *speed = &world->speeds.items[i];
        const tl_body_dynamics *dynamics = &world->dynamics.items[i];
        tl_vec3 spin = tl_unrotate(dynamics->axes, tl_unrotate(place->rotation, speed->spin));
        energy.kinetic +=
            (weighted_square(speed->velocity, tl_uniform(mass)) + weighted_square(spin, dynamics->moments)) / 2;
        energy.potential -=
            mass * (gravity.x * place->center.x + gravity.y * place->center.y + gravity.z * place->center.z);
    }
    return energy;
}

static uint32_t count_awake_contacts(const tl_world *world)
{
    uint32_t count = 0;
    tl_array_each (pair, &world->awake_pairs)
        tl_each_contact (contact, world, &world->pairs.items[*pair])
            count++;
    return count;
}

static uint32_t largest_island(const tl_plan *plan)
{
    uint32_t most = 0;
    tl_array_each (island, &plan->islands)
        most = island->body_count > most ? island->body_count : most;
    return most;
}

static uint32_t most_substeps(const tl_plan *plan)
{
    uint32_t most = 0;
    tl_array_each (group, &plan->groups)
        most = group->substeps > most ? group->substeps : most;
    return most;
}

static bool is_in_a_crowd(const tl_world *world, const tl_body *body)
{
    for (uint32_t i = 0; tl_is_crowded(body) && i < body->neighbors.count; i++)
        if (tl_is_crowded(&world->bodies.items[body->neighbors.items[i].body]))
            return true;
    return false;
}

static uint32_t count_crowded_bodies(const tl_world *world)
{
    uint32_t count = 0;
    tl_array_each (body, &world->awake)
        count += is_in_a_crowd(world, &world->bodies.items[*body]);
    return count;
}

uint32_t tl_world_workload(const tl_world *world, tl_workload kind)
{
    switch (kind) {
    case TL_WORKLOAD_AWAKE_BODIES:
        return world->awake.count;
    case TL_WORKLOAD_PAIRS:
        return world->awake_pairs.count;
    case TL_WORKLOAD_CONTACTS:
        return count_awake_contacts(world);
    case TL_WORKLOAD_ISLANDS:
        return world->plan.islands.count;
    case TL_WORKLOAD_LARGEST_ISLAND:
        return largest_island(&world->plan);
    case TL_WORKLOAD_MOST_SUBSTEPS:
        return most_substeps(&world->plan);
    case TL_WORKLOAD_CROWDED_BODIES:
        return count_crowded_bodies(world);
    }
    return 0;
}

uint32_t tl_physics_revision(void)
{
    return TL_REVISION;
}

#define mix(hash, value) XXH3_64bits_withSeed(&(value), sizeof(value), hash)

/* Mixes in a record's fields from `first` up to `end`. */
#define mix_fields(hash, record, first, end)                                                                        \
    XXH3_64bits_withSeed(&(record)->first, (size_t)((const char *)&(record)->end - (const char *)&(record)->first), \
                         hash)

static uint64_t hash_body(const tl_world *world, uint32_t index, uint64_t hash)
{
    const tl_body *body = &world->bodies.items[index];
    tl_body_dynamics dynamics = world->dynamics.items[index];
    tl_push_sum push = world->pushes.items[dynamics.push];
    dynamics.push = dynamics.drag = 0;
    uint32_t flags[] = {body->motion, body->asleep, body->frozen,          world->nodes.items[index].level,
                        body->layers, body->mask,   body->report_contacts, index};
    hash = mix(hash, flags);
    hash = mix(hash, world->nodes.items[index].load);
    hash = mix_fields(hash, &world->places.items[index], center, travel);
    hash = mix(hash, world->speeds.items[index]);
    hash = mix(hash, dynamics);
    hash = mix(hash, push);
    if (world->pulls.items[index].charge != 0)
        hash = mix(hash, world->pulls.items[index].charge);
    hash = mix(hash, world->bounds.items[index]);
    for (uint32_t i = 0; i < body->shape_count; i++)
        hash = tl_shape_hash(&body->shapes[i], hash);
    return tl_craft_hash(world, index, hash);
}

static uint64_t hash_pair(const tl_world *world, const tl_pair *pair)
{
    const tl_watch *watch = &world->watches.items[pair - world->pairs.items];
    bool reported[] = {watch->touching, watch->inside[0], watch->inside[1]};
    uint64_t hash = mix(mix_fields(0, pair, a, first_contact), reported);
    tl_each_contact (contact, world, pair) {
        uint32_t labels[] = {contact->shapes, contact->count, contact->color};
        hash = mix(mix_fields(hash, contact, normal, pair), labels);
    }
    return hash;
}

static uint64_t hash_joint(const tl_joint *joint, uint64_t hash)
{
    const tl_joint_def *def = &joint->def;
    uint32_t labels[] = {def->kind, def->broken, joint->color};
    hash = mix(mix_fields(hash, joint, arm_a, link), labels);
    return mix_fields(mix(hash, def->frame_a.position), def, break_force, broken);
}

uint64_t tl_world_hash(const tl_world *world)
{
    const tl_world_def *def = &world->def;
    uint64_t hash = mix(def->sleep, def->rate);
    hash = mix(hash, def->gravity);
    hash = tl_field_hash(world, tl_mechanisms_hash(world, hash));
    hash = mix_fields(hash, def, bounds_min, simd);
    for (uint32_t i = 0; i < world->bodies.count; i++)
        if (tl_slot_is_used(&world->body_slots, i))
            hash = hash_body(world, i, hash);
    for (uint32_t i = 0; i < world->joints.count; i++)
        if (tl_slot_is_used(&world->joint_slots, i))
            hash = hash_joint(&world->joints.items[i], hash);
    /* A sum, since the pairs' order means nothing. */
    tl_array_each (pair, &world->pairs)
        if (pair->a != TL_NONE)
            hash += hash_pair(world, pair);
    return hash;
}

uint64_t tl_world_motion_hash(const tl_world *world)
{
    uint64_t sum = 0;
    tl_array_each (body, &world->awake)
        sum += mix(mix(*body, world->places.items[*body].center), world->speeds.items[*body]);
    return sum;
}
