/* Scalar vectors, rotations, poses and boxes. */
#ifndef TL_MATH_VEC_H
#define TL_MATH_VEC_H

#include <math.h>

#include <thrustline/physics.h>

/* Inlining everything is for speed. Builds that are only for testing would take minutes over it. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(TL_FOR_TESTING)
#define TL_INLINE static __attribute__((unused))
#else
#define TL_INLINE static inline __attribute__((always_inline, unused))
#endif
#define TL_OUTLINE static __attribute__((noinline, unused))
#define TL_PI 3.14159265358979F
#define TL_NO_ROTATION ((tl_quat){0, 0, 0, 1})

/* Four floats that move as one. The records that kernels read are laid out in quads. */
typedef float tl_quad __attribute__((vector_size(16), aligned(4), may_alias));

typedef int32_t tl_quad_mask __attribute__((vector_size(16)));

TL_INLINE float tl_sqrt(float value)
{
    return sqrtf(value);
}

TL_INLINE float tl_abs(float value)
{
    return fabsf(value);
}

/* Not fminf and fmaxf, whose choice between 0 and -0 differs from one CPU to another. */
TL_INLINE float tl_min(float a, float b)
{
    return a < b ? a : b;
}

TL_INLINE float tl_max(float a, float b)
{
    return a > b ? a : b;
}

TL_INLINE tl_quad tl_quad_max(tl_quad a, tl_quad b)
{
#ifdef __SSE2__
    return __builtin_ia32_maxps(a, b);
#else
    return (tl_quad){tl_max(a[0], b[0]), tl_max(a[1], b[1]), tl_max(a[2], b[2]), tl_max(a[3], b[3])};
#endif
}

TL_INLINE tl_quad tl_quad_sqrt(tl_quad a)
{
    return (tl_quad){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

/* One bit for each lane. */
TL_INLINE uint32_t tl_quad_bits(tl_quad_mask condition)
{
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_movmskps((tl_quad)condition);
#else
    condition &= (tl_quad_mask){1, 2, 4, 8};
    return (uint32_t)(condition[0] | condition[1] | condition[2] | condition[3]);
#endif
}

#define tl_each_bit(bit, set)                                                                                     \
    for (uint64_t rest_##bit = (set), (bit); rest_##bit && ((bit) = (uint64_t)__builtin_ctzll(rest_##bit), true); \
         rest_##bit &= rest_##bit - 1)

TL_INLINE float tl_pick(bool condition, float yes, float no)
{
    return condition ? yes : no;
}

#define REAL float
#define VEC tl_vec3
#define QUAT tl_quat
#define NAME(name) tl_##name
#include "math/algebra.h"

TL_INLINE float tl_sign(float value)
{
    return value < 0 ? -1.0F : 1.0F;
}

TL_INLINE float tl_component(tl_vec3 v, int axis)
{
    const float components[] = {v.x, v.y, v.z};
    return components[axis];
}

TL_INLINE tl_vec3 tl_along(int axis, float length)
{
    return (tl_vec3){axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

TL_INLINE int tl_largest_axis(tl_vec3 v)
{
    if (v.x >= v.y && v.x >= v.z)
        return 0;
    return v.y >= v.z ? 1 : 2;
}

TL_INLINE tl_vec3 tl_lerp(tl_vec3 from, tl_vec3 to, float share)
{
    return tl_add_scaled(from, tl_sub(to, from), share);
}

TL_INLINE tl_vec3 tl_unit(tl_vec3 v)
{
    return tl_over(v, tl_uniform(tl_length(v)));
}

TL_INLINE tl_vec3 tl_offset(tl_point from, tl_point to)
{
    return (tl_vec3){(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
}

TL_INLINE tl_point tl_displace(tl_point point, tl_vec3 by)
{
    return (tl_point){point.x + by.x, point.y + by.y, point.z + by.z};
}

/* These are all false for NaN. */

TL_INLINE bool tl_in_range(double value, double low, double high)
{
    return value >= low && value <= high;
}

TL_INLINE bool tl_within(tl_vec3 v, double limit)
{
    return tl_abs(v.x) <= limit && tl_abs(v.y) <= limit && tl_abs(v.z) <= limit;
}

TL_INLINE bool tl_point_between(tl_point point, tl_point low, tl_point high)
{
    return tl_in_range(point.x, low.x, high.x) && tl_in_range(point.y, low.y, high.y) &&
           tl_in_range(point.z, low.z, high.z);
}

TL_INLINE bool tl_point_within(tl_point point, double limit)
{
    return fabs(point.x) <= limit && fabs(point.y) <= limit && fabs(point.z) <= limit;
}

TL_INLINE bool tl_is_direction(tl_vec3 v)
{
    return tl_in_range(tl_length_squared(v), 1e-30, 1e30);
}

TL_INLINE bool tl_is_rotation(tl_quat q)
{
    return tl_in_range(tl_length_squared(tl_imaginary(q)) + q.w * q.w, 1e-30, 1e30);
}

/* One frame as seen from another. */
typedef struct tl_pose {
    tl_vec3 position;
    tl_quat rotation;
} tl_pose;

#define TL_NO_POSE ((tl_pose){.rotation = {0, 0, 0, 1}})

TL_INLINE tl_vec3 tl_pose_apply(tl_pose pose, tl_vec3 point)
{
    return tl_add(pose.position, tl_rotate(pose.rotation, point));
}

TL_INLINE tl_pose tl_pose_compose(tl_pose outer, tl_pose inner)
{
    return (tl_pose){tl_pose_apply(outer, inner.position), tl_compose(outer.rotation, inner.rotation)};
}

/* `pose` as seen from `viewer`, both given in one frame. */
TL_INLINE tl_pose tl_pose_seen_from(tl_pose viewer, tl_pose pose)
{
    return (tl_pose){tl_unrotate(viewer.rotation, tl_sub(pose.position, viewer.position)),
                     tl_compose(tl_inverse(viewer.rotation), pose.rotation)};
}

typedef struct tl_box {
    tl_vec3 low, high;
} tl_box;

#define TL_EMPTY_BOX ((tl_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

TL_INLINE tl_box tl_box_around(tl_vec3 center, tl_vec3 half)
{
    return (tl_box){tl_sub(center, half), tl_add(center, half)};
}

TL_INLINE tl_box tl_box_union(tl_box a, tl_box b)
{
    return (tl_box){tl_lower(a.low, b.low), tl_upper(a.high, b.high)};
}

TL_INLINE tl_box tl_box_inflate(tl_box box, float margin)
{
    return (tl_box){tl_sub(box.low, tl_uniform(margin)), tl_add(box.high, tl_uniform(margin))};
}

/* All that the box passes through as it moves by `travel`. */
TL_INLINE tl_box tl_box_sweep(tl_box box, tl_vec3 travel)
{
    return tl_box_union(box, (tl_box){tl_add(box.low, travel), tl_add(box.high, travel)});
}

TL_INLINE tl_vec3 tl_box_center(tl_box box)
{
    return tl_scale(tl_add(box.low, box.high), 0.5F);
}

TL_INLINE tl_vec3 tl_box_half(tl_box box)
{
    return tl_scale(tl_sub(box.high, box.low), 0.5F);
}

TL_INLINE bool tl_box_overlaps(tl_box a, tl_box b)
{
    return a.low.x <= b.high.x && a.low.y <= b.high.y && a.low.z <= b.high.z && b.low.x <= a.high.x &&
           b.low.y <= a.high.y && b.low.z <= a.high.z;
}

TL_INLINE bool tl_box_contains(tl_box outer, tl_box inner)
{
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.low.z <= inner.low.z &&
           inner.high.x <= outer.high.x && inner.high.y <= outer.high.y && inner.high.z <= outer.high.z;
}

#endif
