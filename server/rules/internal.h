/* One room's interpreter.
 *
 * Any function that takes a lua_State may raise an error, which jumps past its callers. So nothing here owns memory
 * through a local: scratch space is a userdata, or belongs to tl_script. */
#ifndef TL_RULES_INTERNAL_H
#define TL_RULES_INTERNAL_H

#include <lauxlib.h>
#include <lua.h>

#include "proto/writer.h"
#include "room/hooks.h"

typedef struct tl_lua_spawn {
    uint32_t body;
    uint64_t bytes;
} tl_lua_spawn;

typedef struct tl_script {
    lua_State *lua;
    tl_room *room;
    char name[LUA_IDSIZE - 1]; /* Of the file, as errors give it. */
    bool loaded;               /* The file has run, and what it made is constant. */
    uint64_t random;

    uint64_t tick;     /* The one that `allowance` and `seconds` are for. */
    int64_t allowance; /* The instructions that are left. */
    double seconds;    /* Of CPU time so far. */
    double cpu_mark;   /* The thread's CPU clock when it was last read in this call, or 0. */
    long glanced_at;   /* The coarse clock at that time. */
    size_t memory, memory_limit;
    int line;        /* Where the script was last seen. */
    char fatal[192]; /* A limit that was passed. Once set, no pcall catches an error. */

    tl_lua_spawn *spawns; /* By rising id. Some may have been removed. */
    size_t spawn_count, spawn_capacity;
    uint64_t spawned_bytes;

    tl_pool pool;          /* For one command or query. */
    struct json_t *parsed; /* While it is being turned into tables. */
    tl_writer output;      /* JSON or a save, as it is being written. */
} tl_script;

static inline tl_script *tl_lua_script(lua_State *lua)
{
    return *(tl_script **)lua_getextraspace(lua);
}

/* The registry's slots. */
enum {
    TL_LUA_CONSTANTS = LUA_RIDX_LAST + 2, /* From a constant table or its contents to its id, and from an id back. */
    TL_LUA_SIMPLE_LOCALS,                 /* The file's locals, and the values that they must keep. */
    TL_LUA_OTHER_LOCALS, /* Those that hold tables and functions, which are many and seldom assigned. */
    TL_LUA_VECTOR,       /* Three metatables. */
    TL_LUA_ROTATION,
    TL_LUA_LIST,
    TL_LUA_HOOKS, /* The first of several. */
};

/* limits.c */

/* What work in C costs, in instructions. A charge must depend on nothing that a restore could change. */
enum {
    TL_LUA_BYTES_PER_INSTRUCTION = 32,
    TL_LUA_TABLE_COST = 10, /* Of turning a table into a message or JSON, or back. */
    TL_LUA_COMMAND_COST = 100,
    TL_LUA_QUERY_COST = 200,
    TL_LUA_SPAWN_COST = 500, /* For each body. */
};

void *tl_lua_allocate(void *context, void *block, size_t old_size, size_t size);

/* Gives the script a tick's instructions and time, and its memory limit. */
void tl_lua_renew_limits(tl_script *script);

/* Runs `function` with `argument` as a light userdata, under the limits. An error gets the file's name and line. */
bool tl_lua_run(tl_script *script, lua_CFunction function, const void *argument, tl_error *error);

void tl_lua_charge(lua_State *lua, uint64_t instructions);

/* Raises an error that no pcall catches. */
void tl_lua_exceed(lua_State *lua, double limit, const char *unit);

/* After a lua_pcall: raises the error again if a limit caused it. */
void tl_lua_pass_on_fatal(lua_State *lua, int status);

/* Places the next error at the definition of the function at `index`. */
void tl_lua_point_at(lua_State *lua, int index);

/* spawns.c */

/* Ends the room if the bodies, joints and forces that the script has added take more than its memory. */
void tl_lua_check_additions(lua_State *lua);
void tl_lua_pay_for_spawn(lua_State *lua, const Tl__Spawn *spawn, tl_id_range bodies);
void tl_lua_pay_for_set(lua_State *lua, const Tl__Set *set);

/* A body that is noted twice counts with the larger size. */
void tl_lua_note_spawn(tl_script *script, tl_lua_spawn spawn);
void tl_lua_forget_removed(tl_script *script);

/* order.c */

typedef struct tl_lua_key {
    enum { TL_KEY_BOOLEAN, TL_KEY_INTEGER, TL_KEY_FLOAT, TL_KEY_STRING, TL_KEY_OTHER } kind;
    union {
        lua_Integer integer; /* Or a boolean. */
        double number;
        const char *text;
    };
    size_t length;
} tl_lua_key;

/* Pushes a userdata with a table's keys in order, and returns them. They are valid while the table keeps them. Returns
 * NULL if a key has no place in the order. */
const tl_lua_key *tl_lua_sorted_keys(lua_State *lua, int table, size_t *count);
void tl_lua_push_key(lua_State *lua, const tl_lua_key *key);
int tl_lua_next(lua_State *lua);
int tl_lua_pairs(lua_State *lua);

#define TL_LUA_UNORDERED_KEY "has a table or a function as a key; use a name or an id"

/* constants.c */

/* Gives the tables of the libraries their ids, before the file runs. */
void tl_lua_number_libraries(lua_State *lua);

/* Makes all that the file has left behind constant, except for `state`. */
void tl_lua_freeze(lua_State *lua);

/* Raises an error if one of the locals in that slot of the registry has changed. Without a hook to blame, it points to
 * a function that uses the local. */
void tl_lua_check_locals(lua_State *lua, int slot, const char *hook);

/* A constant table is empty, and guards another. If the value is such a table, this puts the other in its place, for
 * raw reading. A script must never get hold of that one. */
bool tl_lua_unveil(lua_State *lua, int index);

/* 0 unless the value is a constant table, its contents, or one of our metatables. */
lua_Integer tl_lua_constant_id(lua_State *lua, int index);

/* Pushes the constant with that id, or nil. */
int tl_lua_push_constant(lua_State *lua, lua_Integer id);

/* Whether the table at `index` has the metatable in that slot of the registry, or had it before it was frozen. */
bool tl_lua_is_a(lua_State *lua, int index, int slot);
bool tl_lua_is_our_metatable(lua_State *lua, int index);

/* Pushes the metatable as the script knows it, and returns false with nothing pushed if there is none. */
bool tl_lua_push_metatable(lua_State *lua, int index);

/* state.c */

/* Writes `state`, the random generator and the spawns to the script's `output`. Equal states give equal bytes. */
bool tl_lua_save(tl_script *script, tl_error *error);
bool tl_lua_restore(tl_script *script, const ProtobufCBinaryData *saved, tl_error *error);

/* json.c */

/* Pushes nil for NULL, and for JSON that nests too deep or has a number beyond a double. */
void tl_lua_push_json(lua_State *lua, const char *json);

/* Pushes an integer if the number is whole. */
void tl_lua_push_plain_number(lua_State *lua, double number);

/* The value on top of the stack as JSON, in the script's pool. On failure, returns NULL. */
char *tl_lua_to_json(lua_State *lua, tl_error *error);

/* messages.c */

/* Fills a message from the table on top of the stack. It lies in the script's pool, and borrows the table's strings.
 * Keys of `outer`, if that is given, may stand beside the message's own, unless they are messages in a oneof. */
bool tl_lua_read_message(lua_State *lua, ProtobufCMessage *message, ProtobufCMessage *outer, tl_error *error);
void tl_lua_push_message(lua_State *lua, const ProtobufCMessage *message);

/* vectors.c */

/* Of 3 numbers, or a rotation of 4. */
void tl_lua_push_vector(lua_State *lua, const double *values, int count);

/* False unless the value is a list of exactly `count` numbers. */
bool tl_lua_to_vector(lua_State *lua, int index, double *values, int count);

/* An empty table that is a list in JSON, even if it stays empty. */
void tl_lua_push_list(lua_State *lua, size_t capacity);

/* world.c */

void tl_lua_push_player(lua_State *lua, const tl_player *player);

/* Raises an error while the file is loading, as it loads again at each restore. */
tl_room *tl_lua_room(lua_State *lua);

/* base.c */

/* Like luaL_tolstring, but it shows no address. */
const char *tl_lua_push_text(lua_State *lua, int index, size_t *length);

/* wrap.c */

/* In the table on top of the stack, makes each of these functions pay for the size of its arguments and results. The
 * list ends with NULL. */
void tl_lua_meter(lua_State *lua, const char *const *names);

/* Replaces functions of the table on top of the stack. Each can then reach the one it replaced. */
void tl_lua_override(lua_State *lua, const luaL_Reg *functions);
int tl_lua_call_overridden(lua_State *lua);

/* Removes keys from the table on top of the stack. The list ends with NULL. */
void tl_lua_withhold(lua_State *lua, const char *const *names);

/* math.c */

/* What Lua's `^` calls in place of pow. */
double tl_lua_power(double base, double exponent);

/* These set globals. */
void tl_lua_open_base(lua_State *lua);
void tl_lua_open_checked(lua_State *lua);
void tl_lua_open_math(lua_State *lua);
void tl_lua_open_room(lua_State *lua);
void tl_lua_open_strings(lua_State *lua);
void tl_lua_open_tables(lua_State *lua);
void tl_lua_open_vectors(lua_State *lua);

/* These add to the table on top of the stack. */
void tl_lua_add_commands(lua_State *lua);
void tl_lua_add_patterns(lua_State *lua);

#endif
