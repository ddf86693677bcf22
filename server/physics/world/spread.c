/* Each thread starts on the same share of every job, whose records its cache still holds, and then helps the others. */
#include "world/world.h"

typedef struct spread {
    tl_world *world;
    tl_job *job;
    void *context;
    uint32_t count, grain, pieces, threads;
} spread;

static uint32_t first_piece(const spread *work, uint32_t share)
{
    return (uint32_t)((uint64_t)work->pieces * share / work->threads);
}

static void take_share(const spread *work, tl_worker *worker, uint32_t share)
{
    atomic_uint *next = &work->world->workers.items[share].next_piece;
    uint32_t last = first_piece(work, share + 1);
    uint32_t piece = 0;
    while (atomic_load_explicit(next, memory_order_relaxed) < last &&
           (piece = atomic_fetch_add_explicit(next, 1, memory_order_relaxed)) < last) {
        uint32_t first = piece * work->grain;
        uint32_t end = work->count - first < work->grain ? work->count : first + work->grain;
        work->job(work->world, worker, work->context, first, end);
    }
}

static void take_pieces(void *context, uint32_t worker)
{
    const spread *work = context;
    for (uint32_t i = 0; i < work->threads; i++)
        take_share(work, &work->world->workers.items[worker], (worker + i) % work->threads);
}

void tl_world_spread(tl_world *world, uint32_t count, uint32_t grain, tl_job *job, void *context)
{
    uint32_t pieces = (count + grain - 1) / grain;
    uint32_t threads = pieces < world->workers.count ? pieces : world->workers.count;
    if (threads == 1) {
        job(world, world->workers.items, context, 0, count);
    } else if (threads > 1) {
        spread work = {world, job, context, count, grain, pieces, threads};
        for (uint32_t share = 0; share < threads; share++)
            atomic_store_explicit(&world->workers.items[share].next_piece, first_piece(&work, share),
                                  memory_order_relaxed);
        world->def.executor.parallel_for(world->def.executor.pool, threads, take_pieces, &work);
    }
}
