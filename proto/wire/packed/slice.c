#include "slice.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "body.h"

typedef enum status {
    SAME,     /* As in the newest reference. */
    MOVED,    /* The same body, elsewhere. */
    FLAGGED,  /* Likewise, and it has fallen asleep, woken, frozen or thawed. */
    NEWCOMER, /* Anything else. */
    EMPTIED,
    REST, /* This slot and all after it are the same. */
    STOP, /* The next slice starts at this slot. */
    STATUSES,
} status;

enum { BLOCK, AGE, FIRST, NEAREST_GAP, OLDER_GAP, BRAKING, FLAGS };

enum {
    ASLEEP_OR_FROZEN = TL_FLAG_ASLEEP | TL_FLAG_FROZEN,
    MAX_HEADER_BYTES =
        ((TL_REFERENCES + 1) * TL_MAX_NUMBER_BITS + 3 * 40) / 8 + 1, /* Ticks, and three small numbers. */
    MAX_SLOT_BYTES = (6 * TL_PROBABILITY_BITS + TL_SLOT_VALUES * TL_MAX_NUMBER_BITS) / 8 + 1,
    MAX_ENDING_BYTES = 12, /* What is in the range coder's window, STOP, and the tail. */
    FULL = TL_MAX_SLICE - MAX_SLOT_BYTES - MAX_ENDING_BYTES,
};

_Static_assert(MAX_HEADER_BYTES + TL_BLOCK_SLOTS / TL_MAX_SLICES * MAX_SLOT_BYTES <= FULL, "too many slices");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the checksum is of little-endian values");

typedef struct header {
    uint64_t block, age, first;
    uint64_t gaps[TL_REFERENCES]; /* From each reference to the next newer version. 0 after the last. */
} header;

typedef struct slice_coder {
    tl_body_coder bodies;
    tl_references references;
    uint32_t quiet;          /* From this slot on, the newest reference has no body that is awake. */
    int lateness;            /* A class of that reference's age. */
    int recent;              /* Bit n is set if the slot n + 1 before this one has changed. */
    const tl_slot *neighbor; /* The last slot of the slice that has a body. */
} slice_coder;

static uint64_t code_count(tl_coder *coder, int which, uint64_t count)
{
    return (uint64_t)tl_code_number(coder, tl_context_HEADER(which, 0, 0, 0, 0), 0, (int64_t)count);
}

static void code_header(tl_coder *coder, header *head)
{
    head->block = code_count(coder, BLOCK, head->block);
    head->age = code_count(coder, AGE, head->age);
    head->first = code_count(coder, FIRST, head->first);
    for (int i = 0; i < TL_REFERENCES && (i == 0 || head->gaps[i - 1]); i++)
        head->gaps[i] = code_count(coder, i ? OLDER_GAP : NEAREST_GAP, head->gaps[i]);
}

static bool same_values(const tl_slot *a, const tl_slot *b, int start)
{
    return memcmp(&a->values[start], &b->values[start], (size_t)(TL_SLOT_VALUES - start) * sizeof *a->values) == 0;
}

static bool is_awake(const tl_slot *slot)
{
    return slot->values[TL_SLOT_ID] && !(slot->values[TL_SLOT_FLAGS] & ASLEEP_OR_FROZEN);
}

static void start_slots(slice_coder *slots, const tl_packing *packing, const header *head)
{
    slots->bodies.timing = tl_timing_for(packing, head->gaps);
    slots->bodies.has_velocities = packing->has_velocities;
    slots->lateness = (head->gaps[0] > 3) + (head->gaps[0] > 12);
    slots->neighbor = tl_version_slot(NULL, 0);
    slots->quiet = slots->references.versions[0] ? slots->references.versions[0]->length : 0;
    while (slots->quiet > 0 && !is_awake(tl_version_slot(slots->references.versions[0], slots->quiet - 1)))
        slots->quiet--;
}

static tl_past past_of(const slice_coder *slots, uint32_t index)
{
    tl_past past = {.values = {tl_version_slot(slots->references.versions[0], index)->values}, .count = 1};
    for (int i = 1; i < TL_REFERENCES; i++) {
        const tl_version *version = slots->references.versions[i];
        const int64_t *older = tl_version_slot(version, index)->values;
        bool holds = version && past.count == i && older[TL_SLOT_ID] == past.values[0][TL_SLOT_ID];
        past.values[i] = holds ? older : past.values[i - 1];
        past.count += holds;
    }
    return past;
}

/* As long in bits as the largest change in the pose. */
static uint64_t stir(const int64_t *a, const int64_t *b)
{
    uint64_t bits = 0;
    for (int i = TL_SLOT_POSITION; i < TL_SLOT_VELOCITY; i++)
        bits |= tl_magnitude(tl_minus(a[i], b[i]));
    return bits;
}

/* How lively a slot has been. */
static int activity(const slice_coder *slots, const tl_past *past)
{
    if (!past->values[0][TL_SLOT_ID])
        return slots->references.versions[0] ? 0 : 1;
    if (past->values[0][TL_SLOT_FLAGS] & ASLEEP_OR_FROZEN)
        return 2;
    if (past->count == 1)
        return 3;
    uint64_t bits = stir(past->values[0], past->values[1]);
    if (bits)
        return 5 + tl_least(tl_bit_length(bits), 3);
    return stir(past->values[0], past->values[2]) ? 5 : 4;
}

/* Codes a slot's status, and then what that calls for. When reading, `slot` starts as the newest reference's. */
static status code_slot(slice_coder *slots, uint32_t index, status change, tl_slot *slot)
{
    tl_coder *coder = &slots->bodies.coder;
    tl_past past = past_of(slots, index);
    int context = tl_context_STATUS(activity(slots, &past), index >= slots->quiet, slots->recent, slots->lateness, 0);
    change = (status)tl_code_choice(coder, context, STATUSES, (int)change);
    slots->recent = (slots->recent << 1 | (change != SAME)) & 3;
    if (change == FLAGGED) {
        int64_t before = past.values[0][TL_SLOT_FLAGS], *flags = &slot->values[TL_SLOT_FLAGS];
        uint64_t flipped = code_count(coder, FLAGS, (uint64_t)(*flags ^ before) >> 2);
        *flags = ((before ^ (int64_t)(flipped << 2)) & ~(int64_t)TL_FLAG_OMITTED) | (*flags & TL_FLAG_OMITTED);
    }
    if (change == MOVED || change == FLAGGED)
        tl_code_motion(&slots->bodies, &past, slot);
    else if (change == NEWCOMER)
        tl_code_newcomer(&slots->bodies, slots->neighbor, slot);
    else if (change == EMPTIED)
        *slot = (tl_slot){0};
    return change;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* The median among the bodies that slide, if they are enough to pay for telling it. */
static uint64_t measure_braking(const slice_coder *slots, const tl_version *version)
{
    int64_t samples[TL_BLOCK_SLOTS];
    size_t count = 0;
    for (uint32_t index = 0; index < slots->quiet; index++) {
        if (!is_awake(tl_version_slot(version, index)))
            continue;
        tl_past past = past_of(slots, index);
        samples[count] = tl_braking_of(&slots->bodies.timing, &past, &version->slots[index].values[TL_SLOT_POSITION]);
        count += samples[count] > 0;
    }
    qsort(samples, count, sizeof *samples, compare_numbers);
    return count >= 3 ? (uint64_t)samples[count / 2] : 0;
}

/* `version` is NULL when reading. */
static void code_braking(slice_coder *slots, const tl_version *version)
{
    if (slots->bodies.has_velocities || !slots->references.versions[2])
        return;
    uint64_t braking = code_count(&slots->bodies.coder, BRAKING, version ? measure_braking(slots, version) : 0);
    slots->bodies.coder.malformed |= braking >= TL_MAX_BRAKING;
    tl_timing_brake(&slots->bodies.timing, (int64_t)(braking % TL_MAX_BRAKING));
}

/* `slots` has the block's first `length`. Empty ones at the end are left out, as the two ends may differ in them. */
static uint32_t checksum_of(const header *head, uint64_t began, const tl_slot *slots, uint32_t length, uint32_t end)
{
    uint64_t seed = began << 32 | head->block << 14 | head->first << 7 | end;
    end = end < length ? end : length;
    while (end > head->first && !slots[end - 1].values[TL_SLOT_ID])
        end--;
    size_t count = end > head->first ? end - head->first : 0;
    return (uint32_t)XXH3_64bits_withSeed(count ? &slots[head->first] : slots, count * sizeof *slots, seed);
}

static status status_of(const tl_slot *now, const tl_slot *before, bool has_velocities)
{
    if (same_values(now, before, 0))
        return SAME;
    if (!now->values[TL_SLOT_ID])
        return same_values(now, tl_version_slot(NULL, 0), 0) ? EMPTIED : NEWCOMER;
    if (now->values[TL_SLOT_ID] != before->values[TL_SLOT_ID] ||
        (!has_velocities && !same_values(now, before, TL_SLOT_VELOCITY)))
        return NEWCOMER;
    return (now->values[TL_SLOT_FLAGS] ^ before->values[TL_SLOT_FLAGS]) >> 2 ? FLAGGED : MOVED;
}

/* Writes slots from `first` on while they are sure to fit, and returns the first that it left. */
static uint32_t write_slots(slice_coder *slots, const tl_version *version, uint32_t first)
{
    const tl_version *baseline = slots->references.versions[0];
    uint32_t rest = baseline && baseline->length > version->length ? baseline->length : version->length;
    while (rest > slots->quiet &&
           same_values(tl_version_slot(version, rest - 1), tl_version_slot(baseline, rest - 1), 0))
        rest--;
    for (uint32_t index = first; index < TL_BLOCK_SLOTS; index++) {
        const tl_slot *now = tl_version_slot(version, index);
        status change = index >= rest ? REST
                        : slots->bodies.coder.range.passed > FULL
                            ? STOP
                            : status_of(now, tl_version_slot(baseline, index), slots->bodies.has_velocities);
        tl_slot copy = *now;
        code_slot(slots, index, change, &copy);
        if (change >= REST)
            return change == STOP ? index : TL_BLOCK_SLOTS;
        slots->neighbor = now->values[TL_SLOT_ID] ? now : slots->neighbor;
    }
    return TL_BLOCK_SLOTS;
}

void tl_packed_encode_with(const tl_tables *tables, tl_tally *tallies, const tl_packing *packing, uint32_t block,
                           uint64_t tick, const tl_version *version, const tl_references *references, tl_pool *pool,
                           tl_encoding *encoding)
{
    header head = {.block = block, .age = tick - version->tick};
    tl_references used = {0};
    for (int i = 0; i < TL_REFERENCES && references->versions[i]; i++) {
        used.versions[i] = references->versions[i];
        head.gaps[i] = (i ? used.versions[i - 1] : version)->tick - used.versions[i]->tick;
    }
    encoding->slice_count = 0;
    while (head.first < TL_BLOCK_SLOTS) {
        uint8_t bytes[TL_MAX_SLICE];
        slice_coder slots = {.bodies.coder = {.range = tl_range_writer(bytes), .tables = tables, .tallies = tallies},
                             .references = used};
        code_header(&slots.bodies.coder, &head);
        start_slots(&slots, packing, &head);
        code_braking(&slots, version);
        uint32_t end = write_slots(&slots, version, (uint32_t)head.first);

        size_t index = encoding->slice_count++, size = tl_range_finish(&slots.bodies.coder.range);
        encoding->sizes[index] = size;
        encoding->slices[index] = memcpy(tl_pool_allocate(pool, size, 1), bytes, size);
        encoding->checksums[index] = checksum_of(&head, version->tick, version->slots, version->length, end);
        head.first = end;
    }
}

void tl_packed_encode(const tl_packing *packing, uint32_t block, uint64_t tick, const tl_version *version,
                      const tl_references *references, tl_pool *pool, tl_encoding *encoding)
{
    tl_packed_encode_with(&tl_packed_tables, NULL, packing, block, tick, version, references, pool, encoding);
}

static bool find_references(const header *head, const tl_history *history, tl_slice *slice, tl_references *references)
{
    uint64_t tick = slice->began;
    slice->reference = 0;
    for (int i = 0; i < TL_REFERENCES && head->gaps[i]; i++) {
        if (!history || head->gaps[i] > tick)
            return false;
        slice->reference = tick -= head->gaps[i];
        references->versions[i] = tl_history_find(history, tick);
        if (!references->versions[i] || references->versions[i]->missing)
            return false;
    }
    return true;
}

static bool read_slots(slice_coder *slots, tl_slice *slice)
{
    status change = SAME;
    for (slice->end = slice->first; slice->end < TL_BLOCK_SLOTS; slice->end++) {
        tl_slot *slot = &slice->slots[slice->end];
        *slot = *tl_version_slot(slots->references.versions[0], slice->end);
        if (change != REST)
            change = code_slot(slots, slice->end, SAME, slot);
        if (change == STOP)
            break;
        if (slots->bodies.coder.malformed || (uint64_t)slot->values[TL_SLOT_ID] > UINT32_MAX)
            return false;
        slots->neighbor = slot->values[TL_SLOT_ID] ? slot : slots->neighbor;
    }
    return slice->end > slice->first;
}

size_t tl_packed_decode(const tl_packing *packing, const uint8_t *data, size_t size, uint64_t tick,
                        tl_history_finder *find, void *context, tl_slice *slice, uint32_t *checksum)
{
    slice_coder slots = {
        .bodies.coder = {.range = tl_range_reader(data, size), .reading = true, .tables = &tl_packed_tables}};
    header head = {0};
    code_header(&slots.bodies.coder, &head);
    if (head.block >= TL_MAX_BLOCKS || head.age > tick || head.first >= TL_BLOCK_SLOTS)
        return 0;
    slice->block = (uint32_t)head.block;
    slice->first = (uint32_t)head.first;
    slice->began = tick - head.age;
    if (!find_references(&head, find(context, slice->block), slice, &slots.references))
        return 0;
    start_slots(&slots, packing, &head);
    code_braking(&slots, NULL);
    if (!read_slots(&slots, slice))
        return 0;
    *checksum = checksum_of(&head, slice->began, slice->slots, TL_BLOCK_SLOTS, slice->end);
    size_t used = slots.bodies.coder.range.passed + tl_range_tail(&slots.bodies.coder.range);
    return used <= size ? used : 0;
}
