#include "kernels/kernels.h"

const tl_kernels TL_KERNEL(kernels) = {
    .level = TL_KERNEL_LEVEL,
    .lanes = TL_LANES,
    .predict = TL_KERNEL(predict),
    .review = TL_KERNEL(review),
    .fly = TL_KERNEL(fly),
    .run_tape = TL_KERNEL(run_tape),
    .move_bodies = TL_KERNEL(move_bodies),
    .solve_contacts = TL_KERNEL(solve_contacts),
    .solve_joints = TL_KERNEL(solve_joints),
    .joint_bundle_size = TL_KERNEL(joint_bundle_size),
    .body_bundle_size = TL_KERNEL(body_bundle_size),
    .contact_bundle_size = TL_KERNEL(contact_bundle_size),
};
