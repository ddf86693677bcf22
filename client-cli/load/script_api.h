/* What the files of the script's API share. Any of these may raise a Lua error. */
#ifndef TL_LOAD_SCRIPT_API_H
#define TL_LOAD_SCRIPT_API_H

#include <lauxlib.h>
#include <lua.h>

#include "bot.h"

/* script.c: the bot whose hook is running, which the first argument must stand for. */
tl_bot *tl_script_caller(lua_State *lua);

/* script_client.c */

extern const luaL_Reg tl_script_methods[];

/* Pushes a new table with the bot's index, name, room and seat. */
void tl_script_push_client(lua_State *lua, const tl_bot *bot);

/* script_values.c */

/* Pushes nil for NULL and for null. */
void tl_script_push_json(lua_State *lua, const char *text);

/* Pushes the value's JSON as a string, and returns that. */
const char *tl_script_to_json(lua_State *lua, int index);

/* A table with x, y, z and, if there are four, w. */
void tl_script_push_vector(lua_State *lua, const double *values, int count);

/* Takes such a table, or a list of three numbers. `what` names it in the error. */
void tl_script_read_vector(lua_State *lua, int index, const char *what, double values[3]);

#endif
