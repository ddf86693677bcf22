/* Lua's values, to and from JSON and vectors. */
#include <jansson.h>
#include <stdlib.h>

#include "script_api.h"

enum { MAX_DEPTH = 32 };

static const char *const axes[] = {"x", "y", "z", "w"};

/* What lies deeper than the limit becomes nil. */
static void push_value(lua_State *lua, json_t *value, int depth)
{
    bool has_room = depth < MAX_DEPTH && lua_checkstack(lua, 2);
    if (json_is_object(value) && has_room) {
        lua_createtable(lua, 0, (int)json_object_size(value));
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            push_value(lua, json_object_iter_value(at), depth + 1);
            lua_setfield(lua, -2, json_object_iter_key(at));
        }
    } else if (json_is_array(value) && has_room) {
        lua_createtable(lua, (int)json_array_size(value), 0);
        for (size_t i = 0; i < json_array_size(value); i++) {
            push_value(lua, json_array_get(value, i), depth + 1);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
    } else if (json_is_string(value)) {
        lua_pushlstring(lua, json_string_value(value), json_string_length(value));
    } else if (json_is_integer(value)) {
        lua_pushinteger(lua, json_integer_value(value));
    } else if (json_is_real(value)) {
        lua_pushnumber(lua, json_real_value(value));
    } else if (json_is_boolean(value)) {
        lua_pushboolean(lua, json_is_true(value));
    } else {
        lua_pushnil(lua);
    }
}

void tl_script_push_json(lua_State *lua, const char *text)
{
    json_t *value = text ? json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL) : NULL;
    push_value(lua, value, 0);
    json_decref(value);
}

static json_t *take_value(lua_State *lua, int depth);

static json_t *take_table(lua_State *lua, int depth)
{
    size_t length = lua_rawlen(lua, -1), count = 0;
    json_t *result = length > 0 ? json_array() : json_object();
    bool sound = depth < MAX_DEPTH && lua_checkstack(lua, 3);
    for (size_t i = 1; sound && i <= length; i++) {
        lua_rawgeti(lua, -1, (lua_Integer)i);
        sound = json_array_append_new(result, take_value(lua, depth + 1)) == 0;
        lua_pop(lua, 1);
    }
    int table = lua_gettop(lua);
    for (lua_pushnil(lua); sound && lua_next(lua, table); lua_pop(lua, 1))
        sound = length > 0 ? ++count <= length
                           : lua_type(lua, -2) == LUA_TSTRING &&
                                 json_object_set_new(result, lua_tostring(lua, -2), take_value(lua, depth + 1)) == 0;
    lua_settop(lua, table);
    if (sound)
        return result;
    json_decref(result);
    return NULL;
}

/* Of the top of the stack. NULL if JSON cannot hold it. */
static json_t *take_value(lua_State *lua, int depth)
{
    switch (lua_type(lua, -1)) {
    case LUA_TBOOLEAN:
        return json_boolean(lua_toboolean(lua, -1));
    case LUA_TNUMBER:
        return lua_isinteger(lua, -1) ? json_integer(lua_tointeger(lua, -1)) : json_real(lua_tonumber(lua, -1));
    case LUA_TSTRING:
        return json_stringn(lua_tostring(lua, -1), lua_rawlen(lua, -1));
    case LUA_TTABLE:
        return take_table(lua, depth);
    default:
        return NULL;
    }
}

const char *tl_script_to_json(lua_State *lua, int index)
{
    lua_pushvalue(lua, index);
    json_t *value = take_value(lua, 0);
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    json_decref(value);
    if (!text)
        luaL_error(lua,
                   "data may hold only booleans, finite numbers, UTF-8, lists and tables with string keys, %d deep",
                   MAX_DEPTH);
    const char *kept = lua_pushstring(lua, text);
    free(text);
    return kept;
}

void tl_script_push_vector(lua_State *lua, const double *values, int count)
{
    lua_createtable(lua, 0, count);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(lua, values[i]);
        lua_setfield(lua, -2, axes[i]);
    }
}

void tl_script_read_vector(lua_State *lua, int index, const char *what, double values[3])
{
    index = lua_absindex(lua, index);
    for (int i = 0; i < 3; i++) {
        if (!lua_istable(lua, index) ||
            (lua_rawlen(lua, index) ? lua_geti(lua, index, i + 1) : lua_getfield(lua, index, axes[i])) != LUA_TNUMBER)
            luaL_error(lua, "%s must be a vector, such as {1, 0, 0} or {x = 1, y = 0, z = 0}", what);
        values[i] = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
}
