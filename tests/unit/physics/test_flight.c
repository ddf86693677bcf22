#include "worlds.h"

static void test_thrown_body_follows_its_parabola_alone_or_in_the_solver(void **unused)
{
    (void)unused;
    /* A locked turn sends a body through the solver's substeps. */
    for (uint32_t locks = 0; locks <= TL_LOCK_TURN_X; locks += TL_LOCK_TURN_X) {
        tl_world *world = world_from(tl_world_def_default());
        tl_body_id stone = add(world, box(1, 2, 3), (tl_body_def){.velocity = {3, 12, -4}, .locks = locks});
        run(world, 120);
        assert_near3(state_of(world, stone).position, 6, 24 - 2 * G, -8, 5e-4);
        assert_near3(state_of(world, stone).velocity, 3, 12 - 2 * G, -4, 5e-4);
        tl_world_destroy(world);
    }
}

static void test_tumbling_keeps_momentum_and_energy(void **unused)
{
    (void)unused;
    uint64_t seed = 1;
    for (int trial = 0; trial < 20; trial++) {
        tl_world *world = empty_space();
        tl_shape_def shapes[] = {random_shape(&seed), random_shape(&seed)};
        shapes[1].position = random_vector(&seed, 1);
        tl_body_id body = add_shapes(world, shapes, 2, (tl_body_def){.angular_velocity = random_vector(&seed, 6)});
        tl_vec3 momentum = momenta_of(world, &body, 1).angular;
        double energy = total_energy(world);
        run(world, 3600);
        assert_near3(momenta_of(world, &body, 1).angular, momentum.x, momentum.y, momentum.z,
                     5e-4 * tl_length(momentum));
        assert_near(total_energy(world), energy, 2e-3 * energy);
        tl_world_destroy(world);
    }
}

static void test_symmetric_top_precesses_at_eulers_rate(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id top = add(world, box(2, 1, 2), (tl_body_def){.angular_velocity = {1, 5, 0}});
    run(world, 120);
    double angle = 2 * 5 * (8.0 - 5.0) / 5.0;
    tl_body_state end = state_of(world, top);
    assert_near3(tl_unrotate(end.rotation, end.angular_velocity), cos(angle), 5, -sin(angle), 1e-3);
    tl_world_destroy(world);
}

static void test_spin_of_several_turns_a_step_keeps_its_angle_and_its_sign(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id wheel = add(world, sphere(1), (tl_body_def){.angular_velocity.z = 1000});
    tl_quat last = TL_NO_ROTATION;
    for (int step = 1; step <= 30; step++) {
        tl_world_step(world);
        tl_quat now = state_of(world, wheel).rotation;
        assert_at_least(now.z * last.z + now.w * last.w, 0);
        assert_near3(tl_rotate(now, tl_along(0, 1)), cos(1000 * DT * step), sin(1000 * DT * step), 0, 1e-3);
        last = now;
    }
    tl_world_destroy(world);
}

static void test_damping_decays_exponentially_toward_the_terminal_speed(void **unused)
{
    (void)unused;
    tl_world *world = world_from(tl_world_def_default());
    tl_body_id body =
        add(world, sphere(1),
            (tl_body_def){.velocity.x = 10, .angular_velocity.y = 4, .linear_damping = 2, .angular_damping = 0.5F});
    run(world, 60);
    assert_near3(state_of(world, body).velocity, 10 * exp(-2), -G / 2 * (1 - exp(-2)), 0, 1e-4);
    assert_near3(state_of(world, body).angular_velocity, 0, 4 * exp(-0.5), 0, 1e-4);
    tl_world_destroy(world);
}

static void test_kinematic_body_ignores_gravity_and_blows(void **unused)
{
    (void)unused;
    tl_world *world = world_from(tl_world_def_default());
    tl_body_id ram = add(world, box(1, 40, 4), (tl_body_def){.motion = TL_MOTION_KINEMATIC, .velocity.x = 2});
    tl_body_id ball = add(world, made_of(sphere(0.5F), 0, 1), (tl_body_def){.position.x = 2, .mass = 1e6F});
    run(world, 60);
    assert_near3(state_of(world, ram).position, 2, 0, 0, 1e-5);
    assert_near(state_of(world, ball).velocity.x, 4, 1e-3);
    tl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_thrown_body_follows_its_parabola_alone_or_in_the_solver),
        cmocka_unit_test(test_tumbling_keeps_momentum_and_energy),
        cmocka_unit_test(test_symmetric_top_precesses_at_eulers_rate),
        cmocka_unit_test(test_spin_of_several_turns_a_step_keeps_its_angle_and_its_sign),
        cmocka_unit_test(test_damping_decays_exponentially_toward_the_terminal_speed),
        cmocka_unit_test(test_kinematic_body_ignores_gravity_and_blows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
