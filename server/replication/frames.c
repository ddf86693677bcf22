#include "replication/frames.h"

#include <stdlib.h>
#include <string.h>

#include "map.h"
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
    tl_map places;           /* By id. */
    tl_catalog *catalog;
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
    frames->catalog = tl_catalog_create();
    return frames;
}

void tl_frames_destroy(tl_frames *frames)
{
    for (size_t i = 0; i < frames->block_count; i++) {
        tl_block *block = &frames->blocks[i].shared;
        tl_history_clear(&block->history);
        for (size_t slot = 0; slot < TL_BLOCK_SLOTS; slot++)
            tl_catalog_drop(frames->catalog, block->descriptions[slot]);
    }
    tl_catalog_destroy(frames->catalog);
    tl_pool_free(&frames->encodings);
    free(frames->blocks);
    tl_map_free(&frames->places);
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
    block->draft = tl_history_add(&block->shared.history, UINT64_MAX, TL_BLOCK_SLOTS);
    block->shared.redescribed = 0;
    if (latest)
        memcpy(block->draft->slots, latest->slots, TL_BLOCK_SLOTS * sizeof(tl_slot));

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
    const tl_map_value *found = tl_map_find(&frames->places, id);
    return found ? (place)found->number : NOWHERE;
}

void tl_frames_describe(tl_frames *frames, uint32_t id, const Tl__Body *description)
{
    place where = place_of(frames, id);
    if (where == NOWHERE) {
        where = claim_vacancy(frames, description->motion == TL__BODY__MOTION__STATIC);
        tl_map_enter(&frames->places, id)->number = where;
    }
    uint32_t index = where / TL_BLOCK_SLOTS, slot = where % TL_BLOCK_SLOTS;
    draft_of(frames, index);
    tl_block *block = &frames->blocks[index].shared;
    block->redescribed |= UINT64_C(1) << slot;

    Tl__Description heading = TL__DESCRIPTION__INIT;
    TL_PUT(heading, id, id);
    TL_PUT(heading, block, index);
    TL_PUT(heading, slot, slot);
    if (!block->descriptions[slot])
        block->descriptions[slot] = tl_catalog_add(frames->catalog, description);
    tl_entry_write(block->descriptions[slot], heading, description);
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
    tl_catalog_drop(frames->catalog, block->shared.descriptions[slot]);
    block->shared.descriptions[slot] = NULL;
    tl_map_remove(&frames->places, id);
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

void tl_frames_forget(tl_frames *frames, uint64_t tick)
{
    for (size_t i = 0; i < frames->changed_count; i++)
        tl_history_forget(&frames->blocks[frames->changed[i]].shared.history, tick, 0);
}

tl_catalog *tl_frames_catalog(const tl_frames *frames)
{
    return frames->catalog;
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
