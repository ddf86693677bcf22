/* Lua scripts as people save them, for the rules and the load tester alike. */
#ifndef TL_PROTO_SCRIPT_H
#define TL_PROTO_SCRIPT_H

#include "proto/error.h"

enum { TL_MAX_SCRIPT_BYTES = 4 << 20 };

/* The file's text, which is the same whichever line ends and byte order mark it was saved with. It is released with
 * free. On failure, returns NULL with the cause, which does not name the file. */
char *tl_script_read(const char *path, tl_error *error);

/* Steps over a byte order mark and a "#!" line, which Lua's parser refuses. The lines keep their numbers. */
const char *tl_script_code(const char *text);

/* Lua names the symptom of some syntax errors. This is the cause, to end its message with, or else empty. */
const char *tl_script_advice(const char *message);

#endif
