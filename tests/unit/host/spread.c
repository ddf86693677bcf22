/* The physics on the real pool. */
#include <sched.h>
#include <stdatomic.h>
#include <uv.h>

#include "everything.h"
#include "host/workers.h"
#include "testing.h"

enum { FEWEST_STEPS = 120, MOST_STEPS = 5000, ENOUGH_TASKS = 100 };

/* Stands between a world and a pool, and counts the tasks that run away from the stepping thread. */
typedef struct watch {
    tl_executor pool;
    uv_thread_t stepper;
    tl_task *task;
    void *context;
    atomic_uint elsewhere;
} watch;

static void watch_task(void *context, uint32_t index)
{
    watch *seen = context;
    uv_thread_t self = uv_thread_self();
    if (uv_thread_equal(&self, &seen->stepper))
        sched_yield(); /* On a busy machine, a worker may be waiting for this core. */
    else
        atomic_fetch_add_explicit(&seen->elsewhere, 1, memory_order_relaxed);
    seen->task(seen->context, index);
}

static void watch_tasks(void *pool, uint32_t count, tl_task *task, void *context)
{
    watch *seen = pool;
    seen->task = task;
    seen->context = context;
    seen->pool.parallel_for(seen->pool.pool, count, watch_task, seen);
}

static void test_a_step_runs_on_several_threads_and_gives_the_same_bits(void **state)
{
    (void)state;
    if (uv_available_parallelism() < 2)
        skip();
    tl_world_def def = tl_world_def_default();
    tl_world *alone = make_everything(&def, NULL);
    tl_workers *workers = tl_workers_create(4);
    watch seen = {.pool = tl_workers_executor(workers), .stepper = uv_thread_self()};
    def.executor = (tl_executor){seen.pool.threads, watch_tasks, &seen};
    tl_world *spread = make_everything(&def, NULL);

    for (int step = 0; step < FEWEST_STEPS || (seen.elsewhere < ENOUGH_TASKS && step < MOST_STEPS); step++) {
        tl_world_step(alone);
        tl_world_step(spread);
        assert_int_equal(tl_world_hash(spread), tl_world_hash(alone));
    }
    assert_true(seen.elsewhere >= ENOUGH_TASKS);
    tl_world_destroy(alone);
    tl_world_destroy(spread);
    tl_workers_destroy(workers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_step_runs_on_several_threads_and_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
