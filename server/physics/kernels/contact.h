/* Contacts in lanes, as the solver holds them. Each point has a row along the normal. Friction is two rows and a twist
 * for the whole manifold, at its center of pressure. The rows' directions and levers stay fixed through the step. */
#ifndef TL_KERNELS_CONTACT_H
#define TL_KERNELS_CONTACT_H

#include "kernels/rows.h"

/* A lane whose contact has fewer points has rows without mass. */
typedef struct tlw_point_row {
    tlw_levers levers;
    tlw_float mass;
    tlw_float impulse;
    tlw_float separation;
    tlw_float twist_arm;
    tlw_float first_separation;
    tlw_float total;
    tlw_float initial;
    tlw_float rebound; /* The speed of approach, and then the speed to leave with. */
} tlw_point_row;

typedef struct tlw_contacts {
    tlw_ends ends;
    tlw_mask points; /* How many each lane has. */
    tlw_vec3 normal;
    tlw_vec3 tangents[2];
    tlw_levers slide_levers[2];
    tlw_float slide_mass;
    tlw_float friction;
    tlw_vec3 grip; /* The impulses along the two tangents, and of the twist. */
    tlw_vec3 initial_grip;
    tlw_levers twist_levers;
    tlw_float twist_mass;
    tlw_point_row rows[];
} tlw_contacts;

TL_INLINE size_t tlw_contacts_size(uint32_t points)
{
    return sizeof(tlw_contacts) + points * sizeof(tlw_point_row);
}

/* A chunk's bundles, one after another. Its first lane has the most points. */
typedef struct tlw_cursor {
    tlw_contacts *contacts;
    const tl_batch_item *items;
    int32_t remaining;
    tl_solver_body *still;
} tlw_cursor;

TL_INLINE tlw_cursor tlw_first_bundle(const tl_batch *batch, const tl_chunk *chunk)
{
    return (tlw_cursor){(tlw_contacts *)(batch->memory.items + chunk->offset), batch->items.items + chunk->first,
                        (int32_t)chunk->count, &batch->states.items[chunk->still_slot]};
}

TL_INLINE tlw_cursor tlw_finish_bundle(tlw_cursor at)
{
    tl_keep_still(at.still);
    return (tlw_cursor){(tlw_contacts *)((char *)at.contacts + tlw_contacts_size(at.items->points)),
                        at.items + tlw_live((uint32_t)at.remaining), at.remaining - TL_LANES, at.still};
}

TL_INLINE tlw_vec3 tlw_along_tangents(const tlw_contacts *contacts, tlw_float first, tlw_float second)
{
    return tlw_add_scaled(tlw_scale(contacts->tangents[0], first), contacts->tangents[1], second);
}

TL_INLINE void tlw_apply_slide(const tlw_contacts *contacts, tlw_float first, tlw_float second, tlw_couple *couple)
{
    tlw_apply_push(&contacts->ends, tlw_along_tangents(contacts, first, second), couple);
    tlw_apply_turn(&contacts->slide_levers[0], first, couple);
    tlw_apply_turn(&contacts->slide_levers[1], second, couple);
}

#endif
