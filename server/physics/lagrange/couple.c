/* Mechanisms in the solver. Their columns and mass stay as they were when the step began, like a contact's levers. */
#include <string.h>

#include "lagrange/mechanism.h"
#include "lagrange/mechanisms.h"

static tl_mechanism *mechanism_at(const tl_world *world, uint32_t index)
{
    return world->mechanisms.items[index].mechanism;
}

static tl_vec3 vec_of(tl_quad quad)
{
    return (tl_vec3){quad[0], quad[1], quad[2]};
}

static tl_quad quad_of(tl_vec3 v)
{
    return (tl_quad){v.x, v.y, v.z, 0};
}

/* The solver's units of spin, by the body's lower triangular L^-1. */

static tl_vec3 spin_from_solver(const tl_solver_response *response, tl_vec3 v)
{
    tl_quad d = response->diagonal;
    tl_quad below = response->below;
    return (tl_vec3){d[0] * v.x + below[0] * v.y + below[1] * v.z, d[1] * v.y + below[2] * v.z, d[2] * v.z};
}

static tl_vec3 spin_to_solver(const tl_solver_response *response, tl_vec3 spin)
{
    tl_quad d = response->diagonal;
    tl_quad below = response->below;
    float z = spin.z / d[2];
    float y = (spin.y - below[2] * z) / d[1];
    return (tl_vec3){(spin.x - below[0] * y - below[1] * z) / d[0], y, z};
}

static void guide_members(const tl_world *world, tl_batch *batch, const tl_mechanism *mechanism)
{
    tl_each_member (member, mechanism) {
        tl_vec3 linear = tl_scale(tl_sub(member->end_velocity, member->placed_velocity), 1 / world->dt);
        tl_vec3 angular = tl_scale(tl_sub(member->end_spin, member->placed_spin), 1 / world->dt);
        batch->guides.items[world->nodes.items[member->body].slot] =
            (tl_solver_guide){{linear.x, linear.y, linear.z, 1}, quad_of(angular)};
    }
}

void tl_couple_begin(const tl_world *world, tl_batch *batch)
{
    batch->mechanisms.count = 0;
    tl_array_resize(&batch->guides, batch->bodies.count + TL_WIDEST);
    memset(batch->guides.items, 0, batch->guides.count * sizeof *batch->guides.items);
    for (uint32_t slot = 0; slot < batch->own_count; slot++) {
        uint32_t index = world->nodes.items[batch->bodies.items[slot]].mechanism;
        if (index == TL_NONE || mechanism_at(world, index)->members->body != batch->bodies.items[slot])
            continue;
        tl_mechanism *mechanism = mechanism_at(world, index);
        tl_indices_add(&batch->mechanisms, index);
        guide_members(world, batch, mechanism);
        tl_twin start[TL_MAX_COORDINATES];
        for (uint32_t i = 0; i < mechanism->n; i++)
            start[i] = tl_twin_of(mechanism->values[i]);
        tl_configure(mechanism, start, tl_twin_of(tl_world_time(world, 0)));
        memset(mechanism->carried, 0, (mechanism->constraint_count + 3 * mechanism->member_count) * sizeof(tl_carried));
    }
}

/* A speed or a displacement in the solver, less the guided one: `starts` of the first speed and `ends` of the last. */
static tl_twin6 excess(const tl_batch *batch, uint32_t slot, const tl_mechanism *mechanism, const tl_member *member,
                       const tl_quad *motion, float starts, float ends)
{
    tl_vec3 linear = tl_add_scaled(tl_scale(member->placed_velocity, starts), member->end_velocity, ends);
    tl_vec3 angular = tl_add_scaled(tl_scale(member->placed_spin, starts), member->end_spin, ends);
    angular = tl_sub(spin_from_solver(&batch->responses.items[slot], vec_of(motion[1])), angular);
    return (tl_twin6){tl_twin3_of(tl_sub(vec_of(motion[0]), linear)),
                      tl_member_rotate(mechanism, member, -1, tl_twin3_of(angular))};
}

/* The generalized rates, or values, that are closest to the members' excesses. */
static void project(const tl_world *world, const tl_batch *batch, const tl_mechanism *mechanism, size_t field,
                    float starts, float ends, tl_twin6 *excesses, tl_twin *nearest)
{
    memset(nearest, 0, mechanism->n * sizeof *nearest);
    tl_each_member (member, mechanism) {
        uint32_t slot = world->nodes.items[member->body].slot;
        const tl_quad *motion = (const tl_quad *)((const char *)&batch->states.items[slot] + field);
        *excesses = excess(batch, slot, mechanism, member, motion, starts, ends);
        tl_member_project(mechanism, member, tl_member_momentum(member, *excesses++), nearest);
    }
    tl_twins_solve(mechanism->mass_factor, mechanism->n, nearest);
}

/* A one-sided constraint gives way only to more than the force that it bears already. */
static void constrain(tl_mechanism *mechanism, double span, tl_twin *rates)
{
    tl_twin impulses[TL_MAX_CONSTRAINTS];
    double least[TL_MAX_CONSTRAINTS];
    tl_constraint_rates(mechanism, rates, 0, impulses);
    for (uint32_t c = 0; c < mechanism->constraint_count; c++)
        least[c] = -(mechanism->carried[c].now + mechanism->multipliers[c] * span);
    tl_cancel_errors_within(mechanism, mechanism->holding, least, impulses);
    tl_add_yields(mechanism, impulses, rates);
    for (uint32_t c = 0; c < mechanism->constraint_count; c++)
        mechanism->carried[c].now += impulses[c][0];
}

/* `progress` is the share of the step's kicks so far, and `span` the time that the carried impulses stand for. */
static void solve(const tl_world *world, const tl_batch *batch, tl_mechanism *mechanism, float progress, double span)
{
    tl_twin6 excesses[TL_MAX_MECHANISM_BODIES];
    tl_twin rates[TL_MAX_COORDINATES];
    project(world, batch, mechanism, offsetof(tl_solver_body, velocity), 1 - progress, progress, excesses, rates);
    constrain(mechanism, span, rates);
    for (uint32_t k = 0; k < mechanism->member_count; k++) {
        const tl_member *member = &mechanism->members[k];
        uint32_t slot = world->nodes.items[member->body].slot;
        tl_twin6 change =
            tl_member_speed(mechanism, member, tl_twin6_add_scaled((tl_twin6){0}, excesses[k], tl_twin_of(-1)), rates);
        tl_vec3 velocity = tl_mean3(change.linear);
        tl_vec3 spin = tl_mean3(tl_member_rotate(mechanism, member, 1, change.angular));
        batch->states.items[slot].velocity += quad_of(velocity);
        batch->states.items[slot].spin += quad_of(spin_to_solver(&batch->responses.items[slot], spin));
        for (int axis = 0; axis < 3; axis++)
            mechanism->carried[mechanism->constraint_count + 3 * k + axis].now +=
                member->mass[0] * tl_component(velocity, axis);
    }
}

/* Keeps the carried impulses in step with what the kicks repeat. */
static void carry(const tl_batch *batch, tl_constraint_stage stage, tl_carried *impulse)
{
    bool is_last = batch->substep == batch->substeps - 1;
    if (stage == TL_CORRECT && batch->substep == 0)
        impulse->initial = impulse->now;
    if ((stage == TL_CORRECT && batch->substep > 0) || stage == TL_START_BOUNCE)
        impulse->total += impulse->now;
    if ((stage == TL_CORRECT && batch->substep == 1) || (stage == TL_RELAX && is_last))
        impulse->now += impulse->initial;
    if (stage == TL_START_BOUNCE)
        impulse->now = 0;
}

void tl_couple_pass(const tl_world *world, const tl_batch *batch, tl_constraint_stage stage)
{
    float substeps = (float)batch->substeps;
    float progress = ((float)batch->substep + 0.5F) / substeps;
    double span = batch->substep == 0 ? batch->span / 2 : batch->span;
    if (stage == TL_PREPARE) {
        progress = 0;
        span = batch->span / 2;
    } else if (stage > TL_RELAX || (stage == TL_RELAX && batch->substep == batch->substeps - 1)) {
        progress = 1;
        span = stage == TL_RELAX ? 1.5 * batch->span : 0;
    }
    tl_array_each (index, &batch->mechanisms) {
        tl_mechanism *mechanism = mechanism_at(world, *index);
        for (uint32_t i = 0; batch->opening && i < mechanism->constraint_count + 3 * mechanism->member_count; i++)
            carry(batch, stage, &mechanism->carried[i]);
        solve(world, batch, mechanism, progress, span);
    }
}

static void add_to_reports(tl_mechanism *mechanism, const tl_twin6 *excesses)
{
    const tl_carried *carried = mechanism->carried;
    for (uint32_t c = 0; c < mechanism->constraint_count; c++, carried++)
        mechanism->impulses[c] += carried->total + carried->now;
    /* What touched the body gave it all of its excess that the mechanism did not. */
    tl_each_member (member, mechanism) {
        tl_twin3 given = {tl_twin_of(carried[0].total + carried[0].now), tl_twin_of(carried[1].total + carried[1].now),
                          tl_twin_of(carried[2].total + carried[2].now)};
        member->received = tl_twin3_add_scaled(tl_twin3_add_scaled(member->received, excesses++->linear, member->mass),
                                               given, tl_twin_of(-1));
        carried += 3;
    }
}

static bool finish(const tl_world *world, const tl_batch *batch, tl_mechanism *mechanism)
{
    size_t n = mechanism->n;
    tl_twin6 excesses[TL_MAX_MECHANISM_BODIES];
    tl_twin values[TL_MAX_COORDINATES];
    tl_twin rates[TL_MAX_COORDINATES];
    project(world, batch, mechanism, offsetof(tl_solver_body, shift), world->dt / 2, world->dt / 2, excesses, values);
    project(world, batch, mechanism, offsetof(tl_solver_body, velocity), 0, 1, excesses, rates);
    add_to_reports(mechanism, excesses);
    for (size_t i = 0; i < n; i++) {
        mechanism->q[i] += values[i];
        tl_twin given = tl_twins_dot(mechanism->mass + i * n, rates, n);
        mechanism->p[i] += given;
        mechanism->touches[i] = given[0] * world->def.rate + 0.0;
    }
    /* Whether a one-sided constraint still holds, the values and rates will show. */
    mechanism->holding = 0;
    return tl_settle(mechanism, tl_world_time(world, 1)) && tl_mechanism_conclude(mechanism, 1 / world->def.rate);
}

void tl_couple_end(const tl_world *world, const tl_batch *batch)
{
    tl_array_each (index, &batch->mechanisms)
        mechanism_at(world, *index)->singular = !finish(world, batch, mechanism_at(world, *index));
}
