/* A steady spin carries a quaternion along a great circle. So rotations are extrapolated as tangents at the newest
 * reference, which are then wrapped onto the sphere. */
#include "predict.h"

/* Pure numbers are in 2^-28. */
enum { UNIT_BITS = 28, ONE = 1 << UNIT_BITS, MAX_PART = 1 << 25 };

static int64_t product(int64_t a, int64_t b)
{
    return tl_times(a, b, UNIT_BITS);
}

tl_attitude tl_attitude_of(const tl_timing *timing, const int64_t values[TL_SLOT_VALUES])
{
    int omitted = (int)(values[TL_SLOT_FLAGS] & TL_FLAG_OMITTED);
    tl_attitude attitude;
    int64_t rest = timing->norm;
    for (int i = 0; i < 3; i++) {
        int64_t part = tl_times(values[TL_SLOT_ROTATION + i], INT64_C(1) << timing->rotation_shift, 0);
        part = part < -MAX_PART ? -MAX_PART : part > MAX_PART ? MAX_PART : part;
        attitude.parts[i + (i >= omitted)] = part;
        rest -= part * part;
    }
    attitude.parts[omitted] = tl_square_root(rest > 0 ? rest : 0);
    return attitude;
}

/* The squared length, as a share of a unit quaternion's. */
static int64_t squared(const tl_timing *timing, const int64_t vector[4])
{
    int64_t sum = 0;
    for (int i = 0; i < 4; i++)
        sum += tl_times(vector[i], vector[i], 23);
    return product(sum, timing->inverse_norm);
}

/* The tangent at `start` that leads away from an older rotation, as long as the arc between them times `reach`. */
static void tangent_from(const tl_timing *timing, const tl_attitude *start, const int64_t *older, int64_t reach,
                         int64_t tangent[4])
{
    tl_attitude before = tl_attitude_of(timing, older);
    int64_t alignment = 0, chord[4];
    for (int i = 0; i < 4; i++)
        alignment += start->parts[i] * before.parts[i];
    for (int i = 0; i < 4; i++)
        chord[i] = start->parts[i] - (alignment < 0 ? -before.parts[i] : before.parts[i]);
    int64_t c = squared(timing, chord);
    int64_t arc_over_sine = ONE + product(c, ONE / 6 + product(c, ONE / 30 + product(c, ONE / 140)));
    int64_t scale = product(arc_over_sine, reach);
    for (int i = 0; i < 4; i++)
        tangent[i] = tl_times(chord[i] - product(start->parts[i], c >> 1), scale, 16);
}

/* How the rotation changes when it goes along the tangent. */
static inline void wrap(const tl_timing *timing, const tl_attitude *start, const int64_t tangent[4], int64_t change[4])
{
    int64_t x = squared(timing, tangent);
    int64_t versine = product(x, ONE / 2 - product(x, ONE / 24 - product(x, ONE / 720 - product(x, ONE / 40320))));
    int64_t sinc = ONE - product(x, ONE / 6 - product(x, ONE / 120 - product(x, ONE / 5040)));
    for (int i = 0; i < 4; i++)
        change[i] = tl_attitude_fine(timing, product(tangent[i], sinc) - product(start->parts[i], versine));
}

void tl_forecast_rotation(const tl_timing *timing, const tl_past *past, const tl_attitude *start, tl_forecast *forecast)
{
    int64_t near[4], far[4], curve[4];
    tangent_from(timing, start, past->values[1], timing->reach[0], near);
    tangent_from(timing, start, past->values[2], timing->reach[past->count > 2], far);
    for (int i = 0; i < 4; i++) {
        int64_t bend = tl_times(near[i] - far[i], timing->bend, 16);
        curve[i] = near[i] + bend;
        forecast->doubt[i] = tl_attitude_fine(timing, bend);
        forecast->changes[TL_STILL][i] = 0;
    }
    wrap(timing, start, near, forecast->changes[TL_NEAR]);
    wrap(timing, start, far, forecast->changes[TL_FAR]);
    wrap(timing, start, curve, forecast->changes[TL_CURVE]);
    forecast->mode_count = TL_CURVE + 1;
}

/* The quaternion product of half of a turn about the world's axes, and `start`. */
static inline void tangent_of_turn(const tl_attitude *start, const int64_t half[3], int64_t tangent[4])
{
    const int64_t *q = start->parts;
    tangent[0] = product(half[0], q[3]) + product(half[1], q[2]) - product(half[2], q[1]);
    tangent[1] = product(half[1], q[3]) + product(half[2], q[0]) - product(half[0], q[2]);
    tangent[2] = product(half[2], q[3]) + product(half[0], q[1]) - product(half[1], q[0]);
    tangent[3] = -product(half[0], q[0]) - product(half[1], q[1]) - product(half[2], q[2]);
}

void tl_forecast_rotation_from(const tl_timing *timing, const tl_past *past, const tl_attitude *start,
                               const int64_t spin[3], tl_forecast *forecast)
{
    int64_t half[3], extra[3], gained[3], tangent[4], drift[4];
    for (int i = 0; i < 3; i++) {
        int64_t mean, sag;
        tl_mean_rate(timing, past, TL_SLOT_ANGULAR_VELOCITY + i, spin[i], &mean, &sag);
        half[i] = tl_times(mean, timing->turn, 20);
        extra[i] = tl_times(sag, timing->turn, 20);
        gained[i] = tl_times(tl_minus(spin[i], past->values[0][TL_SLOT_ANGULAR_VELOCITY + i]), timing->turn, 12);
    }
    /* Turns about different axes do not commute. This is the second term of the Magnus series. */
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        extra[i] += product(product(gained[j], half[k]) - product(gained[k], half[j]), ONE / 3);
    }
    tangent_of_turn(start, half, tangent);
    tangent_of_turn(start, extra, drift);
    wrap(timing, start, tangent, forecast->changes[TL_TRAPEZOID]);
    for (int i = 0; i < 4; i++) {
        forecast->doubt[i] = forecast->drift[i] = tl_attitude_fine(timing, drift[i]);
        forecast->changes[TL_STILL][i] = 0;
        forecast->changes[TL_INTEGRAL][i] = forecast->changes[TL_TRAPEZOID][i] + forecast->drift[i];
    }
    forecast->mode_count = TL_TRAPEZOID + 1;
}
