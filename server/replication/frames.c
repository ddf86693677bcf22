#include "replication/frames.h"

#include <stdlib.h>
#include <string.h>

#include "proto/memory.h"

typedef struct cached_encoding {
    struct cached_encoding *next;
    const tl_version *baseline;
    tl_encoding encoding;
} cached_encoding;

typedef struct stored_block {
    tl_block shared;
    bool is_static;    /* Static bodies keep to their own blocks, which then never change. */
    tl_version *draft; /* The version that the next commit completes, if the block has changed. */
    uint64_t cache_tick;
    cached_encoding *cache;
} stored_block;

/* Where a body is: its block times TL_BLOCK_SLOTS, plus its slot. */
typedef uint32_t place;
#define NOWHERE UINT32_MAX

struct tl_frames {
    tl_precision precision;
    uint64_t tick;
    stored_block *blocks;
    size_t block_count, block_capacity;
    size_t first_vacancy[2]; /* For moving and for static bodies: no earlier block has room. */
    place *places;           /* By id. */
    size_t place_count, place_capacity;
    uint32_t *changed;
    size_t changed_count, changed_capacity;
    bool committed; /* `changed` is the last frame's, not the next's. */
    uint64_t frame_count;
    uint64_t recent_ticks[TL_HISTORY_LENGTH];
    tl_pool encodings; /* Of the last frame. */
};

tl_frames *tl_frames_create(tl_precision precision)
{
    tl_frames *frames = tl_allocate(1, sizeof *frames);
    frames->precision = precision;
    return frames;
}

void tl_frames_destroy(tl_frames *frames)
{
    for (size_t i = 0; i < frames->block_count; i++)
        tl_history_clear(&frames->blocks[i].shared.history);
    tl_pool_free(&frames->encodings);
    free(frames->blocks);
    free(frames->places);
    free(frames->changed);
    free(frames);
}

static void start_frame(tl_frames *frames)
{
    if (frames->committed)
        frames->changed_count = 0;
    frames->committed = false;
}

static tl_version *draft_of(tl_frames *frames, uint32_t index)
{
    stored_block *block = &frames->blocks[index];
    if (block->draft)
        return block->draft;

    const tl_version *latest = tl_history_at(&block->shared.history, UINT64_MAX);
    block->draft = tl_history_add(&block->shared.history, UINT64_MAX);
    block->shared.redescribed = 0;
    if (latest)
        memcpy(block->draft->slots, latest->slots, sizeof latest->slots);

    start_frame(frames);
    frames->changed =
        tl_reserve(frames->changed, &frames->changed_capacity, frames->changed_count + 1, sizeof *frames->changed);
    frames->changed[frames->changed_count++] = index;
    return block->draft;
}

static place claim_vacancy(tl_frames *frames, bool is_static)
{
    size_t index = frames->first_vacancy[is_static];
    while (index < frames->block_count &&
           (frames->blocks[index].is_static != is_static || frames->blocks[index].shared.occupied == UINT64_MAX))
        index++;
    frames->first_vacancy[is_static] = index;
    if (index == frames->block_count) {
        frames->blocks = tl_reserve(frames->blocks, &frames->block_capacity, index + 1, sizeof *frames->blocks);
        frames->blocks[frames->block_count++] = (stored_block){.is_static = is_static};
    }
    tl_block *block = &frames->blocks[index].shared;
    int slot = __builtin_ctzll(~block->occupied);
    block->occupied |= UINT64_C(1) << slot;
    return (place)(index * TL_BLOCK_SLOTS + slot);
}

static place place_of(const tl_frames *frames, uint32_t id)
{
    return id < frames->place_count ? frames->places[id] : NOWHERE;
}

void tl_frames_describe(tl_frames *frames, uint32_t id, const Tl__Body *description)
{
    frames->places = tl_reserve(frames->places, &frames->place_capacity, (size_t)id + 1, sizeof *frames->places);
    while (frames->place_count <= id)
        frames->places[frames->place_count++] = NOWHERE;
    if (frames->places[id] == NOWHERE)
        frames->places[id] = claim_vacancy(frames, description->motion == TL__BODY__MOTION__STATIC);

    uint32_t index = frames->places[id] / TL_BLOCK_SLOTS, slot = frames->places[id] % TL_BLOCK_SLOTS;
    draft_of(frames, index);
    frames->blocks[index].shared.descriptions[slot] = description;
    frames->blocks[index].shared.redescribed |= UINT64_C(1) << slot;
}

void tl_frames_set(tl_frames *frames, uint32_t id, const tl_kinematics *state)
{
    place where = place_of(frames, id);
    if (where == NOWHERE)
        return;
    uint32_t index = where / TL_BLOCK_SLOTS, slot = where % TL_BLOCK_SLOTS;
    const stored_block *block = &frames->blocks[index];
    tl_slot quantized = tl_quantize(&frames->precision, id, state);
    /* A move too small to show starts no version. */
    if (block->draft ||
        memcmp(&quantized, &tl_history_at(&block->shared.history, UINT64_MAX)->slots[slot], sizeof quantized) != 0)
        draft_of(frames, index)->slots[slot] = quantized;
}

void tl_frames_remove(tl_frames *frames, uint32_t id)
{
    place where = place_of(frames, id);
    if (where == NOWHERE)
        return;
    uint32_t index = where / TL_BLOCK_SLOTS, slot = where % TL_BLOCK_SLOTS;
    stored_block *block = &frames->blocks[index];
    draft_of(frames, index)->slots[slot] = (tl_slot){0};
    block->shared.occupied &= ~(UINT64_C(1) << slot);
    block->shared.descriptions[slot] = NULL;
    frames->places[id] = NOWHERE;
    if (index < frames->first_vacancy[block->is_static])
        frames->first_vacancy[block->is_static] = index;
}

/* A block that has come to rest needs its old versions no more. Each frame looks at a 64th of the blocks. */
static void forget_old_versions(tl_frames *frames)
{
    size_t turn = frames->frame_count++ % TL_HISTORY_LENGTH;
    for (size_t i = turn; i < frames->block_count; i += TL_HISTORY_LENGTH)
        tl_history_forget(&frames->blocks[i].shared.history, frames->recent_ticks[turn], 0);
    frames->recent_ticks[turn] = frames->tick;
}

void tl_frames_commit(tl_frames *frames, uint64_t tick)
{
    start_frame(frames);
    for (size_t i = 0; i < frames->changed_count; i++) {
        stored_block *block = &frames->blocks[frames->changed[i]];
        block->draft->tick = block->draft->confirmed = tick;
        block->draft->missing = 0;
        block->draft = NULL;
    }
    frames->committed = true;
    frames->tick = tick;
    tl_pool_free(&frames->encodings);
    forget_old_versions(frames);
}

tl_precision tl_frames_precision(const tl_frames *frames)
{
    return frames->precision;
}

uint64_t tl_frames_tick(const tl_frames *frames)
{
    return frames->tick;
}

uint32_t tl_frames_block_count(const tl_frames *frames)
{
    return (uint32_t)frames->block_count;
}

const tl_block *tl_frames_block(const tl_frames *frames, uint32_t index)
{
    return &frames->blocks[index].shared;
}

const uint32_t *tl_frames_changed(const tl_frames *frames, size_t *count)
{
    *count = frames->changed_count;
    return frames->changed;
}

const tl_encoding *tl_frames_encode(tl_frames *frames, uint32_t index, const tl_version *baseline)
{
    stored_block *block = &frames->blocks[index];
    if (block->cache_tick != frames->tick) {
        block->cache_tick = frames->tick;
        block->cache = NULL;
    }
    for (const cached_encoding *cached = block->cache; cached; cached = cached->next)
        if (cached->baseline == baseline)
            return &cached->encoding;

    cached_encoding *fresh = tl_pool_allocate(&frames->encodings, 1, sizeof *fresh);
    fresh->next = block->cache;
    fresh->baseline = baseline;
    block->cache = fresh;
    const tl_version *latest = tl_history_at(&block->shared.history, frames->tick);
    tl_plain_encode(index, frames->tick, latest, baseline, &frames->encodings, &fresh->encoding);
    return &fresh->encoding;
}
