/* The `table` library. A length may be huge, or change each time it is asked for, so each loop pays in advance. */
#include <lualib.h>

#include "internal.h"

static lua_Integer list_length(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Integer length = luaL_len(lua, 1);
    luaL_argcheck(lua, length >= 0 && length < LUA_MAXINTEGER, 1, "length out of range");
    return length;
}

static void charge_range(lua_State *lua, lua_Integer first, lua_Integer last)
{
    if (first < last)
        tl_lua_charge(lua, (lua_Unsigned)last - (lua_Unsigned)first);
}

static int insert_item(lua_State *lua)
{
    lua_Integer end = list_length(lua) + 1;
    if (lua_gettop(lua) != 2 && lua_gettop(lua) != 3)
        return luaL_error(lua, "table.insert takes a list, perhaps a position, and a value");
    lua_Integer position = lua_gettop(lua) == 3 ? luaL_checkinteger(lua, 2) : end;
    luaL_argcheck(lua, position >= 1 && position <= end, 2, "position out of bounds");
    charge_range(lua, position, end);
    for (; end > position; end--) {
        lua_geti(lua, 1, end - 1);
        lua_seti(lua, 1, end);
    }
    lua_seti(lua, 1, position);
    return 0;
}

static int remove_item(lua_State *lua)
{
    lua_Integer last = list_length(lua), position = luaL_optinteger(lua, 2, last);
    luaL_argcheck(lua, position == last || (position >= 1 && position <= last + 1), 2, "position out of bounds");
    charge_range(lua, position, last);
    lua_geti(lua, 1, position);
    for (; position < last; position++) {
        lua_geti(lua, 1, position + 1);
        lua_seti(lua, 1, position);
    }
    lua_pushnil(lua);
    lua_seti(lua, 1, position);
    return 1;
}

static int move_items(lua_State *lua)
{
    charge_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
    return tl_lua_call_overridden(lua);
}

static int join_items(lua_State *lua)
{
    lua_settop(lua, 4);
    lua_Integer last = luaL_optinteger(lua, 4, list_length(lua));
    charge_range(lua, luaL_optinteger(lua, 3, 1), last);
    lua_pushinteger(lua, last);
    lua_replace(lua, 4);
    return tl_lua_call_overridden(lua);
}

/* The stack of a sort. */
enum { LIST = 1, ORDER, FROM, TO };

static bool comes_before(lua_State *lua, lua_Integer a, lua_Integer b)
{
    bool has_order = !lua_isnil(lua, ORDER);
    tl_lua_charge(lua, 4);
    lua_pushvalue(lua, ORDER);
    lua_rawgeti(lua, FROM, a);
    lua_rawgeti(lua, FROM, b);
    if (has_order)
        lua_call(lua, 2, 1);
    bool before = has_order ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT);
    lua_settop(lua, TO);
    return before;
}

static void merge(lua_State *lua, lua_Integer start, lua_Integer middle, lua_Integer end)
{
    lua_Integer left = start, right = middle;
    for (lua_Integer i = start; i < end; i++) {
        bool take_right = left == middle || (right < end && comes_before(lua, right, left));
        lua_rawgeti(lua, FROM, take_right ? right++ : left++);
        lua_rawseti(lua, TO, i);
    }
}

/* A stable merge sort. Lua's own picks pivots by the clock, so equal items would end up in any order. */
static int sort_items(lua_State *lua)
{
    lua_Integer end = list_length(lua) + 1;
    luaL_argexpected(lua, lua_isnoneornil(lua, ORDER) || lua_isfunction(lua, ORDER), ORDER, "function");
    charge_range(lua, 0, end);
    lua_settop(lua, ORDER);
    lua_newtable(lua);
    lua_newtable(lua);
    for (lua_Integer i = 1; i < end; i++) {
        lua_geti(lua, LIST, i);
        lua_rawseti(lua, FROM, i);
    }
    for (lua_Integer run = 1; run < end - 1; run *= 2) {
        for (lua_Integer start = 1; start < end; start += 2 * run)
            merge(lua, start, start + run < end ? start + run : end, start + 2 * run < end ? start + 2 * run : end);
        lua_insert(lua, FROM);
    }
    for (lua_Integer i = 1; i < end; i++) {
        lua_rawgeti(lua, FROM, i);
        lua_seti(lua, LIST, i);
    }
    return 0;
}

void tl_lua_open_tables(lua_State *lua)
{
    static const luaL_Reg overrides[] = {
        {"concat", join_items},  {"insert", insert_item}, {"move", move_items},
        {"remove", remove_item}, {"sort", sort_items},    {0},
    };
    luaopen_table(lua);
    tl_lua_override(lua, overrides);
    tl_lua_meter(lua, (const char *[]){"pack", "unpack", NULL});
    lua_setglobal(lua, "table");
}
