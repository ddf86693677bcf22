#include "worlds.h"

/* Launches a body with the answer, and sees it follow the path within a centimeter. */
static tl_vec3 launch(tl_aim_def def)
{
    def.rate = 60;
    tl_aim_result aim;
    assert_ok(tl_aim(&def, &aim));
    tl_world_def space = tl_world_def_default();
    space.gravity = def.gravity;
    space.steps_taken = (uint64_t)(def.start_time * 60);
    tl_world *world = world_from(space);
    for (uint32_t i = 0; i < def.potential_count; i++)
        assert_ok(tl_world_add_potential(world, &def.potentials[i]));
    tl_body_def probe = {
        .position = def.from, .velocity = aim.velocity, .mass = 1, .charge = (float)def.charge_per_mass};
    tl_body_id body = add(world, sphere(0.1F), probe);
    assert_int_equal(aim.steps, (uint32_t)(def.duration * 60));
    for (uint32_t k = 1; k <= aim.steps; k++) {
        tl_world_step(world);
        assert_near3(state_of(world, body).position, aim.path[k].x, aim.path[k].y, aim.path[k].z, 0.005);
    }
    assert_near3(state_of(world, body).position, def.to.x, def.to.y, def.to.z, 0.005);
    free(aim.path);
    tl_world_destroy(world);
    return aim.velocity;
}

static void test_plain_gravity_gives_a_parabola(void **unused)
{
    (void)unused;
    assert_near3(launch((tl_aim_def){.gravity.y = -9.81F, .to.x = 30, .duration = 3}), 10, 1.5 * G, 0, 1e-5);
}

static void test_half_an_orbit_goes_around_the_planet(void **unused)
{
    (void)unused;
    /* A circle of 100 m with a period of 20 s. The straight line runs through the center. */
    tl_potential_def planet = {.gm = M_PI * M_PI * 1e4};
    tl_vec3 velocity =
        launch((tl_aim_def){.potentials = &planet, .potential_count = 1, .from.x = -100, .to.x = 100, .duration = 10});
    assert_near(velocity.x, 0, 0.01);
    assert_near(tl_length(velocity), 10 * M_PI, 0.01);
}

static void test_bodies_arrive_past_a_planet(void **unused)
{
    (void)unused;
    uint64_t seed = 1;
    tl_potential_def planet = {.gm = 10000};
    for (int i = 0; i < 8; i++) {
        tl_aim_def def = {.potentials = &planet, .potential_count = 1, .duration = 3 + 2 * i};
        def.from = tl_displace((tl_point){-80, 0, 0}, random_vector(&seed, 40));
        def.to = tl_displace((tl_point){80, 0, 0}, random_vector(&seed, 40));
        launch(def);
    }
    launch((tl_aim_def){.potentials = &planet, .potential_count = 1, .from.x = 50, .to.x = 50, .duration = 10});
}

static void test_charge_and_time_count(void **unused)
{
    (void)unused;
    const tl_potential_def potentials[] = {{.expression = "x * sin(t) + cos(z / 5)", .on_charge = true},
                                           {.gm = 500, .position = {10, -20, 0}}};
    launch((tl_aim_def){.gravity.y = -1,
                        .potentials = potentials,
                        .potential_count = 2,
                        .charge_per_mass = -2,
                        .start_time = 7,
                        .to = {20, 3, 9},
                        .duration = 5});
}

static void test_no_path_and_bad_questions_are_told_apart(void **unused)
{
    (void)unused;
    /* Half a period of a well brings every body to the mirror image of its start. */
    tl_potential_def well = {.expression = "(120 * sin(pi / 120))^2 * x^2 / 2"};
    tl_aim_def def = {.rate = 60, .potentials = &well, .potential_count = 1, .from.x = 1, .to.x = 5, .duration = 1};
    tl_aim_result aim;
    assert_int_equal(tl_aim(&def, &aim), TL_NO_PATH);
    def.duration = 0;
    assert_int_equal(tl_aim(&def, &aim), TL_INVALID);
    def.duration = TL_MAX_AIM_STEPS;
    assert_int_equal(tl_aim(&def, &aim), TL_INVALID);
    def.duration = 1;
    well.expression = "w";
    assert_int_equal(tl_aim(&def, &aim), TL_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_plain_gravity_gives_a_parabola),
        cmocka_unit_test(test_half_an_orbit_goes_around_the_planet),
        cmocka_unit_test(test_bodies_arrive_past_a_planet),
        cmocka_unit_test(test_charge_and_time_count),
        cmocka_unit_test(test_no_path_and_bad_questions_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
