/* Lua's patterns, with every step paid for. Lua's own matcher cannot be interrupted, and may take exponential time. */
#ifndef TL_RULES_MATCHER_H
#define TL_RULES_MATCHER_H

#include "internal.h"

enum { TL_MAX_CAPTURES = 32, TL_CAPTURE_OPEN = -1, TL_CAPTURE_POSITION = -2 };

typedef struct tl_capture {
    const char *start;
    ptrdiff_t length; /* Or one of the two above. */
} tl_capture;

typedef struct tl_matcher {
    lua_State *lua;
    const char *text, *text_end;
    const char *pattern, *pattern_end; /* Without an anchor at its start. */
    int depth, capture_count;
    tl_capture captures[TL_MAX_CAPTURES];
} tl_matcher;

/* The end of a match that starts at `at`, or NULL. Raises an error for a malformed pattern. */
const char *tl_match_at(tl_matcher *matcher, const char *at);

#endif
