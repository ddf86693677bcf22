#include "collide/strays.h"

#include "collide/pairs.h"
#include "collide/query.h"

enum { STRAYS_PER_PIECE = 16 };

/* One that moves nearly as fast has not been where it is now. */
static bool is_obstacle(const tl_world *world, uint32_t body, const void *context)
{
    uint32_t stray = *(const uint32_t *)context;
    return 16 * tl_length_squared(world->places.items[body].travel) <
               tl_length_squared(world->places.items[stray].travel) &&
           tl_may_pair(world, stray, body);
}

/* The share of its path that the body must go back. While the middle of each shape stays on its own side of a wall, a
 * contact pushes it out the right way. */
static float overshoot(const tl_world *world, uint32_t index)
{
    const tl_body *body = &world->bodies.items[index];
    const tl_body_place *place = &world->places.items[index];
    float length = tl_length(place->travel);
    float allowed = length;
    for (const tl_shape *shape = body->shapes; shape < body->shapes + body->shape_count; shape++) {
        if (shape->sensor)
            continue;
        tl_vec3 middle = tl_box_center(tl_shape_box(shape, shape->pose));
        tl_point start = tl_displace(place->center, tl_sub(tl_rotate(place->rotation, middle), place->travel));
        tl_hit hit = {0};
        tl_cast_ray_in_tree(world, &world->resting_tree, start, place->travel, is_obstacle, &index, &hit);
        tl_cast_ray_in_tree(world, &world->moving_tree, start, place->travel, is_obstacle, &index, &hit);
        if (hit.body.generation == 0)
            continue;
        float head_on = tl_max(-tl_dot(hit.normal, place->travel) / length, 0.2F);
        allowed = tl_min(allowed, tl_max(hit.distance - tl_shape_thickness(shape) / head_on, 0));
    }
    return allowed < length ? 1 - allowed / length : 0;
}

static void measure_some(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    (void)worker;
    (void)context;
    for (tl_stray *stray = world->strays.items + first; stray < world->strays.items + end; stray++)
        stray->overshoot = overshoot(world, stray->body);
}

void tl_hold_back_strays(tl_world *world)
{
    world->strays.count = 0;
    tl_array_each (worker, &world->workers) {
        tl_array_each (body, &worker->strays)
            *tl_array_add(&world->strays) = (tl_stray){.body = *body};
        worker->strays.count = 0;
    }
    if (world->strays.count == 0)
        return;
    tl_tree_settle(&world->moving_tree);
    tl_tree_settle(&world->resting_tree);
    /* All are measured before any is moved, so that their order does not matter. */
    tl_world_spread(world, world->strays.count, STRAYS_PER_PIECE, measure_some, NULL);
    tl_array_each (stray, &world->strays) {
        tl_body_place *place = &world->places.items[stray->body];
        tl_vec3 back = tl_scale(place->travel, -stray->overshoot);
        place->center = tl_displace(place->center, back);
        place->travel = tl_add(place->travel, back);
    }
}
