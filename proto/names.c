#include "proto/names.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "proto/memory.h"

struct tl_name_slot {
    const char *name;
    uint32_t hash, number;
};

static uint32_t hash_of(const char *name)
{
    return (uint32_t)XXH3_64bits(name, strlen(name));
}

/* The slot that holds the name, or the free one where it belongs. The table is never more than half full. */
static struct tl_name_slot *slot_for(const tl_names *names, const char *name, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct tl_name_slot *slot = &names->slots[i & (names->capacity - 1)];
        if (!slot->name || (slot->hash == hash && strcmp(slot->name, name) == 0))
            return slot;
    }
}

static void grow(tl_names *names)
{
    tl_names old = *names;
    names->capacity = old.capacity ? 2 * old.capacity : 16;
    names->slots = tl_allocate(names->capacity, sizeof *names->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].name)
            *slot_for(names, old.slots[i].name, old.slots[i].hash) = old.slots[i];
    free(old.slots);
}

uint32_t tl_names_find(const tl_names *names, const char *name)
{
    return names->count ? slot_for(names, name, hash_of(name))->number : 0;
}

uint32_t tl_names_put(tl_names *names, const char *name, uint32_t number)
{
    if (2 * names->count >= names->capacity)
        grow(names);
    uint32_t hash = hash_of(name);
    struct tl_name_slot *slot = slot_for(names, name, hash);
    uint32_t previous = slot->number;
    names->count += !slot->name;
    *slot = (struct tl_name_slot){name, hash, number};
    return previous;
}

void tl_names_remove(tl_names *names, const char *name)
{
    if (!tl_names_find(names, name))
        return;
    struct tl_name_slot *slot = slot_for(names, name, hash_of(name));
    *slot = (struct tl_name_slot){0};
    names->count--;
    /* The gap would hide the names that were placed beyond it, so each is placed again. */
    for (size_t i = (size_t)(slot - names->slots) + 1; (slot = &names->slots[i & (names->capacity - 1)])->name; i++) {
        struct tl_name_slot moved = *slot;
        *slot = (struct tl_name_slot){0};
        *slot_for(names, moved.name, moved.hash) = moved;
    }
}

void tl_names_free(tl_names *names)
{
    free(names->slots);
    *names = (tl_names){0};
}
