/* Codes one body, in either direction. */
#ifndef TL_WIRE_PACKED_BODY_H
#define TL_WIRE_PACKED_BODY_H

#include "coder.h"
#include "predict.h"

/* A field, and what it is predicted from. */
typedef enum tl_track {
    TL_TRACK_POSITION,
    TL_TRACK_ROTATION,
    TL_TRACK_VELOCITY,
    TL_TRACK_SPIN,
    TL_TRACK_POSITION_FROM_VELOCITY,
    TL_TRACK_ROTATION_FROM_SPIN,
    TL_TRACKS,
} tl_track;

/* All that carries over from one body of a slice to the next. */
typedef struct tl_body_coder {
    tl_coder coder;
    tl_timing timing;
    bool has_velocities;
    int modes[TL_TRACKS];     /* The last of each track. */
    int surprises[TL_TRACKS]; /* The bit length of its largest residual. */
} tl_body_coder;

/* The slot is what is to be written or, when reading, a copy of the newest reference's that becomes the result. */
void tl_code_motion(tl_body_coder *bodies, const tl_past *past, tl_slot *slot);

/* For a body that no reference has. */
void tl_code_newcomer(tl_body_coder *bodies, const tl_slot *neighbor, tl_slot *slot);

#endif
