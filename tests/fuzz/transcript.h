/* What a server sends, through the whole of a client. Three fuzzers do that, and differ in the traffic that they start
 * from. */
#ifndef TL_FUZZ_TRANSCRIPT_H
#define TL_FUZZ_TRANSCRIPT_H

#include "calls.h"
#include "fuzz.h"
#include "inputs.pb-c.h"

void try_transcript(void *message, tl_pool *pool);

typedef struct session {
    const char *scene;
    bool lockstep;
    tl_client_options options;
    const call *calls; /* One for each tick, up to CALL_COUNT. */
} session;

#define CALLS(...) ((const call[]){__VA_ARGS__, CALL_COUNT})

/* Runs a real client against a real server, and adds what it is sent as a seed. */
void sow_session(session plan, tl_pool *pool);

/* Sessions that are mostly snapshots, in one encoding. */
void sow_snapshots(bool is_plain, tl_pool *pool);

#endif
