/* The recent past of one mirrored body, and the tick at which it is drawn. */
#ifndef TL_CLIENT_TRACK_H
#define TL_CLIENT_TRACK_H

#include "mirror.h"

/* The body has a state from the version of `tick`. The one `before` was last known to be true at `until`. */
void tl_track_note(const tl_mirror *mirror, tl_mirror_body *body, const tl_kinematics *before, uint64_t until,
                   uint64_t tick);

/* The mirror's view has moved on by `ticks`. A body that lags follows with a delay of its own. */
void tl_track_advance(const tl_mirror *mirror, tl_mirror_body *body, double ticks);

/* Returns the tick that the state belongs to. */
double tl_track_read(const tl_mirror *mirror, const tl_mirror_body *body, tl_kinematics *state);

#endif
