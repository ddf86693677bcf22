/* The shipped scenes with mechanisms and potentials do what their comments say. */
#include "fixture.h"

static const Tl__State *now(fixture *test)
{
    return tl_state_line_finish(&test->line, test->room);
}

static Tl__CoordinateState coordinate(fixture *test, size_t index)
{
    return *now(test)->mechanisms[0]->coordinates[index];
}

static void test_pendulum_has_the_period_of_a_wide_swing(void **state)
{
    fixture *test = open_scene(state, "pendulum");
    /* 4 sqrt(R / g) K(sin 45 degrees), where K is the complete elliptic integral of the first kind. */
    double period = 4 * sqrt(1 / 9.81) * 1.8540746773;
    double before = coordinate(test, 0).value;
    int crossings = 0;
    for (uint64_t tick = 1; tick <= 3600; tick++) {
        run_to(test, tick);
        double angle = coordinate(test, 0).value;
        if (angle * before < 0)
            assert_near(((double)tick - angle / (angle - before)) / 60, period * (0.25 + 0.5 * crossings), 1e-3);
        crossings += angle * before < 0;
        before = angle;
    }
    assert_int_equal(crossings, 51);
}

/* Returns the lower arm's angle after 20 s. */
static double swing_double_pendulum(void **state, const char *start)
{
    fixture *test = open_scene_with(state, "double-pendulum", (tl_overrides){&(tl_override){"start", 5, start}, 1});
    double energy = now(test)->energy->total;
    for (uint64_t tick = 1; tick <= 1200; tick++) {
        run_to(test, tick);
        assert_near(now(test)->energy->total, energy, 0.005 * energy);
    }
    return coordinate(test, 1).value;
}

static void test_double_pendulum_is_chaotic_and_keeps_its_energy(void **state)
{
    double angle = swing_double_pendulum(state, "2");
    tear_down(state);
    set_up(state);
    assert_at_least(fabs(swing_double_pendulum(state, "2.001") - angle), 1);
}

static void drive_cart(fixture *test, double throttle)
{
    char yaml[128];
    (void)snprintf(yaml, sizeof yaml, "throttle: {body: cart, thruster: drive, value: %g}", throttle);
    drive(test, 1, yaml);
}

static void test_cart_pole_stands_tips_and_is_caught(void **state)
{
    fixture *test = open_scene(state, "cart-pole");
    run_to(test, 120);
    assert_near(coordinate(test, 1).value, 0, 1e-9);

    drive_cart(test, -0.5);
    run_to(test, 132);
    assert_at_most(coordinate(test, 0).value, -0.05);
    assert_at_least(coordinate(test, 1).value, 0.1);

    for (int tick = 0; tick < 900; tick++) {
        Tl__CoordinateState s = coordinate(test, 0);
        Tl__CoordinateState lean = coordinate(test, 1);
        drive_cart(test, fmax(-1, fmin(1, 4 * lean.value + 0.8 * lean.rate + 0.1 * s.value + 0.23 * s.rate)));
    }
    assert_near(coordinate(test, 0).value, 0, 0.01);
    assert_near(coordinate(test, 1).value, 0, 0.001);
}

static void test_cart_pole_halts_at_its_stops(void **state)
{
    fixture *test = open_scene(state, "cart-pole");
    drive_cart(test, 1);
    assert_near(run_to(test, 300).position.x, 2.4, 0.01);
    drive_cart(test, -1);
    assert_near(run_to(test, 600).position.x, -2.4, 0.01);
}

static void test_orbits_close_together(void **state)
{
    fixture *test = open_scene(state, "orbit");
    tl_body_state moon = run_to(test, 600);
    assert_near(moon.position.x, -50, 0.02);
    assert_near(body(test, 2).position.x, -75, 0.02);

    moon = run_to(test, 1200);
    tl_body_state probe = body(test, 2);
    assert_near(hypot(moon.position.x - 50, moon.position.y), 0, 0.02);
    assert_near(hypot(probe.position.x - 25, probe.position.y), 0, 0.2);
}

static void test_sled_jumps_off_a_dune_and_lands_again(void **state)
{
    fixture *test = open_scene(state, "landscape");
    drive(test, 1, "throttle: {body: sled, thruster: left, value: 1}");
    drive(test, 1, "throttle: {body: sled, thruster: right, value: 1}");
    bool flew = false;
    bool landed = false;
    for (uint64_t tick = 10; tick <= 600; tick++) {
        run_to(test, tick);
        const Tl__RideState *ride = now(test)->bodies[1]->ride;
        assert_true(ride->on_ground || ride->ground_force[1] == 0);
        landed |= flew && ride->on_ground;
        flew |= !ride->on_ground;
    }
    assert_true(landed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_pendulum_has_the_period_of_a_wide_swing, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_double_pendulum_is_chaotic_and_keeps_its_energy, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_cart_pole_stands_tips_and_is_caught, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_cart_pole_halts_at_its_stops, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_orbits_close_together, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_sled_jumps_off_a_dune_and_lands_again, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
