#include <math.h>
#include <stdio.h>

#include "rooms.h"

#define BOB_AND_POST "bodies: [{name: bob, mass: 2, " BALL "}, {name: post, motion: static, position: [9, 0, 0]}]\n"
#define SWING "{body: bob, position: ['2 * sin(theta)', '-2 * cos(theta)', '0']}"
#define RIG(keys) BOB_AND_POST "mechanisms: [{name: rig, " keys "}]\n"
#define SLIDE "coordinates: [{name: s}], bodies: [{body: bob, position: [s, '0', '0']}]"
#define PLACED(position) RIG("coordinates: [{name: theta}], bodies: [{body: bob, position: [" position "]}]")
#define PAIR                                                                                  \
    SPACE "bodies: [{name: left, mass: 1, " BALL "}, {name: right, mass: 1, " BALL "}]\n"     \
          "mechanisms: [{name: rig, coordinates: [{name: s, value: 2, rate: 1}], bodies: [\n" \
          "  {body: left, position: [-s, '0', '0']}, {body: right, position: [s, '0', '0']}]}]\n"

/* r'' = -1 / r^2 from rest at r = 1 reaches 0 after pi / sqrt(8) s, and the logarithm has no value beyond. */
#define COLLAPSE                                                                                                  \
    SPACE "bodies: [{name: bob, mass: 1, " BALL "}, {name: free, position: [0, 9, 0], velocity: [1, 0, 0], " BALL \
          "}]\n"                                                                                                  \
          "mechanisms: [{name: rig, coordinates: [{name: r, value: 1}], potential: '-exp(-log(r))',\n"            \
          "  bodies: [{body: bob, position: [r, '0', '0']}]}]\n"

static void assert_refused(fixture *test, const mistake *mistakes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (open_room(test, mistakes[i].text))
            fail_msg("accepted: %s", mistakes[i].text);
        assert_blames(test, &mistakes[i]);
    }
}

static void assert_restores_at_every_tick(fixture *test, const char *yaml)
{
    enum { TICKS = 90 };
    uint64_t hashes[TICKS + 1];
    Tl__SavedRoom *saves[TICKS];
    must_open(test, yaml);
    for (int tick = 0; tick < TICKS; tick++) {
        hashes[tick] = tl_room_hash(test->room);
        saves[tick] = save(test->room);
        run(test, 1);
    }
    hashes[TICKS] = tl_room_hash(test->room);
    for (int start = 0; start < TICKS; start++) {
        tl_room *room = must_restore(test, saves[start], true);
        for (int tick = start; tick <= TICKS; tick++) {
            if (tl_room_hash(room) != hashes[tick])
                fail_msg("restored at tick %d, it differs at tick %d", start, tick);
            tl_room_step(room, NULL, 0, NULL, NULL);
        }
        tl_room_destroy(room);
        tl__saved_room__free_unpacked(saves[start], NULL);
    }
}

static void test_a_bad_mechanism_is_refused_by_its_path(void **state)
{
    static const mistake mistakes[] = {
        {PLACED("'2 * thetta', '0', '0'"), "mechanisms[0].bodies[0].position[0]",
         "in \"2 * thetta\", column 5: unknown name \"thetta\"; did you mean \"theta\"?"},
        {PLACED("theta, 'sinn(theta)', '0'"), "mechanisms[0].bodies[0].position[1]", "did you mean \"sin\"?"},
        {PLACED("theta, '0', '(theta + 1'"), "mechanisms[0].bodies[0].position[2]", "\"(theta + 1\", column 11"},
        {PLACED("theta, '0'"), "mechanisms[0].bodies[0].position", "expected 3"},
        {PLACED("atan2(theta, 1), '0', '0'"), "mechanisms[0].bodies[0].position[0]", "in quotes"},
        {PLACED("'1 / theta', '0', '0'"), "mechanisms[0].bodies[0]", "not finite"},
        {PLACED("theta, '1e8', '0'"), "mechanisms[0].bodies[0].position", "bounds"},
        {PLACED("'1', '0', '0'"), "mechanisms[0].coordinates[0]", "\"theta\" moves no mass"},
        {RIG("coordinates: [{name: θ}], bodies: [{body: bob, position: ['θ + φ', '0', '0']}]"),
         "mechanisms[0].bodies[0].position[0]", "column 5: unknown name \"φ\""},
        {RIG("coordinates: [{name: a}, {name: b}], bodies: [{body: bob, position: ['a + b', '0', '0']}]"),
         "mechanisms[0].coordinates[1]", "\"b\" moves no mass"},
        {RIG("bodies: [" SWING "]"), "mechanisms[0].coordinates", "from 1 to 32"},
        {RIG("coordinates: [{name: t}], bodies: [" SWING "]"), "mechanisms[0].coordinates[0].name", "time"},
        {RIG("coordinates: [{name: sin}], bodies: [" SWING "]"), "mechanisms[0].coordinates[0].name", "function"},
        {RIG("coordinates: [{name: a}, {name: a}], bodies: [" SWING "]"), "mechanisms[0].coordinates[1].name",
         "repeated"},
        {RIG("coordinates: [{name: s}], bodies: [{body: bbo}]"), "mechanisms[0].bodies[0].body", "\"bob\""},
        {RIG("coordinates: [{name: s}], bodies: [{body: post}]"), "mechanisms[0].bodies[0].body", "not dynamic"},
        {RIG("coordinates: [{name: theta}], bodies: [" SWING ", " SWING "]"), "mechanisms[0].bodies[1].body",
         "already placed"},
        {RIG(SLIDE "}, {" SLIDE), "mechanisms[1].bodies[0].body", "already placed by mechanisms[0]"},
        {RIG(SLIDE "}, {name: rig, " SLIDE), "mechanisms[1].name", "already the name"},
        {"bodies: [{name: bob, lock: {position: [z]}, " BALL "}]\nmechanisms: [{" SLIDE "}]",
         "mechanisms[0].bodies[0].body", "lock"},
        {RIG("coordinates: [{name: s}], bodies: [{body: bob, turns: [{axis: [0, 0, 0], angle: s}]}]"),
         "mechanisms[0].bodies[0].turns[0].axis", "zeros"},
        {RIG(SLIDE ", potential: 'x^2'"), "mechanisms[0].potential", "unknown name \"x\""},
        {RIG(SLIDE ", potential: 'log(s)'"), "mechanisms[0].potential", "not finite"},
        {RIG(SLIDE ", constraints: [{name: stop}]"), "mechanisms[0].constraints[0].expression", "required"},
        {RIG(SLIDE ", constraints: [{name: here, expression: 's - 1'}, {name: there, expression: 's - 2'}]"),
         "mechanisms[0].constraints[1]", "\"here\" and \"there\" contradict"},
    };
    assert_refused(*state, mistakes, sizeof mistakes / sizeof *mistakes);
}

static void test_a_long_expression_is_quoted_around_its_fault(void **state)
{
    fixture *test = *state;
    char yaml[2000];
    (void)snprintf(yaml, sizeof yaml, RIG(SLIDE ", potential: '1 +%800s oops +%800s 1'"), "", "");
    assert_false(open_room(test, yaml));
    assert_contains(test->error.message, "...\", column 805: unknown name \"oops\"");
}

static void test_a_state_line_has_coordinates_and_forces(void **state)
{
    fixture *test = *state;
    must_open(test, RIG("coordinates: [{name: u, rate: 3}, {name: v}], bodies: [{body: bob, position: [u, v, '0']}],"
                        "constraints: [{name: floor, expression: v, one_sided: true}]"));
    const Tl__State *line = run(test, 60);
    assert_int_equal(line->n_mechanisms, 1);
    const Tl__MechanismState *rig = line->mechanisms[0];
    assert_string_equal(rig->coordinates[0]->name, "u");
    assert_near(rig->coordinates[0]->value, 3, 1e-9);
    assert_near(rig->coordinates[0]->rate, 3, 1e-9);
    assert_near(rig->coordinates[0]->momentum, 6, 1e-9);
    assert_vector(rig->bodies[0]->constraint_force, 0, 2 * 9.81, 0, 1e-3);
    assert_string_equal(rig->constraints[0]->name, "floor");
    assert_near(rig->constraints[0]->multiplier, 2 * 9.81, 1e-3);
    assert_false(rig->has_frozen);

    Tl__Inspect inspect = TL__INSPECT__INIT;
    inspect.body = "bob";
    Tl__Query query = TL__QUERY__INIT;
    query.kind_case = TL__QUERY__KIND_INSPECT;
    query.inspect = &inspect;
    assert_near(tl_room_query(test->room, &query, &test->pool, &test->error)->mechanism->coordinates[0]->value, 3,
                1e-9);
}

static void test_a_placement_without_a_position_turns_in_place(void **state)
{
    fixture *test = *state;
    must_open(test, "bodies: [{name: wheel, position: [1, -2.5, 3], " BALL "}]\n"
                    "mechanisms: [{coordinates: [{name: a, rate: 2}],"
                    "  bodies: [{body: wheel, turns: [{axis: [0, 0, 5e-30], angle: a}]}]}]");
    const Tl__BodyState *wheel = run(test, 30)->bodies[0];
    assert_vector(wheel->position, 1, -2.5, 3, 1e-9);
    assert_vector(wheel->rotation, 0, 0, sin(0.5), 1e-6);
}

static void test_joints_are_made_where_a_mechanism_has_put_its_bodies(void **state)
{
    fixture *test = *state;
    must_open(test, "bodies: [{name: bob, mass: 2, " BALL "}, {name: load, mass: 1, position: [0, -4, 0], " BALL "}]\n"
                    "mechanisms: [{coordinates: [{name: theta}], bodies: [" SWING "]}]\n"
                    "joints: [{a: bob, b: load, distance: {at_a: [0, -2, 0], at_b: [0, -4, 0]}}]");
    const Tl__State *line = run(test, 60);
    assert_vector(line->bodies[1]->position, 0, -4, 0, 0.01);
    assert_vector(line->mechanisms[0]->bodies[0]->constraint_force, 0, 3 * 9.81, 0, 0.1);
}

static void test_set_leaves_the_motion_to_the_mechanism(void **state)
{
    fixture *test = *state;
    static const mistake mistakes[] = {
        {"set: {body: left, position: [0, 1, 0]}", "set.position", "mechanism"},
        {"set: {body: left, velocity: [0, 1, 0]}", "set.velocity", "mechanism"},
        {"set: {body: left, motion: static}", "set.motion", "mechanism"},
        {"set: {body: left, lock: {rotation: [x]}}", "set.lock", "mechanism"},
    };
    open_with_players(test, PAIR);
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_false(send(test, ANN, mistakes[i].text));
        assert_blames(test, &mistakes[i]);
    }
    must_send(test, ANN, "set: {body: left, mass: 4}");
    assert_near(run(test, 1)->mechanisms[0]->coordinates[0]->momentum, 5, 1e-6);
}

static void test_removing_a_body_frees_the_others(void **state)
{
    fixture *test = *state;
    open_with_players(test, PAIR);
    must_send(test, ANN, "remove: {body: left}");
    const Tl__State *line = run(test, 1);
    assert_int_equal(line->n_mechanisms, 0);
    assert_vector(line->bodies[0]->velocity, 1, 0, 0, 1e-6);
    must_send(test, ANN, "set: {body: right, velocity: [0, 1, 0]}");
}

static void test_a_singularity_freezes_only_its_mechanism(void **state)
{
    fixture *test = *state;
    open_with_players(test, COLLAPSE);
    const Tl__State *line = run(test, 118);
    assert_int_equal(line->n_events, 1);
    assert_int_equal(line->events[0]->kind, TL__EVENT__KIND__SINGULARITY);
    assert_string_equal(line->events[0]->mechanism, "rig");
    assert_near((double)line->events[0]->tick, 60 * M_PI / sqrt(8), 2);
    assert_true(line->mechanisms[0]->frozen);
    assert_vector(line->bodies[1]->position, 2, 9, 0, 1e-5);
    assert_false(send(test, ANN, "set: {body: bob, position: [1, 0, 0]}"));
    assert_contains(test->error.message, "frozen with its mechanism");
}

static void test_mechanisms_are_restored_bit_for_bit(void **state)
{
    assert_restores_at_every_tick(*state, COLLAPSE);
    assert_restores_at_every_tick(
        *state, "bodies:\n"
                "- {name: gone, position: [0, 9, 0], " BALL "}\n"
                "- {name: bob, mass: 2, " BALL "}\n"
                "- {name: ball, mass: 1, position: [4, -1, 0], velocity: [-8, 1, 0], " BALL "}\n"
                "mechanisms:\n"
                "- {coordinates: [{name: a, rate: 1}], bodies: [{body: gone, turns: [{axis: [0, 1, 0], angle: a}]}]}\n"
                "- coordinates: [{name: u, value: 1}, {name: v, value: -1}]\n"
                "  bodies: [{body: bob, position: ['u + 0.1 * sin(3 * t)', v, '0']}]\n"
                "  constraints: [{expression: '4 - u^2 - v^2', one_sided: true}]\n"
                "timeline:\n"
                "- {tick: 10, remove: {body: gone}}\n"
                "- {tick: 20, spawn: {body: {name: gone, position: [0, 9, 0], " BALL "}}}\n"
                "- {tick: 50, set: {body: bob, mass: 3}}\n");
}

static void test_a_mechanism_goes_on_from_its_plain_state(void **state)
{
    fixture *test = *state;
    must_open(test, SPACE RIG("coordinates: [{name: s, rate: 1}], bodies: [{body: bob, position: [s, 't^2', '0']}]"));
    run(test, 60);
    Tl__SavedRoom *saved = tl_room_save(test->room, &test->pool, &(tl_error){0});
    saved->has_physics = false;
    tl_room *room = must_restore(test, saved, false);
    tl_room_destroy(test->room);
    test->room = room;
    assert_vector(run(test, 60)->bodies[0]->position, 2, 4, 0, 1e-9);
}

static void test_bad_potentials_and_parameters_are_refused_by_their_paths(void **state)
{
    static const mistake mistakes[] = {
        {"potentials: [{}]", "potentials[0]", "point_mass and expression"},
        {"parameters: {stiff: 1}\npotentials: [{expression: 'stif * x'}]", "potentials[0].expression",
         "column 1: unknown name \"stif\"; did you mean \"stiff\"?"},
        {"parameters: {x: 1}\npotentials: [{expression: x}]", "potentials[0].expression", "rename the parameter"},
        {"potentials: [{point_mass: {}}]", "potentials[0].point_mass.gm", "required"},
        {BOB_AND_POST "potentials: [{point_mass: {body: bbo, gm: 1}}]", "potentials[0].point_mass.body", "\"bob\""},
        {BOB_AND_POST "potentials: [{point_mass: {body: bob, position: [0, 0, 0], gm: 1}}]", "potentials[0].point_mass",
         "not both"},
        {"bodies: [{charge: 1e20, " BALL "}]", "bodies[0].charge", "out of range"},
        {"parameters: {s: 1}\n" RIG(SLIDE), "mechanisms[0].coordinates[0].name", "parameter"},
    };
    assert_refused(*state, mistakes, sizeof mistakes / sizeof *mistakes);
}

#define RIDE_FROM(position, keys)                                                                                    \
    "bodies: [{name: sled, position: [" position "], " BALL "}, {name: ice, motion: static, position: [10, 0, 0],\n" \
    "  shapes: [{heightfield: {columns: 3, rows: 2, spacing: 4, heights: [0, 0, 0, 0, 0, 0]}, position: [0, 0, "     \
    "-1]}]}]\n"                                                                                                      \
    "landscapes: [{ground: ice, vehicles: [{body: sled" keys "}]}]"

static void test_a_vehicle_must_start_over_its_ground_unless_it_sticks(void **state)
{
    static const mistake mistakes[] = {
        {RIDE_FROM("9, 0, 0", ""), "landscapes[0].vehicles[0].body", "x = 9, but \"ice\" reaches only from 10 to 18"},
        {RIDE_FROM("12, 0, 4", ""), "landscapes[0].vehicles[0].body", "z = 4, but \"ice\" reaches only from -1 to 3"},
    };
    assert_refused(*state, mistakes, sizeof mistakes / sizeof *mistakes);
    must_open(*state, RIDE_FROM("18, 0, -1", ""));
    must_open(*state, RIDE_FROM("9, 0, 0", ", stick: true"));
    assert_restores_at_every_tick(
        *state, RIDE_FROM("17, 0, 0", "") "\ntimeline: [{tick: 0, impulse: {body: sled, world: [2000, 0, 0]}}]");
}

static void test_a_potential_may_couple_to_charge(void **state)
{
    fixture *test = *state;
    open_with_players(test,
                      SPACE "parameters: {field: 60}\n"
                            "bodies: [{name: ion, mass: 2, charge: 3, " BALL "}, {position: [0, 5, 0], " BALL "}]\n"
                            "potentials: [{expression: '-field * x', couples: charge}]");
    assert_gains(test, 1, 1.5, 0);
    assert_gains(test, 2, 0, 0);
    must_send(test, ANN, "set: {body: ion, charge: -1}");
    assert_gains(test, 1, -0.5, 0);
}

static void test_a_carried_point_mass_ends_with_its_body(void **state)
{
    fixture *test = *state;
    const char *scene =
        SPACE "bodies: [{name: sun, mass: 10, " BALL "}, {mass: 1, position: [100, 0, 0], " BALL "}]\n"
              "potentials: [{point_mass: {body: sun, gm: 6000}}, {expression: 'z * sin(t)'}]\n"
              "timeline: [{tick: 5, remove: {body: sun}}, {tick: 6, spawn: {body: {name: sun, " BALL "}}}]";
    must_open(test, scene);
    assert_gains(test, 2, -0.01, 0);
    assert_gains(test, 1, 0.001, 0);
    run(test, 10);
    assert_gains(test, 2, 0, 0);
    assert_restores_at_every_tick(test, scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ROOM_TEST(test_a_bad_mechanism_is_refused_by_its_path),
        ROOM_TEST(test_a_long_expression_is_quoted_around_its_fault),
        ROOM_TEST(test_a_state_line_has_coordinates_and_forces),
        ROOM_TEST(test_a_placement_without_a_position_turns_in_place),
        ROOM_TEST(test_joints_are_made_where_a_mechanism_has_put_its_bodies),
        ROOM_TEST(test_set_leaves_the_motion_to_the_mechanism),
        ROOM_TEST(test_removing_a_body_frees_the_others),
        ROOM_TEST(test_a_singularity_freezes_only_its_mechanism),
        ROOM_TEST(test_mechanisms_are_restored_bit_for_bit),
        ROOM_TEST(test_a_mechanism_goes_on_from_its_plain_state),
        ROOM_TEST(test_bad_potentials_and_parameters_are_refused_by_their_paths),
        ROOM_TEST(test_a_vehicle_must_start_over_its_ground_unless_it_sticks),
        ROOM_TEST(test_a_potential_may_couple_to_charge),
        ROOM_TEST(test_a_carried_point_mass_ends_with_its_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
