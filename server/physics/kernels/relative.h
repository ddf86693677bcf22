/* How pairs have moved since their contacts were found. */
#ifndef TL_KERNELS_RELATIVE_H
#define TL_KERNELS_RELATIVE_H

#include "kernels/motion.h"

typedef struct tlw_pairs {
    tlw_indices a, b;
    tlw_float leeway, clearance, reach;
    tlw_basis basis; /* A's axes. The rest is along them. */
    tlw_vec3 offset; /* From A's center to B's. */
    tlw_screw moved; /* B's shift and small turn since the contacts were found. */
} tlw_pairs;

TL_INLINE void tlw_load_pairs(tlw_pairs *pairs, const tl_world *world, const tlw_indices *index)
{
    tlw_quat head = tlw_gather_field(world->pairs, *index, a);
    pairs->a = tlw_as_indices(head.x);
    pairs->b = tlw_as_indices(head.y);
    pairs->leeway = head.z;
    pairs->clearance = head.w;

    tlw_quat rotation_a = tlw_gather_field(world->places, pairs->a, rotation);
    tlw_quat rotation = tlw_compose(tlw_inverse(rotation_a), tlw_gather_field(world->places, pairs->b, rotation));
    pairs->basis = tlw_basis_of(rotation_a);
    pairs->offset = tlw_into_basis(pairs->basis, tlw_offsets(tlw_records_at(world->places.items, pairs->a.lane),
                                                             tlw_records_at(world->places.items, pairs->b.lane)));

    tlw_quat seen_offset = tlw_gather_field(world->pairs, *index, seen_offset);
    tlw_quat turn = tlw_compose(rotation, tlw_inverse(tlw_gather_field(world->pairs, *index, seen_rotation)));
    pairs->reach = seen_offset.w;
    pairs->moved = (tlw_screw){tlw_sub(pairs->offset, tlw_imaginary(seen_offset)),
                               tlw_scale(tlw_imaginary(turn), tlw_pick(turn.w < 0, tlw_splat(-2), tlw_splat(2)))};
}

#endif
