/* One potential, as a tape. */
#ifndef TL_LAGRANGE_POTENTIAL_H
#define TL_LAGRANGE_POTENTIAL_H

#include "lagrange/twins.h"

/* The tape's inputs are x, y and z from the potential's origin, and the time. Its outputs are V, the gradient, and if
 * asked for, the rows of the second derivatives. */
enum { TL_POTENTIAL_INPUTS = 4, TL_SLOPE_OUTPUTS = 4, TL_CURVATURE_OUTPUTS = 13 };

typedef struct tl_potential {
    tl_tape tape;
    uint32_t outputs[TL_CURVATURE_OUTPUTS];
    tl_point origin;
    bool on_charge, timed;

    uint32_t carrier;  /* Or TL_NONE. Its center is the origin. */
    tl_vec3 velocity;  /* Of the carrier, as the step began. */
    tl_point reaction; /* The force on the carrier. */
} tl_potential;

/* False if the definition is invalid. Its carrier is not looked at. Free the tape afterward. */
bool tl_potential_compile(const tl_potential_def *def, uint32_t output_count, tl_potential *potential);

/* Runs the tape at two places, given from the origin. Says for each whether V and its slope are finite. */
tl_twin_mask tl_potential_run(const tl_potential *potential, tl_twin3 place, tl_twin time, tl_twin *registers);

/* An output of that run, or 0 where it was not finite. */
TL_INLINE tl_twin tl_potential_output(const tl_potential *potential, const tl_twin *registers, tl_twin_mask finite,
                                      uint32_t output)
{
    return (tl_twin)(finite & (tl_twin_mask)registers[potential->outputs[output]]);
}

#endif
