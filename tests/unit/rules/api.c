/* Hooks, reading, commands and queries. */
#include <stdlib.h>

#include "fixture.h"

static const char *room_property(const fixture *test, const char *name)
{
    const char *value = tl_room_property(test->room, (tl_subject){0}, name);
    return value ? value : "absent";
}

static void test_hooks_come_in_order_with_their_players(void **state)
{
    fixture *test = *state;
    open_script(test, "local function note(text) state[#state + 1] = text "
                      "  room.property{name = 'log', value = table.concat(state, ' ')} end "
                      "function on.start() note('start') end "
                      "function on.tick() note(room.tick()) assert(room.time() == room.tick() / room.rate) end "
                      "function on.join(p) note(p.name) "
                      "  assert(p.id == 4 and p.role == 'player' and p.seat == 'pilot' and p.seat_number == 1) "
                      "  assert(p.body == 'ship' and p.bodies[1] == 1 and p.claims.rank == 3 and not p.away) "
                      "  assert(room.player('ann').id == 4 and room.player(4) and #room.players() == 1) "
                      "  assert(room.body('ship').owner == 'ann') end "
                      "function on.message(p, name, data) note(name .. data.n) end "
                      "function on.leave(p) note(p.body) end");
    issue(test, 4, "join: {name: ann, seat: pilot, claims: {rank: 3}}");
    issue(test, 4, "send: {name: hello, data: {n: 2.0}}");
    issue(test, 4, "leave: {}");
    assert_string_equal(room_property(test, "log"), "\"start ann 0 hello2 1 ship 2\"");
}

static void test_contacts_and_sensors_reach_their_hooks(void **state)
{
    fixture *test = *state;
    open_script(test, "function on.start() room.set{body = 'ship', velocity = {10, 0, 0}, report_contacts = true} "
                      "  room.spawn{body = {name = 'gate', motion = 'static', position = {4, 0, 0}, "
                      "                     shapes = {{sphere = {radius = 1}, sensor = true}}}} end "
                      "function on.sensor(e) room.property{name = e.kind, value = e.a .. ' ' .. e.b} end "
                      "function on.contact(e) room.property{name = e.kind, value = e.impulse} end");
    run(test, 60);
    assert_string_equal(room_property(test, "sensor_enter"), "\"gate ship\"");
    assert_string_equal(room_property(test, "sensor_exit"), "\"gate ship\"");
    assert_near(strtod(room_property(test, "contact_begin"), NULL), 2 * 10, 2);
}

static void test_the_world_can_be_read(void **state)
{
    assert_runs(*state, "local rock = room.body('rock') "
                        "assert(rock.id == 2 and rock.position == vec(10, 0, 0) and rock.rotation == quat()) "
                        "assert(room.body(1).user.hull == 7 and room.body(rock).group == 'default') "
                        "for _, none in ipairs{'', 'moon', 'rock\\0', 0, 3, -1, 1 << 32 | 1, 0.5, {}, true} do "
                        "  assert(not room.body(none) and not room.player(none)) end "
                        "assert(#room.bodies() == 2 and room.user.mode == 'duel') "
                        "assert(tostring(room.parameters.lives) == '3' and room.parameters.pace == 0.5) "
                        "room.property{body = rock, name = 'ore', value = {gold = 2}} "
                        "assert(room.properties{body = 'rock'}.ore.gold == 2 and next(room.properties()) == nil) "
                        "assert(room.properties{player = 'nobody'} == nil)");
}

static void test_commands_act(void **state)
{
    fixture *test = *state;
    open_script(test, "function on.join(p) "
                      "  room.gimbal{body = 'ship', thruster = 'main', direction = {0, 0, 1}} "
                      "  room.throttle{body = 'ship', thruster = 'main', value = 1} "
                      "  room.force{body = 'ship', world = {0, 240, 0}} room.impulse{body = 'ship', world = {6, 0, 0}} "
                      "  local id = room.spawn{body = {name = 'gem', position = {0, 50, 0}, lock = {position = {'y'}}, "
                      "    layers = {'default'}, "
                      "    shapes = {{hull = {points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, vec(0, 0, 1)}}}}}} "
                      "  assert(id == 3) room.give{body = 'gem', player = p} room.remove{body = 'rock'} "
                      "  room.show{player = p, groups = {'secret'}} end "
                      "function on.message(p) room.kick{player = p, reason = 'rude'} room.finish{result = {1}} end");
    issue(test, 1, "join: {name: ann, seat: extra}");
    tl_body_state ship;
    assert_true(tl_room_body_state(test->room, 1, &ship));
    assert_near(ship.velocity.x, 3, 1e-5);
    assert_near(ship.velocity.y, 2, 1e-5);
    assert_near(ship.velocity.z, 1, 1e-5);
    assert_string_equal(tl_room_body_owner(test->room, 3)->name, "ann");
    assert_int_equal(tl_room_body_named(test->room, "rock"), 0);
    assert_true(tl_room_player(test->room, 1)->sight & 2);
    issue(test, 1, "send: {name: insult}");
    assert_null(tl_room_player(test->room, 1));
    assert_string_equal(tl_room_ending(test->room)->result->json, "[1]");
}

static void test_queries_answer(void **state)
{
    assert_runs(*state, "local hit = room.ray{origin = vec(), direction = {1, 0, 0}, ignore = 'ship'} "
                        "assert(hit.body == 'rock' and hit.distance == 9 and hit.normal == vec(-1, 0, 0)) "
                        "assert(room.ray{origin = {0, 5, 0}, direction = {0, 1, 0}} == nil) "
                        "local ball = {sphere = {radius = 1}} "
                        "hit = room.cast{origin = {5, 0, 0}, direction = {1, 0, 0}, shape = ball} "
                        "assert(math.abs(hit.distance - 3) < 0.02) "
                        "local found = room.overlap{origin = {1, 0, 0}, shape = ball} "
                        "assert(found.count == 1 and found.bodies[1].name == 'ship') "
                        "assert(room.inspect{body = 'rock'}.position.x == 10) "
                        "assert(room.mechanisms().count == 0 and room.field().rate == 60)");
}

static void test_queries_look_back_by_the_scripts_own_ticks(void **state)
{
    fixture *test = *state;
    open_script(test,
                "function on.start() room.set{body = 'ship', velocity = {0, 60, 0}} end "
                "function on.message(p) "
                "  local function top(keys) keys.origin, keys.direction = {0, 99, 0}, {0, -1, 0} "
                "    return math.floor(room.ray(keys).point.y + 0.5) end "
                "  room.property{name = 'tops', value = {top{}, top{tick = room.tick() - 2}, top{seen_by = p}}} end");
    issue(test, 1, "join: {name: ann, role: operator, seat: extra}");
    issue(test, 1, "pause: {}");
    run(test, 5);
    issue(test, 1, "resume: {}");
    run(test, 8);
    issue(test, 1, "{send: {name: look}, seen: 12}");
    assert_string_equal(room_property(test, "tops"), "[11,9,7]");
}

static void test_bad_keys_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"room.set{body = 'ship', mas = 1}", "game.lua:1: room.set: mas: unknown key; did you mean \"mass\"?"},
        {"room.set{body = 'ship', mass = '1'}", "mass: expected a number, not a string"},
        {"room.set{body = 'ship', mass = -1}", "game.lua:1: room.set: mass: "},
        {"room.set{body = 'shp', mass = 1}", "did you mean \"ship\"?"},
        {"room.set{body = 'ship', position = {1, 0/0, 0}}", "position[2]: the number is not finite"},
        {"room.set{body = 'ship', position = {x = 1}}", "position: expected a list of numbers, with no names"},
        {"room.set{body = 'ship', motion = 'statik'}", "did you mean \"static\"?"},
        {"room.set{body = 'ship\\0'}", "zero byte"},
        {"room.set{'ship'}", "names and values"},
        {"room.set('ship')", "expected a table, not a string"},
        {"room.spawn{body = {shapes = {{sphere = {radius = 0}}}}}", "room.spawn: body.shapes[1].sphere.radius: "},
        {"room.force{body = 'ship', ticks = 1.5}", "ticks: expected a whole number"},
        {"room.tell{name = 'a', player = 'b', group = 'c'}", "player: cannot stand beside \"group\""},
        {"room.tell{name = 'a', data = {f = print}}", "data.f: a function cannot be sent"},
        {"room.tell{name = 'a', data = ('a'):rep(1e5)}", "data: the data is far longer"},
        {"room.ray{origin = vec(), seenby = 'a'}", "did you mean \"seen_by\"?"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_start_fails(*state, cases[i][0], cases[i][1]);
    assert_runs(*state, "assert(not pcall(room.remove, {body = 'moon'}))");
}

static void test_data_makes_the_round_trip(void **state)
{
    static const char *const values[] = {
        "[]", "{}", "[1,null,3]", "{\"a\":[[],{}],\"b\":false}", "0.1", "-7", "\"é\\\"\\\\\\u000a\"",
    };
    fixture *test = *state;
    open_script(test, "function on.message(_, _, data) room.property{name = 'echo', value = data} end");
    issue(test, 1, "join: {name: ann}");
    for (size_t i = 0; i < COUNT(values); i++) {
        Tl__Command *command = command_from(&test->pool, "send: {name: a, data: 0}");
        command->send->data->json = (char *)values[i];
        tl_room_step(test->room, &(tl_room_input){1, command}, 1, fail_on_refusal, NULL);
        assert_string_equal(room_property(test, "echo"), values[i]);
    }
    assert_runs(test, "room.property{name = 'odd', value = {('é'):sub(1, 1) .. '\\0', {[1e9] = 1}}}");
    assert_string_equal(room_property(test, "odd"), "[\"\\ufffd\\ufffd\",{\"1000000000\":1}]");
}

static void test_print_raises_a_log_event(void **state)
{
    fixture *test = *state;
    assert_runs(test, "print('at', 1.5, nil, {a = {1}}, {print}, '\\n')");
    size_t count;
    const Tl__Event *events = tl_room_events(test->room, &count);
    assert_int_equal(count, 1);
    assert_string_equal(events->text, "at 1.5 nil {\"a\":[1]} table ?");
}

static void test_rules_can_pause_and_resume(void **state)
{
    fixture *test = *state;
    open_script(test, "function on.tick() if room.tick() == 2 then room.pause() end end "
                      "function on.join() room.resume() end");
    assert_restores_exactly(test, 10, 1);
    assert_int_equal(tl_room_world_tick(test->room), 3);
    issue(test, 1, "join: {}");
    assert_int_equal(tl_room_world_tick(test->room), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RULES_TEST(test_rules_can_pause_and_resume),
        RULES_TEST(test_hooks_come_in_order_with_their_players),
        RULES_TEST(test_contacts_and_sensors_reach_their_hooks),
        RULES_TEST(test_the_world_can_be_read),
        RULES_TEST(test_commands_act),
        RULES_TEST(test_queries_answer),
        RULES_TEST(test_queries_look_back_by_the_scripts_own_ticks),
        RULES_TEST(test_bad_keys_are_named),
        RULES_TEST(test_data_makes_the_round_trip),
        RULES_TEST(test_print_raises_a_log_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
