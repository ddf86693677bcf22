/* Guesses at how a body has moved since its newest reference. Lengths are in 256ths of the field's step. */
#ifndef TL_WIRE_PACKED_PREDICT_H
#define TL_WIRE_PACKED_PREDICT_H

#include "integers.h"
#include "wire/packed.h"

enum { TL_FINE_BITS = 8, TL_FINE = 1 << TL_FINE_BITS, TL_MAX_MODES = 8 };

/* What follows from the ticks of a slice's references, and so holds for all of its bodies. */
typedef struct tl_timing {
    int64_t age;        /* Ticks since the newest reference. */
    int64_t reach[2];   /* Scales a change since the second or third reference to that age. 2^-16. */
    int64_t bend;       /* Scales the difference of those two to the rest of a parabola. 2^-16. */
    int64_t sag;        /* Scales a rate's departure from its trend to what the trapezoid rule misses. 2^-16. */
    int64_t fall[2][3]; /* What gravity adds to either line. */
    int64_t span[2];    /* Ticks from the second or third reference to the newest. */
    int64_t braking;    /* The distance that friction takes off a slide in the age. */
    int64_t lag[2];     /* By how much either line overstates the present speed of a slide, times the age. */
    int64_t gain[3];    /* What gravity adds to the velocity. */
    int64_t travel[2];  /* Half of how far a velocity step goes in the age, and between the newest two. 2^-24. */
    int64_t turn;       /* A quarter of how far an angular velocity step turns in the age. 2^-40 rad. */
    int rotation_shift; /* From rotation steps to a quaternion's units. */
    int64_t norm;       /* The squared length of a unit quaternion. */
    int64_t inverse_norm;
} tl_timing;

/* `gaps` are the ticks from each reference to the next newer version, and 0 where there is none. */
tl_timing tl_timing_for(const tl_packing *packing, const uint64_t gaps[TL_REFERENCES]);

/* Bodies of one material slide to rest at one rate, whatever they weigh. The encoder measures it for each block, as the
 * quarter steps by which a slide falls short of the far line. */
enum { TL_MAX_BRAKING = 1 << 16 };
void tl_timing_brake(tl_timing *timing, int64_t braking);

/* The references that hold one body, newest first. The last one that does stands in for those that do not. */
typedef struct tl_past {
    const int64_t *values[TL_REFERENCES];
    int count;
} tl_past;

/* Rotations use all four components, and other fields three. */
typedef struct tl_forecast {
    int mode_count;
    int64_t changes[TL_MAX_MODES][4]; /* For each mode. */
    int64_t doubt[4];                 /* How far the references are from a line. */
    int64_t drift[4];                 /* With velocities: the way in which the integral is likely to be off. */
    int flight;                       /* 0 if level, 1 if rising or sinking, 2 if falling freely, 3 if sliding. */
} tl_forecast;

/* The modes of fields that are predicted from their own past. */
enum { TL_STILL, TL_NEAR, TL_FAR, TL_CURVE, TL_NEAR_FALL, TL_FAR_FALL, TL_NEAR_SLIDE, TL_FAR_SLIDE };

/* The modes, besides TL_STILL, of those that are predicted from their rates. */
enum { TL_INTEGRAL = 1, TL_TRAPEZOID, TL_OFFSET };

/* What a body that is now at `position` tells of the braking, or 0 if it does not seem to slide. */
int64_t tl_braking_of(const tl_timing *timing, const tl_past *past, const int64_t position[3]);

/* Of the velocity or the angular velocity, which starts at value `field`. */
void tl_forecast_rate(const tl_timing *timing, const tl_past *past, int field, tl_forecast *forecast);
void tl_forecast_position(const tl_timing *timing, const tl_past *past, tl_forecast *forecast);
void tl_forecast_position_from(const tl_timing *timing, const tl_past *past, const int64_t velocity[3],
                               tl_forecast *forecast);

/* All four components of a slot's rotation. */
typedef struct tl_attitude {
    int64_t parts[4];
} tl_attitude;

tl_attitude tl_attitude_of(const tl_timing *timing, const int64_t values[TL_SLOT_VALUES]);

/* From a quaternion's units to 256ths of a rotation step. */
static inline int64_t tl_attitude_fine(const tl_timing *timing, int64_t part)
{
    return tl_times(part, 1 << 16, 8 + timing->rotation_shift);
}

/* `start` is the newest reference's. */
void tl_forecast_rotation(const tl_timing *timing, const tl_past *past, const tl_attitude *start,
                          tl_forecast *forecast);
void tl_forecast_rotation_from(const tl_timing *timing, const tl_past *past, const tl_attitude *start,
                               const int64_t spin[3], tl_forecast *forecast);

/* Twice the mean of a rate over the age, in 256ths of its step, and what to add if it changed along a parabola. */
static inline void tl_mean_rate(const tl_timing *timing, const tl_past *past, int index, int64_t now, int64_t *mean,
                                int64_t *sag)
{
    int64_t before = past->values[0][index];
    int64_t trend = tl_times(tl_minus(before, past->values[1][index]), timing->reach[0], 8);
    *mean = tl_times(tl_plus(before, now), 1 << 16, 8);
    *sag = tl_times(trend - tl_times(tl_minus(now, before), 1 << 16, 8), timing->sag, 16);
}

#endif
