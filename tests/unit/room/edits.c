/* The commands spawn, remove, set and gimbal. */
#include <malloc.h>

#include "rooms.h"

/* At full throttle, the craft gains 1 m/s a tick. */
#define YARD                                                                                                   \
    SPACE "bounds: {max: [100, 100, 100]}\n"                                                                   \
          "bodies:\n"                                                                                          \
          "- {name: craft, mass: 1, " BALL ", thrusters: [{name: side, direction: [0, 0, 1], max_force: 1},\n" \
          "    {name: main, direction: [1, 0, 0], max_force: 60, gimbal: 1}]}\n"                               \
          "- {name: lift, motion: kinematic, position: [0, 0, 9], " BALL "}\n"                                 \
          "templates:\n"                                                                                       \
          "- name: pair\n"                                                                                     \
          "  bodies: [{name: head, shapes: [{" WEDGE "}]}, {name: tail, position: [3, 0, 0], " BALL "}]\n"     \
          "  joints: [{name: neck, a: head, b: tail, ball: {at: [2, 0, 0]}}]\n"
#define SPAWN_PAIR "spawn: {instance: {template: pair, name: p, position: [0, 20, 0]}}"

static bool was_moved(fixture *test, uint32_t id)
{
    size_t count;
    const uint32_t *moved = tl_room_moved_bodies(test->room, &count);
    while (count > 0 && moved[count - 1] != id)
        count--;
    return count > 0;
}

static void test_refused_edits_change_nothing(void **state)
{
    fixture *test = *state;
    static const mistake mistakes[] = {
        {"spawn: {}", "spawn", "one of body"},
        {"spawn: {body: {name: craft, " BALL "}}", "spawn.body.name", "already"},
        {"spawn: {body: {shapes: [{" WEDGE "}, {}]}}", "spawn.body.shapes[1]", "one of box"},
        {"spawn: {instance: {template: pair, position: [99, 0, 0]}}", "spawn.instance.position", "bounds"},
        {"spawn: {joint: {b: ghost, weld: {}}}", "spawn.joint.b", "ghost"},
        {"remove: {}", "remove", "one of body"},
        {"remove: {id: 3}", "remove.id", "no body"},
        {"remove: {instance: craft}", "remove.instance", "no instance"},
        {"remove: {joint: neck}", "remove.joint", "no joint"},
        {"set: {body: craft, linear_damping: 1, mass: -1}", "set.mass", "out of range"},
        {"set: {body: craft, friction: -1}", "set.friction", "out of range"},
        {"set: {body: craft, position: [101, 0, 0]}", "set.position", "bounds"},
        {"set: {body: craft, thrusters: [{name: main, drag: -1}]}", "set.thrusters[0].drag", "out of range"},
        {"set: {body: craft, thrusters: [{name: mian}]}", "set.thrusters[0].name", "main"},
        {"set: {body: craft, thrusters: [{name: main}, {name: main}]}", "set.thrusters[1].name", "repeated"},
        {"set: {body: lift, velocity: [1, 2]}", "set.velocity", "3 numbers"},
        {"gimbal: {body: craft, thruster: main, direction: [0, 1, 0]}", "gimbal.direction", "1.5708 rad"},
    };
    must_open(test, YARD);
    run(test, sizeof mistakes / sizeof *mistakes);
    uint64_t hash = tl_room_hash(test->room);
    must_open(test, YARD);
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_false(send(test, 0, mistakes[i].text));
        assert_blames(test, &mistakes[i]);
    }
    assert_int_equal(tl_room_hash(test->room), hash);
}

static void test_each_input_is_told_the_bodies_that_it_made(void **state)
{
    fixture *test = *state;
    must_open(test, YARD "timeline: [{tick: 0, spawn: {body: {" BALL "}}}]");
    const tl_room_input inputs[] = {
        {0, command_from(&test->pool, SPAWN_PAIR)},
        {0, command_from(&test->pool, SPAWN_PAIR)}, /* Its name is taken. */
        {0, command_from(&test->pool, "throttle: {body: craft, thruster: main, value: 1}")},
        {0, command_from(&test->pool, "spawn: {body: {" BALL "}}")},
    };
    tl_room_step(test->room, inputs, 4, NULL, NULL);
    const uint32_t counts[] = {2, 0, 0, 1};
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(tl_room_spawned_by(test->room, i).count, counts[i]);
    assert_int_equal(tl_room_spawned_by(test->room, 0).first, 4);
    assert_int_equal(tl_room_spawned_by(test->room, 3).first, 6);
    assert_int_equal(tl_room_driven_body(test->room, inputs[2].command), 1);
}

static void test_names_come_back_and_ids_never_do(void **state)
{
    fixture *test = *state;
    must_open(test, YARD);
    must_send(test, 0, SPAWN_PAIR);
    must_send(test, 0, "remove: {body: p}");
    assert_int_equal(run(test, 0)->n_joints, 0);
    assert_false(send(test, 0, SPAWN_PAIR));
    must_send(test, 0, "remove: {instance: p}");
    must_send(test, 0, "remove: {id: 1}");
    must_send(test, 0, SPAWN_PAIR);
    const uint32_t ids[] = {0, 2, 5, 6, 0};
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(tl_room_next_body_id(test->room, ids[i]), ids[i + 1]);
    must_send(test, 0, "remove: {joint: p.neck}");
    assert_int_equal(run(test, 0)->n_joints, 0);
}

static void test_readers_see_each_edit_and_keep_old_descriptions_for_a_step(void **state)
{
    fixture *test = *state;
    must_open(test, YARD);
    must_send(test, 0, "spawn: {body: {name: rock, motion: static, position: [9, 0, 0], " BALL "}}");
    assert_true(was_moved(test, 3));
    must_send(test, 0, "set: {body: rock, position: [8, 0, 0]}");
    assert_true(was_moved(test, 3));
    assert_int_equal(tl_room_body_revision(test->room, 3), 1);
    must_send(test, 0, "set: {body: rock, friction: 0.25}");
    assert_int_equal(tl_room_body_revision(test->room, 3), 2);
    const Tl__Body *description = tl_room_body_description(test->room, 3);
    must_send(test, 0, "remove: {body: rock}");
    assert_true(was_moved(test, 3));
    assert_null(tl_room_body_description(test->room, 3));
    run(test, 1);
    assert_false(was_moved(test, 3));
    assert_near(description->shapes[0]->friction, 0.25, 0);
    assert_near(description->shapes[0]->sphere->radius, 0.5, 0);
}

static void test_a_force_that_has_ended_is_gone_before_the_next_step(void **state)
{
    fixture *test = *state;
    open_with_players(test, YARD);
    must_send(test, ANN, "force: {body: craft, world: [60, 0, 0], ticks: 100}");
    const tl_room_input inputs[] = {
        {ANN, command_from(&test->pool, "set: {body: craft, motion: kinematic}")},
        {ANN, command_from(&test->pool, "set: {body: craft, motion: dynamic}")},
        {ANN, command_from(&test->pool, "force: {body: craft, world: [0, 120, 0], ticks: 100}")},
    };
    tl_room_pass(test->room, inputs, sizeof inputs / sizeof *inputs, NULL, NULL);
    Tl__SavedRoom *saved = save(test->room);
    assert_int_equal(saved->n_forces, 1);
    tl__saved_room__free_unpacked(saved, NULL);
    assert_gains(test, 1, 0, 2);

    must_send(test, ANN, "pause: {}");
    must_send(test, ANN, "remove: {body: craft}");
    run(test, 5);
    must_send(test, ANN, "resume: {}");
    assert_int_equal(run(test, 5)->n_bodies, 1);
}

static void test_removing_a_held_body_ends_its_forces_and_names_it_in_events(void **state)
{
    fixture *test = *state;
    open_with_players(test, YARD);
    must_send(test, ANN, "spawn: {body: {motion: static, shapes: [{sphere: {radius: 3}, sensor: true}]}}");
    must_send(test, ANN, "force: {body: craft, world: [1, 0, 0], ticks: 100}");
    must_send(test, BOB, "remove: {body: craft}");
    size_t count;
    const Tl__Event *events = tl_room_events(test->room, &count);
    assert_int_equal(count, 1);
    assert_int_equal(events->kind, TL__EVENT__KIND__SENSOR_EXIT);
    assert_string_equal(events->b, "craft");
    must_send(test, BOB, "spawn: {body: {name: craft, " BALL "}}");
    assert_gains(test, 4, 0, 0);
    must_send(test, BOB, "take: {body: craft}");
    must_send(test, ANN, "leave: {}");
    assert_int_equal(tl_room_body_holder(test->room, 4), BOB);
}

static void test_set_changes_only_what_it_gives(void **state)
{
    fixture *test = *state;
    open_with_players(test, YARD);
    must_send(test, ANN, "throttle: {body: craft, thruster: main, value: 1}");
    must_send(test, BOB, "set: {body: craft, mass: 2}");
    assert_near(run(test, 0)->bodies[0]->velocity[0], 1 + 0.5, 1e-4);
    must_send(test, BOB, "set: {body: craft, thrusters: [{name: main, max_force: 240}]}");
    assert_gains(test, 1, 2, 0);
    must_send(test, ANN, "release: {}");
    assert_gains(test, 1, 0, 0);
    must_send(test, BOB, "set: {body: lift, velocity: [0, 6, 0]}");
    assert_vector(run(test, 9)->bodies[1]->position, 0, 1, 9, 1e-5);
    must_send(test, BOB, "set: {body: craft, motion: static}");
    assert_vector(run(test, 0)->bodies[0]->velocity, 0, 0, 0, 0);
}

static void test_a_position_frees_a_frozen_body(void **state)
{
    fixture *test = *state;
    must_open(test, YARD);
    must_send(test, 0, "set: {body: craft, velocity: [6000, 0, 0]}");
    assert_true(run(test, 2)->bodies[0]->frozen);
    assert_false(send(test, 0, "set: {body: craft, mass: 2}"));
    must_send(test, 0, "set: {body: craft, position: [1, 2, 3]}");
    const Tl__BodyState *craft = run(test, 1)->bodies[0];
    assert_false(craft->frozen);
    assert_vector(craft->position, 1, 2, 3, 1e-6);
}

static void test_a_body_that_is_let_go_while_frozen_is_freed_without_its_throttle(void **state)
{
    fixture *test = *state;
    open_with_players(test, YARD);
    must_send(test, ANN, "throttle: {body: craft, thruster: main, value: 1}");
    must_send(test, BOB, "set: {body: craft, velocity: [6000, 0, 0]}");
    assert_true(run(test, 2)->bodies[0]->frozen);
    must_send(test, ANN, "release: {}");
    must_send(test, BOB, "set: {body: craft, position: [1, 2, 3]}");
    assert_gains(test, 1, 0, 0);
}

static void test_a_body_that_is_made_static_loses_its_holders_gimbal(void **state)
{
    fixture *test = *state;
    open_with_players(test, YARD);
    must_send(test, ANN, "gimbal: {body: craft, thruster: main, direction: [4, 3, 0]}");
    must_send(test, BOB, "set: {body: craft, motion: static}");
    must_send(test, BOB, "set: {body: craft, motion: dynamic}");
    must_send(test, BOB, "throttle: {body: craft, thruster: main, value: 1}");
    assert_gains(test, 1, 1, 0);
}

static void test_a_gimbal_is_held_like_a_throttle(void **state)
{
    fixture *test = *state;
    open_with_players(test, YARD "timeline: [{tick: 0, throttle: {body: craft, thruster: main, value: 1}}]");
    must_send(test, ANN, "gimbal: {body: craft, thruster: main, direction: [4, 3, 0]}");
    assert_false(send(test, BOB, "gimbal: {body: craft, thruster: main, direction: [1, 0, 0]}"));
    must_send(test, BOB, "set: {body: craft, friction: 0}");
    assert_gains(test, 1, 0.8, 0.6);
    must_send(test, ANN, "release: {}");
    assert_gains(test, 1, 1, 0);
}

static void test_a_timeline_is_checked_against_its_own_edits(void **state)
{
    fixture *test = *state;
#define KICK(tick) "- {tick: " #tick ", impulse: {body: p.tail, world: [1, 0, 0]}}\n"
#define LIFE YARD "timeline:\n- {tick: 5, " SPAWN_PAIR "}\n- {tick: 9, remove: {instance: p}}\n"
    assert_false(open_room(test, LIFE KICK(4)));
    assert_string_equal(test->error.path, "timeline[2].impulse.body");
    assert_false(open_room(test, LIFE KICK(9)));
    assert_false(open_room(test, LIFE "- {tick: 6, set: {body: p.tail, motion: static}}\n" KICK(7)));
    assert_contains(test->error.message, "static");
    must_open(test, LIFE KICK(7));
    assert_int_equal(run(test, 5)->n_bodies, 2);
    assert_int_equal(run(test, 1)->n_bodies, 4);
    must_send(test, 0, "remove: {body: p.tail}");
    const Tl__State *end = run(test, 5);
    assert_int_equal(end->n_bodies, 2);
    assert_int_equal(end->n_events, 1);
    assert_contains(end->events[0]->reason, "timeline[2].impulse.body: there is no body");
}

static void test_spawning_and_removing_leaves_memory_flat(void **state)
{
    fixture *test = *state;
    must_open(test, YARD);
    const char *spawn_wedge = "spawn: {body: {name: q, position: [0, 21, 0], shapes: [{" WEDGE "}]}}";
    const char *const cycle[] = {SPAWN_PAIR, spawn_wedge, "set: {body: p, mass: 3}", "remove: {instance: p}",
                                 "remove: {body: q}"};
    tl_room_input inputs[5];
    for (size_t i = 0; i < 5; i++)
        inputs[i] = (tl_room_input){0, command_from(&test->pool, cycle[i])};
    size_t settled = 0;
    for (int round = 0; round < 3000; round++) {
        tl_room_step(test->room, inputs, 3, NULL, NULL);
        tl_room_step(test->room, inputs + 3, 2, NULL, NULL);
        settled = round == 1000 ? mallinfo2().uordblks : settled;
    }
    assert_int_equal(tl_room_last_body_id(test->room), 2 + 3 * 3000);
    assert_at_most((double)mallinfo2().uordblks, (double)settled + 4 * 3 * 2000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ROOM_TEST(test_refused_edits_change_nothing),
        ROOM_TEST(test_each_input_is_told_the_bodies_that_it_made),
        ROOM_TEST(test_names_come_back_and_ids_never_do),
        ROOM_TEST(test_readers_see_each_edit_and_keep_old_descriptions_for_a_step),
        ROOM_TEST(test_a_force_that_has_ended_is_gone_before_the_next_step),
        ROOM_TEST(test_removing_a_held_body_ends_its_forces_and_names_it_in_events),
        ROOM_TEST(test_set_changes_only_what_it_gives),
        ROOM_TEST(test_a_position_frees_a_frozen_body),
        ROOM_TEST(test_a_body_that_is_made_static_loses_its_holders_gimbal),
        ROOM_TEST(test_a_body_that_is_let_go_while_frozen_is_freed_without_its_throttle),
        ROOM_TEST(test_a_gimbal_is_held_like_a_throttle),
        ROOM_TEST(test_a_timeline_is_checked_against_its_own_edits),
        ROOM_TEST(test_spawning_and_removing_leaves_memory_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
