/* A lobby on a fake clock, and the connections to it. Its jobs run at once, and finish when time next passes. */
#ifndef TL_FUZZ_STAGE_H
#define TL_FUZZ_STAGE_H

#include "archive/archive.h"
#include "host/shelf.h"
#include "lobby/lobby.h"
#include "rooms.h"
#include "trust/tunnel.h"

enum { CALLERS = 4, STAGE_DATE = 1000 };

typedef struct caller {
    struct stage *stage;
    tl_guest *guest; /* NULL while it is not connected. */
    tl_tunnel *tunnel;
    bool is_deaf, is_closed;
    size_t backlogs[TL_CHANNEL_COUNT];
    ProtobufCBinaryData first; /* Of the messages that the server has sent it. */

    /* If not NULL, it gets what the server sends, and must not answer at once. */
    void (*hear)(void *context, tl_channel channel, const uint8_t *data, size_t size);
    void *context;
} caller;

typedef struct stage {
    double now; /* The clock and the date. */
    tl_pool *pool;
    tl_shelf shelf;
    tl_room_source source;
    tl_keyring keys;
    tl_lobby *lobby;
    tl_job *jobs;
    caller callers[CALLERS];
} stage;

tl_key stage_key(void);

/* Of the fuzzers' own scenes. */
tl_shelf own_shelf(void);

/* Keeps the shelf's rooms. It has no thread, its clock stands still, and it writes when it is destroyed. */
tl_archive *open_archive(tl_shelf *shelf, const char *record, const char *checkpoints);

/* Without a source, it serves its shelf. */
stage *stage_open(const tl_room_source *source, bool is_keyed, tl_pool *pool);
void stage_close(stage *server);

/* Opens the room "main". False if the source refuses. */
bool stage_open_main(stage *server, Tl__CreateRoom order);

void stage_run(stage *server, uint32_t ticks);

void caller_connect(caller *client);
void caller_hang_up(caller *client);

/* The two handshakes. Each takes a token of the right form. */
void caller_seal(caller *client, const char *token);
void caller_show(caller *client, const char *token);

/* What is sent on these arrives at once, unless it is larger than a transport would carry. */
tl_link caller_link(caller *client);
tl_link caller_outer_link(caller *client);

/* A Hello with every feature. */
void caller_greet(caller *client, const char *room);

#endif
