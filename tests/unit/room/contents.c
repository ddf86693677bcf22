/* What a scene can hold: geometry, layers, craft, joints and templates. */
#include "rooms.h"

#define BODY(keys) "bodies: [{" BALL ", " keys "}]"
#define FIXED(keys) "bodies: [{motion: static, shapes: [{" keys "}]}]"
#define MESH(keys) FIXED("mesh: {vertices: [[0, 0, 0], [0, 0, 1], [1, 0, 0]], " keys "}")
#define JOINT(keys) "bodies: [{name: p, " BALL "}]\njoints: [{" keys "}]"
#define ONE "templates: [{name: one, bodies: [{" BALL "}]}]\n"
#define AT "at: [0, 0, 0]"

static void test_wrong_contents_are_refused_by_path(void **state)
{
    fixture *test = *state;
    static const mistake mistakes[] = {
        {FIXED("hull: {points: [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]]}"), "bodies[0].shapes[0].hull.points",
         "flat"},
        {FIXED("hull: {points: [[0, 0, 0]]}"), "bodies[0].shapes[0].hull.points", "from 4"},
        {MESH("indices: [0, 1, 3]"), "bodies[0].shapes[0].mesh.indices[2]", "0 to 2"},
        {MESH("indices: [0, 1]"), "bodies[0].shapes[0].mesh.indices", "three"},
        {MESH("indices: [0, 1, 1]"), "bodies[0].shapes[0].mesh", "area"},
        {FIXED("mesh: {file: a.obj}"), "bodies[0].shapes[0].mesh.file", "template"},
        {FIXED("mesh: {}, sensor: true"), "bodies[0].shapes[0].sensor", "inside"},
        {"bodies: [{shapes: [{mesh: {}}]}]", "bodies[0].shapes[0]", "static or kinematic"},
        {FIXED("heightfield: {columns: 2, rows: 2, heights: [0]}"), "bodies[0].shapes[0].heightfield.heights",
         "take 4"},
        {FIXED("heightfield: {columns: 1, rows: 2}"), "bodies[0].shapes[0].heightfield.columns", "from 2"},
        {"bodies: [{mass: 1, shapes: [{sphere: {radius: 1}, sensor: true}]}]", "bodies[0].shapes", "not a sensor"},
        {BODY("inertia: [1, 1, 3]"), "bodies[0].inertia", "no body could"},
        {BODY("inertia: [1, 1, 1, 0.9, 0, 0]"), "bodies[0].inertia", "no body could"},
        {BODY("inertia: [1, 0, 1]"), "bodies[0].inertia[1]", "out of range"},
        {BODY("inertia: [1, 1]"), "bodies[0].inertia", "[xx, yy, zz]"},
        {"layers: [ships]\n" BODY("mask: [default, shps]"), "bodies[0].mask[1]", "did you mean \"ships\"?"},
        {"layers: [a, default]", "layers[1]", "already"},
        {BODY("fuel: -1"), "bodies[0].fuel", "out of range"},
        {BODY("thrusters: [{direction: [0, 1, 0], max_force: 1, gimbal: 15}]"), "bodies[0].thrusters[0].gimbal",
         "range"},
        {BODY("fins: [{drag: [1, -1, 0]}]"), "bodies[0].fins[0].drag[1]", "out of range"},
        {BODY("rays: [{direction: [0, 1, 0]}]"), "bodies[0].rays[0].length", "required"},
        {JOINT("a: ghost, b: p, weld: {}"), "joints[0].a", "no body \"ghost\""},
        {JOINT("a: p, weld: {}"), "joints[0].b", "required"},
        {JOINT("a: p, b: p, weld: {}"), "joints[0].b", "different"},
        {JOINT("b: p"), "joints[0]", "one of ball"},
        {JOINT("b: p, hinge: {" AT "}"), "joints[0].hinge.axis", "required"},
        {JOINT("b: p, ball: {" AT ", cone: 1}"), "joints[0].ball.axis", "required"},
        {JOINT("b: p, slider: {axis: [1, 0, 0], limit: {min: 2, max: 1}}"), "joints[0].slider.limit.max", "from 2"},
        {JOINT("b: p, distance: {at_a: [1, 0, 0], at_b: [1, 0, 0]}"), "joints[0].distance", "use a ball"},
        {JOINT("name: j, b: p, weld: {}}, {name: j, b: p, weld: {}"), "joints[1].name", "already"},
        {"templates: [{name: t, bodies: [{mass: -1}]}]", "templates[0].bodies[0].mass", "out of range"},
        {BODY("name: p") "\ntemplates: [{name: t, bodies: [{" BALL "}], joints: [{b: p, weld: {}}]}]",
         "templates[0].joints[0].b", "no body"},
        {ONE "instances: [{template: onr}]", "instances[0].template", "did you mean \"one\"?"},
        {ONE "instances: [{template: one, name: x}, {template: one, name: x}]", "instances[1].name", "already"},
        {ONE "instances: [{template: one, position: [3e7, 0, 0]}]", "instances[0].position", "bounds"},
        {ONE "instances: [{template: one, grid: {count: [2, 2]}}]", "instances[0].grid.count", "three"},
        {ONE "instances: [{template: one, grid: {count: [2, 0, 2]}}]", "instances[0].grid.count", "out of range"},
        {ONE "instances: [{template: one, grid: {count: [2, 2, 2]}}]", "instances[0].grid.spacing", "required"},
        {ONE "instances: [{template: one, grid: {count: [1e6, 1e6, 1e6]}}]", "instances[0].grid", "at most"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_false(open_room(test, mistakes[i].text));
        assert_blames(test, &mistakes[i]);
    }
}

static void test_a_mass_and_an_inertia_need_no_shape(void **state)
{
    fixture *test = *state;
    must_open(test, SPACE "bodies: [{mass: 1, inertia: [0.0833, 0.1667, 0.0833], angular_velocity: [0, 2, 0]}]");
    assert_near(run(test, 0)->energy->kinetic, 0.5 * 0.1667 * 4, 1e-5);
}

static void test_a_hull_weighs_what_its_volume_does(void **state)
{
    fixture *test = *state;
    must_open(test, SPACE "bodies: [{velocity: [1, 0, 0], shapes: [{" WEDGE "}]}]");
    assert_near(run(test, 0)->energy->kinetic, 0.5 * 1000 / 6, 1e-3);
}

static void test_bodies_meet_only_on_layers_in_their_masks(void **state)
{
    fixture *test = *state;
    must_open(test, "layers: [ghosts]\n"
                    "bodies:\n"
                    "- {motion: static, mask: [default], position: [0, -1, 0], shapes: [{box: {size: [20, 1, 20]}}]}\n"
                    "- {" BALL "}\n"
                    "- {position: [2, 0, 0], layers: [ghosts], " BALL "}\n"
                    "- {position: [4, 0, 0], mask: [], " BALL "}\n");
    const Tl__State *end = run(test, 60);
    assert_near(end->bodies[1]->position[1], 0, 0.01);
    assert_near(end->bodies[2]->position[1], -9.81 / 2, 0.01);
    assert_near(end->bodies[3]->position[1], -9.81 / 2, 0.01);
}

static void test_events_name_both_bodies(void **state)
{
    fixture *test = *state;
    must_open(test, SPACE "bodies:\n"
                          "- {name: ball, mass: 2, velocity: [6, 0, 0], report_contacts: true, " BALL "}\n"
                          "- {name: gate, motion: static, position: [2, 0, 0],\n"
                          "   shapes: [{box: {size: [0.5, 4, 4]}, sensor: true}]}\n"
                          "- {name: wall, motion: static, position: [5, 0, 0], shapes: [{box: {size: [1, 4, 4]}}]}\n");
    const Tl__State *end = run(test, 60);
    assert_true(end->n_events >= 3);
    assert_int_equal(end->events[0]->kind, TL__EVENT__KIND__SENSOR_ENTER);
    assert_string_equal(end->events[0]->a, "gate");
    assert_string_equal(end->events[0]->b, "ball");
    assert_int_equal(end->events[1]->kind, TL__EVENT__KIND__SENSOR_EXIT);
    assert_int_equal(end->events[2]->kind, TL__EVENT__KIND__CONTACT_BEGIN);
    assert_int_equal(end->events[2]->b_id, 3);
    assert_near(end->events[2]->impulse, 2 * 6, 0.3);
}

static void test_a_line_shows_fuel_and_rays_where_there_are_any(void **state)
{
    fixture *test = *state;
    must_open(test,
              SPACE "bodies:\n"
                    "- {name: floor, motion: static, position: [0, -3, 0], shapes: [{box: {size: [9, 2, 9]}}]}\n"
                    "- {fuel: 5, " BALL ",\n"
                    "   thrusters: [{direction: [1, 0, 0], max_force: 1, fuel_rate: 4, throttle: 0.5}],\n"
                    "   rays: [{name: down, direction: [0, -1, 0], length: 9}, {direction: [0, 1, 0], length: 7}]}\n");
    const Tl__State *end = run(test, 60);
    assert_false(end->bodies[0]->has_fuel);
    assert_null(end->bodies[0]->rays);
    assert_near(end->bodies[1]->fuel, 3, 1e-3);
    Tl__RayReading **rays = end->bodies[1]->rays->items;
    assert_near(rays[0]->distance, 2, 1e-4);
    assert_string_equal(rays[0]->body, "floor");
    assert_near(rays[1]->distance, 7, 0);
    assert_null(rays[1]->body);
}

static void test_joints_carry_loads_keep_limits_and_break(void **state)
{
    fixture *test = *state;
    must_open(test, "bodies:\n"
                    "- {name: shelf, mass: 2, position: [1, 0, 0], " BALL "}\n"
                    "- {name: drawer, mass: 1, position: [5, 0, 0], " BALL "}\n"
                    "- {name: bob, mass: 1, position: [9, 0, 0], " BALL "}\n"
                    "- {name: anvil, mass: 100, position: [13, 0, 0], " BALL "}\n"
                    "joints:\n"
                    "- {b: shelf, weld: {at: [0, 0, 0]}}\n"
                    "- {b: drawer, slider: {axis: [0, 1, 0], limit: {min: -1}}}\n"
                    "- {b: bob, distance: {at_a: [9, 2, 0], at_b: [9, 0, 0], spring: {stiffness: 98.1, damping: 15}}}\n"
                    "- {name: thread, b: anvil, break_force: 500, ball: {at: [13, 1, 0]}}\n");
    const Tl__State *end = run(test, 180);
    assert_vector(end->joints[0]->force, 0, 2 * 9.81, 0, 0.1);
    assert_vector(end->joints[0]->torque, 0, 0, 2 * 9.81, 0.1);
    assert_near(end->joints[1]->coordinate, -1, 0.01);
    assert_near(end->joints[2]->coordinate, 2.1, 0.005);
    assert_true(end->joints[3]->broken);
    assert_int_equal(end->n_events, 1);
    assert_string_equal(end->events[0]->joint, "thread");
    assert_string_equal(end->events[0]->b, "anvil");
    assert_null(end->events[0]->a);
}

static void test_an_instance_is_placed_and_moves_as_a_whole(void **state)
{
    fixture *test = *state;
    must_open(test, SPACE "templates:\n"
                          "- name: pair\n"
                          "  bodies: [{name: head, " BALL "}, {name: tail, position: [2, 0, 0], " BALL "}]\n"
                          "  joints: [{name: neck, a: head, b: tail, weld: {}}]\n"
                          "instances:\n"
                          "- {template: pair, name: p, position: [10, 0, 0], rotation: [0, 0, 1, 1],\n"
                          "   velocity: [0, 0, 3], angular_velocity: [0, 0, 1]}\n"
                          "- {template: pair}\n"
                          "- {template: pair, position: [0, 0, -5]}\n");
    const Tl__State *start = run(test, 0);
    assert_int_equal(start->n_bodies, 6);
    assert_string_equal(start->bodies[0]->name, "p");
    assert_string_equal(start->bodies[1]->name, "p.tail");
    assert_string_equal(start->bodies[3]->name, "");
    assert_string_equal(start->joints[0]->name, "p.neck");
    assert_vector(start->bodies[1]->position, 10, 2, 0, 1e-5);
    assert_vector(start->bodies[1]->velocity, -2, 0, 3, 1e-5);
    double energy = start->energy->kinetic;
    assert_near(run(test, 60)->energy->kinetic, energy, 0.01 * energy);
    assert_ptr_equal(tl_room_body_description(test->room, 1)->shapes[0]->sphere,
                     tl_room_body_description(test->room, 3)->shapes[0]->sphere);
}

static void test_a_grid_numbers_its_copies_along_x_first(void **state)
{
    fixture *test = *state;
    open_with_players(test, SPACE ONE "instances:\n"
                                      "- {template: one, name: n, position: [1, 0, 0],\n"
                                      "   grid: {count: [2, 3, 4], spacing: [5, -6, 7]}}\n");
    const Tl__State *start = run(test, 0);
    assert_int_equal(start->n_bodies, 24);
    assert_string_equal(start->bodies[23]->name, "n24");
    assert_vector(start->bodies[1]->position, 6, 0, 0, 0);
    assert_vector(start->bodies[2]->position, 1, -6, 0, 0);
    assert_vector(start->bodies[23]->position, 6, -12, 21, 0);
    assert_false(send(test, ANN, "spawn: {instance: {template: one, grid: {count: [1, 1, 2], spacing: [0, 0, 2]}}}"));
    assert_contains(test->error.message, "only a scene");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ROOM_TEST(test_wrong_contents_are_refused_by_path),
        ROOM_TEST(test_a_mass_and_an_inertia_need_no_shape),
        ROOM_TEST(test_a_hull_weighs_what_its_volume_does),
        ROOM_TEST(test_bodies_meet_only_on_layers_in_their_masks),
        ROOM_TEST(test_events_name_both_bodies),
        ROOM_TEST(test_a_line_shows_fuel_and_rays_where_there_are_any),
        ROOM_TEST(test_joints_carry_loads_keep_limits_and_break),
        ROOM_TEST(test_an_instance_is_placed_and_moves_as_a_whole),
        ROOM_TEST(test_a_grid_numbers_its_copies_along_x_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
