#include "wire/history.h"

#include <stdlib.h>
#include <string.h>

#include "proto/memory.h"

/* How many versions began by `tick`. Most questions are about the newest, so the search starts there. */
static size_t count_begun(const tl_history *history, uint64_t tick)
{
    size_t count = history->count;
    while (count > 0 && history->ticks[count - 1] > tick)
        count--;
    return count;
}

static void drop_oldest(tl_history *history, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(history->versions[i]);
    history->count -= count;
    memmove(history->versions, history->versions + count, history->count * sizeof(tl_version *));
    memmove(history->ticks, history->ticks + count, history->count * sizeof *history->ticks);
}

tl_version *tl_history_find(const tl_history *history, uint64_t tick)
{
    size_t begun = count_begun(history, tick);
    return begun > 0 && history->ticks[begun - 1] == tick ? history->versions[begun - 1] : NULL;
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
    for (size_t i = history->count++; i > place; i--) {
        history->versions[i] = history->versions[i - 1];
        history->ticks[i] = history->ticks[i - 1];
    }

    tl_version *version = tl_allocate(1, sizeof *version + length * sizeof(tl_slot));
    version->length = length;
    version->tick = version->confirmed = history->ticks[place] = tick;
    version->missing = UINT64_MAX;
    history->versions[place] = version;
    return version;
}

tl_version *tl_history_lengthen(tl_history *history, size_t place, uint32_t length)
{
    tl_version *old = history->versions[place];
    if (length <= old->length)
        return old;
    tl_version *version = tl_allocate(1, sizeof *version + length * sizeof(tl_slot));
    memcpy(version, old, sizeof *old + old->length * sizeof(tl_slot));
    version->length = length;
    free(old);
    return history->versions[place] = version;
}

void tl_history_complete(tl_history *history, uint64_t tick)
{
    tl_version *version = history->versions[history->count - 1];
    version->tick = version->confirmed = history->ticks[history->count - 1] = tick;
    version->missing = 0;
}

/* A small room's blocks are mostly empty, and its clients keep many versions. */
void tl_history_store(tl_history *history, const tl_slice *slice, uint64_t tick)
{
    uint32_t count = slice->end - slice->first, end = slice->end;
    while (end > slice->first && memcmp(&slice->slots[end - 1], tl_version_slot(NULL, 0), sizeof(tl_slot)) == 0)
        end--;
    tl_version *version = tl_history_find(history, slice->began)
                              ? tl_history_lengthen(history, count_begun(history, slice->began) - 1, end)
                              : tl_history_add(history, slice->began, end);
    memcpy(&version->slots[slice->first], &slice->slots[slice->first], (end - slice->first) * sizeof(tl_slot));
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
