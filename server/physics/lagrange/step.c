/* A mechanism's part in a step. */

#include "lagrange/mechanism.h"
#include "lagrange/mechanisms.h"
#include "world/events.h"

enum { MECHANISMS_PER_PIECE = 16 };

static bool is_running(const tl_world *world, const tl_mechanism *mechanism)
{
    return mechanism && mechanism->engaged && !world->bodies.items[mechanism->members->body].frozen;
}

static void load_state(tl_mechanism *mechanism)
{
    for (uint32_t i = 0; i < mechanism->n; i++) {
        mechanism->q[i] = tl_twin_of(mechanism->values[i]);
        mechanism->v[i] = tl_twin_of(mechanism->rates[i]);
    }
    mechanism->holding = 0;
}

uint32_t tl_mechanism_resume(const tl_world *world, tl_mechanism *mechanism)
{
    load_state(mechanism);
    tl_weigh_members(world, mechanism);
    uint32_t idle = tl_configure(mechanism, mechanism->q, tl_twin_of(tl_world_time(world, 0)));
    tl_momenta_from(mechanism, mechanism->v, mechanism->p);
    return idle;
}

static bool is_same(tl_twin both, double value)
{
    const tl_twin wanted = tl_twin_of(value);
    tl_twin_mask differs = (tl_twin_mask)both ^ (tl_twin_mask)wanted;
    return !(differs[0] | differs[1]);
}

/* As tl_mechanism_resume, but mostly the last step has left it configured. */
static void carry_on(const tl_world *world, tl_mechanism *mechanism)
{
    bool configured = is_same(mechanism->registers[mechanism->n], tl_world_time(world, 0));
    for (uint32_t i = 0; i < mechanism->n; i++)
        configured &= is_same(mechanism->registers[i], mechanism->values[i]);
    tl_each_member (member, mechanism)
        configured &= member->mass[0] == world->bodies.items[member->body].mass; /* It may burn fuel. */
    if (!configured) {
        tl_mechanism_resume(world, mechanism);
        return;
    }
    load_state(mechanism);
    tl_momenta_from(mechanism, mechanism->v, mechanism->p);
}

static tl_twin6 speed_of(const tl_mechanism *mechanism, const tl_member *member)
{
    return tl_member_speed(mechanism, member, member->columns[mechanism->n], mechanism->v);
}

/* Returns the velocity, unrounded. */
static tl_twin3 find_end_speeds(const tl_mechanism *mechanism, tl_member *member)
{
    tl_twin6 speed = speed_of(mechanism, member);
    member->end_velocity = tl_mean3(speed.linear);
    member->end_spin = member->turns ? tl_mean3(tl_member_rotate(mechanism, member, 1, speed.angular)) : (tl_vec3){0};
    return speed.linear;
}

static void set_speeds(tl_world *world, tl_member *member)
{
    member->placed_velocity = member->end_velocity;
    member->placed_spin = member->end_spin;
    world->speeds.items[member->body] =
        (tl_body_speed){.velocity = member->placed_velocity, .spin = member->placed_spin, .borne = 1};
}

/* An impulse since the last step has changed a body's speed as if it were free. The mechanism takes it from there. */
static void take_impulses(tl_world *world, tl_mechanism *mechanism)
{
    bool struck = false;
    tl_each_member (member, mechanism) {
        const tl_body_speed *now = &world->speeds.items[member->body];
        tl_vec3 velocity = tl_sub(now->velocity, member->placed_velocity);
        tl_vec3 spin = tl_sub(now->spin, member->placed_spin);
        member->received = tl_twin3_scale(speed_of(mechanism, member).linear, member->mass);
        if (tl_within(velocity, 0) && tl_within(spin, 0))
            continue;
        tl_twin6 change = {tl_twin3_of(velocity), tl_member_rotate(mechanism, member, -1, tl_twin3_of(spin))};
        tl_member_project(mechanism, member, tl_member_momentum(member, change), mechanism->p);
        member->received = tl_twin3_add_scaled(member->received, change.linear, member->mass);
        struck = true;
    }
    if (struck)
        tl_rates_from(mechanism, mechanism->p, mechanism->v);
    tl_settle_rates(mechanism);
    for (uint32_t k = 0; struck && k < mechanism->member_count; k++) {
        find_end_speeds(mechanism, &mechanism->members[k]);
        set_speeds(world, &mechanism->members[k]);
    }
}

static bool is_placeable(const tl_mechanism *mechanism)
{
    tl_each_member (member, mechanism) {
        tl_twin3 center = tl_output3(mechanism, member->outputs);
        if (!tl_point_within((tl_point){center.x[0], center.y[0], center.z[0]}, TL_MAX_BOUND) ||
            !tl_within(member->end_velocity, TL_MAX_SPEED) || !tl_within(member->end_spin, TL_MAX_SPEED))
            return false;
    }
    return isfinite(mechanism->registers[mechanism->potential_outputs[0]][0]);
}

bool tl_mechanism_conclude(tl_mechanism *mechanism, double span)
{
    tl_twin3 velocities[TL_MAX_MECHANISM_BODIES];
    for (uint32_t k = 0; k < mechanism->member_count; k++)
        velocities[k] = find_end_speeds(mechanism, &mechanism->members[k]);
    if (!is_placeable(mechanism))
        return false;
    for (uint32_t k = 0; k < mechanism->member_count && span > 0; k++) {
        const tl_member *member = &mechanism->members[k];
        tl_twin3 lack = tl_twin3_add_scaled(member->received, velocities[k], -member->mass);
        mechanism->forces[k] = tl_mean3(tl_twin3_scale(lack, tl_twin_of(-1 / span)));
    }
    for (uint32_t c = 0; c < mechanism->constraint_count && span > 0; c++)
        mechanism->multipliers[c] = mechanism->impulses[c][0] / span + 0.0;
    return true;
}

/* A load that has lasted two steps is expected to stay. A blow, which lasts one, is not. */
static bool expect_touches(tl_mechanism *mechanism)
{
    bool any = false;
    for (uint32_t i = 0; i < mechanism->n; i++) {
        double last = mechanism->touches[i];
        double before = mechanism->touches[mechanism->n + i];
        double lesser = fabs(last) < fabs(before) ? last : before;
        mechanism->expected[i] = tl_twin_of(last * before > 0 ? lesser : 0);
        mechanism->touches[mechanism->n + i] = last;
        mechanism->touches[i] = 0;
        any |= last * before > 0;
    }
    return any;
}

/* The expected load kept the step near the path that the mechanism will really take, where its springs and drags must
 * be felt. The solver is about to find the true load, so the expected one's own effect is taken out again. */
static bool withdraw_expected(tl_mechanism *mechanism, double end, double span)
{
    tl_twin accelerations[TL_MAX_COORDINATES];
    for (uint32_t i = 0; i < mechanism->n; i++)
        accelerations[i] = mechanism->expected[i];
    tl_twins_solve(mechanism->mass_factor, mechanism->n, accelerations);
    for (uint32_t i = 0; i < mechanism->n; i++) {
        mechanism->q[i] -= accelerations[i] * (span * span / 2);
        mechanism->p[i] -= mechanism->expected[i] * span;
    }
    mechanism->holding = 0;
    return tl_settle(mechanism, end);
}

static void advance_some(tl_world *world, tl_worker *worker, void *context, uint32_t first, uint32_t end)
{
    (void)context;
    double span = 1 / world->def.rate;
    for (uint32_t index = first; index < end; index++) {
        tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;
        if (!is_running(world, mechanism))
            continue;
        for (uint32_t c = 0; c < mechanism->constraint_count; c++)
            mechanism->impulses[c] = (tl_twin){0};
        tl_each_member (member, mechanism)
            member->start = world->places.items[member->body].center;
        carry_on(world, mechanism);
        take_impulses(world, mechanism);
        bool loaded = expect_touches(mechanism);
        mechanism->singular = !tl_integrate(world, worker, mechanism) ||
                              (loaded && !withdraw_expected(mechanism, tl_world_time(world, 1), span)) ||
                              !tl_mechanism_conclude(mechanism, span);
    }
}

/* It stays as it was when the step began. */
static void give_up(tl_world *world, uint32_t index)
{
    tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;
    tl_raise_event(world, TL_EVENT_SINGULARITY, mechanism->members->body, TL_NONE)->mechanism =
        (tl_mechanism_id){index, world->mechanisms.items[index].generation};
    tl_mechanism_reset(world, mechanism);
    tl_freeze_mechanism_of(world, mechanism->members->body);
}

void tl_advance_mechanisms(tl_world *world)
{
    tl_world_spread(world, world->mechanisms.count, MECHANISMS_PER_PIECE, advance_some, NULL);
    for (uint32_t index = 0; index < world->mechanisms.count; index++) {
        tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;
        if (is_running(world, mechanism) && tl_ride_takes_off(world, mechanism)) {
            tl_mechanism_engage(world, index, false);
            mechanism->glides = true;
        } else if (is_running(world, mechanism) && mechanism->singular) {
            give_up(world, index);
        }
    }
}

static void place_member(tl_world *world, const tl_mechanism *mechanism, tl_member *member)
{
    tl_body_place *place = &world->places.items[member->body];
    tl_twin3 center = tl_output3(mechanism, member->outputs);
    tl_quat rotation = tl_member_rotation(mechanism, member);
    tl_quat old = place->rotation;
    if (tl_dot(tl_imaginary(old), tl_imaginary(rotation)) + old.w * rotation.w < 0)
        rotation = (tl_quat){0 - rotation.x, 0 - rotation.y, 0 - rotation.z, 0 - rotation.w};
    place->center = (tl_point){center.x[0] + 0.0, center.y[0] + 0.0, center.z[0] + 0.0};
    place->rotation = rotation;
    set_speeds(world, member);
}

void tl_mechanism_place(tl_world *world, tl_mechanism *mechanism)
{
    tl_momenta_from(mechanism, mechanism->v, mechanism->p);
    for (uint32_t i = 0; i < mechanism->n; i++) {
        mechanism->values[i] = mechanism->q[i][0] + 0.0;
        mechanism->rates[i] = mechanism->v[i][0] + 0.0;
        mechanism->momenta[i] = mechanism->p[i][0] + 0.0;
    }
    mechanism->potential = mechanism->registers[mechanism->potential_outputs[0]][0];
    tl_each_member (member, mechanism)
        place_member(world, mechanism, member);
    world->boxes_may_lag = true;
}

void tl_mechanism_reset(tl_world *world, tl_mechanism *mechanism)
{
    tl_mechanism_resume(world, mechanism);
    if (tl_mechanism_conclude(mechanism, 0))
        tl_mechanism_place(world, mechanism);
}

void tl_place_mechanisms(tl_world *world)
{
    for (uint32_t index = 0; index < world->mechanisms.count; index++) {
        tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;

        if (!is_running(world, mechanism))
            continue;
        if (mechanism->singular) {
            give_up(world, index);
            continue;
        }
        tl_mechanism_place(world, mechanism);
        tl_each_member (member, mechanism) {
            tl_body_place *place = &world->places.items[member->body];
            place->travel = tl_offset(member->start, place->center);
            if (!tl_point_between(place->center, world->def.bounds_min, world->def.bounds_max))
                tl_indices_add(&world->workers.items->lost, member->body);
        }
    }
}

void tl_mechanism_nudge(tl_world *world, uint32_t body, tl_point impulse)
{
    tl_mechanism *mechanism = world->mechanisms.items[world->nodes.items[body].mechanism].mechanism;
    tl_twin6 load = {.linear = tl_twin3_at(impulse)};
    tl_each_member (member, mechanism)
        if (member->body == body)
            tl_member_project(mechanism, member, load, mechanism->p);
    tl_rates_from(mechanism, mechanism->p, mechanism->v);
    tl_settle_rates(mechanism);
    if (tl_mechanism_conclude(mechanism, 0))
        tl_mechanism_place(world, mechanism);
}

void tl_land_vehicles(tl_world *world)
{
    for (uint32_t index = 0; index < world->mechanisms.count; index++) {
        tl_mechanism *mechanism = world->mechanisms.items[index].mechanism;
        if (mechanism && !mechanism->engaged)
            tl_ride_follow_flight(world, index);
    }
}
