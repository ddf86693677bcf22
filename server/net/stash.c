#include "stash.h"

#include <stdlib.h>
#include <string.h>

#include "proto/memory.h"

bool tl_stash_push(tl_stash *stash, uint64_t number, ProtobufCBinaryData packed)
{
    if (stash->count == TL_WINDOW_COUNT || stash->size + packed.len > TL_WINDOW_BYTES)
        return false;
    tl_stashed *item = tl_allocate(1, sizeof *item + packed.len);
    item->number = number;
    item->size = packed.len;
    if (packed.len > 0)
        memcpy(item->data, packed.data, packed.len);
    *(stash->first ? &stash->last->next : &stash->first) = item;
    stash->last = item;
    stash->count++;
    stash->size += packed.len;
    return true;
}

void tl_stash_drop_first(tl_stash *stash)
{
    tl_stashed *item = stash->first;
    stash->first = item->next;
    stash->count--;
    stash->size -= item->size;
    free(item);
}

void tl_stash_free(tl_stash *stash)
{
    while (stash->first)
        tl_stash_drop_first(stash);
}
