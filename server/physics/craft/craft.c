/* A craft's life: its definition, its records, and its place in a step. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "craft/parts.h"

static bool is_valid_thruster(const tl_thruster_def *def)
{
    return tl_within(def->position, TL_MAX_LENGTH) && tl_is_direction(def->direction) &&
           tl_in_range(def->max_force, 0, TL_MAX_FORCE) && tl_in_range(def->drag, 0, TL_MAX_FORCE) &&
           tl_in_range(def->throttle, -1, 1) && tl_in_range(def->gimbal_cone, 0, TL_PI / 2) &&
           tl_aim_is_valid(def->aim, tl_unit(def->direction), def->gimbal_cone) &&
           tl_in_range(def->fuel_rate, 0, TL_MAX_MASS);
}

static tl_quat rotation_of(const tl_fin_def *def)
{
    return def->rotation.w == 0 && tl_within(tl_imaginary(def->rotation), 0) ? TL_NO_ROTATION : def->rotation;
}

static bool is_valid_fin(const tl_fin_def *def)
{
    return tl_within(def->position, TL_MAX_LENGTH) && tl_is_rotation(rotation_of(def)) &&
           tl_within(def->drag, TL_MAX_FORCE) && def->drag.x >= 0 && def->drag.y >= 0 && def->drag.z >= 0;
}

static bool is_valid_ray(const tl_ray_def *def)
{
    return tl_within(def->position, TL_MAX_LENGTH) && tl_is_direction(def->direction) &&
           tl_in_range(def->length, TL_MIN_LENGTH, TL_MAX_LENGTH) && tl_in_range(def->stiffness, 0, TL_MAX_FORCE) &&
           tl_in_range(def->damping, 0, TL_MAX_FORCE);
}

bool tl_craft_def_is_valid(const tl_body_def *def)
{
    const tl_craft_def *craft = &def->craft;
    bool valid = def->thruster_count <= TL_MAX_THRUSTERS && craft->fin_count <= TL_MAX_THRUSTERS &&
                 craft->ray_count <= TL_MAX_THRUSTERS && tl_in_range(craft->fuel, 0, TL_MAX_MASS);
    for (uint32_t i = 0; valid && i < def->thruster_count; i++)
        valid = is_valid_thruster(&def->thrusters[i]);
    for (uint32_t i = 0; valid && i < craft->fin_count; i++)
        valid = is_valid_fin(&craft->fins[i]);
    for (uint32_t i = 0; valid && i < craft->ray_count; i++)
        valid = is_valid_ray(&craft->rays[i]);
    return valid;
}

/* Adding zero turns -0 into 0, which would otherwise tell two equal craft apart in a hash. */
static tl_thruster make_thruster(const tl_thruster_def *def, tl_vec3 center)
{
    tl_vec3 direction = tl_unit(def->direction);
    return (tl_thruster){.arm = tl_sub(def->position, center),
                         .direction = direction,
                         .aim = tl_unit_aim(def->aim, direction),
                         .max_force = def->max_force,
                         .drag = def->drag,
                         .throttle = def->throttle + 0.0F,
                         .gimbal_cone = def->gimbal_cone,
                         .fuel_rate = def->fuel_rate};
}

/* A craft never gains parts, so its arrays need no room to grow. */
#define allocate_exactly(array, wanted) \
    ((array)->capacity = (wanted),      \
     (array)->items = (wanted) ? tl_allocate_small((wanted) * sizeof *(array)->items) : NULL)

static void add_parts(tl_craft *craft, const tl_body_def *def, tl_vec3 center)
{
    allocate_exactly(&craft->thrusters, def->thruster_count);
    allocate_exactly(&craft->fins, def->craft.fin_count);
    allocate_exactly(&craft->rays, def->craft.ray_count);
    for (uint32_t i = 0; i < def->thruster_count; i++)
        *tl_array_add(&craft->thrusters) = make_thruster(&def->thrusters[i], center);
    for (uint32_t i = 0; i < def->craft.fin_count; i++) {
        const tl_fin_def *fin = &def->craft.fins[i];
        *tl_array_add(&craft->fins) =
            (tl_fin){tl_sub(fin->position, center), tl_basis_of(tl_normalize(rotation_of(fin))), fin->drag};
    }
    for (uint32_t i = 0; i < def->craft.ray_count; i++) {
        const tl_ray_def *ray = &def->craft.rays[i];
        *tl_array_add(&craft->rays) = (tl_craft_ray){tl_sub(ray->position, center), tl_unit(ray->direction),
                                                     ray->length, ray->stiffness, ray->damping};
    }
}

static bool has_drag(const tl_craft *craft)
{
    tl_array_each (thruster, &craft->thrusters)
        if (thruster->drag > 0)
            return true;
    return craft->fins.count > 0;
}

static uint32_t take_drag(tl_world *world)
{
    tl_indices *spare = &world->fleet.spare_drags;
    if (spare->count > 0)
        return spare->items[--spare->count];
    *tl_array_add(&world->drags) = (tl_drag){0};
    return world->drags.count - 1;
}

/* The parts of a body that is not dynamic only report. */
static void bring_to_bear(tl_world *world, uint32_t body, tl_craft *craft)
{
    tl_array_each (ray, &craft->rays)
        if (tl_is_spring(ray))
            tl_array_resize(&craft->footings, craft->rays.count);
    if (craft->fuel > 0 || craft->footings.count > 0) {
        craft->fleet_slot = world->fleet.members.count;
        tl_indices_add(&world->fleet.members, body);
    }
    if (has_drag(craft))
        world->dynamics.items[body].drag = take_drag(world);
    tl_update_mass(world, body);
}

void tl_craft_attach(tl_world *world, uint32_t body, const tl_body_def *def)
{
    if (def->thruster_count + def->craft.fin_count + def->craft.ray_count > 0 || def->craft.fuel > 0) {
        tl_body *carrier = &world->bodies.items[body];
        carrier->craft = tl_allocate_small(sizeof(tl_craft));
        *carrier->craft = (tl_craft){.fuel = def->craft.fuel + 0.0,
                                     .dry_mass = carrier->mass,
                                     .dry_moments = world->dynamics.items[body].moments,
                                     .fleet_slot = TL_NONE};
        add_parts(carrier->craft, def, carrier->center_of_mass);
        if (carrier->motion == TL_MOTION_DYNAMIC)
            bring_to_bear(world, body, carrier->craft);
    }
    tl_update_thrust(world, body);
}

void tl_craft_detach(tl_world *world, uint32_t body)
{
    tl_drop_push(world, body);
    tl_craft *craft = world->bodies.items[body].craft;
    if (!craft)
        return;
    tl_body_dynamics *dynamics = &world->dynamics.items[body];
    if (dynamics->drag != 0)
        tl_indices_add(&world->fleet.spare_drags, dynamics->drag);
    dynamics->drag = 0;
    if (craft->fleet_slot != TL_NONE) {
        uint32_t moved = tl_array_swap_remove(&world->fleet.members, craft->fleet_slot);
        world->bodies.items[moved].craft->fleet_slot = craft->fleet_slot;
    }
    tl_array_free(&craft->thrusters);
    tl_array_free(&craft->fins);
    tl_array_free(&craft->rays);
    tl_array_free(&craft->footings);
    free(craft);
    world->bodies.items[body].craft = NULL;
}

void tl_fleet_free(tl_fleet *fleet)
{
    tl_array_free(&fleet->members);
    tl_array_free(&fleet->active);
    tl_array_free(&fleet->riders);
    tl_array_free(&fleet->spare_drags);
}

#define mix_array(hash, array) XXH3_64bits_withSeed((array).items, (array).count * sizeof *(array).items, hash)

uint64_t tl_craft_hash(const tl_world *world, uint32_t body, uint64_t seed)
{
    const tl_craft *craft = world->bodies.items[body].craft;
    if (!craft)
        return seed;
    const double masses[] = {craft->fuel, craft->dry_mass};
    uint64_t hash = XXH3_64bits_withSeed(masses, sizeof masses, seed);
    hash = mix_array(hash, craft->thrusters);
    hash = mix_array(hash, craft->fins);
    return mix_array(hash, craft->rays);
}

void tl_craft_begin_step(tl_world *world)
{
    tl_fleet *fleet = &world->fleet;
    fleet->active.count = 0;
    tl_array_each (body, fleet->members.count < world->awake.count ? &fleet->members : &world->awake) {
        const tl_craft *craft = world->bodies.items[*body].craft;
        if (tl_world_is_awake(world, *body) && craft && craft->fleet_slot != TL_NONE)
            *tl_array_add(&fleet->active) = (tl_keyed){.key = *body, .index = *body};
    }
    tl_sort_keyed(&fleet->active);

    bool any_springs = false;
    tl_array_each (active, &fleet->active) {
        tl_begin_burn(world, active->index);
        any_springs |= world->bodies.items[active->index].craft->footings.count > 0;
    }
    if (any_springs)
        tl_push_springs(world);
}

void tl_craft_end_step(tl_world *world)
{
    tl_array_each (active, &world->fleet.active) {
        tl_end_burn(world, active->index);
        tl_keep_springs_awake(world, active->index);
    }
    while (world->pushes.count > 1)
        tl_drop_push(world, world->pushes.items[world->pushes.count - 1].body);
}
