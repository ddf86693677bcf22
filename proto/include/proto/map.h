/* A hash table on 64-bit keys. Ids are never reused, so an array by id would grow for ever. A zeroed map is empty. */
#ifndef TL_PROTO_MAP_H
#define TL_PROTO_MAP_H

#include <stddef.h>
#include <stdint.h>

typedef union tl_map_value {
    uint64_t number;
    void *pointer;
} tl_map_value;

typedef struct tl_map {
    struct tl_map_slot *slots;
    size_t capacity, count;
} tl_map;

/* A value stays where it is until a key is added or removed. */
tl_map_value *tl_map_find(const tl_map *map, uint64_t key); /* NULL if the key is not there. */
tl_map_value *tl_map_enter(tl_map *map, uint64_t key);      /* Adds it with a zero, if need be. */

void tl_map_remove(tl_map *map, uint64_t key);
void tl_map_free(tl_map *map);

#endif
