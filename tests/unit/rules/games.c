/* The games that ship, played with no network. */
#include "fixture.h"
#include "room/views.h"

enum { ANN = 1, BOB, CY };

/* With one parameter changed, and with ann and bob on opposite sides. */
static fixture *open_game(void **state, const char *name, const char *parameter, const char *value)
{
    fixture *test = *state;
    tl_located_error located;
    tl_override override = {parameter, strlen(parameter), value};
    if (!tl_scene_file_open_with(&test->file, name, SCENES, (tl_overrides){&override, 1}, &located))
        fail_msg("%s", located.text);
    open_scene(test, test->file.scene);
    issue(test, ANN, "join: {name: ann}");
    issue(test, BOB, "join: {name: bob}");
    return test;
}

static const char *result(const fixture *test)
{
    assert_non_null(tl_room_ending(test->room));
    return tl_room_ending(test->room)->result->json;
}

static tl_body_state body(const fixture *test, const char *name)
{
    tl_body_state state;
    assert_true(tl_room_body_state(test->room, tl_room_body_named(test->room, name), &state));
    return state;
}

static const char *health(const fixture *test, tl_player_id player)
{
    return tl_room_property(test->room, (tl_subject){.player = player}, "health");
}

static void test_pong_is_won_by_the_first_server_if_nobody_moves(void **state)
{
    fixture *test = open_game(state, "pong", "points", "2");
    assert_restores_exactly(test, 900, 37);
    assert_string_equal(result(test), "{\"score\":{\"east\":1,\"west\":2},\"side\":\"west\",\"winner\":\"ann\"}");
}

static void test_pong_is_won_by_a_player_who_follows_the_ball(void **state)
{
    fixture *test = open_game(state, "pong", "points", "1");
    issue(test, BOB, "send: {name: serve}");
    assert_near(body(test, "ball").velocity.x, 0, 0);
    issue(test, ANN, "send: {name: serve}");
    assert_at_least(body(test, "ball").velocity.x, 7);
    for (int tick = 0; tick < 3600 && !tl_room_ending(test->room); tick++) {
        char command[128];
        double gap = body(test, "ball").position.y - body(test, "east").position.y;
        (void)snprintf(command, sizeof command, "throttle: {body: east, thruster: slide, value: %g}",
                       fmax(-1, fmin(1, gap)));
        issue(test, BOB, command);
    }
    assert_contains(result(test), "\"winner\":\"bob\"");
}

static void test_pong_is_forfeited_by_leaving(void **state)
{
    fixture *test = open_game(state, "pong", "points", "5");
    issue(test, ANN, "leave: {}");
    assert_contains(result(test), "\"forfeit\":true");
    assert_contains(result(test), "\"winner\":\"bob\"");
}

static void shoot(fixture *test, tl_player_id player, int shots)
{
    for (int i = 0; i < shots; i++) {
        issue(test, player, "send: {name: fire}");
        assert_restores_exactly(test, 16, 5);
    }
}

static bool sees(const fixture *test, tl_player_id player, const char *name)
{
    uint32_t group = tl_room_body_group(test->room, tl_room_body_named(test->room, name));
    return tl_room_sight(test->room, tl_room_player(test->room, player)) >> group & 1;
}

static void test_dogfight_is_played_to_its_score_limit(void **state)
{
    fixture *test = open_game(state, "dogfight", "score_limit", "2");
    issue(test, BOB, "send: {name: fire}");
    issue(test, BOB, "send: {name: fire}"); /* The gun is not loaded yet. */
    assert_string_equal(health(test, ANN), "75");
    shoot(test, ANN, 5);
    assert_string_equal(health(test, BOB), "0");
    assert_false(sees(test, ANN, "blue1"));
    shoot(test, BOB, 1);
    assert_string_equal(health(test, ANN), "75");
    assert_restores_exactly(test, 180, 23);
    assert_string_equal(health(test, BOB), "100");
    shoot(test, ANN, 4);
    assert_string_equal(result(test), "{\"players\":{\"ann\":{\"deaths\":0,\"kills\":2,\"team\":\"red\"},"
                                      "\"bob\":{\"deaths\":2,\"kills\":0,\"team\":\"blue\"}},"
                                      "\"score\":{\"blue\":0,\"red\":2},\"winner\":\"red\"}");
}

static void test_dogfight_ends_at_its_time_limit(void **state)
{
    fixture *test = open_game(state, "dogfight", "time_limit", "1");
    run(test, 70);
    assert_contains(result(test), "\"winner\":\"draw\"");
    assert_int_equal(tl_room_ending(test->room)->tick, 61);
}

static void test_dogfight_judges_a_shot_by_what_its_player_saw(void **state)
{
    fixture *test = open_game(state, "dogfight", "damage", "10");
    issue(test, 0, "set: {body: blue1, velocity: [20, 0, 0]}");
    run(test, 20);
    issue(test, ANN, "{send: {name: fire}, seen: 2}");
    assert_string_equal(health(test, BOB), "90");
    run(test, 20);
    issue(test, ANN, "{send: {name: fire}, seen: 2}"); /* That is further back than the history goes. */
    assert_string_equal(health(test, BOB), "90");
}

static void test_dogfight_cloud_hides_a_craft_until_it_fires(void **state)
{
    fixture *test = open_game(state, "dogfight", "damage", "10");
    issue(test, 0, "set: {body: blue1, position: [-22, 0, 0]}");
    issue(test, 0, "set: {body: red1, position: [-22, 0, -25]}");
    run(test, 2);
    assert_false(sees(test, ANN, "blue1"));
    assert_true(sees(test, BOB, "blue1"));
    shoot(test, ANN, 1);
    assert_string_equal(health(test, BOB), "100");
    shoot(test, BOB, 1);
    shoot(test, ANN, 1);
    assert_string_equal(health(test, BOB), "90");
    run(test, 60);
    assert_false(sees(test, ANN, "blue1"));
}

static void send_anything(fixture *test, const char *name)
{
    static const char *const values[] = {
        "null",
        "1",
        "\"a\"",
        "[]",
        "[[1]]",
        "true",
        "{\"direction\":1}",
        "{\"direction\":{}}",
        "{\"direction\":[0,0,0]}",
        "{\"direction\":[1e308,0,1e308]}",
        "{\"direction\":[0,0,1e-320]}",
        "{\"direction\":[0,null,1]}",
        "{\"direction\":[\"0\",0,1]}",
        "{\"direction\":[0,0,1,0]}",
        "{\"direction\":[0,0,-1]}",
        "{\"direction\":[0,0.3,1]}",
        "{\"__index\":99999999999999999999999}",
    };
    issue(test, CY, "join: {name: cy, role: operator}");
    for (size_t i = 0; i < COUNT(values); i++) {
        Tl__Command *command = command_from(&test->pool, "send: {name: a, data: 0}");
        command->send->name = (char *)name;
        command->send->data->json = (char *)values[i];
        tl_room_step(test->room, (tl_room_input[]){{ANN, command}, {CY, command}}, 2, fail_on_refusal, NULL);
        run(test, 16);
    }
    assert_null(tl_room_ending(test->room));
}

static void test_pong_survives_any_message(void **state)
{
    send_anything(open_game(state, "pong", "points", "99"), "serve");
}

static void test_dogfight_survives_a_flood_of_messages(void **state)
{
    fixture *test = open_game(state, "dogfight", "damage", "1");
    tl_room_input inputs[2048] = {{ANN, command_from(&test->pool, "send: {name: fire, data: {direction: [1, 0, 0]}}")}};
    for (size_t i = 1; i < COUNT(inputs); i++)
        inputs[i] = inputs[0];
    tl_room_step(test->room, inputs, COUNT(inputs), fail_on_refusal, NULL);
    assert_not_failed(test->room);
}

static void test_dogfight_survives_any_message_and_an_operator(void **state)
{
    fixture *test = open_game(state, "dogfight", "damage", "1");
    send_anything(test, "fire");
    issue(test, CY, "remove: {body: red1}");
    shoot(test, ANN, 1);
    issue(test, ANN, "leave: {}");
    issue(test, ANN, "join: {name: ann}");
    assert_string_equal(health(test, ANN), "100");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RULES_TEST(test_pong_is_won_by_the_first_server_if_nobody_moves),
        RULES_TEST(test_pong_is_won_by_a_player_who_follows_the_ball),
        RULES_TEST(test_pong_is_forfeited_by_leaving),
        RULES_TEST(test_pong_survives_any_message),
        RULES_TEST(test_dogfight_is_played_to_its_score_limit),
        RULES_TEST(test_dogfight_ends_at_its_time_limit),
        RULES_TEST(test_dogfight_judges_a_shot_by_what_its_player_saw),
        RULES_TEST(test_dogfight_cloud_hides_a_craft_until_it_fires),
        RULES_TEST(test_dogfight_survives_a_flood_of_messages),
        RULES_TEST(test_dogfight_survives_any_message_and_an_operator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
