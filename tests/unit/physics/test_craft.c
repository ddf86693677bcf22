/* Gimbals, fuel, fins and rays. */
#include "world/world.h"
#include "worlds.h"

#define DOWN     \
    {            \
        0, -1, 0 \
    }

static double fuel_of(const tl_world *world, tl_body_id body)
{
    double fuel = -1;
    assert_ok(tl_body_get_fuel(world, body, &fuel));
    return fuel;
}

static tl_body_mass mass_of(const tl_world *world, tl_body_id body)
{
    tl_body_mass mass;
    assert_ok(tl_body_get_mass(world, body, &mass));
    return mass;
}

static tl_ray_reading reading_of(tl_world *world, tl_body_id body, uint32_t ray)
{
    tl_ray_reading reading;
    assert_ok(tl_body_read_ray(world, body, ray, &reading));
    return reading;
}

/* A ball of radius 1 and 10 kg, whose moment is 4 kg m^2. */
static tl_body_id add_rocket(tl_world *world, tl_thruster_def engine, double fuel)
{
    return add(world, sphere(1),
               (tl_body_def){.mass = 10, .thrusters = &engine, .thruster_count = 1, .craft.fuel = fuel});
}

/* 100 kg on a spring of 1 m at each corner. `stiffness` and `damping` are those of all four together. */
static tl_body_id add_hovercraft(tl_world *world, float stiffness, float damping, tl_body_def def)
{
    tl_ray_def rays[4];
    for (int i = 0; i < 4; i++)
        rays[i] = (tl_ray_def){.position = {i & 1 ? 1 : -1, 0, i & 2 ? 1 : -1},
                               .direction = DOWN,
                               .length = 1,
                               .stiffness = stiffness / 4,
                               .damping = damping / 4};
    def.mass = 100;
    def.craft = (tl_craft_def){.rays = rays, .ray_count = 4};
    return add(world, box(2, 0.1F, 2), def);
}

static void test_a_gimbal_turns_the_thrust_within_its_cone(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id rocket =
        add_rocket(world, (tl_thruster_def){DOWN, {0, 1, 0}, .max_force = 60, .throttle = 1, .gimbal_cone = 0.2F}, 0);
    tl_vec3 edge = {(float)sin(0.2), (float)cos(0.2), 0};
    assert_int_equal(tl_body_aim_thruster(world, rocket, 0, (tl_vec3){0.201F, 0.98F, 0}), TL_INVALID);
    assert_int_equal(tl_body_aim_thruster(world, rocket, 0, (tl_vec3){NAN, 1, 0}), TL_INVALID);
    assert_int_equal(tl_body_aim_thruster(world, rocket, 1, edge), TL_NOT_FOUND);
    assert_ok(tl_body_aim_thruster(world, rocket, 0, tl_scale(edge, 7)));
    run(world, 1);
    assert_near3(state_of(world, rocket).velocity, 6 * edge.x * DT, 6 * edge.y * DT, 0, 1e-4);
    assert_near3(state_of(world, rocket).angular_velocity, 0, 0, 60 * edge.x / 4 * DT, 1e-6);
    assert_ok(tl_body_aim_thruster(world, rocket, 0, (tl_vec3){0}));
    run(world, 10);
    assert_near(state_of(world, rocket).angular_velocity.z, 60 * edge.x / 4 * DT, 1e-6);
    tl_world_destroy(world);
}

/* The fuel lasts 2.03 s, which is no whole number of steps, and leaves at 100 m/s. */
static double error_of_a_burn(double rate)
{
    tl_world_def def = tl_world_def_default();
    def.gravity = (tl_vec3){0};
    def.rate = rate;
    tl_world *world = world_from(def);
    tl_body_id rocket = add_rocket(
        world, (tl_thruster_def){.direction.x = 1, .max_force = 2000, .throttle = -0.5F, .fuel_rate = 20}, 20.3);
    run(world, (int)rate);
    assert_near(fuel_of(world, rocket), 10.3, 1e-9);
    assert_near(mass_of(world, rocket).mass, 20.3, 1e-5);
    assert_near(mass_of(world, rocket).principal_moments.x, 0.4 * 20.3, 1e-5);
    run(world, 2 * (int)rate);
    assert_near(fuel_of(world, rocket), 0, 0);
    assert_near(mass_of(world, rocket).mass, 10, 0);
    double error = fabs(-state_of(world, rocket).velocity.x / (100 * log(3.03)) - 1);
    tl_world_destroy(world);
    return error;
}

static void test_a_burn_follows_the_rocket_equation_to_second_order(void **unused)
{
    (void)unused;
    assert_near(error_of_a_burn(60), 0, 2e-5);
    assert_near(error_of_a_burn(5) / error_of_a_burn(10), 4, 0.5);
}

static void test_a_slow_burn_drains_a_large_tank_and_does_not_sleep(void **unused)
{
    (void)unused;
    tl_world *world = earth(1);
    tl_thruster_def engine = {.direction.y = 1, .max_force = 1, .throttle = 1, .fuel_rate = 0x1p-10F};
    tl_body_def def = {.position.y = 0.5, .mass = 10, .thrusters = &engine, .thruster_count = 1, .craft.fuel = 1e5};
    tl_body_id tanker = add(world, box(1, 1, 1), def);
    run(world, 6000);
    assert_near(fuel_of(world, tanker), 1e5 - 100 * 0x1p-10, 1e-7);
    assert_ok(tl_body_set_throttle(world, tanker, 0, 0));
    run(world, 60);
    assert_true(state_of(world, tanker).asleep);
    tl_world_destroy(world);
}

static void test_only_a_thruster_that_burns_needs_fuel(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    const tl_thruster_def engines[] = {{.direction.x = 1, .max_force = 10, .throttle = 1, .fuel_rate = 1},
                                       {.direction.y = 1, .max_force = 10, .throttle = 1}};
    tl_body_id body = add(world, sphere(1), (tl_body_def){.mass = 10, .thrusters = engines, .thruster_count = 2});
    run(world, 60);
    assert_near3(state_of(world, body).velocity, 0, 1, 0, 1e-5);
    tl_world_destroy(world);
}

static void test_a_keel_slows_only_the_motion_across_it(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_fin_def keel = {.rotation = turned(0, 0, 1, M_PI / 2), .drag.x = 10};
    tl_body_id boat = add(world, sphere(1),
                          (tl_body_def){.mass = 10, .velocity = {1, 1, 1}, .craft = {.fins = &keel, .fin_count = 1}});
    run(world, 60);
    assert_near3(state_of(world, boat).velocity, 1, exp(-1), 1, 2e-3);
    tl_world_destroy(world);
}

static void test_a_tail_fin_of_any_size_turns_an_arrow_into_the_wind(void **unused)
{
    (void)unused;
    const float drags[] = {2, 1e3F, 1e9F};
    for (size_t i = 0; i < 3; i++) {
        tl_world *world = empty_space();
        tl_fin_def tail = {.position.x = -1, .drag = {0, drags[i], drags[i]}};
        tl_body_def def = {.mass = 1, .velocity = {10, 2, -1}, .craft = {.fins = &tail, .fin_count = 1}};
        tl_body_id arrow = add(world, box(2, 0.1F, 0.1F), def);
        double energy = total_energy(world);
        run(world, 600);
        tl_body_state state = state_of(world, arrow);
        assert_near3(tl_unrotate(state.rotation, tl_unit(state.velocity)), 1, 0, 0, 1e-3);
        assert_true(total_energy(world) < energy);
        tl_world_destroy(world);
    }
}

static void test_a_ray_reads_the_nearest_body_that_its_own_could_hit(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    const tl_ray_def rays[] = {{.position.x = 0.5F, .direction.x = 3, .length = 10}, {.direction.x = 1, .length = 4}};
    tl_body_def def = {.rotation = turned(0, 0, 1, M_PI / 2), .mask = 1, .craft = {.rays = rays, .ray_count = 2}};
    tl_body_id probe = add(world, sphere(1), def);
    add(world, sphere(0.2F), (tl_body_def){.position.y = 2, .layers = 2});
    add(world, sphere(0.2F), (tl_body_def){.position.y = 3, .mask = 2});
    tl_body_id target = add(world, sphere(1), (tl_body_def){.position.y = 6, .velocity.y = 1});
    assert_near(reading_of(world, probe, 0).distance, 4.5, 1e-5);
    assert_int_equal(reading_of(world, probe, 0).body.index, target.index);
    assert_near(reading_of(world, probe, 1).distance, 4, 0);
    assert_int_equal(reading_of(world, probe, 1).body.generation, 0);
    run(world, 60);
    assert_near(reading_of(world, probe, 0).distance, 5.5, 1e-5);
    assert_near3(state_of(world, probe).velocity, 0, 0, 0, 0);
    tl_ray_reading reading;
    assert_int_equal(tl_body_read_ray(world, probe, 2, &reading), TL_NOT_FOUND);
    tl_world_destroy(world);
}

static void test_a_hovercraft_settles_where_its_weight_says(void **unused)
{
    (void)unused;
    for (int power = 4; power <= 14; power += 2) {
        double stiffness = pow(10, power);
        tl_world *world = earth(1);
        tl_body_def def = {
            .position.y = 2, .rotation = turned(1, 0, 2, 0.05), .linear_damping = 1, .angular_damping = 1};
        tl_body_id craft = add_hovercraft(world, (float)stiffness, 1000, def);
        run(world, 900);
        assert_near(state_of(world, craft).position.y, 1 - 100 * G / stiffness, 2e-5);
        assert_near3(state_of(world, craft).angular_velocity, 0, 0, 0, 1e-4);
        assert_false(state_of(world, craft).asleep);
        tl_world_destroy(world);
    }
}

static void test_a_hovercraft_swings_and_decays_as_a_damped_oscillator(void **unused)
{
    (void)unused;
    for (int damping = 0; damping <= 200; damping += 200) {
        tl_world *world = earth(1);
        double rest = 1 - 100 * G / 2500;
        double decay = damping / 200.0;
        double frequency = sqrt(25 - decay * decay);
        tl_body_id craft = add_hovercraft(world, 2500, (float)damping, (tl_body_def){.position.y = rest + 0.1});
        for (int step = 1; step <= 300; step++) {
            run(world, 1);
            double phase = frequency * step * DT;
            double swing = 0.1 * exp(-decay * step * DT) * (cos(phase) + decay / frequency * sin(phase));
            assert_near(state_of(world, craft).position.y, rest + swing, 2e-3);
        }
        tl_world_destroy(world);
    }
}

static void test_no_stiffness_or_damping_throws_a_craft_higher_than_it_fell_from(void **unused)
{
    (void)unused;
    uint64_t seed = 1;
    for (int trial = 0; trial < 300; trial++) {
        tl_world *world = earth(1);
        float stiffness = (float)pow(10, random_between(&seed, 4, trial % 2 ? 15 : 7));
        float damping = trial % 3 ? (float)pow(10, random_between(&seed, 2.5, trial % 5 ? 6 : 15)) : 0;
        /* Without damping, a tilted craft bounces until it tumbles. */
        double tilt = damping > 0 ? random_between(&seed, 0, 0.1) : 0;
        double height = random_between(&seed, 1.2, 3);
        tl_body_def def = {.position.y = height, .rotation = turned(1, 0, 2, tilt)};
        add_hovercraft(world, stiffness, damping, def);
        for (int step = 0; step < 300; step++) {
            run(world, 1);
            assert_true(total_energy(world) < 100 * G * height * 1.02);
        }
        tl_world_destroy(world);
    }
}

static void test_a_spring_pushes_back_and_keeps_momentum(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    const tl_body_id pair[] = {
        add_hovercraft(world, 1e4F, 500, (tl_body_def){.position = {0.5, 1.3, 0}, .velocity = {0, 49, 0}}),
        add(world, box(6, 0.2F, 6), (tl_body_def){.mass = 100, .velocity = {0, 50, 0}})};
    momenta before = momenta_of(world, pair, 2);
    run(world, 60);
    momenta after = momenta_of(world, pair, 2);
    assert_near3(after.linear, 0, before.linear.y, 0, 0.02);
    assert_near(after.angular.z, before.angular.z, 1);
    assert_true(state_of(world, pair[0]).velocity.y > state_of(world, pair[1]).velocity.y);
    assert_true(state_of(world, pair[1]).angular_velocity.z < 0);
    tl_world_destroy(world);
}

static void test_a_hovercraft_rides_a_lift_at_its_usual_height(void **unused)
{
    (void)unused;
    tl_world *world = world_from(tl_world_def_default());
    add(world, box(9, 1, 9), (tl_body_def){.motion = TL_MOTION_KINEMATIC, .position.y = -0.5, .velocity.y = 2});
    tl_body_id craft = add_hovercraft(world, 1e4F, 1000, (tl_body_def){.position.y = 1});
    run(world, 300);
    assert_near(reading_of(world, craft, 0).distance, 1 - 100 * G / 1e4, 1e-4);
    tl_world_destroy(world);
}

static void test_a_light_plank_bears_a_hovercraft_until_it_is_knocked_away(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.5F);
    tl_body_id plank = add(world, box(3, 0.5F, 3), (tl_body_def){.position.y = 0.25, .mass = 5});
    run(world, 60);
    assert_true(state_of(world, plank).asleep);
    tl_body_id craft = add_hovercraft(world, 1e4F, 1000, (tl_body_def){.position.y = 1.5});
    run(world, 600);
    assert_near(reading_of(world, craft, 0).distance, 1 - 100 * G / 1e4, 1e-3);
    assert_false(state_of(world, plank).asleep);
    assert_ok(tl_body_apply_impulse(world, plank, &(tl_push){.vector.x = 2500}));
    run(world, 180);
    assert_near(state_of(world, craft).position.y, 1 - 100 * G / 1e4, 1e-3);
    tl_world_destroy(world);
}

static void test_a_weight_on_springs_tips_a_seesaw(void **unused)
{
    (void)unused;
    tl_world *world = earth(1);
    add(world, box(1, 1, 4), (tl_body_def){.motion = TL_MOTION_STATIC, .position.y = 0.5});
    tl_body_id seesaw = add(world, box(12, 0.2F, 4), (tl_body_def){.position.y = 1.1, .mass = 200});
    run(world, 60);
    assert_true(state_of(world, seesaw).asleep);
    add_hovercraft(world, 1e4F, 1000, (tl_body_def){.position = {4, 2.1, 0}});
    run(world, 45);
    assert_true(state_of(world, seesaw).rotation.z < -0.05);
    tl_world_destroy(world);
}

static void test_a_craft_rebuilt_in_mid_burn_goes_on_bit_for_bit(void **unused)
{
    (void)unused;
    tl_thruster_def engine = {DOWN, {0, 1, 0}, 300, 2, 1, 0.3F, .fuel_rate = 3};
    tl_fin_def fin = {.position.y = -1, .drag = {3, 0, 3}};
    tl_ray_def leg = {.direction = DOWN, .length = 50, .stiffness = 1, .damping = 1};
    tl_shape_def shape = sphere(1);
    tl_body_def def = {.position.y = 5, .mass = 10, .thrusters = &engine, .thruster_count = 1};
    def.craft = (tl_craft_def){5, &fin, 1, &leg, 1};
    tl_world *world = earth(1);
    tl_body_id rocket = add(world, shape, def);
    run(world, 20);
    engine.throttle = 0.9F;
    engine.aim = (tl_vec3){0.01F, 3, 0.02F};
    assert_ok(tl_body_set_throttle(world, rocket, 0, engine.throttle));
    assert_ok(tl_body_aim_thruster(world, rocket, 0, engine.aim));
    run(world, 20);

    def.craft.fuel = fuel_of(world, rocket);
    tl_world *copy = earth(1);
    add(copy, shape, def);
    size_t size = 0;
    void *save = tl_world_save(world, &size);
    assert_ok(tl_world_restore(copy, save, size));
    free(save);
    run(world, 100);
    run(copy, 100);
    assert_near(fuel_of(copy, rocket), 0, 0);
    assert_int_equal(tl_world_hash(copy), tl_world_hash(world));
    tl_world_destroy(world);
    tl_world_destroy(copy);
}

static void test_destroyed_craft_leave_no_records_and_no_forces(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_thruster_def engine = {.direction.x = 1, .drag = 1, .throttle = 1, .fuel_rate = 1};
    tl_body_id older = add_rocket(world, engine, 1);
    for (int i = 0; i < 100; i++) {
        tl_body_id newer = add_rocket(world, engine, 1);
        assert_ok(tl_body_add_force(world, older, &(tl_push){.vector.x = 1000}));
        assert_ok(tl_body_add_force(world, newer, &(tl_push){.vector.y = 11}));
        assert_ok(tl_body_destroy(world, older));
        run(world, 1);
        assert_near3(state_of(world, newer).velocity, 0, DT, 0, 1e-4);
        assert_near(fuel_of(world, newer), 1 - DT, 1e-12);
        older = newer;
    }
    assert_int_equal(world->drags.count, 1 + 2);
    assert_int_equal(world->fleet.members.count, 1);
    tl_world_destroy(world);
}

static void test_values_out_of_range_are_refused(void **unused)
{
    (void)unused;
    const tl_thruster_def thrusters[] = {{.direction.x = 1, .gimbal_cone = 1.6F},
                                         {.direction.x = 1, .aim = {1, 0.01F, 0}},
                                         {.direction.x = 1, .fuel_rate = -1}};
    const tl_ray_def rays[] = {{.length = 1}, {.direction.x = 1}, {.direction.x = 1, .length = 1, .damping = NAN}};
    const tl_fin_def fin = {.drag.y = -1};
    const tl_body_def defs[] = {
        {.thrusters = &thrusters[0], .thruster_count = 1}, {.thrusters = &thrusters[1], .thruster_count = 1},
        {.thrusters = &thrusters[2], .thruster_count = 1}, {.craft = {.rays = &rays[0], .ray_count = 1}},
        {.craft = {.rays = &rays[1], .ray_count = 1}},     {.craft = {.rays = &rays[2], .ray_count = 1}},
        {.craft = {.fins = &fin, .fin_count = 1}},         {.craft.fuel = -1},
    };
    tl_world *world = empty_space();
    tl_shape_def shape = sphere(1);
    for (size_t i = 0; i < sizeof defs / sizeof *defs; i++) {
        tl_body_def def = defs[i];
        def.rotation = TL_NO_ROTATION;
        def.shapes = &shape;
        def.shape_count = 1;
        tl_body_id body;
        assert_int_equal(tl_body_create(world, &def, &body), TL_INVALID);
    }
    tl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_gimbal_turns_the_thrust_within_its_cone),
        cmocka_unit_test(test_a_burn_follows_the_rocket_equation_to_second_order),
        cmocka_unit_test(test_a_slow_burn_drains_a_large_tank_and_does_not_sleep),
        cmocka_unit_test(test_only_a_thruster_that_burns_needs_fuel),
        cmocka_unit_test(test_a_keel_slows_only_the_motion_across_it),
        cmocka_unit_test(test_a_tail_fin_of_any_size_turns_an_arrow_into_the_wind),
        cmocka_unit_test(test_a_ray_reads_the_nearest_body_that_its_own_could_hit),
        cmocka_unit_test(test_a_hovercraft_settles_where_its_weight_says),
        cmocka_unit_test(test_a_hovercraft_swings_and_decays_as_a_damped_oscillator),
        cmocka_unit_test(test_no_stiffness_or_damping_throws_a_craft_higher_than_it_fell_from),
        cmocka_unit_test(test_a_spring_pushes_back_and_keeps_momentum),
        cmocka_unit_test(test_a_hovercraft_rides_a_lift_at_its_usual_height),
        cmocka_unit_test(test_a_light_plank_bears_a_hovercraft_until_it_is_knocked_away),
        cmocka_unit_test(test_a_weight_on_springs_tips_a_seesaw),
        cmocka_unit_test(test_a_craft_rebuilt_in_mid_burn_goes_on_bit_for_bit),
        cmocka_unit_test(test_destroyed_craft_leave_no_records_and_no_forces),
        cmocka_unit_test(test_values_out_of_range_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
