#include "track.h"

#include <stdlib.h>

#include "pose.h"

enum { FIRST_CAPACITY = 4, MAX_CAPACITY = 256 };

static const double max_lag_seconds = 2;
static const double slew = 0.1; /* The share by which a body's time may run fast or slow. */

/* What a body can plausibly do between two samples, beyond what its velocities say. */
static const double slack = 0.25, acceleration = 200, unknown_speed = 50; /* m, m/s^2, m/s */

/* True at all the ticks of a span, so that a body that wakes does not creep over from where it fell asleep. */
typedef struct sample {
    uint64_t from, until;
    tl_kinematics state;
    bool jumps; /* To the next. */
} sample;

/* The samples before the body's present state, oldest first, in a ring. */
typedef struct tl_track {
    double view;
    double wanted_lag;             /* Behind the mirror's view, in ticks. */
    double speed;                  /* On the way to the present state, in m/s. */
    size_t first, count, capacity; /* The last is a power of two. */
    sample samples[];
} tl_track;

static size_t place_of(const tl_track *track, size_t index)
{
    return (track->first + index) & (track->capacity - 1);
}

static const sample *sample_at(const tl_track *track, size_t index)
{
    return &track->samples[place_of(track, index)];
}

static tl_track *with_capacity(tl_track *old, size_t capacity)
{
    tl_track *track = tl_allocate(1, sizeof *track + capacity * sizeof(sample));
    if (old)
        *track = *old;
    track->first = 0;
    track->capacity = capacity;
    for (size_t i = 0; old && i < old->count; i++)
        track->samples[i] = *sample_at(old, i);
    free(old);
    return track;
}

static tl_track *make_room(tl_track *track)
{
    while (track->count == MAX_CAPACITY || (track->count > 1 && (double)sample_at(track, 1)->from <= track->view)) {
        track->first = place_of(track, 1);
        track->count--;
    }
    return track->count < track->capacity ? track : with_capacity(track, 2 * track->capacity);
}

static bool are_equal(const double *a, const double *b, int count)
{
    bool equal = true;
    for (int i = 0; i < count; i++)
        equal &= a[i] == b[i];
    return equal;
}

static bool is_same_state(const tl_kinematics *a, const tl_kinematics *b)
{
    return are_equal(a->position, b->position, 3) && are_equal(a->rotation, b->rotation, 4) &&
           are_equal(a->velocity, b->velocity, 3) && are_equal(a->angular_velocity, b->angular_velocity, 3) &&
           a->asleep == b->asleep && a->frozen == b->frozen;
}

static bool is_teleport(const tl_mirror *mirror, const tl_track *track, const tl_kinematics *a, const tl_kinematics *b,
                        double seconds)
{
    double speed =
        mirror->precision.velocity_step > 0 ? fmax(tl_norm(a->velocity), tl_norm(b->velocity)) : unknown_speed;
    double reach = 2 * fmax(speed, track->speed) * seconds + acceleration * seconds * seconds / 2;
    return tl_separation(a->position, b->position) > reach + slack + 2 * mirror->precision.position_step;
}

void tl_track_note(const tl_mirror *mirror, tl_mirror_body *body, const tl_kinematics *before, uint64_t until,
                   uint64_t tick)
{
    if (tick <= body->since || is_same_state(before, &body->state))
        return;
    until = until < body->since ? body->since : until < tick ? until : tick - 1;
    if (!body->track) {
        body->track = with_capacity(NULL, FIRST_CAPACITY);
        body->track->view = fmin(mirror->view, (double)until);
    }
    tl_track *track = body->track = make_room(body->track);
    double seconds = (double)(tick - until) / mirror->rate;
    bool jumps = is_teleport(mirror, track, before, &body->state, seconds);
    /* Two jumps in a row are a body that moves faster than it says. */
    track->speed = track->count > 0 && jumps && !sample_at(track, track->count - 1)->jumps
                       ? track->speed
                       : tl_separation(before->position, body->state.position) / seconds;
    track->samples[place_of(track, track->count++)] = (sample){body->since, until, *before, jumps};
    body->since = tick;
}

/* It rises at once to cover a wait for news, and takes some seconds to fall. */
static double next_wanted_lag(double wanted, double wait, double ticks, double rate)
{
    wanted -= ticks * (0.02 + wanted / (10 * rate));
    return fmin(fmax(wanted, wait > 0 ? 1.2 * wait + 1 : 0), max_lag_seconds * rate);
}

void tl_track_advance(const tl_mirror *mirror, tl_mirror_body *body, double ticks)
{
    tl_track *track = body->track;
    double newest = (double)tl_mirror_true_at(mirror, body);
    track->wanted_lag = next_wanted_lag(track->wanted_lag, mirror->view - newest, ticks, mirror->rate);
    double target = mirror->view - track->wanted_lag, error = target - (track->view + ticks);
    bool rests = body->state.asleep && track->view >= (double)body->since;
    double view = rests || error > max_lag_seconds * mirror->rate
                      ? target
                      : track->view + ticks + fmax(-slew * ticks, fmin(error, slew * ticks));
    track->view = fmax(track->view, fmin(view, fmin(newest, mirror->view)));
}

double tl_track_read(const tl_mirror *mirror, const tl_mirror_body *body, tl_kinematics *state)
{
    const tl_track *track = body->track;
    *state = body->state;
    if (!track)
        return fmin(fmax(mirror->view, (double)body->since), (double)tl_mirror_true_at(mirror, body));
    const tl_kinematics *next = &body->state;
    double next_from = (double)body->since;
    for (size_t i = track->count; i > 0 && track->view < next_from; i--) {
        const sample *past = sample_at(track, i - 1);
        double until = (double)past->until;
        *state = track->view > until && !past->jumps
                     ? tl_blend(&past->state, next, (track->view - until) / (next_from - until))
                     : past->state;
        next = &past->state;
        next_from = (double)past->from;
    }
    return fmax(track->view, next_from);
}
