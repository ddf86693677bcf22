#include "decoder.h"

#include <stdlib.h>

#include "wire/plain.h"

void tl_decoder_free(tl_decoder *decoder)
{
    free(decoder->slices);
    *decoder = (tl_decoder){0};
}

static tl_slice *next_slice(tl_decoder *decoder)
{
    decoder->slices = tl_reserve(decoder->slices, &decoder->capacity, decoder->count + 1, sizeof *decoder->slices);
    return &decoder->slices[decoder->count++];
}

static const tl_history *find_history(void *mirror, uint32_t block)
{
    return tl_mirror_history(mirror, block);
}

static bool read_packed(tl_decoder *decoder, const Tl__Snapshot *part, tl_mirror *mirror)
{
    const uint8_t *data = part->packed.data;
    uint32_t sum = 0;
    size_t at = 0;
    for (; at < sizeof sum && at < part->packed.len; at++)
        sum |= (uint32_t)data[at] << 8 * at;
    while (at < part->packed.len) {
        uint32_t checksum;
        size_t size = tl_packed_decode(&decoder->packing, data + at, part->packed.len - at, part->tick, find_history,
                                       mirror, next_slice(decoder), &checksum);
        if (size == 0)
            return false;
        at += size;
        sum -= checksum;
    }
    return sum == 0;
}

bool tl_decoder_read(tl_decoder *decoder, const Tl__Snapshot *part, tl_mirror *mirror)
{
    decoder->count = 0;
    for (size_t i = 0; i < part->n_slices; i++)
        if (!tl_plain_decode(part->slices[i], part->tick, tl_mirror_history(mirror, part->slices[i]->block),
                             next_slice(decoder)))
            return false;
    if (!read_packed(decoder, part, mirror))
        return false;
    for (size_t i = 0; i < decoder->count; i++)
        tl_mirror_add_slice(mirror, &decoder->slices[i], part->tick);
    return true;
}
