#include "wire/history.h"

#include <stdlib.h>
#include <string.h>

#include "proto/memory.h"

/* How many versions began by `tick`. Most questions are about the newest, so the search starts there. */
static size_t count_begun(const tl_history *history, uint64_t tick)
{
    size_t count = history->count;
    while (count > 0 && history->versions[count - 1]->tick > tick)
        count--;
    return count;
}

static void drop_oldest(tl_history *history, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(history->versions[i]);
    history->count -= count;
    for (size_t i = 0; i < history->count; i++)
        history->versions[i] = history->versions[i + count];
}

tl_version *tl_history_find(const tl_history *history, uint64_t tick)
{
    size_t begun = count_begun(history, tick);
    return begun > 0 && history->versions[begun - 1]->tick == tick ? history->versions[begun - 1] : NULL;
}

const tl_version *tl_history_at(const tl_history *history, uint64_t tick)
{
    for (size_t i = count_begun(history, tick); i > 0; i--)
        if (!history->versions[i - 1]->missing)
            return history->versions[i - 1];
    return NULL;
}

tl_version *tl_history_add(tl_history *history, uint64_t tick, uint32_t length)
{
    if (history->count == TL_HISTORY_LENGTH)
        drop_oldest(history, 1);
    size_t place = count_begun(history, tick);
    for (size_t i = history->count++; i > place; i--)
        history->versions[i] = history->versions[i - 1];

    tl_version *version = tl_allocate(1, sizeof *version + length * sizeof(tl_slot));
    version->length = length;
    version->tick = version->confirmed = tick;
    version->missing = UINT64_MAX;
    history->versions[place] = version;
    return version;
}

/* A small world leaves most of its block empty. Only a slice that is the whole block can tell. */
static uint32_t length_for(const tl_slice *slice)
{
    uint32_t length = TL_BLOCK_SLOTS;
    while (slice->end - slice->first == TL_BLOCK_SLOTS && length > 0 &&
           memcmp(&slice->slots[length - 1], tl_version_slot(NULL, 0), sizeof(tl_slot)) == 0)
        length--;
    return length;
}

void tl_history_store(tl_history *history, const tl_slice *slice, uint64_t tick)
{
    tl_version *version = tl_history_find(history, slice->began);
    if (!version)
        version = tl_history_add(history, slice->began, length_for(slice));
    uint32_t count = slice->end - slice->first;
    for (uint32_t i = slice->first; i < slice->end && i < version->length; i++)
        version->slots[i] = slice->slots[i];
    version->missing &= ~(UINT64_MAX >> (TL_BLOCK_SLOTS - count) << slice->first);
    if (tick > version->confirmed)
        version->confirmed = tick;
}

void tl_history_forget(tl_history *history, uint64_t tick, size_t spare)
{
    size_t begun = count_begun(history, tick);
    if (begun > spare + 1)
        drop_oldest(history, begun - spare - 1);
}

void tl_history_forget_unconfirmed(tl_history *history, uint64_t tick)
{
    size_t count = 0;
    while (count < history->count && history->versions[count]->confirmed < tick)
        count++;
    drop_oldest(history, count);
}

void tl_history_clear(tl_history *history)
{
    drop_oldest(history, history->count);
}
