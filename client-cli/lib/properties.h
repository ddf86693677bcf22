/* The properties of one holder: the room, a player or a body. */
#ifndef TL_CLIENT_PROPERTIES_H
#define TL_CLIENT_PROPERTIES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct tl_held_property {
    char *name, *json;
} tl_held_property;

/* Zero is an empty set. */
typedef struct tl_held_properties {
    tl_held_property *items; /* By name. */
    size_t count, capacity;
    char *object; /* All of them, as JSON. Made when it is first asked for. */
} tl_held_properties;

/* Copies both texts. NULL removes the property. Returns whether anything has changed. */
bool tl_held_put(tl_held_properties *properties, const char *name, const char *json);

/* A value, or with a NULL name the object. NULL if there is none. */
const char *tl_held_get(const tl_held_properties *properties, const char *name);

void tl_held_free(tl_held_properties *properties);

#endif
