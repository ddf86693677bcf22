#include "model/model.h"
#include "scene_text.h"

#define BALL "shapes: [{sphere: {radius: 1}}]"
#define BODY(keys) "bodies: [{" BALL ", " keys "}]"
#define SHAPE(keys) "bodies: [{shapes: [{" keys "}]}]"
#define THRUSTER(keys) BODY("thrusters: [{" keys "}]")

typedef struct mistake {
    const char *text, *path, *cause;
} mistake;

typedef struct fixture {
    tl_pool pool;
    tl_model *model;
    tl_error error;
} fixture;

/* The ball's moment of inertia is 2/5 m r^2 = 2. */
static const char yard[] = "gravity: [0, 0, 0]\n"
                           "limits: {force: 100, impulse: 50, lever_arm: 2, duration: 1}\n"
                           "bodies:\n"
                           "- {name: ball, mass: 5, position: [10, 0, 0], rotation: [0, 1, 0, 1], " BALL ",\n"
                           "   thrusters: [{name: left, direction: [0, 0, 1], max_force: 1},\n"
                           "               {name: right, direction: [0, 0, 1], max_force: 1, min_throttle: -1}]}\n"
                           "- {name: rock, motion: static}\n";

static int set_up(void **state)
{
    static fixture test;
    test.model = tl_model_create(scene_from(&test.pool, yard), TL_SIMD_AUTO, (tl_executor){0}, &test.error);
    *state = &test;
    return test.model == NULL;
}

static int tear_down(void **state)
{
    fixture *test = *state;
    tl_model_destroy(test->model);
    tl_pool_free(&test->pool);
    return 0;
}

static bool obey(fixture *test, const Tl__Command *command)
{
    return tl_model_obey(test->model, command, 0, &test->error);
}

static bool act(fixture *test, const char *yaml)
{
    return obey(test, command_from(&test->pool, yaml));
}

static tl_body_state step(fixture *test)
{
    tl_model_step(test->model);
    tl_body_state ball;
    assert_true(tl_model_body_state(test->model, 1, &ball));
    return ball;
}

/* The reader refuses such a file, but a scene also comes out of saves. */
static void test_a_scene_of_a_later_version_is_refused(void **state)
{
    fixture *test = *state;
    Tl__Scene *scene = scene_from(&test->pool, yard);
    scene->version = 2;
    assert_null(tl_model_create(scene, TL_SIMD_AUTO, (tl_executor){0}, &test->error));
    assert_string_equal(test->error.path, "version");
    assert_contains(test->error.message, "too new");
}

static void test_wrong_scenes_are_refused_by_path(void **state)
{
    fixture *test = *state;
    static const mistake mistakes[] = {
        {"rate: 0", "rate", "from 1 to 10000"},
        {"gravity: [0, 1]", "gravity", "3 numbers"},
        {"{parameters: {t: 1}, templates: [{name: a, " BODY("") "}]}", "parameters[0].name", "the time"},
        {"bounds: {min: [0, 0, 0], max: [1, 0, 1]}", "bounds", "below"},
        {"limits: {force: -1}", "limits.force", "out of range"},
        {"replication: {position_step: 0}", "replication.position_step", "out of range"},
        {"replication: {rotation_bits: 40}", "replication.rotation_bits", "out of range"},
        {"bodies: [{name: a, " BALL "}, {name: a}]", "bodies[1].name", "bodies[0]"},
        {"bodies: [{mass: 1}]", "bodies[0].shapes", "needs a shape"},
        {BODY("name: \"a\\e[0m\""), "bodies[0].name", "control"},
        {BODY("mass: 0"), "bodies[0].mass", "out of range"},
        {BODY("position: [0, 3e7, 0]"), "bodies[0].position", "bounds"},
        {BODY("rotation: [0, 0, 0, 0]"), "bodies[0].rotation", "zeros"},
        {BODY("rotation: [0, 90, 0]"), "bodies[0].rotation", "quaternion"},
        {BODY("velocity: [9e5, 9e5, 0]"), "bodies[0].velocity", "the most"},
        {BODY("linear_damping: -1"), "bodies[0].linear_damping", "out of range"},
        {BODY("motion: static, velocity: [1, 0, 0]"), "bodies[0].velocity", "kinematic"},
        {BODY("lock: {rotation: [y]}, angular_velocity: [0, 1, 0]"), "bodies[0].angular_velocity", "locked"},
        {BODY("lock: {position: [x, x]}"), "bodies[0].lock.position", "repeated"},
        {SHAPE("friction: 1"), "bodies[0].shapes[0]", "one of box"},
        {SHAPE("box: {size: [1, 0, 1]}"), "bodies[0].shapes[0].box.size[1]", "out of range"},
        {SHAPE("box: {size: [1e6, 1e6, 1e6]}"), "bodies[0].shapes", "mass"},
        {SHAPE("capsule: {radius: 1}"), "bodies[0].shapes[0].capsule.length", "required"},
        {SHAPE("sphere: {radius: 1}, restitution: 1.1"), "bodies[0].shapes[0].restitution", "0 to 1"},
        {THRUSTER("max_force: 1"), "bodies[0].thrusters[0].direction", "required"},
        {THRUSTER("direction: [0, 0, 0]"), "bodies[0].thrusters[0].direction", "zeros"},
        {THRUSTER("direction: [0, 0, 1]"), "bodies[0].thrusters[0].max_force", "required"},
        {THRUSTER("direction: [0, 0, 1], max_force: 1, throttle: -1"), "bodies[0].thrusters[0].throttle", "0 to 1"},
        {THRUSTER("name: a, direction: [0, 0, 1], max_force: 1}, {name: a"), "bodies[0].thrusters[1].name", "already"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        Tl__Scene *scene = scene_from(&test->pool, mistakes[i].text);
        assert_null(tl_model_create(scene, TL_SIMD_AUTO, (tl_executor){0}, &test->error));
        assert_string_equal(test->error.path, mistakes[i].path);
        assert_contains(test->error.message, mistakes[i].cause);
    }
}

static void test_the_ends_of_each_range_are_accepted(void **state)
{
    fixture *test = *state;
    static const char *const scenes[] = {
        "rate: 10000",
        BODY("mass: 1e-6"),
        BODY("mass: 1e15"),
        BODY("velocity: [1e6, 0, 0], linear_damping: 1e6"),
        BODY("rotation: [1e-200, 0, 0, 1e-200]"),
        BODY("motion: kinematic, mass: 3, lock: {position: [z]}, thrusters: [{direction: [1, 0, 0], max_force: 0}]"),
        SHAPE("sphere: {radius: 0.001}"),
        SHAPE("capsule: {radius: 1, length: 0}, friction: 1000, restitution: 1"),
        THRUSTER("direction: [1e300, 1e300, 0], max_force: 1e15, drag: 1e15"),
        "bodies: [{motion: static, shapes: [{box: {size: [1e6, 1e6, 1e6]}}]}]",
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        tl_model *model =
            tl_model_create(scene_from(&test->pool, scenes[i]), TL_SIMD_AUTO, (tl_executor){0}, &test->error);
        if (!model)
            fail_msg("%s: %s", scenes[i], test->error.message);
        tl_model_destroy(model);
    }
}

static void test_wrong_commands_are_refused_and_change_nothing(void **state)
{
    fixture *test = *state;
    static const mistake mistakes[] = {
        {"tick: 1", "", "one of"},
        {"take: {}", "take.body", "required"},
        {"take: {body: bal}", "take.body", "did you mean \"ball\"?"},
        {"force: {body: rock, world: [1, 0, 0]}", "force.body", "rock is static"},
        {"throttle: {body: ball, thruster: aft, value: 1}", "throttle.thruster", "\"aft\" (it has left, right)"},
        {"throttle: {body: ball, thruster: left}", "throttle.value", "required"},
        {"throttle: {body: ball, thruster: left, value: -0.1}", "throttle.value", "left takes a throttle from 0 to 1"},
        {"throttle: {body: ball, thruster: right, value: 7}", "throttle.value", "from -1 to 1, not 7"},
        {"force: {body: ball}", "force", "exactly one"},
        {"force: {body: ball, world: [1, 0, 0], local: [1, 0, 0]}", "force", "exactly one"},
        {"force: {body: ball, world: [1, 0]}", "force.world", "3 numbers"},
        {"force: {body: ball, local: [80, 80, 0]}", "force.local", "limits.force"},
        {"force: {body: ball, world: [1, 0, 0], ticks: 0}", "force.ticks", "1 to 60"},
        {"force: {body: ball, world: [1, 0, 0], ticks: 61}", "force.ticks", "1 to 60"},
        {"force: {body: ball, world: [1, 0, 0], at_local: [0, 3, 0]}", "force.at_local", "limits.lever_arm"},
        {"force: {body: ball, world: [1, 0, 0], at_world: [0, 0, 0]}", "force.at_world", "10 m"},
        {"force: {body: ball, world: [1, 0, 0], at_world: [9, 0, 0], at_local: [0, 0, 0]}", "force", "at most one"},
        {"impulse: {body: ball, world: [51, 0, 0]}", "impulse.world", "limits.impulse"},
        {"impulse: {body: ball, world: [1, 0, 0], ticks: 2}", "impulse.ticks", "at once"},
    };
    uint64_t hash = tl_model_hash(test->model);
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_false(act(test, mistakes[i].text));
        assert_string_equal(test->error.path, mistakes[i].path);
        assert_contains(test->error.message, mistakes[i].cause);
    }
    assert_int_equal(tl_model_hash(test->model), hash);
}

static void test_nan_and_infinity_are_refused_everywhere(void **state)
{
    fixture *test = *state;
    Tl__Command *throttle = command_from(&test->pool, "throttle: {body: ball, thruster: left, value: 0}");
    Tl__Command *force = command_from(&test->pool, "force: {body: ball, world: [0, 0, 0], at_local: [0, 0, 0]}");
    Tl__Command *kick = command_from(&test->pool, "impulse: {body: ball, local: [0, 0, 0], at_world: [10, 0, 0]}");
    Tl__Command *commands[] = {throttle, force, force, kick, kick};
    double *values[] = {&throttle->throttle->value, force->force->world, force->force->at_local,
                        kick->impulse->local + 1, kick->impulse->at_world + 2};
    for (size_t i = 0; i < 5; i++) {
        *values[i] = NAN;
        assert_false(obey(test, commands[i]));
        *values[i] = -INFINITY;
        assert_false(obey(test, commands[i]));
        *values[i] = 0;
        assert_true(obey(test, commands[i]));
    }
}

static void test_overlapping_forces_add_and_last_their_ticks(void **state)
{
    fixture *test = *state;
    assert_true(act(test, "force: {body: ball, world: [0, 30, 0], ticks: 4}"));
    assert_true(act(test, "force: {body: ball, world: [0, 60, 0], ticks: 2}"));
    const double speeds[] = {0.3, 0.6, 0.7, 0.8, 0.8};
    for (size_t i = 0; i < 5; i++)
        assert_near(step(test).velocity.y, speeds[i], 1e-5);
}

static void test_the_sum_on_one_body_is_bounded(void **state)
{
    fixture *test = *state;
    for (int tick = 0; tick < 2; tick++) {
        assert_true(act(test, "force: {body: ball, world: [60, 0, 0]}"));
        assert_false(act(test, "force: {body: ball, world: [-60, 0, 0]}"));
        assert_true(act(test, "impulse: {body: ball, world: [30, 0, 0]}"));
        assert_false(act(test, "impulse: {body: ball, world: [30, 0, 0]}"));
        assert_near(step(test).velocity.x, 6.2 * (tick + 1), 1e-4);
    }
    const Tl__Command *nothing = command_from(&test->pool, "force: {body: ball, world: [0, 0, 0]}");
    for (int i = 0; i < TL_MAX_FORCES_ON_BODY; i++)
        assert_true(obey(test, nothing));
    assert_false(obey(test, nothing));
}

static void test_a_world_point_is_found_on_the_turned_body(void **state)
{
    fixture *test = *state;
    assert_true(act(test, "impulse: {body: ball, world: [0, 4, 0], at_world: [11, 0, 0]}"));
    tl_body_state ball = step(test);
    assert_near(ball.angular_velocity.z, 4.0 / 2, 1e-4);
    assert_near(ball.angular_velocity.x, 0, 1e-4);
}

static void test_a_force_that_has_yet_to_act_is_in_the_hash(void **state)
{
    fixture *test = *state;
    uint64_t hash = tl_model_hash(test->model);
    assert_true(act(test, "force: {body: ball, world: [1, 0, 0]}"));
    assert_int_not_equal(tl_model_hash(test->model), hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_a_scene_of_a_later_version_is_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_wrong_scenes_are_refused_by_path, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_the_ends_of_each_range_are_accepted, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_wrong_commands_are_refused_and_change_nothing, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_nan_and_infinity_are_refused_everywhere, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_overlapping_forces_add_and_last_their_ticks, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_the_sum_on_one_body_is_bounded, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_a_world_point_is_found_on_the_turned_body, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_a_force_that_has_yet_to_act_is_in_the_hash, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
