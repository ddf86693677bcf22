/* The substeps: a leapfrog, with a solver pass on each side of every drift. The first kick is a half, and another half
 * comes before the last pass, so a constant force gives an exact parabola. */
#include "kernels/kernels.h"
#include "lagrange/mechanisms.h"

enum { BOUNCE_ROUNDS = 4, SLOTS_PER_PIECE = 16 * TL_WIDEST };

/* A contact feels only its own body of a mechanism, so it takes more rounds to feel the rest. */
enum { ARTICULATED_ROUNDS = 12, ARTICULATED_BOUNCE_ROUNDS = 48 };

/* A group with more constraints than this is worth a barrier after each color. */
enum { LARGE_GROUP = 2048 };

/* A batch, and who works on it: one worker, or with none, all of them. */
typedef struct crew {
    tl_world *world;
    tl_worker *alone;
    tl_batch *batch;
    tl_body_stage body_stage;
    tl_constraint_stage constraint_stage;
    uint32_t first_chunk;
} crew;

static void run(crew *team, uint32_t count, uint32_t grain, tl_job *job)
{
    if (team->alone)
        job(team->world, team->alone, team, 0, count);
    else
        tl_world_spread(team->world, count, grain, job, team);
}

static void work_on_bodies(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    const crew *team = context;
    world->kernels->move_bodies(world, worker, team->batch, team->body_stage, first, end);
}

static void work_on_chunks(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    const crew *team = context;
    for (uint32_t i = team->first_chunk + first; i < team->first_chunk + end; i++) {
        const tl_chunk *chunk = &team->batch->chunks.items[i];
        tl_constraint_kernel *kernel =
            chunk->joint_type ? world->kernels->solve_joints : world->kernels->solve_contacts;
        kernel(world, worker, team->batch, team->constraint_stage, chunk);
    }
}

static void bodies(crew *team, tl_body_stage stage)
{
    team->body_stage = stage;
    uint32_t count = stage == TL_FINISH_BODIES ? team->batch->own_count : team->batch->bodies.count;
    run(team, count, SLOTS_PER_PIECE, work_on_bodies);
}

static void sweep(crew *team, tl_constraint_stage stage)
{
    team->constraint_stage = stage;
    team->first_chunk = 0;
    tl_array_each (end, &team->batch->waves) {
        run(team, *end - team->first_chunk, 1, work_on_chunks);
        team->first_chunk = *end;
    }
}

static void constraints(crew *team, tl_constraint_stage stage)
{
    tl_batch *batch = team->batch;
    int rounds = batch->articulated && (stage == TL_CORRECT || stage == TL_RELAX) ? ARTICULATED_ROUNDS : 1;
    for (int round = 0; round < rounds; round++) {
        batch->opening = round == 0;
        batch->closing = round == rounds - 1;
        sweep(team, stage);
        if (batch->articulated && stage != TL_AIM_BOUNCES)
            tl_couple_pass(team->world, batch, stage);
    }
}

static void solve_group(crew *team, uint32_t group)
{
    tl_batch *batch = team->batch;
    tl_batch_fill(batch, team->world, group);
    if (batch->articulated)
        tl_couple_begin(team->world, batch);
    bodies(team, TL_LOAD_BODIES);
    constraints(team, TL_PREPARE);
    for (batch->substep = 0; batch->substep < batch->substeps; batch->substep++) {
        bodies(team, TL_KICK);
        if (batch->bouncy && batch->substep == 0)
            constraints(team, TL_AIM_BOUNCES);
        constraints(team, TL_CORRECT);
        bodies(team, TL_DRIFT);
        constraints(team, TL_RELAX);
    }
    if (batch->bouncy) {
        constraints(team, TL_START_BOUNCE);
        for (int round = 2; round < (batch->articulated ? ARTICULATED_BOUNCE_ROUNDS : BOUNCE_ROUNDS); round++)
            constraints(team, TL_BOUNCE);
        constraints(team, TL_END_BOUNCE);
    }
    if (batch->articulated)
        tl_couple_end(team->world, batch);
    bodies(team, TL_FINISH_BODIES);
}

static bool is_large(const tl_world *world, uint32_t group)
{
    return world->plan.groups.items[group].link_count > LARGE_GROUP;
}

static void solve_small_groups(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    (void)context;
    for (uint32_t group = first; group < end; group++)
        if (!is_large(world, group))
            solve_group(&(crew){.world = world, .alone = worker, .batch = &worker->batch}, group);
}

void tl_solve_islands(tl_world *world)
{
    tl_world_spread(world, world->plan.groups.count, 1, solve_small_groups, NULL);
    for (uint32_t group = 0; group < world->plan.groups.count; group++)
        if (is_large(world, group))
            solve_group(&(crew){.world = world, .batch = &world->workers.items->batch}, group);
}
