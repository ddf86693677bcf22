#include "worlds.h"

/* 2 by 1 by 4 m, flying along +z, with the left thruster at +x. */
static tl_body_id add_craft(tl_world *world, float left, float right, float drag, tl_body_def def)
{
    const tl_thruster_def thrusters[] = {
        {.position.x = 0.8F, .direction.z = 2, .max_force = 300, .drag = drag, .throttle = left},
        {.position.x = -0.8F, .direction.z = 1, .max_force = 300, .drag = drag, .throttle = right}};
    def.thrusters = thrusters;
    def.thruster_count = 2;
    return add(world, made_of(box(2, 1, 4), 0, 0), def);
}

static void test_equal_thrust_gives_no_spin(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id craft = add_craft(world, 1, 1, 0, (tl_body_def){.mass = 120});
    run(world, 120);
    assert_near3(state_of(world, craft).position, 0, 0, 10, 1e-4);
    assert_near3(state_of(world, craft).angular_velocity, 0, 0, 0, 0);
    tl_world_destroy(world);
}

static void test_more_thrust_on_the_right_turns_left(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id craft = add_craft(world, 1, 1, 0, (tl_body_def){.mass = 120});
    assert_ok(tl_body_set_throttle(world, craft, 0, 0.5F));
    run(world, 60);
    assert_near3(state_of(world, craft).angular_velocity, 0, 150 * 0.8 / 200, 0, 1e-5);
    tl_world_destroy(world);
}

static void test_any_drag_gives_the_top_speed_in_the_air_and_on_ice(void **unused)
{
    (void)unused;
    const float drags[] = {60, 3000, 1e6F};
    for (int i = 0; i < 6; i++) {
        tl_world *world = i % 2 ? earth(0) : empty_space();
        tl_body_id craft = add_craft(world, 1, 1, drags[i / 2], (tl_body_def){.mass = 20, .position.y = 0.5});
        double top = 300 / drags[i / 2];
        for (int step = 0; step < 180; step++) {
            tl_world_step(world);
            assert_at_most(state_of(world, craft).velocity.z, top * 1.002);
        }
        assert_near(state_of(world, craft).velocity.z, top, top * 0.002);
        tl_world_destroy(world);
    }
}

static void test_drag_at_a_point_damps_spin(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id craft = add_craft(world, 0, 0, 30, (tl_body_def){.mass = 120, .angular_velocity.y = 2});
    run(world, 120);
    assert_near3(state_of(world, craft).angular_velocity, 0, 2 * exp(-2 * 30 * 0.64 * 2 / 200), 0, 1e-3);
    tl_world_destroy(world);
}

static void test_local_force_turns_with_the_body(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id ball = add(world, sphere(1), (tl_body_def){.mass = 2, .angular_velocity.z = TL_PI});
    for (int step = 0; step < 60; step++) {
        assert_ok(tl_body_add_force(world, ball, &(tl_push){.vector.x = 2, .local = true}));
        tl_world_step(world);
    }
    run(world, 10);
    assert_near3(state_of(world, ball).velocity, 0, 2 / M_PI, 0, 5e-4);
    tl_world_destroy(world);
}

static void test_world_force_at_a_point_does_the_work_of_its_path(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id body = add(world, box(1, 2, 3), (tl_body_def){.mass = 5});
    tl_push pull = {.vector = {3, 1, -2}, .has_point = true, .point = {0.5F, 1, -1}};
    for (int step = 0; step < 180; step++) {
        assert_ok(tl_body_add_force(world, body, &pull));
        tl_world_step(world);
    }
    tl_body_state end = state_of(world, body);
    tl_vec3 path =
        tl_add(tl_offset((tl_point){0}, end.position), tl_sub(tl_rotate(end.rotation, pull.point), pull.point));
    assert_near(total_energy(world), tl_dot(path, pull.vector), 2e-3);
    tl_world_destroy(world);
}

static void test_locked_body_turns_with_its_moment_about_the_free_axis(void **unused)
{
    (void)unused;
    tl_world *world = world_from(tl_world_def_default());
    tl_body_id plank = add(world, box(1, 2, 3),
                           (tl_body_def){.mass = 12,
                                         .rotation = turned(1, 0, 0, M_PI / 4),
                                         .locks = TL_LOCK_Y | TL_LOCK_Z | TL_LOCK_TURN_X | TL_LOCK_TURN_Y});
    tl_push blow = {.vector = {15, 7, 0}, .has_point = true};
    assert_ok(tl_body_local_point(world, plank, (tl_point){0, -1, 0}, &blow.point));
    assert_ok(tl_body_apply_impulse(world, plank, &blow));
    run(world, 60);
    assert_near3(state_of(world, plank).position, 1.25, 0, 0, 1e-5);
    assert_near3(state_of(world, plank).angular_velocity, 0, 0, 15 / ((10 + 5) / 2.0), 1e-4);
    tl_world_destroy(world);
}

static void test_bad_commands_change_nothing(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id craft = add_craft(world, 0, 0, 0, (tl_body_def){0});
    tl_body_id rock = add(world, sphere(1), (tl_body_def){.motion = TL_MOTION_STATIC, .position.x = 9});
    uint64_t before = tl_world_hash(world);
    assert_int_equal(tl_body_set_throttle(world, craft, 2, 1), TL_NOT_FOUND);
    assert_int_equal(tl_body_set_throttle(world, craft, 0, NAN), TL_INVALID);
    assert_int_equal(tl_body_add_force(world, craft, &(tl_push){.vector.x = INFINITY}), TL_INVALID);
    assert_int_equal(tl_body_apply_impulse(world, rock, &(tl_push){.vector.x = 1}), TL_NOT_DYNAMIC);
    assert_int_equal(tl_world_hash(world), before);
    tl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_equal_thrust_gives_no_spin),
        cmocka_unit_test(test_more_thrust_on_the_right_turns_left),
        cmocka_unit_test(test_any_drag_gives_the_top_speed_in_the_air_and_on_ice),
        cmocka_unit_test(test_drag_at_a_point_damps_spin),
        cmocka_unit_test(test_local_force_turns_with_the_body),
        cmocka_unit_test(test_world_force_at_a_point_does_the_work_of_its_path),
        cmocka_unit_test(test_locked_body_turns_with_its_moment_about_the_free_axis),
        cmocka_unit_test(test_bad_commands_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
