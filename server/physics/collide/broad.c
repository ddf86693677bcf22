#include "collide/broad.h"

#include "collide/approach.h"
#include "collide/pairs.h"
#include "world/activity.h"

/* Pairs are created between waves of searches. That bounds what a wave can find when all bodies are in one spot. */
enum { SEARCHES_PER_WAVE = 512, SEARCHES_PER_PIECE = 32 };

enum { STEPS_AHEAD_IN_A_CROWD = 3 };

#define ORIGIN_GRID 1024

static tl_box box_of(const tl_world *world, uint32_t body)
{
    return (tl_box){world->bounds.items[body].low, world->bounds.items[body].high};
}

static void set_box(tl_world *world, uint32_t body, tl_box box)
{
    world->bounds.items[body].low = box.low;
    world->bounds.items[body].high = box.high;
}

static double on_grid(double coordinate)
{
    return ORIGIN_GRID * (double)(int64_t)(coordinate / ORIGIN_GRID);
}

static tl_box tight_box(const tl_world *world, uint32_t body)
{
    const tl_body_place *place = &world->places.items[body];
    const tl_body_bounds *bounds = &world->bounds.items[body];
    tl_basis basis = tl_basis_of(place->rotation);
    tl_vec3 center = tl_offset(world->origin, place->center);
    tl_box turned = tl_box_around(tl_from_basis(basis, bounds->middle), tl_extent(basis, bounds->half));
    tl_vec3 low = tl_add(center, tl_upper(turned.low, tl_uniform(-bounds->reach)));
    tl_vec3 high = tl_add(center, tl_lower(turned.high, tl_uniform(bounds->reach)));
    tl_vec3 rim =
        tl_add_scaled(tl_uniform(bounds->radius), tl_magnitudes(tl_box_center((tl_box){low, high})), TL_BOX_ROUNDING);
    return (tl_box){tl_sub(low, rim), tl_add(high, rim)};
}

void tl_broad_add(tl_world *world, uint32_t body)
{
    tl_point center = world->places.items[body].center;
    if (world->moving_tree.leaf_count + world->resting_tree.leaf_count == 0)
        world->origin = (tl_point){on_grid(center.x), on_grid(center.y), on_grid(center.z)};
    set_box(world, body, tl_box_inflate(tight_box(world, body), TL_CONTACT_MARGIN));
    tl_tree_insert(&world->resting_tree, body, box_of(world, body));
    tl_indices_add(&world->newcomers, body);
}

void tl_broad_refresh(tl_world *world)
{
    for (uint32_t i = 0; i < world->awake.count && world->boxes_may_lag; i++) {
        uint32_t body = world->awake.items[i];
        tl_box tight = tight_box(world, body);
        if (!tl_box_contains(box_of(world, body), tight))
            tl_tree_move(&world->moving_tree, body, tl_box_union(box_of(world, body), tight));
    }
    world->boxes_may_lag = false;
    tl_tree_settle(&world->moving_tree);
    tl_tree_settle(&world->resting_tree);
}

void tl_broad_remove(tl_world *world, uint32_t body)
{
    tl_tree_remove(&world->resting_tree, body);
}

void tl_broad_transfer(tl_world *world, uint32_t body, tl_tree *from, tl_tree *to)
{
    tl_tree_remove(from, body);
    tl_tree_insert(to, body, box_of(world, body));
}

void tl_broad_set_box(tl_world *world, uint32_t body, tl_box box)
{
    set_box(world, body, box);
    tl_tree_move(tl_world_is_awake(world, body) ? &world->moving_tree : &world->resting_tree, body, box);
}

bool tl_broad_overlaps(const tl_world *world, uint32_t body, uint32_t other)
{
    return tl_box_overlaps(box_of(world, body), box_of(world, other));
}

void tl_broad_find_near(const tl_world *world, uint32_t body, tl_indices *found)
{
    found->count = 0;
    tl_tree_query(&world->moving_tree, box_of(world, body), found);
    tl_tree_query(&world->resting_tree, box_of(world, body), found);
}

/* More room means fewer searches, and more pairs. A body with few neighbors can afford much of it. */
static tl_box with_room(const tl_world *world, uint32_t body, tl_box needed)
{
    const tl_body_bounds *bounds = &world->bounds.items[body];
    const tl_body_place *place = &world->places.items[body];
    bool alone = world->bodies.items[body].neighbors.count < 3;
    float size = bounds->reach + bounds->radius;
    float pace = tl_length(place->travel);
    float steps = tl_min(alone ? TL_MOST_STEPS_AHEAD : STEPS_AHEAD_IN_A_CROWD, 8 * size / (pace + TL_SLOP));
    float all_round = tl_min(steps * (place->swing + pace / 8) + TL_CONTACT_MARGIN, (alone ? 0.5F : 0.12F) * size);
    return tl_box_inflate(tl_box_sweep(needed, tl_scale(place->travel, steps)), all_round);
}

TL_INLINE void ask_for_escapes(const tl_world *world, const tl_tree_leaf *now, const tl_tree_leaf *end)
{
    if (end - now <= 8)
        return;
    __builtin_prefetch(&world->bodies.items[now[8].id]);
    __builtin_prefetch(&world->bounds.items[now[8].id]);
    __builtin_prefetch(&world->places.items[now[8].id]);
    __builtin_prefetch(&world->moving_tree.slots.items[now[8].id]);
    __builtin_prefetch(world->bodies.items[now[4].id].neighbors.items);
    tl_prefetch(tl_tree_node_of(&world->moving_tree, now[4].id), sizeof(tl_tree_node));
}

/* Lists, in `sorted`, the bodies that must look for neighbors. */
static void move_boxes(tl_world *world)
{
    world->sorted.count = 0;
    tl_array_each (worker, &world->workers) {
        tl_array_each (escape, &worker->escapes) {
            ask_for_escapes(world, escape, worker->escapes.items + worker->escapes.count);
            if (world->bodies.items[escape->id].frozen)
                continue; /* With another body of its mechanism, after it was listed. */
            tl_broad_set_box(world, escape->id, with_room(world, escape->id, escape->box));
            *tl_array_add(&world->sorted) = (tl_keyed){.key = escape->id};
        }
        worker->escapes.count = 0;
    }
    tl_array_each (body, &world->newcomers)
        if (tl_slot_is_used(&world->body_slots, *body) && !world->bodies.items[*body].frozen)
            *tl_array_add(&world->sorted) = (tl_keyed){.key = *body};
    world->newcomers.count = 0;
    tl_sort_keyed(&world->sorted);
}

static void find_parted_pairs(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    const uint32_t *seekers = context;
    for (uint32_t i = first; i < end; i++) {
        if (i + 2 < end)
            tl_array_each (neighbor, &world->bodies.items[seekers[i + 2]].neighbors)
                __builtin_prefetch(&world->bounds.items[neighbor->body]);
        tl_array_each (neighbor, &world->bodies.items[seekers[i]].neighbors)
            if (!tl_broad_overlaps(world, seekers[i], neighbor->body))
                tl_indices_add(&worker->parted, neighbor->pair);
    }
}

/* Both bodies may have listed a pair. */
static void drop_parted_pairs(tl_world *world, const tl_indices *parted)
{
    const tl_pair *pairs = world->pairs.items;
    for (uint32_t i = 0; i < parted->count; i++) {
        if (i + 8 < parted->count) {
            __builtin_prefetch(&pairs[parted->items[i + 8]]);
            __builtin_prefetch(&world->watches.items[parted->items[i + 8]]);
        }
        if (i + 4 < parted->count && pairs[parted->items[i + 4]].a != TL_NONE) {
            __builtin_prefetch(&world->bodies.items[pairs[parted->items[i + 4]].a]);
            __builtin_prefetch(&world->bodies.items[pairs[parted->items[i + 4]].b]);
        }
        if (pairs[parted->items[i]].a != TL_NONE)
            tl_pair_destroy(world, parted->items[i]);
    }
}

static bool needs_pair(const tl_world *world, uint32_t body, uint32_t other)
{
    const tl_body *a = &world->bodies.items[body];
    return body != other && !(tl_is_crowded(a) && tl_is_crowded(&world->bodies.items[other])) &&
           tl_pair_find(world, body, other) == TL_NONE && tl_broad_overlaps(world, body, other) &&
           tl_may_pair(world, body, other);
}

static void search(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    const uint32_t *seekers = context;
    for (uint32_t i = first; i < end; i++) {
        uint32_t body = seekers[i];
        tl_prefetch(&world->bodies.items[body], sizeof(tl_body));
        tl_broad_find_near(world, body, &worker->found);

        tl_array_each (other, &worker->found)
            if (needs_pair(world, body, *other))
                *tl_array_add(&worker->candidates) = (tl_keyed){.key = (uint64_t)body << 32 | *other};
    }
}

static void create_candidates(tl_world *world)
{
    world->sorted.count = 0;
    tl_array_each (worker, &world->workers) {
        tl_array_each (candidate, &worker->candidates)
            *tl_array_add(&world->sorted) = *candidate;
        worker->candidates.count = 0;
    }
    tl_sort_keyed(&world->sorted);
    tl_array_each (candidate, &world->sorted) {
        uint32_t body = (uint32_t)(candidate->key >> 32);
        uint32_t other = (uint32_t)candidate->key;
        if (!needs_pair(world, body, other))
            continue;
        tl_pair_create(world, body, other);
        /* A new wall may have been put through a sleeper. */
        if (!tl_world_is_awake(world, body) && !tl_world_is_awake(world, other))
            tl_wake(world, other);
    }
}

void tl_update_pairs(tl_world *world)
{
    move_boxes(world);
    world->boxes_may_lag = false;
    tl_indices *seekers = &world->pending;
    seekers->count = 0;
    tl_array_each (seeker, &world->sorted)
        if (seekers->count == 0 || seekers->items[seekers->count - 1] != seeker->key)
            tl_indices_add(seekers, (uint32_t)seeker->key);
    tl_world_spread(world, seekers->count, 4 * SEARCHES_PER_PIECE, find_parted_pairs, seekers->items);
    tl_array_each (worker, &world->workers) {
        drop_parted_pairs(world, &worker->parted);
        worker->parted.count = 0;
    }
    for (uint32_t first = 0; first < seekers->count; first += SEARCHES_PER_WAVE) {
        uint32_t count = seekers->count - first < SEARCHES_PER_WAVE ? seekers->count - first : SEARCHES_PER_WAVE;
        tl_tree_settle(&world->moving_tree);
        tl_tree_settle(&world->resting_tree);
        tl_world_spread(world, count, SEARCHES_PER_PIECE, search, seekers->items + first);
        create_candidates(world);
    }
}
