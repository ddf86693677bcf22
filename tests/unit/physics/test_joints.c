#include "worlds.h"

static const tl_body_id the_world = {0};

static tl_joint_def joint_at(const tl_world *world, tl_joint_kind kind, tl_body_id a, tl_body_id b, tl_point point,
                             tl_vec3 axis)
{
    tl_joint_def def = tl_joint_def_default(kind);
    def.a = a;
    def.b = b;
    assert_ok(tl_joint_frame_at(world, a, point, axis, &def.frame_a));
    assert_ok(tl_joint_frame_at(world, b, point, axis, &def.frame_b));
    return def;
}

static tl_joint_id join(tl_world *world, tl_joint_def def)
{
    tl_joint_id joint = {0};
    assert_ok(tl_joint_create(world, &def, &joint));
    return joint;
}

static tl_joint_state joint_state(const tl_world *world, tl_joint_id joint)
{
    tl_joint_state state;
    assert_ok(tl_joint_get_state(world, joint, &state));
    return state;
}

static tl_world *under_gravity(void)
{
    return world_from(tl_world_def_default());
}

static void test_pendulum_loses_little_energy_on_a_ball_a_hinge_or_a_rod(void **unused)
{
    (void)unused;
    const tl_joint_kind kinds[] = {TL_JOINT_BALL, TL_JOINT_HINGE, TL_JOINT_DISTANCE};
    for (int i = 0; i < 3; i++) {
        tl_world *world = under_gravity();
        tl_body_id bob = add(world, sphere(0.3F), (tl_body_def){.position.x = 2, .mass = 1});
        tl_joint_def def = joint_at(world, kinds[i], the_world, bob, (tl_point){0}, tl_along(2, 1));
        if (kinds[i] == TL_JOINT_DISTANCE) {
            def.frame_b.position = (tl_point){0};
            def.rest = 2;
        }
        join(world, def);
        run(world, 1800);
        assert_near(total_energy(world), 0, 0.03 * 2 * G);
        assert_near(tl_length(tl_offset((tl_point){0}, state_of(world, bob).position)), 2, 2e-3);
        tl_world_destroy(world);
    }
}

static void test_weld_reports_the_force_and_torque_of_a_cantilever(void **unused)
{
    (void)unused;
    tl_world *world = under_gravity();
    tl_body_id beam = add(world, box(4, 0.2F, 0.2F), (tl_body_def){.position = {1e7 + 2, 0, 0}, .mass = 30});
    tl_joint_id weld =
        join(world, joint_at(world, TL_JOINT_WELD, the_world, beam, (tl_point){1e7, 0, 0}, tl_along(0, 1)));
    run(world, 120);
    assert_true(state_of(world, beam).asleep);
    assert_near3(joint_state(world, weld).force, 0, 30 * G, 0, 0.1);
    assert_near3(joint_state(world, weld).torque, 0, 0, 60 * G, 0.2);
    assert_near3(state_of(world, beam).position, 1e7 + 2, 0, 0, 1e-3);
    tl_world_destroy(world);
}

static void test_slider_runs_down_its_axis_to_its_limit(void **unused)
{
    (void)unused;
    tl_world *world = under_gravity();
    tl_body_id cart = add(world, box(1, 1, 1), (tl_body_def){.mass = 2, .rotation = turned(1, 2, 3, 1)});
    tl_joint_def def = joint_at(world, TL_JOINT_SLIDER, the_world, cart, (tl_point){0.3, 0, 0.2}, (tl_vec3){-4, -3, 0});
    def.upper = 5;
    tl_joint_id rail = join(world, def);
    run(world, 60);
    assert_near(joint_state(world, rail).coordinate, 0.6 * G / 2, 2e-3);
    assert_near3(state_of(world, cart).angular_velocity, 0, 0, 0, 1e-3);
    run(world, 120);
    assert_near3(state_of(world, cart).position, -4, -3, 0, 2e-3);
    assert_near3(joint_state(world, rail).force, 0, 2 * G, 0, 0.02);
    tl_world_destroy(world);
}

static void test_door_stops_at_its_limits(void **unused)
{
    (void)unused;
    for (int way = -1; way <= 1; way += 2) {
        tl_world *world = empty_space();
        tl_body_id door = add(world, box(1, 2, 0.1F), (tl_body_def){.position.x = 0.5, .mass = 20});
        tl_joint_def def = joint_at(world, TL_JOINT_HINGE, the_world, door, (tl_point){0}, tl_along(1, 1));
        def.lower = -0.5F;
        def.upper = 4;
        tl_joint_id hinge = join(world, def);
        for (int step = 0; step < 240; step++) {
            assert_ok(tl_body_add_force(world, door, &(tl_push){.vector.z = (float)way * -40, .local = true}));
            tl_world_step(world);
            assert_near(joint_state(world, hinge).coordinate, 1.75, 2.25 + 0.02);
        }
        assert_near(joint_state(world, hinge).coordinate, way > 0 ? 4 : -0.5, 2e-3);
        tl_world_destroy(world);
    }
}

static void test_spring_has_its_frequency_and_its_damping(void **unused)
{
    (void)unused;
    const tl_joint_kind kinds[] = {TL_JOINT_SLIDER, TL_JOINT_HINGE, TL_JOINT_BALL, TL_JOINT_DISTANCE};
    for (int i = 0; i < 8; i++) {
        tl_joint_kind kind = kinds[i / 2];
        bool turns = kind <= TL_JOINT_HINGE;
        tl_world *world = empty_space();
        /* Its mass and its moments are all 2. */
        tl_body_id weight =
            add(world, sphere(sqrtf(2.5F)),
                (tl_body_def){.mass = 2, .velocity.x = turns ? 0 : 3, .angular_velocity.x = turns ? 3 : 0});
        tl_joint_def def = joint_at(world, kind, the_world, weight, (tl_point){0}, tl_along(0, 1));
        if (kind == TL_JOINT_DISTANCE) {
            def.frame_a.position.x = -4;
            def.rest = 4;
        }
        def.stiffness = 50;
        def.damping = (float)(i % 2);
        tl_joint_id spring = join(world, def);
        run(world, 200);
        double decay = def.damping / 4.0;
        double frequency = sqrt(25 - decay * decay);
        assert_near(joint_state(world, spring).coordinate - def.rest,
                    3 / frequency * exp(-decay * 200 * DT) * sin(frequency * 200 * DT), 3e-3);
        tl_world_destroy(world);
    }
}

static void test_stiffest_spring_is_stable(void **unused)
{
    (void)unused;
    tl_world *world = under_gravity();
    tl_body_id weight = add(world, sphere(0.1F), (tl_body_def){.mass = 1, .velocity.y = 5});
    tl_joint_def def = joint_at(world, TL_JOINT_SLIDER, the_world, weight, (tl_point){0}, tl_along(1, 1));
    def.stiffness = 1e12F;
    join(world, def);
    run(world, 120);
    assert_near3(state_of(world, weight).position, 0, 0, 0, 1e-4);
    assert_near3(state_of(world, weight).velocity, 0, 0, 0, 1e-2);
    tl_world_destroy(world);
}

static void test_ball_stays_within_its_cone_and_twist(void **unused)
{
    (void)unused;
    tl_world *world = under_gravity();
    tl_body_id limb =
        add(world, box(1, 0.3F, 0.3F), (tl_body_def){.position.x = 0.5, .angular_velocity.x = 3, .angular_damping = 2});
    tl_joint_def def = joint_at(world, TL_JOINT_BALL, the_world, limb, (tl_point){0}, tl_along(0, 1));
    def.cone = 0.6F;
    def.lower = -0.2F;
    def.upper = 0.3F;
    tl_joint_id socket = join(world, def);
    for (int step = 0; step < 240; step++) {
        tl_world_step(world);
        assert_near(joint_state(world, socket).coordinate, 0.05, 0.25 + 0.02);
    }
    assert_near(acosf(tl_rotate(state_of(world, limb).rotation, tl_along(0, 1)).x), 0.6, 5e-3);
    tl_world_destroy(world);
}

static void test_rope_is_slack_until_it_is_taut(void **unused)
{
    (void)unused;
    tl_world *world = under_gravity();
    tl_body_id weight = add(world, sphere(0.1F), (tl_body_def){.mass = 3});
    tl_joint_def def = joint_at(world, TL_JOINT_DISTANCE, the_world, weight, (tl_point){0}, tl_along(0, 1));
    def.upper = 8;
    tl_joint_id rope = join(world, def);
    run(world, 60);
    assert_near(state_of(world, weight).position.y, -G / 2, 1e-3);
    run(world, 90);
    assert_near(state_of(world, weight).position.y, -8, 1e-3);
    assert_near3(joint_state(world, rope).force, 0, 3 * G, 0, 0.01);
    tl_world_destroy(world);
}

static void swing_on_a_light_chain(float mass)
{
    enum { LINKS = 12 };
    tl_world *world = under_gravity();
    tl_body_id links[LINKS];
    for (int i = 0; i < LINKS; i++) {
        bool load = i == LINKS - 1;
        links[i] = add(world, load ? sphere(0.24F) : box(0.4F, 0.08F, 0.08F),
                       (tl_body_def){.position.x = 0.5 * i + 0.25, .mass = load ? mass : 1});
        join(world, joint_at(world, TL_JOINT_BALL, i ? links[i - 1] : the_world, links[i], (tl_point){0.5 * i, 0, 0},
                             tl_along(0, 1)));
    }
    for (int step = 0; step < 1800; step++) {
        tl_world_step(world);
        assert_at_most(tl_length(tl_offset((tl_point){0}, state_of(world, links[LINKS - 1]).position)), 5.75 * 1.01);
        /* A finer substep lifts the load a little, and a chain that snaps taut overshoots for a step. */
        assert_at_most(total_energy(world), 0.05 * mass * G * 5.75);
        if (step == 300)
            assert_at_least(total_energy(world), -0.08 * mass * G * 5.75);
    }
    tl_world_destroy(world);
}

static void test_light_chain_holds_a_heavy_load_through_a_long_swing(void **unused)
{
    (void)unused;
    swing_on_a_light_chain(30);
    swing_on_a_light_chain(100);
    swing_on_a_light_chain(1000);
}

static void test_overloaded_joint_breaks_once_and_its_bodies_then_collide(void **unused)
{
    (void)unused;
    tl_world *world = under_gravity();
    tl_body_id shelf = add(world, box(4, 1, 4), (tl_body_def){.motion = TL_MOTION_STATIC, .position.y = -0.5});
    tl_body_id crate = add(world, box(1, 1, 1), (tl_body_def){.position.y = 0.6, .mass = 10});
    tl_joint_def def = joint_at(world, TL_JOINT_WELD, shelf, crate, (tl_point){0, 0.6, 0}, tl_along(0, 1));
    def.break_force = 120;
    tl_joint_id weld = join(world, def);
    run(world, 60);
    assert_false(joint_state(world, weld).broken);
    int breaks = 0;
    for (int step = 0; step < 60; step++) {
        assert_ok(tl_body_add_force(world, crate, &(tl_push){.vector.y = -30}));
        tl_world_step(world);
        size_t count = 0;
        const tl_event *events = tl_world_events(world, &count);
        breaks += count == 1 && events->kind == TL_EVENT_JOINT_BROKEN && events->joint.index == weld.index;
    }
    assert_int_equal(breaks, 1);
    assert_near3(joint_state(world, weld).force, 0, 0, 0, 0);
    assert_near(state_of(world, crate).position.y, 0.5, 1e-3);
    tl_world_destroy(world);
}

static void test_hub_with_more_joints_than_colors_holds_them_all(void **unused)
{
    (void)unused;
    tl_world *world = under_gravity();
    tl_body_id hub = add(world, box(100, 1, 1), (tl_body_def){.mass = 100});
    tl_joint_id mount = join(world, joint_at(world, TL_JOINT_WELD, the_world, hub, (tl_point){0}, tl_along(0, 1)));
    for (int i = 0; i < 90; i++) {
        tl_body_id lamp = add(world, sphere(0.3F), (tl_body_def){.position = {i - 44.5, -0.7, 0}, .mass = 1});
        join(world, joint_at(world, TL_JOINT_BALL, hub, lamp, (tl_point){i - 44.5, 0, 0}, tl_along(0, 1)));
    }
    run(world, 90);
    assert_near3(joint_state(world, mount).force, 0, 190 * G, 0, 1);
    tl_world_destroy(world);
}

static void test_joints_keep_momentum_and_add_no_energy(void **unused)
{
    (void)unused;
    enum { COUNT = 6 };
    for (uint64_t trial = 0; trial < 40; trial++) {
        uint64_t seed = trial;
        tl_world *world = empty_space();
        tl_body_id bodies[COUNT];
        for (int i = 0; i < COUNT; i++) {
            tl_body_def def = {.position.x = 1.2 * i - 3, .mass = (float)(2 + i), .rotation = random_rotation(&seed)};
            def.velocity = random_vector(&seed, 2);
            def.angular_velocity = random_vector(&seed, 2);
            bodies[i] = add(world, random_shape(&seed), def);
            if (i == 0)
                continue;
            tl_joint_kind kind = random_bits(&seed) % 5;
            tl_joint_def joint = joint_at(world, kind, bodies[i - 1], bodies[i], (tl_point){1.2 * i - 3.6, 0, 0},
                                          random_vector(&seed, 1));
            joint.frame_b.position = kind == TL_JOINT_DISTANCE ? (tl_point){0} : joint.frame_b.position;
            joint.rest = kind == TL_JOINT_DISTANCE ? 0.6F : 0;
            joint.upper = kind != TL_JOINT_WELD && trial % 2 ? 0.7F : INFINITY;
            join(world, joint);
        }
        momenta before = momenta_of(world, bodies, COUNT);
        double energy = total_energy(world);
        run(world, 120);
        momenta after = momenta_of(world, bodies, COUNT);
        assert_near3(after.linear, before.linear.x, before.linear.y, before.linear.z, 2e-3);
        assert_near3(after.angular, before.angular.x, before.angular.y, before.angular.z, 0.1);
        assert_at_most(total_energy(world), energy);
        tl_world_destroy(world);
    }
}

static void test_bad_joints_are_refused(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id body = add(world, sphere(1), (tl_body_def){0});
    tl_joint_def sound = joint_at(world, TL_JOINT_HINGE, the_world, body, (tl_point){0}, tl_along(0, 1));
    tl_joint_def bad[] = {sound, sound, sound, sound, sound};
    bad[0].a = body;
    bad[1].lower = 1;
    bad[1].upper = 0;
    bad[2].stiffness = NAN;
    bad[3].cone = 1;
    bad[4].b.generation++;
    tl_joint_id id;
    for (int i = 0; i < 5; i++)
        assert_int_equal(tl_joint_create(world, &bad[i], &id), i < 4 ? TL_INVALID : TL_NOT_FOUND);
    tl_world_destroy(world);
}

static void test_door_does_not_rebound_from_its_stop(void **unused)
{
    (void)unused;
    for (int i = 0; i < 8; i++) {
        tl_world *world = empty_space();
        tl_body_id door =
            add(world, box(1, 2, 0.1F), (tl_body_def){.position.x = 0.5, .velocity.z = -1.5F, .angular_velocity.y = 3});
        tl_joint_def def = joint_at(world, TL_JOINT_HINGE, the_world, door, (tl_point){0}, tl_along(1, 1));
        def.upper = 1 + 0.006F * (float)i;
        join(world, def);
        run(world, 30);
        assert_near3(state_of(world, door).angular_velocity, 0, 0, 0, 0.03);
        tl_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pendulum_loses_little_energy_on_a_ball_a_hinge_or_a_rod),
        cmocka_unit_test(test_weld_reports_the_force_and_torque_of_a_cantilever),
        cmocka_unit_test(test_slider_runs_down_its_axis_to_its_limit),
        cmocka_unit_test(test_door_stops_at_its_limits),
        cmocka_unit_test(test_spring_has_its_frequency_and_its_damping),
        cmocka_unit_test(test_stiffest_spring_is_stable),
        cmocka_unit_test(test_ball_stays_within_its_cone_and_twist),
        cmocka_unit_test(test_rope_is_slack_until_it_is_taut),
        cmocka_unit_test(test_light_chain_holds_a_heavy_load_through_a_long_swing),
        cmocka_unit_test(test_overloaded_joint_breaks_once_and_its_bodies_then_collide),
        cmocka_unit_test(test_hub_with_more_joints_than_colors_holds_them_all),
        cmocka_unit_test(test_joints_keep_momentum_and_add_no_energy),
        cmocka_unit_test(test_bad_joints_are_refused),
        cmocka_unit_test(test_door_does_not_rebound_from_its_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
