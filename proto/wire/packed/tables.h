/* The fitted probabilities. What is known before a symbol makes its context, and each context names a table. */
#ifndef TL_WIRE_PACKED_TABLES_H
#define TL_WIRE_PACKED_TABLES_H

#include <stdint.h>

enum {
    TL_SYMBOLS = 40,
    TL_PROBABILITY_BITS = 15,
    TL_TABLES = 128,
    TL_LEANS = 3, /* A table has a row for each way in which a prediction was rounded: hardly, down and up. */
};

/* The families of contexts, and how many values each of their five features takes. Features that tell more come first:
 * where the fitter has few samples, it leaves out the last ones. */
#define TL_FAMILIES(X)        \
    X(HEADER, 7, 1, 1, 1, 1)  \
    X(STATUS, 9, 2, 4, 3, 1)  \
    X(FRESH, 12, 8, 1, 1, 1)  \
    X(MODE, 6, 4, 8, 4, 8)    \
    X(OMITTED, 2, 8, 2, 4, 1) \
    X(LEADER, 6, 8, 6, 6, 6)  \
    X(FOLLOWER, 12, 8, 6, 5, 4)

#define TL_DECLARE_FAMILY(name, a, b, c, d, e) \
    TL_##name##_FIRST, TL_##name##_LAST = TL_##name##_FIRST + (a) * (b) * (c) * (d) * (e)-1,
enum { TL_FAMILIES(TL_DECLARE_FAMILY) TL_CONTEXTS };

#define TL_DEFINE_CONTEXT(name, na, nb, nc, nd, ne)                                     \
    static inline int tl_context_##name(int a, int b, int c, int d, int e)              \
    {                                                                                   \
        return TL_##name##_FIRST + (((a * (nb) + b) * (nc) + c) * (nd) + d) * (ne) + e; \
    }
TL_FAMILIES(TL_DEFINE_CONTEXT)

typedef struct tl_tables {
    uint8_t table_of[TL_CONTEXTS];
    uint16_t starts[TL_TABLES][TL_LEANS][TL_SYMBOLS + 1]; /* Each row rises strictly, from 0 to 2^15. */
} tl_tables;

/* Part of the protocol: other tables are another encoding. */
extern const tl_tables tl_packed_tables;

#endif
