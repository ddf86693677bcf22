/* Spawns, removals, settings, gimbals, queries, events and geometry, between a server and its clients. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "match.h"

#define BALL "shapes: [{sphere: {radius: 0.4}}]"
#define PAIR_TEMPLATE \
    "templates: [{name: pair, bodies: [{name: a, " BALL "}, {name: b, position: [2, 0, 0], " BALL "}]}]\n"

enum { SIDE = 400 }; /* Of the level. */

static const tl_client_path toward_rock = {.origin = {0, 10, 0}, .direction = {0, 1, 0}, .distance = 100};

static void spawn_ball(guest *player, int number)
{
    char text[200];
    snprintf(text, sizeof text, "{name: b%d, position: [%d, -9, 0], velocity: [0, 0, 1], " BALL "}", number, number);
    assert_true(tl_client_spawn(player->client, TL_CLIENT_BODY, text));
}

/* A tetrahedron, with many more points inside it. */
static char *write_hull(int points)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs("{position: [0, -20, 0], shapes: [{hull: {points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]", out);
    for (int i = 4; i < points; i++)
        fputs(", [0.1, 0.1, 0.1]", out);
    fputs("]}}]}", out);
    fclose(out);
    return text;
}

static void test_edits_act_once_and_in_order_through_a_storm(void **state)
{
    (void)state;
    char *hull = write_hull(9000);
    for (uint64_t seed = 0; seed < 3; seed++) {
        match *game = match_start(CRAFT_SCENE PAIR_TEMPLATE, seed);
        guest *maker = match_join(game, STORM), *watcher = match_join(game, STORM);
        for (int n = 0; n < 4; n++) /* More than the window holds. */
            assert_true(tl_client_spawn(maker->client, TL_CLIENT_BODY, hull));
        tl_client_spawn(maker->client, TL_CLIENT_INSTANCE, "{template: pair, name: p, position: [20, 0, 0]}");
        match_run(game, 240);
        assert_int_equal(maker->last[TL_CLIENT_APPLIED].first_id, 7);
        assert_int_equal(maker->last[TL_CLIENT_APPLIED].count, 2);

        spawn_ball(maker, 1);
        tl_client_set(maker->client, "b1", "{motion: static, velocity: [0, 0, 0]}");
        tl_client_remove(maker->client, TL_CLIENT_INSTANCE, "p");
        for (uint32_t id = 3; id <= 6; id++)
            tl_client_remove_by_id(maker->client, id);
        match_run(game, 240);
        assert_int_equal(maker->counts[TL_CLIENT_REFUSED], 0);
        assert_int_equal(maker->counts[TL_CLIENT_APPLIED], 12);
        assert_int_equal(tl_room_last_body_id(game->room), 9);
        tl_client_body body;
        assert_true(tl_client_body_by_name(watcher->client, "b1", &body) && body.motion == TL_CLIENT_STATIC);
        assert_mirrored(game, watcher);
        assert_mirrored(game, match_join(game, STORM));
        match_end(game);
    }
    free(hull);
}

static void test_wrong_edits_name_their_key_and_take_no_id(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, CLEAR);
    assert_false(tl_client_spawn(player->client, TL_CLIENT_BODY, "name: a\nmas: 1"));
    assert_contains(tl_client_error(player->client), "line 2: mas: unknown key");
    char *hull = write_hull(12000);
    assert_false(tl_client_spawn(player->client, TL_CLIENT_BODY, hull));
    assert_contains(tl_client_error(player->client), "the limit is 131072");
    free(hull);

    spawn_ball(player, 1);
    tl_client_spawn(player->client, TL_CLIENT_BODY, "{mass: -1, " BALL "}");
    match_run(game, 20);
    assert_string_equal(player->last[TL_CLIENT_REFUSED].key, "spawn.body.mass");
    assert_int_equal(player->last[TL_CLIENT_APPLIED].first_id, 3);
    assert_int_equal(tl_room_last_body_id(game->room), 3);
    match_end(game);
}

static void test_endless_spawning_reuses_slots_and_holds_up_no_join(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 2);
    guest *maker = match_join(game, CLEAR), *late = match_connect(game, STORM);
    for (int n = 0; n < 600; n++) {
        char name[16];
        snprintf(name, sizeof name, "b%d", n - 30);
        spawn_ball(maker, n);
        if (n >= 30)
            tl_client_remove(maker->client, TL_CLIENT_BODY, name);
        if (n == 100)
            tl_connection_linked(late->client, lane_link(&late->up));
        match_run(game, 1);
    }
    assert_true(late->counts[TL_CLIENT_SNAPSHOT] > 100);
    match_run(game, 120);
    assert_int_equal(tl_client_body_count(late->client), 32);
    assert_int_equal(late->client->mirror.blocks.count, 3); /* The craft, the rock, and the balls. */
    assert_int_equal(maker->client->outbox.count, 0);
    match_end(game);
}

static void test_gimbal_lasts_its_ticks(void **state)
{
    (void)state;
    match *game = match_start("gravity: [0, 0, 0]\nbodies: [{name: craft, mass: 1, " BALL ", thrusters: "
                              "[{name: main, direction: [0, 0, 1], max_force: 60, gimbal: 1}]}]",
                              3);
    guest *player = match_join(game, STORM);
    assert_false(tl_client_set_gimbals(player->client, "craft", &(tl_client_gimbal){"main", {1, 0, 0}}, 1, 0));
    assert_contains(tl_client_error(player->client), "at most 1 rad");
    tl_client_set_gimbals(player->client, "craft", &(tl_client_gimbal){"main", {3, 0, 4}}, 1, 10);
    tl_client_set_throttles(player->client, "craft", &(tl_client_throttle){"main", 1}, 1, 15);
    match_run(game, 120);
    assert_near(true_state(game, 1).velocity.x, 10 * 0.6, 1e-3);
    assert_near(true_state(game, 1).velocity.z, 10 * 0.8 + 5, 1e-3);
    match_end(game);
}

static void test_hold_does_not_pass_to_a_namesake(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, CLEAR);
    tl_client_set_throttles(player->client, "craft", &(tl_client_throttle){"main", 1}, 1, 60);
    match_run(game, 10);
    tl_client_remove(player->client, TL_CLIENT_BODY, "craft");
    tl_client_spawn(player->client, TL_CLIENT_BODY, "{name: craft, " BALL "}");
    match_run(game, 90);
    assert_int_equal(player->counts[TL_CLIENT_REFUSED], 0);
    match_end(game);
}

static void test_flood_of_queries_is_spread_over_ticks(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, STORM);
    for (int n = 0; n < TL_WINDOW_COUNT; n++)
        assert_true(tl_client_cast_ray(player->client, &toward_rock, NULL));
    assert_false(tl_client_cast_ray(player->client, &toward_rock, NULL));
    for (int tick = 0; tick < 120; tick++) {
        size_t before = player->down.bytes_sent;
        match_run(game, 1);
        assert_at_most(player->down.bytes_sent - before, 65 * 100); /* No reply here takes 100 bytes. */
    }
    assert_int_equal(player->counts[TL_CLIENT_ANSWER], TL_WINDOW_COUNT);
    assert_int_equal(player->answer.body.id, 2);
    assert_near(player->answer.distance, 39, 1e-4);
    assert_near(player->answer.normal[1], -1, 1e-5);

    assert_true(tl_client_inspect(player->client, "nobody"));
    match_run(game, 120);
    assert_contains(player->text, "nobody");
    match_end(game);
}

static match *start_on_level(void)
{
    char *scene;
    size_t size;
    FILE *out = open_memstream(&scene, &size);
    fprintf(out, "bodies: [{motion: static, shapes: [{heightfield: {columns: %d, rows: %d, heights: [0", SIDE, SIDE);
    for (int i = 1; i < SIDE * SIDE; i++)
        fprintf(out, ",%d", i % 7);
    fputs("]}}]}]", out);
    fclose(out);
    match *game = match_start(scene, 1);
    free(scene);
    return game;
}

static void test_level_comes_only_when_asked_for(void **state)
{
    (void)state;
    match *game = start_on_level();
    guest *player = match_join(game, STORM);
    assert_at_most(player->down.bytes_sent, 4000);

    tl_client_shape shape;
    assert_true(tl_client_body_shape(player->client, 1, 0, &shape) && shape.kind == TL_CLIENT_HEIGHTFIELD);
    tl_client_fetch_geometry(player->client, shape.geometry + 1);
    tl_client_fetch_geometry(player->client, shape.geometry);
    for (int tick = 0; tick < 1200 && !player->counts[TL_CLIENT_GEOMETRY]; tick++) {
        match_run(game, 1);
        assert_at_most(player->down.backlogs[TL_CHANNEL_GEOMETRY], 42 << 10);
    }
    assert_contains(player->text, "no body has");
    assert_int_equal(player->geometry.columns, SIDE);
    assert_near(player->last_height, (SIDE * SIDE - 1) % 7, 0);
    match_end(game);
}

static void test_a_fetch_outlasts_a_reset_and_spoils_no_later_one(void **state)
{
    (void)state;
    match *game = start_on_level();
    guest *player = match_join(game, (weather){.delay = 0.02, .loss = 0.05});
    tl_client_shape shape;
    assert_true(tl_client_body_shape(player->client, 1, 0, &shape));
    tl_client_fetch_geometry(player->client, shape.geometry);
    match_run(game, 10);
    match_request(game, "reset: {room: main}");
    match_run(game, 30);
    assert_true(player->counts[TL_CLIENT_RESET] == 1 && player->counts[TL_CLIENT_GEOMETRY] == 0);
    assert_true(tl_client_fetch_geometry(player->client, shape.geometry));
    match_run(game, 900);
    assert_int_equal(player->counts[TL_CLIENT_GEOMETRY], 2);
    match_end(game);
}

static void test_queries_from_before_a_reset_still_fill_the_window(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, CLEAR);
    player->up.last_due[TL_CHANNEL_CONTROL] = game->now + 1; /* They all wait behind one that is lost. */
    int asked = 0;
    for (; tl_client_cast_ray(player->client, &toward_rock, NULL); asked++)
        continue;
    match_request(game, "reset: {room: main}");
    match_run(game, 30);
    assert_int_equal(player->counts[TL_CLIENT_REFUSED], asked);
    assert_false(tl_client_cast_ray(player->client, &toward_rock, NULL));
    match_run(game, 60);
    assert_true(tl_client_cast_ray(player->client, &toward_rock, NULL));
    match_run(game, 10);
    assert_int_equal(player->counts[TL_CLIENT_ANSWER], 1);
    match_end(game);
}

static void test_enclosures_from_before_a_reset_take_no_room_from_later_ones(void **state)
{
    (void)state;
    char *hull = write_hull(9000); /* The window holds two. */
    match *game = match_start(CRAFT_SCENE, 1);
    guest *maker = match_join(game, CLEAR);
    maker->up.last_due[TL_CHANNEL_CONTROL] = game->now + 1; /* All four wait behind a message that is lost. */
    for (int epoch = 0; epoch < 2; epoch++) {
        for (int n = 0; n < 2; n++)
            assert_true(tl_client_spawn(maker->client, TL_CLIENT_BODY, hull));
        match_run(game, 2);
        if (epoch == 0)
            match_request(game, "reset: {room: main}");
        match_run(game, 15);
    }
    match_run(game, 60);
    assert_int_equal(maker->counts[TL_CLIENT_APPLIED], 2);
    free(hull);
    match_end(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_edits_act_once_and_in_order_through_a_storm),
        cmocka_unit_test(test_wrong_edits_name_their_key_and_take_no_id),
        cmocka_unit_test(test_endless_spawning_reuses_slots_and_holds_up_no_join),
        cmocka_unit_test(test_gimbal_lasts_its_ticks),
        cmocka_unit_test(test_hold_does_not_pass_to_a_namesake),
        cmocka_unit_test(test_flood_of_queries_is_spread_over_ticks),
        cmocka_unit_test(test_level_comes_only_when_asked_for),
        cmocka_unit_test(test_a_fetch_outlasts_a_reset_and_spoils_no_later_one),
        cmocka_unit_test(test_queries_from_before_a_reset_still_fill_the_window),
        cmocka_unit_test(test_enclosures_from_before_a_reset_take_no_room_from_later_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
