/* Which of a level's nodes collide. A pattern is shell wildcards with `|` between them. Each picks the nodes that it
 * matches, with all below them, or after a `!` leaves them out. */
#ifndef TL_IMPORT_NODE_PATTERN_H
#define TL_IMPORT_NODE_PATTERN_H

#include <stdbool.h>

#include "proto/error.h"
#include "proto/memory.h"
#include "proto/names.h"

typedef struct tl_node_pattern {
    struct tl_wildcard *wildcards;
    size_t count;
    bool picks_by_default; /* What holds for a node when nothing matches it or one above it. */
    tl_names seen;
    tl_pool pool;
} tl_node_pattern;

/* Whether the text matches no name but itself. */
bool tl_node_pattern_is_name(const char *text);

/* NULL picks every node. */
tl_node_pattern tl_node_pattern_parse(const char *text);
void tl_node_pattern_free(tl_node_pattern *pattern);

/* `names` are one node's, with tabs between them. The last wildcard that matches decides. */
bool tl_node_pattern_picks(tl_node_pattern *pattern, const char *names, bool parent_is_picked);

/* Fails if a wildcard has matched no node so far, and lists the names that there were. */
bool tl_node_pattern_check(const tl_node_pattern *pattern, tl_error *error);

#endif
