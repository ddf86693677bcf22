/* Game rules in sandboxed, deterministic Lua. docs/rules.md describes what a script sees. */
#ifndef TL_RULES_LUA_H
#define TL_RULES_LUA_H

#include "room/hooks.h"

/* For tl_room_options. Each room gets an interpreter of its own, and no two share anything. */
const tl_rules_engine *tl_lua_engine(void);

#endif
