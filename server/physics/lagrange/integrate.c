/* Two-stage Gauss-Legendre on the values and momenta, iterated to convergence. It is symplectic and of fourth order, so
 * the Hamiltonian stays bounded. Constraints hold the rates at both stages. A span is halved where the iteration does
 * not converge, and where a one-sided constraint is struck. */
#include <string.h>

#include "lagrange/mechanism.h"

enum { MOST_ITERATIONS = 24, IMPACT_DEPTH = 6, MOST_DEPTH = 9 };

#define TOLERANCE 1e-9

/* At a kink in an expression, the iteration can rock for ever. In the shortest span, this much of that is let pass. */
#define KINK_TOLERANCE 1e-2

#define OFFSET 0.28867513459481288225 /* sqrt(3) / 6 */

typedef struct stages {
    double time, span;
    uint32_t holding;
    tl_twin q[TL_MAX_COORDINATES], v[TL_MAX_COORDINATES];
    tl_twin forces[TL_MAX_COORDINATES]; /* Without the constraints' and the drag. */
    tl_twin totals[TL_MAX_COORDINATES];
    tl_twin multipliers[TL_MAX_CONSTRAINTS];

    /* Drag is one force for the whole span, against the rates at the share `when` of it: the middle for weak drag,
     * which is of second order, and the end for strong drag, which is stable. */
    bool has_drag;
    double when;
    tl_twin drag[TL_MAX_COORDINATES], dragged[TL_MAX_COORDINATES];
} stages;

/* The integrals from the start to each stage, over a unit span, of what has these values at the stages. */
static tl_twin up_to_stages(tl_twin at_stages)
{
    return 0.25 * at_stages + (tl_twin){0.25 - OFFSET, 0.25 + OFFSET} * (tl_twin){at_stages[1], at_stages[0]};
}

static tl_twin back_from_stages(tl_twin integrals)
{
    return 12 * (0.25 * integrals - (tl_twin){0.25 - OFFSET, 0.25 + OFFSET} * (tl_twin){integrals[1], integrals[0]});
}

static void begin_drag(const tl_world *world, tl_mechanism *mechanism, stages *at)
{
    size_t n = mechanism->n;
    at->has_drag = tl_find_drag(world, mechanism);
    if (!at->has_drag)
        return;
    double stiffness = 0;
    for (size_t i = 0; i < n; i++) {
        tl_twin response[TL_MAX_COORDINATES];
        memcpy(response, mechanism->drag + i * (n + 1), n * sizeof *response);
        tl_twins_solve(mechanism->mass_factor, n, response);
        stiffness += at->span * tl_mean(response[i]);
    }
    at->when = (6 + stiffness * (3 + stiffness)) / (12 + stiffness * (4 + stiffness));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++)
            mechanism->drag_factor[i * n + j] =
                tl_mean(mechanism->mass[i * n + j]) + at->when * at->span * mechanism->drag[i * (n + 1) + j];
    tl_twins_factor(mechanism->drag_factor, n);
}

/* One Newton step toward the drag that goes with the rates it leaves. */
static void apply_drag(const tl_mechanism *mechanism, stages *at)
{
    size_t n = mechanism->n;
    tl_twin change[TL_MAX_COORDINATES];
    for (size_t i = 0; i < n; i++)
        at->dragged[i] = mechanism->v[i] + 2 * at->when * (tl_mean(at->v[i]) - mechanism->v[i]);
    for (size_t i = 0; i < n; i++) {
        const tl_twin *row = mechanism->drag + i * (n + 1);
        change[i] = -(tl_twins_dot(row, at->dragged, n) + row[n]) - at->drag[i];
    }
    tl_twins_solve(mechanism->drag_factor, n, change);
    for (size_t i = 0; i < n; i++) {
        at->drag[i] += tl_mean(tl_twins_dot(mechanism->mass + i * n, change, n));
        at->v[i] += at->span * up_to_stages(change[i]);
        at->dragged[i] += at->when * at->span * change[i];
    }
}

static void sum_forces(const tl_mechanism *mechanism, stages *at)
{
    size_t n = mechanism->n;
    for (size_t i = 0; i < n; i++)
        at->totals[i] = at->forces[i] + at->drag[i] + mechanism->expected[i];
    for (size_t c = 0; c < mechanism->constraint_count; c++)
        for (size_t i = 0; i < n && at->holding >> c & 1; i++)
            at->totals[i] += mechanism->slopes[c * (n + 1) + i] * at->multipliers[c];
}

static void apply_constraints(tl_mechanism *mechanism, stages *at)
{
    tl_twin impulses[TL_MAX_CONSTRAINTS];
    tl_constraint_rates(mechanism, at->v, 1, impulses);
    tl_cancel_errors(mechanism, at->holding, impulses);
    tl_add_yields(mechanism, impulses, at->v);
    for (size_t c = 0; c < mechanism->constraint_count; c++)
        at->multipliers[c] += back_from_stages(impulses[c]) / at->span;
}

/* Improves the stages' rates, and returns the square of their change, relative to their size. */
static double iterate(const tl_world *world, tl_worker *worker, tl_mechanism *mechanism, stages *at, bool first)
{
    size_t n = mechanism->n;
    tl_twin old[TL_MAX_COORDINATES];
    for (size_t i = 0; i < n; i++) {
        old[i] = at->v[i];
        at->q[i] = mechanism->q[i] + at->span * up_to_stages(at->v[i]);
    }
    if (tl_configure(mechanism, at->q, at->time + at->span * up_to_stages(tl_twin_of(1))) != TL_NONE)
        return NAN;
    if (first)
        begin_drag(world, mechanism, at);
    tl_forces_at(world, worker, mechanism, at->v, at->forces);
    sum_forces(mechanism, at);
    for (size_t i = 0; i < n; i++)
        at->v[i] = mechanism->p[i] + at->span * up_to_stages(at->totals[i]);
    tl_rates_from(mechanism, at->v, at->v);
    if (at->has_drag)
        apply_drag(mechanism, at);
    if (at->holding)
        apply_constraints(mechanism, at);

    tl_twin change = {0};
    for (size_t i = 0; i < n; i++)
        change += (at->v[i] - old[i]) * (at->v[i] - old[i]);
    return tl_mean(change) / (tl_mean(tl_twins_dot(at->v, at->v, n)) + 1e-6);
}

static bool solve_stages(const tl_world *world, tl_worker *worker, tl_mechanism *mechanism, stages *at, int depth)
{
    for (size_t i = 0; i < mechanism->n; i++) {
        at->v[i] = mechanism->v[i] + at->span * up_to_stages(tl_twin_of(depth == 0 ? mechanism->trends[i] : 0));
        at->drag[i] = (tl_twin){0};
    }
    memset(at->multipliers, 0, mechanism->constraint_count * sizeof *at->multipliers);
    double change = 0;
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        double last = change;
        change = iterate(world, worker, mechanism, at, i == 0);
        /* The changes shrink by about a constant ratio, which foretells the next. */
        bool converged =
            change <= TOLERANCE * TOLERANCE || (i > 1 && change * change <= last * (TOLERANCE * TOLERANCE / 16));
        if (converged || !isfinite(change))
            return isfinite(change);
    }
    return depth == MOST_DEPTH &&
           change * (tl_mean(tl_twins_dot(at->v, at->v, mechanism->n)) + 1e-6) <= KINK_TOLERANCE * KINK_TOLERANCE;
}

/* Lets go of the one-sided constraints that would pull, one at a time. */
static bool solve_letting_go(const tl_world *world, tl_worker *worker, tl_mechanism *mechanism, stages *at, int depth)
{
    at->holding = mechanism->holding;
    while (solve_stages(world, worker, mechanism, at, depth)) {
        uint32_t c = 0;
        while (c < mechanism->constraint_count &&
               !((at->holding & mechanism->one_sided) >> c & 1 && tl_mean(at->multipliers[c]) < 0))
            c++;
        if (c == mechanism->constraint_count)
            return true;
        at->holding &= ~(1U << c);
    }
    return false;
}

static void tally(tl_mechanism *mechanism, const stages *at)
{
    size_t n = mechanism->n;
    tl_each_member (member, mechanism) {
        member->received = tl_twin3_add_scaled(member->received, member->applied, tl_twin_of(at->span));
        for (size_t j = 0; j <= n && at->has_drag; j++)
            member->received = tl_twin3_add_scaled(member->received, member->drags[j],
                                                   -at->span * (j < n ? at->dragged[j] : tl_twin_of(1)));
    }
    for (size_t c = 0; c < mechanism->constraint_count; c++)
        mechanism->impulses[c] += at->span * tl_mean(at->multipliers[c]);
}

typedef enum outcome { DONE, TOO_LONG, SINGULAR } outcome;

static outcome try_span(const tl_world *world, tl_worker *worker, tl_mechanism *mechanism, double time, double end,
                        int depth)
{
    double span = 1 / world->def.rate / (1 << depth);
    stages at;
    at.time = time;
    at.span = span;
    if (!solve_letting_go(world, worker, mechanism, &at, depth))
        return depth < MOST_DEPTH ? TOO_LONG : SINGULAR;
    sum_forces(mechanism, &at);
    size_t n = mechanism->n;
    for (size_t i = 0; i < n; i++)
        at.q[i] = mechanism->q[i] + span * tl_mean(at.v[i]);
    if (mechanism->one_sided & ~mechanism->holding && depth < IMPACT_DEPTH) {
        tl_configure(mechanism, at.q, tl_twin_of(end));
        if (tl_broken_constraints(mechanism, 0) & mechanism->one_sided & ~mechanism->holding)
            return TOO_LONG;
    }

    for (size_t i = 0; i < n; i++) {
        mechanism->q[i] = at.q[i];
        mechanism->trends[i] = (at.v[i][1] - at.v[i][0]) / (2 * OFFSET * span) + 0.0;
        mechanism->p[i] += span * tl_mean(at.totals[i]);
    }
    mechanism->holding = at.holding;
    tally(mechanism, &at);
    return tl_settle(mechanism, end) ? DONE : SINGULAR;
}

static bool advance(const tl_world *world, tl_worker *worker, tl_mechanism *mechanism, double time, double end,
                    int depth)
{
    outcome result = try_span(world, worker, mechanism, time, end, depth);
    if (result != TOO_LONG)
        return result == DONE;
    return advance(world, worker, mechanism, time, (time + end) / 2, depth + 1) &&
           advance(world, worker, mechanism, (time + end) / 2, end, depth + 1);
}

bool tl_integrate(const tl_world *world, tl_worker *worker, tl_mechanism *mechanism)
{
    return advance(world, worker, mechanism, tl_world_time(world, 0), tl_world_time(world, 1), 0);
}
