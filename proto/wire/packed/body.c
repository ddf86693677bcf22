#include "body.h"

#include <math.h>

/* Each sorts the bit lengths 0 to 64 into that many classes. */
static const uint8_t EIGHT[] = {0, 1, 2, 3, 4, 5, 6, 6, [8 ... 64] = 7};
static const uint8_t SIX[] = {0, 1, 2, 3, 3, 4, 4, [7 ... 64] = 5};
static const uint8_t FIVE[] = {0, 1, 1, 2, 2, 3, 3, [7 ... 64] = 4};
static const uint8_t FOUR[] = {0, 1, 1, 2, 2, 2, [6 ... 64] = 3};

/* The bit length of a length in whole steps. */
static int size_of(uint64_t fine)
{
    return 63 ^ __builtin_clzll((fine + TL_FINE / 2) >> (TL_FINE_BITS - 1) | 1);
}

static int size_of_largest(const int64_t *vector, int count)
{
    uint64_t bits = 0;
    for (int i = 0; i < count; i++)
        bits |= tl_magnitude(vector[i]) + TL_FINE / 2;
    return tl_bit_length(bits >> TL_FINE_BITS);
}

static bool is_integrated(tl_track track)
{
    return track >= TL_TRACK_POSITION_FROM_VELOCITY;
}

/* The track that tells most about this one. The first of a body has only the body before. */
static tl_track forerunner(tl_track track)
{
    static const tl_track tracks[TL_TRACKS] = {TL_TRACK_POSITION, TL_TRACK_POSITION, TL_TRACK_VELOCITY,
                                               TL_TRACK_VELOCITY, TL_TRACK_VELOCITY, TL_TRACK_SPIN};
    return tracks[track];
}

/* Any mode would decode. A residual takes about its logarithm in bits, so the best has the least product of misses for
 * its probability. */
static inline int choose_mode(const uint16_t *starts, const tl_forecast *forecast, const int64_t *change, int axes)
{
    int best = 0;
    float least = INFINITY;
    for (int mode = 0; mode < forecast->mode_count; mode++) {
        float misses = 1;
        for (int i = 0; i < axes; i++)
            misses *= fabsf((float)(change[i] - forecast->changes[mode][i])) + 0.7f * TL_FINE;
        float cost = misses / (float)(starts[mode + 1] - starts[mode]);
        best = cost < least ? mode : best;
        least = cost < least ? cost : least;
    }
    return best;
}

static inline bool is_close(const int64_t *change, const int64_t *expected)
{
    return (tl_magnitude(change[0] - expected[0]) | tl_magnitude(change[1] - expected[1]) |
            tl_magnitude(change[2] - expected[2])) < 2 * TL_FINE;
}

/* `change` is the true one, when writing. */
static inline int code_mode(tl_body_coder *bodies, tl_track track, const tl_past *past, const tl_forecast *forecast,
                            const int64_t *change, int axes)
{
    int doubt = past->count < TL_REFERENCES ? 5 + past->count : SIX[size_of_largest(forecast->doubt, axes)];
    int speed = FOUR[size_of_largest(forecast->changes[TL_NEAR], axes)];
    int context = tl_context_MODE(track, forecast->flight, doubt, speed, bodies->modes[forerunner(track)]);
    tl_coder *coder = &bodies->coder;
    int mode = TL_INTEGRAL;
    if (!coder->reading && !(is_integrated(track) && is_close(change, forecast->changes[mode])))
        mode = choose_mode(tl_coder_row(coder, context, 0), forecast, change, axes);
    return bodies->modes[track] = tl_code_choice(coder, context, forecast->mode_count, mode);
}

/* The three values of a field, as they are expected. */
typedef struct guess {
    const int64_t *base;   /* Steps, */
    const int64_t *offset; /* and 256ths to add. */
    const int64_t *way;    /* The likely direction of a miss. */
    const int64_t *doubt;
} guess;

/* Returns how far `*value` is from its prediction, in steps along `way`. */
static inline int64_t code_value(tl_coder *coder, int context, int64_t base, int64_t offset, int64_t way,
                                 int64_t *value)
{
    int64_t sign = way >> 63 | 1;
    int64_t ahead = sign * offset + TL_FINE / 2;
    int64_t expected = tl_plus(base, sign * (ahead >> TL_FINE_BITS));
    static const uint8_t leans[TL_FINE] = {[0 ... TL_FINE / 3 - 1] = 2, [2 * TL_FINE / 3 ... TL_FINE - 1] = 1};
    int lean = leans[ahead & (TL_FINE - 1)];
    int64_t residual = tl_code_number(coder, context, lean, tl_times(tl_minus(*value, expected), sign, 0));
    *value = tl_plus(expected, tl_times(residual, sign, 0));
    return residual;
}

/* The axis that moves most leads. How far it is off tells how far the others may be. */
static inline void code_values(tl_body_coder *bodies, tl_track track, const guess *expected, int64_t values[3])
{
    const int64_t *way = expected->way;
    uint64_t lengths[3] = {tl_magnitude(way[0]), tl_magnitude(way[1]), tl_magnitude(way[2])};
    static const uint8_t orders[8][3] = {{0, 1, 2}, {1, 0, 2}, {0}, {1, 2, 0}, {0, 2, 1}, {0}, {2, 0, 1}, {2, 1, 0}};
    const uint8_t *order =
        orders[(lengths[1] > lengths[0]) + 2 * (lengths[2] > lengths[0]) + 4 * (lengths[2] > lengths[1])];

    int mode = bodies->modes[track], lead = order[0];
    int warning = SIX[bodies->surprises[forerunner(track)]];
    int context = tl_context_LEADER(track, mode, SIX[size_of(tl_magnitude(expected->doubt[lead]))], warning,
                                    SIX[size_of(lengths[lead])]);
    int64_t miss =
        code_value(&bodies->coder, context, expected->base[lead], expected->offset[lead], way[lead], &values[lead]);
    uint64_t misses = tl_magnitude(miss);

    /* How much rounding each mode carries over from the references. */
    static const uint8_t noises[TL_MAX_MODES] = {0, 1, 2, 3, 1, 2, 1, 2};
    for (int rank = 1; rank < 3; rank++) {
        int i = order[rank];
        int speed = FIVE[size_of(lengths[i])];
        speed += (5 - speed) * ((lengths[i] == lengths[order[rank - 1]]) & (lengths[i] != 0));
        context = tl_context_FOLLOWER(2 * (int)track + rank - 1, EIGHT[tl_bit_length(misses)], speed,
                                      tl_least(SIX[size_of(tl_magnitude(expected->doubt[i]))], 4), noises[mode]);
        int64_t offset = expected->offset[i];
        /* A body that lies on a face has components that are equal but for their signs. */
        if (track == TL_TRACK_ROTATION && speed == 5) {
            int twin = order[rank - 1];
            int64_t off = tl_times(values[twin], 1 << 16, 8) - expected->offset[twin];
            offset = expected->offset[i] + ((way[i] ^ way[twin]) < 0 ? -off : off);
        }
        misses |= tl_magnitude(code_value(&bodies->coder, context, expected->base[i], offset, way[i], &values[i]));
    }
    bodies->surprises[track] = tl_bit_length(misses);
}

static void code_vector(tl_body_coder *bodies, tl_track track, const tl_past *past, const tl_forecast *forecast,
                        int field, int64_t *values)
{
    const int64_t *base = &past->values[0][field];
    int64_t change[3];
    for (int i = 0; i < 3; i++)
        change[i] = tl_times(tl_minus(values[field + i], base[i]), 1 << 16, 8);
    int mode = code_mode(bodies, track, past, forecast, change, 3);
    const int64_t *way = is_integrated(track) ? forecast->drift : forecast->changes[mode == TL_STILL ? TL_NEAR : mode];
    code_values(bodies, track, &(guess){base, forecast->changes[mode], way, forecast->doubt}, &values[field]);
}

/* Which component is left out, as its rank by size in the prediction. */
static int code_omitted(tl_body_coder *bodies, tl_track track, const int64_t expected[4], int before, int omitted)
{
    /* The index in the low bits breaks ties. */
    uint64_t keys[4];
    int ranks[4], order[4];
    for (int i = 0; i < 4; i++)
        keys[i] = tl_magnitude(expected[i]) << 2 | (3U - i);
    for (int i = 0; i < 4; i++) {
        ranks[i] = (keys[0] > keys[i]) + (keys[1] > keys[i]) + (keys[2] > keys[i]) + (keys[3] > keys[i]);
        order[ranks[i]] = i;
    }
    int margin = EIGHT[size_of((keys[order[0]] >> 2) - (keys[order[1]] >> 2))];
    int context = tl_context_OMITTED(is_integrated(track), margin, order[0] == before,
                                     FOUR[bodies->surprises[forerunner(track)]], 0);
    return order[tl_code_choice(&bodies->coder, context, 4, ranks[omitted])];
}

static void find_turn(const tl_timing *timing, const tl_attitude *start, const int64_t *values, int64_t change[4])
{
    tl_attitude end = tl_attitude_of(timing, values);
    int64_t alignment = 0;
    for (int i = 0; i < 4; i++)
        alignment += start->parts[i] * end.parts[i];
    for (int i = 0; i < 4; i++)
        change[i] = tl_attitude_fine(timing, (alignment < 0 ? -end.parts[i] : end.parts[i]) - start->parts[i]);
}

static void code_rotation(tl_body_coder *bodies, tl_track track, const tl_past *past, const tl_attitude *start,
                          const tl_forecast *forecast, int64_t *values)
{
    int64_t change[4] = {0}, expected[4];
    if (!bodies->coder.reading)
        find_turn(&bodies->timing, start, values, change);
    int mode = code_mode(bodies, track, past, forecast, change, 4);
    for (int i = 0; i < 4; i++)
        expected[i] = tl_attitude_fine(&bodies->timing, start->parts[i]) + forecast->changes[mode][i];
    int omitted = code_omitted(bodies, track, expected, (int)(past->values[0][TL_SLOT_FLAGS] & TL_FLAG_OMITTED),
                               (int)(values[TL_SLOT_FLAGS] & TL_FLAG_OMITTED));
    values[TL_SLOT_FLAGS] = (values[TL_SLOT_FLAGS] & ~(int64_t)TL_FLAG_OMITTED) | omitted;

    static const int64_t zero[3];
    const int64_t *motion =
        is_integrated(track) ? forecast->drift : forecast->changes[mode == TL_STILL ? TL_NEAR : mode];
    int64_t sign = expected[omitted] >> 63 | 1, offset[3], way[3], doubt[3];
    for (int i = 0; i < 3; i++) {
        int part = i + (i >= omitted);
        offset[i] = sign * expected[part];
        way[i] = sign * motion[part];
        doubt[i] = forecast->doubt[part];
    }
    code_values(bodies, track, &(guess){zero, offset, way, doubt}, &values[TL_SLOT_ROTATION]);
}

void tl_code_motion(tl_body_coder *bodies, const tl_past *past, tl_slot *slot)
{
    const tl_timing *timing = &bodies->timing;
    int64_t *values = slot->values;
    tl_attitude start = tl_attitude_of(timing, past->values[0]);
    tl_forecast forecast;
    if (!bodies->has_velocities) {
        tl_forecast_position(timing, past, &forecast);
        code_vector(bodies, TL_TRACK_POSITION, past, &forecast, TL_SLOT_POSITION, values);
        tl_forecast_rotation(timing, past, &start, &forecast);
        /* A rotation has no flight. That part of its context tells whether the body has been knocked off its path. */
        forecast.flight = (bodies->surprises[TL_TRACK_POSITION] > 1) + (bodies->surprises[TL_TRACK_POSITION] > 3);
        code_rotation(bodies, TL_TRACK_ROTATION, past, &start, &forecast, values);
        return;
    }
    tl_forecast_rate(timing, past, TL_SLOT_VELOCITY, &forecast);
    code_vector(bodies, TL_TRACK_VELOCITY, past, &forecast, TL_SLOT_VELOCITY, values);
    tl_forecast_rate(timing, past, TL_SLOT_ANGULAR_VELOCITY, &forecast);
    code_vector(bodies, TL_TRACK_SPIN, past, &forecast, TL_SLOT_ANGULAR_VELOCITY, values);
    tl_forecast_position_from(timing, past, &values[TL_SLOT_VELOCITY], &forecast);
    code_vector(bodies, TL_TRACK_POSITION_FROM_VELOCITY, past, &forecast, TL_SLOT_POSITION, values);
    tl_forecast_rotation_from(timing, past, &start, &values[TL_SLOT_ANGULAR_VELOCITY], &forecast);
    code_rotation(bodies, TL_TRACK_ROTATION_FROM_SPIN, past, &start, &forecast, values);
}

void tl_code_newcomer(tl_body_coder *bodies, const tl_slot *neighbor, tl_slot *slot)
{
    /* Id, flags, each axis of the position, and the first and the other axes of the rest. */
    static const uint8_t groups[TL_SLOT_VALUES] = {0, 1, 2, 3, 4, 5, 6, 6, 7, 8, 8, 9, 10, 10};
    int size = 0;
    for (int i = 0; i < TL_SLOT_VALUES; i++) {
        int group = i >= TL_SLOT_VELOCITY && !bodies->has_velocities ? 11 : groups[i];
        int64_t difference = tl_code_number(&bodies->coder, tl_context_FRESH(group, size, 0, 0, 0), 0,
                                            tl_minus(slot->values[i], neighbor->values[i]));
        slot->values[i] = tl_plus(neighbor->values[i], difference);
        size = tl_least((tl_bit_length(tl_magnitude(difference)) + 1) / 2, 7);
    }
}
