#include "match.h"
#include "room/game.h"

#define FAR_AND_LOSSY ((weather){.loss = 0.05, .delay = 0.045, .jitter = 0.01})

/* Body 1 is at x = 6 t. */
#define CRUISER                                                                                                 \
    "gravity: [0, 0, 0]\nbodies:\n- {name: cruiser, velocity: [6, 0, 0], angular_velocity: [0, 2, 0], shapes: " \
    "[{sphere: {radius: 1}}]}\n"

static guest *watch(match *game, weather conditions)
{
    return match_join_with(game, conditions, (tl_client_options){.interpolate = true});
}

static tl_client_body next_frame(match *game, const guest *viewer, uint32_t id)
{
    match_run(game, 1);
    tl_connection_begin_frame(viewer->client, game->now);
    tl_client_body body;
    assert_int_equal(tl_client_draw_body(viewer->client, id, &body), TL_CLIENT_INTERPOLATED);
    return body;
}

/* The share of frames in which the cruiser moved at its speed, give or take a tenth and the rounding. */
static double steady_share(match *game, const guest *viewer, int frames)
{
    int steady = 0;
    double x = next_frame(game, viewer, 1).position[0];
    for (int i = 0; i < frames; i++) {
        double stride = next_frame(game, viewer, 1).position[0] - x;
        assert_true(stride >= 0);
        steady += fabs(stride - 0.1) <= 0.012;
        x += stride;
    }
    return (double)steady / frames;
}

static void test_steady_course_never_steps_backward(void **state)
{
    (void)state;
    const char *scenes[] = {CRUISER, CRUISER "replication: {rate: 20}\n"};
    for (uint64_t seed = 0; seed < 8; seed++) {
        match *game = match_start(scenes[seed % 2], seed);
        guest *viewer = watch(game, seed < 6 ? FAR_AND_LOSSY : STORM);
        steady_share(game, viewer, 180);
        double share = steady_share(game, viewer, 1800);
        print_message("%.1f%% of frames steady, %.0f ms behind\n", 100 * share,
                      1e3 * tl_connection_statistics(viewer->client, game->now).interpolation_delay);
        assert_true(share > (seed < 6 ? 0.98 : 0.95));
        match_end(game);
    }
}

static void test_body_is_drawn_where_it_was_at_the_view_tick(void **state)
{
    (void)state;
    match *game = match_start(CRUISER "replication: {rate: 20}\nhistory: 1\n", 1);
    guest *viewer = watch(game, FAR_AND_LOSSY);
    steady_share(game, viewer, 60);
    for (int i = 0; i < 300; i++) {
        tl_client_body body = next_frame(game, viewer, 1);
        double seconds = tl_client_view_tick(viewer->client) / 60;
        assert_near(body.position[0], 6 * seconds, 1e-3);
        assert_near(fabs(body.rotation[1] * sin(seconds) + body.rotation[3] * cos(seconds)), 1, 1e-5);
    }
    double seen = tl_client_view_tick(viewer->client);
    assert_true(tl_client_apply_impulse(viewer->client, "cruiser", &(tl_client_push){.vector = {0, 1, 0}}));
    match_run(game, 30);
    assert_near(tl_room_player_at(game->room, 0)->lag, (double)viewer->ticks[TL_CLIENT_APPLIED] - seen, 1);
    match_end(game);
}

static void test_delay_follows_the_jitter(void **state)
{
    (void)state;
    match *game = match_start(CRUISER, 1);
    guest *viewer = watch(game, CLEAR);
    for (int round = 0; round < 3; round++) {
        double jitter = round == 1 ? 0.1 : 0;
        viewer->down.weather.jitter = jitter;
        steady_share(game, viewer, 600);
        double delay = tl_connection_statistics(viewer->client, game->now).interpolation_delay;
        assert_near(delay, 1.0 / 60 + 0.7 * jitter, 0.01 + 0.3 * jitter);
    }
    match_end(game);
}

static void test_outage_is_waited_out(void **state)
{
    (void)state;
    match *game = match_start(CRUISER, 1);
    guest *viewer = watch(game, CLEAR);
    steady_share(game, viewer, 180);
    viewer->down.cut = true;
    steady_share(game, viewer, 120);
    viewer->down.cut = false;
    steady_share(game, viewer, 30);
    assert_near(next_frame(game, viewer, 1).position[0], true_state(game, 1).position.x, 0.5);
    match_end(game);
}

static void test_body_rests_until_it_is_pushed_and_jumps_when_it_is_placed(void **state)
{
    (void)state;
    match *game = match_start("gravity: [0, 0, 0]\nreplication: {rate: 10}\n"
                              "bodies: [{name: crate, mass: 1, shapes: [{sphere: {radius: 1}}]}]\n"
                              "timeline:\n- {tick: 120, impulse: {body: crate, world: [6, 0, 0]}}\n"
                              "- {tick: 180, set: {body: crate, position: [-50, 0, 0]}}\n",
                              1);
    guest *viewer = watch(game, CLEAR);
    while (tl_room_tick(game->room) < 240) {
        double x = next_frame(game, viewer, 1).position[0], tick = tl_client_view_tick(viewer->client);
        assert_near(x, tick < 186 ? fmax(0, fmin(tick, 180) - 120) / 10 : (tick - 180) / 10 - 50, 1e-3);
    }
    match_end(game);
}

static void test_body_that_lags_under_a_budget_moves_steadily(void **state)
{
    (void)state;
    match *game = match_start(CRUISER "replication: {budget: 6000}\n"
                                      "templates: [{name: bee, bodies: [{name: bee, velocity: [0, 0, 1],"
                                      " angular_velocity: [3, 2, 1], shapes: [{box: {size: [0.2, 0.5, 1]}}]}]}]\n"
                                      "instances: [{template: bee, position: [0, 9, 0],"
                                      " grid: {count: [8, 4, 8], spacing: [3, 3, 3]}}]\n",
                              1);
    guest *viewer = match_join_with(game, CLEAR, (tl_client_options){.interpolate = true, .plain = true});
    steady_share(game, viewer, 300);
    int lagged = viewer->lagging_snapshots;
    double share = steady_share(game, viewer, 600);
    print_message("%.1f%% of frames steady\n", 100 * share);
    assert_true(share > 0.9);
    assert_true(viewer->lagging_snapshots > lagged + 100);
    match_end(game);
}

static void test_without_the_options_the_mirror_is_drawn(void **state)
{
    (void)state;
    match *game = match_start(CRUISER, 1);
    tl_client *client = match_join(game, CLEAR)->client;
    tl_connection_begin_frame(client, game->now);
    tl_client_body body;
    assert_int_equal(tl_client_draw_body(client, 1, &body), TL_CLIENT_MIRRORED);
    assert_int_equal(tl_client_draw_body(client, 2, &body), TL_CLIENT_NO_BODY);
    assert_false(tl_client_predicted_body(client, 1, &body));
    assert_near(tl_client_view_tick(client), (double)tl_client_tick(client), 0);
    match_end(game);
}

static void test_statistics_tell_of_the_link(void **state)
{
    (void)state;
    match *game = match_start(CRUISER, 1);
    guest *viewer = watch(game, (weather){.delay = 0.049});
    viewer->client->meter.pings = true;
    viewer->up.weather.loss = 0.2;
    viewer->down.weather.loss = 0.05;
    match_run(game, 600);
    size_t before = viewer->down.bytes_sent;
    match_run(game, 600);
    tl_connection_begin_frame(viewer->client, game->now);
    tl_client_statistics measured = tl_connection_statistics(viewer->client, game->now);
    assert_near(measured.round_trip, 0.1, 0.005);
    assert_near(measured.loss_out, 0.2, 0.07);
    assert_near(measured.loss_in, 0.05, 0.04);
    assert_int_equal(measured.bytes_out, viewer->up.bytes_sent);
    assert_near((double)measured.bytes_in / (double)viewer->down.bytes_sent, 0.95, 0.03);
    assert_near(measured.byte_rate_in * 10 / (double)(viewer->down.bytes_sent - before), 0.95, 0.2);
    double tick = (double)tl_room_tick(game->room);
    assert_near(measured.snapshot_age, (tick - (double)tl_client_tick(viewer->client)) / 60, 0.005);
    assert_near(tl_client_server_tick(viewer->client), tick, 0.3);
    assert_near(tl_client_server_time(viewer->client), tick / 60, 0.005);
    match_end(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_steady_course_never_steps_backward),
        cmocka_unit_test(test_body_is_drawn_where_it_was_at_the_view_tick),
        cmocka_unit_test(test_delay_follows_the_jitter),
        cmocka_unit_test(test_outage_is_waited_out),
        cmocka_unit_test(test_body_rests_until_it_is_pushed_and_jumps_when_it_is_placed),
        cmocka_unit_test(test_body_that_lags_under_a_budget_moves_steadily),
        cmocka_unit_test(test_without_the_options_the_mirror_is_drawn),
        cmocka_unit_test(test_statistics_tell_of_the_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
