/* Walks the trees for the shapes that a query may meet, and brings the query into the frame of each. */
#include "collide/query.h"

#include <stdlib.h>

#include "collide/broad.h"
#include "collide/cast.h"
#include "collide/ray.h"
#include "math/precise.h"

typedef struct query {
    const tl_world *world;
    tl_point origin;
    tl_vec3 direction;
    tl_point precise_direction;
    tl_sweep sweep; /* In the trees' frame. Its limit is the distance to the best hit so far. */
    tl_body_predicate *accepts;
    const void *context;
    bool sensors;
    const tl_shape *mover; /* NULL for a ray. */
    float size;            /* How far that extends from the origin. */
    tl_keyed_array *found; /* If set, every body that is hit is listed, and none is best. */
    tl_hit *hit;
    bool improved;
} query;

tl_query_filter tl_query_filter_default(void)
{
    return (tl_query_filter){.mask = UINT32_MAX};
}

static query query_along(const tl_world *world, tl_point origin, tl_vec3 path, tl_hit *hit)
{
    double length = sqrt(tl_precise_dot(tl_widen(path), tl_widen(path)));
    query made = {.world = world, .origin = origin, .hit = hit};
    made.precise_direction = length > 0 ? tl_precise_scale(tl_widen(path), 1 / length) : (tl_point){0};
    made.direction = tl_narrow(made.precise_direction);
    made.sweep = (tl_sweep){.center = tl_offset(world->origin, origin),
                            .path = made.direction,
                            .limit = hit->body.generation ? hit->distance : (float)length};
    return made;
}

static void offer(query *search, uint32_t body, tl_hit hit)
{
    const tl_hit *best = search->hit;
    bool tied = best->body.generation && hit.distance == best->distance;
    if (hit.distance > search->sweep.limit || (tied && body >= best->body.index))
        return;
    hit.body = tl_world_body_id(search->world, body);
    *search->hit = hit;
    search->sweep.limit = hit.distance;
    search->improved = true;
}

/* How far the query can go before it may touch the body. Floats take over from there, so a long way costs no digits. */
static double run_up(const query *search, uint32_t body, tl_point center)
{
    const tl_body_bounds *bounds = &search->world->bounds.items[body];
    tl_point to_body = tl_precise_sub(center, search->origin);
    double clear =
        tl_precise_dot(to_body, search->precise_direction) - 1.01 * (bounds->reach + bounds->radius + search->size);
    return clear > 0 ? clear : 0;
}

/* `rotation` is the shape's, in the world. A ray leaves `point` alone. */
static bool try_shape(const query *search, const tl_shape *shape, tl_quat rotation, tl_sweep *way, tl_vec3 *point,
                      tl_vec3 *normal)
{
    if (!search->mover)
        return tl_shape_cast_ray(shape, way, normal);
    return tl_shape_cast_shape(shape, search->mover, tl_compose(tl_inverse(rotation), search->mover->pose.rotation),
                               way, point, normal);
}

static bool comes_near(tl_box box, tl_vec3 from, tl_vec3 path, float size)
{
    tl_box ball = tl_box_around(from, tl_uniform(size + TL_SLOP + 1e-6F * tl_dot(tl_magnitudes(from), tl_uniform(1))));
    return tl_box_overlaps(box, tl_box_sweep(ball, path));
}

static void try_body_at(query *search, uint32_t index, const tl_body_place *place)
{
    const tl_body *body = &search->world->bodies.items[index];
    double skipped = run_up(search, index, place->center);
    tl_point start = tl_precise_add_scaled(search->origin, search->precise_direction, skipped);
    tl_vec3 from = tl_unrotate(place->rotation, tl_offset(place->center, start));
    tl_vec3 along = tl_unrotate(place->rotation, search->direction);
    for (uint32_t i = 0; i < body->shape_count; i++) {
        const tl_shape *shape = &body->shapes[i];
        /* A little farther than need be, so that rounding here never settles a tie. */
        float limit = (float)(search->sweep.limit * 1.000001 - skipped);
        if ((shape->sensor && !search->sensors) || limit < 0 ||
            !comes_near(shape->box, from, tl_scale(along, limit), search->size))
            continue;
        tl_sweep way = {.center = tl_unrotate(shape->pose.rotation, tl_sub(from, shape->pose.position)),
                        .path = tl_unrotate(shape->pose.rotation, along),
                        .limit = limit};
        tl_quat rotation = tl_compose(place->rotation, shape->pose.rotation);
        tl_vec3 point = {0};
        tl_vec3 normal = {0};
        if (!try_shape(search, shape, rotation, &way, &point, &normal))
            continue;
        if (search->found) {
            *tl_array_add(search->found) = (tl_keyed){.key = index};
            return;
        }
        offer(search, index,
              (tl_hit){.shape = i,
                       .distance = (float)(skipped + way.limit),
                       .point = search->mover ? tl_displace(start, tl_rotate(rotation, point))
                                              : tl_precise_add_scaled(start, search->precise_direction, way.limit),
                       .normal = tl_rotate(rotation, normal)});
    }
}

static void try_body(query *search, uint32_t index)
{
    try_body_at(search, index, &search->world->places.items[index]);
}

static void visit_body(void *context, uint32_t body)
{
    query *search = context;
    if (search->accepts(search->world, body, search->context))
        try_body(search, body);
}

bool tl_cast_ray_at_body(const tl_world *world, uint32_t body, tl_point origin, tl_vec3 path, tl_hit *hit)
{
    query search = query_along(world, origin, path, hit);
    try_body(&search, body);
    return search.improved;
}

bool tl_cast_ray_in_tree(const tl_world *world, const tl_tree *tree, tl_point origin, tl_vec3 path,
                         tl_body_predicate *accepts, const void *context, tl_hit *hit)
{
    query search = query_along(world, origin, path, hit);
    search.accepts = accepts;
    search.context = context;
    tl_tree_sweep(tree, &search.sweep, visit_body, &search);
    return search.improved;
}

static bool passes_filter(const tl_world *world, uint32_t body, const tl_query_filter *filter)
{
    tl_body_id id = tl_world_body_id(world, body);
    return world->bodies.items[body].layers & filter->mask &&
           !(filter->ignore.index == body && filter->ignore.generation == id.generation) &&
           (!filter->accepts || filter->accepts(filter->context, id));
}

static int compare_with_pose(const void *index, const void *pose)
{
    uint32_t a = *(const uint32_t *)index;
    uint32_t b = ((const tl_body_pose *)pose)->body.index;
    return a < b ? -1 : a > b;
}

static bool passes_where_it_is(const tl_world *world, uint32_t body, const void *context)
{
    const tl_query_filter *filter = context;
    return passes_filter(world, body, filter) &&
           (filter->pose_count == 0 ||
            !bsearch(&body, filter->poses, filter->pose_count, sizeof *filter->poses, compare_with_pose));
}

static void try_poses(query *search, const tl_query_filter *filter)
{
    const tl_world *world = search->world;
    for (size_t i = 0; i < filter->pose_count; i++) {
        const tl_body_pose *pose = &filter->poses[i];
        uint32_t body = tl_world_find_body(world, pose->body);
        if (body == TL_NONE || !passes_filter(world, body, filter))
            continue;
        tl_vec3 arm = tl_rotate(pose->rotation, world->bodies.items[body].center_of_mass);
        try_body_at(search, body,
                    &(tl_body_place){.center = tl_displace(pose->position, arm), .rotation = pose->rotation});
    }
}

static void search_world(tl_world *world, query search, const tl_query_filter *filter)
{
    tl_query_filter chosen = filter ? *filter : tl_query_filter_default();
    search.accepts = passes_where_it_is;
    search.context = &chosen;
    search.sensors = chosen.sensors;
    tl_broad_refresh(world);
    tl_tree_sweep(&world->resting_tree, &search.sweep, visit_body, &search);
    tl_tree_sweep(&world->moving_tree, &search.sweep, visit_body, &search);
    try_poses(&search, &chosen);
}

static bool is_way(tl_point origin, tl_vec3 path)
{
    return tl_within(tl_narrow(origin), TL_MAX_BOUND) && tl_within(path, 2 * TL_MAX_BOUND);
}

tl_status tl_world_cast_ray(tl_world *world, tl_point origin, tl_vec3 path, const tl_query_filter *filter, tl_hit *hit)
{
    *hit = (tl_hit){0};
    if (!is_way(origin, path))
        return TL_INVALID;
    search_world(world, query_along(world, origin, path, hit), filter);
    return TL_OK;
}

static tl_status search_with_shape(tl_world *world, const tl_shape_def *def, query search,
                                   const tl_query_filter *filter)
{
    if (def->kind >= TL_SHAPE_MESH || !tl_shape_def_is_valid(def))
        return TL_INVALID;
    tl_shape mover = tl_shape_make(def, def->position);
    search.mover = &mover;
    search.size = mover.extent + mover.radius;
    search.origin = tl_displace(search.origin, def->position);
    search.sweep.center = tl_add(tl_offset(world->origin, search.origin), tl_box_center(mover.box));
    search.sweep.half = tl_box_half(mover.box);
    search.origin = tl_displace(search.origin, mover.pose.position);
    search_world(world, search, filter);
    tl_shape_release(&mover);
    return TL_OK;
}

tl_status tl_world_cast_shape(tl_world *world, const tl_shape_def *shape, tl_point origin, tl_vec3 path,
                              const tl_query_filter *filter, tl_hit *hit)
{
    *hit = (tl_hit){0};
    if (!is_way(origin, path))
        return TL_INVALID;
    return search_with_shape(world, shape, query_along(world, origin, path, hit), filter);
}

tl_status tl_world_overlap(tl_world *world, const tl_shape_def *shape, tl_point origin, const tl_query_filter *filter,
                           const tl_body_id **bodies, size_t *count)
{
    tl_hit none = {0};
    query search = query_along(world, origin, (tl_vec3){0}, &none);
    search.found = &world->sorted;
    world->sorted.count = world->overlapped.count = 0;
    tl_status status = is_way(origin, (tl_vec3){0}) ? search_with_shape(world, shape, search, filter) : TL_INVALID;
    tl_sort_keyed(&world->sorted);
    tl_array_each (found, &world->sorted)
        *tl_array_add(&world->overlapped) = tl_world_body_id(world, (uint32_t)found->key);
    *bodies = world->overlapped.items;
    *count = world->overlapped.count;
    return status;
}
