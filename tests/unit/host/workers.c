#include "host/workers.h"

#include <time.h>

#include "testing.h"

enum { MOST_TASKS = 70 };

static void count_call(void *context, uint32_t index)
{
    ((uint32_t *)context)[index]++;
}

static void test_each_task_runs_once_before_the_call_returns(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (uint32_t threads = 1; threads <= 64; threads *= 4) {
        tl_workers *workers = tl_workers_create(threads);
        tl_executor executor = tl_workers_executor(workers);
        assert_int_equal(executor.threads, threads);
        for (int job = 0; job < 5000; job++) {
            /* Long enough for the workers to fall asleep. */
            if (job % 500 == 0)
                nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
            uint32_t calls[MOST_TASKS] = {0};
            uint32_t count = (uint32_t)(random_bits(&seed) % MOST_TASKS);
            executor.parallel_for(executor.pool, count, count_call, calls);
            for (uint32_t i = 0; i < MOST_TASKS; i++)
                assert_int_equal(calls[i], i < count);
        }
        tl_workers_destroy(workers);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_task_runs_once_before_the_call_returns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
