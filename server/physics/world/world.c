#include "world/world.h"

#include <string.h>

#include "kernels/kernels.h"
#include "lagrange/field.h"
#include "lagrange/mechanisms.h"
#include "world/definition.h"

enum { MAX_THREADS = 256 };

const char *tl_status_text(tl_status status)
{
    switch (status) {
    case TL_OK:
        return "no error";
    case TL_INVALID:
        return "a value is not finite, or is out of its range";
    case TL_NOT_FOUND:
        return "no such thing in this world";
    case TL_NOT_DYNAMIC:
        return "the body is not dynamic";
    case TL_FROZEN:
        return "the body has left the world's bounds, and is frozen";
    case TL_NO_MASS:
        return "a dynamic body needs a shape with volume";
    case TL_DEGENERATE:
        return "the geometry is flat";
    case TL_OTHER_REVISION:
        return "the save was made by another revision of the physics";
    case TL_UNSUPPORTED:
        return "this CPU lacks the SIMD level";
    case TL_NO_PATH:
        return "no path was found that arrives in that time";
    }
    return "unknown status";
}

tl_world_def tl_world_def_default(void)
{
    return (tl_world_def){
        .rate = 60,
        .gravity = {0, -9.81F, 0},
        .sleep = true,
        .bounds_min = {-2e7, -2e7, -2e7},
        .bounds_max = {2e7, 2e7, 2e7},
    };
}

static bool is_valid(const tl_world_def *def)
{
    return tl_in_range(def->rate, 1, 10000) && tl_within(def->gravity, TL_MAX_SPEED) &&
           tl_point_within(def->bounds_min, TL_MAX_BOUND) && tl_point_within(def->bounds_max, TL_MAX_BOUND) &&
           tl_point_between(def->bounds_min, def->bounds_min, def->bounds_max) &&
           def->executor.threads <= MAX_THREADS && (def->executor.threads <= 1 || def->executor.parallel_for);
}

tl_status tl_world_create(const tl_world_def *def, tl_world **world)
{
    if (!is_valid(def))
        return TL_INVALID;
    const tl_kernels *kernels = tl_kernels_for(def->simd);
    if (!kernels)
        return TL_UNSUPPORTED;

    tl_world *made = tl_allocate_aligned(sizeof *made);
    made->def = *def;
    made->dt = (float)(1 / def->rate);
    made->kernels = kernels;
    do
        *tl_array_add(&made->workers) = (tl_worker){0};
    while (made->workers.count < def->executor.threads);
    *tl_array_add(&made->pushes) = (tl_push_sum){0};
    *tl_array_add(&made->drags) = (tl_drag){0};
    *world = made;
    return TL_OK;
}

static void free_worker(tl_worker *worker)
{
    tl_array_free(&worker->escapes);
    tl_array_free(&worker->lost);
    tl_array_free(&worker->strays);
    tl_array_free(&worker->overloaded);
    tl_array_free(&worker->found);
    tl_array_free(&worker->parted);
    tl_array_free(&worker->candidates);
    tl_array_free(&worker->births);
    tl_array_free(&worker->bereft);
    tl_array_free(&worker->registers);
    tl_batch_free(&worker->batch);
}

void tl_world_destroy(tl_world *world)
{
    if (!world)
        return;
    tl_array_each (body, &world->bodies) {
        uint32_t index = (uint32_t)(body - world->bodies.items);
        if (tl_slot_is_used(&world->body_slots, index))
            tl_body_undefine(world, index);
        tl_array_free(&body->neighbors);
        tl_array_free(&body->joints);
    }
    tl_array_each (worker, &world->workers)
        free_worker(worker);
    tl_tree_free(&world->moving_tree);
    tl_tree_free(&world->resting_tree);
    tl_plan_free(&world->plan);
    tl_mechanisms_free(world);
    tl_field_free(&world->field);
    tl_array_free(&world->pulls);
    tl_fleet_free(&world->fleet);
    void *arrays[] = {
        world->workers.items,     world->bodies.items,          world->places.items,
        world->speeds.items,      world->dynamics.items,        world->bounds.items,
        world->nodes.items,       world->pushes.items,          world->drags.items,
        world->awake.items,       world->newcomers.items,       world->pairs.items,
        world->contacts.items,    world->spare_contacts.items,  world->spare_pairs.items,
        world->awake_pairs.items, world->links.items,           world->sorted.items,
        world->pending.items,     world->stopped.items,         world->moved.items,
        world->overlapped.items,  world->events.items,          world->strays.items,
        world->published.items,   world->joints.items,          world->watches.items,
        world->watched.items,     world->body_slots.used.items, world->joint_slots.used.items,
    };
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    free(world);
}

tl_simd tl_world_simd(const tl_world *world)
{
    return world->kernels->level;
}

uint32_t tl_world_find_body(const tl_world *world, tl_body_id id)
{
    bool exists =
        tl_slot_is_used(&world->body_slots, id.index) && world->bodies.items[id.index].generation == id.generation;
    return exists ? id.index : TL_NONE;
}

const tl_body_id *tl_world_moved_bodies(tl_world *world, size_t *count)
{
    world->moved.count = 0;
    tl_array_each (body, &world->awake)
        *tl_array_add(&world->moved) = tl_world_body_id(world, *body);
    tl_array_each (body, &world->stopped)
        if (tl_slot_is_used(&world->body_slots, *body) && !tl_world_is_awake(world, *body))
            *tl_array_add(&world->moved) = tl_world_body_id(world, *body);
    *count = world->moved.count;
    return world->moved.items;
}
