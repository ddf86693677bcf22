/* Each shipped scene does what its comments say. */
#include "fixture.h"

static void set_throttles(fixture *test, double left, double right)
{
    tl_room_input inputs[2] = {0};
    for (int i = 0; i < 2; i++) {
        char yaml[128];
        (void)snprintf(yaml, sizeof yaml, "throttle: {body: heli, thruster: %s, value: %g}", i ? "right" : "left",
                       i ? right : left);
        inputs[i].command = command_from(&test->file.pool, yaml);
    }
    tl_room_step(test->room, inputs, 2, NULL, NULL);
}

static void test_helicopter_flies_straight_up_to_its_top_speed(void **state)
{
    fixture *test = open_scene(state, "helicopter");
    set_throttles(test, 1, 1);
    assert_near(run_to(test, 120).velocity.z, 20 * (1 - exp(-1)), 0.05);
    tl_body_state heli = run_to(test, 1800);
    assert_near(heli.velocity.z, 20, 0.05);
    assert_near(heli.position.x, 0, 1e-3);
    assert_near(heli.position.y, 5, 1e-3);
}

static void test_helicopter_turns_left_on_more_right_thrust(void **state)
{
    fixture *test = open_scene(state, "helicopter");
    set_throttles(test, 0.9, 1);
    assert_at_least(run_to(test, 120).position.x, 0.5);
    /* The spin at which the drags' torque, 2 K a^2 w, matches that of the thrusts, 0.1 N a. */
    assert_near(run_to(test, 900).angular_velocity.y, 0.1 * 600 / (2 * 30 * 1.5), 0.01);
}

static void test_pong_ball_keeps_its_angle(void **state)
{
    fixture *test = open_scene(state, "pong");
    int bounces = 0;
    tl_vec3 before = body(test, 1).velocity;
    for (uint64_t tick = 1; tick <= 3600; tick++) {
        tl_body_state ball = run_to(test, tick);
        assert_near(fabsf(ball.velocity.x), 7.31, 0.01);
        assert_near(fabsf(ball.velocity.y), 4.945, 0.01);
        assert_at_most(fabs(ball.position.x), 8.6);
        assert_near(ball.position.z, 0, 0);
        bounces += ball.velocity.x * before.x < 0 || ball.velocity.y * before.y < 0;
        before = ball.velocity;
    }
    assert_at_least(bounces, 50);
}

static void test_cliff_car_falls_on_a_parabola_and_lands(void **state)
{
    fixture *test = open_scene(state, "cliff");
    assert_near(run_to(test, 110).position.y, 0.5, 0.01);
    tl_body_state clear = run_to(test, 130);
    assert_near(clear.velocity.x, 20, 0.01);
    for (uint64_t tick = 160; tick <= 280; tick += 30) {
        tl_point car = run_to(test, tick).position;
        double t = (double)(tick - 130) / 60;
        assert_near(car.x, clear.position.x + clear.velocity.x * t, 0.002);
        assert_near(car.y, clear.position.y + clear.velocity.y * t - 9.81 * t * t / 2, 0.002);
    }
    assert_near(run_to(test, 1200).position.y, -44, 1.1);
}

static void test_arena_scatters_crates_and_comes_to_rest(void **state)
{
    fixture *test = open_scene(state, "arena");
    assert_int_equal(tl_room_last_body_id(test->room), 1 + 16 + 60);
    run_to(test, 1800);
    int fallen = 0;
    for (uint32_t id = 2; id <= tl_room_last_body_id(test->room); id++) {
        tl_body_state now = body(test, id);
        assert_true(now.asleep);
        assert_at_most(fmax(fabs(now.position.x), fabs(now.position.z)), 30);
        fallen += now.position.y < tl_room_body_description(test->room, id)->position[1] - 0.5;
    }
    assert_at_least(fallen, 10);
}

static const Tl__BodyState *named(fixture *test, const char *name)
{
    const Tl__State *now = tl_state_line_finish(&test->line, test->room);
    size_t i = 0;
    while (i + 1 < now->n_bodies && strcmp(now->bodies[i]->name, name) != 0)
        i++;
    assert_string_equal(now->bodies[i]->name, name);
    return now->bodies[i];
}

static const Tl__JointState *joint(fixture *test, const char *name)
{
    const Tl__State *now = tl_state_line_finish(&test->line, test->room);
    size_t i = 0;
    while (i + 1 < now->n_joints && strcmp(now->joints[i]->name, name) != 0)
        i++;
    assert_string_equal(now->joints[i]->name, name);
    return now->joints[i];
}

static void test_rocket_leans_lands_softly_and_can_take_off(void **state)
{
    fixture *test = open_scene(state, "rocket");
    assert_near(2 * asinf(run_to(test, 300).rotation.z), 0.15, 0.005);
    assert_near(run_to(test, 840).velocity.y, 0, 0.5);
    assert_int_equal(test->line.event_count, 0);
    tl_body_state landed = run_to(test, 1200);
    assert_true(landed.asleep);
    assert_near(landed.position.x, 0, 0.3);
    assert_string_equal(test->line.events[0]->b, "pad");
    assert_near(named(test, "lander")->fuel, 200 - 0.6 * 14, 0.01);
    assert_near(named(test, "lander")->rays->items[0]->distance, 0.6, 0.01);

    drive(test, 1, "throttle: {body: lander, thruster: main, value: 1}");
    /* The rocket equation, less 3 s of gravity. */
    assert_near(run_to(test, 1380).velocity.y, 3000 * log(791.6 / 788.6) - 3 * 1.62, 0.05);
}

static void test_track_craft_hover_and_red_laps_without_touching(void **state)
{
    fixture *test = open_scene(state, "track");
    double turned = 0;
    const double *before = named(test, "red")->position;
    for (uint64_t tick = 60; tick <= 3600; tick += 60) {
        run_to(test, tick);
        const double *now = named(test, "red")->position;
        turned += remainder(atan2(now[0], now[2]) - atan2(before[0], before[2]), 2 * M_PI);
        before = now;
    }
    assert_at_least(turned, 2 * 2 * M_PI);
    assert_int_equal(test->line.event_count, 0);
    assert_near(named(test, "blue")->position[1], 1, 0.005);

    drive(test, 1, "throttle: {body: blue, thruster: right, value: 1}");
    run_to(test, 3720);
    assert_at_least(named(test, "blue")->position[0], 0.3);
}

static void test_hills_round_things_roll_to_the_valleys_floor(void **state)
{
    fixture *test = open_scene(state, "hills");
    run_to(test, 3600);
    for (uint32_t id = 2; id <= tl_room_last_body_id(test->room); id++) {
        const Tl__Body *described = tl_room_body_description(test->room, id);
        tl_body_state now = body(test, id);
        assert_at_least(now.position.y, 0.35);
        assert_true(now.asleep);
        if (described->shapes[0]->kind_case != TL__SHAPE__KIND_HULL)
            assert_at_most(hypot(now.position.x, now.position.z), 6);
    }
    double before = named(test, "boulder")->position[0];
    drive(test, 1, "force: {body: boulder, world: [2000, 0, 0], ticks: 180}");
    run_to(test, 3780);
    assert_at_least(named(test, "boulder")->position[0], before + 5);
}

static void test_crane_reaches_its_stops_and_breaks_its_shackle(void **state)
{
    fixture *test = open_scene(state, "crane");
    run_to(test, 1500);
    assert_near(joint(test, "west.rail")->coordinate, 5, 0.01);
    assert_near(joint(test, "west.pivot")->coordinate, 1, 0.01);
    assert_near(joint(test, "east.cable")->coordinate, 5.6, 0.005);
    assert_near(joint(test, "east.shackle")->force[1], 300 * 9.81, 30);
    assert_near(joint(test, "east.bolts")->force[1], 1000 * 9.81, 100);
    assert_int_equal(test->line.event_count, 0);

    run_to(test, 1800);
    assert_true(joint(test, "west.shackle")->broken);
    assert_near(named(test, "west.load")->position[1], 0.6, 0.01);
    drive(test, 1, "throttle: {body: east.trolley, thruster: drive, value: -1}");
    run_to(test, 2400);
    assert_near(joint(test, "east.rail")->coordinate, -2, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_helicopter_flies_straight_up_to_its_top_speed, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_helicopter_turns_left_on_more_right_thrust, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_pong_ball_keeps_its_angle, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_cliff_car_falls_on_a_parabola_and_lands, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_arena_scatters_crates_and_comes_to_rest, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_rocket_leans_lands_softly_and_can_take_off, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_track_craft_hover_and_red_laps_without_touching, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_hills_round_things_roll_to_the_valleys_floor, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_crane_reaches_its_stops_and_breaks_its_shackle, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
