/* A batch's bodies in lanes. */
#ifndef TL_KERNELS_SOLVER_BODY_H
#define TL_KERNELS_SOLVER_BODY_H

#include "kernels/motion.h"

/* A lower triangular matrix. */
typedef struct tlw_triangle {
    tlw_vec3 diagonal;
    tlw_float yx, zx, zy;
} tlw_triangle;

TL_INLINE tlw_vec3 tlw_triangle_apply(const tlw_triangle *m, tlw_vec3 v)
{
    return (tlw_vec3){m->diagonal.x * v.x, m->yx * v.x + m->diagonal.y * v.y,
                      m->zx * v.x + m->zy * v.y + m->diagonal.z * v.z};
}

TL_INLINE tlw_vec3 tlw_triangle_apply_transposed(const tlw_triangle *m, tlw_vec3 v)
{
    return (tlw_vec3){m->diagonal.x * v.x + m->yx * v.y + m->zx * v.z, m->diagonal.y * v.y + m->zy * v.z,
                      m->diagonal.z * v.z};
}

typedef struct tlw_response {
    tlw_vec3 inverse_mass;
    tlw_float acceleration;
    tlw_triangle angular; /* Takes a torque into the solver's units. Transposed, it takes a spin out of them. */
} tlw_response;

TL_INLINE tlw_response tlw_load_response(const tl_batch *batch, const tlw_indices *slots)
{
    tlw_quat inverse_mass = tlw_gather_field(batch->responses, *slots, inverse_mass);
    tlw_quat below = tlw_gather_field(batch->responses, *slots, below);
    return (tlw_response){
        tlw_imaginary(inverse_mass),
        inverse_mass.w,
        {tlw_imaginary(tlw_gather_field(batch->responses, *slots, diagonal)), below.x, below.y, below.z}};
}

TL_INLINE tlw_screw tlw_load_speed(const tl_batch *batch, const tlw_indices *slots)
{
    return (tlw_screw){tlw_imaginary(tlw_gather_field(batch->states, *slots, velocity)),
                       tlw_imaginary(tlw_gather_field(batch->states, *slots, spin))};
}

TL_INLINE tlw_screw tlw_load_displacement(const tl_batch *batch, const tlw_indices *slots)
{
    return (tlw_screw){tlw_imaginary(tlw_gather_field(batch->states, *slots, shift)),
                       tlw_imaginary(tlw_gather_field(batch->states, *slots, turn))};
}

TL_INLINE void tlw_store_speed(const tl_batch *batch, const tlw_indices *slots, tlw_screw speed)
{
    tlw_records states = tlw_records_at(batch->states.items, slots->lane);
    tlw_scatter3(states, offsetof(tl_solver_body, velocity), speed.linear);
    tlw_scatter3(states, offsetof(tl_solver_body, spin), speed.angular);
}

/* Impulses are kept for a whole substep, but the first kick is half of one, and the last pass follows a kick and a
 * half. So a step starts with half of the last step's impulses, and adds that half again at these two times. */

TL_INLINE bool tl_tops_up_before_kick(const tl_batch *batch)
{
    return batch->substep == 1;
}

TL_INLINE bool tl_tops_up_after_drift(const tl_batch *batch)
{
    return batch->substep == batch->substeps - 1;
}

#endif
