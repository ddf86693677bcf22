/* The tape's interpreter, for vectors of TL_DOUBLES. The functions are SLEEF's variants without fused multiply-add,
 * which give the same bits at every width and on every CPU. */
#ifndef TL_LAGRANGE_TAPE_RUN_H
#define TL_LAGRANGE_TAPE_RUN_H

#include <sleef.h>

#include "lagrange/tape.h"
#include "math/vec.h"

typedef double tl_doubles __attribute__((vector_size(8 * TL_DOUBLES), may_alias));
typedef int64_t tl_double_mask __attribute__((vector_size(8 * TL_DOUBLES)));

#if TL_DOUBLES == 8 && defined(__AVX512F__)
#define TL_SLEEF(name, accuracy) Sleef_cinz_##name##d8_##accuracy##avx512fnofma
#elif TL_DOUBLES == 4 && defined(__AVX__)
#define TL_SLEEF(name, accuracy) Sleef_cinz_##name##d4_##accuracy##avx
#elif TL_DOUBLES == 2 && defined(__SSE2__)
#define TL_SLEEF(name, accuracy) Sleef_cinz_##name##d2_##accuracy##sse2
#endif

/* Calls a function on the whole vector, or else on one lane after another. */
#ifdef TL_SLEEF
#define TL_EACH_PART(statement) statement
#define TL_PART(vector) (vector)
#else
#define TL_SLEEF(name, accuracy) Sleef_cinz_##name##d1_##accuracy##purec
#define TL_EACH_PART(statement)                   \
    for (int lane = 0; lane < TL_DOUBLES; lane++) \
    statement
#define TL_PART(vector) (vector)[lane]
#endif

TL_INLINE tl_doubles tl_pick_doubles(tl_double_mask condition, tl_doubles yes, tl_doubles no)
{
    return (tl_doubles)((condition & (tl_double_mask)yes) | (~condition & (tl_double_mask)no));
}

TL_INLINE void tl_sine_and_cosine(tl_doubles angle, tl_doubles *sine, tl_doubles *cosine){TL_EACH_PART({
    __auto_type both = TL_SLEEF(sincos, u35)(TL_PART(angle));
    TL_PART(*sine) = both.x;
    TL_PART(*cosine) = both.y;
})}

/* Runs one instruction on registers of `count` vectors. */
TL_INLINE void tl_execute(const tl_tape *tape, const tl_instruction *step, tl_doubles *registers, size_t count)
{
    const tl_doubles zero = {0};
    const tl_doubles *a = registers + step->a * count;
    const tl_doubles *b = registers + step->b * count;
    tl_doubles *out = registers + step->result * count;
#define CASE(operation, statement)           \
    case TL_OP_##operation:                  \
        for (size_t i = 0; i < count; i++) { \
            statement;                       \
        }                                    \
        break
    switch (step->operation) {
        CASE(NEGATE, out[i] = -a[i]);
        CASE(ABS, out[i] = (tl_doubles)((tl_double_mask)a[i] & INT64_MAX));
        CASE(SQRT, for (int k = 0; k < TL_DOUBLES; k++) out[i][k] = sqrt(a[i][k]));
        CASE(SIN, tl_sine_and_cosine(a[i], &out[i], &out[count + i]));
        CASE(EXP, TL_EACH_PART(TL_PART(out[i]) = TL_SLEEF(exp, u10)(TL_PART(a[i]))));
        CASE(LOG, TL_EACH_PART(TL_PART(out[i]) = TL_SLEEF(log, u10)(TL_PART(a[i]))));
        CASE(ADD, out[i] = a[i] + b[i]);
        CASE(SUBTRACT, out[i] = a[i] - b[i]);
        CASE(MULTIPLY, out[i] = a[i] * b[i]);
        CASE(DIVIDE, out[i] = a[i] / b[i]);
        CASE(POWER, TL_EACH_PART(TL_PART(out[i]) = TL_SLEEF(pow, u10)(TL_PART(a[i]), TL_PART(b[i]))));
        CASE(ATAN2, TL_EACH_PART(TL_PART(out[i]) = TL_SLEEF(atan2, u10)(TL_PART(a[i]), TL_PART(b[i]))));
        CASE(MIN, out[i] = tl_pick_doubles(a[i] < b[i], a[i], b[i]));
        CASE(MAX, out[i] = tl_pick_doubles(a[i] > b[i], a[i], b[i]));
        CASE(LESS, out[i] = tl_pick_doubles(a[i] < b[i], zero + 1, zero));
        CASE(WHEN, out[i] = tl_pick_doubles(a[i] != 0, b[i], zero));
        CASE(SURFACE, for (int k = 0; k < TL_DOUBLES; k++) out[i][k] = tape->surface.at(
                          tape->surface.context, step->detail / 256, step->detail % 256, a[i][k], b[i][k]));
    default:
        break;
    }
#undef CASE
}

#endif
