/* Traversal and length that depend only on what a table holds. Lua's own depend on addresses and on the table's past.
 */
#include <stdlib.h>
#include <string.h>

#include "internal.h"

static tl_lua_key key_at(lua_State *lua, int index)
{
    tl_lua_key key = {.kind = TL_KEY_OTHER};
    int type = lua_type(lua, index), is_whole = 0;
    if (type == LUA_TSTRING) {
        key.kind = TL_KEY_STRING;
        key.text = lua_tolstring(lua, index, &key.length);
    } else if (type == LUA_TBOOLEAN) {
        key.kind = TL_KEY_BOOLEAN;
        key.integer = lua_toboolean(lua, index);
    } else if (type == LUA_TNUMBER) {
        key.integer = lua_tointegerx(lua, index, &is_whole);
        key.kind = is_whole ? TL_KEY_INTEGER : TL_KEY_FLOAT;
        if (!is_whole)
            key.number = lua_tonumber(lua, index);
    }
    return key;
}

void tl_lua_push_key(lua_State *lua, const tl_lua_key *key)
{
    if (key->kind == TL_KEY_STRING)
        lua_pushlstring(lua, key->text, key->length);
    else if (key->kind == TL_KEY_FLOAT)
        lua_pushnumber(lua, key->number);
    else if (key->kind == TL_KEY_INTEGER)
        lua_pushinteger(lua, key->integer);
    else
        lua_pushboolean(lua, (int)key->integer);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A float that is a key has a fraction or lies beyond the integers, so it equals none of them. */
static int compare_mixed(lua_Integer integer, double number)
{
    return (double)integer < number || number >= 0x1p63 ? -1 : 1;
}

static int compare_keys(const void *first, const void *second)
{
    const tl_lua_key *a = first, *b = second;
    if (a->kind == TL_KEY_INTEGER && b->kind == TL_KEY_FLOAT)
        return compare_mixed(a->integer, b->number);
    if (a->kind == TL_KEY_FLOAT && b->kind == TL_KEY_INTEGER)
        return -compare_mixed(b->integer, a->number);
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    if (a->kind == TL_KEY_FLOAT)
        return COMPARE(a->number, b->number);
    if (a->kind != TL_KEY_STRING)
        return COMPARE(a->integer, b->integer);
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order : COMPARE(a->length, b->length);
}

/* Counts the keys and pays for a pass over them. False if one has no place in the order. */
static bool survey(lua_State *lua, int table, size_t *count, uint64_t *cost)
{
    bool ordered = true;
    *count = *cost = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        tl_lua_key key = key_at(lua, -2);
        ordered &= key.kind != TL_KEY_OTHER;
        *cost += 1 + key.length / TL_LUA_BYTES_PER_INSTRUCTION;
        ++*count;
    }
    tl_lua_charge(lua, *cost);
    return ordered;
}

const tl_lua_key *tl_lua_sorted_keys(lua_State *lua, int table, size_t *count)
{
    table = lua_absindex(lua, table);
    uint64_t pass;
    if (!survey(lua, table, count, &pass))
        return NULL;
    tl_lua_charge(lua, pass * (uint64_t)(64 - __builtin_clzll(*count | 1)));
    tl_lua_key *keys = lua_newuserdatauv(lua, *count * sizeof *keys, 0), *key = keys;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        *key++ = key_at(lua, -2);
    qsort(keys, *count, sizeof *keys, compare_keys);
    return keys;
}

static int refuse_keys(lua_State *lua)
{
    return luaL_error(lua, "the table cannot be walked in a fixed order, as it " TL_LUA_UNORDERED_KEY);
}

int tl_lua_next(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    tl_lua_unveil(lua, 1);
    size_t count;
    uint64_t cost;
    bool from_start = lua_isnil(lua, 2);
    tl_lua_key after = key_at(lua, 2), least = {.kind = TL_KEY_OTHER};
    if (!survey(lua, 1, &count, &cost))
        return refuse_keys(lua);
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        tl_lua_key key = key_at(lua, -2);
        if ((from_start || compare_keys(&key, &after) > 0) && compare_keys(&key, &least) < 0)
            least = key;
    }
    if (least.kind == TL_KEY_OTHER) {
        lua_pushnil(lua);
        return 1;
    }
    tl_lua_push_key(lua, &least);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, 1);
    return 2;
}

/* Its upvalues are the table, its keys as they were, and how many of them have been visited. */
static int next_pair(lua_State *lua)
{
    lua_Integer visited = lua_tointeger(lua, lua_upvalueindex(3));
    while (lua_rawgeti(lua, lua_upvalueindex(2), ++visited) != LUA_TNIL) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            lua_pushinteger(lua, visited);
            lua_replace(lua, lua_upvalueindex(3));
            return 2;
        }
        lua_pop(lua, 2);
    }
    return 1;
}

int tl_lua_pairs(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_insert(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    tl_lua_unveil(lua, 1);
    size_t count;
    const tl_lua_key *keys = tl_lua_sorted_keys(lua, 1, &count);
    if (!keys)
        return refuse_keys(lua);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        tl_lua_push_key(lua, &keys[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_remove(lua, -2);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 3);
    return 1;
}

/* All that we know of Lua's insides: how it finds an item, and that the low bits of a nil's tag are 0. */
_Static_assert(LUA_VERSION_NUM == 504, "check the layout of a value, and the names of the two functions");
typedef struct inner_value {
    lua_Integer payload;
    unsigned char tag;
} inner_value;
const inner_value *luaH_getint(void *table, lua_Integer key);
lua_Unsigned tl_lua_length(void *table) __asm__("__wrap_luaH_getn");

static bool holds(void *table, lua_Unsigned index)
{
    return index <= LUA_MAXINTEGER && (luaH_getint(table, (lua_Integer)index)->tag & 0x0f) != LUA_TNIL;
}

/* Lua's `#`. A table with holes has several borders, and this finds the same one however the table was built. */
lua_Unsigned tl_lua_length(void *table)
{
    lua_Unsigned present = 0, absent = 1;
    for (; holds(table, absent); absent *= 2)
        present = absent;
    while (absent - present > 1) {
        lua_Unsigned middle = present + (absent - present) / 2;
        *(holds(table, middle) ? &present : &absent) = middle;
    }
    return present;
}
