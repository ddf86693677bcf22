/* Lagrange multipliers. Every correction is the least in the measure of the kinetic energy. */
#include <string.h>

#include "lagrange/mechanism.h"

enum { MOST_NEWTON_STEPS = 60 };

/* In the coordinates' own units, for coordinates of about 1. */
#define TOLERANCE 1e-10

static uint32_t all_constraints(const tl_mechanism *mechanism)
{
    return (uint32_t)((1ULL << mechanism->constraint_count) - 1) & ~mechanism->ignored;
}

void tl_cancel_errors(tl_mechanism *mechanism, uint32_t set, tl_twin *errors)
{
    size_t count = mechanism->constraint_count;
    for (size_t row = 0; row < count; row++) {
        errors[row] = set >> row & 1 ? -errors[row] : (tl_twin){0};
        for (size_t column = 0; column <= row; column++)
            mechanism->coupling_factor[row * count + column] =
                set >> row & set >> column & 1 ? mechanism->couplings[row * count + column] : (tl_twin){0};
    }
    tl_twins_factor(mechanism->coupling_factor, count);
    tl_twins_solve(mechanism->coupling_factor, count, errors);
}

uint32_t tl_cancel_errors_within(tl_mechanism *mechanism, uint32_t set, const double *least, tl_twin *errors)
{
    size_t count = mechanism->constraint_count;
    uint32_t acting = set;
    tl_twin impulses[TL_MAX_CONSTRAINTS];
    for (;;) {
        memcpy(impulses, errors, count * sizeof *impulses);
        tl_each_bit (stopped, set & ~acting)
            for (size_t c = 0; c < count; c++)
                impulses[c] += mechanism->couplings[c * count + stopped] * least[stopped];
        tl_cancel_errors(mechanism, acting, impulses);
        uint32_t pulling = 0;
        tl_each_bit (c, acting & mechanism->one_sided)
            pulling |= (uint32_t)(impulses[c][0] < least[c]) << c;
        if (!pulling)
            break;
        acting &= ~(pulling & -pulling);
    }
    tl_each_bit (stopped, set & ~acting)
        impulses[stopped] = tl_twin_of(least[stopped]);
    memcpy(errors, impulses, count * sizeof *impulses);
    return acting;
}

void tl_constraint_rates(const tl_mechanism *mechanism, const tl_twin *v, double with_time, tl_twin *rates)
{
    size_t n = mechanism->n;
    for (size_t c = 0; c < mechanism->constraint_count; c++)
        rates[c] = tl_twins_dot(mechanism->slopes + c * (n + 1), v, n) + with_time * mechanism->slopes[c * (n + 1) + n];
}

void tl_add_yields(const tl_mechanism *mechanism, const tl_twin *impulses, tl_twin *v)
{
    /* An idle constraint may have no finite slope here. */
    for (size_t c = 0; c < mechanism->constraint_count; c++)
        for (size_t i = 0; i < mechanism->n && (impulses[c][0] != 0 || impulses[c][1] != 0); i++)
            v[i] += mechanism->yields[c * mechanism->n + i] * impulses[c];
}

/* What the rounding of `sizes` alone could do to a constraint. */
static double tolerance_of(const tl_mechanism *mechanism, size_t c, const tl_twin *sizes)
{
    double sum = 0;
    for (size_t i = 0; i < mechanism->n; i++)
        sum += fabs(mechanism->slopes[c * (mechanism->n + 1) + i][0]) * (1 + 1e-4 * fabs(sizes[i][0]));
    return TOLERANCE * sum;
}

uint32_t tl_closed_constraints(const tl_mechanism *mechanism)
{
    uint32_t closed = all_constraints(mechanism) & ~mechanism->one_sided;
    tl_each_bit (c, mechanism->one_sided)
        closed |= (uint32_t)(mechanism->gaps[c][0] <= 2 * tolerance_of(mechanism, c, mechanism->q)) << c;
    return closed;
}

uint32_t tl_broken_constraints(const tl_mechanism *mechanism, uint32_t held)
{
    uint32_t broken = 0;
    held |= ~mechanism->one_sided;
    tl_each_bit (c, all_constraints(mechanism)) {
        double miss = held >> c & 1 ? fabs(mechanism->gaps[c][0]) : -mechanism->gaps[c][0];
        broken |= (uint32_t) !(miss <= tolerance_of(mechanism, c, mechanism->q)) << c;
    }
    return broken;
}

bool tl_settle_values(tl_mechanism *mechanism, double time)
{
    uint32_t held = mechanism->holding | (all_constraints(mechanism) & ~mechanism->one_sided);
    for (int i = 0; i < MOST_NEWTON_STEPS; i++) {
        if (tl_configure(mechanism, mechanism->q, tl_twin_of(time)) != TL_NONE)
            return false;
        uint32_t broken = tl_broken_constraints(mechanism, held);
        if (!broken)
            return true;
        held |= broken;
        tl_twin impulses[TL_MAX_CONSTRAINTS];
        memcpy(impulses, mechanism->gaps, mechanism->constraint_count * sizeof *impulses);
        tl_cancel_errors(mechanism, held, impulses);
        tl_add_yields(mechanism, impulses, mechanism->q);
    }
    return false;
}

void tl_settle_rates(tl_mechanism *mechanism)
{
    tl_twin rates[TL_MAX_CONSTRAINTS];
    tl_constraint_rates(mechanism, mechanism->v, 1, rates);
    uint32_t closed = tl_closed_constraints(mechanism);
    bool amiss = false;
    tl_each_bit (c, closed) {
        double miss = mechanism->one_sided >> c & 1 ? -rates[c][0] : fabs(rates[c][0]);
        amiss |= miss > tolerance_of(mechanism, c, mechanism->v);
    }
    /* One that was held through the step is held at its end too, or the integrator's error would open it. */
    uint32_t one_sided = mechanism->one_sided;
    if (amiss || mechanism->holding & one_sided) {
        double least[TL_MAX_CONSTRAINTS] = {0};
        tl_each_bit (c, closed)
            least[c] = mechanism->holding >> c & 1 ? -INFINITY : 0;
        tl_cancel_errors_within(mechanism, closed, least, rates);
        tl_add_yields(mechanism, rates, mechanism->v);
        tl_momenta_from(mechanism, mechanism->v, mechanism->p);
        tl_each_bit (c, closed)
            mechanism->impulses[c] += rates[c];
        tl_constraint_rates(mechanism, mechanism->v, 1, rates);
    }
    mechanism->holding = closed;
    tl_each_bit (c, closed & one_sided)
        mechanism->holding &= ~((uint32_t)(rates[c][0] > 2 * tolerance_of(mechanism, c, mechanism->v)) << c);
}

bool tl_settle(tl_mechanism *mechanism, double time)
{
    if (!tl_settle_values(mechanism, time))
        return false;
    tl_rates_from(mechanism, mechanism->p, mechanism->v);
    tl_settle_rates(mechanism);
    return true;
}
