/* Contacts in lanes, as the solver holds them. Each point has a row along the normal. Friction is two rows and a twist
 * for the whole manifold, at its center of pressure. The rows' directions and levers stay fixed through the step. */
#ifndef TL_KERNELS_CONTACT_H
#define TL_KERNELS_CONTACT_H

#include "kernels/solver_body.h"

/* What a unit impulse along a row does to each body's spin, in the solver's units. */
typedef struct tlw_levers {
    tlw_vec3 a, b;
} tlw_levers;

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
    tlw_indices a, b;
    tlw_mask points; /* How many each lane has. */
    tlw_vec3 normal;
    tlw_vec3 inverse_mass_a, inverse_mass_b;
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
} tlw_cursor;

TL_INLINE tlw_cursor tlw_first_bundle(const tl_batch *batch, const tl_chunk *chunk)
{
    return (tlw_cursor){(tlw_contacts *)(batch->memory.items + chunk->offset), batch->items.items + chunk->first,
                        (int32_t)chunk->count};
}

TL_INLINE tlw_cursor tlw_next_bundle(tlw_cursor at)
{
    return (tlw_cursor){(tlw_contacts *)((char *)at.contacts + tlw_contacts_size(at.items->points)),
                        at.items + tlw_live((uint32_t)at.remaining), at.remaining - TL_LANES};
}

/* The fields of each lane's tl_batch_item. */
TL_INLINE tlw_quat tlw_load_items(tlw_cursor at)
{
    tlw_indices lanes;
    tlw_each (lane)
        lanes.lane[lane] = (int32_t)lane < at.remaining ? lane : (uint32_t)at.remaining - 1;
    return tlw_gather(tlw_records_at(at.items, lanes.lane), 0);
}

/* The speeds of both bodies. */
typedef struct tlw_couple {
    tlw_screw a, b;
} tlw_couple;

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

TL_INLINE void tlw_apply_push(const tlw_contacts *contacts, tlw_vec3 impulse, tlw_couple *couple)
{
    couple->a.linear = tlw_sub(couple->a.linear, tlw_times(contacts->inverse_mass_a, impulse));
    couple->b.linear = tlw_add(couple->b.linear, tlw_times(contacts->inverse_mass_b, impulse));
}

TL_INLINE tlw_vec3 tlw_along_tangents(const tlw_contacts *contacts, tlw_float first, tlw_float second)
{
    return tlw_add_scaled(tlw_scale(contacts->tangents[0], first), contacts->tangents[1], second);
}

TL_INLINE void tlw_apply_slide(const tlw_contacts *contacts, tlw_float first, tlw_float second, tlw_couple *couple)
{
    tlw_apply_push(contacts, tlw_along_tangents(contacts, first, second), couple);
    tlw_apply_turn(&contacts->slide_levers[0], first, couple);
    tlw_apply_turn(&contacts->slide_levers[1], second, couple);
}

TL_INLINE tlw_couple tlw_load_couple(const tl_batch *batch, const tlw_contacts *contacts)
{
    return (tlw_couple){tlw_load_speed(batch, &contacts->a), tlw_load_speed(batch, &contacts->b)};
}

TL_INLINE void tlw_store_couple(const tl_batch *batch, const tlw_contacts *contacts, const tlw_couple *couple)
{
    tlw_store_speed(batch, &contacts->a, couple->a);
    tlw_store_speed(batch, &contacts->b, couple->b);
}

/* How fast a unit impulse in one direction parts the centers in another. */
TL_INLINE tlw_float tlw_linear_yield(const tlw_contacts *contacts, tlw_vec3 pushed, tlw_vec3 seen)
{
    return tlw_dot(tlw_times(tlw_add(contacts->inverse_mass_a, contacts->inverse_mass_b), pushed), seen);
}

#endif
