/* Vectors in doubles, for the few sums in which floats would cancel. */
#ifndef TL_MATH_PRECISE_H
#define TL_MATH_PRECISE_H

#include "math/vec.h"

TL_INLINE tl_point tl_widen(tl_vec3 v)
{
    return (tl_point){v.x, v.y, v.z};
}

TL_INLINE tl_vec3 tl_narrow(tl_point v)
{
    return (tl_vec3){(float)v.x, (float)v.y, (float)v.z};
}

TL_INLINE tl_point tl_precise_sub(tl_point a, tl_point b)
{
    return (tl_point){a.x - b.x, a.y - b.y, a.z - b.z};
}

TL_INLINE tl_point tl_precise_offset(tl_vec3 from, tl_vec3 to)
{
    return tl_precise_sub(tl_widen(to), tl_widen(from));
}

TL_INLINE tl_point tl_precise_scale(tl_point a, double factor)
{
    return (tl_point){a.x * factor, a.y * factor, a.z * factor};
}

TL_INLINE tl_point tl_precise_add_scaled(tl_point a, tl_point b, double factor)
{
    return (tl_point){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

TL_INLINE double tl_precise_dot(tl_point a, tl_point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TL_INLINE tl_point tl_precise_cross(tl_point a, tl_point b)
{
    return (tl_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

TL_INLINE tl_vec3 tl_precise_unit(tl_point a)
{
    return tl_narrow(tl_precise_scale(a, 1 / sqrt(tl_precise_dot(a, a))));
}

#endif
