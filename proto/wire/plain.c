#include "wire/plain.h"

#include <string.h>

enum {
    FIELD_COUNT = 6,
    MAX_SLICE_HEADER = 44, /* The tags, lengths and scalars around the slots. */
};

static const int field_starts[FIELD_COUNT + 1] = {
    TL_SLOT_ID,     TL_SLOT_FLAGS, TL_SLOT_POSITION, TL_SLOT_ROTATION, TL_SLOT_VELOCITY, TL_SLOT_ANGULAR_VELOCITY,
    TL_SLOT_VALUES,
};

/* Appends the slot's differences, if it has any, and returns the bytes that they take. */
static size_t append_slot(Tl__Slice *slice, uint32_t index, const tl_slot *now, const tl_slot *before)
{
    uint32_t fields = 0;
    size_t size = 2;
    for (int field = 0; field < FIELD_COUNT; field++) {
        int start = field_starts[field], end = field_starts[field + 1];
        if (memcmp(&now->values[start], &before->values[start], (size_t)(end - start) * sizeof(int64_t)) == 0)
            continue;
        fields |= 1U << field;
        for (int i = start; i < end; i++) {
            uint64_t delta = (uint64_t)now->values[i] - (uint64_t)before->values[i];
            slice->deltas[slice->n_deltas++] = (int64_t)delta;
            size += tl_varint_size(delta << 1 ^ -(delta >> 63));
        }
    }
    if (!fields)
        return 0;
    slice->slots[slice->n_slots++] = index;
    slice->fields[slice->n_fields++] = fields;
    return size;
}

/* Takes slots from `slice->first` on while they fit, and returns the first that did not. */
static uint32_t fill_slice(Tl__Slice *slice, const tl_version *version, const tl_version *baseline)
{
    size_t size = MAX_SLICE_HEADER;
    for (uint32_t index = slice->first; index < TL_BLOCK_SLOTS; index++) {
        size_t delta_count = slice->n_deltas;
        size += append_slot(slice, index, tl_version_slot(version, index), tl_version_slot(baseline, index));
        if (size > TL_MAX_SLICE) {
            slice->n_fields = --slice->n_slots;
            slice->n_deltas = delta_count;
            return index;
        }
    }
    return TL_BLOCK_SLOTS;
}

void tl_plain_encode(uint32_t block, uint64_t tick, const tl_version *version, const tl_version *baseline,
                     tl_pool *pool, tl_encoding *encoding)
{
    uint32_t slots[TL_BLOCK_SLOTS], fields[TL_BLOCK_SLOTS];
    int64_t deltas[TL_BLOCK_SLOTS * TL_SLOT_VALUES];
    encoding->slice_count = 0;
    for (uint32_t first = 0; first < TL_BLOCK_SLOTS;) {
        Tl__Slice slice = TL__SLICE__INIT;
        slice.slots = slots;
        slice.fields = fields;
        slice.deltas = deltas;
        TL_PUT(slice, block, block);
        TL_PUT(slice, age, tick - version->tick);
        TL_PUT(slice, baseline, baseline ? version->tick - baseline->tick : 0);
        TL_PUT(slice, first, first);
        first = fill_slice(&slice, version, baseline);
        TL_PUT(slice, end, first);

        Tl__Snapshot wrapper = TL__SNAPSHOT__INIT;
        wrapper.n_slices = 1;
        wrapper.slices = (Tl__Slice *[]){&slice};
        size_t index = encoding->slice_count++;
        encoding->slices[index] = tl_pool_allocate(pool, tl__snapshot__get_packed_size(&wrapper), 1);
        encoding->sizes[index] = tl__snapshot__pack(&wrapper, encoding->slices[index]);
    }
}

static bool apply_deltas(const Tl__Slice *slice, tl_slot *slots)
{
    size_t used = 0;
    for (size_t n = 0; n < slice->n_slots; n++) {
        if (slice->slots[n] < slice->first || slice->slots[n] >= slice->end || slice->fields[n] >> FIELD_COUNT)
            return false;
        int64_t *values = slots[slice->slots[n]].values;
        for (int field = 0; field < FIELD_COUNT; field++) {
            if (!(slice->fields[n] >> field & 1))
                continue;
            for (int i = field_starts[field]; i < field_starts[field + 1]; i++) {
                if (used == slice->n_deltas)
                    return false;
                values[i] = (int64_t)((uint64_t)values[i] + (uint64_t)slice->deltas[used++]);
            }
        }
        if (values[TL_SLOT_ID] < 0 || values[TL_SLOT_ID] > UINT32_MAX)
            return false;
    }
    return used == slice->n_deltas;
}

bool tl_plain_decode(const Tl__Slice *message, uint64_t tick, const tl_history *history, tl_slice *slice)
{
    if (message->first >= message->end || message->end > TL_BLOCK_SLOTS || message->n_fields != message->n_slots ||
        message->age > tick || message->baseline > tick - message->age || message->block >= TL_MAX_BLOCKS)
        return false;
    slice->block = message->block;
    slice->first = message->first;
    slice->end = message->end;
    slice->began = tick - message->age;
    slice->reference = message->baseline ? slice->began - message->baseline : 0;
    const tl_version *baseline = message->baseline && history ? tl_history_find(history, slice->reference) : NULL;
    if (message->baseline && (!baseline || baseline->missing))
        return false;
    for (uint32_t i = slice->first; i < slice->end; i++)
        slice->slots[i] = *tl_version_slot(baseline, i);
    return apply_deltas(message, slice->slots);
}
