#include "decoder.h"

#include <stdlib.h>

#include "wire/plain.h"

void tl_decoder_free(tl_decoder *decoder)
{
    free(decoder->slices);
    *decoder = (tl_decoder){0};
}

/* A datagram's slices, until all are known to be sound. The first few lie on the stack, which stays in the cache
 * however many clients a thread has. */
enum { STACKED_SLICES = 4 };

typedef struct batch {
    tl_decoder *decoder;
    size_t count;
    tl_slice first[STACKED_SLICES];
} batch;

static tl_slice *slice_at(batch *slices, size_t index)
{
    if (index < STACKED_SLICES)
        return &slices->first[index];
    tl_decoder *decoder = slices->decoder;
    decoder->slices =
        tl_reserve(decoder->slices, &decoder->capacity, index - STACKED_SLICES + 1, sizeof *decoder->slices);
    return &decoder->slices[index - STACKED_SLICES];
}

static tl_slice *next_slice(batch *slices)
{
    return slice_at(slices, slices->count++);
}

static const tl_history *find_history(void *mirror, uint32_t block)
{
    return tl_mirror_history(mirror, block);
}

static bool read_packed(batch *slices, const Tl__Snapshot *part, tl_mirror *mirror)
{
    const uint8_t *data = part->packed.data;
    uint32_t sum = 0;
    size_t at = 0;
    for (; at < sizeof sum && at < part->packed.len; at++)
        sum |= (uint32_t)data[at] << 8 * at;
    while (at < part->packed.len) {
        uint32_t checksum;
        size_t size = tl_packed_decode(&slices->decoder->packing, data + at, part->packed.len - at, part->tick,
                                       find_history, mirror, next_slice(slices), &checksum);
        if (size == 0)
            return false;
        at += size;
        sum -= checksum;
    }
    return sum == 0;
}

bool tl_decoder_read(tl_decoder *decoder, const Tl__Snapshot *part, tl_mirror *mirror)
{
    batch slices; /* Not zeroed, for its size. */
    slices.decoder = decoder;
    slices.count = 0;
    for (size_t i = 0; i < part->n_slices; i++)
        if (!tl_plain_decode(part->slices[i], part->tick, tl_mirror_history(mirror, part->slices[i]->block),
                             next_slice(&slices)))
            return false;
    if (!read_packed(&slices, part, mirror))
        return false;
    for (size_t i = 0; i < slices.count; i++)
        tl_mirror_add_slice(mirror, slice_at(&slices, i), part->tick);
    return true;
}
