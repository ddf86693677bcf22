#include <stdio.h>
#include <string.h>

#include "worlds.h"

/* A mechanism of up to two balls, written in place. */
typedef struct rig {
    tl_coordinate_def coordinates[4];
    const char *places[2][3];
    float masses[2];
    tl_turn_def turn; /* Of the first. */
    tl_constraint_def constraints[3];
    const char *potential;
    tl_body_def first; /* Its other settings. */
    float restitution;

    tl_world *world;
    tl_body_id bodies[2];
    tl_mechanism_id id;
    tl_mechanism_fault fault;
} rig;

static tl_status try_build(rig *it, tl_world *world)
{
    it->world = world;
    tl_placement_def placements[2];
    tl_mechanism_def def = {.coordinates = it->coordinates,
                            .bodies = placements,
                            .constraints = it->constraints,
                            .potential = it->potential};
    while (def.coordinate_count < 4 && it->coordinates[def.coordinate_count].name)
        def.coordinate_count++;
    while (def.constraint_count < 3 && it->constraints[def.constraint_count].expression)
        def.constraint_count++;
    for (uint32_t k = 0; k < 2 && it->places[k][0]; def.body_count = ++k) {
        tl_body_def body = k == 0 ? it->first : (tl_body_def){0};
        body.mass = it->masses[k] > 0 ? it->masses[k] : 1;
        it->bodies[k] = add(world, made_of(sphere(0.25F), 0, it->restitution), body);
        placements[k] = (tl_placement_def){
            it->bodies[k], {it->places[k][0], it->places[k][1], it->places[k][2]}, &it->turn, k == 0 && it->turn.angle};
    }
    return tl_mechanism_create(world, &def, &it->id, &it->fault);
}

static tl_world *build(rig *it, tl_world *world)
{
    assert_ok(try_build(it, world));
    return world;
}

static tl_world *under_gravity(void)
{
    return world_from(tl_world_def_default());
}

static tl_mechanism_state reading(const rig *it)
{
    tl_mechanism_state state;
    assert_ok(tl_mechanism_get_state(it->world, it->id, &state));
    return state;
}

#define SWING                    \
    {                            \
        "sin(a)", "-cos(a)", "0" \
    }

/* For a 1 m pendulum, by the arithmetic-geometric mean. */
static double period_from(double amplitude)
{
    double a = 1;
    double b = cos(amplitude / 2);
    for (int i = 0; i < 8; i++) {
        double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return 2 * M_PI / sqrt(G) / a;
}

static void test_pendulum_keeps_its_period_at_a_wide_swing(void **unused)
{
    (void)unused;
    rig pendulum = {{{"a", 2.5, 0}}, {SWING}, .masses = {2}};
    tl_world_def def = tl_world_def_default();
    def.rate = 200 / period_from(2.5);
    tl_world *world = build(&pendulum, world_from(def));
    run(world, 2050);
    double rate = -sqrt(2 * G * (1 - cos(2.5)));
    assert_near(reading(&pendulum).values[0], 0, 1e-4);
    assert_near(reading(&pendulum).momenta[0], 2 * rate, 1e-5);
    assert_near(reading(&pendulum).forces[0].y, 2 * (G + rate * rate), 0.3);
    tl_world_destroy(world);
}

static void test_double_pendulum_keeps_its_energy(void **unused)
{
    (void)unused;
    rig pendulum = {
        {{"a", 2, 0}, {"b", 2.2, 0}}, {SWING, {"sin(a) + sin(b)", "-cos(a) - cos(b)", "0"}}, .masses = {1, 1}};
    tl_world *world = build(&pendulum, under_gravity());
    double energy = total_energy(world);
    for (int second = 0; second < 300; second++) {
        run(world, 60);
        assert_near(total_energy(world), energy, 1e-3 * 3 * G);
    }
    tl_world_destroy(world);
}

static void test_multiplier_gives_the_same_pendulum_and_its_tension(void **unused)
{
    (void)unused;
    rig plain = {{{"a", 1.2, 0}}, {SWING}, .masses = {1}};
    rig tied = {
        {{"u", sin(1.2), 0}, {"v", -cos(1.2), 0}}, {{"u", "v", "0"}}, .constraints = {{"sqrt(u^2 + v^2) - 1", false}}};
    run(build(&plain, under_gravity()), 1200);
    run(build(&tied, under_gravity()), 1200);
    tl_point want = state_of(plain.world, plain.bodies[0]).position;
    assert_near3(state_of(tied.world, tied.bodies[0]).position, want.x, want.y, 0, 1e-4);
    assert_near(-reading(&tied).multipliers[0], tl_length(reading(&plain).forces[0]), 0.02);
    tl_world_destroy(plain.world);
    tl_world_destroy(tied.world);
}

static void test_rolling_ball_carries_its_inertia(void **unused)
{
    (void)unused;
    rig ramp = {{{"s", 0, 0}}, {{"0.8 * s", "-0.6 * s", "0"}}, .turn = {{0, 0, 2}, "-s / 0.25"}};
    run(build(&ramp, under_gravity()), 120);
    assert_near(reading(&ramp).values[0], 5.0 / 7 * G * 0.6 * 2, 1e-5);
    assert_near3(state_of(ramp.world, ramp.bodies[0]).angular_velocity, 0, 0, -5.0 / 7 * G * 0.6 * 8, 1e-4);
    tl_world_destroy(ramp.world);
}

static void test_bead_is_flung_along_a_turning_rod(void **unused)
{
    (void)unused;
    rig rod = {{{"r", 1, 0}}, {{"r * cos(t)", "0", "r * sin(t)"}}, .masses = {1}};
    run(build(&rod, empty_space()), 120);
    assert_near(reading(&rod).values[0], cosh(2), 1e-7);
    tl_world_destroy(rod.world);
}

static void test_very_stiff_spring_is_subdivided_and_keeps_its_energy(void **unused)
{
    (void)unused;
    rig spring = {{{"x", 0.01, 0}}, {{"x", "0", "0"}}, .potential = "0.5 * 1e6 * x^2"};
    run(build(&spring, empty_space()), 120);
    assert_near(total_energy(spring.world), 50, 1e-3);
    tl_world_destroy(spring.world);
}

static void test_slider_leaves_a_dome_at_two_thirds_of_its_height(void **unused)
{
    (void)unused;
    rig dome = {{{"u", 20 * sin(0.1), 0}, {"v", 20 * cos(0.1), 0}},
                {{"u", "v", "0"}},
                .constraints = {{"u^2 + v^2 - 400", true}}};
    tl_world *world = build(&dome, under_gravity());
    double energy = total_energy(world);
    for (int step = 0; step < 600 && (step == 0 || reading(&dome).multipliers[0] > 0); step++)
        tl_world_step(world);
    assert_near(reading(&dome).values[1], 20 * cos(0.1) * 2 / 3, 0.25);
    run(world, 30);
    assert_near3(reading(&dome).forces[0], 0, 0, 0, 1e-9);
    assert_near(total_energy(world), energy, 1e-3);
    tl_world_destroy(world);
}

static void test_pendulum_comes_to_rest_on_its_stop_and_a_ball_knocks_it_off(void **unused)
{
    (void)unused;
    rig pendulum = {{{"a", 1.2, 0}}, {SWING}, .constraints = {{"a - 0.5", true}}};
    tl_world *world = build(&pendulum, under_gravity());
    run(world, 90);
    assert_near(reading(&pendulum).values[0], 0.5, 1e-9);
    assert_near(reading(&pendulum).multipliers[0], G * sin(0.5), 1e-6);
    tl_vec3 way = {cosf(0.5F), sinf(0.5F), 0};
    tl_point start = tl_displace(state_of(world, pendulum.bodies[0]).position, tl_scale(way, -0.51F));
    add(world, made_of(sphere(0.25F), 0, 1), (tl_body_def){.position = start, .velocity = tl_scale(way, 3), .mass = 1});
    tl_world_step(world);
    assert_near(reading(&pendulum).rates[0], 3, 0.15);
    tl_world_destroy(world);
}

static void test_thrust_and_any_drag_give_the_top_speed(void **unused)
{
    (void)unused;
    const float drags[] = {2, 200, 1e5F};
    for (int i = 0; i < 3; i++) {
        tl_thruster_def fan = {.direction.x = 1, .max_force = 3 * drags[i], .drag = drags[i], .throttle = 1};
        rig rail = {{{"s", 0, 0}}, {{"0.6 * s", "0.8 * s", "0"}}, .first = {.thrusters = &fan, .thruster_count = 1}};
        run(build(&rail, empty_space()), 30);
        assert_near(reading(&rail).rates[0], 1.8 * (1 - exp(-0.5 * drags[i])), 1e-4);
        assert_near3(reading(&rail).forces[0], -0.8 * 2.4 * drags[i], 0.6 * 2.4 * drags[i], 0, 1e-3 * drags[i]);
        tl_world_destroy(rail.world);
    }
}

static void test_damping_forces_and_impulses_act_through_the_jacobian(void **unused)
{
    (void)unused;
    rig rail = {
        {{"s", 0, 0}}, {{"0.6 * s", "0.8 * s", "0"}, {"s", "5", "0"}}, .masses = {1, 3}, .first.linear_damping = 2};
    tl_world *world = build(&rail, empty_space());
    assert_ok(tl_body_apply_impulse(world, rail.bodies[0], &(tl_push){.vector = {0, 10, 7}}));
    for (int step = 0; step < 60; step++) {
        assert_ok(tl_body_add_force(world, rail.bodies[1], &(tl_push){.vector.x = 6}));
        tl_world_step(world);
    }
    assert_near(reading(&rail).rates[0], 3 + (2 - 3) * exp(-0.5), 1e-5);
    tl_world_destroy(world);
}

static void test_blow_on_a_rail_is_shared_as_its_restitution_says(void **unused)
{
    (void)unused;
    for (int i = 0; i < 8; i++) {
        float restitution = (float)(i % 2);
        rig rail = {{{"s", 0, 0}}, {{"0.6 * s", "0.8 * s", "0"}}, .masses = {2}, .restitution = restitution};
        tl_world *world = build(&rail, empty_space());
        tl_body_id ball = add(world, made_of(sphere(0.25F), 0, 0),
                              (tl_body_def){.position.x = -0.9 - 0.008 * i, .velocity.x = 4, .mass = 3});
        double across = 0;
        for (int step = 0; step < 9; step++) {
            tl_world_step(world);
            across += tl_dot(reading(&rail).forces[0], (tl_vec3){0.8F, -0.6F, 0}) * DT;
        }
        double impulse = (1 + restitution) * 4 / (1.0 / 3 + 0.36 / 2);
        assert_near(reading(&rail).rates[0], 0.6 * impulse / 2, 0.05);
        assert_near(state_of(world, ball).velocity.x, 4 - impulse / 3, 0.05);
        assert_near(across, -0.8 * impulse, 0.2);
        tl_world_destroy(world);
    }
}

static void test_cart_and_pole_share_a_blow_and_keep_its_momentum(void **unused)
{
    (void)unused;
    rig cart = {{{"x", 0, 0}, {"a", 0, 0}}, {{"x", "0", "0"}, {"x + sin(a)", "-cos(a)", "0"}}, .masses = {3, 1}};
    tl_world *world = build(&cart, empty_space());
    tl_body_id ball =
        add(world, made_of(sphere(0.25F), 0, 0.5F), (tl_body_def){.position = {-2, -1, 0}, .velocity.x = 5, .mass = 2});
    run(world, 120);
    assert_at_most(state_of(world, ball).velocity.x, 4);
    assert_near(reading(&cart).momenta[0] + 2 * state_of(world, ball).velocity.x, 10, 1e-3);
    tl_world_destroy(world);
}

static void test_sprung_lift_sinks_under_a_load_and_bears_both_weights(void **unused)
{
    (void)unused;
    rig lift = {
        {{"y", 0, 0}}, {{"0", "y", "0"}}, .masses = {2}, .potential = "0.5 * 200 * y^2", .first.linear_damping = 30};
    tl_world *world = build(&lift, under_gravity());
    add(world, box(0.5F, 0.5F, 0.5F),
        (tl_body_def){.position.y = 0.5, .mass = 8, .locks = TL_LOCK_TURN_X | TL_LOCK_TURN_Z});
    run(world, 360);
    assert_near(reading(&lift).values[0], -10 * G / 200, 2e-3);
    assert_near3(reading(&lift).forces[0], 0, 10 * G, 0, 0.4);
    tl_world_destroy(world);
}

static void test_faults_are_traced_to_their_coordinate_or_constraints(void **unused)
{
    (void)unused;
    rig rigs[] = {
        {{{"a", 0, 0}, {"b", 0, 0}}, {SWING}, .masses = {1}},
        {{{"a", 0, 0}, {"b", 0, 0}}, {{"a + b", "0", "0"}}, .masses = {1}},
        {{{"u", 0, 0}, {"v", 0, 0}},
         {{"u", "v", "0"}},
         .constraints = {{"v", false}, {"u - 1", false}, {"u - 2", true}}},
        {{{"u", 1, 0}}, {{"u", "0", "0"}}, .constraints = {{"u^2 + 1", false}}},
        {{{"u", -1, 0}}, {{"log(u)", "0", "0"}}, .masses = {1}},
        {{{"u", 0, 0}}, {{"w", "0", "0"}}, .masses = {1}},
    };
    const tl_mechanism_fault faults[] = {{TL_FAULT_COORDINATE, 1, 1},    {TL_FAULT_COORDINATE, 1, 1},
                                         {TL_FAULT_CONTRADICTION, 2, 1}, {TL_FAULT_CONSTRAINT, 0, 0},
                                         {TL_FAULT_BODY, 0, 0},          {TL_FAULT_EXPRESSION, 0, 0}};
    for (size_t i = 0; i < sizeof rigs / sizeof *rigs; i++) {
        assert_int_equal(try_build(&rigs[i], empty_space()), TL_INVALID);
        assert_memory_equal(&rigs[i].fault, &faults[i], sizeof *faults);
        tl_world_destroy(rigs[i].world);
    }
}

static void test_singularity_freezes_its_mechanism_and_the_world_goes_on(void **unused)
{
    (void)unused;
    rig doomed = {{{"r", 1, 0}}, {{"r", "0", "0"}}, .potential = "-1 / r"};
    tl_world *world = build(&doomed, empty_space());
    tl_body_id probe = add(world, sphere(1), (tl_body_def){.position.y = 9, .velocity.x = 1});
    int reports = 0;
    for (int step = 0; step < 120; step++) {
        tl_world_step(world);
        size_t count = 0;
        const tl_event *events = tl_world_events(world, &count);
        reports += count == 1 && events->kind == TL_EVENT_SINGULARITY;
    }
    assert_int_equal(reports, 1);
    assert_true(reading(&doomed).frozen);
    assert_near(reading(&doomed).values[0], 0.1, 0.1);
    assert_near(state_of(world, probe).position.x, 2, 1e-5);
    tl_world_destroy(world);
}

static void test_destroying_one_body_sets_the_other_free(void **unused)
{
    (void)unused;
    rig pair = {{{"s", 0, 2}}, {{"s", "0", "0"}, {"s", "3", "0"}}, .masses = {1, 1}};
    tl_world *world = build(&pair, under_gravity());
    run(world, 30);
    assert_ok(tl_body_destroy(world, pair.bodies[0]));
    run(world, 60);
    assert_near3(state_of(world, pair.bodies[1]).position, 3, 3 - G / 2, 0, 1e-3);
    assert_int_equal(tl_mechanism_destroy(world, pair.id), TL_NOT_FOUND);
    tl_world_destroy(world);
}

static void test_hanging_chain_of_thirty_two_coordinates_keeps_its_energy(void **unused)
{
    (void)unused;
    enum { N = TL_MAX_COORDINATES };
    static char names[N][16], across[N][512], down[N][512];
    tl_coordinate_def coordinates[N];
    tl_placement_def links[N];
    tl_world *world = under_gravity();
    for (int i = 0; i < N; i++) {
        snprintf(names[i], sizeof *names, "a%d", i);
        for (int later = i; later < N; later++) {
            sprintf(strchr(across[later], '\0'), "+sin(a%d)", i);
            sprintf(strchr(down[later], '\0'), "-cos(a%d)", i);
        }
        coordinates[i] = (tl_coordinate_def){names[i], 0.3, 0};
        links[i] = (tl_placement_def){.body = add(world, sphere(0.1F), (tl_body_def){.mass = 1}),
                                      .position = {across[i], down[i], "0"}};
    }
    tl_mechanism_id id;
    tl_mechanism_fault fault;
    assert_ok(tl_mechanism_create(
        world, &(tl_mechanism_def){.coordinates = coordinates, .coordinate_count = N, .bodies = links, .body_count = N},
        &id, &fault));
    double energy = total_energy(world);
    run(world, 120);
    assert_at_least(tl_world_energy(world).kinetic, 100);
    assert_near(total_energy(world), energy, 1e-2);
    tl_world_destroy(world);
}

static void test_a_mechanism_that_carries_a_point_mass_keeps_the_energy_of_its_moon(void **unused)
{
    (void)unused;
    rig planet = {{{"x", 0, 0}, {"y", 0, -0.5}, {"z", 0, 0}}, {{"x", "y", "z"}}, .masses = {4}};
    tl_world *world = build(&planet, empty_space());
    tl_body_id moon = add(world, sphere(0.1F), (tl_body_def){.position.x = 4, .velocity.y = 2, .mass = 1});
    assert_ok(tl_world_add_potential(world, &(tl_potential_def){.gm = 20, .carrier = planet.bodies[0]}));
    double energy = total_energy(world);
    run(world, 6000);
    assert_near(total_energy(world), energy, 1e-3 * fabs(energy));
    assert_near3(momenta_of(world, (tl_body_id[]){planet.bodies[0], moon}, 2).linear, 0, 0, 0, 1e-3);
    tl_world_destroy(world);
}

static void test_a_body_welded_to_a_mechanism_adds_its_mass(void **unused)
{
    (void)unused;
    rig cart = {{{"x", 1, 0}}, {{"x", "0", "0"}}, .potential = "2 * x^2"};
    tl_world *world = build(&cart, under_gravity());
    tl_joint_def weld = tl_joint_def_default(TL_JOINT_WELD);
    weld.a = cart.bodies[0];
    weld.b = add(world, sphere(0.25F), (tl_body_def){.position = {1, -1, 0}, .mass = 3});
    weld.frame_a.position.y = -1;
    tl_joint_id joint;
    assert_ok(tl_joint_create(world, &weld, &joint));
    run(world, 240);
    /* 4 N/m and 4 kg. */
    assert_near(reading(&cart).values[0], cos(4), 0.01);
    assert_near3(state_of(world, weld.b).position, cos(4), -1, 0, 0.01);
    tl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pendulum_keeps_its_period_at_a_wide_swing),
        cmocka_unit_test(test_double_pendulum_keeps_its_energy),
        cmocka_unit_test(test_multiplier_gives_the_same_pendulum_and_its_tension),
        cmocka_unit_test(test_rolling_ball_carries_its_inertia),
        cmocka_unit_test(test_bead_is_flung_along_a_turning_rod),
        cmocka_unit_test(test_very_stiff_spring_is_subdivided_and_keeps_its_energy),
        cmocka_unit_test(test_slider_leaves_a_dome_at_two_thirds_of_its_height),
        cmocka_unit_test(test_pendulum_comes_to_rest_on_its_stop_and_a_ball_knocks_it_off),
        cmocka_unit_test(test_thrust_and_any_drag_give_the_top_speed),
        cmocka_unit_test(test_damping_forces_and_impulses_act_through_the_jacobian),
        cmocka_unit_test(test_blow_on_a_rail_is_shared_as_its_restitution_says),
        cmocka_unit_test(test_cart_and_pole_share_a_blow_and_keep_its_momentum),
        cmocka_unit_test(test_sprung_lift_sinks_under_a_load_and_bears_both_weights),
        cmocka_unit_test(test_faults_are_traced_to_their_coordinate_or_constraints),
        cmocka_unit_test(test_singularity_freezes_its_mechanism_and_the_world_goes_on),
        cmocka_unit_test(test_destroying_one_body_sets_the_other_free),
        cmocka_unit_test(test_hanging_chain_of_thirty_two_coordinates_keeps_its_energy),
        cmocka_unit_test(test_a_mechanism_that_carries_a_point_mass_keeps_the_energy_of_its_moon),
        cmocka_unit_test(test_a_body_welded_to_a_mechanism_adds_its_mass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
