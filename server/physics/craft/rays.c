/* What a craft's rays see. */
#include "collide/broad.h"
#include "collide/query.h"
#include "craft/parts.h"
#include "world/joints.h"

/* A stiff spring must begin to brake before it is touched, so it looks beyond its length: by this share of it, for
 * what comes towards the craft, and by this many steps of the craft's own travel. */
#define SHARE_AHEAD 0.25F
#define STEPS_AHEAD 2

/* The cosine below which a ray grazes a surface, and gains no more leverage on it. */
#define GRAZING 0.2F

static bool could_collide(const tl_world *world, uint32_t other, const void *context)
{
    uint32_t body = *(const uint32_t *)context;
    const tl_body *a = &world->bodies.items[body];
    const tl_body *b = &world->bodies.items[other];
    return other != body && (a->layers & b->mask) && (b->layers & a->mask) && !tl_are_jointed(world, body, other);
}

static bool cast(const tl_world *world, uint32_t body, const tl_craft_ray *ray, float reach, tl_hit *hit)
{
    const tl_body_place *place = &world->places.items[body];
    tl_point origin = tl_displace(place->center, tl_rotate(place->rotation, ray->arm));
    tl_vec3 path = tl_scale(tl_rotate(place->rotation, ray->direction), reach);
    *hit = (tl_hit){0};
    bool resting = tl_cast_ray_in_tree(world, &world->resting_tree, origin, path, could_collide, &body, hit);
    return tl_cast_ray_in_tree(world, &world->moving_tree, origin, path, could_collide, &body, hit) || resting;
}

static float reach_of(const tl_world *world, uint32_t body, const tl_craft_ray *ray)
{
    const tl_body_speed *speed = &world->speeds.items[body];
    tl_quat rotation = world->places.items[body].rotation;
    tl_vec3 velocity = tl_add(speed->velocity, tl_cross(speed->spin, tl_rotate(rotation, ray->arm)));
    float pace = tl_length(tl_add_scaled(velocity, tl_world_gravity_on(world, body), world->dt)) * world->dt;
    return ray->length * (1 + SHARE_AHEAD) + STEPS_AHEAD * pace;
}

/* The gradient of the distance, so that a spring gives back only the energy that it took. A force along the ray would
 * drive a tilted craft sideways for ever. */
static tl_vec3 push_of(tl_vec3 normal, tl_vec3 along)
{
    return tl_scale(normal, 1 / tl_max(-tl_dot(normal, along), GRAZING));
}

void tl_find_footings(const tl_world *world, uint32_t body)
{
    const tl_craft *craft = world->bodies.items[body].craft;
    for (uint32_t i = 0; i < craft->footings.count; i++) {
        const tl_craft_ray *ray = &craft->rays.items[i];
        tl_footing *footing = &craft->footings.items[i];
        tl_hit hit;
        if (tl_is_spring(ray) && cast(world, body, ray, reach_of(world, body, ray), &hit))
            *footing =
                (tl_footing){.body = hit.body.index,
                             .distance = hit.distance,
                             .push = push_of(hit.normal, tl_rotate(world->places.items[body].rotation, ray->direction)),
                             .arm = tl_offset(world->places.items[hit.body.index].center, hit.point)};
        else
            *footing = (tl_footing){.body = TL_NONE};
    }
}

tl_status tl_body_read_ray(tl_world *world, tl_body_id body, uint32_t ray, tl_ray_reading *reading)
{
    const tl_craft *craft = tl_world_find_body(world, body) == TL_NONE ? NULL : world->bodies.items[body.index].craft;
    if (!craft || ray >= craft->rays.count)
        return TL_NOT_FOUND;
    const tl_craft_ray *found = &craft->rays.items[ray];
    tl_broad_refresh(world);
    tl_hit hit;
    if (cast(world, body.index, found, found->length, &hit))
        *reading = (tl_ray_reading){.distance = tl_min(hit.distance, found->length), .body = hit.body};
    else
        *reading = (tl_ray_reading){.distance = found->length};
    return TL_OK;
}
