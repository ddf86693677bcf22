/* A mechanism's mass matrix and forces at one configuration. With J a body's columns and m its mass and inertia, the
 * momenta are the sum of J^T m u over the bodies, and they change at dL/dq and J^T times the loads. */
#include <string.h>

#include "craft/craft.h"
#include "lagrange/field.h"
#include "lagrange/mechanism.h"

void tl_weigh_members(const tl_world *world, tl_mechanism *mechanism)
{
    tl_each_member (member, mechanism) {
        const tl_body_dynamics *dynamics = &world->dynamics.items[member->body];
        tl_basis axes = tl_basis_of(dynamics->axes);
        member->mass = tl_twin_of(world->bodies.items[member->body].mass);
        for (int row = 0; row < 3; row++) {
            tl_twin3 sum = tl_twin3_scale(tl_twin3_of(axes.x),
                                          tl_twin_of((double)dynamics->moments.x * tl_component(axes.x, row)));
            sum = tl_twin3_add_scaled(sum, tl_twin3_of(axes.y),
                                      tl_twin_of((double)dynamics->moments.y * tl_component(axes.y, row)));
            member->inertia[row] = tl_twin3_add_scaled(
                sum, tl_twin3_of(axes.z), tl_twin_of((double)dynamics->moments.z * tl_component(axes.z, row)));
        }
    }
}

/* A dot product of speeds and momenta. It is inlined for a constant `turns`. */
TL_INLINE tl_twin paired(tl_twin6 a, tl_twin6 b, bool turns)
{
    return turns ? tl_twin6_dot(a, b) : tl_twin3_dot(a.linear, b.linear);
}

TL_INLINE void add_member_mass(tl_mechanism *mechanism, tl_member *member, bool turns)
{
    size_t n = mechanism->n;
    tl_each_bit (i, member->movers) {
        const uint32_t *outputs = member->outputs + TL_POSE_OUTPUTS + 6 * i;
        member->columns[i].linear = tl_output3(mechanism, outputs);
        if (turns)
            member->columns[i].angular = tl_output3(mechanism, outputs + 3);
        tl_twin6 momentum = tl_member_momentum(member, member->columns[i]);
        tl_twin *row = i < n ? mechanism->mass + i * n : mechanism->idle_momenta;
        tl_each_bit (j, member->movers & ((1ULL << (i + (i < n))) - 1))
            row[j] += paired(momentum, member->columns[j], turns);
    }
}

static void configure_constraints(tl_mechanism *mechanism)
{
    size_t n = mechanism->n;
    size_t count = mechanism->constraint_count;
    for (size_t c = 0; c < count; c++) {
        const uint32_t *outputs = mechanism->constraint_outputs + c * (n + 2);
        tl_twin *slopes = mechanism->slopes + c * (n + 1);
        tl_twin *yields = mechanism->yields + c * n;
        mechanism->gaps[c] = mechanism->registers[outputs[0]];
        for (size_t i = 0; i <= n; i++)
            slopes[i] = mechanism->registers[outputs[1 + i]];
        memcpy(yields, slopes, n * sizeof *yields);
        tl_twins_solve(mechanism->mass_factor, n, yields);
        for (size_t other = 0; other <= c; other++)
            mechanism->couplings[c * count + other] = mechanism->couplings[other * count + c] =
                tl_twins_dot(yields, mechanism->slopes + other * (n + 1), n);
    }
}

uint32_t tl_configure(tl_mechanism *mechanism, const tl_twin *q, tl_twin time)
{
    size_t n = mechanism->n;
    for (size_t i = 0; i < n; i++) {
        mechanism->registers[i] = q[i];
        mechanism->idle_momenta[i] = (tl_twin){0};
        for (size_t j = 0; j <= i; j++)
            mechanism->mass[i * n + j] = (tl_twin){0};
    }
    mechanism->registers[n] = time;
    tl_tape_run(&mechanism->tape, 0, mechanism->tape.first_late, mechanism->registers);
    tl_each_member (member, mechanism)
        member->turns ? add_member_mass(mechanism, member, true) : add_member_mass(mechanism, member, false);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++)
            mechanism->mass_factor[i * n + j] = mechanism->mass[j * n + i] = mechanism->mass[i * n + j];
    uint32_t idle = tl_twins_factor(mechanism->mass_factor, n);
    configure_constraints(mechanism);
    return idle;
}

void tl_rates_from(const tl_mechanism *mechanism, const tl_twin *p, tl_twin *v)
{
    for (size_t i = 0; i < mechanism->n; i++)
        v[i] = p[i] - mechanism->idle_momenta[i];
    tl_twins_solve(mechanism->mass_factor, mechanism->n, v);
}

void tl_momenta_from(const tl_mechanism *mechanism, const tl_twin *v, tl_twin *p)
{
    size_t n = mechanism->n;
    for (size_t i = 0; i < n; i++)
        p[i] = mechanism->idle_momenta[i] + tl_twins_dot(mechanism->mass + i * n, v, n);
}

static tl_twin6 commanded_load(const tl_world *world, const tl_mechanism *mechanism, const tl_member *member)
{
    const tl_body_dynamics *dynamics = &world->dynamics.items[member->body];
    const tl_push_sum *push = &world->pushes.items[dynamics->push];
    const tl_twin one = {1, 1};
    tl_twin6 load = {tl_member_rotate(mechanism, member, 1, tl_twin3_of(tl_add(dynamics->thrust, push->local_force))),
                     tl_twin3_of(tl_add(dynamics->thrust_torque, push->local_torque))};
    load.linear = tl_twin3_add_scaled(load.linear, tl_twin3_of(push->world_force), one);
    for (int axis = 0; axis < 3 && dynamics->push != 0; axis++) {
        tl_vec3 lever = {push->levers[axis][0], push->levers[axis][1], push->levers[axis][2]};
        tl_twin3 local = tl_member_rotate(mechanism, member, -1, tl_twin3_of(lever));
        load.angular = tl_twin3_add_scaled(load.angular, tl_twin3_cross(tl_twin3_of(tl_along(axis, 1)), local), one);
    }
    return load;
}

TL_INLINE tl_twin6 load_on(const tl_world *world, tl_worker *worker, const tl_mechanism *mechanism,
                           const tl_member *member)
{
    const tl_body_dynamics *dynamics = &world->dynamics.items[member->body];
    tl_twin6 load = {.linear = tl_twin3_scale(tl_twin3_of(world->def.gravity), member->mass)};
    if (world->field.potentials.count > 0) {
        tl_twin3 center = tl_output3(mechanism, member->outputs);
        tl_twin3 pull = tl_field_force(world, worker, member->body, center, mechanism->registers[mechanism->n]);
        load.linear = tl_twin3_add_scaled(load.linear, pull, tl_twin_of(1));
    }
    if (dynamics->push != 0 || world->bodies.items[member->body].craft)
        load = tl_twin6_add_scaled(load, commanded_load(world, mechanism, member), tl_twin_of(1));
    return load;
}

TL_INLINE void add_member_forces(const tl_mechanism *mechanism, const tl_member *member, bool turns, tl_twin6 load,
                                 const tl_twin *v, tl_twin *forces)
{
    size_t n = mechanism->n;
    tl_twin6 momentum = tl_member_momentum(member, tl_member_speed(mechanism, member, member->columns[n], v));
    const uint32_t *changes = member->outputs + TL_POSE_OUTPUTS + 6 * (n + 1);
    tl_each_bit (i, member->movers & ~(1ULL << n))
        forces[i] +=
            paired(momentum, tl_output6(mechanism, changes + 6 * i), turns) + paired(load, member->columns[i], turns);
}

void tl_forces_at(const tl_world *world, tl_worker *worker, tl_mechanism *mechanism, const tl_twin *v, tl_twin *forces)
{
    size_t n = mechanism->n;
    for (size_t i = 0; i < n; i++) {
        mechanism->registers[n + 1 + i] = v[i];
        forces[i] = -mechanism->registers[mechanism->potential_outputs[1 + i]];
    }
    tl_tape_run(&mechanism->tape, mechanism->tape.first_late, mechanism->tape.instructions.count, mechanism->registers);
    tl_each_member (member, mechanism) {
        tl_twin6 load = load_on(world, worker, mechanism, member);
        member->applied = load.linear;
        member->turns ? add_member_forces(mechanism, member, true, load, v, forces)
                      : add_member_forces(mechanism, member, false, load, v, forces);
    }
}

/* The force and torque against a speed, from the craft's drag, which is in the body's frame, and from damping. */
static tl_twin6 resistance(const tl_body_dynamics *dynamics, const double *drag, const tl_mechanism *mechanism,
                           const tl_member *member, tl_twin6 speed)
{
    tl_twin3 along = tl_member_rotate(mechanism, member, -1, speed.linear);
    const tl_twin parts[] = {along.x, along.y, along.z, speed.angular.x, speed.angular.y, speed.angular.z};
    tl_twin sums[6] = {0};
    for (size_t i = 0; i < 36; i++)
        sums[i / 6] += drag[i] * parts[i % 6];
    tl_twin6 momentum = tl_member_momentum(member, speed);
    tl_twin3 force = tl_member_rotate(mechanism, member, 1, (tl_twin3){sums[0], sums[1], sums[2]});
    return (tl_twin6){tl_twin3_add_scaled(force, momentum.linear, tl_twin_of(dynamics->linear_damping)),
                      tl_twin3_add_scaled((tl_twin3){sums[3], sums[4], sums[5]}, momentum.angular,
                                          tl_twin_of(dynamics->angular_damping))};
}

static bool is_resisted(const tl_body_dynamics *dynamics)
{
    return dynamics->drag != 0 || dynamics->linear_damping > 0 || dynamics->angular_damping > 0;
}

bool tl_find_drag(const tl_world *world, tl_mechanism *mechanism)
{
    size_t n = mechanism->n;
    bool any = false;
    tl_each_member (member, mechanism)
        any |= is_resisted(&world->dynamics.items[member->body]);
    if (!any)
        return false;
    memset(mechanism->drag, 0, n * (n + 1) * sizeof *mechanism->drag);
    tl_each_member (member, mechanism) {
        double drag[36];
        tl_drag_coefficients(world, member->body, drag);
        for (size_t j = 0; j <= n; j++) {
            tl_twin6 load =
                resistance(&world->dynamics.items[member->body], drag, mechanism, member, member->columns[j]);
            member->drags[j] = load.linear;
            for (size_t i = 0; i < n; i++)
                mechanism->drag[i * (n + 1) + j] += tl_mean(tl_twin6_dot(load, member->columns[i]));
        }
    }
    return true;
}
