/* Seats, returning players, properties, visibility, looking back and pauses. */
#include "room/views.h"
#include "rooms.h"

#define CRAFT BALL ", mass: 1, thrusters: [{name: main, direction: [1, 0, 0], max_force: 60}]"
#define TEAMS                                                                                         \
    SPACE "grace: 0.5\ngroups: [red, blue]\n"                                                         \
          "templates: [{name: craft, bodies: [{" CRAFT "}]}]\n"                                       \
          "bodies: [{name: flag, group: red, position: [0, 9, 0], report_contacts: true, " CRAFT "}," \
          " {name: wall, motion: static, position: [0, 20, 0], " BALL "}]\n"                          \
          "seats:\n"                                                                                  \
          "- {name: red, template: craft, count: 2, spacing: [0, 0, 3], sees: [red]}\n"               \
          "- {name: blue, template: craft, position: [50, 0, 0]}\n"

enum { CAT = 9, DAN = 11, BOSS = 20 };

static void open_teams(fixture *test)
{
    must_open(test, TEAMS);
    must_send(test, ANN, "join: {name: ann}");
    must_send(test, BOB, "join: {name: bob}");
}

static tl_body_state state_of(const fixture *test, const char *name)
{
    tl_body_state state;
    assert_true(tl_room_body_state(test->room, tl_room_body_named(test->room, name), &state));
    return state;
}

static const Tl__Answer *ask(fixture *test, tl_player_id player, const char *yaml)
{
    return tl_room_query_as(test->room, tl_room_player(test->room, player),
                            message_from(&test->pool, &tl__query__descriptor, yaml), &test->pool, &test->error);
}

static const char *first_hit(fixture *test, tl_player_id player, const char *yaml)
{
    const Tl__Answer *answer = ask(test, player, yaml);
    if (!answer)
        fail_msg("%s: %s", test->error.path, test->error.message);
    return answer->kind_case == TL__ANSWER__KIND_HIT ? answer->hit->body : "nothing";
}

static void test_seats_fill_evenly_and_then_the_room_is_full(void **state)
{
    fixture *test = *state;
    open_teams(test);
    must_send(test, CAT, "join: {name: cat}");
    assert_string_equal(tl_room_player(test->room, BOB)->seat->name, "blue");
    assert_near(state_of(test, "red2").position.z, 3, 0);
    assert_false(send(test, DAN, "join: {name: dan}"));
    assert_contains(test->error.message, "full");
    must_send(test, DAN, "join: {name: dan, role: spectator}");
    must_send(test, BOSS, "join: {role: operator}");
    assert_null(tl_room_player(test->room, BOSS)->seat);

    must_send(test, ANN, "leave: {}");
    assert_int_equal(tl_room_body_named(test->room, "red1"), 0);
    assert_false(send(test, ANN, "join: {name: ann, seat: blue}"));
    must_send(test, ANN, "join: {name: ann}");
    assert_ptr_equal(tl_room_body_owner(test->room, tl_room_body_named(test->room, "red1")),
                     tl_room_player(test->room, ANN));
}

static void test_a_player_drives_only_what_is_its_own(void **state)
{
    fixture *test = *state;
    open_teams(test);
    must_send(test, BOSS, "join: {role: operator}");
    must_send(test, ANN, "throttle: {body: red1, thruster: main, value: 1}");
    assert_false(send(test, ANN, "take: {body: blue1}"));
    assert_false(send(test, ANN, "take: {body: flag}"));
    assert_false(send(test, BOSS, "take: {body: blue1}"));
    must_send(test, BOSS, "give: {body: red1, player: bob}");
    assert_gains(test, tl_room_body_named(test->room, "red1"), 0, 0);
    assert_false(send(test, ANN, "take: {body: red1}"));
    must_send(test, BOB, "take: {body: red1}");
}

static void test_a_seat_waits_for_exactly_its_grace(void **state)
{
    fixture *test = *state;
    open_teams(test);
    uint32_t craft = tl_room_body_named(test->room, "blue1");
    must_send(test, BOB, "throttle: {body: blue1, thruster: main, value: 1}");
    must_send(test, BOB, "drop: {}");
    assert_gains(test, craft, 0, 0);
    run(test, 28);
    must_send(test, BOB, "join: {name: bob}");
    assert_int_equal(tl_room_player(test->room, BOB)->bodies[0], craft);

    must_send(test, BOB, "drop: {}");
    assert_true(run(test, 29)->players[0]->away);
    assert_int_equal(run(test, 1)->events[0]->kind, TL__EVENT__KIND__PLAYER_LEFT);
    assert_int_equal(tl_room_body_revision(test->room, craft), 0);
}

static void test_bad_seats_name_their_key(void **state)
{
    static const mistake mistakes[] = {
        {"{body: a}", "seats[0]", "name"},
        {"{name: s, body: b}", "seats[0].body", "no body"},
        {"{name: s, body: a, count: 2}", "seats[0].count", "one player"},
        {"{name: s, body: a}, {name: t, body: a}", "seats[1].body", "seats[0]"},
        {"{name: s}, {name: s}", "seats[1].name", "already"},
        {"{name: s, count: 0}", "seats[0].count", "from 1"},
        {"{name: s, template: u}", "seats[0].template", "no template"},
        {"{name: s, template: t, position: [1, 2]}", "seats[0]", "three numbers"},
        {"{name: s, template: t, count: 9, spacing: [1e7, 0, 0]}", "seats[0].position", "bounds"},
        {"{name: s, sees: [green]}", "seats[0].sees[0]", "green"},
    };
    fixture *test = *state;
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        char yaml[512];
        snprintf(yaml, sizeof yaml,
                 "{bodies: [{name: a, " BALL "}], templates: [{name: t, bodies: [{" BALL "}]}], seats: [%s]}",
                 mistakes[i].text);
        assert_false(open_room(test, yaml));
        assert_blames(test, &mistakes[i]);
    }
}

static void test_properties_are_bounded_and_go_with_their_subject(void **state)
{
    fixture *test = *state;
    open_teams(test);
    must_send(test, 0, "property: {body: flag, name: b, value: [1, {x: no}]}");
    must_send(test, 0, "property: {body: flag, name: a, value: 2}");
    assert_string_equal(run(test, 1)->bodies[0]->properties->json, "{\"a\": 2, \"b\": [1, {\"x\": \"no\"}]}");
    must_send(test, 0, "remove: {body: flag}");
    assert_null(tl_room_property(test->room, (tl_subject){.body = 1}, "a"));
    for (int n = 0; n <= TL_MAX_PROPERTIES; n++) {
        char yaml[64];
        snprintf(yaml, sizeof yaml, "property: {player: ann, name: p%d, value: 1}", n);
        assert_int_equal(send(test, 0, yaml), n < TL_MAX_PROPERTIES);
    }

    const char *broken[] = {"{", "1\n", "NaN", "\"\xff\"", "1 2"};
    Tl__Command *command = command_from(&test->pool, "property: {name: p, value: 0}");
    for (size_t i = 0; i < sizeof broken / sizeof *broken; i++) {
        command->property->value->json = (char *)broken[i];
        tl_room_step(test->room, &(tl_room_input){0, command}, 1, NULL, NULL);
        assert_null(tl_room_property(test->room, (tl_subject){0}, "p"));
    }
}

static void test_a_hidden_body_is_in_no_answer_error_or_event(void **state)
{
    fixture *test = *state;
    open_teams(test);
    const char *up = "ray: {origin: [0, 5, 0], direction: [0, 1, 0]}";
    assert_string_equal(first_hit(test, ANN, up), "flag");
    assert_string_equal(first_hit(test, BOB, up), "wall");
    assert_int_equal(ask(test, BOB, "overlap: {origin: [0, 9, 0], shape: {sphere: {radius: 1}}}")->overlap->count, 0);
    assert_null(ask(test, BOB, "inspect: {body: flag}"));
    assert_null(ask(test, BOB, "inspect: {body: flaq}"));
    assert_null(strstr(test->error.message, "flag"));
    assert_false(send(test, BOB, "take: {body: flag}"));
    assert_contains(test->error.message, "there is no body");
    assert_null(ask(test, BOB, "{seen_by: ann, ray: {direction: [0, 1, 0]}}"));

    must_send(test, 0, "set: {body: flag, velocity: [0, 60, 0]}");
    size_t count = 0;
    while (tl_room_events(test->room, &count), count == 0)
        run(test, 1);
    assert_true(tl_room_event_reaches(test->room, 0, tl_room_player(test->room, ANN)));
    assert_false(tl_room_event_reaches(test->room, 0, tl_room_player(test->room, BOB)));
}

/* The target goes 1 m a tick, and is 0.2 m wide. */
#define RANGE                        \
    SPACE "history: 0.25\nbodies:\n" \
          "- {name: target, position: [0, 0, 9], velocity: [60, 0, 0], shapes: [{sphere: {radius: 0.1}}]}\n"

static const char *shoot(fixture *test, const char *when, double x)
{
    char yaml[128];
    snprintf(yaml, sizeof yaml, "{%s, ray: {origin: [%g, 0, 0], direction: [0, 0, 1]}}", when, x);
    return first_hit(test, ANN, yaml);
}

static void test_a_query_finds_bodies_where_they_were(void **state)
{
    fixture *test = *state;
    open_with_players(test, RANGE);
    run(test, 38);
    assert_string_equal(shoot(test, "tick: 40", 40), "target");
    assert_string_equal(shoot(test, "tick: 25", 25), "target");
    assert_string_equal(shoot(test, "tick: 30.5", 30.5), "target");
    assert_string_equal(shoot(test, "tick: 30", 40), "nothing");
    assert_null(ask(test, ANN, "{tick: 24, ray: {direction: [0, 0, 1]}}"));
    assert_contains(test->error.message, "from 25 to 40");

    must_send(test, ANN, "{seen: 34, spawn: {body: {name: late, position: [35, 0, 5], " BALL "}}}");
    assert_string_equal(shoot(test, "seen_by: ann", 35), "target");
    must_send(test, ANN, "{seen: 0, release: {}}");
    assert_string_equal(shoot(test, "seen_by: ann", 42 - 15), "target");
}

static void test_a_body_that_has_stopped_keeps_its_past(void **state)
{
    fixture *test = *state;
    open_with_players(test, RANGE);
    run(test, 8);
    must_send(test, 0, "set: {body: target, motion: static, velocity: [0, 0, 0]}");
    run(test, 9);
    assert_string_equal(shoot(test, "tick: 7", 7), "target");
    assert_string_equal(shoot(test, "tick: 15", 10), "target");
    run(test, 30);
    must_send(test, 0, "set: {body: target, position: [99, 0, 9]}");
    assert_string_equal(shoot(test, "tick: 37", 10), "target");
}

static void test_a_pause_changes_nothing_but_the_count_of_ticks(void **state)
{
    const char *scene = "{bodies: [{name: a, " BALL "}], timeline: [{tick: 9, impulse: {body: a, world: [99, 0, 0]}}]}";
    fixture *test = *state;
    must_open(test, scene);
    run(test, 20);
    tl_body_state unbroken = state_of(test, "a");

    must_open(test, scene);
    run(test, 9);
    must_send(test, 0, "pause: {}");
    must_send(test, ANN, "join: {}");
    assert_false(send(test, ANN, "impulse: {body: a, world: [1, 0, 0]}"));
    assert_near(run(test, 30)->time, 9.0 / 60, 0);
    must_send(test, 0, "resume: {}");
    assert_int_equal(run(test, 10)->tick, 53);
    tl_body_state paused = state_of(test, "a");
    assert_memory_equal(&paused.position, &unbroken.position, sizeof paused.position);
}

static void test_a_save_in_a_pause_is_exact_after_pushes_and_after_letting_go(void **state)
{
    fixture *test = *state;
    open_with_players(test, "bodies: [{name: a, position: [0, 1, 0], " BALL ",\n"
                            "          thrusters: [{name: main, direction: [1, 0, 0], max_force: 9}]},\n"
                            "         {motion: static, position: [0, -1, 0], shapes: [{box: {size: [99, 2, 99]}}]}]");
    must_send(test, ANN, "throttle: {body: a, thruster: main, value: 1}");
    run(test, 60);
    must_send(test, 0, "pause: {}");
    must_send(test, ANN, "drop: {}");
    must_send(test, BOB, "impulse: {body: a, world: [0, 0, 5], at_local: [0, 0.1, 0]}");
    Tl__SavedRoom *saved = save(test->room);
    tl_room *rooms[] = {test->room, must_restore(test, saved, true)};
    const tl_room_input resume = {0, command_from(&test->pool, "resume: {}")};
    for (int tick = 0; tick < 60; tick++) {
        for (size_t i = 0; i < 2; i++)
            tl_room_step(rooms[i], &resume, 1, NULL, NULL);
        assert_int_equal(tl_room_hash(rooms[1]), tl_room_hash(rooms[0]));
    }
    tl_room_destroy(rooms[1]);
    tl__saved_room__free_unpacked(saved, NULL);
}

static void test_a_property_that_is_long_gone_changes_no_digest_after_a_restore(void **state)
{
    fixture *test = *state;
    must_open(test, "bodies: [{name: a, " BALL "}]");
    must_send(test, 0, "property: {body: a, name: score, value: 1}");
    must_send(test, 0, "property: {body: a, name: score}");
    Tl__SavedRoom *saved = save(test->room);
    tl_room *copy = must_restore(test, saved, true);
    must_send(test, 0, "remove: {body: a}");
    tl_room_step(copy, &(tl_room_input){0, command_from(&test->pool, "remove: {body: a}")}, 1, NULL, NULL);
    assert_int_equal(tl_room_digest(copy), tl_room_digest(test->room));
    tl_room_destroy(copy);
    tl__saved_room__free_unpacked(saved, NULL);
}

static void test_a_body_removed_in_a_pause_keeps_its_name_and_group_in_its_last_event(void **state)
{
    fixture *test = *state;
    for (int ticks = 1; ticks < 6; ticks++) {
        must_open(test, "{groups: [red], bodies: [{name: floor, motion: static, report_contacts: true, " BALL "},"
                        " {name: spy, group: red, position: [0, 0.1, 0], " BALL "}]}");
        must_send(test, ANN, "join: {}");
        must_send(test, 0, "pause: {}");
        must_send(test, 0, "remove: {body: spy}");
        run(test, ticks);
        must_send(test, 0, "resume: {}");
        size_t count;
        const Tl__Event *events = tl_room_events(test->room, &count);
        assert_int_equal(count, 1);
        assert_int_equal(events[0].kind, TL__EVENT__KIND__CONTACT_END);
        assert_non_null(events[0].b);
        assert_string_equal(events[0].b, "spy");
        assert_false(tl_room_event_reaches(test->room, 0, tl_room_player(test->room, ANN)));
        run(test, ticks - 1);
    }
}

static void test_a_game_goes_on_from_a_save_at_any_tick(void **state)
{
    fixture *test = *state;
    const char *scene = TEAMS "history: 0.1\ntimeline:\n"
                              "- {tick: 1, player: ann, join: {claims: {rank: 3}}}\n"
                              "- {tick: 2, player: bob, join: {}}\n"
                              "- {tick: 3, player: ann, seen: 1.5, throttle: {body: red1, thruster: main, value: 1}}\n"
                              "- {tick: 4, property: {player: bob, name: health, value: 7}}\n"
                              "- {tick: 5, show: {player: bob, groups: [red]}}\n"
                              "- {tick: 6, player: bob, drop: {}}\n"
                              "- {tick: 7, give: {body: flag, player: ann}}\n"
                              "- {tick: 45, finish: {result: {winner: ann}}}\n";
    must_open(test, scene);
    const Tl__State *end = run(test, 50);
    assert_string_equal(end->ending->result->json, "{\"winner\": \"ann\"}");
    assert_int_equal(end->tick, 46);
    assert_int_equal(end->n_players, 1);
    uint64_t last_hash = tl_room_hash(test->room);

    must_open(test, scene);
    for (int tick = 0; tick < 48; tick++, run(test, 1)) {
        Tl__SavedRoom *saved = save(test->room);
        tl_room *restored = must_restore(test, saved, true);
        assert_int_equal(tl_room_hash(restored), tl_room_hash(test->room));
        while (!tl_room_ending(restored))
            tl_room_step(restored, NULL, 0, NULL, NULL);
        assert_int_equal(tl_room_hash(restored), last_hash);
        tl_room_destroy(restored);
        tl__saved_room__free_unpacked(saved, NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ROOM_TEST(test_seats_fill_evenly_and_then_the_room_is_full),
        ROOM_TEST(test_a_player_drives_only_what_is_its_own),
        ROOM_TEST(test_a_seat_waits_for_exactly_its_grace),
        ROOM_TEST(test_bad_seats_name_their_key),
        ROOM_TEST(test_properties_are_bounded_and_go_with_their_subject),
        ROOM_TEST(test_a_hidden_body_is_in_no_answer_error_or_event),
        ROOM_TEST(test_a_query_finds_bodies_where_they_were),
        ROOM_TEST(test_a_body_that_has_stopped_keeps_its_past),
        ROOM_TEST(test_a_pause_changes_nothing_but_the_count_of_ticks),
        ROOM_TEST(test_a_save_in_a_pause_is_exact_after_pushes_and_after_letting_go),
        ROOM_TEST(test_a_property_that_is_long_gone_changes_no_digest_after_a_restore),
        ROOM_TEST(test_a_body_removed_in_a_pause_keeps_its_name_and_group_in_its_last_event),
        ROOM_TEST(test_a_game_goes_on_from_a_save_at_any_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
