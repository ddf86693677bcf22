/* A client without its socket and clock: the link and `now`, in seconds, are arguments. client.c supplies the real
 * ones, and tests their own. */
#ifndef TL_CLIENT_CONNECTION_H
#define TL_CLIENT_CONNECTION_H

#include "batch.h"
#include "clock.h"
#include "geometry.h"
#include "lockstep.h"
#include "meter.h"
#include "outbox.h"
#include "playback.h"
#include "predictor.h"
#include "queries.h"
#include "sheets.h"
#include "snapshots.h"

typedef enum tl_connection_state {
    TL_CONNECTION_DIALING,
    TL_CONNECTION_SEALING,
    TL_CONNECTION_GREETING,
    TL_CONNECTION_LOBBY,
    TL_CONNECTION_PLAYING,
    TL_CONNECTION_LEAVING,
    TL_CONNECTION_OVER,
} tl_connection_state;

struct tl_client {
    /* client.c's alone: */
    struct tl_udp *udp;
    double caught_up; /* When no message was last found waiting. */

    tl_link link; /* Inside the tunnel, if there is one. */
    struct tl_tunnel *tunnel;
    tl_connection_state state;
    char address[280];
    tl_pool pool; /* The texts of the options. */
    tl_client_options options;
    bool wants_properties; /* It may be cleared until the link is there. */
    tl_client_interest interest;
    double deadline; /* For hearing from the server. */
    double silence_limit;
    double last_input;

    /* What the server has granted: */
    char *room, *name;
    uint32_t player;
    tl_client_role role;
    bool has_history;
    struct {
        uint32_t seats;
        double snapshot_rate, history;
    } terms;

    uint32_t epoch;
    uint64_t server_tick; /* The newest that any datagram has told of. */
    tl_clock clock;
    tl_snapshots snapshots;
    tl_mirror mirror;
    tl_outbox outbox;
    tl_queries queries;
    tl_fetches fetches;
    tl_sheets sheets;
    tl_lockstep lockstep;
    tl_batch_view batch;
    tl_meter meter;
    tl_playback playback;
    tl_predictor *predictor; /* NULL unless the option is on, and the server has granted it. */
    double frame_tick;       /* The server's, at the last frame. */
    size_t requests;         /* Those without a response. */
    tl_client_input probe;   /* The one that waits for a Status, or 0. */
    tl_event_queue events;
    tl_event_queue early; /* Messages that wait for the first snapshot. */
    tl_error error;
};

tl_client *tl_connection_create(const char *address, const tl_client_options *options, double now);
void tl_connection_destroy(tl_client *client);

/* What the transport has to tell. A message publishes one snapshot at most. To see each, empty `events` between them.
 */
void tl_connection_linked(tl_client *client, tl_link link);
void tl_connection_receive(tl_client *client, tl_channel channel, const uint8_t *data, size_t size, double now);
void tl_connection_unlinked(tl_client *client);

/* The two halves of tl_connection_receive, for a caller that reads messages too. The first returns false if there is
 * nothing to read. Its `message` lasts until it is called again. */
bool tl_connection_unseal(tl_client *client, tl_channel channel, const uint8_t *data, size_t size,
                          ProtobufCBinaryData *message);
void tl_connection_read(tl_client *client, tl_channel channel, const uint8_t *data, size_t size, double now);

/* In place of the second, for a caller that has unpacked a snapshot of this epoch. */
void tl_connection_take_snapshot(tl_client *client, const Tl__Snapshot *part, double now);

/* Sends an input, if one is due. */
void tl_connection_send(tl_client *client, double now);

/* Gives up on a server that has been silent too long. Call it only when no message is waiting. */
void tl_connection_check_deadline(tl_client *client, double now);

/* When one of the last two has work to do. */
double tl_connection_next_work(const tl_client *client);

/* Whether the public calls can ask something of the server. If not, sets `error`. */
bool tl_connection_check_ready(tl_client *client);
bool tl_connection_check_admitted(tl_client *client); /* For what needs no world. */

/* Put an action in the outbox, with what the player has seen. The second first checks that the client is ready. */
tl_client_input tl_connection_act(tl_client *client, Tl__Action *action, uint32_t ticks);
tl_client_input tl_connection_command(tl_client *client, Tl__Command *command, uint32_t ticks);

void tl_connection_leave(tl_client *client, double now);
void tl_connection_fail(tl_client *client, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* drawing.c */

void tl_connection_begin_frame(tl_client *client, double now);
tl_client_statistics tl_connection_statistics(const tl_client *client, double now);

/* arguments.c. Each is false for a NULL client, and otherwise sets `error` as it refuses. */

bool tl_connection_check_given(tl_client *client, const void *pointer, const char *name);
bool tl_connection_check_list(tl_client *client, const void *items, size_t count, const char *name);
bool tl_connection_check_names(tl_client *client, const char *const *names, size_t count, const char *name);

/* greeting.c */

void tl_connection_greet(tl_client *client);
void tl_connection_take_welcome(tl_client *client, const Tl__Welcome *welcome, double now);
void tl_connection_take_admission(tl_client *client, const Tl__Admission *admission);

/* s, for the server's first answer, and for its silence between two snapshots. */
#define TL_CONNECTION_TIMEOUT 8.0

/* s, after which an action without a receipt is sent again. */
#define TL_REPEAT_INTERVAL (1.0 / 60)

#endif
