/* A scene's run, kept so that it can be sent again at any precision. */
#ifndef TL_PACKING_TRACE_H
#define TL_PACKING_TRACE_H

#include "wire/packed.h"

enum { TRACE_TICKS = 720 };

typedef struct trace {
    double rate, gravity[3];
    tl_precision precision; /* The scene's own. */
    size_t body_count;      /* Of those that are there at the start and are not static, with neighbors together. */
    uint32_t *ids;
    tl_kinematics *states; /* For each tick, of each body. A body that has gone has a rotation of zeros. */
} trace;

/* Exits if the scene is at fault. */
trace trace_record(const char *scene);
void trace_free(trace *run);

/* A block that has changed, with the references that a client would have. */
typedef struct delivery {
    const tl_packing *packing;
    uint32_t block;
    const tl_version *version;
    const tl_history *history;
    tl_references references;
} delivery;

typedef struct link_model {
    tl_precision precision;
    uint32_t block_size;
    uint32_t first_tick, stride; /* Which ticks are visited. */
    uint32_t age; /* Of the newest acknowledgment. 0 varies it, and leaves out references now and then. */
} link_model;

typedef void delivery_visitor(void *context, const delivery *sent);

/* Returns how many ticks it has visited. */
size_t trace_replay(const trace *run, const link_model *model, delivery_visitor *visit, void *context);

#endif
