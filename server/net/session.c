#include "session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "wire/interest.h"

enum {
    EVENTS_A_MESSAGE = 32,
    MAX_EVENT_BACKLOG = 256 << 10,
    MAX_ANSWER_BACKLOG = 16 << 10,
    MAX_REQUEST = TL_MAX_ENCLOSURE + 64, /* With the fields around its content. */
};

static const double hello_timeout = 10;
static const double max_inputs = 2000, inputs_in_any_tick = 16; /* A second, and beyond that. */
static const double report_interval = 0.5;
static const double max_idle_snapshots = 64; /* A second, when there is nothing to tell but the tick. */

tl_session *tl_session_create(tl_stage *stage, tl_link link, double now)
{
    tl_session *session = tl_allocate(1, sizeof *session);
    session->stage = stage;
    session->link = link;
    session->accepted_at = now;
    tl__interest__init(&session->interest);
    session->earliness = INFINITY;
    return session;
}

void tl_session_leave_room(tl_session *session)
{
    tl_controls_free(&session->controls);
    session->controls = (tl_controls){0};
    tl_shipment_free(&session->shipment);
    session->shipment = (tl_shipment){0};
    tl_feed_destroy(session->feed);
    session->feed = NULL;
    session->player = 0;
    session->last_snapshot = session->last_report = 0;
    session->earliness = INFINITY;
    if (session->state == TL_SESSION_PLAYING)
        session->state = TL_SESSION_JOINING;
}

void tl_session_destroy(tl_session *session)
{
    tl_session_leave_room(session);
    tl_stash_free(&session->questions.waiting);
    free(session->join.name);
    free(session);
}

bool tl_session_is_listening(const tl_session *session)
{
    return session->link.backlog(session->link.peer, TL_CHANNEL_CONTROL) < MAX_ANSWER_BACKLOG;
}

static double tick_rate(const tl_session *session)
{
    return tl_room_scene(session->stage->room)->rate;
}

/* The handshake */

void tl_session_dismiss(tl_session *session, Tl__Dismissal__Cause cause, const char *reason)
{
    if (session->state == TL_SESSION_DISMISSED)
        return;
    Tl__Dismissal dismissal = TL__DISMISSAL__INIT;
    TL_PUT(dismissal, cause, cause);
    dismissal.reason = (char *)reason;
    TL_SEND_TO_CLIENT(&session->link, TL_CHANNEL_CONTROL, DISMISSAL, dismissal, &dismissal);
    session->link.close(session->link.peer);
    session->state = TL_SESSION_DISMISSED;
}

static bool agree_on_version(tl_session *session, const Tl__Hello *hello)
{
    tl_error error;
    if (hello->max_version < TL_OLDEST_VERSION) {
        tl_fail(&error,
                "the client is too old: it speaks protocol %u at most, and the server needs %d; update the client",
                hello->max_version, TL_OLDEST_VERSION);
        tl_session_dismiss(session, TL__DISMISSAL__CAUSE__CLIENT_TOO_OLD, error.message);
        return false;
    }
    if (hello->min_version > TL_NEWEST_VERSION) {
        tl_fail(&error,
                "the client is too new: it needs protocol %u, and the server speaks %d at most; update the server",
                hello->min_version, TL_NEWEST_VERSION);
        tl_session_dismiss(session, TL__DISMISSAL__CAUSE__CLIENT_TOO_NEW, error.message);
        return false;
    }
    session->version = hello->max_version < TL_NEWEST_VERSION ? hello->max_version : TL_NEWEST_VERSION;
    return true;
}

static bool take_interest(tl_session *session, const Tl__Interest *interest, tl_error *error)
{
    if (!tl_interest_check(interest, error))
        return false;
    session->interest = *interest;
    session->interest.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&tl__interest__descriptor);
    session->interest.center = session->center;
    for (size_t i = 0; i < interest->n_center; i++)
        session->center[i] = interest->center[i];
    return true;
}

static void receive_hello(tl_session *session, Tl__Hello *hello)
{
    if (!agree_on_version(session, hello))
        return;
    for (size_t i = 0; i < hello->n_features; i++) {
        session->wants_events |= strcmp(hello->features[i], TL_FEATURE_EVENTS) == 0;
        session->wants_packed |= strcmp(hello->features[i], TL_FEATURE_PACKED) == 0;
    }
    tl_error error;
    if (hello->interest && !take_interest(session, hello->interest, &error)) {
        tl_session_dismiss(session, TL__DISMISSAL__CAUSE__OTHER, error.message);
        return;
    }

    tl__join__init(&session->join);
    session->join.name = hello->name;
    TL_PUT(session->join, role, TL__ROLE__OPERATOR);
    hello->name = NULL;
    tl__command__init(&session->join_command);
    session->join_command.action_case = TL__COMMAND__ACTION_JOIN;
    session->join_command.join = &session->join;
    session->state = TL_SESSION_JOINING;
}

static Tl__Packing packing_message(tl_packing *constants)
{
    Tl__Packing packing = TL__PACKING__INIT;
    packing.fall = constants->fall;
    packing.gain = constants->gain;
    packing.n_fall = packing.n_gain = 3;
    TL_PUT(packing, travel, constants->travel);
    TL_PUT(packing, turn, constants->turn);
    return packing;
}

static void send_welcome(const tl_session *session)
{
    const tl_stage *stage = session->stage;
    tl_precision precision = tl_frames_precision(stage->frames);
    Tl__Welcome welcome = TL__WELCOME__INIT;
    char *features[2];
    welcome.features = features;
    if (session->wants_events)
        features[welcome.n_features++] = TL_FEATURE_EVENTS;
    tl_packing constants = *tl_frames_packing(stage->frames);
    Tl__Packing packing = packing_message(&constants);
    if (session->wants_packed) {
        features[welcome.n_features++] = TL_FEATURE_PACKED;
        welcome.packing = &packing;
    }
    TL_PUT(welcome, version, session->version);
    TL_PUT(welcome, epoch, stage->epoch);
    TL_PUT(welcome, player, session->player);
    TL_PUT(welcome, rate, tick_rate(session));
    TL_PUT(welcome, snapshot_rate, stage->snapshot_rate);
    TL_PUT(welcome, position_step, precision.position_step);
    TL_PUT(welcome, rotation_bits, precision.rotation_bits);
    TL_PUT(welcome, velocity_step, precision.velocity_step);
    TL_PUT(welcome, last_body, tl_room_last_body_id(stage->room));
    TL_SEND_TO_CLIENT(&session->link, TL_CHANNEL_DESCRIPTIONS, WELCOME, welcome, &welcome);
}

void tl_session_welcome(tl_session *session)
{
    const tl_stage *stage = session->stage;
    send_welcome(session);
    session->controls = tl_controls_make(session->link, stage->room);
    session->shipment = tl_shipment_make(tl_frames_catalog(stage->frames), session->link);
    session->feed = tl_feed_create(stage->frames, session->link,
                                   &(tl_feed_options){session->wants_packed, stage->snapshot_rate, stage->budget});
    tl_feed_set_interest(session->feed, &session->interest);
    session->state = TL_SESSION_PLAYING;
}

/* Receiving */

/* An input is the commonest message by far, so it is read on the stack. */
static void receive_input(tl_session *session, const uint8_t *data, size_t size)
{
    tl_scratch scratch;
    const Tl__LazyInput *input =
        (const Tl__LazyInput *)tl_unpack_small(&tl__lazy_input__descriptor, data, size, &scratch);
    if (!input || input->epoch != session->stage->epoch)
        return;
    uint64_t tick = tl_room_tick(session->stage->room);
    tl_feed_acknowledge(session->feed, input->acknowledgments, input->n_acknowledgments, input->undecodable);
    if (input->has_tick)
        session->earliness = fmin(session->earliness, fmin((double)input->tick - (double)tick, INT32_MAX));
    tl_controls_receive(&session->controls, input, tick);
}

static void receive_interest(tl_session *session, const Tl__Interest *interest)
{
    tl_error error;
    if (take_interest(session, interest, &error)) {
        tl_feed_set_interest(session->feed, interest);
    } else if (tl_session_is_listening(session)) {
        Tl__Rejection rejection = TL__REJECTION__INIT;
        rejection.reason = error.message;
        rejection.key = error.path;
        TL_SEND_TO_CLIENT(&session->link, TL_CHANNEL_CONTROL, REJECTION, rejection, &rejection);
    }
}

/* False if the client has overrun a window. */
static bool queue_request(tl_session *session, const Tl__ClientMessage *message)
{
    switch (message->kind_case) {
    case TL__CLIENT_MESSAGE__KIND_ENCLOSURE:
        return tl_stash_push(&session->controls.enclosures, message->enclosure->action, message->enclosure->content);
    case TL__CLIENT_MESSAGE__KIND_QUESTION:
        session->stage->has_questions = true;
        return tl_questions_add(&session->questions, message->question);
    case TL__CLIENT_MESSAGE__KIND_FETCH:
        return tl_shipment_add(&session->shipment, message->fetch->hash);
    case TL__CLIENT_MESSAGE__KIND_INTEREST:
        receive_interest(session, message->interest);
        return true;
    case TL__CLIENT_MESSAGE__KIND_PROBE:
        return session->has_probed = true;
    default:
        return true;
    }
}

static void receive_request(tl_session *session, const uint8_t *data, size_t size)
{
    if (size > MAX_REQUEST) {
        tl_session_dismiss(session, TL__DISMISSAL__CAUSE__OTHER, "the client sent a message that is too large");
        return;
    }
    Tl__ClientMessage *message = (Tl__ClientMessage *)tl_unpack_capped(&tl__client_message__descriptor, data, size);
    if (message && !queue_request(session, message))
        tl_session_dismiss(session, TL__DISMISSAL__CAUSE__OTHER, "the client has too many requests under way");
    tl__client_message__free_unpacked(message, NULL);
}

void tl_session_receive(tl_session *session, tl_channel channel, const uint8_t *data, size_t size)
{
    /* No message contains itself, so the size of a small one bounds the work and the memory of unpacking it. */
    bool small = size <= TL_MAX_PAYLOAD;
    if (session->state == TL_SESSION_GREETING && channel == TL_CHANNEL_CONTROL && small) {
        Tl__ClientMessage *message = tl__client_message__unpack(NULL, size, data);
        if (message && message->kind_case == TL__CLIENT_MESSAGE__KIND_HELLO)
            receive_hello(session, message->hello);
        tl__client_message__free_unpacked(message, NULL);
    } else if (session->state == TL_SESSION_PLAYING && channel == TL_CHANNEL_CONTROL) {
        receive_request(session, data, size);
    } else if (session->state == TL_SESSION_PLAYING && channel == TL_CHANNEL_STATE && small &&
               session->inputs_heard++ < inputs_in_any_tick + max_inputs / tick_rate(session)) {
        receive_input(session, data, size);
    }
}

/* Sending */

void tl_session_send_events(tl_session *session, const Tl__Event *events, size_t count)
{
    if (!session->wants_events)
        return;
    size_t sent = 0;
    while ((sent < count || session->lost_events) &&
           session->link.backlog(session->link.peer, TL_CHANNEL_EVENTS) < MAX_EVENT_BACKLOG) {
        Tl__Events batch = TL__EVENTS__INIT;
        TL_PUT(batch, lost, session->lost_events);
        Tl__Event *list[EVENTS_A_MESSAGE];
        batch.events = list;
        while (sent < count && batch.n_events < EVENTS_A_MESSAGE)
            list[batch.n_events++] = (Tl__Event *)&events[sent++];
        TL_SEND_TO_CLIENT(&session->link, TL_CHANNEL_EVENTS, EVENTS, events, &batch);
        session->lost_events = 0;
    }
    session->lost_events += count - sent;
}

void tl_session_send_frame(tl_session *session, double now)
{
    tl_feed_follow(session->feed);
    tl_session_upkeep(session, now);

    uint64_t tick = tl_frames_tick(session->stage->frames);
    tl_controls *controls = &session->controls;
    bool idle = !tl_feed_has_news(session->feed) && !controls->receipt_wanted;
    if (idle && (double)(tick - session->last_snapshot) < tick_rate(session) / max_idle_snapshots)
        return;

    Tl__Snapshot header = TL__SNAPSHOT__INIT;
    TL_PUT(header, epoch, session->stage->epoch);
    header.receipt = controls->receipt_wanted ? &controls->receipt : NULL;
    header.has_earliness =
        isfinite(session->earliness) && (double)(tick - session->last_report) >= report_interval * tick_rate(session);
    header.earliness = header.has_earliness ? (int64_t)session->earliness : 0;
    if (!tl_feed_send_snapshot(session->feed, &header, now))
        return;
    if (header.has_earliness) {
        session->earliness = INFINITY;
        session->last_report = tick;
    }
    controls->receipt_wanted = false;
    session->last_snapshot = tick;
}

void tl_session_upkeep(tl_session *session, double now)
{
    if (session->state == TL_SESSION_PLAYING) {
        tl_feed_describe(session->feed, now);
        tl_shipment_send(&session->shipment, now);
    } else if (session->state == TL_SESSION_GREETING && now - session->accepted_at > hello_timeout) {
        tl_session_dismiss(session, TL__DISMISSAL__CAUSE__OTHER, "the client sent no Hello");
    }
}
