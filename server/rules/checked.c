/* checked(value, shape): a clean copy of a player's data, or nil if it has another shape. */
#include <math.h>
#include <string.h>

#include "internal.h"
#include "proto/text.h"

enum { MAX_DEPTH = 16, MAX_TEXT_BYTES = 256 };

/* Far beyond any use, and small enough that products of such numbers stay finite. */
static const double max_number = 1e15;

/* Each function here takes the value and the shape on top of the stack, and pushes the copy above them if it fits. */
static bool push_copy(lua_State *lua, int depth);

static bool is_number_within(lua_State *lua, int index, double low, double high)
{
    return lua_type(lua, index) == LUA_TNUMBER && lua_tonumber(lua, index) >= low && lua_tonumber(lua, index) <= high;
}

static bool is_text(lua_State *lua, int index)
{
    if (lua_type(lua, index) != LUA_TSTRING || lua_rawlen(lua, index) > MAX_TEXT_BYTES)
        return false;
    const char *text = lua_tostring(lua, index);
    return strlen(text) == lua_rawlen(lua, index) && tl_text_is_printable(text);
}

static bool push_vector_copy(lua_State *lua, int count, bool as_unit)
{
    double parts[4], square = 0;
    if (!tl_lua_to_vector(lua, -2, parts, count))
        return false;
    for (int i = 0; i < count; i++)
        square += parts[i] * parts[i];
    if (!(square <= max_number * max_number) || (as_unit && square < 1e-18))
        return false;
    for (int i = 0; as_unit && i < count; i++)
        parts[i] /= sqrt(square);
    tl_lua_push_vector(lua, parts, count);
    return true;
}

static bool push_named_copy(lua_State *lua)
{
    enum { BOOLEAN, NUMBER, INTEGER, STRING, VECTOR, DIRECTION, ROTATION, KINDS };
    static const char *const names[] = {"boolean", "number", "integer", "string", "vector", "direction", "rotation"};
    const char *name = lua_tostring(lua, -1);
    size_t length = strlen(name);
    bool is_optional = length > 0 && name[length - 1] == '?';
    length -= is_optional;
    int kind = 0;
    while (kind < KINDS && (strlen(names[kind]) != length || strncmp(names[kind], name, length) != 0))
        kind++;
    if (kind == KINDS)
        luaL_error(lua, "checked: \"%s\" is not boolean, number, integer, string, vector, direction or rotation", name);
    bool fits = is_optional && lua_isnil(lua, -2);
    if (!fits && kind >= VECTOR)
        return push_vector_copy(lua, kind == ROTATION ? 4 : 3, kind != VECTOR);
    if (kind == BOOLEAN)
        fits |= lua_isboolean(lua, -2);
    else if (kind == STRING)
        fits |= is_text(lua, -2);
    else
        fits |= is_number_within(lua, -2, -max_number, max_number) && (kind == NUMBER || lua_isinteger(lua, -2));
    lua_pushvalue(lua, -2);
    return fits;
}

/* Data that is absent counts as an empty table, so that a message whose keys are all optional needs none. */
static bool push_record_copy(lua_State *lua, int depth)
{
    int shape = lua_gettop(lua), value = shape - 1;
    size_t count;
    const tl_lua_key *keys = tl_lua_sorted_keys(lua, shape, &count);
    luaL_argcheck(lua, keys && depth < MAX_DEPTH, 2, "the shape nests too deep, or has a table as a key");
    if (!lua_istable(lua, value) && !lua_isnil(lua, value))
        return false;
    tl_lua_unveil(lua, value);
    lua_createtable(lua, 0, (int)count);
    int copy = lua_gettop(lua);
    for (size_t i = 0; i < count; i++) {
        tl_lua_push_key(lua, &keys[i]);
        lua_pushvalue(lua, -1);
        if (lua_isnil(lua, value))
            lua_copy(lua, value, -1);
        else
            lua_rawget(lua, value);
        lua_pushvalue(lua, copy + 1);
        lua_rawget(lua, shape);
        if (!push_copy(lua, depth + 1))
            return false;
        lua_copy(lua, -1, copy + 2);
        lua_settop(lua, copy + 2);
        lua_rawset(lua, copy);
    }
    return true;
}

static bool push_copy(lua_State *lua, int depth)
{
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    tl_lua_charge(lua, TL_LUA_TABLE_COST);
    if (lua_type(lua, -1) == LUA_TSTRING)
        return push_named_copy(lua);
    luaL_argcheck(lua, lua_istable(lua, -1), 2, "a shape is a name, a range {low, high}, or a table of shapes");
    double range[2];
    if (tl_lua_to_vector(lua, -1, range, 2)) {
        lua_pushvalue(lua, -2);
        return is_number_within(lua, -1, range[0], range[1]);
    }
    tl_lua_unveil(lua, -1);
    return push_record_copy(lua, depth);
}

static int checked(lua_State *lua)
{
    lua_settop(lua, 2);
    if (!push_copy(lua, 0))
        lua_pushnil(lua);
    return 1;
}

void tl_lua_open_checked(lua_State *lua)
{
    lua_register(lua, "checked", checked);
}
