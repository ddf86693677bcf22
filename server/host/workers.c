/* A job is a count of unclaimed tasks. Threads claim a task first and read the job second, so one that wakes late can
 * only ever join the present job, and the caller waits for claimed tasks, never for threads. */
#include "host/workers.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

#include "proto/memory.h"

/* Longer than the gaps between the jobs of one step, and far shorter than the gap between ticks. */
enum { SPIN_NANOSECONDS = 50000 };

struct tl_workers {
    /* Written only while no task is claimed or unclaimed. */
    tl_task *task;
    void *context;
    uint32_t count;

    atomic_uint unclaimed, unfinished;
    atomic_uint sleepers;
    atomic_bool stopping;
    atomic_flag is_taken; /* By a caller. */
    uv_sem_t alarm;

    uint32_t threads; /* As asked for. */
    uint32_t started;
    uv_thread_t handles[TL_MAX_THREADS];
};

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

static void run_tasks(tl_workers *workers)
{
    unsigned left = atomic_load_explicit(&workers->unclaimed, memory_order_relaxed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&workers->unclaimed, &left, left - 1))
            continue;
        workers->task(workers->context, workers->count - left);
        atomic_fetch_sub_explicit(&workers->unfinished, 1, memory_order_release);
        left = atomic_load_explicit(&workers->unclaimed, memory_order_relaxed);
    }
}

static bool spin_for_work(tl_workers *workers)
{
    for (uint64_t start = uv_hrtime(); uv_hrtime() - start < SPIN_NANOSECONDS; relax())
        if (atomic_load_explicit(&workers->unclaimed, memory_order_relaxed) > 0)
            return true;
    return false;
}

static void work(void *argument)
{
    tl_workers *workers = argument;
    while (!atomic_load(&workers->stopping)) {
        if (spin_for_work(workers)) {
            run_tasks(workers);
        } else {
            /* A job that comes just now goes ahead without this thread, and the next one wakes it. */
            atomic_fetch_add(&workers->sleepers, 1);
            uv_sem_wait(&workers->alarm);
        }
    }
}

static void wake(tl_workers *workers, uint32_t wanted)
{
    /* Only this thread lowers the count. */
    for (; wanted > 0 && atomic_load(&workers->sleepers) > 0; wanted--) {
        atomic_fetch_sub(&workers->sleepers, 1);
        uv_sem_post(&workers->alarm);
    }
}

/* A task that keeps us waiting may have lost its core, so offer it ours. */
static void wait_for_claimed_tasks(tl_workers *workers)
{
    uint64_t start = uv_hrtime();
    while (atomic_load_explicit(&workers->unfinished, memory_order_acquire) > 0) {
        if (uv_hrtime() - start < SPIN_NANOSECONDS)
            relax();
        else
            sched_yield();
    }
}

static void parallel_for(void *pool, uint32_t count, tl_task *task, void *context)
{
    tl_workers *workers = pool;
    if (count <= 1 || workers->started == 0 || atomic_flag_test_and_set(&workers->is_taken)) {
        for (uint32_t i = 0; i < count; i++)
            task(context, i);
        return;
    }
    workers->task = task;
    workers->context = context;
    workers->count = count;
    atomic_store_explicit(&workers->unfinished, count - 1, memory_order_relaxed);
    atomic_store(&workers->unclaimed, count - 1);
    wake(workers, count - 1);
    /* Always the first, which then finds its data in this core's cache. */
    task(context, 0);
    run_tasks(workers);
    wait_for_claimed_tasks(workers);
    atomic_flag_clear(&workers->is_taken);
}

tl_workers *tl_workers_create(uint32_t threads)
{
    tl_workers *workers = tl_allocate(1, sizeof *workers);
    if (uv_sem_init(&workers->alarm, 0) != 0)
        abort();
    workers->threads = threads < TL_MAX_THREADS ? threads : TL_MAX_THREADS;
    uint32_t cores = uv_available_parallelism();
    /* If the system refuses a thread, the others do its share. */
    while (workers->started + 1 < workers->threads && workers->started + 1 < cores &&
           uv_thread_create(&workers->handles[workers->started], work, workers) == 0)
        workers->started++;
    return workers;
}

void tl_workers_destroy(tl_workers *workers)
{
    if (!workers)
        return;
    atomic_store(&workers->stopping, true);
    for (uint32_t i = 0; i < workers->started; i++)
        uv_sem_post(&workers->alarm);
    for (uint32_t i = 0; i < workers->started; i++)
        uv_thread_join(&workers->handles[i]);
    uv_sem_destroy(&workers->alarm);
    free(workers);
}

tl_executor tl_workers_executor(tl_workers *workers)
{
    return (tl_executor){.threads = workers->threads, .parallel_for = parallel_for, .pool = workers};
}
