#include "predict.h"

#include <math.h>
#include <string.h>

enum { MAX_TICKS = 1024, ATTITUDE_BITS = 26 };

static int64_t fixed_point(double value, int bits)
{
    return llrint(fmax(fmin(ldexp(value, bits), 0x1p62), -0x1p62));
}

tl_packing tl_packing_for(const tl_precision *precision, double rate, const double gravity[3])
{
    tl_packing packing = {
        .rotation_bits = precision->rotation_bits,
        .has_velocities = precision->velocity_step > 0,
        .travel = (uint64_t)fixed_point(precision->velocity_step / rate / precision->position_step, 24),
        .turn = (uint64_t)fixed_point(precision->velocity_step / rate, 40),
    };
    for (int i = 0; i < 3; i++) {
        packing.fall[i] = fixed_point(gravity[i] / (rate * rate) / precision->position_step, 16);
        if (packing.has_velocities)
            packing.gain[i] = fixed_point(gravity[i] / rate / precision->velocity_step, 16);
    }
    return packing;
}

uint32_t tl_reference_gap(const tl_packing *packing, double rate, uint32_t index)
{
    /* A longer gap averages out more rounding, but more often has a collision in it. */
    static const double seconds[2][TL_REFERENCES] = {{0, 3 / 60.0, 6 / 60.0}, {0, 2 / 60.0, 3 / 60.0}};
    if (index == 0 || index >= TL_REFERENCES)
        return 0;
    return (uint32_t)fmin(fmax(round(seconds[packing->has_velocities][index] * rate), 1), MAX_TICKS);
}

static int64_t ticks_of(uint64_t gap)
{
    return gap == 0 ? 1 : gap < MAX_TICKS ? (int64_t)gap : MAX_TICKS;
}

tl_timing tl_timing_for(const tl_packing *packing, const uint64_t gaps[TL_REFERENCES])
{
    int64_t age = ticks_of(gaps[0]), near = ticks_of(gaps[1]), far = near + ticks_of(gaps[2]);
    int bits = packing->rotation_bits < 2               ? 2
               : packing->rotation_bits > ATTITUDE_BITS ? ATTITUDE_BITS
                                                        : (int)packing->rotation_bits;
    int64_t largest = ((INT64_C(1) << (bits - 1)) - 1) << (ATTITUDE_BITS - bits);
    tl_timing timing = {
        .age = age,
        .span = {near, far},
        .reach = {(age << 16) / near, (age << 16) / far},
        .bend = ((age + near) << 16) / (far - near),
        .sag = (age << 16) / (3 * (age + near)),
        .travel = {tl_times((int64_t)packing->travel, age, 1), tl_times((int64_t)packing->travel, near, 1)},
        .turn = tl_times((int64_t)packing->turn, age, 2),
        .rotation_shift = ATTITUDE_BITS - bits,
        .norm = 2 * largest * largest,
        .inverse_norm = (INT64_C(1) << 56) / (2 * largest * largest >> 23),
    };
    for (int i = 0; i < 3; i++) {
        timing.fall[0][i] = tl_times(packing->fall[i], age * (age + near), 9);
        timing.fall[1][i] = tl_times(packing->fall[i], age * (age + far), 9);
        timing.gain[i] = tl_times(packing->gain[i], age, 8);
    }
    return timing;
}

static inline void extrapolate(const tl_timing *timing, const tl_past *past, int field, tl_forecast *forecast)
{
    for (int i = 0; i < 3; i++) {
        int64_t newest = past->values[0][field + i];
        int64_t near = tl_times(tl_minus(newest, past->values[1][field + i]), timing->reach[0], 8);
        int64_t far =
            past->count > 2 ? tl_times(tl_minus(newest, past->values[2][field + i]), timing->reach[1], 8) : near;
        forecast->doubt[i] = tl_times(near - far, timing->bend, 16);
        forecast->changes[TL_STILL][i] = 0;
        forecast->changes[TL_NEAR][i] = near;
        forecast->changes[TL_FAR][i] = far;
        forecast->changes[TL_CURVE][i] = near + forecast->doubt[i];
    }
    forecast->mode_count = TL_CURVE + 1;
    forecast->flight = 0;
}

void tl_forecast_rate(const tl_timing *timing, const tl_past *past, int field, tl_forecast *forecast)
{
    extrapolate(timing, past, field, forecast);
    if (field != TL_SLOT_VELOCITY)
        return;
    uint64_t level = 0, falling = 0;
    for (int i = 0; i < 3; i++) {
        forecast->changes[TL_NEAR_FALL][i] = timing->gain[i];
        level += tl_magnitude(forecast->changes[TL_NEAR][i]);
        falling += tl_magnitude(forecast->changes[TL_NEAR][i] - timing->gain[i]);
    }
    forecast->mode_count = TL_NEAR_FALL + 1;
    forecast->flight = (falling < level) + (falling < level / 32);
}

void tl_timing_brake(tl_timing *timing, int64_t braking)
{
    int64_t shortfall = braking * (TL_FINE / 4), ticks = timing->age + timing->span[1];
    timing->braking = shortfall * timing->age / ticks;
    for (int i = 0; i < 2; i++)
        timing->lag[i] = shortfall * timing->span[i] / ticks;
}

/* 0 if it is too long to square. */
static int64_t length_of(const int64_t vector[3])
{
    if ((tl_magnitude(vector[0]) | tl_magnitude(vector[1]) | tl_magnitude(vector[2])) >> 25)
        return 0;
    return tl_square_root(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

int64_t tl_braking_of(const tl_timing *timing, const tl_past *past, const int64_t position[3])
{
    tl_forecast forecast;
    extrapolate(timing, past, TL_SLOT_POSITION, &forecast);
    int64_t change[3];
    uint64_t surprise = 0;
    for (int i = 0; i < 3; i++) {
        change[i] = tl_times(tl_minus(position[i], past->values[0][TL_SLOT_POSITION + i]), 1 << 16, 8);
        surprise += tl_magnitude(change[i] - forecast.changes[TL_CURVE][i]);
        if (timing->fall[0][i] && tl_magnitude(change[i]) > tl_magnitude(timing->fall[0][i]) / 8)
            return 0;
    }
    int64_t length = length_of(change), shortfall = length_of(forecast.changes[TL_FAR]) - length;
    if (past->count < TL_REFERENCES || shortfall <= 0 || length < shortfall / 2 + TL_FINE ||
        surprise > (uint64_t)shortfall / 4 + 4 * TL_FINE)
        return 0;
    shortfall = (shortfall + TL_FINE / 8) / (TL_FINE / 4);
    return shortfall < TL_MAX_BRAKING ? shortfall : 0;
}

/* Shortens a line by what friction takes, as far as a standstill. */
static void slide(const tl_timing *timing, const int64_t line[3], int64_t lag, int64_t change[3])
{
    int64_t length = length_of(line), speed = length - lag, share = 0;
    if (length > 0 && speed > 0) {
        int64_t distance =
            speed >= 2 * timing->braking ? speed - timing->braking : speed * speed / (4 * timing->braking);
        share = (distance << 24) / length;
    }
    for (int i = 0; i < 3; i++)
        change[i] = tl_times(line[i], share, 24);
}

static uint64_t sum_of(const int64_t vector[3])
{
    return tl_magnitude(vector[0]) + tl_magnitude(vector[1]) + tl_magnitude(vector[2]);
}

void tl_forecast_position(const tl_timing *timing, const tl_past *past, tl_forecast *forecast)
{
    extrapolate(timing, past, TL_SLOT_POSITION, forecast);
    int64_t(*changes)[4] = forecast->changes, doubt[3], fall_doubt[3], slide_doubt[3];
    for (int i = 0; i < 3; i++) {
        changes[TL_NEAR_FALL][i] = changes[TL_NEAR][i] + timing->fall[0][i];
        changes[TL_FAR_FALL][i] = changes[TL_FAR][i] + timing->fall[past->count > 2][i];
        doubt[i] = forecast->doubt[i];
        fall_doubt[i] = doubt[i] - timing->fall[0][i];
        forecast->flight |= tl_magnitude(changes[TL_NEAR][i]) > tl_magnitude(timing->fall[0][i]) / 8 &&
                            tl_magnitude(timing->fall[0][i]) >= TL_FINE;
    }
    forecast->mode_count = timing->braking ? TL_FAR_SLIDE + 1 : TL_FAR_FALL + 1;
    if (timing->braking) {
        slide(timing, changes[TL_NEAR], timing->lag[0], changes[TL_NEAR_SLIDE]);
        slide(timing, changes[TL_FAR], timing->lag[past->count > 2], changes[TL_FAR_SLIDE]);
        for (int i = 0; i < 3; i++)
            slide_doubt[i] = tl_times(changes[TL_NEAR_SLIDE][i] - changes[TL_FAR_SLIDE][i], timing->bend, 16);
    }
    if (sum_of(fall_doubt) < sum_of(doubt)) {
        forecast->flight = 2;
        memcpy(forecast->doubt, fall_doubt, sizeof fall_doubt);
    } else if (timing->braking && !forecast->flight && sum_of(slide_doubt) < sum_of(doubt) + 2 * TL_FINE) {
        forecast->flight = 3;
        memcpy(forecast->doubt, slide_doubt, sizeof slide_doubt);
    }
}

void tl_forecast_position_from(const tl_timing *timing, const tl_past *past, const int64_t velocity[3],
                               tl_forecast *forecast)
{
    const int64_t *newest = past->values[0], *second = past->values[1];
    for (int i = 0; i < 3; i++) {
        int64_t mean, sag;
        tl_mean_rate(timing, past, TL_SLOT_VELOCITY + i, velocity[i], &mean, &sag);
        int64_t trapezoid = tl_times(mean, timing->travel[0], 24);
        forecast->drift[i] = tl_times(sag, timing->travel[0], 24);

        /* The velocity is that of the center of mass, and leaves out the pushes that part overlapping bodies. */
        int64_t moved = tl_times(tl_minus(newest[TL_SLOT_POSITION + i], second[TL_SLOT_POSITION + i]), 1 << 16, 8);
        int64_t explained =
            tl_times(tl_plus(newest[TL_SLOT_VELOCITY + i], second[TL_SLOT_VELOCITY + i]), timing->travel[1], 16);
        forecast->doubt[i] = past->count > 1 ? tl_times(moved - explained, timing->reach[0], 16) : 0;

        forecast->changes[TL_STILL][i] = 0;
        forecast->changes[TL_INTEGRAL][i] = trapezoid + forecast->drift[i];
        forecast->changes[TL_TRAPEZOID][i] = trapezoid;
        forecast->changes[TL_OFFSET][i] = trapezoid + forecast->drift[i] + forecast->doubt[i];
    }
    forecast->mode_count = TL_OFFSET + 1;
    forecast->flight = 0;
}
