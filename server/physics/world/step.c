#include "collide/broad.h"
#include "collide/narrow.h"
#include "collide/strays.h"
#include "craft/craft.h"
#include "kernels/kernels.h"
#include "lagrange/field.h"
#include "lagrange/mechanisms.h"
#include "world/activity.h"
#include "world/events.h"
#include "world/joints.h"

enum { BODIES_PER_PIECE = 512 };

static void predict_some(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    (void)context;
    world->kernels->predict(world, worker, world->awake.items + first, end - first);
}

static void predict_motion(tl_world *world)
{
    tl_world_spread(world, world->awake.count, BODIES_PER_PIECE, predict_some, NULL);
}

static void fly_some(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    (void)context;
    world->kernels->fly(world, worker, world->plan.free_bodies.items + first, end - first);
}

static void advance_free_bodies(tl_world *world)
{
    tl_world_spread(world, world->plan.free_bodies.count, BODIES_PER_PIECE, fly_some, NULL);
}

static void end_stage(tl_observer observer, const char *stage)
{
    if (observer.stage_ended)
        observer.stage_ended(observer.context, stage);
}

void tl_world_step_observed(tl_world *world, tl_observer observer)
{
    world->stopped.count = 0;
    world->stepped = true;

    tl_field_begin_step(world);
    tl_craft_begin_step(world);
    end_stage(observer, "forces");
    predict_motion(world);
    tl_freeze_lost_bodies(world);
    end_stage(observer, "prediction");
    tl_update_pairs(world);
    end_stage(observer, "broad_phase");
    tl_update_contacts(world);
    end_stage(observer, "narrow_phase");
    tl_advance_mechanisms(world);
    end_stage(observer, "mechanisms");
    tl_plan_islands(world);
    end_stage(observer, "islands");
    tl_solve_islands(world);
    end_stage(observer, "solver");
    advance_free_bodies(world);
    end_stage(observer, "free_flight");
    world->boxes_may_lag = true;
    tl_hold_back_strays(world);
    end_stage(observer, "sweeps");
    tl_place_mechanisms(world);
    end_stage(observer, "mechanisms");
    tl_update_watches(world);
    tl_break_overloaded_joints(world);
    tl_freeze_lost_bodies(world);
    end_stage(observer, "events");
    tl_craft_end_step(world); /* First, as pulls depend on the masses that the burn leaves. */
    tl_field_end_step(world);
    tl_land_vehicles(world);
    end_stage(observer, "forces");
    tl_sleep_resting_islands(world);
    end_stage(observer, "sleep");
    tl_publish_events(world);
    world->def.steps_taken++;
    end_stage(observer, "events");
}

void tl_world_step(tl_world *world)
{
    tl_world_step_observed(world, (tl_observer){0});
}
