#include "values.h"

#include <jansson.h>
#include <string.h>

#include "model/model.h"
#include "proto/text.h"
#include "room/game.h"

const char *tl_json_of(const Tl__FreeForm *value)
{
    return value && value->json && strcmp(value->json, "null") != 0 ? value->json : NULL;
}

static bool is_within_depth(json_t *value, int depth)
{
    if (depth == 0)
        return !json_is_array(value) && !json_is_object(value);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!is_within_depth(json_array_get(value, i), depth - 1))
            return false;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (!is_within_depth(json_object_iter_value(at), depth - 1))
            return false;
    return true;
}

bool tl_check_value(const char *key, const Tl__FreeForm *value, size_t most_bytes, tl_error *error)
{
    const char *json = tl_json_of(value);
    if (!json)
        return true;
    if (strlen(json) > most_bytes)
        return tl_fail_at(error, key, "it takes %zu bytes as JSON, and the limit is %zu", strlen(json), most_bytes);
    if (!tl_text_is_printable(json))
        return tl_fail_at(error, key, "its JSON must be one line of UTF-8, with control characters escaped");
    json_error_t fault;
    json_t *parsed = json_loads(json, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &fault);
    if (!parsed)
        return tl_fail_at(error, key, "it is not JSON: %s", fault.text);
    bool is_shallow = is_within_depth(parsed, TL_MAX_VALUE_DEPTH);
    json_decref(parsed);
    return is_shallow || tl_fail_at(error, key, "it is nested more than %d deep", TL_MAX_VALUE_DEPTH);
}

bool tl_check_label(const char *name, tl_error *error)
{
    return name && name[0] ? tl_check_name(name, error) : tl_fail(error, "it needs a \"name\"");
}

Tl__FreeForm *tl_free_form(tl_pool *pool, const char *json)
{
    if (!json)
        return NULL;
    Tl__FreeForm *value = tl_pool_message(pool, &tl__free_form__descriptor);
    value->json = (char *)json;
    return value;
}
