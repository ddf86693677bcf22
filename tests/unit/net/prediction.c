#include <stdlib.h>
#include <string.h>

#include "match.h"
#include "pose.h"
#include "room/views.h"

#define FAR ((weather){.delay = 0.05})
#define FAR_AND_LOSSY ((weather){.loss = 0.05, .delay = 0.045, .jitter = 0.01})

/* Off center, with drag, fuel and a gimbal, so that it tumbles and grows lighter. */
#define CRAFT                                                                                                  \
    "{name: craft, position: [0, 0.5, 0], mass: 10, fuel: 5, shapes: [{box: {size: [1, 1, 2]}}], thrusters: [" \
    "{name: main, position: [0.02, 0, 0], direction: [0, 1, 0], max_force: 300, drag: 2, fuel_rate: 0.05,"     \
    " gimbal: 0.5}, {name: side, direction: [1, 0, 0], max_force: 150, min_throttle: -1}]}"
#define SEATED "seats: [{name: pilot, body: craft}]\n"
#define IN_SPACE SEATED "gravity: [0, 0, 0]\nbodies:\n- " CRAFT "\n"

enum { CRAFT_ID = 1, MAX_TICKS = 4096 };

typedef struct flight {
    match *game;
    tl_client *client;
    double foreseen[MAX_TICKS][3];   /* As first predicted, by tick. */
    uint64_t foreseen_at[MAX_TICKS]; /* The mirror's tick then, or 0. */
    double errors[MAX_TICKS];        /* Below 0 where there was no prediction. */
    tl_client_body drawn;
    tl_client_source source;
    double longest_stride; /* Of the drawn body in one frame. */
} flight;

static uint64_t tick_of(const flight *run)
{
    return tl_room_tick(run->game->room);
}

static void draw_frame(flight *run)
{
    tl_connection_send(run->client, run->game->now);
    tl_connection_begin_frame(run->client, run->game->now);
    tl_client_body before = run->drawn, body;
    run->source = tl_client_draw_body(run->client, CRAFT_ID, &run->drawn);
    run->longest_stride = fmax(run->longest_stride, tl_separation(before.position, run->drawn.position));
    if (tl_client_predicted_body(run->client, CRAFT_ID, &body) && !run->foreseen_at[body.tick]) {
        run->foreseen_at[body.tick] = tl_client_tick(run->client);
        memcpy(run->foreseen[body.tick], body.position, sizeof body.position);
    }
}

/* Returns the largest error of these ticks. */
static double fly(flight *run, int ticks)
{
    double worst = 0;
    for (int i = 0; i < ticks; i++) {
        draw_frame(run);
        match_run(run->game, 1);
        uint64_t tick = tick_of(run);
        tl_point at = true_state(run->game, CRAFT_ID).position;
        run->errors[tick] =
            run->foreseen_at[tick] ? tl_separation(run->foreseen[tick], (double[]){at.x, at.y, at.z}) : -1;
        worst = fmax(worst, run->errors[tick]);
    }
    return worst;
}

/* It has flown until its clock has settled. */
static flight *take_off(const char *scene, weather conditions, uint64_t seed)
{
    flight *run = tl_allocate(1, sizeof *run);
    run->game = match_start(scene, seed);
    run->client =
        match_join_with(run->game, conditions, (tl_client_options){.interpolate = true, .predict = true})->client;
    fly(run, 240);
    run->longest_stride = 0;
    return run;
}

static void land(flight *run)
{
    match_end(run->game);
    free(run);
}

static void throttle(flight *run, const char *thruster, double value, uint32_t ticks)
{
    assert_true(tl_client_set_throttles(run->client, "craft", &(tl_client_throttle){thruster, value}, 1, ticks));
}

static float true_throttle(flight *run)
{
    Tl__OwnBody *body;
    Tl__OwnState own = {.bodies = &body};
    assert_true(tl_room_report_own(run->game->room, CRAFT_ID, 1, &run->game->pool, &own));
    return body->throttles[0];
}

/* An input was late if the server stepped with another throttle than the one stamped for that step. */
static void test_free_flight_is_within_a_millimeter_while_inputs_come_in_time(void **state)
{
    (void)state;
    enum { TICKS = 1800, LOOK_BACK = 4 }; /* The own state may be older than the mirror, by those that were lost. */
    int judged = 0, runs = 0;
    double worst = 0;
    for (uint64_t seed = 1; seed <= 5; seed++, runs++) {
        flight *run = take_off(IN_SPACE, FAR_AND_LOSSY, seed);
        float wanted[MAX_TICKS] = {0};
        uint64_t last_late = 0;
        for (int i = 0; i < TICKS; i++) {
            float value = (float)random_between(&run->game->seed, 0, 1);
            throttle(run, "main", value, 0);
            for (uint64_t t = tl_clock_stamp(&run->client->clock, run->game->now), n = 0; n < 8; n++)
                wanted[t + n] = value;
            fly(run, 1);
            uint64_t tick = tick_of(run);
            last_late = true_throttle(run) == wanted[tick - 1] ? last_late : tick;
            if (run->errors[tick] >= 0 && last_late + LOOK_BACK < run->foreseen_at[tick]) {
                worst = fmax(worst, run->errors[tick]);
                judged++;
            }
        }
        land(run);
    }
    print_message("%d of %d ticks had their inputs in time, and the largest error was %.2g m\n", judged, runs * TICKS,
                  worst);
    assert_at_most(worst, 1e-3);
    assert_true(judged > 0.9 * runs * TICKS);
}

static void test_every_control_is_foreseen(void **state)
{
    (void)state;
    flight *run = take_off(IN_SPACE, FAR, 1);
    tl_client_push push = {.vector = {0, 0, 90}, .has_point = true, .local_point = true, .point = {0.3, 0, 0}};
    throttle(run, "main", 1, 25);
    throttle(run, "side", -1, 3);
    assert_true(tl_client_set_gimbals(run->client, "craft", &(tl_client_gimbal){"main", {0.2, 1, 0}}, 1, 17));
    assert_true(tl_client_add_force(run->client, "craft", &push, 30));
    assert_at_most(fly(run, 22), 1e-4);
    throttle(run, "main", 0.5, 0); /* It outlasts the hold that it replaces. */
    assert_true(tl_client_apply_impulse(run->client, "craft", &push));
    assert_at_most(fly(run, 40), 1e-4);
    assert_true(tl_client_release(run->client));
    assert_at_most(fly(run, 40), 1e-4);
    assert_int_equal(run->source, TL_CLIENT_PREDICTED);
    land(run);
}

static void test_control_shows_before_the_server_has_it(void **state)
{
    (void)state;
    flight *run = take_off(IN_SPACE, FAR, 1);
    throttle(run, "side", 1, 0);
    fly(run, 3);
    assert_true(run->drawn.velocity[0] > 0.1);
    assert_near(true_state(run->game, CRAFT_ID).velocity.x, 0, 0);
    land(run);
}

static void test_prediction_converges_after_a_collision(void **state)
{
    (void)state;
    flight *run = take_off(IN_SPACE "- {name: missile, position: [100, 0.7, 0.3], velocity: [-20, 0, 0], mass: 5,"
                                    " shapes: [{sphere: {radius: 0.3}, restitution: 0.5}]}\n",
                           FAR_AND_LOSSY, 2);
    while (true_state(run->game, CRAFT_ID).velocity.x == 0)
        fly(run, 1);
    fly(run, 20);
    assert_at_most(fly(run, 120), 1e-3);
    land(run);
}

static void test_unforeseen_push_is_drawn_smoothly_and_reported(void **state)
{
    (void)state;
    flight *run = take_off(IN_SPACE "timeline: [{tick: 300, impulse: {body: craft, world: [45, 0, 0]}}]\n", FAR, 1);
    double missed = fly(run, 330 - (int)tick_of(run));
    assert_near(missed, 0.37, 0.1);                           /* 3 m/s, for a round trip and a tick or two. */
    assert_at_most(run->longest_stride, 0.05 + 0.4 * missed); /* Its own speed, and a share of the correction. */
    assert_near(tl_connection_statistics(run->client, run->game->now).peak_prediction_error, missed, 1e-6);
    assert_at_most(fly(run, 10), 1e-4);
    assert_at_most(tl_connection_statistics(run->client, run->game->now).prediction_error, 1e-4);
    tl_client_body raw;
    assert_true(tl_client_predicted_body(run->client, CRAFT_ID, &raw));
    assert_near(run->drawn.position[0], raw.position[0] - 0.025, 0.026); /* Within the last tick's 5 cm. */
    land(run);
}

static void test_respawn_is_not_swept_across(void **state)
{
    (void)state;
    flight *run = take_off(IN_SPACE, FAR, 1);
    assert_true(tl_client_set(run->client, "craft", "{position: [30, 0.5, 0], mass: 40}"));
    for (int i = 0; i < 30; i++) {
        fly(run, 1);
        assert_near(fabs(run->drawn.position[0] - 15), 15, 1e-6);
    }
    assert_near(run->drawn.position[0], 30, 1e-6);
    throttle(run, "side", 1, 0);
    assert_at_most(fly(run, 30), 1e-4);
    land(run);
}

static void test_craft_is_foreseen_on_the_ground_and_against_a_wall(void **state)
{
    (void)state;
    const char *grounds[] = {
        "position: [0, -1, 0], shapes: [{box: {size: [80, 2, 80]}}]",
        "position: [-20, 0, -20], shapes: [{heightfield: {columns: 2, rows: 2, spacing: 40, heights: [0, 0, 0, 0]}}]",
    };
    for (size_t i = 0; i < 2; i++) {
        char scene[1024];
        snprintf(scene, sizeof scene,
                 SEATED "bodies:\n- " CRAFT "\n- {motion: static, %s}\n"
                        "- {motion: static, position: [6, 0, 0], shapes: [{box: {size: [1, 9, 9]}}]}\n",
                 grounds[i]);
        flight *run = take_off(scene, FAR, 1);
        assert_at_most(fly(run, 30), 1e-6);
        assert_true(run->drawn.asleep);
        throttle(run, "side", 1, 0);
        double worst = fly(run, 180);
        print_message("sliding into a wall, the largest error was %.2g m\n", worst);
        assert_at_most(worst, 0.01);
        assert_near(run->drawn.position[0], 5, 0.02);
        assert_int_equal(run->game->guests[0].counts[TL_CLIENT_GEOMETRY], 0);
        land(run);
    }
}

static void test_potentials_and_pauses_are_foreseen(void **state)
{
    (void)state;
    flight *run =
        take_off(IN_SPACE "- {name: moon, position: [60, 0, 0], velocity: [0, 0, 3], mass: 1e6,"
                          " shapes: [{sphere: {radius: 1}}]}\n"
                          "parameters: {k: 9}\n"
                          "potentials: [{expression: k * sin(3 * t) * y}, {point_mass: {body: moon, gm: 2000}}]\n",
                 FAR, 1);
    assert_at_most(fly(run, 60), 1e-4);
    match_request(run->game, "pause: {room: main}");
    fly(run, 45);
    run->longest_stride = 0;
    assert_at_most(fly(run, 20), 1e-6);
    assert_at_most(run->longest_stride, 1e-4);
    match_request(run->game, "resume: {room: main}");
    fly(run, 20);
    assert_at_most(fly(run, 60), 1e-4);
    land(run);
}

static void test_body_is_predicted_while_it_is_held(void **state)
{
    (void)state;
    flight *run = take_off("gravity: [0, 0, 0]\nbodies:\n- " CRAFT "\n", FAR_AND_LOSSY, 3);
    assert_int_equal(run->source, TL_CLIENT_INTERPOLATED);
    assert_true(tl_client_take(run->client, "craft"));
    fly(run, 20);
    assert_int_equal(run->source, TL_CLIENT_PREDICTED);
    assert_true(tl_client_release(run->client));
    fly(run, 20);
    assert_int_equal(run->source, TL_CLIENT_INTERPOLATED);
    land(run);
}

static void test_joined_bodies_are_predicted_together(void **state)
{
    (void)state;
    flight *run = take_off(
        SEATED "bodies:\n- " CRAFT "\n"
               "- {name: load, position: [0, -1.5, 0], mass: 4, shapes: [{sphere: {radius: 0.3}}]}\n"
               "- {name: mast, motion: static, position: [0, 30, 0], shapes: [{sphere: {radius: 0.3}}]}\n"
               "joints: [{a: craft, b: load, ball: {at: [0, 0, 0]}}, {a: mast, b: craft, ball: {at: [0, 3, 0]}}]\n",
        FAR, 1);
    throttle(run, "side", 1, 20);
    double worst = fly(run, 180);
    print_message("swinging a load, the largest error was %.2g m\n", worst);
    assert_at_most(worst, 0.005);
    tl_client_body load;
    assert_int_equal(tl_client_draw_body(run->client, 2, &load), TL_CLIENT_PREDICTED);
    land(run);
}

static void test_body_in_a_mechanism_is_interpolated(void **state)
{
    (void)state;
    flight *run = take_off(
        SEATED "bodies: [{name: craft, mass: 1, shapes: [{sphere: {radius: 1}}]}]\n"
               "mechanisms: [{name: rail, coordinates: [{name: s}], bodies: [{body: craft, position: [s, 0, 0]}]}]\n",
        FAR, 1);
    assert_int_equal(run->source, TL_CLIENT_INTERPOLATED);
    land(run);
}

static void test_prediction_starts_over_with_the_room(void **state)
{
    (void)state;
    flight *run = take_off(IN_SPACE, FAR_AND_LOSSY, 4);
    throttle(run, "side", 1, 0);
    fly(run, 60);
    match_request(run->game, "reset: {room: main}");
    fly(run, 60);
    assert_int_equal(run->source, TL_CLIENT_PREDICTED);
    assert_near(run->drawn.position[0], 0, 1e-9);
    land(run);
}

static void test_own_states_keep_within_a_small_budget(void **state)
{
    (void)state;
    flight *run = take_off(IN_SPACE "replication: {budget: 3000}\n", FAR, 1);
    size_t before = run->game->guests[0].down.bytes_sent;
    for (int i = 0; i < 20; i++) {
        throttle(run, "side", i % 2 ? 1 : -1, 0);
        assert_at_most(fly(run, 30), 1e-4);
        assert_int_equal(run->source, TL_CLIENT_PREDICTED);
    }
    assert_at_most(run->game->guests[0].down.bytes_sent - before, 3000 * 10);
    land(run);
}

static void test_unsound_own_state_is_not_drawn(void **state)
{
    (void)state;
    flight *run = take_off(IN_SPACE, FAR, 1);
    run->game->guests[0].down.cut = true;
    for (int fault = 0; fault < 7; fault++) {
        Tl__OwnBody *body;
        Tl__OwnState own = TL__OWN_STATE__INIT;
        own.bodies = &body;
        assert_true(tl_room_report_own(run->game->room, CRAFT_ID, 1, &run->game->pool, &own));
        body->position[0] = fault == 0 ? NAN : 0;
        body->motion[3] = fault == 1 ? 0 : 1;
        body->motion[4] = fault == 2 ? INFINITY : 0;
        body->throttles[0] = fault == 3 ? NAN : 0;
        body->fuel = fault == 4 ? -1 : 1;
        body->n_throttles -= fault == 5;
        body->n_motion -= fault == 6;
        tl_predictor_take_state(run->client->predictor, &own, tick_of(run));
        fly(run, 1);
        assert_int_equal(run->source, TL_CLIENT_INTERPOLATED);
    }
    run->game->guests[0].down.cut = false;
    fly(run, 10);
    assert_int_equal(run->source, TL_CLIENT_PREDICTED);
    land(run);
}

static void test_stamps_never_go_backward(void **state)
{
    (void)state;
    flight *run = take_off(IN_SPACE, STORM, 5);
    uint64_t last = 0;
    for (int i = 0; i < 600; i++) {
        if (i == 200)
            run->game->guests[0].up.weather = run->game->guests[0].down.weather = CLEAR;
        fly(run, 1);
        uint64_t stamp = tl_clock_stamp(&run->client->clock, run->game->now);
        assert_true(stamp >= last);
        last = stamp;
    }
    assert_at_most(last - tick_of(run), 4);
    land(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_free_flight_is_within_a_millimeter_while_inputs_come_in_time),
        cmocka_unit_test(test_every_control_is_foreseen),
        cmocka_unit_test(test_control_shows_before_the_server_has_it),
        cmocka_unit_test(test_prediction_converges_after_a_collision),
        cmocka_unit_test(test_unforeseen_push_is_drawn_smoothly_and_reported),
        cmocka_unit_test(test_respawn_is_not_swept_across),
        cmocka_unit_test(test_craft_is_foreseen_on_the_ground_and_against_a_wall),
        cmocka_unit_test(test_potentials_and_pauses_are_foreseen),
        cmocka_unit_test(test_body_is_predicted_while_it_is_held),
        cmocka_unit_test(test_joined_bodies_are_predicted_together),
        cmocka_unit_test(test_body_in_a_mechanism_is_interpolated),
        cmocka_unit_test(test_prediction_starts_over_with_the_room),
        cmocka_unit_test(test_own_states_keep_within_a_small_budget),
        cmocka_unit_test(test_unsound_own_state_is_not_drawn),
        cmocka_unit_test(test_stamps_never_go_backward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
