/* The code that runs across lanes. The other files of this folder are compiled once for each SIMD level. */
#ifndef TL_KERNELS_KERNELS_H
#define TL_KERNELS_KERNELS_H

#include "lagrange/tape.h"
#include "world/world.h"

/* Sets each body's travel and swing. Lists those that leave their box, and those that are about to be too fast. */
typedef void tl_predict_kernel(tl_world *world, tl_worker *worker, const uint32_t *bodies, uint32_t count);

/* Picks out the pairs whose contacts no longer hold, and counts them. */
typedef uint32_t tl_review_kernel(const tl_world *world, const uint32_t *pairs, uint32_t count, uint32_t *stale);

/* Steps bodies that touch nothing. */
typedef void tl_fly_kernel(tl_world *world, tl_worker *worker, const uint32_t *bodies, uint32_t count);

/* `first` is a multiple of TL_WIDEST. */
typedef void tl_body_kernel(tl_world *world, tl_worker *worker, const tl_batch *batch, tl_body_stage stage,
                            uint32_t first, uint32_t end);

typedef void tl_constraint_kernel(tl_world *world, tl_worker *worker, const tl_batch *batch, tl_constraint_stage stage,
                                  const tl_chunk *chunk);

/* Runs a whole tape on registers of TL_TAPE_WIDTH doubles, which are aligned to a cache line. */
typedef void tl_tape_kernel(const tl_tape *tape, double *registers);

typedef struct tl_kernels {
    tl_simd level;
    uint32_t lanes;
    tl_predict_kernel *predict;
    tl_review_kernel *review;
    tl_fly_kernel *fly;
    tl_tape_kernel *run_tape;
    tl_body_kernel *move_bodies;
    tl_constraint_kernel *solve_contacts, *solve_joints;
    size_t (*body_bundle_size)(void);
    size_t (*contact_bundle_size)(uint32_t points);
    size_t (*joint_bundle_size)(uint32_t type);
} tl_kernels;

/* NULL if this CPU lacks the level. */
const tl_kernels *tl_kernels_for(tl_simd level);

extern const tl_kernels tl_baseline_kernels, tl_avx2_kernels, tl_avx512_kernels;

#ifdef TL_KERNEL_SET
#define TL_JOIN(set, name) tl_##set##_##name
#define TL_EXPAND_AND_JOIN(set, name) TL_JOIN(set, name)

/* The name of something in the set that is being compiled. */
#define TL_KERNEL(name) TL_EXPAND_AND_JOIN(TL_KERNEL_SET, name)

tl_predict_kernel TL_KERNEL(predict);
tl_review_kernel TL_KERNEL(review);
tl_fly_kernel TL_KERNEL(fly);
tl_tape_kernel TL_KERNEL(run_tape);
tl_body_kernel TL_KERNEL(move_bodies);
tl_constraint_kernel TL_KERNEL(solve_contacts), TL_KERNEL(solve_joints);
void TL_KERNEL(prepare_contacts)(const tl_world *world, const tl_batch *batch, const tl_chunk *chunk);
size_t TL_KERNEL(joint_bundle_size)(uint32_t type);
size_t TL_KERNEL(body_bundle_size)(void);
size_t TL_KERNEL(contact_bundle_size)(uint32_t points);
#endif

#endif
