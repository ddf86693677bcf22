#include "proto/map.h"

#include <stdbool.h>
#include <stdlib.h>

#include "proto/memory.h"

struct tl_map_slot {
    uint64_t key;
    tl_map_value value;
    bool used;
};

static size_t home_of(const tl_map *map, uint64_t key)
{
    return (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - __builtin_ctzll(map->capacity)));
}

/* The slot that holds the key, or the free one where it belongs. The table is never more than half full. */
static struct tl_map_slot *slot_for(const tl_map *map, uint64_t key)
{
    size_t index = home_of(map, key);
    while (map->slots[index].used && map->slots[index].key != key)
        index = (index + 1) & (map->capacity - 1);
    return &map->slots[index];
}

static void grow(tl_map *map)
{
    tl_map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->slots = tl_allocate(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].used)
            *slot_for(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

tl_map_value *tl_map_find(const tl_map *map, uint64_t key)
{
    struct tl_map_slot *slot = map->count ? slot_for(map, key) : NULL;
    return slot && slot->used ? &slot->value : NULL;
}

tl_map_value *tl_map_enter(tl_map *map, uint64_t key)
{
    tl_map_value *found = tl_map_find(map, key);
    if (found)
        return found;
    if (2 * ++map->count > map->capacity)
        grow(map);
    struct tl_map_slot *slot = slot_for(map, key);
    *slot = (struct tl_map_slot){.key = key, .used = true};
    return &slot->value;
}

void tl_map_remove(tl_map *map, uint64_t key)
{
    if (!tl_map_find(map, key))
        return;
    map->count--;
    /* The keys that had to pass this slot move up, so that removals leave no marks behind. */
    size_t mask = map->capacity - 1, hole = (size_t)(slot_for(map, key) - map->slots);
    for (size_t i = (hole + 1) & mask; map->slots[i].used; i = (i + 1) & mask) {
        if (((i - home_of(map, map->slots[i].key)) & mask) >= ((i - hole) & mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole].used = false;
}

void tl_map_free(tl_map *map)
{
    free(map->slots);
    *map = (tl_map){0};
}
