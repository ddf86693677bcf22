/* A client's user, who asks for things, and reads all that comes of it. */
#ifndef TL_FUZZ_CALLS_H
#define TL_FUZZ_CALLS_H

#include <thrustline/client.h>

typedef enum call {
    WAIT = 0,
    THROTTLE,
    GIMBAL,
    PUSH,
    SEND,
    SPAWN,
    REMOVE,
    NARROW,
    CAST_RAY,
    OVERLAP,
    INSPECT,
    ASK_MECHANISMS,
    ASK_FIELD,
    ASK_OUTLINE,
    ASK_STATUS,
    FETCH,
    STEP,
    LIST_ROOMS,
    LIST_SCENES,
    PAUSE,
    RESET,
    FINISH,
    OPEN_BATCH,
    STEP_BATCH,
    CALL_COUNT,
} call;

void make_call(tl_client *client, call which);

/* Each follows every pointer that the public header promises, as far as it promises. */
void read_event(const tl_client_event *event);
void read_world(const tl_client *client);
void describe_world(tl_client *client);

#endif
