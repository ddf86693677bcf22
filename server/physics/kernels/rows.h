/* What the rows of contacts and joints share. */
#ifndef TL_KERNELS_ROWS_H
#define TL_KERNELS_ROWS_H

#include "kernels/solver_body.h"

/* A row that is off its mark loses a share of its impulse in each substep, its leak, and asks for a share of its error
 * back, its correction. Together they make a stiff spring. A stack's sway is damped by what the correction lacks of
 * twice the leak, and grows past that. The first substep's impulses are for half of one, so they leak double. */
TL_INLINE float tl_leak(const tl_batch *batch, float leak)
{
    return batch->substep == 0 ? 2 * leak : leak;
}

/* What a unit impulse along a row does to each body's spin, in the solver's units. */
typedef struct tlw_levers {
    tlw_vec3 a, b;
} tlw_levers;

/* The two bodies of each lane's constraint. */
typedef struct tlw_ends {
    tlw_indices a, b;
    tlw_vec3 inverse_mass_a, inverse_mass_b;
} tlw_ends;

/* The speeds of both bodies. */
typedef struct tlw_couple {
    tlw_screw a, b;
} tlw_couple;

/* The fields of each lane's tl_batch_item. */
TL_INLINE tlw_quat tlw_load_items(const tl_batch_item *items, uint32_t remaining)
{
    tlw_indices lanes;
    tlw_each (lane)
        lanes.lane[lane] = lane < remaining || remaining == 0 ? lane : remaining - 1;
    return tlw_gather(tlw_records_at(items, lanes.lane), 0);
}

TL_INLINE tlw_couple tlw_load_couple(const tl_batch *batch, const tlw_ends *ends)
{
    return (tlw_couple){tlw_load_speed(batch, &ends->a), tlw_load_speed(batch, &ends->b)};
}

TL_INLINE void tlw_store_couple(const tl_batch *batch, const tlw_ends *ends, const tlw_couple *couple)
{
    tlw_store_speed(batch, &ends->a, couple->a);
    tlw_store_speed(batch, &ends->b, couple->b);
}

/* Call it after each bundle. An impulse that has overflowed leaves NaN even in the body that stands still, which would
 * pass it on to every island in the chunk. */
TL_INLINE void tl_keep_still(tl_solver_body *still)
{
    still->velocity = still->spin = (tl_quad){0};
}

TL_INLINE tlw_float tlw_turning(const tlw_levers *levers, const tlw_couple *couple)
{
    return tlw_dot(levers->b, couple->b.angular) - tlw_dot(levers->a, couple->a.angular);
}

TL_INLINE tlw_float tlw_parting(tlw_vec3 direction, const tlw_couple *couple)
{
    return tlw_dot(tlw_sub(couple->b.linear, couple->a.linear), direction);
}

TL_INLINE void tlw_apply_turn(const tlw_levers *levers, tlw_float impulse, tlw_couple *couple)
{
    couple->a.angular = tlw_sub(couple->a.angular, tlw_scale(levers->a, impulse));
    couple->b.angular = tlw_add_scaled(couple->b.angular, levers->b, impulse);
}

TL_INLINE void tlw_apply_push(const tlw_ends *ends, tlw_vec3 impulse, tlw_couple *couple)
{
    couple->a.linear = tlw_sub(couple->a.linear, tlw_times(ends->inverse_mass_a, impulse));
    couple->b.linear = tlw_add(couple->b.linear, tlw_times(ends->inverse_mass_b, impulse));
}

/* How fast a unit impulse in one direction parts the centers in another. */
TL_INLINE tlw_float tlw_linear_yield(const tlw_ends *ends, tlw_vec3 pushed, tlw_vec3 seen)
{
    return tlw_dot(tlw_times(tlw_add(ends->inverse_mass_a, ends->inverse_mass_b), pushed), seen);
}

TL_INLINE tlw_float tlw_angular_yield(const tlw_levers *pushed, const tlw_levers *seen)
{
    return tlw_dot(pushed->a, seen->a) + tlw_dot(pushed->b, seen->b);
}

#endif
