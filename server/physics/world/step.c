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

void tl_world_step(tl_world *world)
{
    world->stopped.count = 0;
    world->stepped = true;

    tl_field_begin_step(world);
    tl_craft_begin_step(world);
    predict_motion(world);
    tl_freeze_lost_bodies(world);
    tl_update_pairs(world);
    tl_update_contacts(world);
    tl_advance_mechanisms(world);
    tl_plan_islands(world);
    tl_solve_islands(world);
    advance_free_bodies(world);
    world->boxes_may_lag = true;
    tl_hold_back_strays(world);
    tl_place_mechanisms(world);
    tl_update_watches(world);
    tl_break_overloaded_joints(world);
    tl_freeze_lost_bodies(world);
    tl_field_end_step(world);
    tl_land_vehicles(world);
    tl_craft_end_step(world);
    tl_sleep_resting_islands(world);
    tl_publish_events(world);
    world->def.steps_taken++;
}
