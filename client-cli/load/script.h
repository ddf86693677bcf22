/* A Lua script that gives the clients' behavior. They share one state, and each has a table of its own in it. */
#ifndef TL_LOAD_SCRIPT_H
#define TL_LOAD_SCRIPT_H

#include "bot.h"

typedef struct tl_script tl_script;

/* Runs the file, which defines the hooks. NULL on failure. */
tl_script *tl_script_open(const char *path, uint64_t seed, tl_error *error);
void tl_script_close(tl_script *script);

bool tl_script_reads_messages(const tl_script *script);

/* The hooks. They do nothing while the bot has no world to read, and the first that finds one also calls on.join. An
 * error goes to `failure` with its file and line, and once that has a message, they do nothing either. */
void tl_script_join(tl_script *script, tl_bot *bot, tl_error *failure);
void tl_script_act(tl_script *script, tl_bot *bot, double seconds, tl_error *failure);
void tl_script_message(tl_script *script, tl_bot *bot, const tl_client_event *message, tl_error *failure);

#endif
