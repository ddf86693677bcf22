#include <string.h>

#include "worlds.h"

typedef struct diary {
    char kinds[32]; /* One letter for each event. */
    tl_event first;
} diary;

static diary listen(tl_world *world, int steps)
{
    diary heard = {0};
    for (int step = 0; step < steps; step++) {
        tl_world_step(world);
        size_t count = 0;
        const tl_event *events = tl_world_events(world, &count);
        for (size_t i = 0; i < count && strlen(heard.kinds) < sizeof heard.kinds - 1; i++) {
            heard.first = heard.kinds[0] ? heard.first : events[i];
            heard.kinds[strlen(heard.kinds)] = "oBEIXj"[events[i].kind];
        }
    }
    return heard;
}

#define assert_hears(world, steps, letters)      \
    do {                                         \
        diary all = listen(world, steps);        \
        assert_string_equal(all.kinds, letters); \
    } while (0)

static tl_shape_def sensing(tl_shape_def shape)
{
    shape.sensor = true;
    return shape;
}

static void test_impact_reports_its_whole_impulse_once_for_all_shapes(void **unused)
{
    (void)unused;
    for (int i = 0; i < 16; i++) {
        tl_world *world = empty_space();
        add(world, box(1, 9, 9), (tl_body_def){.motion = TL_MOTION_STATIC, .position.x = 3, .user = 7});
        tl_shape_def balls[] = {made_of(sphere(0.5F), 0, 0.5F), made_of(sphere(0.5F), 0, 0.5F)};
        balls[1].position.y = 2;
        add_shapes(world, balls, 2,
                   (tl_body_def){.position.x = i / 160.0, .velocity.x = 6, .mass = 4, .report_contacts = true});
        diary heard = listen(world, 60);
        assert_string_equal(heard.kinds, "BE");
        assert_int_equal(heard.first.user_a, 7);
        assert_near(heard.first.impulse, 1.5 * 4 * 6, 0.1);
        tl_world_destroy(world);
    }
}

static void test_contact_that_never_pushes_is_no_event(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    add(world, box(20, 1, 9), (tl_body_def){.motion = TL_MOTION_STATIC, .position.y = -0.5});
    add(world, sphere(0.5F), (tl_body_def){.position.y = 0.5005, .velocity.x = 3, .report_contacts = true});
    assert_hears(world, 60, "");
    tl_world_destroy(world);
}

static void test_sleeper_keeps_its_contact_and_its_sensor_until_it_is_destroyed(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    add(world, sensing(box(4, 2, 4)), (tl_body_def){.motion = TL_MOTION_STATIC, .position.y = 1.1});
    tl_body_id crate = add(world, box(1, 1, 1), (tl_body_def){.position.y = 3, .report_contacts = true});
    assert_hears(world, 180, "IB");
    assert_true(state_of(world, crate).asleep);
    assert_ok(tl_body_add_force(world, crate, &(tl_push){.vector.x = 1}));
    assert_hears(world, 120, "");
    assert_ok(tl_body_destroy(world, crate));
    assert_hears(world, 2, "EX");
    tl_world_destroy(world);
}

static void test_bullet_through_a_thin_sensor_enters_and_exits(void **unused)
{
    (void)unused;
    for (int i = 0; i < 10; i++) {
        tl_world *world = empty_space();
        tl_body_id gate = add(world, sensing(box(0.1F, 4, 4)), (tl_body_def){.motion = TL_MOTION_STATIC});
        tl_body_id shot = add(world, sphere(0.05F), (tl_body_def){.position.x = -20 + 0.5 * i, .velocity.x = 300});
        diary heard = listen(world, 10);
        assert_string_equal(heard.kinds, "IX");
        assert_int_equal(heard.first.a.index, gate.index);
        assert_near(state_of(world, shot).velocity.x, 300, 0);
        tl_world_destroy(world);
    }
}

static void test_kinematic_sensor_finds_static_bodies(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    add(world, box(1, 1, 1), (tl_body_def){.motion = TL_MOTION_STATIC});
    tl_body_id probe = add_shapes(world, (tl_shape_def[]){sensing(sphere(1)), sphere(0.5F)}, 2,
                                  (tl_body_def){.motion = TL_MOTION_KINEMATIC});
    assert_hears(world, 5, "I");
    assert_ok(tl_body_set_velocity(world, probe, tl_along(0, 3), (tl_vec3){0}));
    assert_hears(world, 60, "X");
    tl_world_destroy(world);
}

static void test_layers_must_agree_both_ways(void **unused)
{
    (void)unused;
    const uint32_t masks[][2] = {{2, 1}, {1, 1}, {2, 2}};
    for (int i = 0; i < 3; i++) {
        tl_world *world = empty_space();
        add(world, box(1, 9, 9),
            (tl_body_def){.motion = TL_MOTION_STATIC, .position.x = 3, .layers = 1, .mask = masks[i][0]});
        tl_body_id ball = add(world, sphere(0.5F), (tl_body_def){.velocity.x = 6, .layers = 2, .mask = masks[i][1]});
        run(world, 60);
        assert_near(state_of(world, ball).position.x, i == 0 ? 2 : 6, 1e-3);
        tl_world_destroy(world);
    }
}

static void test_new_definition_neither_ends_nor_begins_what_goes_on(void **unused)
{
    (void)unused;
    tl_world *world = earth(0.6F);
    add(world, sensing(sphere(3)), (tl_body_def){.motion = TL_MOTION_STATIC});
    tl_shape_def shape = box(1, 1, 1);
    tl_body_def def = tl_body_def_default();
    def.position.y = 0.5;
    def.report_contacts = true;
    tl_body_id crate = add(world, shape, def);
    assert_hears(world, 90, "BI");
    def.shapes = &shape;
    def.shape_count = 1;
    def.mass = 5;
    assert_ok(tl_body_redefine(world, crate, &def));
    assert_hears(world, 30, "");
    def.position.y = 50;
    assert_ok(tl_body_redefine(world, crate, &def));
    assert_hears(world, 2, "EX");
    tl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_impact_reports_its_whole_impulse_once_for_all_shapes),
        cmocka_unit_test(test_contact_that_never_pushes_is_no_event),
        cmocka_unit_test(test_sleeper_keeps_its_contact_and_its_sensor_until_it_is_destroyed),
        cmocka_unit_test(test_bullet_through_a_thin_sensor_enters_and_exits),
        cmocka_unit_test(test_kinematic_sensor_finds_static_bodies),
        cmocka_unit_test(test_layers_must_agree_both_ways),
        cmocka_unit_test(test_new_definition_neither_ends_nor_begins_what_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
