/* Scenes at the edges of the legal ranges, one for each kind of fault that random scenes have found. */
#include "room/rooms.h"

#define SLIDE "mechanisms: [{coordinates: [{name: s}], bodies: [{body: cart, position: [s, 0, 0]}]}]\n"
#define ROCKET "mass: 1, fuel: 1, thrusters: [{direction: [1, 0, 0], max_force: 10, fuel_rate: 1, throttle: 1}], " BALL

static void assert_restores(fixture *test)
{
    Tl__SavedRoom *saved = save(test->room);
    tl_room *restored = must_restore(test, saved, true);
    for (int tick = 0; tick < 3; tick++) {
        assert_int_equal(tl_room_hash(restored), tl_room_hash(test->room));
        tl_room_step(restored, NULL, 0, NULL, NULL);
        tl_room_step(test->room, NULL, 0, NULL, NULL);
    }
    tl_room_destroy(restored);
    tl__saved_room__free_unpacked(saved, NULL);
}

static const Tl__Answer *ask(fixture *test, const char *yaml)
{
    const Tl__Query *query = message_from(&test->pool, &tl__query__descriptor, yaml);
    const Tl__Answer *answer = tl_room_query(test->room, query, &test->pool, &test->error);
    assert_non_null(answer);
    return answer;
}

static void test_a_body_freezes_as_soon_as_it_passes_the_greatest_speed(void **state)
{
    fixture *test = *state;
    must_open(test, "gravity: [6e5, 0, 0]\nbodies: [{velocity: [985000, 0, 0], " BALL "}]");
    assert_false(run(test, 1)->bodies[0]->frozen);
    assert_true(run(test, 1)->bodies[0]->frozen);
    assert_restores(test);
}

static void test_an_impulse_past_the_greatest_speed_is_refused(void **state)
{
    fixture *test = *state;
    open_with_players(test, SPACE "bodies: [{name: ball, mass: 1, " BALL "}]");
    assert_false(send(test, ANN, "impulse: {body: ball, world: [2e6, 0, 0]}"));
    assert_contains(test->error.message, "past the greatest speed");
    assert_false(send(test, ANN, "impulse: {body: ball, world: [1e3, 0, 0], at_local: [0, 900, 0]}"));
    must_send(test, ANN, "impulse: {body: ball, world: [9e5, 0, 0]}");
    const Tl__BodyState *ball = run(test, 1)->bodies[0];
    assert_vector(ball->velocity, 9e5, 0, 0, 0);
    assert_vector(ball->angular_velocity, 0, 0, 0, 0);
}

#define BYSTANDER_AND_RUNAWAY                                                                                          \
    "layers: [aside]\nbodies:\n"                                                                                       \
    "- {name: bystander, position: [-9, 0.5, 0], layers: [aside], " BALL "}\n"                                         \
    "- {name: runaway, position: [0, 0.5, 0], mass: 1e15, inertia: [1e15, 1e15, 1e15], center_of_mass: [1e6, 0, 0],\n" \
    "   angular_velocity: [0, 0, 1e6], mask: [default], " BALL "}\n"

/* The two are solved side by side: by their joints in the first scene, and by their contacts in the second. */
static void test_an_overflow_stays_within_its_island(void **state)
{
    fixture *test = *state;
    const char *const scenes[] = {
        BYSTANDER_AND_RUNAWAY "joints: [{b: runaway, ball: {at: [0, 0, 0]}}, {b: bystander, ball: {at: [-9, 2, 0]}}]",
        BYSTANDER_AND_RUNAWAY
        "- {motion: static, position: [0, -1, 0], shapes: [{box: {size: [40, 2, 40]}}]}\n"
        "joints: [{b: runaway, ball: {at: [0, 0, 0]}}, {b: bystander, slider: {axis: [0, 1, 0]}}]",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        must_open(test, scenes[i]);
        const Tl__State *now = run(test, 3);
        assert_true(now->bodies[1]->frozen);
        assert_false(now->bodies[0]->frozen);
        assert_vector(now->bodies[0]->position, -9, 0.5, 0, 1e-3);
    }
}

static void test_a_joint_bears_the_greatest_weight(void **state)
{
    fixture *test = *state;
    must_open(test,
              "gravity: [0, -1e6, 0]\nbodies: [{name: load, mass: 1e15, " BALL "}]\njoints: [{b: load, weld: {}}]");
    const Tl__JointState *weld = run(test, 30)->joints[0];
    assert_false(weld->broken);
    assert_near(weld->force[1], 1e21, 1e19);
    assert_restores(test);
}

static void test_fuel_that_would_overflow_the_inertia_is_refused(void **state)
{
    fixture *test = *state;
    assert_false(open_room(test, "bodies: [{mass: 1, inertia: [1e27, 1e27, 1e27], fuel: 1e15}]"));
    assert_contains(test->error.message, "fuel");
    must_open(test, "bodies: [{mass: 1e15, inertia: [1e27, 1e27, 1e27], fuel: 1e15}]");
}

static void test_a_room_whose_first_body_reaches_past_the_widest_bounds_restores(void **state)
{
    fixture *test = *state;
    must_open(test, "bounds: {max: [1e9, 1e9, 1e9]}\n"
                    "bodies: [{position: [1e9, 0, 0], center_of_mass: [1e4, 0, 0], " BALL "}]");
    assert_restores(test);
}

static void test_an_arrow_has_its_force_whatever_the_length_of_the_direction(void **state)
{
    fixture *test = *state;
    must_open(test, "bodies: [{" BALL ", thrusters: [{direction: [1e300, 0, 0], max_force: 5, throttle: 1},\n"
                    "                                {direction: [1e-300, 0, 0], max_force: 5, throttle: 1}]}]");
    const Tl__Workings *workings = ask(test, "workings: {}")->workings;
    assert_int_equal(workings->n_arrows, 2);
    for (int i = 0; i < 2; i++)
        assert_near(workings->arrows[i]->vector[0], 5, 0);
}

static void test_a_mechanism_that_burns_fuel_follows_the_rocket_equation(void **state)
{
    fixture *test = *state;
    must_open(test, "bodies: [{name: cart, " ROCKET "}]\n" SLIDE);
    run(test, 20);
    assert_restores(test);
    assert_near(run(test, 50)->bodies[0]->velocity[0], 10 * log(2), 1e-3);
}

static void test_a_carrier_or_a_charge_that_burns_fuel_restores(void **state)
{
    fixture *test = *state;
    const char *const scenes[] = {
        "bodies: [{name: star, " ROCKET "}, {position: [0, 5, 0], " BALL "}]\n"
        "potentials: [{point_mass: {body: star, gm: 1}}]",
        "bodies: [{charge: 1, " ROCKET "}]\npotentials: [{expression: 9 * z, couples: charge}]",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        must_open(test, scenes[i]);
        run(test, 5);
        assert_restores(test);
    }
}

static void test_a_query_at_tick_0_finds_a_body_where_its_mechanism_has_put_it(void **state)
{
    fixture *test = *state;
    must_open(test, "bodies: [{name: cart, position: [50, 0, 0], " BALL "}]\n" SLIDE);
    const Tl__Answer *answer = ask(test, "ray: {origin: [0, 3, 0], direction: [0, -1, 0]}");
    assert_int_equal(answer->kind_case, TL__ANSWER__KIND_HIT);
    assert_near(answer->hit->distance, 2.5, 1e-5);
}

static void test_a_ray_from_afar_gives_the_normal_of_the_smallest_ball(void **state)
{
    fixture *test = *state;
    must_open(test, "bodies: [{shapes: [{sphere: {radius: 0.001}}]}]");
    const Tl__Answer *answer = ask(test, "ray: {origin: [0, 9e5, 0], direction: [0, -1, 0], distance: 1e6}");
    assert_int_equal(answer->kind_case, TL__ANSWER__KIND_HIT);
    assert_vector(answer->hit->normal, 0, 1, 0, 1e-6);
}

static void test_a_save_in_a_pause_keeps_an_impulse_on_a_mechanism(void **state)
{
    fixture *test = *state;
    open_with_players(test, "bodies: [{name: cart, mass: 2, " BALL "}]\n" SLIDE);
    must_send(test, ANN, "pause: {}");
    must_send(test, ANN, "impulse: {body: cart, world: [6, 0, 0]}");
    Tl__SavedRoom *saved = save(test->room);
    tl_room *original = test->room;
    test->room = must_restore(test, saved, true);
    must_send(test, ANN, "resume: {}");
    assert_vector(run(test, 1)->bodies[0]->velocity, 3, 0, 0, 1e-6);
    tl_room_destroy(test->room);
    test->room = original;
    tl__saved_room__free_unpacked(saved, NULL);
}

static void test_a_mechanism_that_time_has_made_singular_restores(void **state)
{
    fixture *test = *state;
    must_open(test,
              "bodies: [{name: cart, " BALL "}]\n"
              "mechanisms: [{coordinates: [{name: s}], bodies: [{body: cart, position: [s, sqrt(0.11 - t), 0]}]}]");
    assert_true(run(test, 20)->mechanisms[0]->frozen);
    assert_restores(test);

    Tl__SavedRoom *saved = save(test->room);
    saved->has_physics = false;
    tl_room *thawed = must_restore(test, saved, false);
    tl_room_step(thawed, NULL, 0, NULL, NULL);
    tl_body_state cart;
    assert_true(tl_room_body_state(thawed, 1, &cart));
    assert_true(cart.frozen);
    assert_near(cart.position.y, sqrt(0.11 - 0.1), 1e-6);
    tl_room_destroy(thawed);
    tl__saved_room__free_unpacked(saved, NULL);
}

static void test_a_mechanism_freezes_whole_while_one_of_its_bodies_is_about_to_meet_another(void **state)
{
    fixture *test = *state;
    must_open(test, "bodies:\n"
                    "- {name: cart, " BALL "}\n"
                    "- {name: motor, " BALL ", thrusters: [{direction: [1, 0, 0], max_force: 1e15, throttle: 1}]}\n"
                    "- {name: wall, motion: static, position: [0.9, 0, 0], " BALL "}\n"
                    "mechanisms: [{coordinates: [{name: s, rate: 60}],\n"
                    "              bodies: [{body: cart, position: [s, 0, 0]}, {body: motor, position: [s, 9, 0]}]}]");
    const Tl__State *now = run(test, 2);
    assert_true(now->bodies[0]->frozen && now->bodies[1]->frozen);
    assert_restores(test);
}

static void test_a_vehicle_that_sticks_freezes_where_its_ground_has_no_height(void **state)
{
    fixture *test = *state;
    must_open(test,
              "bodies:\n"
              "- {name: land, motion: static, shapes: [{heightfield: {columns: 2, rows: 2, heights: [0, 0, 0, 0],\n"
              "                                                       expression: 1e-9 * sqrt(3 - x)}}]}\n"
              "- {name: sled, velocity: [50, 0, 0], " BALL "}\n"
              "landscapes: [{ground: land, vehicles: [{body: sled, stick: true}]}]");
    const Tl__State *now = run(test, 10);
    assert_true(now->bodies[1]->frozen);
    assert_int_equal(now->n_events, 1);
    assert_int_equal(now->events[0]->kind, TL__EVENT__KIND__SINGULARITY);
    assert_string_equal(now->events[0]->a, "sled");
    assert_null(now->events[0]->mechanism);
    assert_restores(test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ROOM_TEST(test_a_body_freezes_as_soon_as_it_passes_the_greatest_speed),
        ROOM_TEST(test_an_impulse_past_the_greatest_speed_is_refused),
        ROOM_TEST(test_an_overflow_stays_within_its_island),
        ROOM_TEST(test_a_joint_bears_the_greatest_weight),
        ROOM_TEST(test_fuel_that_would_overflow_the_inertia_is_refused),
        ROOM_TEST(test_a_room_whose_first_body_reaches_past_the_widest_bounds_restores),
        ROOM_TEST(test_an_arrow_has_its_force_whatever_the_length_of_the_direction),
        ROOM_TEST(test_a_mechanism_that_burns_fuel_follows_the_rocket_equation),
        ROOM_TEST(test_a_carrier_or_a_charge_that_burns_fuel_restores),
        ROOM_TEST(test_a_query_at_tick_0_finds_a_body_where_its_mechanism_has_put_it),
        ROOM_TEST(test_a_ray_from_afar_gives_the_normal_of_the_smallest_ball),
        ROOM_TEST(test_a_save_in_a_pause_keeps_an_impulse_on_a_mechanism),
        ROOM_TEST(test_a_mechanism_that_time_has_made_singular_restores),
        ROOM_TEST(test_a_mechanism_freezes_whole_while_one_of_its_bodies_is_about_to_meet_another),
        ROOM_TEST(test_a_vehicle_that_sticks_freezes_where_its_ground_has_no_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
