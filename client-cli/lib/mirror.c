#include "mirror.h"

#include <stdlib.h>

#include "track.h"

static void replace(Tl__Description **target, Tl__Description *source)
{
    tl__description__free_unpacked(*target, NULL);
    *target = source;
}

static void free_body(tl_mirror_body *body)
{
    replace(&body->shown, NULL);
    replace(&body->next, NULL);
    free(body->track);
    free(body);
}

void tl_mirror_free(tl_mirror *mirror)
{
    for (size_t i = 0; i < mirror->blocks.count; i++) {
        tl_mirror_block *block = mirror->blocks.items[i];
        if (block)
            tl_history_clear(&block->history);
        free(block);
    }
    for (size_t i = 0; i < mirror->bodies.count; i++)
        free_body(mirror->bodies.items[i]);
    free(mirror->blocks.items);
    free(mirror->bodies.items);
    free(mirror->unsettled_blocks.items);
    free(mirror->unsettled_bodies.items);
    free(mirror->roster.items);
    tl_map_free(&mirror->bodies_by_id);
    *mirror = (tl_mirror){0};
}

/* Gathering */

static tl_mirror_block *block_at(tl_mirror *mirror, uint32_t index)
{
    while (mirror->blocks.count <= index)
        tl_mirror_list_add(&mirror->blocks, NULL);
    if (!mirror->blocks.items[index])
        mirror->blocks.items[index] = tl_allocate(1, sizeof(tl_mirror_block));
    return mirror->blocks.items[index];
}

static tl_mirror_body *body_with(tl_mirror *mirror, uint32_t id)
{
    tl_map_value *known = tl_map_enter(&mirror->bodies_by_id, id);
    if (!known->pointer) {
        tl_mirror_body *body = known->pointer = tl_allocate(1, sizeof *body);
        body->id = id;
        body->index = mirror->bodies.count;
        tl_mirror_list_add(&mirror->bodies, body);
    }
    return known->pointer;
}

static tl_mirror_body *unsettle(tl_mirror *mirror, tl_mirror_body *body)
{
    if (!body->unsettled)
        tl_mirror_list_add(&mirror->unsettled_bodies, body);
    body->unsettled = true;
    return body;
}

uint64_t tl_mirror_true_at(const tl_mirror *mirror, const tl_mirror_body *body)
{
    if (!body->home)
        return mirror->is_exact ? mirror->tick : body->true_at;
    uint64_t true_at = body->home->confirmed > mirror->true_at ? body->home->confirmed : mirror->true_at;
    return true_at < mirror->tick ? true_at : mirror->tick;
}

static void evict(tl_mirror *mirror, tl_mirror_body *body)
{
    if (!body || !body->home)
        return;
    body->true_at = tl_mirror_true_at(mirror, body);
    body->home->bodies[body->slot] = NULL;
    body->home = NULL;
    unsettle(mirror, body);
}

void tl_mirror_describe(tl_mirror *mirror, Tl__Description *description)
{
    if (!description->id || !description->body) {
        tl__description__free_unpacked(description, NULL);
        return;
    }
    tl_mirror_body *body = unsettle(mirror, body_with(mirror, description->id));
    replace(&body->next, description);
    body->departs_at = 0;
}

void tl_mirror_put(tl_mirror *mirror, uint32_t id, const tl_kinematics *state)
{
    tl_mirror_body *body = unsettle(mirror, body_with(mirror, id));
    body->has_state = state != NULL;
    if (state)
        body->state = *state;
    else
        replace(&body->shown, NULL);
}

/* The block may be back already, as snapshots can overtake the message. */
static void forget_block(tl_mirror *mirror, tl_mirror_block *block, uint64_t tick)
{
    block->departed_at = tick;
    tl_history_forget_unconfirmed(&block->history, tick);
    for (size_t slot = 0; slot < TL_BLOCK_SLOTS && block->confirmed < tick; slot++)
        evict(mirror, block->bodies[slot]);
}

void tl_mirror_depart(tl_mirror *mirror, const Tl__Departure *departure)
{
    for (size_t i = 0; i < departure->n_bodies; i++) {
        const tl_map_value *known = tl_map_find(&mirror->bodies_by_id, departure->bodies[i]);
        if (known)
            unsettle(mirror, known->pointer)->departs_at = departure->tick;
    }
    for (size_t i = 0; i < departure->n_blocks; i++)
        if (departure->blocks[i] < TL_MAX_BLOCKS)
            forget_block(mirror, block_at(mirror, departure->blocks[i]), departure->tick);
    if (departure->n_blocks > 0) {
        mirror->departures++;
        mirror->last_departure = departure->tick;
    }
}

const tl_history *tl_mirror_history(const tl_mirror *mirror, uint32_t block)
{
    const tl_mirror_block *found = block < mirror->blocks.count ? mirror->blocks.items[block] : NULL;
    return found ? &found->history : NULL;
}

void tl_mirror_add_slice(tl_mirror *mirror, const tl_slice *slice, uint64_t tick)
{
    tl_mirror_block *block = block_at(mirror, slice->block);
    if (tick < block->departed_at)
        return;
    tl_history_store(&block->history, slice, tick);
    /* The server's baselines only move forward, but older snapshots may still be on their way. */
    tl_history_forget(&block->history, slice->reference, TL_OPEN_SNAPSHOTS);
    if (!block->unsettled)
        tl_mirror_list_add(&mirror->unsettled_blocks, block);
    block->unsettled = true;
}

/* Publishing */

/* While a body changes blocks, both may have it. The newer version is right. */
static void show_slot(tl_mirror *mirror, tl_mirror_block *block, const tl_version *version, uint32_t slot)
{
    uint32_t id = (uint32_t)tl_version_slot(version, slot)->values[TL_SLOT_ID];
    tl_mirror_body *body = block->bodies[slot];
    bool stays = body && body->id == id;
    if (!stays) {
        evict(mirror, body);
        body = id ? body_with(mirror, id) : NULL;
        if (!body || body->began > version->tick)
            return;
        evict(mirror, body);
        block->bodies[slot] = unsettle(mirror, body);
        body->home = block;
        body->slot = slot;
        body->since = body->has_state ? body->since : version->tick;
        body->has_state = true;
    }
    body->began = version->tick;
    tl_kinematics before = body->state;
    tl_dequantize(&mirror->precision, &version->slots[slot], &body->state);
    if (mirror->keeps_tracks)
        tl_track_note(mirror, body, &before, stays ? tl_mirror_true_at(mirror, body) : body->true_at, version->tick);
}

/* Returns whether it has more to show later. */
static bool show_block(tl_mirror *mirror, tl_mirror_block *block, uint64_t tick)
{
    const tl_version *version = tl_history_at(&block->history, tick);
    if (!version)
        return block->history.count > 0;
    for (uint32_t slot = 0; slot < TL_BLOCK_SLOTS; slot++)
        show_slot(mirror, block, version, slot);
    block->confirmed = version->confirmed;
    return version != block->history.versions[block->history.count - 1];
}

static void discard(tl_mirror *mirror, tl_mirror_body *body)
{
    tl_mirror_body *last = mirror->bodies.items[--mirror->bodies.count];
    mirror->bodies.items[last->index = body->index] = last;
    tl_map_remove(&mirror->bodies_by_id, body->id);
    free_body(body);
}

/* A body that no block has is gone if no block lags. Otherwise it stays as it was, until it turns up or departs.
 * Returns whether that is still open. */
static bool settle(tl_mirror *mirror, tl_mirror_body *body, uint64_t tick, bool none_lags)
{
    if (body->next) {
        replace(&body->shown, body->next);
        body->edition = ++mirror->editions;
        body->reach = 0;
    }
    body->next = NULL;
    if (body->departs_at && body->departs_at <= tick) {
        replace(&body->shown, NULL);
        body->departs_at = 0;
    }
    bool is_placed = body->home || mirror->is_exact;
    body->has_state &= is_placed || (!none_lags && body->shown);
    bool listed = body->shown && body->has_state;
    mirror->roster_stale |= listed != body->listed;
    body->listed = listed;
    body->unsettled = body->departs_at || (body->has_state && !is_placed);
    if (body->shown || body->has_state)
        return body->unsettled;
    discard(mirror, body);
    return false;
}

static bool has_first_world(const tl_mirror *mirror)
{
    for (size_t i = 0; i < mirror->bodies.count; i++) {
        const tl_mirror_body *body = mirror->bodies.items[i];
        if (!body->shown && body->id <= mirror->last_awaited)
            return false;
    }
    return true;
}

bool tl_mirror_publish(tl_mirror *mirror, uint64_t tick, uint64_t true_at)
{
    size_t kept = 0;
    for (size_t i = 0; i < mirror->unsettled_blocks.count; i++) {
        tl_mirror_block *block = mirror->unsettled_blocks.items[i];
        if ((block->unsettled = show_block(mirror, block, tick)))
            mirror->unsettled_blocks.items[kept++] = block;
    }
    mirror->unsettled_blocks.count = kept;
    kept = 0;
    for (size_t i = 0; i < mirror->unsettled_bodies.count; i++) {
        tl_mirror_body *body = mirror->unsettled_bodies.items[i];
        if (settle(mirror, body, tick, true_at == tick))
            mirror->unsettled_bodies.items[kept++] = body;
    }
    mirror->unsettled_bodies.count = kept;

    mirror->true_at = true_at > mirror->true_at ? true_at : mirror->true_at;
    mirror->tick = tick;
    mirror->whole = mirror->whole || (!mirror->withheld && has_first_world(mirror));
    if (mirror->whole && mirror->roster_stale)
        tl_mirror_list_roster(mirror);
    return mirror->whole;
}
