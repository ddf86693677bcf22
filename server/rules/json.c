/* Free-form data: JSON into Lua's values, and back. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <jansson.h>

#include "internal.h"
#include "proto/number.h"
#include "proto/text.h"

enum {
    MAX_BYTES = 4 * TL_MAX_MESSAGE_BYTES, /* Only stops the work. The room has the exact limits. */
    MAX_HOLES = 64,                       /* A list with more, and more holes than items, is written as an object. */
};

void tl_lua_push_plain_number(lua_State *lua, double number)
{
    if (fabs(number) <= TL_MAX_WHOLE && number == floor(number))
        lua_pushinteger(lua, (lua_Integer)number);
    else
        lua_pushnumber(lua, number);
}

static bool push_value(lua_State *lua, json_t *value, int depth);

static bool push_array(lua_State *lua, json_t *array, int depth)
{
    tl_lua_push_list(lua, json_array_size(array));
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (!push_value(lua, json_array_get(array, i), depth))
            return false;
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return true;
}

static bool push_object(lua_State *lua, json_t *object, int depth)
{
    lua_createtable(lua, 0, (int)json_object_size(object));
    for (void *pair = json_object_iter(object); pair; pair = json_object_iter_next(object, pair)) {
        if (!push_value(lua, json_object_iter_value(pair), depth))
            return false;
        lua_setfield(lua, -2, json_object_iter_key(pair));
    }
    return true;
}

static bool push_value(lua_State *lua, json_t *value, int depth)
{
    luaL_checkstack(lua, 4, NULL);
    if (json_is_array(value))
        return depth < TL_MAX_VALUE_DEPTH && push_array(lua, value, depth + 1);
    if (json_is_object(value))
        return depth < TL_MAX_VALUE_DEPTH && push_object(lua, value, depth + 1);
    if (json_is_string(value))
        lua_pushlstring(lua, json_string_value(value), json_string_length(value));
    else if (json_is_number(value))
        tl_lua_push_plain_number(lua, json_number_value(value));
    else if (json_is_boolean(value))
        lua_pushboolean(lua, json_is_true(value));
    else
        lua_pushnil(lua);
    return true;
}

void tl_lua_push_json(lua_State *lua, const char *json)
{
    tl_script *script = tl_lua_script(lua);
    int top = lua_gettop(lua);
    json_decref(script->parsed); /* If an error cut the last use short. */
    script->parsed = NULL;
    if (json) {
        tl_lua_charge(lua, TL_LUA_TABLE_COST + strlen(json));
        script->parsed = json_loads(json, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    }
    if (!push_value(lua, script->parsed, 0)) {
        lua_settop(lua, top);
        lua_pushnil(lua);
    }
    json_decref(script->parsed);
    script->parsed = NULL;
}

static void put(lua_State *lua, const char *text)
{
    tl_write_text(&tl_lua_script(lua)->output, text);
}

/* Zeros and broken UTF-8 become U+FFFD, so that cutting a player's text short cannot end the room. */
static void put_string(lua_State *lua, const char *text, size_t length)
{
    put(lua, "\"");
    for (const char *end = text + length; text < end && tl_lua_script(lua)->output.length <= MAX_BYTES;) {
        const char *start = text;
        uint32_t character = TL_REPLACEMENT_CHARACTER;
        bool is_valid = *start && tl_text_next(&text, &character);
        text += !*start;
        if (character == '"' || character == '\\')
            put(lua, "\\");
        if (is_valid && !tl_text_is_control(character))
            tl_write_bytes(&tl_lua_script(lua)->output, start, (size_t)(text - start));
        else
            tl_write_short(&tl_lua_script(lua)->output, "\\u%04" PRIx32, character);
    }
    put(lua, "\"");
}

static bool put_value(lua_State *lua, int depth, tl_error *error);

/* The table lies below its keys on the stack. */
static bool put_array(lua_State *lua, lua_Integer length, int depth, tl_error *error)
{
    put(lua, "[");
    for (lua_Integer i = 1; i <= length; i++) {
        put(lua, i > 1 ? "," : "");
        lua_rawgeti(lua, -2, i);
        if (!put_value(lua, depth, error))
            return tl_fail_within(error, "[%lld]", i);
    }
    put(lua, "]");
    return true;
}

static bool put_object(lua_State *lua, const tl_lua_key *keys, size_t count, int depth, tl_error *error)
{
    put(lua, "{");
    for (size_t i = 0; i < count; i++) {
        size_t length;
        tl_lua_push_key(lua, &keys[i]);
        const char *name = tl_lua_push_text(lua, -1, &length);
        put(lua, i > 0 ? "," : "");
        put_string(lua, name, length);
        put(lua, ":");
        lua_insert(lua, -2);
        lua_rawget(lua, -4);
        if (!put_value(lua, depth, error))
            return tl_fail_within(error, "%s", name);
        lua_pop(lua, 1);
    }
    put(lua, "}");
    return true;
}

/* 0 unless the keys are those of a list. */
static lua_Integer list_length(const tl_lua_key *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (keys[i].kind != TL_KEY_INTEGER || keys[i].integer < 1)
            return 0;
    return count > 0 && keys[count - 1].integer <= 2 * (lua_Integer)count + MAX_HOLES ? keys[count - 1].integer : 0;
}

static bool put_table(lua_State *lua, int depth, tl_error *error)
{
    if (depth > TL_MAX_VALUE_DEPTH)
        return tl_fail(error, "tables nest more than %d deep, or one holds itself", TL_MAX_VALUE_DEPTH);
    luaL_checkstack(lua, 8, NULL);
    tl_lua_charge(lua, TL_LUA_TABLE_COST);
    bool is_list = tl_lua_is_a(lua, -1, TL_LUA_LIST);
    tl_lua_unveil(lua, -1);
    size_t count;
    const tl_lua_key *keys = tl_lua_sorted_keys(lua, -1, &count);
    if (!keys)
        return tl_fail(error, "the table " TL_LUA_UNORDERED_KEY);
    lua_Integer length = list_length(keys, count);
    bool done = length > 0 || (is_list && count == 0) ? put_array(lua, length, depth, error)
                                                      : put_object(lua, keys, count, depth, error);
    lua_pop(lua, 1);
    return done;
}

static bool put_number(lua_State *lua, tl_error *error)
{
    tl_number_text number;
    if (lua_isinteger(lua, -1))
        (void)snprintf(number.text, sizeof number.text, "%lld", lua_tointeger(lua, -1));
    else if (isfinite(lua_tonumber(lua, -1)))
        number = tl_number_format(lua_tonumber(lua, -1));
    else
        return tl_fail(error, "the number is not finite");
    put(lua, number.text);
    return true;
}

/* Pops the value. After a failure, the stack may hold anything. */
static bool put_value(lua_State *lua, int depth, tl_error *error)
{
    int type = lua_type(lua, -1);
    bool done = true;
    if (type == LUA_TTABLE)
        done = put_table(lua, depth + 1, error);
    else if (type == LUA_TNUMBER)
        done = put_number(lua, error);
    else if (type == LUA_TSTRING)
        put_string(lua, lua_tostring(lua, -1), lua_rawlen(lua, -1));
    else if (type == LUA_TBOOLEAN)
        put(lua, lua_toboolean(lua, -1) ? "true" : "false");
    else if (type == LUA_TNIL)
        put(lua, "null");
    else
        return tl_fail(error, "a function cannot be sent");
    lua_pop(lua, 1);
    if (done && tl_lua_script(lua)->output.length > MAX_BYTES)
        return tl_fail(error, "the data is far longer than %d bytes of JSON", TL_MAX_MESSAGE_BYTES);
    return done;
}

char *tl_lua_to_json(lua_State *lua, tl_error *error)
{
    tl_script *script = tl_lua_script(lua);
    int top = lua_gettop(lua);
    script->output.length = 0;
    lua_pushvalue(lua, -1);
    bool done = put_value(lua, 0, error);
    lua_settop(lua, top);
    tl_lua_charge(lua, script->output.length);
    return done ? tl_pool_copy_text(&script->pool, script->output.text, script->output.length) : NULL;
}
