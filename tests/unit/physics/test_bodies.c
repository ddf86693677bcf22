#include "worlds.h"

/* The moment of inertia about a direction of the body's frame. */
static double moment_about(const tl_body_mass *mass, tl_vec3 direction)
{
    tl_vec3 along = tl_unrotate(mass->principal_axes, tl_unit(direction));
    return tl_dot(tl_times(along, along), mass->principal_moments);
}

static tl_body_mass mass_from(const tl_shape_def *shapes, uint32_t count, tl_body_def def)
{
    tl_world *world = empty_space();
    tl_body_mass mass;
    assert_ok(tl_body_get_mass(world, add_shapes(world, shapes, count, def), &mass));
    tl_world_destroy(world);
    return mass;
}

static void test_box_has_the_textbook_inertia_whichever_side_is_longest(void **unused)
{
    (void)unused;
    const tl_vec3 sizes[] = {{1, 2, 3}, {2, 3, 1}, {3, 1, 2}, {2, 1, 3}, {1, 1, 1}};
    for (const tl_vec3 *size = sizes; size < sizes + 5; size++) {
        tl_body_mass mass = mass_from((tl_shape_def[]){box(size->x, size->y, size->z)}, 1, (tl_body_def){.mass = 12});
        assert_near(moment_about(&mass, tl_along(0, 1)), size->y * size->y + size->z * size->z, 1e-5);
        assert_near(moment_about(&mass, tl_along(1, 1)), size->x * size->x + size->z * size->z, 1e-5);
        assert_near(moment_about(&mass, tl_along(2, 1)), size->x * size->x + size->y * size->y, 1e-5);
    }
}

static void test_capsule_matches_a_stack_of_discs(void **unused)
{
    (void)unused;
    double total = 0, across = 0, along = 0;
    for (int i = 0; i < 16000; i++) {
        double y = -0.8 + (i + 0.5) * 1e-4;
        double cap = fmax(fabs(y) - 0.5, 0);
        double radius_squared = 0.09 - cap * cap;
        double disc = 1000 * M_PI * radius_squared * 1e-4;
        total += disc;
        along += disc * radius_squared / 2;
        across += disc * (radius_squared / 4 + y * y);
    }
    tl_body_mass mass = mass_from((tl_shape_def[]){capsule(0.3F, 1)}, 1, (tl_body_def){0});
    assert_near(mass.mass, total, 1e-3);
    assert_near(moment_about(&mass, tl_along(0, 1)), across, 1e-3);
    assert_near(moment_about(&mass, tl_along(1, 1)), along, 1e-3);
}

static void test_dumbbell_on_a_diagonal_has_a_full_tensor(void **unused)
{
    (void)unused;
    tl_shape_def ends[] = {sphere(0.5F), sphere(0.5F)};
    ends[1].position = (tl_vec3){4, 4, 2};
    ends[1].density = 2000;
    tl_body_mass mass = mass_from(ends, 2, (tl_body_def){.mass = 3});
    assert_near3(mass.center, 8.0 / 3, 8.0 / 3, 4.0 / 3, 1e-6);
    assert_near(moment_about(&mass, ends[1].position), 0.4 * 3 * 0.25, 1e-4);
    assert_near(moment_about(&mass, (tl_vec3){1, -1, 0}), 0.3 + 1 * 16 + 2 * 4, 1e-4);
}

static void test_origin_circles_an_offset_center_of_mass(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id body =
        add(world, sphere(1),
            (tl_body_def){.has_center_of_mass = true, .center_of_mass.x = 2, .angular_velocity.z = TL_PI});
    assert_near3(state_of(world, body).position, 0, 0, 0, 0);
    run(world, 60);
    assert_near3(state_of(world, body).position, 4, 0, 0, 1e-4);
    tl_world_destroy(world);
}

static void test_bad_definitions_are_refused(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    uint64_t before = tl_world_hash(world);
    tl_body_id id;
    tl_body_def def = tl_body_def_default();
    assert_int_equal(tl_body_create(world, &def, &id), TL_NO_MASS);
    const tl_shape_def shapes[] = {box(1, 0, 1), sphere(NAN), capsule(1, -1), made_of(sphere(1), -1, 0),
                                   made_of(sphere(1), 0, 2)};
    def.shape_count = 1;
    for (def.shapes = shapes; def.shapes < shapes + 5; def.shapes++)
        assert_int_equal(tl_body_create(world, &def, &id), TL_INVALID);
    tl_body_state state;
    assert_int_equal(tl_body_get_state(world, (tl_body_id){0}, &state), TL_NOT_FOUND);
    assert_int_equal(tl_world_hash(world), before);
    tl_world_destroy(world);
}

static void test_body_that_leaves_the_bounds_is_frozen_once_and_harms_no_other(void **unused)
{
    (void)unused;
    tl_world_def def = tl_world_def_default();
    def.gravity = (tl_vec3){0};
    def.bounds_max.x = 10;
    tl_world *world = world_from(def);
    tl_body_id leaver = add(world, sphere(1), (tl_body_def){.position.x = 9.5, .velocity.x = 60});
    tl_body_id passer = add(world, sphere(1), (tl_body_def){.position = {9.9, 0, -5}, .velocity.z = 5});
    tl_world_step(world);
    size_t count = 0;
    const tl_event *events = tl_world_events(world, &count);
    assert_int_equal(count, 1);
    assert_int_equal(events->kind, TL_EVENT_OUT_OF_BOUNDS);
    assert_int_equal(events->a.index, leaver.index);
    run(world, 119);
    tl_world_events(world, &count);
    assert_int_equal(count, 0);
    assert_true(state_of(world, leaver).frozen);
    assert_near3(state_of(world, leaver).position, 10.5, 0, 0, 1e-5);
    assert_near3(state_of(world, passer).position, 9.9, 0, 5, 1e-4);
    assert_int_equal(tl_body_apply_impulse(world, leaver, &(tl_push){.vector.x = 1}), TL_FROZEN);
    tl_world_destroy(world);
}

static void test_absurd_force_freezes_its_body_and_spares_the_one_on_top(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    tl_body_id victim = add(world, box(1, 1, 1), (tl_body_def){.position.y = 0.5, .mass = 1e-3F});
    tl_body_id rider = add(world, box(1, 1, 1), (tl_body_def){.position.y = 1.5, .mass = 1e-3F});
    run(world, 10);
    assert_ok(tl_body_add_force(world, victim, &(tl_push){.vector.y = 1e14F, .has_point = true, .point.x = 1e5F}));
    run(world, 120);
    assert_true(state_of(world, victim).frozen);
    assert_near3(state_of(world, victim).velocity, 0, 0, 0, 0);
    assert_near3(state_of(world, rider).position, 0, 0.5, 0, 0.005);
    tl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_box_has_the_textbook_inertia_whichever_side_is_longest),
        cmocka_unit_test(test_capsule_matches_a_stack_of_discs),
        cmocka_unit_test(test_dumbbell_on_a_diagonal_has_a_full_tensor),
        cmocka_unit_test(test_origin_circles_an_offset_center_of_mass),
        cmocka_unit_test(test_bad_definitions_are_refused),
        cmocka_unit_test(test_body_that_leaves_the_bounds_is_frozen_once_and_harms_no_other),
        cmocka_unit_test(test_absurd_force_freezes_its_body_and_spares_the_one_on_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
