/* Bodies that come, change and go; crowds; and saves. */
#include <string.h>

#include "world/world.h"
#include "worlds.h"

static void test_losing_its_support_wakes_a_body(void **unused)
{
    (void)unused;
    for (tl_motion motion = TL_MOTION_DYNAMIC; motion <= TL_MOTION_KINEMATIC; motion++) {
        tl_world *world = earth(0.6F);
        tl_body_id stand = add(world, box(1, 1, 1), (tl_body_def){.motion = motion, .position.y = 0.5});
        tl_body_id vase = add(world, box(1, 1, 1), (tl_body_def){.position.y = 1.5});
        run(world, 120);
        assert_true(state_of(world, vase).asleep);
        assert_ok(tl_body_destroy(world, stand));
        run(world, 60);
        assert_near(state_of(world, vase).position.y, 0.5, 1e-3);
        tl_world_destroy(world);
    }
}

static void test_destroyed_bodys_id_stays_dead_when_its_index_is_reused(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_id old = add(world, sphere(1), (tl_body_def){0});
    assert_ok(tl_body_destroy(world, old));
    tl_body_id fresh = add(world, sphere(1), (tl_body_def){0});
    assert_int_equal(fresh.index, old.index);
    assert_int_equal(tl_body_destroy(world, old), TL_NOT_FOUND);
    tl_world_destroy(world);
}

static void test_lift_that_starts_wakes_its_load_and_one_that_stops_lets_it_sleep(void **unused)
{
    (void)unused;
    tl_world *world = world_from(tl_world_def_default());
    tl_body_id lift = add(world, box(4, 1, 4), (tl_body_def){.motion = TL_MOTION_KINEMATIC, .position.y = -0.5});
    tl_body_id crate = add(world, box(1, 1, 1), (tl_body_def){.position.y = 0.5});
    run(world, 90);
    assert_ok(tl_body_set_velocity(world, lift, tl_along(1, -1), (tl_vec3){0}));
    run(world, 120);
    assert_ok(tl_body_set_velocity(world, lift, (tl_vec3){0}, (tl_vec3){0}));
    run(world, 90);
    assert_near(state_of(world, crate).position.y, -1.5, 1e-3);
    assert_true(state_of(world, crate).asleep);
    tl_world_destroy(world);
}

static void test_given_inertia_is_used_and_an_impossible_one_refused(void **unused)
{
    (void)unused;
    tl_world *world = empty_space();
    tl_body_def def = tl_body_def_default();
    def.mass = 1;
    def.has_inertia = true;
    def.inertia = (tl_inertia){.xx = 3, .yy = 3, .zz = 4, .xy = 1};
    tl_body_id body;
    assert_ok(tl_body_create(world, &def, &body));
    assert_ok(tl_body_apply_impulse(world, body, &(tl_push){.vector.z = 8, .has_point = true, .point.y = 1}));
    assert_near3(state_of(world, body).angular_velocity, 3, -1, 0, 1e-5);
    def.inertia.zz = 7;
    assert_int_equal(tl_body_create(world, &def, &body), TL_INVALID);
    tl_world_destroy(world);
}

static void test_bodies_made_inside_each_other_part_gently(void **unused)
{
    (void)unused;
    for (uint64_t trial = 0; trial < 20; trial++) {
        uint64_t seed = trial;
        tl_world *world = empty_space();
        tl_body_id bodies[2];
        for (int i = 0; i < 2; i++)
            bodies[i] = add(world, random_shape(&seed), (tl_body_def){.rotation = random_rotation(&seed)});
        run(world, 180);
        for (int i = 0; i < 2; i++)
            assert_at_most(tl_length(state_of(world, bodies[i]).velocity), 0.3);
        tl_array_each (link, &world->links)
            assert_at_least(world->contacts.items[link->constraint].gap, -0.005);
        tl_world_destroy(world);
    }
}

static void test_crowd_in_one_spot_meets_the_cap_on_pairs(void **unused)
{
    (void)unused;
    enum { COUNT = 1000 };
    tl_world *world = earth(0.6F);
    tl_body_id last = {0};
    for (int i = 0; i < COUNT; i++)
        last = add(world, sphere(0.5F), (tl_body_def){.position.y = 0.5});
    run(world, 2);
    assert_at_most(world->pairs.count, (TL_MAX_NEIGHBORS + 1) * COUNT);
    assert_at_most(tl_length(state_of(world, last).velocity), 10);
    tl_world_destroy(world);
}

/* The rest holds one world, built from a list of definitions that a test can change and build again. */

enum { BODIES = 90, JOINTS = 30 };

typedef struct recipe {
    tl_shape_def shapes[BODIES];
    tl_body_def bodies[BODIES];
    tl_joint_def joints[JOINTS];
} recipe;

static void define_body(recipe *all, int i, uint64_t *seed)
{
    tl_body_def *def = &all->bodies[i];
    tl_body_id id = def->id;
    *def = tl_body_def_default();
    def->id = id;
    all->shapes[i] = i ? made_of(random_shape(seed), 0.6F, i % 9 ? 0 : 0.5F) : box(60, 1, 60);
    all->shapes[i].sensor = i % 15 == 1;
    def->shapes = &all->shapes[i];
    def->shape_count = 1;
    def->motion = i == 0 || all->shapes[i].sensor ? TL_MOTION_STATIC : TL_MOTION_DYNAMIC;
    def->motion = i > 0 && random_bits(seed) % 20 == 0 ? TL_MOTION_KINEMATIC : def->motion;
    def->report_contacts = i % 4 == 0;
    if (i > 0) {
        def->position = tl_displace((tl_point){0, 2, 0}, tl_times(random_vector(seed, 1), (tl_vec3){7, 1, 7}));
        def->rotation = random_rotation(seed);
        def->velocity.x = i == 2 ? 3000 : 0;
    }
}

static tl_world *build(recipe *all)
{
    tl_world_def def = tl_world_def_default();
    def.bounds_max.x = 100;
    tl_world *world = world_from(def);
    for (int i = 0; i < BODIES; i++)
        assert_ok(tl_body_create(world, &all->bodies[i], &all->bodies[i].id));
    for (int i = 0; i < JOINTS; i++) {
        all->joints[i].a = i % 7 ? all->bodies[31 + 2 * i - 1].id : (tl_body_id){0};
        all->joints[i].b = all->bodies[31 + 2 * i].id;
        assert_ok(tl_joint_create(world, &all->joints[i], &all->joints[i].id));
    }
    return world;
}

static tl_world *invent(recipe *all, uint64_t *seed)
{
    memset(all, 0, sizeof *all);
    for (int i = 0; i < BODIES; i++)
        define_body(all, i, seed);
    for (int i = 0; i < JOINTS; i++) {
        all->joints[i] = tl_joint_def_default(i % 5);
        all->joints[i].frame_b.position.x = 0.7;
        all->joints[i].frame_a.position.y = 1;
        all->joints[i].stiffness = i % 2 && i % 5 != TL_JOINT_WELD ? 500 : 0;
        all->joints[i].break_force = i % 3 ? INFINITY : 9000;
    }
    return build(all);
}

/* Steps, while replacing and redefining bodies. Returns a digest of the events. */
static uint64_t churn(tl_world *world, recipe *all, uint64_t seed, int steps)
{
    uint64_t digest = 0;
    for (int step = 0; step < steps; step++) {
        int i = 1 + (int)(random_bits(&seed) % (BODIES - 1));
        tl_body_def *def = &all->bodies[i];
        if (step % 5 == 0)
            define_body(all, i, &seed);
        if (step % 10 == 0 && i < 30) {
            assert_ok(tl_body_destroy(world, def->id));
            def->id = (tl_body_id){0};
            assert_ok(tl_body_create(world, def, &def->id));
        } else if (step % 5 == 0) {
            assert_ok(tl_body_redefine(world, def->id, def));
        }
        tl_world_step(world);
        size_t count = 0;
        for (const tl_event *event = tl_world_events(world, &count); count-- > 0; event++)
            digest = digest * 1000003 + event->kind + 8 * event->a.index + 1024 * event->b.index;
    }
    return digest;
}

static tl_world *rebuild(const tl_world *world, recipe *all)
{
    for (int i = 0; i < JOINTS; i++) {
        tl_joint_state state;
        assert_ok(tl_joint_get_state(world, all->joints[i].id, &state));
        all->joints[i].broken = state.broken;
    }
    for (int i = 0; i < BODIES; i++)
        all->bodies[i].shapes = &all->shapes[i];
    return build(all);
}

static void test_restored_world_goes_on_bit_for_bit(void **unused)
{
    (void)unused;
    recipe *recipes = calloc(2, sizeof *recipes);
    for (uint64_t trial = 0; trial < 6; trial++) {
        uint64_t seed = trial;
        tl_world *world = invent(&recipes[0], &seed);
        churn(world, &recipes[0], seed, 1 + 45 * (int)trial);
        size_t size = 0;
        void *bytes = tl_world_save(world, &size);
        recipes[1] = recipes[0];
        tl_world *twin = rebuild(world, &recipes[1]);
        assert_ok(tl_world_restore(twin, bytes, size));
        assert_int_equal(tl_world_hash(twin), tl_world_hash(world));
        assert_int_equal(churn(twin, &recipes[1], 99, 100), churn(world, &recipes[0], 99, 100));
        assert_int_equal(tl_world_hash(twin), tl_world_hash(world));
        free(bytes);
        tl_world_destroy(twin);
        tl_world_destroy(world);
    }
    free(recipes);
}

static void test_damaged_or_foreign_save_is_refused_and_changes_nothing(void **unused)
{
    (void)unused;
    recipe *all = malloc(sizeof *all);
    uint64_t seed = 1;
    tl_world *world = invent(all, &seed);
    run(world, 40);
    size_t size = 0;
    char *bytes = tl_world_save(world, &size);
    tl_world *twin = rebuild(world, all);
    uint64_t before = tl_world_hash(twin);
    assert_int_equal(tl_world_restore(twin, bytes, size - 1), TL_INVALID);
    assert_int_equal(tl_world_restore(twin, bytes, 3), TL_INVALID);
    assert_int_equal(tl_world_hash(twin), before);
    assert_int_equal(tl_world_restore(world, bytes, size), TL_INVALID);
    assert_ok(tl_body_destroy(twin, all->bodies[5].id));
    assert_int_equal(tl_world_restore(twin, bytes, size), TL_INVALID);
    free(bytes);
    free(all);
    tl_world_destroy(twin);
    tl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_losing_its_support_wakes_a_body),
        cmocka_unit_test(test_destroyed_bodys_id_stays_dead_when_its_index_is_reused),
        cmocka_unit_test(test_lift_that_starts_wakes_its_load_and_one_that_stops_lets_it_sleep),
        cmocka_unit_test(test_given_inertia_is_used_and_an_impossible_one_refused),
        cmocka_unit_test(test_bodies_made_inside_each_other_part_gently),
        cmocka_unit_test(test_crowd_in_one_spot_meets_the_cap_on_pairs),
        cmocka_unit_test(test_restored_world_goes_on_bit_for_bit),
        cmocka_unit_test(test_damaged_or_foreign_save_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
