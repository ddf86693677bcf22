/* `state`, the random generator and the living spawns as bytes. This is a stored format:
 *
 *   save  = version:u8 generator:u64 count:varint spawn... table...
 *   spawn = body:varint bytes:varint
 *   table = metatable:varint count:varint (key:value value:value)...           A constant's id or 0; keys in order.
 *   value = tag:u8, and what the tag calls for.
 *
 * A u64 is little-endian, and a varint is as in protobuf. Tables and strings are each numbered from 1 as they are first
 * met, and are written once. The first table is `state`, and the rest follow in that order. */
#include <math.h>
#include <string.h>

#include "internal.h"

enum { VERSION = 1, MAX_PATH_KEYS = 8 };

typedef enum tag {
    TAG_FALSE,
    TAG_TRUE,
    TAG_INTEGER,    /* u64 */
    TAG_FLOAT,      /* u64 */
    TAG_NEW_STRING, /* length:varint bytes */
    TAG_STRING,     /* number:varint */
    TAG_TABLE,      /* number:varint, at most one above the last */
    TAG_CONSTANT,   /* id:varint */
} tag;

/* The stack, after the argument. */
enum { TABLES = 2, NUMBERS, PARENTS, STRINGS = NUMBERS };

typedef union float_bits {
    double number;
    uint64_t bits;
} float_bits;

typedef struct writer {
    lua_State *lua;
    tl_script *script;
    lua_Integer tables, strings, current;
} writer;

static void write_varint(writer *out, uint64_t number)
{
    do {
        char byte = (char)((number & 0x7f) | (number > 0x7f ? 0x80 : 0));
        tl_write_bytes(&out->script->output, &byte, 1);
        number >>= 7;
    } while (number);
}

static void write_word(writer *out, uint64_t word)
{
    char bytes[8];
    for (int i = 0; i < 8; i++)
        bytes[i] = (char)(word >> 8 * i);
    tl_write_bytes(&out->script->output, bytes, sizeof bytes);
}

/* Pushes how a script would write the way to a table, such as "state.ships[2]". */
static void push_path(lua_State *lua, lua_Integer table, int keys_left)
{
    if (table == 1 || keys_left == 0) {
        lua_pushstring(lua, table == 1 ? "state" : "state..");
        return;
    }
    lua_rawgeti(lua, PARENTS, 2 * table);
    push_path(lua, lua_tointeger(lua, -1), keys_left - 1);
    bool is_name = lua_rawgeti(lua, PARENTS, 2 * table + 1) == LUA_TSTRING;
    const char *key = tl_lua_push_text(lua, -1, NULL);
    lua_pushfstring(lua, is_name ? "%s.%s" : "%s[%s]", lua_tostring(lua, -3), key);
    lua_replace(lua, -5);
    lua_pop(lua, 3);
}

static void refuse(lua_State *lua, lua_Integer table, const char *fault)
{
    luaL_checkstack(lua, MAX_PATH_KEYS + LUA_MINSTACK, NULL);
    push_path(lua, table, MAX_PATH_KEYS);
    luaL_error(lua, "%s cannot be saved: it %s", lua_tostring(lua, -1), fault);
}

/* The number of the value on top of the stack, or 0 if this has just given it the next one. */
static lua_Integer recall(lua_State *lua, lua_Integer *count)
{
    lua_pushvalue(lua, -1);
    lua_rawget(lua, NUMBERS);
    lua_Integer number = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    if (!number) {
        lua_pushvalue(lua, -1);
        lua_pushinteger(lua, ++*count);
        lua_rawset(lua, NUMBERS);
    }
    return number;
}

static void write_string(writer *out)
{
    size_t length;
    const char *text = lua_tolstring(out->lua, -1, &length);
    lua_Integer number = recall(out->lua, &out->strings);
    write_varint(out, number ? TAG_STRING : TAG_NEW_STRING);
    write_varint(out, number ? (uint64_t)number : length);
    if (!number)
        tl_write_bytes(&out->script->output, text, length);
}

/* Its key lies below it on the stack. */
static void write_reference(writer *out)
{
    lua_State *lua = out->lua;
    lua_Integer id = tl_lua_constant_id(lua, -1), number = id ? id : recall(lua, &out->tables);
    if (!number) {
        number = out->tables;
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, TABLES, number);
        lua_pushinteger(lua, out->current);
        lua_rawseti(lua, PARENTS, 2 * number);
        lua_pushvalue(lua, -2);
        lua_rawseti(lua, PARENTS, 2 * number + 1);
    }
    if (!lua_istable(lua, -1))
        refuse(lua, number, "is a function; keep its name instead");
    write_varint(out, id ? TAG_CONSTANT : TAG_TABLE);
    write_varint(out, (uint64_t)number);
}

static void write_value(writer *out)
{
    lua_State *lua = out->lua;
    int type = lua_type(lua, -1);
    if (type == LUA_TBOOLEAN) {
        write_varint(out, lua_toboolean(lua, -1) ? TAG_TRUE : TAG_FALSE);
    } else if (lua_isinteger(lua, -1)) {
        write_varint(out, TAG_INTEGER);
        write_word(out, (uint64_t)lua_tointeger(lua, -1));
    } else if (type == LUA_TNUMBER) {
        float_bits value = {lua_tonumber(lua, -1)};
        write_varint(out, TAG_FLOAT);
        write_word(out, isnan(value.number) ? 0x7ff8000000000000U : value.bits); /* CPUs differ in a NaN's sign. */
    } else if (type == LUA_TSTRING) {
        write_string(out);
    } else {
        write_reference(out);
    }
}

static void write_table(writer *out)
{
    lua_State *lua = out->lua;
    lua_rawgeti(lua, TABLES, out->current);
    int table = lua_gettop(lua);
    lua_Integer metatable = 0;
    if (lua_getmetatable(lua, table)) {
        metatable = tl_lua_constant_id(lua, -1);
        if (!metatable)
            refuse(lua, out->current, "has a metatable that no hook can name; keep that in a global");
    }
    size_t count;
    const tl_lua_key *keys = tl_lua_sorted_keys(lua, table, &count);
    if (!keys)
        refuse(lua, out->current, TL_LUA_UNORDERED_KEY);
    write_varint(out, (uint64_t)metatable);
    write_varint(out, count);
    for (size_t i = 0; i < count; i++) {
        tl_lua_push_key(lua, &keys[i]);
        write_value(out);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table);
        write_value(out);
        lua_pop(lua, 2);
    }
    lua_settop(lua, table - 1);
}

static void write_spawns(writer *out)
{
    tl_lua_forget_removed(out->script);
    write_varint(out, out->script->spawn_count);
    for (size_t i = 0; i < out->script->spawn_count; i++) {
        write_varint(out, out->script->spawns[i].body);
        write_varint(out, out->script->spawns[i].bytes);
    }
}

static void push_globals(lua_State *lua)
{
    lua_pushglobaltable(lua);
    tl_lua_unveil(lua, -1);
}

static int write_save(lua_State *lua)
{
    writer out = {lua, tl_lua_script(lua), 0, 0, 0};
    tl_lua_check_locals(lua, TL_LUA_SIMPLE_LOCALS, NULL);
    tl_lua_check_locals(lua, TL_LUA_OTHER_LOCALS, NULL);
    for (int i = TABLES; i <= PARENTS; i++)
        lua_newtable(lua);
    push_globals(lua);
    if (lua_getfield(lua, -1, "state") != LUA_TTABLE)
        return luaL_error(lua, "state must be a table");
    if (tl_lua_constant_id(lua, -1))
        return luaL_error(lua, "state has a second name outside the hooks, which a restore would leave behind");
    recall(lua, &out.tables);
    lua_rawseti(lua, TABLES, 1);
    out.script->output.length = 0;
    write_varint(&out, VERSION);
    write_word(&out, out.script->random);
    write_spawns(&out);
    while (++out.current <= out.tables)
        write_table(&out);
    return 0;
}

typedef struct reader {
    lua_State *lua;
    const uint8_t *next;
    size_t left;
    lua_Integer tables, strings;
} reader;

static void require(const reader *in, bool condition)
{
    if (!condition)
        luaL_error(in->lua, "the saved state is damaged");
}

static const uint8_t *take(reader *in, uint64_t count)
{
    require(in, count <= in->left);
    in->next += count;
    in->left -= count;
    return in->next - count;
}

static lua_Integer read_varint(reader *in)
{
    lua_Integer number = 0;
    for (int shift = 0;; shift += 7) {
        require(in, shift < 56);
        uint8_t byte = *take(in, 1);
        number |= (lua_Integer)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static uint64_t read_word(reader *in)
{
    const uint8_t *bytes = take(in, 8);
    uint64_t word = 0;
    for (int i = 0; i < 8; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

static void read_new_string(reader *in)
{
    size_t length = (size_t)read_varint(in);
    lua_pushlstring(in->lua, (const char *)take(in, length), length);
    lua_pushvalue(in->lua, -1);
    lua_rawseti(in->lua, STRINGS, ++in->strings);
}

static void push_table(reader *in, lua_Integer number)
{
    if (number == in->tables + 1) {
        lua_newtable(in->lua);
        lua_rawseti(in->lua, TABLES, ++in->tables);
    }
    lua_rawgeti(in->lua, TABLES, number);
}

static void read_value(reader *in)
{
    lua_State *lua = in->lua;
    tag kind = *take(in, 1);
    require(in, kind <= TAG_CONSTANT);
    if (kind == TAG_INTEGER)
        lua_pushinteger(lua, (lua_Integer)read_word(in));
    else if (kind == TAG_FLOAT)
        lua_pushnumber(lua, (float_bits){.bits = read_word(in)}.number);
    else if (kind == TAG_NEW_STRING)
        read_new_string(in);
    else if (kind == TAG_STRING)
        lua_rawgeti(lua, STRINGS, read_varint(in));
    else if (kind == TAG_TABLE)
        push_table(in, read_varint(in));
    else if (kind == TAG_CONSTANT)
        require(in, tl_lua_push_constant(lua, read_varint(in)) == LUA_TTABLE && !tl_lua_is_our_metatable(lua, -1));
    else
        lua_pushboolean(lua, kind == TAG_TRUE);
    require(in, !lua_isnil(lua, -1));
}

static void read_table(reader *in, lua_Integer number)
{
    lua_State *lua = in->lua;
    lua_rawgeti(lua, TABLES, number);
    lua_Integer metatable = read_varint(in);
    if (metatable) {
        require(in, tl_lua_push_constant(lua, metatable) == LUA_TTABLE);
        tl_lua_unveil(lua, -1);
        lua_setmetatable(lua, -2);
    }
    for (lua_Integer count = read_varint(in); count > 0; count--) {
        tl_lua_charge(lua, 1);
        read_value(in);
        require(in, !lua_istable(lua, -1) && lua_rawequal(lua, -1, -1));
        lua_pushvalue(lua, -1);
        require(in, lua_rawget(lua, -3) == LUA_TNIL);
        lua_pop(lua, 1);
        read_value(in);
        lua_rawset(lua, -3);
    }
    lua_pop(lua, 1);
}

static void read_spawns(reader *in)
{
    tl_script *script = tl_lua_script(in->lua);
    lua_Integer last = 0;
    for (lua_Integer count = read_varint(in); count > 0; count--) {
        lua_Integer body = read_varint(in), bytes = read_varint(in);
        require(in, body > last && body <= tl_room_last_body_id(script->room) && bytes <= UINT32_MAX);
        tl_lua_note_spawn(script, (tl_lua_spawn){(uint32_t)body, (uint64_t)bytes});
        last = body;
    }
}

static int read_save(lua_State *lua)
{
    const ProtobufCBinaryData *saved = lua_touserdata(lua, 1);
    reader in = {lua, saved->data, saved->len, 0, 0};
    int version = *take(&in, 1);
    if (version != VERSION)
        return luaL_error(lua, "the saved state has format %d, and this version reads format %d", version, VERSION);
    tl_lua_script(lua)->random = read_word(&in);
    read_spawns(&in);
    lua_newtable(lua);
    lua_newtable(lua);
    push_globals(lua);
    push_table(&in, 1);
    lua_setfield(lua, -2, "state");
    for (lua_Integer number = 1; number <= in.tables; number++)
        read_table(&in, number);
    require(&in, in.left == 0);
    return 0;
}

/* This work is ours, so it costs the script nothing, and has room for its own lists. */
static bool run_for_free(tl_script *script, lua_CFunction function, const void *argument, tl_error *error)
{
    int64_t allowance = script->allowance;
    double seconds = script->seconds;
    size_t limit = script->memory_limit;
    script->allowance = INT64_MAX;
    script->seconds = -(double)limit * 0x1p-22; /* A second more for each 4 MiB. */
    script->memory_limit = 8 * limit;
    bool done = tl_lua_run(script, function, argument, error);
    if (script->memory > limit / 2)
        lua_gc(script->lua, LUA_GCCOLLECT);
    script->allowance = allowance;
    script->seconds = seconds;
    script->memory_limit = limit;
    return done;
}

bool tl_lua_save(tl_script *script, tl_error *error)
{
    return run_for_free(script, write_save, NULL, error);
}

bool tl_lua_restore(tl_script *script, const ProtobufCBinaryData *saved, tl_error *error)
{
    return run_for_free(script, read_save, saved, error);
}
