/* Each shipped scene does what its comments say. */
#include <stdio.h>

#include "import/scene_file.h"
#include "room/room.h"
#include "scene_text.h"

typedef struct fixture {
    tl_scene_file file;
    tl_room *room;
} fixture;

static int set_up(void **state)
{
    static fixture test;
    test = (fixture){0};
    *state = &test;
    return 0;
}

static int tear_down(void **state)
{
    fixture *test = *state;
    tl_room_destroy(test->room);
    tl_scene_file_close(&test->file);
    return 0;
}

static fixture *open_scene(void **state, const char *name)
{
    fixture *test = *state;
    tl_located_error located;
    if (!tl_scene_file_open(&test->file, name, SCENES, &located))
        fail_msg("%s", located.text);
    tl_error error;
    test->room = tl_room_create(test->file.scene, &(tl_room_options){0}, &error);
    assert_non_null(test->room);
    return test;
}

static tl_body_state body(const fixture *test, uint32_t id)
{
    tl_body_state state;
    assert_true(tl_room_body_state(test->room, id, &state));
    return state;
}

/* Returns the first body's state. */
static tl_body_state run_to(fixture *test, uint64_t tick)
{
    while (tl_room_tick(test->room) < tick)
        tl_room_step(test->room, NULL, 0, NULL, NULL);
    return body(test, 1);
}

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_helicopter_flies_straight_up_to_its_top_speed, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_helicopter_turns_left_on_more_right_thrust, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_pong_ball_keeps_its_angle, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_cliff_car_falls_on_a_parabola_and_lands, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_arena_scatters_crates_and_comes_to_rest, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
