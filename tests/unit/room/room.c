#include "rooms.h"

/* At full throttle, each thruster adds 1 m/s a tick. */
#define CRAFT                                                                       \
    "gravity: [0, 0, 0]\n"                                                          \
    "bodies:\n"                                                                     \
    "- &craft {name: a, mass: 1, shapes: [{sphere: {radius: 0.5}}], thrusters: [\n" \
    "    {name: main, direction: [1, 0, 0], max_force: 60, throttle: 0.25},\n"      \
    "    {name: lift, direction: [0, 1, 0], max_force: 60}]}\n"                     \
    "- {<<: *craft, name: b, position: [0, 0, 5]}\n"

static void test_timeline_acts_by_tick_and_then_as_written(void **state)
{
    fixture *test = *state;
    assert_true(open_room(test, CRAFT "timeline:\n"
                                      "- {tick: 2, throttle: {body: a, thruster: main, value: 0}}\n"
                                      "- {tick: 2, throttle: {body: a, thruster: main, value: 0.5}}\n"
                                      "- {tick: 1, throttle: {body: a, thruster: main, value: 1}}\n"));
    const double gains[] = {0.25, 1, 0.5, 0.5};
    for (size_t i = 0; i < 4; i++)
        assert_gains(test, 1, gains[i], 0);
    assert_int_equal(tl_room_tick(test->room), 4);
}

static void test_timeline_is_checked_before_the_first_step(void **state)
{
    fixture *test = *state;
    assert_false(open_room(test, CRAFT "timeline: [{tick: 900, force: {body: ghost, world: [1, 0, 0]}}]"));
    assert_string_equal(test->error.path, "timeline[0].force.body");
    assert_false(open_room(test, CRAFT "timeline: [{force: {body: a, world: [1, 0, 0]}}]"));
    assert_contains(test->error.message, "tick");
    assert_false(open_room(test, CRAFT "timeline: [{tick: 0, take: {body: a}}]"));
    assert_false(open_room(test, CRAFT "timeline: [{tick: 0, join: {}}]"));
}

static void test_one_player_holds_a_body_at_a_time(void **state)
{
    fixture *test = *state;
    open_with_players(test, CRAFT);
    assert_false(send(test, BOB, "throttle: {body: a, thruster: main, value: 2}"));
    assert_int_equal(tl_room_body_holder(test->room, 1), 0);

    assert_true(send(test, ANN, "throttle: {body: a, thruster: main, value: 1}"));
    assert_false(send(test, BOB, "throttle: {body: a, thruster: main, value: 0}"));
    assert_string_equal(test->error.message, "a is held by another player, ann");
    assert_gains(test, 1, 1, 0);
    assert_true(send(test, 0, "impulse: {body: a, world: [0, 0, 0]}"));
    assert_int_equal(tl_room_body_holder(test->room, 1), ANN);

    assert_true(send(test, ANN, "leave: {}"));
    assert_true(send(test, BOB, "take: {body: a}"));
    assert_int_equal(tl_room_body_holder(test->room, 1), BOB);
}

static void test_only_members_command(void **state)
{
    fixture *test = *state;
    open_with_players(test, CRAFT);
    assert_false(send(test, 5, "take: {body: a}"));
    assert_false(send(test, ANN, "join: {}"));
    assert_false(send(test, 5, "join: {name: \"\\e\"}"));
    assert_true(send(test, BOB, "leave: {}"));
    assert_false(send(test, BOB, "take: {body: a}"));
    assert_true(send(test, ANN, "take: {body: a}"));
}

static void test_letting_go_undoes_only_what_the_player_did(void **state)
{
    fixture *test = *state;
    open_with_players(test, CRAFT "timeline:\n"
                                  "- {tick: 0, throttle: {body: a, thruster: lift, value: 1}}\n"
                                  "- {tick: 0, force: {body: b, world: [0, 30, 0], ticks: 100}}\n");
    assert_true(send(test, ANN, "throttle: {body: a, thruster: main, value: 1}"));
    assert_true(send(test, ANN, "force: {body: b, world: [60, 0, 0], ticks: 100}"));
    assert_gains(test, 1, 1, 1);
    assert_gains(test, 2, 1.25, 0.5);
    assert_true(send(test, ANN, "release: {}"));
    assert_gains(test, 1, 0.25, 1);
    assert_gains(test, 2, 0.25, 0.5);
    assert_int_equal(tl_room_body_holder(test->room, 1) + tl_room_body_holder(test->room, 2), 0);
}

static void test_hash_follows_the_commands_alone(void **state)
{
    fixture *test = *state;
    const char *commands[] = {"release: {}", "take: {body: ghost}", "take: {body: a}", "take: {body: b}"};
    uint64_t hashes[4];
    for (size_t i = 0; i < 4; i++) {
        open_with_players(test, CRAFT);
        send(test, ANN, commands[i]);
        hashes[i] = tl_room_hash(test->room);
    }
    assert_int_equal(hashes[0], hashes[1]);
    assert_int_not_equal(hashes[0], hashes[2]);
    assert_int_not_equal(hashes[2], hashes[3]);
}

static void test_a_line_reports_a_body_that_left_the_bounds(void **state)
{
    fixture *test = *state;
    assert_true(open_room(test, CRAFT "bounds: {max: [100, 2.5, 100]}\n"
                                      "timeline:\n"
                                      "- {tick: 0, impulse: {body: b, world: [0, 60, 0]}}\n"
                                      "- {tick: 5, impulse: {body: b, world: [0, -60, 0]}}\n"));
    tl_state_line line = {0};
    for (int i = 0; i < 12; i++) {
        tl_room_step(test->room, NULL, 0, NULL, NULL);
        tl_state_line_gather(&line, test->room);
    }
    const Tl__State *got = tl_state_line_finish(&line, test->room);
    assert_near(got->time, 0.2, 0);
    assert_int_equal(got->n_events, 2);
    assert_int_equal(got->events[0]->kind, TL__EVENT__KIND__OUT_OF_BOUNDS);
    assert_int_equal(got->events[0]->tick, 3);
    assert_string_equal(got->events[0]->a, "b");
    assert_int_equal(got->events[1]->kind, TL__EVENT__KIND__COMMAND_REFUSED);
    assert_contains(got->events[1]->reason, "timeline[1].impulse.body: b has left");
    assert_true(got->bodies[1]->frozen);
    assert_false(got->bodies[0]->has_frozen);
    assert_near(got->bodies[0]->velocity[0], 3, 1e-4);

    tl_state_line_clear(&line);
    assert_int_equal(tl_state_line_finish(&line, test->room)->n_events, 0);
    tl_state_line_clear(&line);
}

static void test_ids_name_bodies_in_the_scenes_order(void **state)
{
    fixture *test = *state;
    assert_true(open_room(test, "bodies: [{motion: static}, {name: b, shapes: [{sphere: {radius: 1}}]}]"));
    assert_string_equal(tl_room_body_description(test->room, 2)->name, "b");
    tl_body_state body;
    for (uint32_t id = 0; id <= 3; id += 3) {
        assert_null(tl_room_body_description(test->room, id));
        assert_false(tl_room_body_state(test->room, id, &body));
    }
    tl_room_step(test->room, NULL, 0, NULL, NULL);
    size_t count;
    const uint32_t *moved = tl_room_moved_bodies(test->room, &count);
    assert_int_equal(count, 1);
    assert_int_equal(moved[0], 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ROOM_TEST(test_timeline_acts_by_tick_and_then_as_written),
        ROOM_TEST(test_timeline_is_checked_before_the_first_step),
        ROOM_TEST(test_one_player_holds_a_body_at_a_time),
        ROOM_TEST(test_only_members_command),
        ROOM_TEST(test_letting_go_undoes_only_what_the_player_did),
        ROOM_TEST(test_hash_follows_the_commands_alone),
        ROOM_TEST(test_a_line_reports_a_body_that_left_the_bounds),
        ROOM_TEST(test_ids_name_bodies_in_the_scenes_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
