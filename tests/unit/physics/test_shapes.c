/* How hulls, meshes and heightfields behave. */
#include "collide/approach.h"
#include "geometries.h"

#define each_surface(kind) for (tl_shape_kind kind = TL_SHAPE_MESH; (kind) <= TL_SHAPE_HEIGHTFIELD; (kind)++)

static float flat(float x, float z)
{
    return 0 * (x + z);
}

static float valley(float x, float z)
{
    return fabsf(x) + 0 * z;
}

static float roof(float x, float z)
{
    return -valley(x, z) / 2;
}

static tl_world *world_on(tl_shape_kind kind, float (*height)(float, float), float friction)
{
    tl_world *world = world_from(tl_world_def_default());
    give(world, made_of(land(kind, height), friction, 0), (tl_body_def){.motion = TL_MOTION_STATIC});
    return world;
}

/* Each of the four convex kinds, with its underside 0.25 m below its center when it lies along z. */
static tl_shape_def slider(int which)
{
    tl_shape_def log = capsule(0.25F, 1);
    log.rotation = turned(1, 0, 0, M_PI / 2);
    const tl_shape_def shapes[] = {sphere(0.25F), log, box(1, 0.5F, 1)};
    return which < 3 ? shapes[which] : brick(1, 0.5F, 1);
}

static void test_hull_of_a_box_has_its_mass_and_inertia(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_mass mass;
    assert_ok(tl_body_get_mass(world, give(world, brick(1, 2, 3), (tl_body_def){0}), &mass));
    assert_near(mass.mass, 6000, 0.01);
    assert_near3(mass.principal_moments, 6500, 5000, 2500, 0.1);
    tl_world_destroy(world);
}

static void test_bad_geometry_is_refused(void **unused)
{
    (void)unused;
    tl_geometry *made = NULL;
    const tl_vec3 slanted[] = {{0, 0, 0}, {1, 0.1F, 0}, {0, 0.3F, 1}, {1, 0.4F, 1}, {2, 0.2F, 0}};
    assert_int_equal(tl_hull_create(slanted, 5, &made), TL_DEGENERATE);
    const uint32_t indices[] = {0, 0, 1, 0, 1, 4, 0, 2, 1, 0, 1, 5};
    assert_int_equal(tl_mesh_create(slanted, 5, indices, 2, &made), TL_DEGENERATE);
    assert_int_equal(tl_mesh_create(slanted, 5, indices, 4, &made), TL_INVALID);
    assert_int_equal(tl_heightfield_create((float[]){0, 0, NAN, 0}, 2, 2, 1, &made), TL_INVALID);
    uint64_t seed = 1;
    tl_vec3 ball[5000];
    for (int i = 0; i < 5000; i++)
        ball[i] = tl_unit(random_vector(&seed, 1));
    assert_int_equal(tl_hull_create(ball, 5000, &made), TL_INVALID);
    assert_ok(tl_mesh_create(slanted, 5, indices, 3, &made));
    tl_geometry_release(made);
}

/* Their two sides lie about as far apart as faces that are merged, and qhull makes nonsense of a few. */
static void test_slanted_wafers_are_refused_as_flat(void **unused)
{
    (void)unused;
    for (uint64_t first = 0; first < 500; first++) {
        uint64_t seed = first;
        tl_vec3 rim[100];
        for (int i = 0; i < 100; i++) {
            double t = random_between(&seed, -3, 3), x = (1 - t * t) / (1 + t * t);
            double z = x + i % 2 * 8e-5 + random_between(&seed, -1.5e-5, 1.5e-5);
            rim[i] = (tl_vec3){(float)x, (float)(2 * t / (1 + t * t)), (float)z};
        }
        assert_int_equal(tl_hull_create(rim, 100, &(tl_geometry *){NULL}), TL_DEGENERATE);
    }
}

static void test_stack_of_hulls_stands_and_sleeps(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    tl_body_id top = {0};
    for (int i = 0; i < 6; i++)
        top = give(world, brick(1, 0.5F, 1),
                   (tl_body_def){.position.y = 0.25 + 0.5 * i, .rotation = turned(0, 1, 0, 0.4 * i)});
    run(world, 240);
    assert_near3(state_of(world, top).position, 0, 2.75, 0, 0.01);
    assert_true(state_of(world, top).asleep);
    tl_world_destroy(world);
}

static void assert_glides(tl_world *world, tl_shape_def shape, tl_point from, tl_vec3 velocity, uint32_t locks)
{
    tl_body_id body = give(world, shape, (tl_body_def){.position = from, .velocity = velocity, .locks = locks});
    run(world, 10);
    for (int step = 0; step < 120; step++) {
        run(world, 1);
        assert_near3(state_of(world, body).velocity, velocity.x, 0, velocity.z, 0.02);
        assert_at_most(tl_length(state_of(world, body).angular_velocity), 0.03);
    }
    tl_world_destroy(world);
}

static void test_nothing_catches_on_flat_seams(void **unused)
{
    (void)unused;
    each_surface (kind)
        for (int i = 0; i < 8; i++)
            assert_glides(world_on(kind, flat, 0), slider(i % 4), (tl_point){-15, 0.25, 0},
                          i < 4 ? (tl_vec3){11, 0, 2.3F} : (tl_vec3){0.5F, 0, 0}, 0);
}

/* A floor of two halves. At x = 0, one has a corner at z = 0, in the middle of the other's edge. */
static tl_world *world_on_t_junction(void)
{
    const tl_vec3 corners[] = {{-20, 0, 0}, {0, 0, 20}, {0, 0, -20}, {0, 0, 0}, {20, 0, 0}};
    tl_shape_def floor = made_of(tl_shape_def_default(TL_SHAPE_MESH), 0, 0);
    assert_ok(tl_mesh_create(corners, 5, (uint32_t[]){0, 1, 2, 3, 1, 4, 2, 3, 4}, 3, &floor.geometry));
    tl_world *world = world_from(tl_world_def_default());
    give(world, floor, (tl_body_def){.motion = TL_MOTION_STATIC});
    return world;
}

static void test_nothing_catches_on_a_t_junction(void **unused)
{
    (void)unused;
    for (int i = 0; i < 16; i++) {
        float speed = (i & 4 ? 0.9F : 7) * (i & 8 ? 1.0F : -1);
        assert_glides(world_on_t_junction(), slider(i % 4), (tl_point){-speed, 0.25, 0.1}, (tl_vec3){speed, 0, 0}, 0);
    }
}

static void test_a_moving_surface_lifts_and_carries_what_lies_on_it(void **unused)
{
    (void)unused;
    each_surface (kind) {
        tl_world *world = world_from(tl_world_def_default());
        give(world, land(kind, flat), (tl_body_def){.motion = TL_MOTION_KINEMATIC, .velocity = {1, 0.5F, 0}});
        tl_body_id crate = give(world, slider(2), (tl_body_def){.position.y = 0.25, .velocity.y = 0.5F});
        run(world, 120);
        /* It slips back by v^2 / (2 mu g) before friction has brought it up to speed. */
        assert_near3(state_of(world, crate).position, 2 - 1 / (2 * 0.6 * G), 1.25, 0, 0.01);
        assert_near3(state_of(world, crate).velocity, 1, 0.5, 0, 0.01);
        tl_world_destroy(world);
    }
}

static void test_a_turning_surface_takes_what_lies_on_it_around(void **unused)
{
    (void)unused;
    each_surface (kind) {
        tl_world *world = world_from(tl_world_def_default());
        give(world, land(kind, flat), (tl_body_def){.motion = TL_MOTION_KINEMATIC, .angular_velocity.y = 0.5F});
        tl_body_id crate = give(world, slider(3),
                                (tl_body_def){.position = {4, 0.25, 0}, .velocity.z = -2, .angular_velocity.y = 0.5F});
        run(world, 120);
        assert_near3(state_of(world, crate).position, 4 * cos(1), 0.25, -4 * sin(1), 0.03);
        tl_world_destroy(world);
    }
}

static void test_a_fast_surface_strikes_a_ball_and_does_not_pass_it(void **unused)
{
    (void)unused;
    each_surface (kind) {
        tl_world *world = empty_space();
        give(world, land(kind, flat), (tl_body_def){.motion = TL_MOTION_KINEMATIC, .velocity.y = 120});
        tl_body_id ball = add(world, sphere(0.1F), (tl_body_def){.position = {0.3, 5, 0.6}});
        run(world, 10);
        assert_near3(state_of(world, ball).position, 0.3, 20.1, 0.6, 0.02);
        tl_world_destroy(world);
    }
}

static void test_nothing_catches_along_a_ridge_or_a_valley(void **unused)
{
    (void)unused;
    /* Without friction a box would topple in either, so it is kept from rolling. */
    const double heights[] = {0.25 * M_SQRT2, 0.25 * M_SQRT2, 0.75, 0.75};
    each_surface (kind) {
        for (int i = 0; i < 4; i++) {
            assert_glides(world_on(kind, valley, 0), slider(i), (tl_point){0, heights[i], -15}, (tl_vec3){0, 0, 7},
                          TL_LOCK_TURN_Z);
            tl_world *world = world_on(kind, roof, 0);
            tl_body_id body =
                give(world, slider(i),
                     (tl_body_def){.position = {0, 0.25, -15}, .velocity.z = 7, .locks = TL_LOCK_X | TL_LOCK_TURN_Z});
            run(world, 120);
            assert_near3(state_of(world, body).velocity, 0, 0, 7, 0.02);
            assert_near(state_of(world, body).position.y, 0.25, 0.002);
            tl_world_destroy(world);
        }
    }
}

static void test_bullets_stop_at_a_surface_but_pass_its_rim_and_its_back(void **unused)
{
    (void)unused;
    uint64_t seed = 2;
    each_surface (kind) {
        for (int i = 0; i < 200; i++) {
            tl_world *world = empty_space();
            give(world, land(kind, flat), (tl_body_def){.motion = TL_MOTION_STATIC});
            tl_vec3 aim = i < 8 ? (tl_vec3){0} : random_vector(&seed, 3);
            tl_body_id hit = give(world, slider(i % 4),
                                  (tl_body_def){.position = {aim.x, 9 + aim.y, aim.z},
                                                .velocity.y = -300,
                                                .rotation = i < 4 ? TL_NO_ROTATION : random_rotation(&seed)});
            tl_body_id miss = give(world, slider(i % 4),
                                   (tl_body_def){.position = {i % 4 < 2 ? 20.26 : 20.51, 7, 15}, .velocity.y = -300});
            tl_body_id back = give(world, slider(i % 4), (tl_body_def){.position = {-15, -7, 15}, .velocity.y = 300});
            run(world, 4);
            assert_at_least(state_of(world, hit).position.y, 0.05);
            assert_near3(state_of(world, miss).velocity, 0, -300, 0, 1e-3);
            assert_near3(state_of(world, back).velocity, 0, 300, 0, 1e-3);
            tl_world_destroy(world);
        }
    }
}

static void test_sensor_sees_a_surface_and_a_fast_shape_that_starts_close(void **unused)
{
    (void)unused;
    const tl_shape_def defs[] = {land(TL_SHAPE_MESH, flat), box(1, 0.002F, 1), sphere(0.1F)};
    tl_shape ball = tl_shape_make(&defs[2], (tl_vec3){0});
    for (int i = 0; i < 2; i++) {
        tl_shape floor = tl_shape_make(&defs[i], (tl_vec3){0});
        for (int sign = -1; sign <= 1; sign += 2) {
            float height = 0.1005F + 0.001F * (float)i;
            tl_approach above = {{{0, height, 0}, TL_NO_ROTATION}, .travel.y = 5 * (float)sign, .margin = 6};
            tl_approach below = {{{0, -height, 0}, TL_NO_ROTATION}, .travel.y = -5 * (float)sign, .margin = 6};
            assert_int_equal(tl_shapes_overlap(&above, &floor, &ball), sign < 0);
            assert_int_equal(tl_shapes_overlap(&below, &ball, &floor), sign < 0);
        }
        tl_shape_release(&floor);
    }
    tl_geometry_release(defs[0].geometry);
}

static void test_fast_hulls_meet_head_on(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id left = give(world, brick(0.1F, 0.1F, 0.1F), (tl_body_def){.position.x = -7, .velocity.x = 300});
    give(world, brick(0.1F, 0.1F, 0.1F), (tl_body_def){.position.x = 7, .velocity.x = -300});
    run(world, 3);
    assert_near(state_of(world, left).position.x, -0.05, 0.05);
    tl_world_destroy(world);
}

static void test_heap_stays_on_bumpy_ground_and_gains_no_energy(void **unused)
{
    (void)unused;
    each_surface (kind) {
        uint64_t seed = 3;
        tl_world *world = world_on(kind, bumpy_bowl, 0.6F);
        tl_body_id bodies[100];
        for (int i = 0; i < 100; i++) {
            tl_point at = {1.7 * (i % 5) - 4, 3 + 1.7 * floor(i / 25.0), 1.7 * (i / 5 % 5) - 4};
            tl_quat rotation = random_rotation(&seed);
            bodies[i] = give(world, random_convex(&seed), (tl_body_def){.position = at, .rotation = rotation});
        }
        double first = total_energy(world);
        for (int step = 0; step < 400; step++) {
            double before = total_energy(world);
            run(world, 1);
            assert_at_most(total_energy(world), before + 1e-3 * first);
        }
        for (int i = 0; i < 100; i++) {
            tl_point at = state_of(world, bodies[i]).position;
            assert_at_least(at.y, bumpy_bowl((float)at.x, (float)at.z) - 0.1);
        }
        tl_world_destroy(world);
    }
}

static float rough(float x, float z)
{
    return sinf(1.3F * x) * cosf(0.9F * z) + 0.3F * sinf(2.9F * x + 2.1F * z);
}

static void test_ball_that_glances_off_rough_ground_stays_above_it(void **unused)
{
    (void)unused;
    uint64_t seed = 8;
    for (int trial = 0; trial < 150; trial++) {
        tl_world *world = world_on(trial % 2 ? TL_SHAPE_MESH : TL_SHAPE_HEIGHTFIELD, rough, 0.6F);
        tl_vec3 spot = random_vector(&seed, 3);
        tl_body_id ball = add(world, sphere(trial % 3 ? 0.05F : 0.2F),
                              (tl_body_def){.position = {spot.x, 8, spot.z}, .velocity.y = -300});
        run(world, 6);
        tl_point end = state_of(world, ball).position;
        tl_hit hit;
        assert_ok(tl_world_cast_ray(world, (tl_point){end.x, 99, end.z}, tl_along(1, -200),
                                    &(tl_query_filter){.mask = 1, .ignore = ball}, &hit));
        if (hit.body.generation)
            assert_at_least(end.y, hit.point.y);
        tl_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hull_of_a_box_has_its_mass_and_inertia),
        cmocka_unit_test(test_bad_geometry_is_refused),
        cmocka_unit_test(test_slanted_wafers_are_refused_as_flat),
        cmocka_unit_test(test_stack_of_hulls_stands_and_sleeps),
        cmocka_unit_test(test_nothing_catches_on_flat_seams),
        cmocka_unit_test(test_nothing_catches_on_a_t_junction),
        cmocka_unit_test(test_a_moving_surface_lifts_and_carries_what_lies_on_it),
        cmocka_unit_test(test_a_turning_surface_takes_what_lies_on_it_around),
        cmocka_unit_test(test_a_fast_surface_strikes_a_ball_and_does_not_pass_it),
        cmocka_unit_test(test_nothing_catches_along_a_ridge_or_a_valley),
        cmocka_unit_test(test_bullets_stop_at_a_surface_but_pass_its_rim_and_its_back),
        cmocka_unit_test(test_sensor_sees_a_surface_and_a_fast_shape_that_starts_close),
        cmocka_unit_test(test_fast_hulls_meet_head_on),
        cmocka_unit_test(test_heap_stays_on_bumpy_ground_and_gains_no_energy),
        cmocka_unit_test(test_ball_that_glances_off_rough_ground_stays_above_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
