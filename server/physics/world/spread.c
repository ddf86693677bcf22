#include <stdatomic.h>

#include "world/world.h"

typedef struct spread {
    tl_world *world;
    tl_job *job;
    void *context;
    uint32_t count, grain;
    atomic_uint next;
} spread;

static void take_pieces(void *context, uint32_t worker)
{
    spread *work = context;
    uint32_t first = 0;
    while ((first = atomic_fetch_add_explicit(&work->next, work->grain, memory_order_relaxed)) < work->count) {
        uint32_t end = work->count - first < work->grain ? work->count : first + work->grain;
        work->job(work->world, &work->world->workers.items[worker], work->context, first, end);
    }
}

void tl_world_spread(tl_world *world, uint32_t count, uint32_t grain, tl_job *job, void *context)
{
    uint32_t pieces = (count + grain - 1) / grain;
    uint32_t threads = pieces < world->workers.count ? pieces : world->workers.count;
    if (threads == 1) {
        job(world, world->workers.items, context, 0, count);
    } else if (threads > 1) {
        spread work = {world, job, context, count, grain, 0};
        world->def.executor.parallel_for(world->def.executor.pool, threads, take_pieces, &work);
    }
}
