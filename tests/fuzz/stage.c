#include "stage.h"

#include <sodium.h>
#include <string.h>

#include "proto/fields.h"
#include "proto/text.h"

enum { MAX_PLAYERS = 3, MAX_ROOMS = 4, EMPTY_SECONDS = 3 };

/* What the lobby is lent */

static double read_clock(void *server)
{
    return ((stage *)server)->now;
}

static void run_job(void *server, tl_job *job)
{
    tl_job **end = &((stage *)server)->jobs;
    while (*end)
        end = &(*end)->next;
    *end = job;
    job->next = NULL;
    job->run(job);
}

static void finish_jobs(stage *server)
{
    for (tl_job *job; (job = server->jobs);) {
        server->jobs = job->next;
        job->finish(job);
    }
}

static void check_log(void *server, tl_log_level level, const char *room, const char *text)
{
    (void)server, (void)level;
    REQUIRE(text[0] && (!room || tl_text_is_printable(room)));
}

tl_key stage_key(void)
{
    tl_key key = {0};
    memset(key.text, 'a', TL_KEY_LENGTH);
    return key;
}

tl_shelf own_shelf(void)
{
    return (tl_shelf){
        .path = OWN_SCENES, .is_folder = true, .options = room_options(), .lock = PTHREAD_MUTEX_INITIALIZER};
}

static double stand_still(void *context)
{
    (void)context;
    return STAGE_DATE;
}

tl_archive *open_archive(tl_shelf *shelf, const char *record, const char *checkpoints)
{
    static const tl_archive_driver driver = {.clock = stand_still, .date = stand_still};
    tl_archive_options options = {record, checkpoints, tl_shelf_source(shelf), shelf->options, &driver};
    tl_archive *archive = tl_archive_create(&options, &(tl_error){0});
    REQUIRE(archive);
    return archive;
}

stage *stage_open(const tl_room_source *source, bool is_keyed, tl_pool *pool)
{
    stage *server = tl_pool_allocate(pool, 1, sizeof *server);
    *server = (stage){.now = STAGE_DATE,
                      .pool = pool,
                      .shelf = own_shelf(),
                      .source = source ? *source : tl_shelf_source(&server->shelf),
                      .keys = {{stage_key()}, is_keyed}};
    for (size_t i = 0; i < CALLERS; i++)
        server->callers[i].stage = server;
    server->lobby = tl_lobby_create(&(tl_lobby_options){.max_players = MAX_PLAYERS,
                                                        .max_rooms = MAX_ROOMS,
                                                        .empty_for = EMPTY_SECONDS,
                                                        .keys = &server->keys,
                                                        .source = server->source,
                                                        .context = server,
                                                        .clock = read_clock,
                                                        .date = read_clock,
                                                        .submit = run_job,
                                                        .log = check_log});
    return server;
}

void stage_close(stage *server)
{
    tl_lobby_stop(server->lobby);
    finish_jobs(server);
    tl_lobby_destroy(server->lobby);
    for (size_t i = 0; i < CALLERS; i++)
        tl_tunnel_destroy(server->callers[i].tunnel);
}

bool stage_open_main(stage *server, Tl__CreateRoom order)
{
    order.room = TL_MAIN_ROOM;
    tl_opened_room opened;
    tl_error error = {0};
    if (!server->source.open(server->source.context, &order, &opened, &error)) {
        require_explained(&error);
        return false;
    }
    tl_lobby_set_main(server->lobby, &order);
    tl_lobby_add_room(server->lobby, &order, opened);
    return true;
}

void stage_run(stage *server, uint32_t ticks)
{
    for (; ticks > 0; ticks--) {
        server->now += 1.001 / 60;
        finish_jobs(server);
        for (caller *client = server->callers; client < server->callers + CALLERS; client++)
            if (client->is_closed)
                caller_hang_up(client);
        tl_lobby_run(server->lobby);
        tl_lobby_note_sent(server->lobby);
    }
}

/* From the server */

static size_t most_bytes(tl_channel channel)
{
    return TL_MAX_OVERHEAD + (channel == TL_CHANNEL_STATE ? TL_MAX_PAYLOAD : TL_MAX_MESSAGE);
}

static void send_down(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    caller *client = peer;
    REQUIRE(channel < TL_CHANNEL_COUNT && size <= most_bytes(channel));
    client->backlogs[channel] += client->is_deaf && channel != TL_CHANNEL_STATE ? size : 0;
    if (client->hear)
        client->hear(client->context, channel, data, size);
    if (!client->first.data)
        client->first = (ProtobufCBinaryData){size, tl_pool_copy(client->stage->pool, data, size, 1)};
}

static size_t report_backlog(void *peer, tl_channel channel)
{
    return ((caller *)peer)->backlogs[channel];
}

static void note_closed(void *peer)
{
    ((caller *)peer)->is_closed = true;
}

static void note_cut(void *peer)
{
    ((caller *)peer)->guest = NULL;
}

/* To the server */

void caller_hang_up(caller *client)
{
    if (client->guest)
        tl_guest_drop(client->guest);
    tl_tunnel_destroy(client->tunnel);
    *client = (caller){.stage = client->stage};
}

void caller_connect(caller *client)
{
    caller_hang_up(client);
    tl_link down = {.peer = client, .send = send_down, .backlog = report_backlog, .close = note_closed};
    client->guest = tl_lobby_accept(client->stage->lobby, down, note_cut);
}

/* The copy ends where the message does, so that ASan sees a read past it. */
static void send_up(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    caller *client = peer;
    if (client->guest && size <= most_bytes(channel))
        tl_guest_receive(client->guest, channel, tl_pool_copy(client->stage->pool, data, size, 1), size);
}

tl_link caller_outer_link(caller *client)
{
    return (tl_link){.peer = client, .send = send_up, .backlog = report_backlog, .close = note_closed};
}

tl_link caller_link(caller *client)
{
    return client->tunnel ? tl_tunnel_link(client->tunnel) : caller_outer_link(client);
}

void caller_seal(caller *client, const char *token)
{
    tl_denial denial;
    client->tunnel = tl_tunnel_dial(caller_outer_link(client), token, &denial.error);
    REQUIRE(client->tunnel &&
            tl_tunnel_receive(client->tunnel, TL_CHANNEL_CONTROL, client->first.data, client->first.len,
                              &(ProtobufCBinaryData){0}, &denial) == TL_TUNNEL_READY);
}

void caller_show(caller *client, const char *token)
{
    const char *dot = strrchr(token, '.');
    uint8_t signature[crypto_auth_hmacsha256_BYTES];
    REQUIRE(sodium_base642bin(signature, sizeof signature, dot + 1, strlen(dot + 1), NULL, NULL, NULL,
                              sodium_base64_VARIANT_URLSAFE_NO_PADDING) == 0);
    Tl__Ticket ticket = TL__TICKET__INIT;
    ticket.claims = tl_pool_copy_text(client->stage->pool, token, (size_t)(dot - token));
    TL_GIVE(ticket, signature, ((ProtobufCBinaryData){sizeof signature, signature}));
    tl_guest_allow_unsealed(client->guest);
    tl_link link = caller_link(client);
    TL_SEND_TO_SERVER(&link, TICKET, ticket, &ticket);
}

void caller_greet(caller *client, const char *room)
{
    char *features[] = {TL_FEATURE_EVENTS, TL_FEATURE_LOCKSTEP, TL_FEATURE_PACKED, TL_FEATURE_PREDICTION,
                        TL_FEATURE_PROPERTIES};
    Tl__Hello hello = TL__HELLO__INIT;
    TL_GIVE(hello, max_version, TL_NEWEST_VERSION);
    hello.features = features;
    hello.n_features = COUNT(features);
    hello.room = (char *)room;
    tl_link link = caller_link(client);
    TL_SEND_TO_SERVER(&link, HELLO, hello, &hello);
}
