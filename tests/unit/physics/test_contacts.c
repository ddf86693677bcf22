#include "worlds.h"

static void test_sliding_box_stops_where_friction_says_in_any_direction(void **unused)
{
    (void)unused;
    for (int heading = 0; heading < 6; heading++) {
        tl_world *world = earth(0.8F);
        tl_vec3 way = {(float)cos(heading), 0, (float)sin(heading)};
        tl_body_id crate = add(world, made_of(box(2, 0.5F, 1), 0.2F, 0),
                               (tl_body_def){.position.y = 0.25, .velocity = tl_scale(way, 6)});
        run(world, 150);
        double distance = 36 / (2 * 0.4 * G);
        assert_near3(state_of(world, crate).position, way.x * distance, 0.25, way.z * distance, 0.005);
        tl_world_destroy(world);
    }
}

static void test_sliding_ball_ends_rolling_at_five_sevenths(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    tl_body_id ball = add(world, sphere(0.5F), (tl_body_def){.position.y = 0.5, .velocity.x = 7});
    run(world, 600);
    assert_near3(state_of(world, ball).velocity, 5, 0, 0, 2e-3);
    assert_near3(state_of(world, ball).angular_velocity, 0, 0, -10, 4e-3);
    tl_world_destroy(world);
}

static void test_slowly_rolling_ball_neither_gains_nor_loses_speed(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    tl_body_id ball =
        add(world, sphere(0.5F), (tl_body_def){.position.y = 0.5, .velocity.x = 0.03F, .angular_velocity.z = -0.06F});
    run(world, 1800);
    assert_near(state_of(world, ball).velocity.x, 0.03, 2e-4);
    tl_world_destroy(world);
}

static void test_bounce_is_never_lost_whenever_in_the_step_it_falls(void **unused)
{
    (void)unused;
    for (int sixteenths = 0; sixteenths <= 32; sixteenths++) {
        tl_world *world = empty_space();
        add(world, made_of(box(1, 90, 90), 0, 0), (tl_body_def){.motion = TL_MOTION_STATIC, .position.x = -0.5});
        tl_body_id ball = add(world, made_of(sphere(0.25F), 0, 0.8F),
                              (tl_body_def){.position.x = 0.75 + 0.1 * sixteenths / 16, .velocity = {-6, 4, 0}});
        run(world, 20);
        assert_near3(state_of(world, ball).velocity, 4.8, 4, 0, 1e-4);
        tl_world_destroy(world);
    }
}

static void test_perfect_bounce_keeps_its_energy(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    add(world, made_of(sphere(0.25F), 0.6F, 1), (tl_body_def){.position.y = 3, .mass = 1});
    run(world, 3600);
    assert_near(total_energy(world), 3 * G, 0.002 * 3 * G);
    tl_world_destroy(world);
}

static void test_bouncy_ball_comes_to_rest(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    tl_body_id ball = add(world, made_of(sphere(0.25F), 0.6F, 0.7F), (tl_body_def){.position.y = 2});
    run(world, 330);
    assert_true(state_of(world, ball).asleep);
    tl_world_destroy(world);
}

static void test_box_that_lands_flat_stays_there(void **unused)
{
    (void)unused;
    for (int i = 0; i < 8; i++) {
        tl_world *world = earth(0.6F);
        tl_body_id crate = add(world, box(1, 1, 1), (tl_body_def){.position.y = 3 + 0.015 * i});
        run(world, 90);
        assert_near3(state_of(world, crate).position, 0, 0.5, 0, 1e-3);
        tl_world_destroy(world);
    }
}

static void test_tall_stack_stands(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    uint64_t seed = 2;
    tl_body_def def = {0};
    tl_body_id top = {0};
    for (int level = 0; level < 20; level++) {
        def.position = (tl_point){random_between(&seed, -0.05, 0.05), 0.5 + level, 0};
        top = add(world, box(1, 1, 1), def);
    }
    run(world, 1200);
    assert_near3(state_of(world, top).position, def.position.x, 19.5, 0, 0.04);
    tl_world_destroy(world);
}

static void test_light_box_bears_a_thousand_times_its_mass(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    add(world, box(1, 1, 1), (tl_body_def){.position.y = 0.5, .mass = 1});
    tl_body_id heavy = add(world, box(1, 1, 1), (tl_body_def){.position = {0.1, 1.5, 0}, .mass = 1000});
    run(world, 300);
    assert_near3(state_of(world, heavy).position, 0.1, 1.5, 0, 0.005);
    tl_world_destroy(world);
}

static void test_raft_with_more_contacts_than_colors_carries_them_all(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    add(world, box(24, 1, 24), (tl_body_def){.position.y = 0.5, .mass = 5000});
    tl_body_id crates[200];
    for (int i = 0; i < 200; i++) {
        div_t cell = div(i, 15);
        crates[i] = add(world, box(1, 1, 1),
                        (tl_body_def){.position = {1.5 * cell.quot - 10, 1.6, 1.5 * cell.rem - 10}, .mass = 20});
    }
    run(world, 90);
    for (int i = 0; i < 200; i++)
        assert_near(state_of(world, crates[i]).position.y, 1.5, 0.005);
    tl_world_destroy(world);
}

static void test_box_slides_across_floor_tiles(void **unused)
{
    (void)unused;
    tl_world *world = world_from(tl_world_def_default());
    for (int i = 0; i < 20; i++)
        add(world, box(1, 1, 9), (tl_body_def){.motion = TL_MOTION_STATIC, .position = {i, -0.5, 0}});
    tl_body_id crate = add(world, made_of(box(0.8F, 0.5F, 0.8F), 0, 0),
                           (tl_body_def){.position.y = 0.25, .rotation = turned(0, 1, 0, 0.4), .velocity.x = 7});
    run(world, 150);
    assert_near3(state_of(world, crate).velocity, 7, 0, 0, 0.02);
    tl_world_destroy(world);
}

static void test_moving_platform_carries_a_box(void **unused)
{
    (void)unused;
    tl_world *world = world_from(tl_world_def_default());
    add(world, box(20, 1, 20),
        (tl_body_def){.motion = TL_MOTION_KINEMATIC, .position.y = -0.5, .velocity = {1, 0.5F, 0}});
    tl_body_id crate = add(world, box(1, 1, 1), (tl_body_def){.position.y = 0.5});
    run(world, 240);
    assert_near3(state_of(world, crate).velocity, 1, 0.5, 0, 1e-3);
    assert_near(state_of(world, crate).position.y, 2.5, 2e-3);
    tl_world_destroy(world);
}

static void test_collisions_keep_momentum_and_add_no_energy(void **unused)
{
    (void)unused;
    enum { COUNT = 8 };
    for (uint64_t trial = 0; trial < 30; trial++) {
        uint64_t seed = trial;
        tl_world *world = empty_space();
        tl_body_id bodies[COUNT];
        for (int i = 0; i < COUNT; i++) {
            tl_vec3 corner = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
            tl_body_def def = {.position = {corner.x, corner.y, corner.z}, .mass = (float)(1 + i)};
            def.rotation = random_rotation(&seed);
            def.velocity = tl_add_scaled(random_vector(&seed, 1), corner, -3);
            def.angular_velocity = random_vector(&seed, 3);
            bodies[i] = add(world, made_of(random_shape(&seed), 0.5F, trial % 2 ? 0.5F : 0), def);
        }
        momenta before = momenta_of(world, bodies, COUNT);
        double energy = total_energy(world);
        run(world, 60);
        momenta after = momenta_of(world, bodies, COUNT);
        /* The bodies bring about 200 kg m/s in all, on levers of about a meter that stay fixed through a step. */
        assert_near3(after.linear, before.linear.x, before.linear.y, before.linear.z, 1e-3);
        assert_near3(after.angular, before.angular.x, before.angular.y, before.angular.z, 2);
        assert_at_most(total_energy(world), 0.9 * energy);
        tl_world_destroy(world);
    }
}

static void test_ball_that_is_struck_hard_does_not_cross_a_thin_wall(void **unused)
{
    (void)unused;
    for (int i = 0; i < 10; i++) {
        tl_world *world = empty_space();
        add(world, box(0.02F, 9, 9), (tl_body_def){.motion = TL_MOTION_STATIC, .position.x = 1});
        tl_body_id ball = add(world, sphere(0.1F), (tl_body_def){.mass = 1});
        add(world, sphere(0.1F), (tl_body_def){.position = {-5.3 - 0.4 * i, 0.05, 0}, .velocity.x = 300, .mass = 1});
        run(world, 10);
        assert_at_most(state_of(world, ball).position.x, 0.9);
        tl_world_destroy(world);
    }
}

static void test_bullet_into_a_corner_stays_in_it(void **unused)
{
    (void)unused;
    for (int i = 0; i < 10; i++) {
        tl_world *world = empty_space();
        add(world, box(40, 0.02F, 9), (tl_body_def){.motion = TL_MOTION_STATIC});
        add(world, box(0.02F, 40, 9), (tl_body_def){.motion = TL_MOTION_STATIC});
        tl_body_id shot = add(world, made_of(box(0.1F, 0.1F, 0.1F), 0, (float)(i % 2)),
                              (tl_body_def){.position = {7 + 0.3 * i, 6, 0}, .velocity = {-300, -250, 0}});
        run(world, 5);
        assert_at_least(fmin(state_of(world, shot).position.x, state_of(world, shot).position.y), 0.05);
        tl_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sliding_box_stops_where_friction_says_in_any_direction),
        cmocka_unit_test(test_sliding_ball_ends_rolling_at_five_sevenths),
        cmocka_unit_test(test_slowly_rolling_ball_neither_gains_nor_loses_speed),
        cmocka_unit_test(test_bounce_is_never_lost_whenever_in_the_step_it_falls),
        cmocka_unit_test(test_perfect_bounce_keeps_its_energy),
        cmocka_unit_test(test_bouncy_ball_comes_to_rest),
        cmocka_unit_test(test_box_that_lands_flat_stays_there),
        cmocka_unit_test(test_tall_stack_stands),
        cmocka_unit_test(test_light_box_bears_a_thousand_times_its_mass),
        cmocka_unit_test(test_raft_with_more_contacts_than_colors_carries_them_all),
        cmocka_unit_test(test_box_slides_across_floor_tiles),
        cmocka_unit_test(test_moving_platform_carries_a_box),
        cmocka_unit_test(test_collisions_keep_momentum_and_add_no_energy),
        cmocka_unit_test(test_ball_that_is_struck_hard_does_not_cross_a_thin_wall),
        cmocka_unit_test(test_bullet_into_a_corner_stays_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
