/* Turns contacts into rows. */
#include "kernels/contact.h"
#include "kernels/relative.h"

typedef struct geometry {
    tlw_triangle angular_a, angular_b;
    tlw_vec3 offset; /* From A's center to B's, at the moment of contact. */
    tlw_vec3 anchors[TL_MAX_POINTS];
    tlw_mask present[TL_MAX_POINTS];
} geometry;

size_t TL_KERNEL(contact_bundle_size)(uint32_t points)
{
    return tlw_contacts_size(points);
}

TL_INLINE tlw_levers levers_for(const geometry *place, tlw_vec3 anchor, tlw_vec3 direction)
{
    return (tlw_levers){tlw_triangle_apply(&place->angular_a, tlw_cross(tlw_add(place->offset, anchor), direction)),
                        tlw_triangle_apply(&place->angular_b, tlw_cross(anchor, direction))};
}

/* With locked axes, a row may be able to move almost nothing. Its mass is capped, or rounding would set its impulse. */
TL_INLINE tlw_float mass_for(const tlw_contacts *contacts, tlw_float yield)
{
    tlw_vec3 both = tlw_add(contacts->ends.inverse_mass_a, contacts->ends.inverse_mass_b);
    return tlw_reciprocal(tlw_when(yield > 1e-5F * (both.x + both.y + both.z), yield));
}

/* Before any point has a force, the points that are closest stand in for those that will. */
TL_INLINE tlw_vec3 center_of_pressure(const tlw_contacts *contacts, const geometry *place, uint32_t points)
{
    tlw_float pressed = TLW_ZERO;
    tlw_float closest = contacts->rows[0].separation;
    for (uint32_t i = 0; i < points; i++) {
        pressed += contacts->rows[i].impulse;
        closest = tlw_pick(place->present[i], tlw_min(closest, contacts->rows[i].separation), closest);
    }
    tlw_float weights = TLW_ZERO;
    tlw_vec3 sum = TLW_ZERO3;
    for (uint32_t i = 0; i < points; i++) {
        tlw_mask is_close = place->present[i] & (contacts->rows[i].separation <= closest + 2 * TL_SLOP);
        tlw_float weight = tlw_pick(pressed > 1e-20F, contacts->rows[i].impulse, tlw_when(is_close, tlw_splat(1)));
        weights += weight;
        sum = tlw_add_scaled(sum, tlw_sub(place->anchors[i], place->anchors[0]), weight);
    }
    return tlw_add_scaled(place->anchors[0], sum, 1.0F / weights);
}

TL_INLINE void prepare_friction(tlw_contacts *contacts, const geometry *place, uint32_t points, tlw_quat carried)
{
    tlw_vec3 center = center_of_pressure(contacts, place, points);
    for (uint32_t i = 0; i < points; i++)
        contacts->rows[i].twist_arm = tlw_length(tlw_sub(place->anchors[i], center));

    tlw_vec3 *tangents = contacts->tangents;
    tlw_levers *levers = contacts->slide_levers;
    tangents[0] = tlw_perpendicular(contacts->normal);
    tangents[1] = tlw_cross(contacts->normal, tangents[0]);
    levers[0] = levers_for(place, center, tangents[0]);
    levers[1] = levers_for(place, center, tangents[1]);

    /* One mass for both tangents, from the larger eigenvalue. With two, friction would not oppose the sliding. */
    tlw_float first =
        tlw_linear_yield(&contacts->ends, tangents[0], tangents[0]) + tlw_angular_yield(&levers[0], &levers[0]);
    tlw_float second =
        tlw_linear_yield(&contacts->ends, tangents[1], tangents[1]) + tlw_angular_yield(&levers[1], &levers[1]);
    tlw_float coupling =
        tlw_linear_yield(&contacts->ends, tangents[0], tangents[1]) + tlw_angular_yield(&levers[0], &levers[1]);
    contacts->slide_mass = mass_for(contacts, tlw_max(first, second) + tlw_abs(coupling));

    contacts->twist_levers = (tlw_levers){tlw_triangle_apply(&place->angular_a, contacts->normal),
                                          tlw_triangle_apply(&place->angular_b, contacts->normal)};
    tlw_mask twists = points > 1 ? place->present[1] : (tlw_mask){0};
    contacts->twist_mass =
        tlw_when(twists, tlw_reciprocal(tlw_angular_yield(&contacts->twist_levers, &contacts->twist_levers)));
    contacts->grip = contacts->initial_grip =
        (tlw_vec3){tlw_dot(tlw_imaginary(carried), tangents[0]), tlw_dot(tlw_imaginary(carried), tangents[1]),
                   tlw_when(twists, carried.w)};
}

TL_INLINE void warm_start(const tl_batch *batch, const tlw_contacts *contacts, uint32_t points)
{
    tlw_couple couple = tlw_load_couple(batch, &contacts->ends);
    tlw_float pressed = TLW_ZERO;
    for (uint32_t i = 0; i < points; i++) {
        pressed += contacts->rows[i].impulse;
        tlw_apply_turn(&contacts->rows[i].levers, contacts->rows[i].impulse, &couple);
    }
    tlw_apply_push(&contacts->ends, tlw_scale(contacts->normal, pressed), &couple);
    tlw_apply_slide(contacts, contacts->grip.x, contacts->grip.y, &couple);
    tlw_apply_turn(&contacts->twist_levers, contacts->grip.z, &couple);
    tlw_store_couple(batch, &contacts->ends, &couple);
}

/* From the world's records, since warm starts have already changed the batch's. */
TL_INLINE void note_approach(const tl_world *world, const tlw_pairs *pairs, const geometry *place,
                             tlw_contacts *contacts, uint32_t points)
{
    tlw_vec3 velocity = tlw_sub(tlw_imaginary(tlw_gather_field(world->speeds, pairs->b, velocity)),
                                tlw_imaginary(tlw_gather_field(world->speeds, pairs->a, velocity)));
    tlw_vec3 spin_a = tlw_imaginary(tlw_gather_field(world->speeds, pairs->a, spin));
    tlw_vec3 spin_b = tlw_imaginary(tlw_gather_field(world->speeds, pairs->b, spin));
    for (uint32_t i = 0; i < points; i++) {
        tlw_vec3 turning =
            tlw_sub(tlw_cross(spin_b, place->anchors[i]), tlw_cross(spin_a, tlw_add(place->offset, place->anchors[i])));
        contacts->rows[i].rebound = -tlw_dot(tlw_add(velocity, turning), contacts->normal);
    }
}

TL_INLINE void prepare(const tl_world *world, const tl_batch *batch, tlw_cursor at, uint32_t points)
{
    tlw_contacts *contacts = at.contacts;
    tlw_quat items = tlw_load_items(at.items, (uint32_t)at.remaining);
    contacts->ends.a = tlw_as_indices(items.x);
    contacts->ends.b = tlw_as_indices(items.y);
    contacts->points = (tlw_mask)items.w;
    tlw_indices index = tlw_as_indices(items.z);
    tlw_indices pair_index = tlw_as_indices(tlw_gather_field(world->contacts, index, impulse).w);
    tlw_pairs pairs;
    tlw_load_pairs(&pairs, world, &pair_index);

    tlw_response a = tlw_load_response(batch, &contacts->ends.a);
    tlw_response b = tlw_load_response(batch, &contacts->ends.b);
    tlw_quat normal = tlw_gather_field(world->contacts, index, normal);
    tlw_vec3 shift = tlw_imaginary(tlw_gather_field(world->contacts, index, shift));
    geometry place;
    place.angular_a = a.angular;
    place.angular_b = b.angular;
    place.offset = tlw_from_basis(pairs.basis, tlw_add(pairs.offset, shift));
    contacts->ends.inverse_mass_a = a.inverse_mass;
    contacts->ends.inverse_mass_b = b.inverse_mass;
    contacts->normal = tlw_from_basis(pairs.basis, tlw_imaginary(normal));
    contacts->friction = normal.w;

    float half_span = batch->span / 2;
    tlw_quat forces = tlw_gather_field(world->contacts, index, forces);
    const tlw_float force_at[TL_MAX_POINTS] = {forces.x, forces.y, forces.z, forces.w};
    tlw_float linear_yield = tlw_linear_yield(&contacts->ends, contacts->normal, contacts->normal);
    for (uint32_t i = 0; i < points; i++) {
        tlw_quat point = tlw_gather(tlw_records_at(world->contacts.items, index.lane),
                                    offsetof(tl_contact, points) + i * sizeof(tl_manifold_point));
        tlw_vec3 motion = tlw_add(pairs.moved.linear, tlw_cross(pairs.moved.angular, tlw_imaginary(point)));
        tlw_point_row *row = &contacts->rows[i];
        place.present[i] = contacts->points > (int32_t)i;
        place.anchors[i] = tlw_from_basis(pairs.basis, tlw_imaginary(point));
        row->levers = levers_for(&place, place.anchors[i], contacts->normal);
        row->mass = tlw_when(place.present[i],
                             mass_for(contacts, linear_yield + tlw_angular_yield(&row->levers, &row->levers)));
        row->separation = row->first_separation = point.w + tlw_dot(motion, tlw_imaginary(normal));
        row->impulse = row->initial = tlw_when(row->mass > 0, force_at[i] * half_span);
        row->total = TLW_ZERO;
    }
    tlw_quat carried = tlw_gather_field(world->contacts, index, friction_force);
    prepare_friction(contacts, &place, points,
                     tlw_quaternion(tlw_scale(tlw_imaginary(carried), tlw_splat(half_span)), carried.w * half_span));
    if (batch->bouncy)
        note_approach(world, &pairs, &place, contacts, points);
    warm_start(batch, contacts, points);
}

/* A contact leads to its pair, so they are asked for two bundles and one bundle ahead. */
TL_INLINE void look_ahead(const tl_world *world, const tl_batch *batch, const tl_batch_item *items)
{
    const tl_batch_item *end = batch->items.items + batch->items.count;
    for (const tl_batch_item *item = items + 2 * TL_LANES; item < items + 3 * TL_LANES && item < end; item++)
        tl_prefetch(&world->contacts.items[item->constraint], sizeof(tl_contact));
    for (const tl_batch_item *item = items + TL_LANES; item < items + 2 * TL_LANES && item < end; item++)
        if (item->points > 0)
            __builtin_prefetch(&world->pairs.items[world->contacts.items[item->constraint].pair]);
}

void TL_KERNEL(prepare_contacts)(const tl_world *world, const tl_batch *batch, const tl_chunk *chunk)
{
    for (tlw_cursor at = tlw_first_bundle(batch, chunk); at.remaining > 0; at = tlw_finish_bundle(at)) {
        look_ahead(world, batch, at.items);
        prepare(world, batch, at, at.items->points);
    }
}
