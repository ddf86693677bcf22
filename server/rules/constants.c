/* A restore runs the file again and then loads `state`, so a hook must change nothing else that lasts. Once the file
 * has run, each table that it can reach is emptied and guards its contents, and its locals are watched.
 *
 * The constants are numbered as a fixed walk finds them, which lets a save refer to them. Those ids are part of the
 * stored format. */
#include <string.h>

#include "internal.h"

enum { LAST_METATABLE_ID = 15, FIRST_SCRIPT_ID = 64 };

/* The keys of a guard, which is the metatable of a constant. No script can make such a key. */
static const char contents_key = 0, metatable_key = 0;

bool tl_lua_unveil(lua_State *lua, int index)
{
    index = lua_absindex(lua, index);
    if (!lua_getmetatable(lua, index))
        return false;
    bool is_constant = lua_rawgetp(lua, -1, &contents_key) != LUA_TNIL;
    if (is_constant)
        lua_copy(lua, -1, index);
    lua_pop(lua, 2);
    return is_constant;
}

lua_Integer tl_lua_constant_id(lua_State *lua, int index)
{
    index = lua_absindex(lua, index);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, TL_LUA_CONSTANTS);
    lua_pushvalue(lua, index);
    lua_rawget(lua, -2);
    lua_Integer id = lua_tointeger(lua, -1);
    lua_pop(lua, 2);
    return id;
}

int tl_lua_push_constant(lua_State *lua, lua_Integer id)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, TL_LUA_CONSTANTS);
    int type = lua_rawgeti(lua, -1, id);
    lua_remove(lua, -2);
    return type;
}

bool tl_lua_is_our_metatable(lua_State *lua, int index)
{
    lua_Integer id = tl_lua_constant_id(lua, index);
    return id > 0 && id <= LAST_METATABLE_ID;
}

bool tl_lua_push_metatable(lua_State *lua, int index)
{
    if (!lua_istable(lua, index) || !lua_getmetatable(lua, index))
        return false;
    lua_Integer id = tl_lua_constant_id(lua, -1);
    if (id)
        tl_lua_push_constant(lua, id);
    else if (lua_rawgetp(lua, -1, &metatable_key) == LUA_TNIL)
        lua_copy(lua, -2, -1);
    lua_remove(lua, -2);
    if (lua_istable(lua, -1))
        return true;
    lua_pop(lua, 1);
    return false;
}

bool tl_lua_is_a(lua_State *lua, int index, int slot)
{
    if (!tl_lua_push_metatable(lua, index))
        return false;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, slot);
    bool same = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return same;
}

/* Pops a table, and gives it the id. The first to get an id is the one that the id stands for. */
static void number(lua_State *lua, lua_Integer id)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, TL_LUA_CONSTANTS);
    if (lua_rawgeti(lua, -1, id) == LUA_TNIL) {
        lua_pushvalue(lua, -3);
        lua_rawseti(lua, -3, id);
    }
    lua_pushvalue(lua, -3);
    lua_pushinteger(lua, id);
    lua_rawset(lua, -4);
    lua_pop(lua, 3);
}

void tl_lua_number_libraries(lua_State *lua)
{
    /* Add only at the ends of these two. */
    static const int metatables[] = {TL_LUA_VECTOR, TL_LUA_ROTATION, TL_LUA_LIST};
    static const char *const libraries[] = {"_G", "math", "string", "table", "utf8", "room"};
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, TL_LUA_CONSTANTS);
    for (size_t i = 0; i < sizeof metatables / sizeof *metatables; i++) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, metatables[i]);
        number(lua, 1 + (lua_Integer)i);
    }
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        lua_getglobal(lua, libraries[i]);
        number(lua, LAST_METATABLE_ID + 1 + (lua_Integer)i);
    }
}

/* Tells 1 from 1.0 and 0.0 from -0.0, and takes NaN for itself. */
static bool identical(lua_State *lua, int a, int b)
{
    if (lua_type(lua, a) != LUA_TNUMBER || lua_type(lua, b) != LUA_TNUMBER)
        return lua_rawequal(lua, a, b);
    if (lua_isinteger(lua, a) || lua_isinteger(lua, b))
        return lua_isinteger(lua, a) == lua_isinteger(lua, b) && lua_rawequal(lua, a, b);
    union {
        double number;
        uint64_t bits;
    } first = {lua_tonumber(lua, a)}, second = {lua_tonumber(lua, b)};
    return first.bits == second.bits;
}

static int guard_write(lua_State *lua)
{
    lua_pushglobaltable(lua);
    bool is_global = lua_rawequal(lua, 1, -1);
    tl_lua_unveil(lua, 1);
    lua_pushvalue(lua, 2);
    lua_rawget(lua, 1);
    if (identical(lua, 3, -1))
        return 0;
    const char *key = tl_lua_push_text(lua, 2, NULL);
    if (!is_global)
        return luaL_error(
            lua, "cannot set \"%s\": a table made outside the hooks is constant; keep what changes in state", key);
    if (strcmp(key, "state") != 0)
        return luaL_error(lua, "the global \"%s\" would not be saved; make it a local of the hook, or use state.%s",
                          key, key);
    if (!lua_istable(lua, 3) || tl_lua_constant_id(lua, 3))
        return luaL_error(lua, "state must be a table, and not a constant one");
    lua_settop(lua, 3);
    lua_rawset(lua, 1);
    return 0;
}

static int guard_length(lua_State *lua)
{
    tl_lua_unveil(lua, 1);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, 1));
    return 1;
}

/* For a constant with an __index of its own, which is the upvalue. */
static int guard_read(lua_State *lua)
{
    lua_pushvalue(lua, 1);
    tl_lua_unveil(lua, 3);
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, 3) != LUA_TNIL)
        return 1;
    lua_settop(lua, 2);
    if (!lua_isfunction(lua, lua_upvalueindex(1))) {
        lua_gettable(lua, lua_upvalueindex(1));
        return 1;
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, 2, 1);
    return 1;
}

/* Copies the pairs of the table on top of the stack, and pops it. */
static void pour_into(lua_State *lua, int target)
{
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, target);
    }
    lua_pop(lua, 1);
}

static int raw_field(lua_State *lua, int table, const char *name)
{
    lua_pushstring(lua, name);
    return lua_rawget(lua, table);
}

/* The guard starts as a copy of the table's own metatable, so that its operators go on working. */
static void push_guard(lua_State *lua, int table, int contents)
{
    lua_createtable(lua, 0, 5);
    int guard = lua_gettop(lua);
    if (lua_getmetatable(lua, table)) {
        lua_pushvalue(lua, -1);
        tl_lua_unveil(lua, -1);
        pour_into(lua, guard);
    } else {
        lua_pushboolean(lua, false);
    }
    lua_rawsetp(lua, guard, &metatable_key);
    lua_pushvalue(lua, contents);
    lua_rawsetp(lua, guard, &contents_key);
    if (raw_field(lua, guard, "__index") == LUA_TNIL)
        lua_copy(lua, contents, -1);
    else
        lua_pushcclosure(lua, guard_read, 1);
    lua_setfield(lua, guard, "__index");
    lua_pushcfunction(lua, guard_write);
    lua_setfield(lua, guard, "__newindex");
    if (raw_field(lua, guard, "__len") == LUA_TNIL) {
        lua_pushcfunction(lua, guard_length);
        lua_setfield(lua, guard, "__len");
    }
    lua_settop(lua, guard);
}

typedef struct freezer {
    int queue, seen; /* Tables on the stack. */
    lua_Integer queued, next_id;
} freezer;

/* Pops a value. False if it has been seen before. */
static bool is_new(lua_State *lua, const freezer *walk)
{
    lua_pushvalue(lua, -1);
    bool unseen = lua_rawget(lua, walk->seen) == LUA_TNIL;
    lua_pop(lua, 1);
    lua_pushboolean(lua, true);
    lua_rawset(lua, walk->seen);
    return unseen;
}

/* Pops a value. */
static void enqueue(lua_State *lua, freezer *walk)
{
    if (lua_isfunction(lua, -1) || (lua_istable(lua, -1) && !tl_lua_is_our_metatable(lua, -1))) {
        lua_pushvalue(lua, -1);
        if (is_new(lua, walk)) {
            lua_rawseti(lua, walk->queue, ++walk->queued);
            return;
        }
    }
    lua_pop(lua, 1);
}

static void freeze_table(lua_State *lua, freezer *walk, int table)
{
    size_t count;
    const tl_lua_key *keys = tl_lua_sorted_keys(lua, table, &count);
    if (!keys)
        luaL_error(lua, "a table made outside the hooks " TL_LUA_UNORDERED_KEY);
    if (raw_field(lua, table, "__mode") != LUA_TNIL || raw_field(lua, table, "__gc") != LUA_TNIL)
        luaL_error(lua, "__gc and __mode are not available, as they depend on when garbage is collected");
    lua_pushglobaltable(lua);
    bool is_global = lua_rawequal(lua, table, -1);
    lua_createtable(lua, 0, (int)count);
    int contents = lua_gettop(lua);
    lua_pushvalue(lua, table);
    pour_into(lua, contents);
    for (size_t i = 0; keys && i < count; i++) {
        tl_lua_push_key(lua, &keys[i]);
        if (!is_global || keys[i].kind != TL_KEY_STRING || strcmp(keys[i].text, "state") != 0) {
            lua_pushvalue(lua, -1);
            lua_rawget(lua, contents);
            enqueue(lua, walk);
        }
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
    if (lua_getmetatable(lua, table))
        enqueue(lua, walk);
    push_guard(lua, table, contents);
    lua_setmetatable(lua, table);

    lua_Integer id = tl_lua_constant_id(lua, table);
    id = id ? id : walk->next_id++;
    lua_pushvalue(lua, table);
    number(lua, id);
    number(lua, id);
}

/* As a function that uses it, its number there, and its value, which is on top of the stack and may be nil. */
static void note_local(lua_State *lua, int function, int upvalue)
{
    bool is_simple = !lua_istable(lua, -1) && !lua_isfunction(lua, -1);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, is_simple ? TL_LUA_SIMPLE_LOCALS : TL_LUA_OTHER_LOCALS);
    lua_rawgeti(lua, -1, 0);
    lua_Integer used = lua_tointeger(lua, -1);
    lua_pushinteger(lua, used + 3);
    lua_rawseti(lua, -3, 0);
    lua_pushvalue(lua, function);
    lua_rawseti(lua, -3, used + 1);
    lua_pushinteger(lua, upvalue);
    lua_rawseti(lua, -3, used + 2);
    lua_pushvalue(lua, -3);
    lua_rawseti(lua, -3, used + 3);
    lua_pop(lua, 2);
}

static void watch_locals(lua_State *lua, freezer *walk, int function)
{
    if (lua_iscfunction(lua, function)) {
        /* Of our functions, only those that remember their place have a second upvalue. */
        if (lua_getupvalue(lua, function, 2))
            luaL_error(lua, "an iterator made outside the hooks would not be saved");
        return;
    }
    for (int i = 1; lua_getupvalue(lua, function, i); i++) {
        lua_pushlightuserdata(lua, lua_upvalueid(lua, function, i));
        if (is_new(lua, walk))
            note_local(lua, function, i);
        enqueue(lua, walk);
    }
}

void tl_lua_freeze(lua_State *lua)
{
    int base = lua_gettop(lua);
    freezer walk = {.queue = base + 1, .seen = base + 2, .next_id = FIRST_SCRIPT_ID};
    luaL_checkstack(lua, 32, NULL);
    for (int i = 0; i < 4; i++)
        lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, TL_LUA_SIMPLE_LOCALS);
    lua_rawseti(lua, LUA_REGISTRYINDEX, TL_LUA_OTHER_LOCALS);
    lua_pushglobaltable(lua);
    enqueue(lua, &walk);
    /* A string's methods lead to that library, even if the file has dropped its name. */
    for (lua_Integer id = LAST_METATABLE_ID + 1; tl_lua_push_constant(lua, id) != LUA_TNIL; id++)
        enqueue(lua, &walk);
    for (lua_Integer i = 1; i <= walk.queued; i++) {
        lua_settop(lua, walk.seen);
        if (lua_rawgeti(lua, walk.queue, i) == LUA_TTABLE)
            freeze_table(lua, &walk, walk.seen + 1);
        else
            watch_locals(lua, &walk, walk.seen + 1);
    }
    lua_settop(lua, base);
}

void tl_lua_check_locals(lua_State *lua, int slot, const char *hook)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, slot);
    int locals = lua_gettop(lua);
    lua_Integer i = 1;
    for (; lua_rawgeti(lua, locals, i) != LUA_TNIL; i += 3) {
        lua_rawgeti(lua, locals, i + 1);
        const char *name = lua_getupvalue(lua, -2, (int)lua_tointeger(lua, -1));
        lua_rawgeti(lua, locals, i + 2);
        if (!identical(lua, -1, -2)) {
            if (!hook)
                tl_lua_point_at(lua, locals + 1);
            luaL_error(lua, "%s changed the file's local \"%s\", which would not be saved; use state.%s",
                       hook ? lua_pushfstring(lua, "on.%s", hook) : "a hook", name, name);
        }
        lua_settop(lua, locals);
    }
    lua_settop(lua, locals - 1);
    tl_lua_charge(lua, (uint64_t)i / 3);
}
