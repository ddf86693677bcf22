#include "playback.h"

#include <math.h>

#include "track.h"

enum { OUTLIERS = 2 }; /* Of a full ring of waits, so many are not covered. */

static const double margin_seconds = 0.004, max_delay_seconds = 1;
static const double skip_seconds = 0.5; /* A view this far behind, as after an outage, does not catch up but skips. */

static double long_wait(const tl_playback *playback)
{
    size_t count = playback->wait_count < TL_PLAYBACK_WAITS ? (size_t)playback->wait_count : TL_PLAYBACK_WAITS;
    float longest[OUTLIERS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        float wait = playback->waits[i];
        for (size_t rank = 0; rank <= OUTLIERS; rank++) {
            float shorter = fminf(wait, longest[rank]);
            longest[rank] = fmaxf(wait, longest[rank]);
            wait = shorter;
        }
    }
    /* Until there is more to go by, it allows for one lost snapshot. */
    return count < TL_PLAYBACK_WAITS / 4 ? fmax(longest[0], 2 * playback->interval)
                                         : longest[OUTLIERS * count / TL_PLAYBACK_WAITS];
}

void tl_playback_note(tl_playback *playback, const tl_clock *clock, uint64_t tick, double now)
{
    if (playback->last_tick)
        playback->waits[playback->wait_count++ % TL_PLAYBACK_WAITS] =
            (float)(tl_clock_arriving(clock, now) - (double)playback->last_tick);
    playback->last_tick = tick;
    playback->delay = fmin(fmax(long_wait(playback), playback->interval) + margin_seconds * clock->rate,
                           playback->interval + max_delay_seconds * clock->rate);
}

void tl_playback_advance(tl_playback *playback, const tl_clock *clock, tl_mirror *mirror, double now)
{
    double target = tl_clock_arriving(clock, now) - playback->delay;
    double view = tl_clock_follow(clock, mirror->view, target, now - playback->time);
    if (!playback->started || target - view > skip_seconds * clock->rate)
        view = target;
    view = fmax(mirror->view, fmin(view, (double)mirror->tick));
    double ticks = view - mirror->view;
    mirror->view = view;
    playback->started = true;
    playback->time = now;
    for (size_t i = 0; i < mirror->roster.count; i++) {
        tl_mirror_body *body = mirror->roster.items[i];
        if (body->track)
            tl_track_advance(mirror, body, ticks);
    }
}
