/* The JSON that properties, messages, claims and results are made of. */
#ifndef TL_ROOM_VALUES_H
#define TL_ROOM_VALUES_H

#include "body.pb-c.h"
#include "proto/error.h"
#include "proto/memory.h"

/* NULL if it is absent or null. */
const char *tl_json_of(const Tl__FreeForm *value);

/* It must be one line of JSON, since it goes into state lines as it is. It may be absent. */
bool tl_check_value(const char *key, const Tl__FreeForm *value, size_t most_bytes, tl_error *error);

/* Of a property or a message. */
bool tl_check_label(const char *name, tl_error *error);

/* Borrows the text. NULL for NULL. */
Tl__FreeForm *tl_free_form(tl_pool *pool, const char *json);

#endif
