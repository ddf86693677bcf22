#include "properties.h"

#include <stdlib.h>
#include <string.h>

#include "proto/json.h"
#include "proto/memory.h"

/* Where the name is, or would be. */
static size_t place_of(const tl_held_properties *properties, const char *name)
{
    size_t low = 0, high = properties->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(properties->items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static char *print_object(const tl_held_properties *properties)
{
    tl_writer out = {0};
    for (size_t i = 0; i < properties->count; i++) {
        tl_write_text(&out, i == 0 ? "{" : ", ");
        tl_json_write_string(&out, properties->items[i].name);
        tl_write_text(&out, ": ");
        tl_write_text(&out, properties->items[i].json);
    }
    tl_write_text(&out, "}");
    return out.text;
}

const char *tl_held_get(const tl_held_properties *properties, const char *name)
{
    if (properties->count == 0)
        return NULL;
    if (!name && !properties->object)
        ((tl_held_properties *)properties)->object = print_object(properties);
    if (!name)
        return properties->object;
    size_t place = place_of(properties, name);
    bool found = place < properties->count && strcmp(properties->items[place].name, name) == 0;
    return found ? properties->items[place].json : NULL;
}

bool tl_held_put(tl_held_properties *properties, const char *name, const char *json)
{
    const char *old = tl_held_get(properties, name);
    if (old && json ? strcmp(old, json) == 0 : old == json)
        return false;
    size_t place = place_of(properties, name), later = properties->count - place;
    properties->items =
        tl_reserve(properties->items, &properties->capacity, properties->count + 1, sizeof *properties->items);
    tl_held_property *item = &properties->items[place];
    if (!old) {
        memmove(item + 1, item, later * sizeof *item);
        *item = (tl_held_property){tl_copy_text(name), NULL};
        properties->count++;
    }
    free(item->json);
    if (json) {
        item->json = tl_copy_text(json);
    } else {
        free(item->name);
        memmove(item, item + 1, (later - 1) * sizeof *item);
        properties->count--;
    }
    free(properties->object);
    properties->object = NULL;
    return true;
}

void tl_held_free(tl_held_properties *properties)
{
    for (size_t i = 0; i < properties->count; i++) {
        free(properties->items[i].name);
        free(properties->items[i].json);
    }
    free(properties->items);
    free(properties->object);
    *properties = (tl_held_properties){0};
}
