#include "kernels/kernels.h"
#include "worlds.h"

extern const tl_kernels tl_sixteen_kernels;

/* The last task runs first, and so takes the work that the first would have. */
static void run_backward(void *pool, uint32_t count, tl_task *task, void *context)
{
    (void)pool;
    while (count-- > 0)
        task(context, count);
}

/* A heap of all kinds of bodies on a raft, stirred by a paddle, with some that fall asleep beside it. */
static void fill(tl_world *world)
{
    uint64_t seed = 5;
    add(world, box(90, 2, 90), (tl_body_def){.motion = TL_MOTION_STATIC, .position.y = -1});
    add(world, box(12, 0.4F, 12), (tl_body_def){.position.y = 0.2});
    add(world, box(5, 1, 0.3F), (tl_body_def){.motion = TL_MOTION_KINEMATIC, .position.y = 1, .angular_velocity.y = 1});
    for (int i = 0; i < 300; i++) {
        tl_thruster_def jet = {.position.x = 0.1F, .direction.y = 1, .max_force = 900, .drag = 90, .throttle = 1};
        tl_shape_def shapes[] = {made_of(random_shape(&seed), 0.5F, i % 17 ? 0 : 0.6F), sphere(0.2F)};
        shapes[1].position.x = 0.4F;
        div_t row = div(i, 10);
        div_t layer = div(row.quot, 10);
        tl_body_def def = {
            .position = {1.2 * row.rem - 5.4 + (i % 29 ? 0 : 20), 1 + 1.2 * layer.quot, 1.2 * layer.rem - 5.4},
            .rotation = random_rotation(&seed),
            .locks = i % 31 ? 0 : TL_LOCK_TURN_X | TL_LOCK_Z,
            .angular_damping = 0.1F,
            .thrusters = &jet,
            .thruster_count = i % 7 == 0};
        add_shapes(world, shapes, i % 5 ? 1 : 2, def);
    }
}

static uint64_t final_hash(const tl_kernels *kernels, uint32_t threads)
{
    tl_world_def def = tl_world_def_default();
    def.executor = (tl_executor){threads, run_backward, NULL};
    tl_world *world = world_from(def);
    world->kernels = kernels;
    fill(world);
    for (uint32_t step = 0; step < 150; step++) {
        tl_push push = {.vector = {300, 0, 100}, .local = step % 2, .has_point = true, .point.y = 0.2F};
        assert_ok(tl_body_add_force(world, tl_world_body_id(world, 3 + step), &push));
        tl_world_step(world);
    }
    uint64_t hash = tl_world_hash(world);
    tl_world_destroy(world);
    return hash;
}

static void test_every_width_and_order_of_tasks_gives_the_same_bits(void **unused)
{
    (void)unused;
    uint64_t expected = final_hash(&tl_baseline_kernels, 1);
    assert_int_equal(final_hash(&tl_sixteen_kernels, 1), expected);
    for (tl_simd level = TL_SIMD_BASELINE; level <= TL_SIMD_AVX512; level++)
        if (tl_simd_supported(level))
            assert_int_equal(final_hash(tl_kernels_for(level), 3), expected);
}

static void test_hash_tells_the_least_difference(void **unused)
{
    (void)unused;
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        tl_world *world = empty_space();
        add(world, sphere(1), (tl_body_def){.position.x = i ? nextafter(1, 2) : 1});
        hashes[i] = tl_world_hash(world);
        tl_world_destroy(world);
    }
    assert_int_not_equal(hashes[0], hashes[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_width_and_order_of_tasks_gives_the_same_bits),
        cmocka_unit_test(test_hash_tells_the_least_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
