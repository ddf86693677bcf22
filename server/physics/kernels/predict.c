/* Where each body is headed in this step, and whether its broad-phase box still suits it. */
#include "collide/approach.h"
#include "collide/broad.h"
#include "kernels/motion.h"

typedef struct boxes {
    tlw_vec3 low, high;
} boxes;

TL_INLINE tlw_float sum(tlw_vec3 v)
{
    return v.x + v.y + v.z;
}

TL_INLINE tlw_float least(tlw_vec3 v)
{
    return tlw_min(v.x, tlw_min(v.y, v.z));
}

/* The box around a turned box is far too large for something round, which its reach bounds better. */
TL_INLINE boxes within_reach(tlw_vec3 center, tlw_vec3 extent, tlw_vec3 arm, tlw_float reach)
{
    return (boxes){tlw_add(center, tlw_upper(tlw_sub(arm, extent), tlw_uniform(-reach))),
                   tlw_add(center, tlw_lower(tlw_add(arm, extent), tlw_uniform(reach)))};
}

/* A box must hold the body through the step. One that was cut for a speed it no longer has would only breed pairs. */
TL_INLINE tlw_mask outgrown(boxes has, boxes needs, tlw_float size, tlw_vec3 travel)
{
    tlw_vec3 below = tlw_sub(needs.low, has.low);
    tlw_vec3 above = tlw_sub(has.high, needs.high);
    tlw_float most_room = 5.0F * size + 2.0F * TL_MOST_STEPS_AHEAD * sum(tlw_magnitudes(travel));
    return (least(tlw_lower(below, above)) < 0) | (sum(tlw_add(below, above)) > most_room);
}

static void list_escapes(tl_worker *worker, const tlw_bodies *bodies, const boxes *needs, tlw_mask escaped,
                         tlw_mask lost)
{
    for (uint32_t bits = tlw_live_bits(escaped | lost, bodies->live); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        tl_box box = {{needs->low.x[lane], needs->low.y[lane], needs->low.z[lane]},
                      {needs->high.x[lane], needs->high.y[lane], needs->high.z[lane]}};
        if (lost[lane])
            tl_indices_add(&worker->lost, bodies->index.lane[lane]);
        else
            *tl_array_add(&worker->escapes) = (tl_tree_leaf){.box = box, .id = bodies->index.lane[lane]};
    }
}

void TL_KERNEL(predict)(tl_world *world, tl_worker *worker, const uint32_t *list, uint32_t count)
{
    tlw_float dt = tlw_splat(world->dt);
    tl_body_place origin = {.center = world->origin};
    tlw_indices at_origin = {0};
    for (uint32_t first = 0; first < count; first += TL_LANES) {
        tlw_bodies bodies;
        tlw_load_bodies(&bodies, world, list + first, count - first);
        tlw_basis basis = tlw_basis_of(bodies.rotation);
        tlw_screw loads = tlw_loads(world, &bodies, basis);
        tlw_screw gain = {tlw_scale(tlw_acceleration(world, &bodies, loads.linear), dt),
                          tlw_scale(loads.angular, dt / least(bodies.moments))};
        tlw_mask sane = tlw_is_sane(bodies.speed) & tlw_is_sane(gain);

        tlw_quat middle = tlw_gather_field(world->bounds, bodies.index, middle);
        tlw_quat half = tlw_gather_field(world->bounds, bodies.index, half);
        tlw_float radius = middle.w;
        tlw_float reach = half.w;
        tlw_vec3 support = tlw_scale(tlw_acceleration(world, &bodies, TLW_ZERO3), bodies.borne * dt);
        tlw_vec3 travel =
            tlw_scale(tlw_add_scaled(bodies.speed.linear, tlw_sub(gain.linear, support), tlw_splat(0.5F)), dt);
        tlw_float swing = tlw_min(tlw_length(bodies.speed.angular) * dt, tlw_splat(2)) * reach;
        tlw_scatter_field(world->places, bodies.index, travel, tlw_plain_zeros(tlw_quaternion(travel, swing)));

        tlw_vec3 center = tlw_offsets(tlw_records_at(&origin, at_origin.lane),
                                      tlw_records_at(world->places.items, bodies.index.lane));
        tlw_vec3 arm = tlw_from_basis(basis, tlw_imaginary(middle));
        boxes needs =
            within_reach(center, tlw_add(tlw_extent(basis, tlw_imaginary(half)), tlw_uniform(swing)), arm, reach);
        tlw_vec3 rim = tlw_add_scaled(tlw_uniform(radius + TL_CONTACT_MARGIN / 2), tlw_magnitudes(tlw_add(center, arm)),
                                      tlw_splat(TL_BOX_ROUNDING));
        needs = (boxes){tlw_add(tlw_sub(needs.low, rim), tlw_lower(travel, TLW_ZERO3)),
                        tlw_add(tlw_add(needs.high, rim), tlw_upper(travel, TLW_ZERO3))};
        boxes has = {tlw_imaginary(tlw_gather_field(world->bounds, bodies.index, low)),
                     tlw_imaginary(tlw_gather_field(world->bounds, bodies.index, high))};
        list_escapes(worker, &bodies, &needs, outgrown(has, needs, reach + radius, travel), ~sane);
    }
}
