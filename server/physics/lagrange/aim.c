/* With a step of h, the action of a path x is the sum of |x[k+1] - x[k]|^2 / 2h - h (V[k] + V[k+1]) / 2. It is
 * stationary where x[k+1] - 2 x[k] + x[k-1] + h^2 grad V[k] = 0, which is the world's step. Newton's method solves
 * that, and its matrix is block tridiagonal. */
#include "lagrange/potential.h"
#include "math/precise.h"

enum { MAX_ITERATIONS = 40, MAX_HALVINGS = 6 };

#define SETTLED 1e-6    /* m: a correction that ends the search. */
#define TRUSTED 1e-3    /* m: a correction so small that rounding may hide what it gains. */
#define MAX_STIFFNESS 1 /* Of h^2 V''. At 4 the step is unstable. */

/* A symmetric matrix. */
typedef struct matrix {
    tl_point rows[3];
} matrix;

typedef struct knot {
    tl_point place, before, correction;
    double potential;
    tl_point slope, residual;
    matrix curvature, inverse_pivot;
} knot;

typedef struct search {
    const tl_aim_def *def;
    TL_ARRAY(tl_potential) potentials;
    TL_ARRAY(tl_twin) registers;
    uint32_t steps;
    double h;
    knot *knots;
} search;

static double length_of(tl_point v)
{
    return sqrt(tl_precise_dot(v, v));
}

static tl_point apply(const matrix *m, tl_point v)
{
    return (tl_point){tl_precise_dot(m->rows[0], v), tl_precise_dot(m->rows[1], v), tl_precise_dot(m->rows[2], v)};
}

static matrix inverse_of(const matrix *m)
{
    double determinant = tl_precise_dot(m->rows[0], tl_precise_cross(m->rows[1], m->rows[2]));
    matrix inverse;
    for (int i = 0; i < 3; i++)
        inverse.rows[i] =
            tl_precise_scale(tl_precise_cross(m->rows[(i + 1) % 3], m->rows[(i + 2) % 3]), 1 / determinant);
    return inverse;
}

static tl_point three_outputs(const search *work, const tl_potential *potential, uint32_t first)
{
    const tl_twin *registers = work->registers.items;
    const uint32_t *outputs = potential->outputs + first;
    return (tl_point){registers[outputs[0]][0], registers[outputs[1]][0], registers[outputs[2]][0]};
}

static void sample(const search *work, knot *at, double time)
{
    at->slope = tl_precise_scale(tl_widen(work->def->gravity), -1);
    at->potential = tl_precise_dot(at->slope, at->place);
    at->curvature = (matrix){0};
    tl_array_each (potential, &work->potentials) {
        double weight = potential->on_charge ? work->def->charge_per_mass : 1;
        tl_twin3 place = tl_twin3_at(tl_precise_sub(at->place, potential->origin));
        if (weight == 0 || !tl_potential_run(potential, place, tl_twin_of(time), work->registers.items)[0])
            continue;
        at->potential += weight * work->registers.items[potential->outputs[0]][0];
        at->slope = tl_precise_add_scaled(at->slope, three_outputs(work, potential, 1), weight);
        for (uint32_t i = 0; i < 3; i++) {
            tl_point row = three_outputs(work, potential, TL_SLOPE_OUTPUTS + 3 * i);
            if (isfinite(row.x + row.y + row.z))
                at->curvature.rows[i] = tl_precise_add_scaled(at->curvature.rows[i], row, weight);
        }
    }
}

static tl_point stride_after(const knot *at)
{
    return tl_precise_sub(at[1].place, at->place);
}

/* Finds the residuals, and measures them by the variance of their running sum, which is the error in velocity. Their
 * own size would weigh a kink far above a wide detour. */
static double measure_error(const search *work)
{
    tl_point drift = {0};
    tl_point sum = {0};
    double squares = 0;
    for (uint32_t k = 0; k <= work->steps; k++) {
        knot *at = &work->knots[k];
        sample(work, at, work->def->start_time + k * work->h);
        if (k == 0 || k == work->steps)
            continue;
        tl_point bend = tl_precise_sub(stride_after(at), stride_after(at - 1));
        at->residual = tl_precise_add_scaled(bend, at->slope, work->h * work->h);
        drift = tl_precise_add_scaled(drift, at->residual, 1);
        sum = tl_precise_add_scaled(sum, drift, 1);
        squares += tl_precise_dot(drift, drift);
    }
    return squares - tl_precise_dot(sum, sum) / work->steps;
}

/* Solves (2 - h^2 V'') c[k] - c[k-1] - c[k+1] = residual[k]. Returns the largest correction, or NaN. */
static double find_corrections(const search *work)
{
    for (knot *at = work->knots + 1; at < work->knots + work->steps; at++) {
        matrix pivot = {{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}};
        for (int i = 0; i < 3; i++)
            pivot.rows[i] = tl_precise_add_scaled(tl_precise_sub(pivot.rows[i], at[-1].inverse_pivot.rows[i]),
                                                  at->curvature.rows[i], -work->h * work->h);
        at->inverse_pivot = inverse_of(&pivot);
        at->correction = apply(&at->inverse_pivot, tl_precise_add_scaled(at->residual, at[-1].correction, 1));
    }
    double largest = 0;
    for (knot *at = work->knots + work->steps - 1; at > work->knots; at--) {
        at->correction = tl_precise_add_scaled(at->correction, apply(&at->inverse_pivot, at[1].correction), 1);
        at->before = at->place;
        double size = length_of(at->correction);
        largest = size <= largest ? largest : size;
    }
    return largest;
}

static double try_correction(const search *work, double share)
{
    for (knot *at = work->knots + 1; at < work->knots + work->steps; at++)
        at->place = tl_precise_add_scaled(at->before, at->correction, share);
    return measure_error(work);
}

static bool settle(const search *work)
{
    double error = measure_error(work);
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        double largest = find_corrections(work);
        if (!isfinite(largest))
            return false;
        double next = try_correction(work, 1);
        if (largest < SETTLED)
            return true;
        for (int halvings = 1; largest > TRUSTED && !(next < error); halvings++) {
            if (halvings > MAX_HALVINGS)
                return false;
            next = try_correction(work, 1.0 / (1 << halvings));
        }
        error = next;
    }
    return false;
}

/* Infinite for a path that a body in the world could not follow. */
static double action_of(const search *work)
{
    double h = work->h;
    double action = 0;
    for (const knot *at = work->knots; at < work->knots + work->steps; at++) {
        double speed = length_of(stride_after(at)) / h;
        bool followable = speed <= TL_MAX_SPEED && tl_point_within(at->place, TL_MAX_BOUND);
        for (int i = 0; i < 3 && at > work->knots; i++)
            followable &= h * h * length_of(at->curvature.rows[i]) <= MAX_STIFFNESS;
        if (!followable)
            return INFINITY;
        action += h * (speed * speed - at->potential - at[1].potential) / 2;
    }
    return action;
}

/* Starts from a parabola whose middle lies `bulge` off the straight line. */
static void search_from(const search *work, tl_point bulge, tl_aim_result *best)
{
    tl_point chord = tl_precise_sub(work->def->to, work->def->from);
    for (uint32_t k = 1; k < work->steps; k++) {
        double along = (double)k / work->steps;
        work->knots[k].place =
            tl_precise_add_scaled(tl_precise_add_scaled(work->def->from, chord, along), bulge, 4 * along * (1 - along));
    }
    if (!settle(work))
        return;
    double action = action_of(work);
    tl_point velocity = tl_precise_add_scaled(tl_precise_scale(stride_after(work->knots), 1 / work->h),
                                              work->knots->slope, work->h / 2);
    if (!isfinite(action) || action >= best->action || !tl_point_within(velocity, TL_MAX_SPEED))
        return;
    best->action = action;
    best->velocity = tl_narrow(velocity);
    for (uint32_t k = 0; k <= work->steps; k++)
        best->path[k] = work->knots[k].place;
}

/* The arcs bulge to four sides of the chord. Two lie in the plane of the pull at the start, where an orbit would. */
static void search_arcs(const search *work, tl_aim_result *best)
{
    search_from(work, (tl_point){0}, best);
    tl_point chord = tl_precise_sub(work->def->to, work->def->from);
    tl_point slope = work->knots->slope;
    double fall = length_of(slope) * work->def->duration * work->def->duration / 8;
    double size = length_of(chord) > TRUSTED ? length_of(chord) : fall;
    if (length_of(chord) <= TRUSTED)
        chord = tl_precise_cross(slope, (tl_point){0.6, 0.48, 0.64});
    tl_point across = tl_precise_cross(chord, slope);
    if (length_of(across) <= 1e-9 * length_of(chord) * length_of(slope))
        across =
            tl_precise_cross(chord, fabs(chord.y) < length_of(chord) / 2 ? (tl_point){0, 1, 0} : (tl_point){1, 0, 0});
    const tl_point sides[] = {tl_precise_cross(across, chord), across};
    const double bulges[] = {0.15, -0.15, 0.5, -0.5, 1.5, -1.5, 5, -5};
    for (size_t side = 0; side < 2 && work->potentials.count > 0 && length_of(across) > 0; side++)
        for (size_t i = 0; i < sizeof bulges / sizeof *bulges; i++)
            search_from(work, tl_precise_scale(sides[side], bulges[i] * size / length_of(sides[side])), best);
}

static bool is_valid(const tl_aim_def *def)
{
    return def->rate >= 1 && def->rate <= 10000 && def->duration > 0 && def->duration * def->rate <= TL_MAX_AIM_STEPS &&
           tl_within(def->gravity, TL_MAX_SPEED) && def->potential_count <= TL_MAX_POTENTIALS &&
           isfinite(def->charge_per_mass) && isfinite(def->start_time) && tl_point_within(def->from, TL_MAX_BOUND) &&
           tl_point_within(def->to, TL_MAX_BOUND);
}

static bool compile_potentials(search *work)
{
    for (uint32_t i = 0; i < work->def->potential_count; i++) {
        const tl_potential_def *def = &work->def->potentials[i];
        tl_potential *potential = tl_array_add(&work->potentials);
        if (!tl_potential_compile(def, TL_CURVATURE_OUTPUTS, potential))
            return false;
        if (def->carrier.generation != 0)
            potential->origin = def->position;
        tl_array_reserve(&work->registers, potential->tape.register_count);
    }
    return true;
}

static tl_status find_path(search *work, tl_aim_result *result)
{
    uint32_t steps = ((uint32_t)(2 * work->def->duration * work->def->rate) + 1) / 2;
    work->steps = steps > 0 ? steps : 1;
    work->h = work->def->duration / work->steps;
    work->knots = tl_allocate_aligned((work->steps + 1) * sizeof *work->knots);
    work->knots[0].place = work->def->from;
    work->knots[work->steps].place = work->def->to;
    tl_aim_result best = {
        .path = tl_allocate_aligned((work->steps + 1) * sizeof *best.path), .steps = work->steps, .action = INFINITY};
    search_arcs(work, &best);
    free(work->knots);
    if (!isfinite(best.action)) {
        free(best.path);
        return TL_NO_PATH;
    }
    *result = best;
    return TL_OK;
}

tl_status tl_aim(const tl_aim_def *def, tl_aim_result *result)
{
    search work = {.def = def};
    tl_status status = is_valid(def) && compile_potentials(&work) ? find_path(&work, result) : TL_INVALID;
    tl_array_each (potential, &work.potentials)
        tl_tape_free(&potential->tape);
    tl_array_free(&work.potentials);
    tl_array_free(&work.registers);
    return status;
}
