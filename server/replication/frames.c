#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "frames_state.h"

/* Players follow craft, so these are worth the finer choice that small blocks give. */
enum { CRAFT_IN_A_BLOCK = 20 };

tl_frames *tl_frames_create(tl_precision precision, double rate, const double gravity[3])
{
    tl_frames *frames = tl_allocate(1, sizeof *frames);
    frames->precision = precision;
    frames->packing = tl_packing_for(&precision, rate, gravity);
    frames->rate = rate;
    for (uint32_t i = 1; i < TL_REFERENCES; i++)
        frames->gaps[i] = tl_reference_gap(&frames->packing, rate, i);
    frames->catalog = tl_catalog_create();
    return frames;
}

void tl_frames_destroy(tl_frames *frames)
{
    for (size_t i = 0; i < frames->block_count; i++)
        tl_history_clear(&frames->blocks[i].history);
    for (size_t i = 0; i < frames->member_count; i++)
        tl_catalog_drop(frames->catalog, frames->members[i].description);
    tl_catalog_destroy(frames->catalog);
    tl_pool_free(&frames->encodings);
    tl_map_free(&frames->members_by_id);
    void *arrays[] = {
        frames->members,      frames->spare_members.items, frames->arrivals,      frames->blocks,
        frames->outlines,     frames->changed.items,       frames->stirred.items, frames->changed_set.words,
        frames->settled.words};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    free(frames);
}

/* The feeds have seen the last frame, so the indices of its removed bodies are free. */
static void start_frame(tl_frames *frames)
{
    if (!frames->committed)
        return;
    for (size_t i = 0; i < frames->stirred.count; i++) {
        tl_member *member = &frames->members[frames->stirred.items[i]];
        if (member->removed)
            tl_numbers_add(&frames->spare_members, frames->stirred.items[i]);
        member->stirred = member->redescribed = false;
    }
    frames->changed.count = frames->changed_set.count = frames->settled.count = frames->stirred.count = 0;
    frames->committed = false;
}

/* Blocks */

uint32_t tl_block_capacity(tl_class class)
{
    return class.kind == TL_CRAFT ? CRAFT_IN_A_BLOCK : TL_BLOCK_SLOTS;
}

static const tl_version *newest_of(const tl_block *block)
{
    return block->history.count ? block->history.versions[block->history.count - 1] : NULL;
}

static tl_version *draft_of(tl_frames *frames, uint32_t index)
{
    tl_block *block = &frames->blocks[index];
    if (block->draft)
        return block->draft;
    const tl_version *latest = newest_of(block);
    uint64_t occupied = frames->outlines[index].occupied;
    uint32_t length = occupied ? 64 - (uint32_t)__builtin_clzll(occupied) : 0;
    block->draft = tl_history_add(&block->history, UINT64_MAX, length);
    if (latest && length > 0)
        memcpy(block->draft->slots, latest->slots, length * sizeof(tl_slot));
    tl_numbers_add(&frames->changed, index);
    tl_set_put(&frames->changed_set, index, true);
    return block->draft;
}

uint32_t tl_block_open(tl_frames *frames, tl_class class)
{
    size_t index = 0;
    while (index < frames->block_count && frames->outlines[index].occupied)
        index++;
    if (index == frames->block_count) {
        frames->blocks = tl_reserve(frames->blocks, &frames->block_capacity, index + 1, sizeof *frames->blocks);
        frames->outlines = tl_reserve(frames->outlines, &frames->outline_capacity, index + 1, sizeof *frames->outlines);
        frames->blocks[frames->block_count++] = (tl_block){0};
    }
    frames->outlines[index] = (tl_outline){.class = class};
    draft_of(frames, (uint32_t)index);
    return (uint32_t)index;
}

void tl_block_measure(tl_frames *frames, uint32_t index)
{
    const tl_block *block = &frames->blocks[index];
    tl_outline *outline = &frames->outlines[index];
    double count = __builtin_popcountll(outline->occupied);
    double squares = 0;
    for (int axis = 0; axis < 3 && count > 0; axis++) {
        double low = INFINITY, high = -INFINITY, first = NAN, sum = 0, sum_of_squares = 0;
        tl_each_slot (slot, outline->occupied) {
            double place =
                (double)newest_of(block)->slots[slot].values[TL_SLOT_POSITION + axis] * frames->precision.position_step;
            double reach = frames->members[block->members[slot]].description->reach;
            first = isnan(first) ? place : first;
            low = place - reach < low ? place - reach : low;
            high = place + reach > high ? place + reach : high;
            sum += place - first;
            sum_of_squares += (place - first) * (place - first);
        }
        outline->low[axis] = low;
        outline->high[axis] = high;
        outline->middle[axis] = first + sum / count;
        squares += (sum_of_squares - sum * sum / count) / count;
    }
    outline->spread = (float)sqrt(fmax(squares, 0));
}

static float fastest_in(const tl_frames *frames, const tl_version *now, const tl_version *before)
{
    double most = 0;
    for (uint32_t i = 0; i < now->length; i++) {
        const int64_t *to = now->slots[i].values, *from = tl_version_slot(before, i)->values;
        double squared = 0;
        for (int axis = TL_SLOT_POSITION; axis < TL_SLOT_POSITION + 3 && to[TL_SLOT_ID] == from[TL_SLOT_ID]; axis++)
            squared += (double)(to[axis] - from[axis]) * (double)(to[axis] - from[axis]);
        most = squared > most ? squared : most;
    }
    return (float)(sqrt(most) * frames->precision.position_step * frames->rate / (double)(now->tick - frames->tick));
}

/* Members */

static tl_member *stir(tl_frames *frames, uint32_t index)
{
    tl_member *member = &frames->members[index];
    if (!member->stirred)
        tl_numbers_add(&frames->stirred, index);
    member->stirred = true;
    return member;
}

const tl_slot *tl_member_state(const tl_frames *frames, uint32_t index)
{
    const tl_member *member = &frames->members[index];
    if (member->block == TL_NO_BLOCK)
        return &frames->arrivals[member->slot].state;
    return &newest_of(&frames->blocks[member->block])->slots[member->slot];
}

static void leave_block(tl_frames *frames, tl_member *member)
{
    if (member->block == TL_NO_BLOCK)
        return;
    draft_of(frames, member->block)->slots[member->slot] = (tl_slot){0};
    frames->outlines[member->block].occupied &= ~(UINT64_C(1) << member->slot);
    member->block = TL_NO_BLOCK;
}

void tl_member_move(tl_frames *frames, uint32_t index, uint32_t block)
{
    tl_slot state = *tl_member_state(frames, index);
    tl_member *member = stir(frames, index);
    if (member->block == TL_NO_BLOCK || !frames->outlines[block].occupied)
        tl_set_put(&frames->settled, block, true);
    leave_block(frames, member);
    member->block = block;
    member->slot = (uint32_t)__builtin_ctzll(~frames->outlines[block].occupied);
    draft_of(frames, block);
    frames->outlines[block].occupied |= UINT64_C(1) << member->slot;
    tl_block *home = &frames->blocks[block];
    home->members[member->slot] = index;
    home->draft = tl_history_lengthen(&home->history, home->history.count - 1, member->slot + 1);
    home->draft->slots[member->slot] = state;
}

static void await_block(tl_frames *frames, uint32_t index, tl_slot state)
{
    frames->arrivals =
        tl_reserve(frames->arrivals, &frames->arrival_capacity, frames->arrival_count + 1, sizeof *frames->arrivals);
    frames->members[index].slot = (uint32_t)frames->arrival_count;
    frames->arrivals[frames->arrival_count++] = (tl_arrival){index, state};
}

static uint32_t add_member(tl_frames *frames, uint32_t id, const Tl__Body *body)
{
    if (frames->spare_members.count == 0) {
        frames->members =
            tl_reserve(frames->members, &frames->member_capacity, frames->member_count + 1, sizeof *frames->members);
        tl_numbers_add(&frames->spare_members, (uint32_t)frames->member_count++);
    }
    uint32_t index = frames->spare_members.items[--frames->spare_members.count];
    tl_class class = {.kind = body->n_thrusters > 0 ? TL_CRAFT : TL_LOOSE_BODIES};
    if (body->motion == TL__BODY__MOTION__STATIC)
        class.kind = TL_STATIC_BODIES;
    frames->members[index] = (tl_member){
        .id = id, .block = TL_NO_BLOCK, .class = class, .description = tl_catalog_add(frames->catalog, body)};
    tl_map_enter(&frames->members_by_id, id)->number = index;
    await_block(frames, index, (tl_slot){{id}});
    return index;
}

/* Begins a change to the body. False if there is none. */
static bool find_member(tl_frames *frames, uint32_t id, uint32_t *index)
{
    start_frame(frames);
    const tl_map_value *found = tl_map_find(&frames->members_by_id, id);
    if (found)
        *index = (uint32_t)found->number;
    return found != NULL;
}

void tl_frames_describe(tl_frames *frames, uint32_t id, const Tl__Body *description)
{
    uint32_t index;
    if (!find_member(frames, id, &index))
        index = add_member(frames, id, description);
    tl_member *member = stir(frames, index);
    member->redescribed = true;
    tl_entry_write(member->description, id, description);
}

void tl_frames_set(tl_frames *frames, uint32_t id, const tl_kinematics *state)
{
    uint32_t index;
    if (!find_member(frames, id, &index))
        return;
    const tl_member *member = &frames->members[index];
    tl_slot quantized = tl_quantize(&frames->precision, id, state);
    if (member->block == TL_NO_BLOCK)
        frames->arrivals[member->slot].state = quantized;
    /* A move too small to show starts no version. */
    else if (frames->blocks[member->block].draft ||
             memcmp(&quantized, tl_member_state(frames, index), sizeof quantized) != 0)
        draft_of(frames, member->block)->slots[member->slot] = quantized;
}

void tl_frames_remove(tl_frames *frames, uint32_t id)
{
    uint32_t index;
    if (!find_member(frames, id, &index))
        return;
    tl_member *member = stir(frames, index);
    leave_block(frames, member);
    member->removed = true;
    tl_catalog_drop(frames->catalog, member->description);
    member->description = NULL;
    tl_map_remove(&frames->members_by_id, id);
}

void tl_frames_set_group(tl_frames *frames, uint32_t id, uint32_t group)
{
    uint32_t index;
    if (!find_member(frames, id, &index) || frames->members[index].class.group == group)
        return;
    tl_member *member = stir(frames, index);
    member->class.group = group;
    if (member->block == TL_NO_BLOCK)
        return;
    tl_slot state = *tl_member_state(frames, index);
    leave_block(frames, member);
    await_block(frames, index, state);
}

/* Frames */

void tl_frames_keep_neighbors(tl_frames *frames, bool wanted)
{
    frames->keeps_neighbors = wanted;
}

/* A block that has come to rest needs its old versions no more. Each frame looks at a 64th of the blocks. */
static void forget_old_versions(tl_frames *frames)
{
    size_t turn = frames->count++ % TL_HISTORY_LENGTH;
    for (size_t i = turn; i < frames->block_count; i += TL_HISTORY_LENGTH)
        tl_history_forget(&frames->blocks[i].history, frames->recent_ticks[turn], 0);
    frames->recent_ticks[turn] = frames->tick;
}

static void complete_draft(tl_frames *frames, uint32_t index, uint64_t tick)
{
    tl_block *block = &frames->blocks[index];
    const tl_version *before = tl_history_at(&block->history, frames->tick);
    tl_history_complete(&block->history, tick);
    frames->outlines[index].tick = tick;
    frames->outlines[index].speed = fastest_in(frames, block->draft, before);

    block->draft = NULL;
    tl_block_measure(frames, index);
}

void tl_frames_commit(tl_frames *frames, uint64_t tick)
{
    start_frame(frames);
    tl_place_arrivals(frames);
    if (frames->keeps_neighbors)
        tl_regroup(frames);
    for (size_t i = 0; i < frames->changed.count; i++)
        complete_draft(frames, frames->changed.items[i], tick);
    frames->committed = true;
    uint64_t elapsed = tick - frames->tick;
    frames->tick = tick;
    tl_pool_clear(&frames->encodings);
    forget_old_versions(frames);
    for (size_t turn = 0; turn < TL_FRAMES_BETWEEN_ANCHORS; turn++)
        frames->anchors[turn] = (elapsed < 64 ? frames->anchors[turn] << elapsed : 0) |
                                ((frames->count + turn) % TL_FRAMES_BETWEEN_ANCHORS == 0);
}

void tl_frames_forget(tl_frames *frames, uint64_t tick)
{
    uint64_t depth =
        3 * TL_FRAMES_BETWEEN_ANCHORS * (frames->tick - frames->recent_ticks[(frames->count - 2) % TL_HISTORY_LENGTH]);
    for (size_t i = 0; i < TL_REFERENCES; i++)
        depth += 2 * (uint64_t)frames->gaps[i];
    for (size_t i = 0; i < frames->changed.count && tick > depth; i++)
        tl_history_forget(&frames->blocks[frames->changed.items[i]].history, tick == frames->tick ? tick : tick - depth,
                          0);
}

tl_catalog *tl_frames_catalog(const tl_frames *frames)
{
    return frames->catalog;
}

tl_precision tl_frames_precision(const tl_frames *frames)
{
    return frames->precision;
}

const tl_packing *tl_frames_packing(const tl_frames *frames)
{
    return &frames->packing;
}

uint64_t tl_frames_tick(const tl_frames *frames)
{
    return frames->tick;
}
