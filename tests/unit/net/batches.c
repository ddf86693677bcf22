/* Many rooms that step together for one client. */
#include <math.h>

#include "match.h"

enum { VELOCITY_X = 7, VELOCITY_Z = 9 }; /* Among a body's columns. */

static guest *open_batch(match *game, tl_client_batch_options options)
{
    guest *trainer = match_join_with(game, CLEAR, (tl_client_options){.lobby = true});
    assert_true(tl_client_open_batch(trainer->client, &options) > 0);
    match_run(game, 5);
    return trainer;
}

static void step(match *game, guest *trainer, const double *actions, size_t count, uint32_t ticks,
                 const tl_client_batch_reset *reset)
{
    assert_true(tl_client_step_batch(trainer->client, actions, count, ticks, reset, reset != NULL) > 0);
    match_run(game, 5);
}

static double value(const guest *trainer, size_t room, size_t column)
{
    return trainer->batch.values[room * trainer->batch.column_count + column];
}

static void test_each_room_takes_its_own_row(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *trainer = open_batch(game, (tl_client_batch_options){.rooms = 2});
    assert_int_equal(trainer->batch.control_count, 2);
    assert_string_equal(trainer->batch.controls[1].thruster, "trim");
    assert_string_equal(trainer->batch.columns[VELOCITY_Z], "craft.velocity.z");

    const double actions[] = {1, 0, 0.5, 0.25};
    step(game, trainer, actions, 4, 8, NULL);
    assert_near(value(trainer, 0, VELOCITY_Z), 8, 1e-5);
    assert_near(value(trainer, 1, VELOCITY_X), 2, 1e-5);
    step(game, trainer, actions, 4, 1, &(tl_client_batch_reset){.room = 0});
    assert_near(value(trainer, 0, VELOCITY_Z), 0, 0);
    assert_near(value(trainer, 1, VELOCITY_Z), 4.5, 1e-5);
    match_end(game);
}

static void test_a_bad_step_changes_nothing(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *trainer = open_batch(game, (tl_client_batch_options){.rooms = 2});
    step(game, trainer, (double[]){1, 1, 1, NAN}, 4, 1, NULL);
    assert_contains(trainer->text, "room 1's action 1");
    step(game, trainer, (double[]){1, 1, 1}, 3, 1, NULL);
    assert_contains(trainer->text, "needs 4 actions");
    step(game, trainer, (double[]){1, 1, 1, 1}, 4, 1, &(tl_client_batch_reset){.room = 2});
    assert_contains(trainer->text, "no room 2");
    step(game, trainer, NULL, 0, 0, NULL);
    assert_near(value(trainer, 0, VELOCITY_Z), 0, 0);
    match_end(game);
}

static void test_a_bad_order_names_its_cause(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    const tl_client_control aft = {.body = "craft", .thruster = "aft"}, rock = {.body = "rock", .force = {1, 0, 0}};
    assert_contains(open_batch(game, (tl_client_batch_options){.controls = &aft, .control_count = 1})->text, "\"aft\"");
    assert_contains(open_batch(game, (tl_client_batch_options){.controls = &rock, .control_count = 1})->text, "static");
    assert_contains(open_batch(game, (tl_client_batch_options){.bodies = (const char *[]){"x"}, .body_count = 1})->text,
                    "no body");
    assert_contains(open_batch(game, (tl_client_batch_options){.rooms = MAX_ROOMS})->text, "--max-rooms");
    guest *player = match_join_with(game, CLEAR, (tl_client_options){.role = TL_CLIENT_PLAYER});
    tl_client_open_batch(player->client, NULL);
    match_run(game, 5);
    assert_contains(player->text, "only an operator");
    match_end(game);
}

static void test_rules_give_rewards_and_endings_by_the_seed(void **state)
{
    (void)state;
    match *game =
        match_start("bodies: [{name: bob, mass: 2, shapes: [{sphere: {radius: 1}}]}]\n"
                    "rules:\n  source: |\n"
                    "    function on.join(p) room.property {player = p, name = 'luck', value = math.random()} end\n"
                    "    function on.tick() if room.tick() == 2 then room.finish {} end end\n",
                    1);
    guest *trainer = open_batch(
        game,
        (tl_client_batch_options){.rooms = 2, .seed = 5, .properties = (const char *[]){"luck"}, .property_count = 1});
    double luck_of_six = value(trainer, 1, 13);
    assert_true(value(trainer, 0, 13) != luck_of_six);
    step(game, trainer, (double[]){1, 0, 0, -1, 0, 0}, 6, 60, &(tl_client_batch_reset){.room = 0, .seed = 6});
    assert_near(value(trainer, 0, 13), luck_of_six, 0);
    assert_int_equal(trainer->batch.ended_count, 1);
    assert_near(value(trainer, 1, VELOCITY_X), -20 * 3 / 60.0, 1e-5);
    match_end(game);
}

static void test_a_client_may_go_in_the_middle_of_a_call_and_its_rooms_are_free(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *trainer = match_join_with(game, CLEAR, (tl_client_options){.lobby = true});
    tl_client_open_batch(trainer->client, &(tl_client_batch_options){.rooms = MAX_ROOMS - 1});
    tl_connection_leave(trainer->client, game->now);
    match_run(game, 10);
    assert_int_equal(open_batch(game, (tl_client_batch_options){.rooms = MAX_ROOMS - 1})->counts[TL_CLIENT_BATCH], 1);
    match_end(game);
}

static void test_a_server_past_its_limit_has_space_for_no_rooms(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    match_request(game, "close: {room: main}");
    assert_int_equal(open_batch(game, (tl_client_batch_options){.rooms = MAX_ROOMS})->counts[TL_CLIENT_BATCH], 1);
    match_join_with(game, CLEAR, (tl_client_options){0}); /* That opens the main room again. */
    assert_contains(open_batch(game, (tl_client_batch_options){.rooms = 1})->text, "space for 0 more rooms");
    match_end(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_room_takes_its_own_row),
        cmocka_unit_test(test_a_bad_step_changes_nothing),
        cmocka_unit_test(test_a_bad_order_names_its_cause),
        cmocka_unit_test(test_rules_give_rewards_and_endings_by_the_seed),
        cmocka_unit_test(test_a_client_may_go_in_the_middle_of_a_call_and_its_rooms_are_free),
        cmocka_unit_test(test_a_server_past_its_limit_has_space_for_no_rooms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
