#include "worlds.h"

static size_t moved_count(tl_world *world)
{
    size_t count = 0;
    tl_world_moved_bodies(world, &count);
    return count;
}

static void test_stack_sleeps_as_one_and_a_push_wakes_it_alone(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    tl_body_id stack[5];
    for (int i = 0; i < 5; i++)
        stack[i] = add(world, box(1, 1, 1), (tl_body_def){.position.y = 0.5 + i});
    tl_body_id apart =
        add(world, capsule(0.3F, 1), (tl_body_def){.position = {5, 0.3, 0}, .rotation = turned(0, 0, 1, M_PI / 2)});
    run(world, 120);
    assert_int_equal(moved_count(world), 0);
    assert_ok(tl_body_add_force(world, stack[4], &(tl_push){.vector.x = 1}));
    tl_world_step(world);
    assert_int_equal(moved_count(world), 5);
    assert_false(state_of(world, stack[0]).asleep);
    assert_true(state_of(world, apart).asleep);
    tl_world_destroy(world);
}

static void test_sleeper_that_is_struck_takes_the_blow_in_the_same_step(void **unused)
{
    (void)unused;
    tl_world *world = earth(0);
    tl_body_id sleeper = add(world, made_of(sphere(0.5F), 0, 1), (tl_body_def){.position.y = 0.5});
    tl_body_id cue = add(world, made_of(sphere(0.5F), 0, 1), (tl_body_def){.position = {-9, 0.5, 0}, .velocity.x = 4});
    run(world, 100);
    assert_true(state_of(world, sleeper).asleep);
    run(world, 50);
    assert_near3(state_of(world, sleeper).velocity, 4, 0, 0, 1e-3);
    assert_near3(state_of(world, cue).velocity, 0, 0, 0, 1e-3);
    tl_world_destroy(world);
}

static void test_body_that_rests_on_nothing_never_sleeps(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    add(world, box(9, 1, 9), (tl_body_def){.motion = TL_MOTION_STATIC, .position.y = -0.5});
    tl_body_id probe = add(world, sphere(0.5F), (tl_body_def){.position.y = 0.51, .velocity.x = 0.002F});
    run(world, 600);
    assert_near3(state_of(world, probe).position, 0.02, 0.51, 0, 1e-6);
    tl_world_destroy(world);
}

static void test_body_on_a_creeping_platform_never_sleeps(void **unused)
{
    (void)unused;
    tl_world *world = world_from(tl_world_def_default());
    add(world, box(9, 1, 9), (tl_body_def){.motion = TL_MOTION_KINEMATIC, .position.y = -0.5, .velocity.x = 0.002F});
    tl_body_id crate = add(world, box(1, 1, 1), (tl_body_def){.position.y = 0.5});
    run(world, 600);
    assert_near(state_of(world, crate).position.x, 0.02, 1e-3);
    tl_world_destroy(world);
}

static void test_weak_thrust_is_not_slept_through(void **unused)
{
    (void)unused;
    tl_world *world = earth(0);
    tl_thruster_def fan = {.direction.x = 1, .max_force = 1, .throttle = 1};
    tl_body_id puck = add(world, box(1, 0.2F, 1),
                          (tl_body_def){.position.y = 0.1, .mass = 200, .thrusters = &fan, .thruster_count = 1});
    run(world, 600);
    assert_near(state_of(world, puck).velocity.x, 0.05, 1e-4);
    tl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_stack_sleeps_as_one_and_a_push_wakes_it_alone),
        cmocka_unit_test(test_sleeper_that_is_struck_takes_the_blow_in_the_same_step),
        cmocka_unit_test(test_body_that_rests_on_nothing_never_sleeps),
        cmocka_unit_test(test_body_on_a_creeping_platform_never_sleeps),
        cmocka_unit_test(test_weak_thrust_is_not_slept_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
