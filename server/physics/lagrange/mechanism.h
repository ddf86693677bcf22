/* The inside of a mechanism. Between steps, its values, rates, touches and trends are all that decides its future. */
#ifndef TL_LAGRANGE_MECHANISM_H
#define TL_LAGRANGE_MECHANISM_H

#include "lagrange/twins.h"
#include "world/world.h"

/* Where a mechanism's bodies are, as terms. The graph's first inputs are the coordinates, and the next is the time. */
typedef struct tl_blueprint {
    tl_graph graph;
    uint32_t coordinate_count, body_count, constraint_count;
    struct {
        uint32_t body;
        tl_term position[3], rotation[4];
    } bodies[TL_MAX_MECHANISM_BODIES];
    tl_term constraints[TL_MAX_CONSTRAINTS];
    uint32_t one_sided; /* A bit for each constraint. */
    tl_term potential;
    tl_surface surface;
} tl_blueprint;

typedef struct tl_member {
    uint32_t body;
    const uint32_t *outputs; /* Registers: its center, its rotation, its columns, and their changes with each value. */
    tl_twin6 *columns;       /* Its speed for a unit rate of each coordinate, and last, of the time. */
    tl_twin3 *drags;         /* The force against each of those. */
    uint64_t movers;         /* A bit for each of the columns that is not always zero. */
    bool turns;

    tl_twin mass;
    tl_twin3 inertia[3];
    tl_twin3 applied;  /* The force from outside, at the stages. */
    tl_twin3 received; /* The momentum that it would have without the mechanism. */

    tl_point start;
    tl_vec3 placed_velocity, placed_spin; /* As last set, so that an impulse since then shows. */
    tl_vec3 end_velocity, end_spin;       /* After a step in which nothing touches it. */
} tl_member;

/* An impulse in the solver, which follows the substeps as a row's does. */
typedef struct tl_carried {
    double now, initial, total;
} tl_carried;

typedef struct tl_mechanism {
    uint32_t n, member_count, constraint_count;
    uint32_t one_sided;
    uint32_t ignored; /* Constraints left out while a fault is traced. */
    uint32_t ground;  /* That it rides, and so does not collide with, or TL_NONE. */
    bool sticks;
    bool engaged;  /* Its bodies follow it. Otherwise they are free. */
    bool glides;   /* Its vehicle is in the air and ready to land, so it still does not collide with the ground. */
    bool singular; /* Its step failed. */
    tl_member *members;
    tl_tape tape;
    const uint32_t *potential_outputs;  /* Its value, and its slope along each coordinate. */
    const uint32_t *constraint_outputs; /* For each: its value, and its slope along each coordinate and the time. */

    /* These seven lie together, and are what a save keeps of it. */
    double *values, *rates, *momenta;
    double *touches; /* The generalized force of contacts and joints in the last step, and then in the one before. */
    double *trends;  /* How fast the rates changed in the last step. The next one's first guess. */
    double *multipliers;
    tl_vec3 *forces;
    double potential;

    /* A step's work. */
    tl_twin *q, *p, *v;
    tl_twin *expected;   /* Of the touches. */
    uint32_t holding;    /* A bit for each constraint that acts. */
    tl_twin *impulses;   /* Of the constraints. */
    tl_carried *carried; /* In the solver: one for each constraint, and three for each member. */

    /* At the configuration last given to tl_configure. */
    tl_twin *registers;
    tl_twin *mass, *mass_factor; /* n by n */
    tl_twin *idle_momenta;       /* With all rates zero. */
    tl_twin *gaps;
    tl_twin *slopes; /* Of each constraint: n + 1. */
    tl_twin *yields; /* The rates that a unit impulse of each gives: n. */
    tl_twin *couplings, *coupling_factor;
    tl_twin *drag, *drag_factor; /* n by n + 1, and n by n */
    void *memory;
} tl_mechanism;

enum { TL_POSE_OUTPUTS = 7 };

TL_INLINE tl_twin3 tl_output3(const tl_mechanism *mechanism, const uint32_t *outputs)
{
    return (tl_twin3){mechanism->registers[outputs[0]], mechanism->registers[outputs[1]],
                      mechanism->registers[outputs[2]]};
}

TL_INLINE tl_twin6 tl_output6(const tl_mechanism *mechanism, const uint32_t *outputs)
{
    return (tl_twin6){tl_output3(mechanism, outputs), tl_output3(mechanism, outputs + 3)};
}

/* From the member's frame to the world's, or with a sign of -1, back. */
TL_INLINE tl_twin3 tl_member_rotate(const tl_mechanism *mechanism, const tl_member *member, double sign, tl_twin3 v)
{
    return tl_twin3_rotate(tl_output3(mechanism, member->outputs + 3), sign * mechanism->registers[member->outputs[6]],
                           v);
}

TL_INLINE tl_quat tl_member_rotation(const tl_mechanism *mechanism, const tl_member *member)
{
    return tl_quaternion(tl_mean3(tl_output3(mechanism, member->outputs + 3)),
                         (float)mechanism->registers[member->outputs[6]][0] + 0.0F);
}

TL_INLINE tl_twin6 tl_member_momentum(const tl_member *member, tl_twin6 speed)
{
    return (tl_twin6){tl_twin3_scale(speed.linear, member->mass),
                      {tl_twin3_dot(member->inertia[0], speed.angular), tl_twin3_dot(member->inertia[1], speed.angular),
                       tl_twin3_dot(member->inertia[2], speed.angular)}};
}

/* `start` and what the rates add to it. */
TL_INLINE tl_twin6 tl_member_speed(const tl_mechanism *mechanism, const tl_member *member, tl_twin6 start,
                                   const tl_twin *rates)
{
    for (uint32_t i = 0; i < mechanism->n; i++)
        start = tl_twin6_add_scaled(start, member->columns[i], rates[i]);
    return start;
}

/* Adds a force or momentum of the member to generalized ones. */
TL_INLINE void tl_member_project(const tl_mechanism *mechanism, const tl_member *member, tl_twin6 load, tl_twin *sums)
{
    for (uint32_t i = 0; i < mechanism->n; i++)
        sums[i] += tl_twin6_dot(member->columns[i], load);
}

#define tl_each_member(member, mechanism)                                                                          \
    for (tl_member * (member) = (mechanism)->members; (member) < (mechanism)->members + (mechanism)->member_count; \
         (member)++)

/* compile.c. NULL if the derivatives are too large. The blueprint's graph grows. */
tl_mechanism *tl_mechanism_compile(const tl_world *world, tl_blueprint *blueprint);
void tl_mechanism_free(tl_mechanism *mechanism);

/* dynamics.c */
void tl_weigh_members(const tl_world *world, tl_mechanism *mechanism);

/* Returns the first coordinate that moves no mass of its own, or TL_NONE. */
uint32_t tl_configure(tl_mechanism *mechanism, const tl_twin *q, tl_twin time);
void tl_rates_from(const tl_mechanism *mechanism, const tl_twin *p, tl_twin *v);
void tl_momenta_from(const tl_mechanism *mechanism, const tl_twin *v, tl_twin *p);

/* The rate of change of the momenta, drag and constraints apart. */
void tl_forces_at(const tl_world *world, tl_worker *worker, tl_mechanism *mechanism, const tl_twin *v, tl_twin *forces);

/* Sets `drag` to the mean over both stages. False if there is none. */
bool tl_find_drag(const tl_world *world, tl_mechanism *mechanism);

/* constraints.c. All work at the last configuration. */

/* Finds the impulses of the constraints in `set` that cancel their `errors`, and puts them in its place. */
void tl_cancel_errors(tl_mechanism *mechanism, uint32_t set, tl_twin *errors);

/* The same, but a one-sided constraint's impulse is no lower than its `least`. Returns those that were not stopped. */
uint32_t tl_cancel_errors_within(tl_mechanism *mechanism, uint32_t set, const double *least, tl_twin *errors);

/* How fast each constraint changes. `with_time` is 1, or 0 for a change of the rates. */
void tl_constraint_rates(const tl_mechanism *mechanism, const tl_twin *v, double with_time, tl_twin *rates);
void tl_add_yields(const tl_mechanism *mechanism, const tl_twin *impulses, tl_twin *v);

/* The constraints that are two-sided or closed; and those that are past their tolerance. */
uint32_t tl_closed_constraints(const tl_mechanism *mechanism);
uint32_t tl_broken_constraints(const tl_mechanism *mechanism, uint32_t held);

/* Moves q onto the constraints, `holding` ones included, and configures there. False if it cannot. */
bool tl_settle_values(tl_mechanism *mechanism, double time);

/* Takes from v and p what goes against the constraints, and sets `holding`. */
void tl_settle_rates(tl_mechanism *mechanism);

/* Both, with the rates taken from p. */
bool tl_settle(tl_mechanism *mechanism, double time);

/* integrate.c. Advances q, p and v by a step, and ends configured there. False at a singularity. */
bool tl_integrate(const tl_world *world, tl_worker *worker, tl_mechanism *mechanism);

/* landscape.c */

/* After its step, which is then thrown away, so that the vehicle flies from where the ground last bore it. */
bool tl_ride_takes_off(const tl_world *world, const tl_mechanism *ride);

/* After each step of one that is not engaged. */
void tl_ride_follow_flight(tl_world *world, uint32_t index);

/* After its vehicle has been defined anew. That stays where it was put, unless that is on or under the ground. */
void tl_ride_reseat(tl_world *world, uint32_t index);

/* mechanisms.c */

bool tl_can_join_mechanism(const tl_world *world, tl_body_id body);

/* Has its bodies follow it, or sets them free. */
void tl_mechanism_engage(tl_world *world, uint32_t index, bool engaged);

/* After a change to what its bodies collide with. */
void tl_mechanism_review_pairs(tl_world *world, const tl_mechanism *mechanism);

/* Gives the world a mechanism, which is not yet engaged, under an index from tl_slot_choose. */
tl_mechanism_id tl_mechanism_adopt(tl_world *world, tl_mechanism *mechanism, uint32_t index, uint32_t generation);

/* step.c */

/* Finds the members' speeds at q and v, and unless `span` is 0, the forces through it. False if they have run away. */
bool tl_mechanism_conclude(tl_mechanism *mechanism, double span);

/* Makes q and v the state, and gives the bodies the last configuration's places and the concluded speeds. */
void tl_mechanism_place(tl_world *world, tl_mechanism *mechanism);

/* Loads the state into q, v and p, and configures there. Returns what tl_configure does. */
uint32_t tl_mechanism_resume(const tl_world *world, tl_mechanism *mechanism);

/* Puts the bodies back where the state has them. */
void tl_mechanism_reset(tl_world *world, tl_mechanism *mechanism);

#endif
