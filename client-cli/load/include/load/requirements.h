/* Conditions on the figures of a report, such as "input_latency_ms.p99 < 50". */
#ifndef TL_LOAD_REQUIREMENTS_H
#define TL_LOAD_REQUIREMENTS_H

#include "load/load.h"

enum { TL_MAX_REQUIREMENTS = 64 };

typedef struct tl_requirement {
    char text[160]; /* Spelled in the usual way. */
    char figure[96];
    bool below, equal, above; /* Where the figure may lie. */
    double limit;
} tl_requirement;

typedef struct tl_requirements {
    tl_requirement items[TL_MAX_REQUIREMENTS];
    size_t count;
} tl_requirements;

bool tl_requirements_add(tl_requirements *requirements, const char *text, tl_error *error);

/* Lists the verdicts in the report, and returns the first miss or NULL. A figure that is absent misses. */
const Tl__Verdict *tl_requirements_judge(const tl_requirements *requirements, Tl__LoadReport *report, tl_pool *pool);

/* The number at a path such as "server.tick_ms.p99", with 1 for true. NaN if there is none. */
double tl_figure_at(const ProtobufCMessage *message, const char *path);

#endif
