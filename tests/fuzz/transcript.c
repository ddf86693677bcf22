#include "transcript.h"

#include <string.h>

#include "connection.h"
#include "proto/fields.h"
#include "stage.h"

enum { MOST_DELIVERIES = 100, MOST_TICKS = 1024 };

/* Playing one to a client */

static void discard(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    (void)peer, (void)data;
    REQUIRE(size <= (channel == TL_CHANNEL_STATE ? TL_MAX_PAYLOAD : TL_MAX_MESSAGE));
}

static size_t no_backlog(void *peer, tl_channel channel)
{
    (void)peer, (void)channel;
    return 0;
}

static void ignore_close(void *peer)
{
    (void)peer;
}

static const tl_history *find_history(void *mirror, uint32_t block)
{
    return tl_mirror_history(mirror, block);
}

/* Gives the packed slices the checksum of what they decode to, as a hostile server would. */
static void mend_checksum(tl_client *client, Tl__Snapshot *part)
{
    uint32_t sum = 0, checksum = 0;
    tl_slice slice;
    for (size_t at = sizeof sum, size = 1; at < part->packed.len && size > 0; at += size, sum += checksum)
        size = tl_packed_decode(&client->snapshots.decoder.packing, part->packed.data + at, part->packed.len - at,
                                part->tick, find_history, &client->mirror, &slice, &checksum);
    for (size_t i = 0; i < sizeof sum && i < part->packed.len; i++)
        part->packed.data[i] = (uint8_t)(sum >> 8 * i);
}

/* Likewise, has the client wait for the geometry that comes. */
static void mend_hash(tl_client *client, Tl__GeometryPart *part)
{
    tl_fetches *fetches = &client->fetches;
    if (fetches->count > 0 && fetches->size == 0 && part->size <= part->data.len)
        part->hash = fetches->hashes[fetches->first] = tl_geometry_hash(part->data.data, part->data.len);
}

static void deliver(tl_client *client, const Fuzz__Delivery *delivery, double now, tl_pool *pool)
{
    ProtobufCBinaryData bytes;
    tl_channel channel = TL_CHANNEL_CONTROL;
    if (delivery->kind_case == FUZZ__DELIVERY__KIND_MESSAGE) {
        if (delivery->message->kind_case == TL__SERVER_MESSAGE__KIND_GEOMETRY)
            mend_hash(client, delivery->message->geometry);
        bytes = pack(delivery->message, pool);
    } else if (delivery->kind_case == FUZZ__DELIVERY__KIND_SNAPSHOT) {
        if (client->state == TL_CONNECTION_PLAYING && !client->lockstep.is_on)
            mend_checksum(client, delivery->snapshot);
        bytes = pack(delivery->snapshot, pool);
        channel = TL_CHANNEL_STATE;
    } else if (delivery->kind_case == FUZZ__DELIVERY__KIND_BYTES) {
        bytes = delivery->bytes->data;
        channel = delivery->bytes->channel % TL_CHANNEL_COUNT;
    } else {
        make_call(client, delivery->call % CALL_COUNT);
        return;
    }
    tl_connection_receive(client, channel, bytes.data, bytes.len, now);
}

static void poll_client(tl_client *client, double now)
{
    for (tl_client_event event; tl_events_pop(&client->events, &event);) {
        read_event(&event);
        if (event.kind == TL_CLIENT_SNAPSHOT || event.kind == TL_CLIENT_STEPPED) {
            tl_connection_begin_frame(client, now);
            tl_connection_statistics(client, now);
            read_world(client);
        }
    }
    tl_connection_send(client, now);
    tl_connection_check_deadline(client, now);
}

void try_transcript(void *message, tl_pool *pool)
{
    const Fuzz__Transcript *transcript = message;
    if (transcript->n_deliveries > MOST_DELIVERIES)
        return;
    double now = STAGE_DATE;
    tl_client_options options = {.world_events = true,
                                 .predict = transcript->predict,
                                 .interpolate = transcript->interpolate,
                                 .lobby = transcript->lobby};
    tl_client *client = tl_connection_create("server:1", &options, now);
    client->meter.pings = true;
    tl_connection_linked(client, (tl_link){.send = discard, .backlog = no_backlog, .close = ignore_close});
    for (size_t i = 0; i < transcript->n_deliveries; i++) {
        now += (double)(transcript->deliveries[i]->ticks % MOST_TICKS) / 60;
        deliver(client, transcript->deliveries[i], now, pool);
        poll_client(client, now);
    }
    describe_world(client);
    tl_connection_leave(client, now);
    tl_connection_destroy(client);
}

/* Recording one */

typedef struct recorder {
    Fuzz__Transcript transcript;
    tl_pool *pool;
} recorder;

static Fuzz__Delivery *add_delivery(recorder *tape)
{
    REQUIRE(tape->transcript.n_deliveries < MOST_DELIVERIES);
    return tape->transcript.deliveries[tape->transcript.n_deliveries++] =
               tl_pool_message(tape->pool, &fuzz__delivery__descriptor);
}

static void record(void *context, tl_channel channel, const uint8_t *data, size_t size)
{
    recorder *tape = context;
    Fuzz__Delivery *delivery = add_delivery(tape);
    delivery->kind_case = channel == TL_CHANNEL_STATE ? FUZZ__DELIVERY__KIND_SNAPSHOT : FUZZ__DELIVERY__KIND_MESSAGE;
    if (channel == TL_CHANNEL_STATE)
        delivery->snapshot = unpack(&tl__snapshot__descriptor, data, size, tape->pool);
    else
        delivery->message = unpack(&tl__server_message__descriptor, data, size, tape->pool);
    /* A seed must be the same every time. */
    if (channel != TL_CHANNEL_STATE && delivery->message->kind_case == TL__SERVER_MESSAGE__KIND_STATUS)
        delivery->message->status->has_cpu_seconds = delivery->message->status->has_memory_bytes = false;
}

void sow_session(session plan, tl_pool *pool)
{
    recorder tape = {FUZZ__TRANSCRIPT__INIT, pool};
    tape.transcript.deliveries = tl_pool_allocate(pool, MOST_DELIVERIES, sizeof(Fuzz__Delivery *));
    TL_GIVE(tape.transcript, predict, plan.options.predict);
    TL_GIVE(tape.transcript, interpolate, plan.options.interpolate);
    TL_GIVE(tape.transcript, lobby, plan.options.lobby);

    stage *server = stage_open(NULL, false, pool);
    Tl__CreateRoom order = TL__CREATE_ROOM__INIT;
    order.scene = (char *)plan.scene;
    order.lockstep = plan.lockstep ? tl_pool_message(pool, &tl__lockstep__descriptor) : NULL;
    REQUIRE(stage_open_main(server, order));
    caller_connect(server->callers);
    server->callers->hear = record;
    server->callers->context = &tape;
    tl_client *client = tl_connection_create("server:1", &plan.options, server->now);
    client->meter.pings = true;
    tl_connection_linked(client, caller_link(server->callers));

    size_t delivered = 0;
    for (const call *next = plan.calls; *next != CALL_COUNT; next++) {
        Fuzz__Delivery *delivery = add_delivery(&tape);
        delivery->kind_case = FUZZ__DELIVERY__KIND_CALL;
        delivery->call = *next;
        TL_GIVE(*delivery, ticks, 1);
        stage_run(server, 1);
        for (; delivered < tape.transcript.n_deliveries; delivered++) {
            deliver(client, tape.transcript.deliveries[delivered], server->now, pool);
            poll_client(client, server->now);
        }
    }
    REQUIRE(client->state >= TL_CONNECTION_LOBBY);
    stage_close(server);
    tl_connection_destroy(client);
    add_message_seed(&tape.transcript);
}

void sow_snapshots(bool is_plain, tl_pool *pool)
{
    /* Long enough for each block to have all the versions that the packed encoding predicts from. */
    call calls[] = {[14] = SPAWN, [17] = REMOVE, [20] = NARROW, [23] = CALL_COUNT};
    for (const char *const *scene = WORDS("parts", "game", "sliding"); *scene; scene++) {
        tl_client_options options = {.plain = is_plain};
        sow_session((session){*scene, false, options, CALLS(WAIT, WAIT, WAIT, WAIT, WAIT)}, pool);
        options.interpolate = true;
        sow_session((session){*scene, false, options, calls}, pool);
    }
}
