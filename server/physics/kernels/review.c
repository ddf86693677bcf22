#include "collide/approach.h"
#include "kernels/relative.h"

TL_INLINE void look_ahead(const tl_world *world, const uint32_t *list, uint32_t remaining)
{
    for (uint32_t i = 3 * TL_LANES; i < 4 * TL_LANES && i < remaining; i++)
        __builtin_prefetch(&world->pairs.items[list[i]]);
    for (uint32_t i = TL_LANES; i < 2 * TL_LANES && i < remaining; i++) {
        __builtin_prefetch(&world->places.items[world->pairs.items[list[i]].a]);
        __builtin_prefetch(&world->places.items[world->pairs.items[list[i]].b]);
    }
}

uint32_t TL_KERNEL(review)(const tl_world *world, const uint32_t *list, uint32_t count, uint32_t *stale)
{
    uint32_t stale_count = 0;
    for (uint32_t first = 0; first < count; first += TL_LANES) {
        tlw_indices index = tlw_take(list + first, count - first);
        look_ahead(world, list + first, count - first);
        tlw_pairs pairs;
        tlw_load_pairs(&pairs, world, &index);
        tlw_float moved = tlw_length(pairs.moved.linear) + tlw_length(pairs.moved.angular) * pairs.reach;
        tlw_quat a = tlw_gather_field(world->places, pairs.a, travel);
        tlw_quat b = tlw_gather_field(world->places, pairs.b, travel);
        tlw_float coming = tlw_length(tlw_sub(tlw_imaginary(b), tlw_imaginary(a))) + a.w + b.w;
        tlw_mask holds = (moved < pairs.leeway) & (moved + coming + TL_CONTACT_MARGIN / 2 < pairs.clearance);
        for (uint32_t bits = tlw_live_bits(~holds, count - first); bits; bits &= bits - 1)
            stale[stale_count++] = index.lane[__builtin_ctz(bits)];
    }
    return stale_count;
}
