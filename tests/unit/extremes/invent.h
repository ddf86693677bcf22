/* Random YAML from a seed, with values at and between the ends of their legal ranges. */
#ifndef TL_TESTS_INVENT_H
#define TL_TESTS_INVENT_H

#include <stdint.h>

#include "grammar.h"
#include "proto/memory.h"

typedef struct inventor {
    uint64_t seed;
    double wildness; /* How often a value is extreme. Scenes with few such values keep their bodies in play longer. */
    double scale;
    double site[3];
    unsigned theme;               /* The choice of the texts that choose alike. */
    unsigned repeats[MOST_RULES]; /* How often each was last repeated. */
} inventor;

inventor inventor_for(uint64_t seed);

/* Writes out a rule of the grammar: a "scene", and after that any number of "input" and "query". */
char *invent(inventor *maker, const char *name, tl_pool *pool);

#endif
