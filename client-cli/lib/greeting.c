/* What a client asks for as it comes, and what the server grants. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "connection.h"
#include "wire/interest.h"

static const double patience = 0.25; /* s */

/* Asking */

/* The message borrows the center. */
static Tl__Interest interest_message(tl_client_interest *interest)
{
    Tl__Interest message = TL__INTEREST__INIT;
    TL_PUT(message, radius, interest->radius);
    TL_PUT(message, follow, interest->follow);
    TL_PUT(message, budget, interest->budget);
    message.center = interest->center;
    message.n_center = interest->center[0] != 0 || interest->center[1] != 0 || interest->center[2] != 0 ? 3 : 0;
    return message;
}

bool tl_client_set_interest(tl_client *client, const tl_client_interest *interest)
{
    if (!tl_connection_check_given(client, interest, "interest"))
        return false;
    tl_client_interest wanted = *interest;
    Tl__Interest message = interest_message(&wanted);
    if (!tl_connection_check_ready(client) || !tl_interest_check(&message, &client->error))
        return false;
    client->interest = wanted;
    TL_SEND_TO_SERVER(&client->link, INTEREST, interest, &message);
    return true;
}

static void introduce(Tl__Hello *hello, const tl_client_options *options)
{
    hello->name = (char *)options->name;
    hello->room = (char *)options->room;
    hello->seat = (char *)options->seat;
    hello->has_role = options->role != TL_CLIENT_GRANTED_ROLE;
    if (hello->has_role)
        hello->role = (Tl__Role)(options->role - TL_CLIENT_SPECTATOR);
    TL_PUT(*hello, visitor, options->visitor);
    TL_PUT(*hello, lobby, options->lobby);
    TL_PUT(*hello, twin, options->twin);
}

void tl_connection_greet(tl_client *client)
{
    client->state = TL_CONNECTION_GREETING;
    Tl__Hello hello = TL__HELLO__INIT;
    TL_PUT(hello, min_version, TL_OLDEST_VERSION);
    TL_PUT(hello, max_version, TL_NEWEST_VERSION);
    char *features[5];
    hello.features = features;
    features[hello.n_features++] = TL_FEATURE_LOCKSTEP;
    if (client->options.world_events)
        features[hello.n_features++] = TL_FEATURE_EVENTS;
    if (!client->options.plain)
        features[hello.n_features++] = TL_FEATURE_PACKED;
    if (client->wants_properties)
        features[hello.n_features++] = TL_FEATURE_PROPERTIES;
    if (client->options.predict)
        features[hello.n_features++] = TL_FEATURE_PREDICTION;
    Tl__Interest interest = interest_message(&client->interest);
    hello.interest = &interest;
    introduce(&hello, &client->options);
    if (tl_nested_size(&hello.base) > TL_MAX_PAYLOAD)
        tl_connection_fail(client, "the name of the player, room or seat is too long to send to %s", client->address);
    else
        TL_SEND_TO_SERVER(&client->link, HELLO, hello, &hello);
}

/* Hearing back */

static bool check_answer(tl_client *client, uint32_t version, bool sound)
{
    sound = sound && version >= TL_OLDEST_VERSION && version <= TL_NEWEST_VERSION;
    if (!sound)
        tl_connection_fail(client, "the server at %s answered in a way that this client cannot use", client->address);
    return sound;
}

void tl_connection_take_admission(tl_client *client, const Tl__Admission *admission)
{
    if (client->state != TL_CONNECTION_GREETING || !check_answer(client, admission->version, true))
        return;
    client->state = TL_CONNECTION_LOBBY;
    client->role = tl_role_of(admission->role);
    client->deadline = INFINITY;
    tl_events_push(&client->events, (tl_client_event){.kind = TL_CLIENT_ADMITTED});
}

static tl_packing packing_in(const Tl__Welcome *welcome)
{
    tl_packing packing = {.rotation_bits = welcome->rotation_bits, .has_velocities = welcome->velocity_step > 0};
    const Tl__Packing *message = welcome->packing;
    if (!message || message->n_fall != 3 || message->n_gain != 3)
        return packing;
    memcpy(packing.fall, message->fall, sizeof packing.fall);
    memcpy(packing.gain, message->gain, sizeof packing.gain);
    packing.travel = message->travel;
    packing.turn = message->turn;
    return packing;
}

static bool grants(const Tl__Welcome *welcome, const char *feature)
{
    for (size_t i = 0; i < welcome->n_features; i++)
        if (strcmp(welcome->features[i], feature) == 0)
            return true;
    return false;
}

static void replace_text(char **text, const char *with)
{
    free(*text);
    *text = tl_copy_text(with);
}

static void start_over(tl_client *client)
{
    const char *reason = "the room has started over";
    tl_outbox_abandon(&client->outbox, client->server_tick, reason, &client->events);
    tl_lockstep_abandon(client, reason);
    tl_queries_abandon(&client->queries, reason, &client->events);
    tl_events_drop_snapshot(&client->events);
    tl_events_push(&client->events, (tl_client_event){.kind = TL_CLIENT_RESET});
    tl_mirror_free(&client->mirror);
    tl_sheets_free(&client->sheets);
    tl_decoder_free(&client->snapshots.decoder);
    client->server_tick = 0;
}

static void prepare_drawing(tl_client *client, const Tl__Welcome *welcome)
{
    client->mirror.rate = welcome->rate;
    bool is_timed = !grants(welcome, TL_FEATURE_LOCKSTEP);
    client->mirror.keeps_tracks = client->options.interpolate && is_timed;
    client->playback = (tl_playback){.interval = welcome->rate / welcome->snapshot_rate};
    client->frame_tick = 0;
    client->meter.has_counts = false;
    tl_predictor_destroy(client->predictor);
    client->predictor =
        client->options.predict && is_timed && welcome->setting ? tl_predictor_create(welcome->setting) : NULL;
    client->clock.glides = client->predictor != NULL;
    /* So that an input is in time even if it takes its first repeat to get through. */
    client->clock.reserve = client->predictor ? ceil(welcome->rate * TL_REPEAT_INTERVAL) : 0;
}

void tl_connection_take_welcome(tl_client *client, const Tl__Welcome *welcome, double now)
{
    tl_precision precision = {welcome->position_step, welcome->rotation_bits, welcome->velocity_step};
    bool in_lockstep = grants(welcome, TL_FEATURE_LOCKSTEP);
    bool sound = welcome->rate > 0 && welcome->rate < 1e9 &&
                 (in_lockstep || (tl_precision_valid(&precision) && welcome->snapshot_rate > 0));
    if (!check_answer(client, welcome->version, sound))
        return;
    if (client->state == TL_CONNECTION_PLAYING)
        start_over(client);
    client->state = TL_CONNECTION_PLAYING;
    replace_text(&client->room, welcome->room);
    replace_text(&client->name, welcome->name);
    client->player = welcome->player;
    /* A server that names no room is from before roles, when any client could do anything. */
    client->role = welcome->room ? tl_role_of(welcome->role) : TL_CLIENT_OPERATOR;
    client->has_history = welcome->history > 0;
    client->terms.seats = welcome->seats;
    client->terms.snapshot_rate = welcome->snapshot_rate;
    client->terms.history = welcome->history;

    client->epoch = welcome->epoch;
    client->lockstep.is_on = client->mirror.is_exact = in_lockstep;
    client->mirror.precision = precision;
    client->mirror.last_awaited = welcome->last_body;
    client->mirror.withheld = grants(welcome, TL_FEATURE_PROPERTIES);
    client->snapshots = (tl_snapshots){.patience = welcome->rate * fmax(patience, 4 / welcome->snapshot_rate),
                                       .decoder.packing = packing_in(welcome)};
    client->clock = (tl_clock){.rate = welcome->rate, .lead = 1};
    prepare_drawing(client, welcome);
    client->silence_limit = TL_CONNECTION_TIMEOUT + 1 / welcome->snapshot_rate;
    client->deadline = now + client->silence_limit;
}
