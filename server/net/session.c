#include "session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "proto/fields.h"
#include "wire/interest.h"

enum {
    MAX_ANSWER_BACKLOG = 16 << 10,
    MAX_REQUEST = TL_MAX_ENCLOSURE + 64, /* With the fields around its content. */
};

static const double max_inputs = 2000, inputs_in_any_tick = 16; /* A second, and beyond that. */
static const double report_interval = 0.5;
static const double max_idle_snapshots = 64; /* A second, when there is nothing to tell but the tick. */

static void keep_interest(tl_session *session, const Tl__Interest *interest)
{
    session->interest = *interest;
    session->interest.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&tl__interest__descriptor);
    session->interest.center = session->center;
    for (size_t i = 0; i < interest->n_center; i++)
        session->center[i] = interest->center[i];
}

static bool asks_for(const Tl__Hello *hello, const char *feature)
{
    for (size_t i = 0; i < hello->n_features; i++)
        if (strcmp(hello->features[i], feature) == 0)
            return true;
    return false;
}

tl_session *tl_session_create(tl_stage *stage, tl_link link, const tl_entrant *entrant)
{
    const Tl__Hello *hello = entrant->hello;
    tl_session *session = tl_allocate(1, sizeof *session);
    session->stage = stage;
    session->link = link;
    session->shipment = tl_shipment_make(link);
    session->version = entrant->version;
    session->wants_packed = asks_for(hello, TL_FEATURE_PACKED);
    /* In lockstep, a step's state must come after all else that the step has caused. */
    session->bulletin.event_channel = stage->changes ? TL_CHANNEL_DESCRIPTIONS : TL_CHANNEL_EVENTS;
    session->wants_prediction = asks_for(hello, TL_FEATURE_PREDICTION);
    session->bulletin.wants_events = asks_for(hello, TL_FEATURE_EVENTS);
    session->bulletin.wants_properties = asks_for(hello, TL_FEATURE_PROPERTIES);
    keep_interest(session, hello->interest ? hello->interest : &(Tl__Interest)TL__INTEREST__INIT);
    session->earliness = INFINITY;
    if (stage->changes && !asks_for(hello, TL_FEATURE_LOCKSTEP))
        tl_session_dismiss(session, TL__DISMISSAL__CAUSE__OTHER,
                           "the room is in lockstep, and the client lacks that feature");

    Tl__Command command = TL__COMMAND__INIT;
    command.action_case = TL__COMMAND__ACTION_JOIN;
    command.join = (Tl__Join *)entrant->join;
    session->join_command = tl_message_copy(&command.base);
    if (stage->is_playback)
        TL_GIVE(*session->join_command->join, visitor, true);
    return session;
}

static void remember_seat(tl_session *session)
{
    if (!session->self || !session->self->seat)
        return;
    Tl__Join *join = session->join_command->join;
    free(join->seat);
    join->seat = tl_copy_text(session->self->seat->name);
    TL_GIVE(*join, seat_number, session->self->seat_number);
}

void tl_session_leave_room(tl_session *session)
{
    remember_seat(session);
    tl_controls_free(&session->controls);
    session->controls = (tl_controls){0};
    tl_shipment_use(&session->shipment, NULL);
    tl_feed_destroy(session->feed);
    session->feed = NULL;
    tl_exact_feed_free(&session->pacing.feed);
    session->pacing = (tl_pacing){0};
    tl_own_destroy(session->own);
    session->own = NULL;
    session->input_count = 0;
    session->player = session->sight = 0;
    session->self = NULL;
    session->bulletin.has_sheets = false;
    session->last_snapshot = session->last_report = 0;
    session->earliness = INFINITY;
    if (session->state == TL_SESSION_PLAYING)
        session->state = TL_SESSION_JOINING;
}

void tl_session_destroy(tl_session *session)
{
    tl_session_leave_room(session);
    tl_stash_free(&session->questions.waiting);
    tl__command__free_unpacked(session->join_command, NULL);
    free(session);
}

/* False while the client leaves so much unconfirmed that it gets no more answers. */
static bool is_listening(const tl_session *session)
{
    return session->link.backlog(session->link.peer, TL_CHANNEL_CONTROL) < MAX_ANSWER_BACKLOG;
}

static double tick_rate(const tl_session *session)
{
    return tl_room_scene(session->stage->room)->rate;
}

/* Coming and going */

void tl_dismiss(const tl_link *link, Tl__Dismissal__Cause cause, const char *reason, const Tl__Ending *ending)
{
    Tl__Dismissal dismissal = TL__DISMISSAL__INIT;
    TL_PUT(dismissal, cause, cause);
    dismissal.reason = (char *)reason;
    dismissal.ending = (Tl__Ending *)ending;
    /* The end of a game must not overtake its last messages and properties. */
    TL_SEND_TO_CLIENT(link, ending ? TL_CHANNEL_DESCRIPTIONS : TL_CHANNEL_CONTROL, DISMISSAL, dismissal, &dismissal);
    link->close(link->peer);
}

void tl_session_dismiss(tl_session *session, Tl__Dismissal__Cause cause, const char *reason)
{
    if (session->state == TL_SESSION_DISMISSED)
        return;
    tl_tally_dismissal(session->stage->tally, cause, session->state == TL_SESSION_PLAYING);
    tl_dismiss(&session->link, cause, reason, NULL);
    session->state = TL_SESSION_DISMISSED;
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

static void describe_snapshots(const tl_stage *stage, Tl__Welcome *welcome)
{
    tl_precision precision = tl_frames_precision(stage->frames);
    TL_PUT(*welcome, snapshot_rate, stage->snapshot_rate);
    TL_PUT(*welcome, position_step, precision.position_step);
    TL_PUT(*welcome, rotation_bits, precision.rotation_bits);
    TL_PUT(*welcome, velocity_step, precision.velocity_step);
}

static void send_welcome(const tl_session *session)
{
    const tl_stage *stage = session->stage;
    Tl__Welcome welcome = TL__WELCOME__INIT;
    char *features[4];
    welcome.features = features;
    if (session->bulletin.wants_events)
        features[welcome.n_features++] = TL_FEATURE_EVENTS;
    if (session->bulletin.wants_properties)
        features[welcome.n_features++] = TL_FEATURE_PROPERTIES;
    tl_packing constants = stage->frames ? *tl_frames_packing(stage->frames) : (tl_packing){0};
    Tl__Packing packing = packing_message(&constants);
    if (stage->changes) {
        features[welcome.n_features++] = TL_FEATURE_LOCKSTEP;
    } else if (session->wants_packed) {
        features[welcome.n_features++] = TL_FEATURE_PACKED;
        welcome.packing = &packing;
    }
    welcome.setting = session->own ? tl_own_setting(session->own, stage->room, session->self) : NULL;
    if (welcome.setting)
        features[welcome.n_features++] = TL_FEATURE_PREDICTION;
    TL_PUT(welcome, version, session->version);
    TL_PUT(welcome, epoch, stage->epoch);
    TL_PUT(welcome, player, session->player);
    welcome.room = (char *)stage->name;
    welcome.name = session->self->name;
    TL_PUT(welcome, role, session->self->role);
    TL_PUT(welcome, seats, tl_seat_count(tl_room_scene(stage->room)));
    TL_PUT(welcome, history, tl_room_scene(stage->room)->history);
    TL_PUT(welcome, rate, tick_rate(session));
    if (stage->frames)
        describe_snapshots(stage, &welcome);
    TL_PUT(welcome, last_body, tl_room_last_body_id(stage->room));
    TL_SEND_TO_CLIENT(&session->link, TL_CHANNEL_DESCRIPTIONS, WELCOME, welcome, &welcome);
}

void tl_session_welcome(tl_session *session)
{
    const tl_stage *stage = session->stage;
    session->own = session->wants_prediction && !stage->changes ? tl_own_create() : NULL;
    send_welcome(session);
    session->controls = tl_controls_make(session->link, stage->room, stage->tally);
    session->state = TL_SESSION_PLAYING;
    if (stage->changes) {
        tl_session_enter_lockstep(session);
        return;
    }
    tl_shipment_use(&session->shipment, tl_frames_catalog(stage->frames));
    session->feed = tl_feed_create(stage->frames, session->link,
                                   &(tl_feed_options){session->wants_packed, stage->snapshot_rate, stage->budget});
    tl_feed_set_interest(session->feed, &session->interest);
}

/* Receiving */

static void echo_ping(tl_session *session, uint32_t ping)
{
    Tl__Echo echo = TL__ECHO__INIT;
    TL_PUT(echo, ping, ping);
    TL_PUT(echo, heard, session->input_count);
    TL_PUT(echo, sent, session->feed ? tl_feed_datagram_count(session->feed) : 0);
    Tl__Snapshot message = TL__SNAPSHOT__INIT;
    TL_PUT(message, epoch, session->stage->epoch);
    message.echo = &echo;
    if (session->feed)
        tl_feed_send_aside(session->feed, &message);
    else
        tl_link_send(&session->link, TL_CHANNEL_STATE, &message.base);
}

/* An input is the commonest message by far, so it is read on the stack. */
static void receive_input(tl_session *session, const uint8_t *data, size_t size)
{
    tl_scratch scratch;
    const Tl__LazyInput *input =
        (const Tl__LazyInput *)tl_unpack_small(&tl__lazy_input__descriptor, data, size, &scratch);
    if (!input || input->epoch != session->stage->epoch)
        return;
    if (input->ping)
        echo_ping(session, input->ping);
    session->input_count++;
    uint64_t tick = tl_room_tick(session->stage->room);
    if (session->feed)
        tl_feed_acknowledge(session->feed, input->acknowledgments, input->n_acknowledgments, input->undecodable);
    else if (input->step)
        tl_session_take_step(session, input->step);
    if (input->has_tick)
        session->earliness = fmin(session->earliness, fmin((double)input->tick - (double)tick, INT32_MAX));
    tl_controls_receive(&session->controls, input, tick);
}

static void receive_interest(tl_session *session, const Tl__Interest *interest)
{
    tl_error error;
    if (tl_interest_check(interest, &error)) {
        keep_interest(session, interest);
        if (session->feed)
            tl_feed_set_interest(session->feed, interest);
    } else if (is_listening(session)) {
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
        return session->state != TL_SESSION_PLAYING || message->enclosure->epoch != session->stage->epoch ||
               tl_stash_push(&session->controls.enclosures, message->enclosure->action, message->enclosure->content);
    case TL__CLIENT_MESSAGE__KIND_QUESTION:
        session->stage->has_questions = true;
        return tl_questions_add(&session->questions, message->question);
    case TL__CLIENT_MESSAGE__KIND_FETCH:
        return tl_shipment_add(&session->shipment, message->fetch->hash);
    case TL__CLIENT_MESSAGE__KIND_INTEREST:
        receive_interest(session, message->interest);
        return true;
    case TL__CLIENT_MESSAGE__KIND_GOODBYE:
        return session->said_goodbye = true;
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

/* No message contains itself, so the size of a small one bounds the work and the memory of unpacking it. */
static bool admits_input(tl_session *session, size_t size)
{
    return size <= TL_MAX_PAYLOAD && session->inputs_heard++ < inputs_in_any_tick + max_inputs / tick_rate(session);
}

void tl_session_receive(tl_session *session, tl_channel channel, const uint8_t *data, size_t size)
{
    /* A reliable message comes only once, so one that joins has to hear it too. */
    if (channel == TL_CHANNEL_CONTROL && session->state != TL_SESSION_DISMISSED)
        receive_request(session, data, size);
    else if (channel == TL_CHANNEL_STATE && session->state == TL_SESSION_PLAYING && admits_input(session, size))
        receive_input(session, data, size);
}

/* Sending */

static void follow_sight(tl_session *session)
{
    uint32_t sight = tl_room_sight(session->stage->room, session->self);
    if (sight == session->sight)
        return;
    session->sight = sight;
    session->bulletin.has_sheets = false;
    if (session->feed)
        tl_feed_set_groups(session->feed, sight);
}

void tl_session_send_news(tl_session *session)
{
    const tl_room *room = session->stage->room;
    if (tl_room_scene(room)->n_groups > 0)
        follow_sight(session);
    if (!tl_bulletin_send(&session->bulletin, &session->link, room, session->self))
        tl_session_dismiss(session, TL__DISMISSAL__CAUSE__OTHER, "the client has fallen too far behind its messages");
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
    if (session->own)
        tl_own_send(session->own, controls, session->self, session->feed, session->stage->epoch);
}

void tl_session_upkeep(tl_session *session, double now)
{
    if (session->state != TL_SESSION_PLAYING)
        return;
    if (session->feed) {
        tl_feed_describe(session->feed, now);
    } else {
        session->inputs_heard = 0;
        session->stage->has_questions |= session->questions.waiting.first != NULL;
        tl_session_look_on(session, now);
    }
    tl_shipment_send(&session->shipment, now);
}
