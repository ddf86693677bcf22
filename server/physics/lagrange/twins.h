/* Vectors and symmetric systems of tl_twin. The integrator's two stages go in the two halves; elsewhere they are equal.
 */
#ifndef TL_LAGRANGE_TWINS_H
#define TL_LAGRANGE_TWINS_H

#include "lagrange/tape.h"
#include "math/vec.h"

typedef int64_t tl_twin_mask __attribute__((vector_size(16)));

typedef struct tl_twin3 {
    tl_twin x, y, z;
} tl_twin3;

/* A velocity in the world's frame with a spin in the body's, or the momenta or forces that go with them. */
typedef struct tl_twin6 {
    tl_twin3 linear, angular;
} tl_twin6;

TL_INLINE tl_twin tl_twin_of(double value)
{
    return (tl_twin){value, value};
}

TL_INLINE double tl_mean(tl_twin both)
{
    return (both[0] + both[1]) / 2;
}

TL_INLINE tl_twin3 tl_twin3_of(tl_vec3 v)
{
    return (tl_twin3){tl_twin_of(v.x), tl_twin_of(v.y), tl_twin_of(v.z)};
}

TL_INLINE tl_twin3 tl_twin3_at(tl_point point)
{
    return (tl_twin3){tl_twin_of(point.x), tl_twin_of(point.y), tl_twin_of(point.z)};
}

TL_INLINE tl_vec3 tl_mean3(tl_twin3 v)
{
    return (tl_vec3){(float)tl_mean(v.x) + 0.0F, (float)tl_mean(v.y) + 0.0F, (float)tl_mean(v.z) + 0.0F};
}

TL_INLINE tl_twin3 tl_twin3_scale(tl_twin3 v, tl_twin factor)
{
    return (tl_twin3){v.x * factor, v.y * factor, v.z * factor};
}

TL_INLINE tl_twin3 tl_twin3_add_scaled(tl_twin3 a, tl_twin3 b, tl_twin factor)
{
    return (tl_twin3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

TL_INLINE tl_twin tl_twin3_dot(tl_twin3 a, tl_twin3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TL_INLINE tl_twin3 tl_twin3_cross(tl_twin3 a, tl_twin3 b)
{
    return (tl_twin3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Rotates by the quaternion (axis, w). A negated w gives the inverse. */
TL_INLINE tl_twin3 tl_twin3_rotate(tl_twin3 axis, tl_twin w, tl_twin3 v)
{
    tl_twin3 across = tl_twin3_cross(axis, v);
    return tl_twin3_add_scaled(tl_twin3_add_scaled(v, across, w + w), tl_twin3_cross(axis, across), tl_twin_of(2));
}

TL_INLINE tl_twin6 tl_twin6_add_scaled(tl_twin6 a, tl_twin6 b, tl_twin factor)
{
    return (tl_twin6){tl_twin3_add_scaled(a.linear, b.linear, factor),
                      tl_twin3_add_scaled(a.angular, b.angular, factor)};
}

TL_INLINE tl_twin tl_twin6_dot(tl_twin6 a, tl_twin6 b)
{
    return tl_twin3_dot(a.linear, b.linear) + tl_twin3_dot(a.angular, b.angular);
}

TL_INLINE tl_twin tl_twins_dot(const tl_twin *a, const tl_twin *b, size_t count)
{
    tl_twin sum = {0};
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Replaces the lower triangle of a row-major matrix with L D L^T, D inverted. A row that depends on those before it
 * gets no weight. Returns the first such row, or TL_NONE. */
TL_INLINE uint32_t tl_twins_factor(tl_twin *matrix, size_t n)
{
    uint32_t dependent = TL_NONE;
    for (size_t i = 0; i < n; i++) {
        tl_twin *row = matrix + i * n;
        for (size_t j = 0; j < i; j++)
            row[j] -= tl_twins_dot(row, matrix + j * n, j);
        tl_twin pivot = row[i];
        for (size_t j = 0; j < i; j++) {
            tl_twin scaled = row[j];
            row[j] *= matrix[j * n + j];
            pivot -= scaled * row[j];
        }
        tl_twin_mask sound = (pivot > 1e-12 * row[i]) & (pivot > 1e-24);
        row[i] = (tl_twin)(sound & (tl_twin_mask)(1 / pivot));
        dependent = dependent == TL_NONE && !(sound[0] && sound[1]) ? (uint32_t)i : dependent;
    }
    return dependent;
}

TL_INLINE void tl_twins_solve(const tl_twin *factor, size_t n, tl_twin *vector)
{
    for (size_t i = 0; i < n; i++)
        vector[i] -= tl_twins_dot(factor + i * n, vector, i);
    for (size_t i = n; i-- > 0;) {
        vector[i] *= factor[i * n + i];
        for (size_t k = i + 1; k < n; k++)
            vector[i] -= factor[k * n + i] * vector[k];
    }
}

#endif
