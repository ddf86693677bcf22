/* Which blocks a client wants, and how much. */
#include <math.h>
#include <string.h>

#include "feed_state.h"

enum { FRAMES_A_REVIEW = 8, DATAGRAMS_ALWAYS_ALLOWED = 4 };

/* A block enters early, so that it has arrived by the time that it is within the radius, and it leaves later still. */
static const double entering_radius = 1.1, leaving_radius = 1.25, lead_seconds = 0.5;

static const double least_weight = 1.0 / 32; /* So that none starves. */
static const double fast = 30;               /* m/s. It doubles a weight. */

void tl_feed_set_interest(tl_feed *feed, const Tl__Interest *interest)
{
    feed->radius = interest->radius;
    feed->follows = interest->follow;
    feed->has_center = interest->n_center > 0 || interest->radius > 0;
    feed->focus_count = feed->has_center;
    feed->foci_are_old = true;
    for (size_t axis = 0; axis < 3; axis++)
        feed->foci[0][axis] = interest->n_center ? interest->center[axis] : 0;
    feed->next_review = 0;

    double datagram = TL_MAX_DATAGRAM * feed->options.snapshot_rate;
    double asked = fmin(interest->budget > 0 ? interest->budget : INFINITY,
                        feed->options.budget > 0 ? feed->options.budget : INFINITY);
    feed->is_limited = isfinite(asked);
    /* The rest is for the transport's own pings and confirmations. */
    tl_budget_set(&feed->budget, fmin(0.99 * asked - 50, TL_FEED_PARTS * datagram),
                  DATAGRAMS_ALWAYS_ALLOWED * datagram);
}

void tl_feed_set_groups(tl_feed *feed, uint32_t groups)
{
    feed->groups = groups;
    feed->next_review = 0;
}

/* A client that names no place has its own bodies first, whether or not it follows them. */
void tl_feed_note_own_body(tl_feed *feed, const double position[3])
{
    if (feed->has_center && !feed->follows)
        return;
    if (feed->foci_are_old)
        feed->focus_count = 0;
    feed->foci_are_old = false;
    if (feed->focus_count < TL_MAX_FOCI)
        memcpy(feed->foci[feed->focus_count++], position, sizeof feed->foci[0]);
}

static double squared_distance(const tl_feed *feed, const tl_outline *outline)
{
    double least = feed->focus_count ? INFINITY : 0;
    for (size_t i = 0; i < feed->focus_count; i++) {
        double squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            double below = outline->low[axis] - feed->foci[i][axis], above = feed->foci[i][axis] - outline->high[axis];
            double outside = below > above ? below : above;
            squared += outside > 0 ? outside * outside : 0;
        }
        least = squared < least ? squared : least;
    }
    return least;
}

double tl_squared_distance_to_member(const tl_feed *feed, uint32_t member)
{
    const tl_slot *state = tl_member_state(feed->frames, member);
    tl_outline point = {0};
    for (int axis = 0; axis < 3; axis++)
        point.low[axis] = point.high[axis] =
            (double)state->values[TL_SLOT_POSITION + axis] * feed->frames->precision.position_step;
    return squared_distance(feed, &point);
}

double tl_review_block(tl_feed *feed, uint32_t block)
{
    const tl_outline *outline = &feed->frames->outlines[block];
    bool was_wanted = tl_set_has(&feed->wanted, block);
    double squared = squared_distance(feed, outline);
    double range = feed->radius * (was_wanted ? leaving_radius : entering_radius) + lead_seconds * outline->speed;
    bool near = feed->radius == 0 || (outline->occupied && squared <= range * range);
    bool wanted = near && feed->groups >> outline->class.group & 1;
    if (wanted) {
        feed->views[block].outlying = feed->radius > 0 && squared > feed->radius * feed->radius;
        double nearness = feed->scale * feed->scale / (feed->scale * feed->scale + squared + 1e-9);
        feed->views[block].weight =
            (float)((least_weight + nearness) * (1 + (outline->speed < fast ? outline->speed / fast : 1)));
    }
    if (wanted != was_wanted)
        (wanted ? tl_view_want : tl_view_drop)(feed, block);
    return squared;
}

/* What counts as near depends on the crowd, so the scale is the spread of the nearest block that moves. */
void tl_review_interest(tl_feed *feed)
{
    const tl_frames *frames = feed->frames;
    feed->foci_are_old = true;
    bool is_selective = feed->radius > 0 || feed->lagged;
    if (frames->count < feed->next_review || (feed->next_review > 0 && !is_selective))
        return;
    feed->next_review = frames->count + FRAMES_A_REVIEW;
    double least = INFINITY, scale = 1;
    for (uint32_t block = 0; block < frames->block_count; block++) {
        const tl_outline *outline = &frames->outlines[block];
        double remoteness = tl_review_block(feed, block) + (double)outline->spread * outline->spread / 16;
        if (remoteness < least && outline->tick == frames->tick && outline->spread > 0) {
            least = remoteness;
            scale = outline->spread;
        }
    }
    feed->scale = scale;
}
