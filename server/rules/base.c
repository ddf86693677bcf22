/* Lua's basic functions, less those that reach outside the sandbox or would differ between two processes. */
#include <math.h>
#include <string.h>

#include <lualib.h>

#include "internal.h"
#include "proto/text.h"

enum { MAX_PRINTED_BYTES = 1024 };

const char *tl_lua_push_text(lua_State *lua, int index, size_t *length)
{
    index = lua_absindex(lua, index);
    int type = lua_type(lua, index);
    bool has_address = type == LUA_TTABLE || type == LUA_TFUNCTION;
    if (has_address && luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        lua_pop(lua, 1);
        has_address = false;
    }
    if (has_address)
        lua_pushstring(lua, lua_typename(lua, type));
    else if (type == LUA_TNUMBER && isnan(lua_tonumber(lua, index)))
        lua_pushliteral(lua, "nan");
    else
        luaL_tolstring(lua, index, NULL);
    return lua_tolstring(lua, -1, length);
}

static int to_string(lua_State *lua)
{
    luaL_checkany(lua, 1);
    tl_lua_push_text(lua, 1, NULL);
    return 1;
}

/* A table is shown as JSON where it can be, which is more use than its type. */
static void push_printed(lua_State *lua, int index)
{
    const char *text = tl_lua_push_text(lua, index, NULL);
    if (!lua_istable(lua, index) || strcmp(text, "table") != 0)
        return;
    tl_error error;
    tl_pool_clear(&tl_lua_script(lua)->pool);
    int top = lua_gettop(lua);
    lua_pushvalue(lua, index);
    const char *json = tl_lua_to_json(lua, &error);
    lua_settop(lua, top - 1);
    lua_pushstring(lua, json ? json : "table");
}

static int print(lua_State *lua)
{
    tl_room *room = tl_lua_room(lua);
    char line[MAX_PRINTED_BYTES + 1];
    size_t used = 0;
    tl_lua_charge(lua, TL_LUA_COMMAND_COST);
    for (int i = 1, count = lua_gettop(lua); i <= count && used < MAX_PRINTED_BYTES; i++) {
        if (i > 1)
            line[used++] = ' ';
        push_printed(lua, i);
        const char *text = lua_tostring(lua, -1);
        size_t length = strnlen(text, MAX_PRINTED_BYTES - used);
        memcpy(line + used, text, length);
        used += length;
        lua_pop(lua, 1);
    }
    line[used] = 0;
    tl_text_make_printable(line);
    tl_room_log(room, line);
    return 0;
}

/* Calls what lies above `base`, and leaves whether it succeeded and then its results or its error. */
static bool call_protected(lua_State *lua, int base)
{
    lua_pushboolean(lua, true);
    lua_insert(lua, base + 1);
    int status = lua_pcall(lua, lua_gettop(lua) - base - 2, LUA_MULTRET, 0);
    if (status == LUA_OK)
        return true;
    tl_lua_pass_on_fatal(lua, status);
    tl_lua_charge(lua, TL_LUA_COMMAND_COST);
    lua_pushboolean(lua, false);
    lua_replace(lua, base + 1);
    return false;
}

static int protected_call(lua_State *lua)
{
    luaL_checkany(lua, 1);
    call_protected(lua, 0);
    return lua_gettop(lua);
}

/* The handler runs after the stack has unwound. Inside an error, Lua would not count its instructions. */
static int handled_call(lua_State *lua)
{
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_remove(lua, 2);
    lua_insert(lua, 1);
    if (!call_protected(lua, 1)) {
        lua_pushvalue(lua, 1);
        lua_insert(lua, -2);
        lua_call(lua, 1, 1);
    }
    return lua_gettop(lua) - 1;
}

static int get_metatable(lua_State *lua)
{
    luaL_checkany(lua, 1);
    if (!tl_lua_push_metatable(lua, 1) || tl_lua_is_our_metatable(lua, -1))
        lua_pushnil(lua);
    return 1;
}

static void check_changeable(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argcheck(lua, !tl_lua_unveil(lua, 1), 1, "a table made outside the hooks is constant");
}

/* As a hook's metatables are constant, none can become weak later, and a save can name them. */
static int set_metatable(lua_State *lua)
{
    check_changeable(lua);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    lua_settop(lua, 2);
    if (lua_istable(lua, 2)) {
        luaL_argcheck(lua, tl_lua_unveil(lua, 2) || !tl_lua_script(lua)->loaded, 2,
                      "a metatable must be made outside the hooks");
        lua_pushliteral(lua, "__gc");
        lua_pushliteral(lua, "__mode");
        bool is_weak = lua_rawget(lua, 2) != LUA_TNIL;
        lua_pop(lua, 1);
        luaL_argcheck(lua, lua_rawget(lua, 2) == LUA_TNIL && !is_weak, 2, "__gc and __mode are not available");
        lua_pop(lua, 1);
    }
    lua_setmetatable(lua, 1);
    return 1;
}

static int raw_read(lua_State *lua)
{
    luaL_checkany(lua, 1);
    tl_lua_unveil(lua, 1);
    return tl_lua_call_overridden(lua);
}

static int raw_write(lua_State *lua)
{
    check_changeable(lua);
    return tl_lua_call_overridden(lua);
}

void tl_lua_open_base(lua_State *lua)
{
    static const luaL_Reg overrides[] = {
        {"getmetatable", get_metatable},
        {"next", tl_lua_next},
        {"pairs", tl_lua_pairs},
        {"pcall", protected_call},
        {"print", print},
        {"rawget", raw_read},
        {"rawlen", raw_read},
        {"rawset", raw_write},
        {"setmetatable", set_metatable},
        {"tostring", to_string},
        {"xpcall", handled_call},
        {0},
    };
    luaopen_base(lua);
    tl_lua_withhold(lua, (const char *[]){"collectgarbage", "dofile", "load", "loadfile", "warn", NULL});
    tl_lua_override(lua, overrides);
    tl_lua_meter(lua, (const char *[]){"select", "tonumber", NULL});
    lua_pop(lua, 1);
}
