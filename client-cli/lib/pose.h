/* Arithmetic on the states of bodies. */
#ifndef TL_CLIENT_POSE_H
#define TL_CLIENT_POSE_H

#include <math.h>

#include "wire/quantize.h"

static inline double tl_norm(const double v[3])
{
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static inline double tl_separation(const double a[3], const double b[3])
{
    return tl_norm((double[]){a[0] - b[0], a[1] - b[1], a[2] - b[2]});
}

/* `share` of the way from `a` to `b`, and by the shorter turn. The rotation has the sign of b's. */
tl_kinematics tl_blend(const tl_kinematics *a, const tl_kinematics *b, double share);

/* The rotation `b`, and then `a`. The result may be one of them. */
void tl_compose_turns(const double a[4], const double b[4], double result[4]);

/* Of q and -q, makes the rotation the one nearer to `like`. */
void tl_align_turn(double rotation[4], const double like[4]);

#endif
