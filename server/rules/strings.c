/* The `string` and `utf8` libraries. A function that builds a string pays for it in the allocator. */
#include <math.h>
#include <string.h>

#include <lualib.h>

#include "internal.h"

/* Repeating an empty string builds nothing, and would still loop. */
static int repeat(lua_State *lua)
{
    lua_Integer count = luaL_checkinteger(lua, 2);
    tl_lua_charge(lua, count > 0 ? (uint64_t)count / 4 : 0);
    return tl_lua_call_overridden(lua);
}

/* Keeps addresses and the sign of a NaN out of the text. */
static int format(lua_State *lua)
{
    size_t length;
    const char *text = luaL_checklstring(lua, 1, &length);
    tl_lua_charge(lua, length + 8 * (uint64_t)lua_gettop(lua));
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '%')
            continue;
        i += 1 + strspn(text + i + 1, "-+ #.0123456789");
        luaL_argcheck(lua, text[i] != 'p', 1, "%p is not available, as addresses differ between processes");
    }
    for (int i = 2; i <= lua_gettop(lua); i++) {
        if (lua_istable(lua, i) || lua_isfunction(lua, i))
            tl_lua_push_text(lua, i, NULL);
        else if (lua_type(lua, i) == LUA_TNUMBER && isnan(lua_tonumber(lua, i)))
            lua_pushnumber(lua, NAN);
        else
            continue;
        lua_replace(lua, i);
    }
    return tl_lua_call_overridden(lua);
}

void tl_lua_open_strings(lua_State *lua)
{
    luaopen_string(lua);
    tl_lua_withhold(lua, (const char *[]){"dump", "pack", "packsize", "unpack", NULL});
    tl_lua_override(lua, (luaL_Reg[]){{"format", format}, {"rep", repeat}, {0}});
    tl_lua_meter(lua, (const char *[]){"byte", "char", NULL});
    tl_lua_add_patterns(lua);
    lua_setglobal(lua, "string");

    luaopen_utf8(lua);
    tl_lua_meter(lua, (const char *[]){"char", "codepoint", "len", "offset", NULL});
    lua_setglobal(lua, "utf8");
}
