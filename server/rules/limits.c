/* The limits on instructions, time and memory, and the protected call that enforces them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "internal.h"

enum {
    STRIDE = 100,      /* Instructions between two counts. */
    LONG_STRING = 512, /* Short strings are shared, so whether one is allocated depends on the collector. */
};

static const Tl__Rules *settings(const tl_script *script)
{
    return tl_room_scene(script->room)->rules;
}

/* Allocates nothing. */
static void note_line(tl_script *script)
{
    lua_Debug frame;
    for (int level = 0; script->lua && lua_getstack(script->lua, level, &frame); level++) {
        lua_getinfo(script->lua, "l", &frame);
        if (frame.currentline > 0) {
            script->line = frame.currentline;
            return;
        }
    }
}

void tl_lua_point_at(lua_State *lua, int index)
{
    lua_Debug function = {0};
    if (lua_isfunction(lua, index)) {
        lua_pushvalue(lua, index);
        lua_getinfo(lua, ">S", &function);
    }
    tl_lua_script(lua)->line = function.linedefined;
}

/* When an object is refused, Lua collects its garbage and asks again. A library function that builds a string does not,
 * and its buffer cannot be told from an array. So those may overdraw, until the next count. */
static size_t most_memory(const tl_script *script, bool is_object)
{
    size_t limit = script->memory_limit;
    return is_object || limit == SIZE_MAX ? limit : limit + limit / 2;
}

void *tl_lua_allocate(void *context, void *block, size_t old_size, size_t size)
{
    tl_script *script = context;
    size_t held = block ? old_size : 0; /* For a new block, `old_size` is its type. */
    if (size == 0) {
        free(block);
        script->memory -= held;
        return NULL;
    }
    size_t most = most_memory(script, !block && old_size >= LUA_TSTRING);
    if (size > held && (size > most || script->memory - held > most - size)) {
        if (!block) /* A block that is moving may be the stack itself. */
            note_line(script);
        return NULL;
    }
    /* This is how `..` and every function that builds a string pay. */
    if (!block && old_size == LUA_TSTRING && size > LONG_STRING)
        script->allowance -= (int64_t)(size / TL_LUA_BYTES_PER_INSTRUCTION);
    void *moved = realloc(block, size);
    if (moved)
        script->memory += size - held;
    return moved;
}

void tl_lua_renew_limits(tl_script *script)
{
    script->allowance = settings(script)->instructions;
    script->seconds = 0;
    script->memory_limit = (size_t)(settings(script)->memory * (1 << 20));
}

static void place(const tl_script *script, const char *cause, char *text, size_t size)
{
    if (script->line > 0)
        (void)snprintf(text, size, "%s:%d: %s", script->name, script->line, cause);
    else
        (void)snprintf(text, size, "%s: %s", script->name, cause);
}

static void set_fatal(tl_script *script, double limit, const char *unit)
{
    char cause[112];
    (void)snprintf(cause, sizeof cause, "the rules took more than %.10g %s", limit, unit);
    if (!script->fatal[0])
        place(script, cause, script->fatal, sizeof script->fatal);
}

/* Some instructions take time that no count can follow, such as comparing two long strings or collecting garbage near
 * the memory limit. The CPU clock is a system call, so it is read only when the coarse clock has moved. */
static void watch_time(tl_script *script)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (now.tv_nsec == script->glanced_at)
        return;
    bool first_glance = script->glanced_at < 0;
    script->glanced_at = now.tv_nsec;
    if (first_glance)
        return;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    double cpu = (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
    script->seconds += script->cpu_mark > 0 ? cpu - script->cpu_mark : 0;
    script->cpu_mark = cpu;
    double limit = 1 + settings(script)->instructions * 1e-6;
    if (script->seconds > limit) {
        note_line(script);
        set_fatal(script, limit, "s of CPU time in one tick");
    }
}

void tl_lua_charge(lua_State *lua, uint64_t instructions)
{
    tl_script *script = tl_lua_script(lua);
    if (script->allowance < 0 || instructions > (uint64_t)script->allowance)
        tl_lua_exceed(lua, settings(script)->instructions, "instructions in one tick (see rules.instructions)");
    script->allowance -= (int64_t)instructions;
    watch_time(script);
    tl_lua_pass_on_fatal(lua, LUA_OK);
}

void tl_lua_exceed(lua_State *lua, double limit, const char *unit)
{
    note_line(tl_lua_script(lua));
    set_fatal(tl_lua_script(lua), limit, unit);
    tl_lua_pass_on_fatal(lua, LUA_OK);
}

static void note_status(tl_script *script, int status)
{
    if (status == LUA_ERRMEM)
        set_fatal(script, settings(script)->memory, "MiB of memory (see rules.memory)");
}

void tl_lua_pass_on_fatal(lua_State *lua, int status)
{
    tl_script *script = tl_lua_script(lua);
    note_status(script, status);
    if (script->fatal[0]) {
        lua_pushnil(lua);
        lua_error(lua);
    }
}

static void settle_overdraft(lua_State *lua)
{
    const tl_script *script = tl_lua_script(lua);
    if (script->memory > script->memory_limit)
        lua_gc(lua, LUA_GCCOLLECT);
    if (script->memory > script->memory_limit)
        tl_lua_pass_on_fatal(lua, LUA_ERRMEM);
}

static void count(lua_State *lua, lua_Debug *frame)
{
    lua_getinfo(lua, "l", frame);
    tl_lua_script(lua)->line = frame->currentline;
    settle_overdraft(lua);
    tl_lua_charge(lua, STRIDE);
}

/* Runs where the error was raised, and never any of the script's code. */
static int locate_error(lua_State *lua)
{
    note_line(tl_lua_script(lua));
    return 1;
}

static bool describe_error(tl_script *script, tl_error *error)
{
    if (script->fatal[0])
        return tl_fail(error, "%s", script->fatal);
    bool is_text = lua_type(script->lua, -1) == LUA_TSTRING;
    const char *cause = is_text ? lua_tostring(script->lua, -1) : "an error was raised with no text";
    size_t length = strlen(script->name);
    if (strncmp(cause, script->name, length) == 0 && cause[length] == ':')
        return tl_fail(error, "%s", cause);
    char placed[sizeof error->message];
    place(script, cause, placed, sizeof placed);
    return tl_fail(error, "%s", placed);
}

bool tl_lua_run(tl_script *script, lua_CFunction function, const void *argument, tl_error *error)
{
    lua_State *lua = script->lua;
    script->fatal[0] = 0;
    script->line = 0;
    script->cpu_mark = 0;
    script->glanced_at = -1;
    /* The count starts afresh, as it would after a restore, and its last, unfinished stride is paid in advance. */
    lua_sethook(lua, count, LUA_MASKCOUNT, STRIDE);
    script->allowance -= STRIDE;

    lua_pushcfunction(lua, locate_error);
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, (void *)argument);
    int status = lua_pcall(lua, 1, 0, 1);
    note_status(script, status);
    bool done = status == LUA_OK || describe_error(script, error);
    lua_settop(lua, 0);
    return done;
}
