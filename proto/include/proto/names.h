/* A hash table from names to numbers. A zeroed table is empty. It borrows the names. */
#ifndef TL_PROTO_NAMES_H
#define TL_PROTO_NAMES_H

#include <stddef.h>
#include <stdint.h>

typedef struct tl_names {
    struct tl_name_slot *slots;
    size_t capacity, count;
} tl_names;

/* The name's number, or 0 if it has none. */
uint32_t tl_names_find(const tl_names *names, const char *name);

/* Gives the name a number above 0, and returns the one that it had, or 0. */
uint32_t tl_names_put(tl_names *names, const char *name, uint32_t number);

/* Does nothing if the table lacks the name. */
void tl_names_remove(tl_names *names, const char *name);

/* Leaves the table empty. */
void tl_names_free(tl_names *names);

#endif
