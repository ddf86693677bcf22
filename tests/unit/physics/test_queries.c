/* Hulls, queries and the broad phase against brute force. */
#include "collide/convex.h"
#include "collide/pairs.h"
#include "geometries.h"

enum { BODIES = 60 };

static float gap_along(const tl_convex *a, const tl_convex *b, tl_vec3 axis)
{
    float low = INFINITY;
    float high = -INFINITY;
    for (uint32_t i = 0; i < a->core.corner_count; i++)
        high = tl_max(high, tl_dot(tl_convex_corner(a, i), axis));
    for (uint32_t i = 0; i < b->core.corner_count; i++)
        low = tl_min(low, tl_dot(tl_convex_corner(b, i), axis));
    return low - high - a->radius - b->radius;
}

static float gap_either_way(const tl_convex *a, const tl_convex *b, tl_vec3 axis)
{
    if (tl_length(axis) < 1e-5F)
        return -INFINITY;
    return tl_max(gap_along(a, b, tl_unit(axis)), gap_along(a, b, tl_negate(tl_unit(axis))));
}

static tl_vec3 edge_of(const tl_convex *of, uint32_t edge)
{
    return tl_sub(tl_convex_corner(of, of->core.edges[edge].to), tl_convex_corner(of, of->core.edges[edge].from));
}

/* Over the axes of all of A's faces, and of its edges with all of B's corners and edges. */
static float best_of_features(const tl_convex *a, const tl_convex *b)
{
    float best = -INFINITY;
    for (uint32_t face = 0; face < a->core.face_count; face++)
        best = tl_max(best, gap_either_way(a, b, tl_convex_plane(a, face).normal));
    for (uint32_t i = 0; i < a->core.edge_count; i++) {
        tl_vec3 along = edge_of(a, i);
        for (uint32_t j = 0; j < b->core.edge_count; j++)
            best = tl_max(best, gap_either_way(a, b, tl_cross(along, edge_of(b, j))));
        for (uint32_t j = 0; j < b->core.corner_count; j++) {
            tl_vec3 arm = tl_sub(tl_convex_corner(b, j), tl_convex_corner(a, a->core.edges[i].from));
            best = tl_max(best, gap_either_way(a, b, tl_cross(along, tl_cross(along, arm))));
        }
    }
    for (uint32_t i = 0; i < a->core.corner_count; i++)
        for (uint32_t j = 0; j < b->core.corner_count; j++)
            best = tl_max(best, gap_either_way(a, b, tl_sub(tl_convex_corner(b, j), tl_convex_corner(a, i))));
    return best;
}

/* The distance, or minus the depth of the overlap. */
static float true_gap(const tl_shape *a, const tl_shape *b, tl_pose pose)
{
    tl_convex first;
    tl_convex second;
    tl_convex_of_shape(&first, a, TL_NO_POSE);
    tl_convex_of_shape(&second, b, pose);
    return tl_max(best_of_features(&first, &second), best_of_features(&second, &first));
}

static tl_shape shape_from(tl_shape_def def)
{
    tl_shape shape = tl_shape_make(&def, (tl_vec3){0});
    tl_geometry_release(def.geometry);
    return shape;
}

static void test_hull_manifolds_match_brute_force(void **unused)
{
    (void)unused;
    uint64_t seed = 5;
    tl_shape point = shape_from(sphere(0));
    for (int trial = 0; trial < 1000; trial++) {
        tl_shape a = shape_from(rock(&seed));
        tl_shape b = shape_from(random_convex(&seed));
        tl_pose pose = {.position = random_vector(&seed, 0.7)};
        pose.rotation = random_rotation(&seed);
        tl_manifold manifold;
        tl_collide(&a, &b, pose, 2, &manifold);
        assert_near(manifold.gap, true_gap(&a, &b, pose), 2e-4);
        tl_collide(&a, &b, pose, 0.02F, &manifold);
        assert_int_equal(manifold.count > 0, manifold.gap <= 0.02F);
        for (uint32_t i = 0; i < manifold.count && manifold.gap > -0.02F; i++) {
            tl_vec3 on_b = manifold.points[i].anchor;
            tl_vec3 on_a = tl_add_scaled(tl_add(pose.position, on_b), manifold.normal, -manifold.points[i].separation);
            assert_near(true_gap(&a, &point, (tl_pose){on_a, TL_NO_ROTATION}), 0, 0.02);
            assert_near(true_gap(&b, &point, (tl_pose){tl_unrotate(pose.rotation, on_b), TL_NO_ROTATION}), 0, 0.02);
        }
        tl_shape_release(&a);
        tl_shape_release(&b);
    }
}

static const tl_point far_away = {7e6, 0, -9e6};

static tl_world *scattered(uint64_t *seed, double speed)
{
    tl_world *world = empty_space();
    for (int i = 0; i < BODIES; i++) {
        tl_body_def def = {.position = tl_displace(far_away, random_vector(seed, 4))};
        def.rotation = random_rotation(seed);
        def.velocity = random_vector(seed, speed);
        give(world, random_convex(seed), def);
    }
    return world;
}

/* Exact where it is less than a decimeter. */
static float gap_to_body(const tl_world *world, uint32_t body, const tl_shape *shape, tl_point origin, tl_quat rotation)
{
    const tl_body_place *place = &world->places.items[body];
    const tl_shape *own = world->bodies.items[body].shapes;
    tl_pose pose = tl_pose_compose((tl_pose){tl_offset(place->center, origin), rotation}, shape->pose);
    pose = tl_pose_seen_from(tl_pose_compose((tl_pose){.rotation = place->rotation}, own->pose), pose);
    float rough = tl_length(pose.position) - own->extent - own->radius - shape->extent - shape->radius;
    return rough > 0.1F ? rough : true_gap(own, shape, pose);
}

static float gap_to_world(const tl_world *world, const tl_shape *shape, tl_point origin)
{
    float least = INFINITY;
    for (uint32_t body = 0; body < BODIES; body++)
        least = tl_min(least, gap_to_body(world, body, shape, origin, TL_NO_ROTATION));
    return least;
}

static void test_casts_stop_at_the_first_touch(void **unused)
{
    (void)unused;
    uint64_t seed = 6;
    tl_world *world = scattered(&seed, 3);
    run(world, 5);
    tl_shape point = shape_from(sphere(0));
    int hits = 0;
    for (int trial = 0; trial < 200; trial++) {
        tl_shape_def def = trial % 4 ? sphere(0) : random_convex(&seed);
        def.rotation = random_rotation(&seed);
        tl_vec3 start = tl_scale(tl_unit(random_vector(&seed, 1)), 9);
        tl_vec3 path = tl_sub(random_vector(&seed, 3), start);
        tl_point origin = tl_displace(far_away, start);
        tl_hit hit;
        assert_ok(trial % 4 ? tl_world_cast_ray(world, origin, path, NULL, &hit)
                            : tl_world_cast_shape(world, &def, origin, path, NULL, &hit));
        tl_shape shape = shape_from(def);
        tl_vec3 flown = hit.body.generation ? tl_scale(tl_unit(path), hit.distance) : path;
        for (int i = 0; i <= 20; i++)
            assert_at_least(gap_to_world(world, &shape, tl_displace(origin, tl_scale(flown, (float)i / 20))), -1e-4);
        if (hit.body.generation) {
            assert_near(gap_to_body(world, hit.body.index, &shape, tl_displace(origin, flown), TL_NO_ROTATION), 0,
                        1e-4);
            assert_near(gap_to_body(world, hit.body.index, &point, hit.point, TL_NO_ROTATION), 0, 3e-4);
            assert_at_most(tl_dot(hit.normal, path), 0);
            hits++;
        }
        tl_shape_release(&shape);
    }
    assert_at_least(hits, 50);
    tl_world_destroy(world);
}

static void test_overlaps_match_brute_force(void **unused)
{
    (void)unused;
    uint64_t seed = 7;
    tl_world *world = scattered(&seed, 0);
    for (int trial = 0; trial < 150; trial++) {
        tl_shape_def def = random_convex(&seed);
        def.position = random_vector(&seed, 1);
        def.rotation = random_rotation(&seed);
        tl_point origin = tl_displace(far_away, random_vector(&seed, 3));
        const tl_body_id *found = NULL;
        size_t count = 0;
        assert_ok(tl_world_overlap(world, &def, origin, NULL, &found, &count));
        tl_shape shape = shape_from(def);
        size_t next = 0;
        for (uint32_t body = 0; body < BODIES; body++) {
            bool listed = next < count && found[next].index == body;
            assert_at_most(gap_to_body(world, body, &shape, origin, TL_NO_ROTATION) * (listed ? 1 : -1), 1e-4);
            next += listed;
        }
        assert_int_equal(next, count);
        tl_shape_release(&shape);
    }
    tl_world_destroy(world);
}

static float height_of_triangles(float x, float z)
{
    float column = floorf(x);
    float row = floorf(z);
    float most = tl_max(x - column, z - row);
    float least = tl_min(x - column, z - row);
    float side = x - column > z - row ? bumpy_bowl(column + 1, row) : bumpy_bowl(column, row + 1);
    return bumpy_bowl(column, row) * (1 - most) + side * (most - least) + bumpy_bowl(column + 1, row + 1) * least;
}

static void assert_lies_on_the_land(tl_hit hit)
{
    tl_vec3 at = tl_offset(far_away, hit.point);
    assert_int_not_equal(hit.body.generation, 0);
    assert_near(at.y, height_of_triangles(at.x, at.z), 1e-3);
}

static void test_mesh_and_heightfield_give_the_same_hits(void **unused)
{
    (void)unused;
    uint64_t seed = 8;
    tl_world *world = empty_space();
    for (uint32_t i = 0; i < 2; i++)
        give(world, land(TL_SHAPE_MESH + i, bumpy_bowl),
             (tl_body_def){.motion = TL_MOTION_STATIC, .position = far_away, .layers = 1U << i});
    for (int trial = 0; trial < 600; trial++) {
        tl_vec3 start = tl_add(random_vector(&seed, 5), (tl_vec3){0, 9, 0});
        tl_vec3 path = tl_add(random_vector(&seed, 9), (tl_vec3){0, -25, 0});
        if (trial % 3 == 0) {
            /* Straight down on a vertex. */
            start = (tl_vec3){floorf(start.x), 9, floorf(start.z)};
            path = (tl_vec3){0, -25, 0};
        }
        tl_shape_def def = random_convex(&seed);
        tl_hit hits[2];
        for (uint32_t i = 0; i < 2; i++) {
            tl_query_filter filter = {.mask = 1U << i};
            tl_point origin = tl_displace(far_away, start);
            assert_ok(trial % 2 ? tl_world_cast_ray(world, origin, path, &filter, &hits[i])
                                : tl_world_cast_shape(world, &def, origin, path, &filter, &hits[i]));
            assert_lies_on_the_land(hits[i]);
        }
        assert_near(hits[0].distance, hits[1].distance, 3e-4);
        tl_geometry_release(def.geometry);
    }
    tl_world_destroy(world);
}

static void test_tie_goes_to_the_lower_body(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id first = add(world, box(1, 1, 1), (tl_body_def){0});
    for (int i = 0; i < 9; i++)
        add(world, box(1, 1, 1), (tl_body_def){.motion = TL_MOTION_STATIC});
    tl_hit hit;
    assert_ok(tl_world_cast_ray(world, (tl_point){0, 9, 0}, (tl_vec3){0, -20, 0}, NULL, &hit));
    assert_int_equal(hit.body.index, first.index);
    assert_near(hit.distance, 8.5, 1e-6);
    tl_world_destroy(world);
}

static void test_bodies_that_touch_have_a_pair(void **unused)
{
    (void)unused;
    uint64_t seed = 9;
    tl_world *world = scattered(&seed, 6);
    for (int step = 0; step < 40; step++) {
        tl_body_place before[BODIES];
        for (uint32_t body = 0; body < BODIES; body++)
            before[body] = world->places.items[body];
        run(world, 1);
        for (uint32_t a = 0; a < BODIES; a++) {
            for (uint32_t b = 0; b < a; b++) {
                if (tl_pair_find(world, a, b) != TL_NONE)
                    continue;
                tl_body_place now = world->places.items[a];
                world->places.items[a] = before[a];
                assert_at_least(
                    gap_to_body(world, a, world->bodies.items[b].shapes, before[b].center, before[b].rotation), 0);
                world->places.items[a] = now;
            }
        }
    }
    tl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hull_manifolds_match_brute_force),
        cmocka_unit_test(test_casts_stop_at_the_first_touch),
        cmocka_unit_test(test_overlaps_match_brute_force),
        cmocka_unit_test(test_mesh_and_heightfield_give_the_same_hits),
        cmocka_unit_test(test_tie_goes_to_the_lower_body),
        cmocka_unit_test(test_bodies_that_touch_have_a_pair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
