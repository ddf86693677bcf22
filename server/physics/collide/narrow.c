#include "collide/narrow.h"

#include "collide/approach.h"
#include "collide/pairs.h"
#include "kernels/kernels.h"
#include "world/activity.h"

enum { PAIRS_PER_PIECE = 256 };

/* Kept contacts are wrong by the square of the motion, so this much is harmless. */
#define MOST_LEEWAY 0.004F
#define LEEWAY_PER_THICKNESS 0.02F

/* While a pair is examined, this marks the contacts that have not been found again. */
#define UNCONFIRMED 0x100U

static tl_approach approach_of(const tl_world *world, const tl_pair *pair)
{
    const tl_body_place *a = &world->places.items[pair->a];
    const tl_body_place *b = &world->places.items[pair->b];
    tl_basis basis = tl_basis_of(a->rotation);
    tl_vec3 travel = tl_sub(b->travel, a->travel);
    return (tl_approach){
        /* The kernels must arrive at the same pose, to the bit, for bodies that have not moved. */
        .start = {tl_into_basis(basis, tl_offset(a->center, b->center)),
                  tl_compose(tl_inverse(a->rotation), b->rotation)},
        .travel = tl_into_basis(basis, travel),
        .turn_a = tl_into_basis(basis, tl_scale(world->speeds.items[pair->a].spin, world->dt)),
        .turn_b = tl_into_basis(basis, tl_scale(world->speeds.items[pair->b].spin, world->dt)),
        .margin = TL_CONTACT_MARGIN + tl_length(travel) + a->swing + b->swing,
    };
}

/* Each old point hands its force to the nearest new one, which keeps the total whatever features have changed. */
static void move_points(tl_contact *contact, const tl_manifold *manifold)
{
    float forces[TL_MAX_POINTS] = {0};
    for (uint32_t old = 0; old < contact->count; old++) {
        uint32_t nearest = 0;
        float least = INFINITY;
        for (uint32_t i = 0; i < manifold->count; i++) {
            float distance = tl_length_squared(tl_sub(manifold->points[i].anchor, contact->points[old].anchor));
            nearest = distance < least ? i : nearest;
            least = tl_min(distance, least);
        }
        forces[nearest] += contact->forces[old];
    }
    contact->normal = manifold->normal;
    contact->count = manifold->count;
    for (uint32_t i = 0; i < TL_MAX_POINTS; i++) {
        contact->points[i] = i < manifold->count ? manifold->points[i] : (tl_manifold_point){0};
        contact->forces[i] = forces[i];
    }
}

/* The old contact of these shapes that is not yet taken, and faces most nearly the same way. */
static tl_contact *find_contact(const tl_world *world, const tl_pair *pair, uint32_t shapes, tl_vec3 normal,
                                float least_cosine)
{
    tl_contact *found = NULL;
    tl_each_contact (contact, world, pair) {
        if (contact->shapes == shapes && contact->count & UNCONFIRMED &&
            tl_dot(contact->normal, normal) > least_cosine) {
            least_cosine = tl_dot(contact->normal, normal);
            found = contact;
        }
    }
    return found;
}

/* With several, an old contact is left for the new one that it is most like. */
static float least_cosine_for(const tl_meeting *meeting, const tl_touch *touch)
{
    float nearest = -1;
    for (const tl_touch *other = touch + 1; other < meeting->touches + meeting->count; other++)
        nearest = tl_max(nearest, tl_dot(other->manifold.normal, touch->manifold.normal));
    /* The cosine of half the angle. */
    return meeting->count == 1 ? -INFINITY : tl_max(tl_sqrt((1 + nearest) / 2), 0.8F);
}

static void record(tl_world *world, tl_worker *worker, uint32_t index, uint32_t of_a, uint32_t of_b,
                   const tl_meeting *meeting, const tl_touch *touch)
{
    const tl_pair *pair = &world->pairs.items[index];
    uint32_t shapes = of_a << 16 | of_b;
    tl_contact *contact = find_contact(world, pair, shapes, touch->manifold.normal, least_cosine_for(meeting, touch));
    if (contact) {
        contact->count &= ~UNCONFIRMED;
        world->links.items[contact->link].points = (uint8_t)touch->manifold.count;
    } else {
        const tl_shape *a = &world->bodies.items[pair->a].shapes[of_a];
        const tl_shape *b = &world->bodies.items[pair->b].shapes[of_b];
        contact = tl_array_add(&worker->births);
        *contact = (tl_contact){.friction = tl_sqrt(a->friction * b->friction),
                                .restitution = tl_max(a->restitution, b->restitution),
                                .pair = index,
                                .shapes = shapes};
    }
    contact->shift = touch->shift;
    move_points(contact, &touch->manifold);
}

TL_INLINE tl_vec3 last_normal(const tl_world *world, const tl_pair *pair, uint32_t shapes)
{
    tl_each_contact (contact, world, pair)
        if (contact->shapes == shapes)
            return contact->normal;
    return (tl_vec3){0};
}

/* A cheap bound on the gap to a ball, which spares bodies of many shapes most of their exact tests. */
static float rough_gap(const tl_box *box, tl_vec3 center, float radius)
{
    tl_vec3 outside = tl_upper(tl_upper(tl_sub(box->low, center), tl_sub(center, box->high)), (tl_vec3){0});
    return tl_length(outside) - radius;
}

/* One pair while its shapes are examined. */
typedef struct examination {
    uint32_t pair;
    const tl_body *a, *b;
    const tl_approach *approach;
    bool screens; /* There are shapes enough for rough gaps to pay. */
    bool swept;
} examination;

/* Returns the least gap between one of B's shapes and any of A's. */
TL_INLINE float examine_shape(tl_world *world, tl_worker *worker, examination *work, uint32_t of_b)
{
    const tl_pair *pair = &world->pairs.items[work->pair];
    const tl_shape *shape_b = &work->b->shapes[of_b];
    tl_vec3 center = work->screens ? tl_pose_apply(work->approach->start, shape_b->pose.position) : (tl_vec3){0};
    float radius = shape_b->extent + shape_b->radius;
    if (work->a->shape_count > 2) {
        const tl_body_bounds *bounds = &world->bounds.items[pair->a];
        tl_box cores = tl_box_around(bounds->middle, bounds->half);
        float gap = rough_gap(&cores, center, radius + bounds->radius);
        if (gap > work->approach->margin)
            return gap;
    }
    float least = INFINITY;
    for (uint32_t of_a = 0; of_a < work->a->shape_count; of_a++) {
        const tl_shape *shape_a = &work->a->shapes[of_a];
        if (shape_a->sensor)
            continue;
        float gap = work->screens ? rough_gap(&shape_a->box, center, radius) : 0;
        if (gap <= work->approach->margin) {
            tl_meeting meeting;
            tl_approach_shapes(work->approach, shape_a, shape_b, last_normal(world, pair, of_a << 16 | of_b), &meeting);
            gap = meeting.gap;
            work->swept |= meeting.swept;
            for (uint32_t i = 0; i < meeting.count; i++)
                record(world, worker, work->pair, of_a, of_b, &meeting, &meeting.touches[i]);
        }
        least = tl_min(least, gap);
    }
    return least;
}

/* Returns the least gap between any two shapes, or NAN if the result holds for this step only. */
static float examine_shapes(tl_world *world, tl_worker *worker, uint32_t index, const tl_approach *approach)
{
    const tl_body *a = &world->bodies.items[world->pairs.items[index].a];
    const tl_body *b = &world->bodies.items[world->pairs.items[index].b];
    bool is_one_surface = a->shape_count == 1 && tl_shape_is_surface(a->shapes);
    examination work = {index, a, b, approach, .screens = a->shape_count + b->shape_count > 2 && !is_one_surface};
    float least = INFINITY;
    for (uint32_t of_b = 0; of_b < b->shape_count; of_b++)
        if (!b->shapes[of_b].sensor && !tl_shape_is_surface(&b->shapes[of_b]))
            least = tl_min(least, examine_shape(world, worker, &work, of_b));
    return work.swept ? NAN : least;
}

static void examine(tl_world *world, tl_worker *worker, uint32_t index)
{
    tl_pair *pair = &world->pairs.items[index];
    tl_each_contact (contact, world, pair)
        contact->count |= UNCONFIRMED;

    tl_approach approach = approach_of(world, pair);
    float gap = examine_shapes(world, worker, index, &approach);
    float thickness = tl_min(world->bodies.items[pair->a].thickness, world->bodies.items[pair->b].thickness);
    pair->seen_offset = approach.start.position;
    pair->seen_rotation = approach.start.rotation;
    /* Bodies with nothing solid have an infinite gap. */
    pair->leeway = gap > approach.margin ? gap : tl_min(MOST_LEEWAY, LEEWAY_PER_THICKNESS * thickness);
    pair->clearance = isnan(gap) ? 0 : tl_max(gap, approach.margin);

    bool bereft = false;
    tl_each_contact (contact, world, pair) {
        if (contact->count & UNCONFIRMED) {
            contact->count = 0;
            bereft = true;
        }
    }
    if (bereft)
        tl_indices_add(&worker->bereft, index);
}

/* A pair's records lie far apart, and each leads to the next. So they are asked for in two stages, ahead of their use.
 */
TL_INLINE void ask_for_bodies(const tl_world *world, const tl_pair *pair)
{
    __builtin_prefetch(&world->bodies.items[pair->a]);
    __builtin_prefetch(&world->bodies.items[pair->b]);
    __builtin_prefetch(&world->speeds.items[pair->a]);
    __builtin_prefetch(&world->speeds.items[pair->b]);
    if (pair->first_contact != TL_NONE)
        tl_prefetch(&world->contacts.items[pair->first_contact], sizeof(tl_contact));
}

TL_INLINE void ask_for_shapes(const tl_world *world, const tl_pair *pair)
{
    const tl_body *b = &world->bodies.items[pair->b];
    tl_prefetch(world->bodies.items[pair->a].shapes, sizeof(tl_shape));
    tl_prefetch(b->shapes, (b->shape_count < 4 ? b->shape_count : 4) * sizeof(tl_shape));
    tl_each_contact (contact, world, pair) {
        __builtin_prefetch(&world->links.items[contact->link]);
        __builtin_prefetch(contact);
    }
}

static void examine_some(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    (void)context;
    /* In pieces even on one thread, so that what the review has read is still in the cache. */
    for (; first < end; first += PAIRS_PER_PIECE) {
        uint32_t stale[PAIRS_PER_PIECE];
        uint32_t count = end - first < PAIRS_PER_PIECE ? end - first : PAIRS_PER_PIECE;
        count = world->kernels->review(world, world->awake_pairs.items + first, count, stale);
        for (uint32_t i = 0; i < count; i++) {
            if (i + 4 < count)
                ask_for_bodies(world, &world->pairs.items[stale[i + 4]]);
            if (i + 2 < count)
                ask_for_shapes(world, &world->pairs.items[stale[i + 2]]);
            examine(world, worker, stale[i]);
        }
    }
}

/* Colors go to whoever asks first, so contacts are born in the order of their bodies. */
static void apply_changes(tl_world *world)
{
    world->sorted.count = 0;
    tl_array_each (worker, &world->workers) {
        tl_array_each (pair, &worker->bereft)
            tl_pair_drop_empty_contacts(world, *pair);
        tl_array_each (contact, &worker->births) {
            const tl_pair *pair = &world->pairs.items[contact->pair];
            *tl_array_add(&world->sorted) = (tl_keyed){.key = (uint64_t)pair->a << 32 | pair->b, .item = contact};
        }
    }
    tl_sort_keyed(&world->sorted);
    tl_array_each (birth, &world->sorted) {
        const uint32_t bodies[] = {(uint32_t)(birth->key >> 32), (uint32_t)birth->key};
        for (int i = 0; i < 2; i++)
            if (world->bodies.items[bodies[i]].asleep)
                tl_wake(world, bodies[i]);
        tl_pair_add_contact(world, birth->item);
    }
    tl_array_each (worker, &world->workers) {
        /* The first step of a scene at rest finds all its contacts at once, and no later one needs that room. */
        if (worker->births.count > world->links.count / 2 + PAIRS_PER_PIECE) {
            tl_array_free(&worker->births);
            worker->births.items = NULL;
            worker->births.capacity = 0;
        }
        worker->bereft.count = worker->births.count = 0;
    }
}

void tl_update_contacts(tl_world *world)
{
    tl_world_spread(world, world->awake_pairs.count, PAIRS_PER_PIECE, examine_some, NULL);
    apply_changes(world);
}
