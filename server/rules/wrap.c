/* Fits Lua's own libraries to the sandbox: a function is replaced, made to pay, or taken away. */

#include "internal.h"

void tl_lua_override(lua_State *lua, const luaL_Reg *functions)
{
    for (; functions->name; functions++) {
        lua_getfield(lua, -1, functions->name);
        lua_pushcclosure(lua, functions->func, 1);
        lua_setfield(lua, -2, functions->name);
    }
}

/* In the same frame, so that its errors name the function and the script's line. */
int tl_lua_call_overridden(lua_State *lua)
{
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static int metered(lua_State *lua)
{
    uint64_t cost = 0;
    for (int i = lua_gettop(lua); i > 0; i--)
        cost += 1 + (lua_type(lua, i) == LUA_TSTRING ? lua_rawlen(lua, i) / TL_LUA_BYTES_PER_INSTRUCTION : 0);
    int results = tl_lua_call_overridden(lua);
    tl_lua_script(lua)->allowance -= (int64_t)cost + results; /* The stack may be too full to raise an error here. */
    return results;
}

void tl_lua_meter(lua_State *lua, const char *const *names)
{
    for (; *names; names++)
        tl_lua_override(lua, (luaL_Reg[]){{*names, metered}, {0}});
}

void tl_lua_withhold(lua_State *lua, const char *const *names)
{
    for (; *names; names++) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, *names);
    }
}
