#include "mirror.h"

#include <stdlib.h>
#include <string.h>

/* Descriptions and states race each other, so a slot keeps the newest description beside the one on show. */
typedef struct seat {
    Tl__Description *shown, *next; /* Either may be NULL. */
    tl_kinematics state;
} seat;

struct tl_mirror_block {
    tl_history history;
    uint64_t confirmed; /* The last tick at which the version on show is known to have been true. */
    bool unsettled;
    seat seats[TL_BLOCK_SLOTS];
};

static void replace(Tl__Description **target, Tl__Description *source)
{
    tl__description__free_unpacked(*target, NULL);
    *target = source;
}

static uint32_t id_of(const Tl__Description *description)
{
    return description ? description->id : 0;
}

void tl_mirror_free(tl_mirror *mirror)
{
    for (size_t i = 0; i < mirror->block_count; i++) {
        tl_mirror_block *block = mirror->blocks[i];
        if (!block)
            continue;
        for (size_t slot = 0; slot < TL_BLOCK_SLOTS; slot++) {
            replace(&block->seats[slot].shown, NULL);
            replace(&block->seats[slot].next, NULL);
        }
        tl_history_clear(&block->history);
        free(block);
    }
    free(mirror->blocks);
    free(mirror->unsettled);
    free(mirror->roster);
    *mirror = (tl_mirror){0};
}

/* Gathering */

static tl_mirror_block *unsettle(tl_mirror *mirror, uint32_t index)
{
    mirror->blocks = tl_reserve(mirror->blocks, &mirror->block_capacity, index + 1, sizeof(tl_mirror_block *));
    while (mirror->block_count <= index)
        mirror->blocks[mirror->block_count++] = NULL;
    if (!mirror->blocks[index])
        mirror->blocks[index] = tl_allocate(1, sizeof(tl_mirror_block));

    tl_mirror_block *block = mirror->blocks[index];
    if (!block->unsettled) {
        mirror->unsettled = tl_reserve(mirror->unsettled, &mirror->unsettled_capacity, mirror->unsettled_count + 1,
                                       sizeof *mirror->unsettled);
        mirror->unsettled[mirror->unsettled_count++] = index;
        block->unsettled = true;
    }
    return block;
}

void tl_mirror_describe(tl_mirror *mirror, Tl__Description *description)
{
    if (!description->id || !description->body || description->block >= TL_MAX_BLOCKS ||
        description->slot >= TL_BLOCK_SLOTS) {
        tl__description__free_unpacked(description, NULL);
        return;
    }
    seat *place = &unsettle(mirror, description->block)->seats[description->slot];
    replace(&place->next, description);
}

bool tl_mirror_add_slice(tl_mirror *mirror, const Tl__Slice *slice, uint64_t tick)
{
    if (slice->block >= TL_MAX_BLOCKS)
        return false;
    tl_history *history = &unsettle(mirror, slice->block)->history;
    tl_slice decoded;
    if (!tl_plain_decode(slice, tick, history, &decoded))
        return false;
    tl_history_store(history, &decoded, tick);
    /* The server's baselines only move forward, but older snapshots may still be on their way. */
    if (slice->baseline)
        tl_history_forget(history, tick - slice->age - slice->baseline, TL_OPEN_SNAPSHOTS);
    return true;
}

/* Publishing */

/* Returns false if the slot's body has no description yet, and so stays hidden. */
static bool show_slot(tl_mirror *mirror, seat *place, const tl_slot *slot)
{
    uint32_t id = (uint32_t)slot->values[TL_SLOT_ID], before = id_of(place->shown);
    if (id && id_of(place->next) == id) {
        replace(&place->shown, place->next);
        place->next = NULL;
    } else if (id_of(place->shown) != id) {
        replace(&place->shown, NULL);
    }
    if (id_of(place->shown) != before) {
        mirror->roster_stale = true;
        place->state = (tl_kinematics){0};
    }
    if (id_of(place->shown))
        tl_dequantize(&mirror->precision, slot, &place->state);
    return id_of(place->shown) == id;
}

/* Returns false if a body of the first world stays hidden. */
static bool show_block(tl_mirror *mirror, tl_mirror_block *block, uint64_t tick)
{
    const tl_version *version = tl_history_at(&block->history, tick);
    if (!version)
        return true;
    bool all_shown = true, awaited = false;
    for (size_t slot = 0; slot < TL_BLOCK_SLOTS; slot++) {
        bool shown = show_slot(mirror, &block->seats[slot], &version->slots[slot]);
        all_shown &= shown;
        awaited |= !shown && version->slots[slot].values[TL_SLOT_ID] <= mirror->last_awaited;
    }
    block->confirmed = version->confirmed;
    block->unsettled = !all_shown || version != block->history.versions[block->history.count - 1];
    return !awaited;
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t left = ((const tl_listing *)a)->id, right = ((const tl_listing *)b)->id;
    return (left > right) - (left < right);
}

static void rebuild_roster(tl_mirror *mirror)
{
    mirror->roster = tl_reserve(mirror->roster, &mirror->roster_capacity, mirror->block_count * TL_BLOCK_SLOTS,
                                sizeof *mirror->roster);
    mirror->body_count = 0;
    for (uint32_t index = 0; index < mirror->block_count; index++)
        for (uint32_t slot = 0; mirror->blocks[index] && slot < TL_BLOCK_SLOTS; slot++) {
            uint32_t id = id_of(mirror->blocks[index]->seats[slot].shown);
            if (id)
                mirror->roster[mirror->body_count++] = (tl_listing){id, index, slot};
        }
    qsort(mirror->roster, mirror->body_count, sizeof *mirror->roster, compare_ids);
    mirror->roster_stale = false;
}

bool tl_mirror_publish(tl_mirror *mirror, uint64_t tick, uint64_t true_at)
{
    bool all_shown = true;
    size_t kept = 0;
    for (size_t i = 0; i < mirror->unsettled_count; i++) {
        tl_mirror_block *block = mirror->blocks[mirror->unsettled[i]];
        all_shown &= show_block(mirror, block, tick);
        if (block->unsettled)
            mirror->unsettled[kept++] = mirror->unsettled[i];
    }
    mirror->unsettled_count = kept;
    if (true_at > mirror->true_at)
        mirror->true_at = true_at;

    mirror->whole |= all_shown;
    if (mirror->whole)
        mirror->tick = tick;
    if (mirror->whole && mirror->roster_stale)
        rebuild_roster(mirror);
    return mirror->whole;
}

/* Reading */

static const seat *seat_of(const tl_mirror *mirror, size_t index)
{
    return &mirror->blocks[mirror->roster[index].block]->seats[mirror->roster[index].slot];
}

size_t tl_mirror_find_id(const tl_mirror *mirror, uint32_t id)
{
    if (mirror->body_count == 0)
        return 0;
    const tl_listing *found =
        bsearch(&(tl_listing){.id = id}, mirror->roster, mirror->body_count, sizeof *found, compare_ids);
    return found ? (size_t)(found - mirror->roster) : mirror->body_count;
}

size_t tl_mirror_find_name(const tl_mirror *mirror, const char *name)
{
    for (size_t index = 0; name && *name && index < mirror->body_count; index++)
        if (strcmp(seat_of(mirror, index)->shown->body->name, name) == 0)
            return index;
    return mirror->body_count;
}

const Tl__Description *tl_mirror_description(const tl_mirror *mirror, size_t index)
{
    return index < mirror->body_count ? seat_of(mirror, index)->shown : NULL;
}

bool tl_mirror_read(const tl_mirror *mirror, size_t index, tl_client_body *body)
{
    if (index >= mirror->body_count)
        return false;
    const seat *place = seat_of(mirror, index);
    uint64_t confirmed = mirror->blocks[mirror->roster[index].block]->confirmed;
    uint64_t true_at = confirmed > mirror->true_at ? confirmed : mirror->true_at;
    *body = (tl_client_body){
        .id = id_of(place->shown),
        .name = place->shown->body->name,
        .motion = (tl_client_motion)place->shown->body->motion,
        .thruster_count = (uint32_t)place->shown->body->n_thrusters,
        .shape_count = (uint32_t)place->shown->body->n_shapes,
        .tick = true_at < mirror->tick ? true_at : mirror->tick,
        .asleep = place->state.asleep,
        .frozen = place->state.frozen,
    };
    memcpy(body->position, place->state.position, sizeof body->position);
    memcpy(body->rotation, place->state.rotation, sizeof body->rotation);
    memcpy(body->velocity, place->state.velocity, sizeof body->velocity);
    memcpy(body->angular_velocity, place->state.angular_velocity, sizeof body->angular_velocity);
    return true;
}
