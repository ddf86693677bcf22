/* The narrow phase against brute force. */
#include "collide/manifold.h"
#include "worlds.h"

static tl_vec3 nearest_in_core(const tl_shape *shape, tl_pose pose, tl_vec3 point)
{
    tl_vec3 local = tl_unrotate(pose.rotation, tl_sub(point, pose.position));
    return tl_pose_apply(pose, tl_lower(tl_upper(local, tl_negate(shape->half)), shape->half));
}

static float distance_to(const tl_shape *shape, tl_pose pose, tl_vec3 point)
{
    return tl_length(tl_sub(point, nearest_in_core(shape, pose, point))) - shape->radius;
}

/* Alternating projections converge for convex sets. Where the cores meet, this is minus the radii. */
static float distance_between(const tl_shape *a, const tl_shape *b, tl_pose pose)
{
    const tl_pose home = {.rotation = TL_NO_ROTATION};
    tl_vec3 on_b = pose.position;
    for (int i = 0; i < 1500; i++)
        on_b = nearest_in_core(b, pose, nearest_in_core(a, home, on_b));
    return distance_to(a, home, on_b) - b->radius;
}

static float gap_along(const tl_shape *a, const tl_shape *b, tl_pose pose, tl_vec3 normal)
{
    return tl_dot(pose.position, normal) - tl_dot(tl_magnitudes(normal), a->half) - a->radius -
           tl_dot(tl_magnitudes(tl_unrotate(pose.rotation, normal)), b->half) - b->radius;
}

static void assert_points_lie_on_both(const tl_shape *a, const tl_shape *b, tl_pose pose, const tl_manifold *manifold)
{
    for (const tl_manifold_point *point = manifold->points; point < manifold->points + manifold->count; point++) {
        tl_vec3 on_b = tl_add(pose.position, point->anchor);
        tl_vec3 on_a = tl_add_scaled(on_b, manifold->normal, -point->separation);
        assert_near(distance_to(b, pose, on_b), 0, 0.02);
        /* Where edges only nearly cross, the point may be a margin aside as well as a margin away. */
        assert_near(distance_to(a, (tl_pose){.rotation = TL_NO_ROTATION}, on_a), 0, 0.02 * M_SQRT2);
    }
}

static void test_manifolds_match_brute_force(void **unused)
{
    (void)unused;
    uint64_t seed = 4;
    int touching = 0;
    for (int trial = 0; trial < 3000; trial++) {
        tl_shape_def def_a = random_shape(&seed);
        tl_shape_def def_b = random_shape(&seed);
        tl_shape a = tl_shape_make(&def_a, (tl_vec3){0});
        tl_shape b = tl_shape_make(&def_b, (tl_vec3){0});
        tl_pose pose = {.position = random_vector(&seed, 0.8)};
        pose.rotation = random_rotation(&seed);
        tl_manifold manifold;
        tl_collide(&a, &b, pose, 0.02F, &manifold);

        float distance = distance_between(&a, &b, pose);
        assert_near(tl_length(manifold.normal), 1, 1e-4);
        assert_near(manifold.gap, gap_along(&a, &b, pose, manifold.normal), 2e-3);
        assert_at_most(manifold.gap, distance + TL_SLOP / 4);
        if (distance > 2e-3)
            assert_at_least(manifold.gap, a.radius + b.radius > 0 ? distance - 2e-3 : -TL_SLOP);
        if (manifold.gap < -2 * TL_SLOP)
            assert_int_not_equal(manifold.count, 0);
        if (manifold.gap > -0.03F && manifold.count > 0) {
            assert_points_lie_on_both(&a, &b, pose, &manifold);
            touching++;
        }
    }
    assert_at_least(touching, 100);
}

static void test_capsule_that_overhangs_a_box_rests_on_the_shared_stretch(void **unused)
{
    (void)unused;
    tl_shape_def table = box(2, 1, 2);
    tl_shape_def log = capsule(0.25F, 3);
    tl_shape a = tl_shape_make(&table, (tl_vec3){0});
    tl_shape b = tl_shape_make(&log, (tl_vec3){0});
    tl_manifold manifold;
    tl_collide(&a, &b, (tl_pose){{0.75F, 0.75F, 0}, turned(0, 0, 1, -M_PI / 2)}, 0.02F, &manifold);
    assert_int_equal(manifold.count, 2);
    assert_near3(manifold.points[0].anchor, -1.5, -0.25, 0, 1e-5);
    assert_near3(manifold.points[1].anchor, 0.25, -0.25, 0, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_manifolds_match_brute_force),
        cmocka_unit_test(test_capsule_that_overhangs_a_box_rests_on_the_shared_stretch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
