#include "worlds.h"

static tl_world *with(tl_world *world, tl_potential_def def)
{
    assert_ok(tl_world_add_potential(world, &def));
    return world;
}

static tl_body_id ball(tl_world *world, tl_body_def def)
{
    def.mass = def.mass > 0 ? def.mass : 1;
    return add(world, sphere(0.1F), def);
}

static void test_an_orbit_closes_and_keeps_its_energy(void **unused)
{
    (void)unused;
    /* Kepler: a semi-major axis of 100 m and a period of 60 s, from the apoapsis at 150 m. */
    double gm = 4 * M_PI * M_PI * 1e6 / 3600;
    tl_world *world = with(empty_space(), (tl_potential_def){.gm = gm, .position.x = 1000});
    float speed = (float)sqrt(gm * (2.0 / 150 - 1.0 / 100));
    tl_body_id moon = ball(world, (tl_body_def){.position.x = 1150, .velocity.z = speed, .mass = 3});
    run(world, 3600);
    assert_near3(state_of(world, moon).position, 1150, 0, 0, 0.02);
    for (int i = 0; i < 100; i++) {
        run(world, 1000);
        assert_near(total_energy(world), -3 * gm / 200, 1e-4 * 3 * gm / 200);
    }
    tl_world_destroy(world);
}

static void test_a_well_swings_any_mass_alike_but_not_along_a_lock(void **unused)
{
    (void)unused;
    tl_parameter k = {"k", 4};
    tl_world *world =
        with(empty_space(), (tl_potential_def){.expression = "k / 2 * (x^2 + z^2)", .parameters = {&k, 1}});
    tl_body_id light = ball(world, (tl_body_def){.position = {1, 0, 2}});
    run(world, 60);
    tl_body_id heavy = ball(world, (tl_body_def){.position = {1, 5, 2}, .mass = 50, .locks = TL_LOCK_Z});
    run(world, 60);
    assert_near3(state_of(world, light).position, cos(4), 0, 2 * cos(4), 1e-3);
    assert_near3(state_of(world, heavy).position, cos(2), 5, 2, 1e-3);
    assert_near3(state_of(world, heavy).velocity, -2 * sin(2), 0, 0, 1e-3);
    tl_world_destroy(world);
}

static void test_a_potential_may_change_with_time(void **unused)
{
    (void)unused;
    tl_world *world = with(empty_space(), (tl_potential_def){.expression = "-6 * t * x"});
    tl_body_id body = ball(world, (tl_body_def){0});
    run(world, 120);
    assert_near(state_of(world, body).position.x, 8, 1e-3);
    assert_near(state_of(world, body).velocity.x, 12, 1e-4);
    tl_world_destroy(world);
}

static void test_charges_move_by_charge_over_mass(void **unused)
{
    (void)unused;
    tl_world *world = with(empty_space(), (tl_potential_def){.expression = "-2 * x", .on_charge = true});
    const float charges[] = {3, 0, -1};
    tl_body_id bodies[3];
    for (int i = 0; i < 3; i++)
        bodies[i] = ball(world, (tl_body_def){.position.y = i, .mass = 4, .charge = charges[i]});
    run(world, 60);
    for (int i = 0; i < 3; i++)
        assert_near(state_of(world, bodies[i]).position.x, charges[i] / 4, 1e-5);
    assert_near(total_energy(world), 0, 1e-4);
    tl_world_destroy(world);
}

/* With G = 100, masses of 3 and 1 kg circle each other at 4 m with 2.5 rad/s, whether one carries or both. */
static void test_a_binary_keeps_its_momentum(void **unused)
{
    (void)unused;
    for (int carriers = 1; carriers <= 2; carriers++) {
        tl_world *world = empty_space();
        tl_body_id stars[] = {ball(world, (tl_body_def){.position.x = -1, .velocity.y = -2.5F, .mass = 3}),
                              ball(world, (tl_body_def){.position.x = 3, .velocity.y = 7.5F})};
        for (int i = 0; i < carriers; i++)
            with(world, (tl_potential_def){.gm = i == 0 ? 300 : 100, .carrier = stars[i]});
        run(world, 120);
        assert_near3(state_of(world, stars[1]).position, 3 * cos(5), 3 * sin(5), 0, 0.02);
        assert_near3(momenta_of(world, stars, 2).linear, 0, 0, 0, 1e-4);
        assert_near(total_energy(world), -37.5, 1e-3);

        assert_ok(tl_body_destroy(world, stars[0]));
        tl_vec3 velocity = state_of(world, stars[1]).velocity;
        run(world, 1);
        assert_near3(state_of(world, stars[1]).velocity, velocity.x, velocity.y, 0, 0);
        tl_world_destroy(world);
    }
}

static void test_a_singular_potential_adds_nothing(void **unused)
{
    (void)unused;
    tl_world *world = with(empty_space(), (tl_potential_def){.gm = 100});
    with(with(world, (tl_potential_def){.expression = "log(x - 5)"}), (tl_potential_def){.expression = "-y"});
    tl_body_id body = ball(world, (tl_body_def){.locks = TL_LOCK_Y});
    tl_body_id far = ball(world, (tl_body_def){.position.x = -1e6});
    run(world, 60);
    assert_near3(state_of(world, body).position, 0, 0, 0, 0);
    assert_near(state_of(world, far).position.y, 0.5, 1e-5);
    assert_near(total_energy(world), 0, 1e-3);
    tl_world_destroy(world);

    world = with(empty_space(), (tl_potential_def){.expression = "-exp(x^2)"});
    body = ball(world, (tl_body_def){.position.x = 1, .velocity.x = 900});
    run(world, 5);
    assert_true(state_of(world, body).frozen && isfinite(total_energy(world)));
    assert_true(tl_within(state_of(world, body).velocity, TL_MAX_SPEED));
    tl_world_destroy(world);
}

static void test_a_pendulum_cannot_tell_a_potential_from_gravity(void **unused)
{
    (void)unused;
    tl_world *worlds[] = {world_from(tl_world_def_default()),
                          with(empty_space(), (tl_potential_def){.expression = "9.81 * y"})};
    tl_body_state ends[2];
    double energies[2];
    for (int i = 0; i < 2; i++) {
        tl_placement_def bob = {.body = ball(worlds[i], (tl_body_def){.mass = 2}),
                                .position = {"sin(a)", "-cos(a)", "0"}};
        tl_mechanism_def def = {
            .coordinates = &(tl_coordinate_def){"a", 1, 0}, .coordinate_count = 1, .bodies = &bob, .body_count = 1};
        assert_ok(tl_mechanism_create(worlds[i], &def, &(tl_mechanism_id){0}, &(tl_mechanism_fault){0}));
        run(worlds[i], 200);
        ends[i] = state_of(worlds[i], bob.body);
        energies[i] = total_energy(worlds[i]);
        tl_world_destroy(worlds[i]);
    }
    assert_near3(ends[1].position, ends[0].position.x, ends[0].position.y, 0, 1e-5);
    assert_near(energies[1], -2 * G * cos(1), 1e-4);
}

static void test_bodies_sleep_only_in_potentials_that_stand_still(void **unused)
{
    (void)unused;
    tl_world *world = with(earth(0.5F), (tl_potential_def){.expression = "3 * y"});
    tl_body_id crate = add(world, box(1, 1, 1), (tl_body_def){.position.y = 0.5});
    run(world, 90);
    assert_true(state_of(world, crate).asleep);
    run(with(world, (tl_potential_def){.expression = "-4 * t * y"}), 90);
    assert_false(state_of(world, crate).asleep);
    run(world, 90);
    assert_true(state_of(world, crate).position.y > 1);
    tl_world_destroy(world);
}

static tl_world *swarm(tl_simd simd, uint64_t steps_taken, bool restless)
{
    tl_world_def def = tl_world_def_default();
    def.simd = simd;
    def.steps_taken = steps_taken;
    tl_world *world = with(world_from(def), (tl_potential_def){.expression = "sin(x) * cos(z) + exp(-y^2)"});
    add(world, box(400, 4, 400), (tl_body_def){.motion = TL_MOTION_STATIC, .position.y = -2});
    uint64_t seed = 1;
    tl_body_id last = {0};
    for (int i = 0; i < 70; i++)
        last = add(world, random_shape(&seed),
                   (tl_body_def){.position = {i % 10 * 2, 1 + i % 7 * 3, i % 9 * 2}, .charge = (float)(i % 3)});
    with(world, (tl_potential_def){.gm = 50, .position.y = -9, .on_charge = true});
    if (restless)
        with(with(world, (tl_potential_def){.gm = 2, .carrier = last}), (tl_potential_def){.expression = "x * sin(t)"});
    return world;
}

static void test_every_width_and_a_restored_world_give_the_same_bits(void **unused)
{
    (void)unused;
    for (int restless = 0; restless < 2; restless++) {
        tl_world *first = swarm(TL_SIMD_BASELINE, 0, restless);
        run(first, 100);
        size_t size = 0;
        void *saved = tl_world_save(first, &size);
        run(first, 50);
        for (tl_simd simd = TL_SIMD_BASELINE; simd <= TL_SIMD_AVX512 && tl_simd_supported(simd); simd++) {
            tl_world *restored = swarm(simd, 100, restless);
            assert_ok(tl_world_restore(restored, saved, size));
            run(restored, 50);
            assert_int_equal(tl_world_hash(restored), tl_world_hash(first));
            tl_world_destroy(restored);
        }
        free(saved);
        tl_world_destroy(first);
    }
}

static void test_bad_potentials_are_refused(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    uint64_t hash = tl_world_hash(world);
    assert_int_equal(tl_world_add_potential(world, &(tl_potential_def){.expression = "w"}), TL_INVALID);
    assert_int_equal(tl_world_add_potential(world, &(tl_potential_def){.gm = NAN}), TL_INVALID);
    assert_int_equal(tl_world_add_potential(world, &(tl_potential_def){.carrier = {4, 1}}), TL_NOT_FOUND);
    assert_int_equal(tl_world_hash(world), hash);
    for (int i = 0; i < TL_MAX_POTENTIALS; i++)
        with(world, (tl_potential_def){.gm = 1});
    assert_int_equal(tl_world_add_potential(world, &(tl_potential_def){.gm = 1}), TL_INVALID);
    assert_int_not_equal(tl_world_hash(world), hash);
    tl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_orbit_closes_and_keeps_its_energy),
        cmocka_unit_test(test_a_well_swings_any_mass_alike_but_not_along_a_lock),
        cmocka_unit_test(test_a_potential_may_change_with_time),
        cmocka_unit_test(test_charges_move_by_charge_over_mass),
        cmocka_unit_test(test_a_binary_keeps_its_momentum),
        cmocka_unit_test(test_a_singular_potential_adds_nothing),
        cmocka_unit_test(test_a_pendulum_cannot_tell_a_potential_from_gravity),
        cmocka_unit_test(test_bodies_sleep_only_in_potentials_that_stand_still),
        cmocka_unit_test(test_every_width_and_a_restored_world_give_the_same_bits),
        cmocka_unit_test(test_bad_potentials_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
