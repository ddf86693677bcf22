#include "net/server.h"

#include <stdlib.h>

#include "proto/map.h"
#include "replication/recorder.h"
#include "session.h"
#include "status.h"

/* How often feeds hear where their players' bodies are. */
enum { TICKS_BETWEEN_FOCI = 4 };

static const double upkeep_interval = 0.02;

/* Whom to tell if the room refuses an input. */
typedef struct origin {
    tl_session *session; /* NULL for a player who has gone. */
    size_t order_index;
} origin;

struct tl_server {
    tl_stage stage;
    tl_recorder *recorder;
    tl_session **sessions;
    size_t session_count, session_capacity;
    size_t player_count, max_players;
    tl_player_id last_player;
    tl_map sessions_by_player;
    double last_upkeep; /* A frame does that work too. */
    uint64_t next_foci; /* A tick. */
    tl_tick_record record;
    size_t last_answered; /* The index of the session whose query was. */

    /* The next step's batch. Between ticks it holds the Leave commands. */
    tl_room_input *inputs;
    origin *origins;
    size_t input_count, input_capacity, origin_capacity;
};

static const Tl__Leave leave = TL__LEAVE__INIT;
static const Tl__Command leave_command = {
    .base = PROTOBUF_C_MESSAGE_INIT(&tl__command__descriptor),
    .action_case = TL__COMMAND__ACTION_LEAVE,
    .leave = (Tl__Leave *)&leave,
};

static void set_stage(tl_server *server, tl_room *room, uint32_t epoch)
{
    server->recorder = tl_recorder_create(room);
    server->stage = (tl_stage){
        .room = room,
        .frames = tl_recorder_frames(server->recorder),
        .snapshot_rate = tl_recorder_rate(server->recorder),
        .budget = tl_recorder_budget(server->recorder),
        .epoch = epoch,
    };
}

tl_server *tl_server_create(tl_room *room, size_t max_players)
{
    tl_server *server = tl_allocate(1, sizeof *server);
    set_stage(server, room, 0);
    server->max_players = max_players;
    return server;
}

void tl_server_replace_room(tl_server *server, tl_room *room)
{
    for (size_t i = 0; i < server->session_count; i++)
        tl_session_leave_room(server->sessions[i]);
    tl_map_free(&server->sessions_by_player);
    server->player_count = server->input_count = server->next_foci = 0;
    tl_recorder_destroy(server->recorder);
    set_stage(server, room, server->stage.epoch + 1);
}

void tl_server_destroy(tl_server *server)
{
    for (size_t i = 0; i < server->session_count; i++) {
        tl_session_dismiss(server->sessions[i], TL__DISMISSAL__CAUSE__SHUTDOWN, "the server has stopped");
        tl_session_destroy(server->sessions[i]);
    }
    tl_recorder_destroy(server->recorder);
    tl_map_free(&server->sessions_by_player);
    free(server->sessions);
    free(server->inputs);
    free(server->origins);
    free(server);
}

static void add_input(tl_server *server, tl_player_id player, const Tl__Command *command, origin from)
{
    size_t index = server->input_count++;
    server->inputs = tl_reserve(server->inputs, &server->input_capacity, index + 1, sizeof *server->inputs);
    server->origins = tl_reserve(server->origins, &server->origin_capacity, index + 1, sizeof *server->origins);
    server->inputs[index] = (tl_room_input){player, command};
    server->origins[index] = from;
}

tl_session *tl_server_accept(tl_server *server, tl_link link, double now)
{
    server->sessions =
        tl_reserve(server->sessions, &server->session_capacity, server->session_count + 1, sizeof(tl_session *));
    return server->sessions[server->session_count++] = tl_session_create(&server->stage, link, now);
}

static void unseat(tl_server *server, tl_session *session)
{
    tl_map_remove(&server->sessions_by_player, session->player);
    session->player = 0;
    server->player_count--;
}

static void remove_player(tl_server *server, tl_session *session)
{
    if (!session->player)
        return;
    add_input(server, session->player, &leave_command, (origin){0});
    unseat(server, session);
}

void tl_server_drop(tl_server *server, tl_session *session)
{
    remove_player(server, session);
    size_t index = 0;
    while (server->sessions[index] != session)
        index++;
    server->sessions[index] = server->sessions[--server->session_count];
    tl_session_destroy(session);
}

size_t tl_server_session_count(const tl_server *server)
{
    return server->session_count;
}

/* A crowd's sessions do not fit the cache, so each is asked for ahead of its turn. */
static inline __attribute__((always_inline)) void ask_for_session(const tl_server *server, size_t index)
{
    for (size_t at = 0; index + 4 < server->session_count && at < offsetof(tl_session, shipment.hashes); at += 64)
        __builtin_prefetch((const char *)server->sessions[index + 4] + at);
}

static void ask_for_feeds(const tl_server *server, size_t index)
{
    for (size_t ahead = 1; ahead <= 3 && index + ahead < server->session_count; ahead++)
        if (server->sessions[index + ahead]->feed)
            tl_feed_prefetch(server->sessions[index + ahead]->feed, ahead);
}

static void gather_inputs(tl_server *server, tl_session *session)
{
    if (session->state == TL_SESSION_PLAYING) {
        tl_controls *controls = &session->controls;
        session->inputs_heard = 0;
        tl_controls_gather(controls, tl_room_tick(server->stage.room));
        for (size_t i = 0; i < controls->order_count; i++)
            add_input(server, session->player, controls->orders[i].command, (origin){session, i});
    } else if (session->state == TL_SESSION_JOINING && server->player_count < server->max_players) {
        session->player = ++server->last_player;
        server->player_count++;
        tl_map_enter(&server->sessions_by_player, session->player)->pointer = session;
        add_input(server, session->player, &session->join_command, (origin){session, 0});
    } else if (session->state == TL_SESSION_JOINING) {
        tl_error reason;
        tl_fail(&reason, "the server is full, with %zu players", server->player_count);
        tl_session_dismiss(session, TL__DISMISSAL__CAUSE__FULL, reason.message);
    } else {
        remove_player(server, session);
    }
}

static void pass_on_refusal(void *context, size_t input_index, const tl_error *error)
{
    tl_server *server = context;
    origin from = server->origins[input_index];
    if (!from.session)
        return;
    if (from.session->state == TL_SESSION_PLAYING) {
        tl_controls_refuse(&from.session->controls, from.order_index, error);
    } else {
        tl_error reason;
        tl_fail(&reason, "the player cannot join: %s", error->message);
        tl_session_dismiss(from.session, TL__DISMISSAL__CAUSE__OTHER, reason.message);
        unseat(server, from.session);
    }
}

static void report_spawns(const tl_server *server)
{
    for (size_t i = 0; i < server->input_count; i++) {
        tl_id_range ids = tl_room_spawned_by(server->stage.room, i);
        origin from = server->origins[i];
        if (ids.count > 0)
            tl_controls_report_spawn(&from.session->controls, from.order_index, ids.first, ids.count);
    }
}

static void note_holding(void *context, tl_player_id player, uint32_t id)
{
    const tl_server *server = context;
    const tl_map_value *found = tl_map_find(&server->sessions_by_player, player);
    const tl_session *session = found ? found->pointer : NULL;
    tl_body_state body;
    if (session && session->feed && tl_room_body_state(server->stage.room, id, &body))
        tl_feed_note_own_body(session->feed, (double[]){body.position.x, body.position.y, body.position.z});
}

static void answer_probe(const tl_server *server, tl_session *session)
{
    Tl__Status status = tl_tick_record_status(&server->record);
    TL_PUT(status, players, (uint32_t)server->player_count);
    TL_PUT(status, max_players, (uint32_t)server->max_players);
    if (tl_session_is_listening(session))
        TL_SEND_TO_CLIENT(&session->link, TL_CHANNEL_CONTROL, STATUS, status, &status);
    session->has_probed = false;
}

void tl_server_note_tick(tl_server *server, const tl_tick_timing *timing)
{
    tl_tick_record_add(&server->record, timing);
}

static void note_holdings(tl_server *server)
{
    uint64_t tick = tl_room_tick(server->stage.room);
    if (tick < server->next_foci)
        return;
    tl_room_each_holding(server->stage.room, note_holding, server);
    server->next_foci = tick + TICKS_BETWEEN_FOCI;
}

/* What the clients of one frame need of the next. */
typedef struct needs {
    uint64_t oldest_baseline;
    bool neighbors;
} needs;

static void end_turn(tl_server *server, tl_session *session)
{
    size_t event_count;
    const Tl__Event *events = tl_room_events(server->stage.room, &event_count);
    tl_controls_settle(&session->controls, tl_room_tick(server->stage.room) - 1);
    tl_session_send_events(session, events, event_count);
    if (session->has_probed)
        answer_probe(server, session);
    server->stage.has_questions |= session->questions.waiting.first != NULL;
}

static void send_frame(tl_session *session, double now, needs *all)
{
    tl_session_send_frame(session, now);
    uint64_t baseline = tl_feed_oldest_baseline(session->feed);
    all->oldest_baseline = baseline < all->oldest_baseline ? baseline : all->oldest_baseline;
    all->neighbors |= tl_feed_is_choosy(session->feed);
}

static void step_room(tl_server *server)
{
    for (size_t i = 0; i < server->session_count; i++) {
        ask_for_session(server, i);
        gather_inputs(server, server->sessions[i]);
    }
    tl_room_step(server->stage.room, server->inputs, server->input_count, pass_on_refusal, server);
    report_spawns(server);
    server->input_count = 0;
}

void tl_server_tick(tl_server *server, double now)
{
    step_room(server);
    bool has_frame = tl_recorder_follow(server->recorder);
    if (has_frame)
        note_holdings(server);
    needs all = {.oldest_baseline = tl_frames_tick(server->stage.frames)};
    for (size_t i = 0; i < server->session_count; i++) {
        ask_for_session(server, i);
        ask_for_feeds(server, i);
        tl_session *session = server->sessions[i];
        if (session->state == TL_SESSION_JOINING)
            tl_session_welcome(session);
        if (session->state == TL_SESSION_PLAYING)
            end_turn(server, session);
        if (has_frame && session->state == TL_SESSION_PLAYING)
            send_frame(session, now, &all);
        else if (has_frame)
            tl_session_upkeep(session, now);
    }
    if (!has_frame)
        return;
    /* A full history takes 7 KB for each moving body, and only a client that lags needs it. */
    tl_frames_forget(server->stage.frames, all.oldest_baseline);
    tl_frames_keep_neighbors(server->stage.frames, all.neighbors);
    server->last_upkeep = now;
}

bool tl_server_answer(tl_server *server)
{
    for (size_t i = 0; i < server->session_count && server->stage.has_questions; i++) {
        server->last_answered = (server->last_answered + 1) % server->session_count;
        tl_session *session = server->sessions[server->last_answered];
        if (session->state == TL_SESSION_PLAYING &&
            tl_questions_answer(&session->questions, server->stage.room, &session->link))
            return true;
    }
    server->stage.has_questions = false;
    return false;
}

void tl_server_upkeep(tl_server *server, double now)
{
    if (now - server->last_upkeep < upkeep_interval)
        return;
    server->last_upkeep = now;
    for (size_t i = 0; i < server->session_count; i++)
        tl_session_upkeep(server->sessions[i], now);
}
