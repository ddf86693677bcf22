#include "net/server.h"

#include <stdlib.h>
#include <string.h>

#include "state.h"

/* How often feeds hear where their players' bodies are. */
enum { TICKS_BETWEEN_FOCI = 4 };

static const double upkeep_interval = 0.02;

static const Tl__Command pause_command = TL_BARE_COMMAND(PAUSE, Tl__Pause, pause);
static const Tl__Command resume_command = TL_BARE_COMMAND(RESUME, Tl__Resume, resume);

static void set_stage(tl_server *server, tl_room *room, uint32_t epoch)
{
    tl_stage *stage = &server->stage;
    *stage = (tl_stage){
        .room = room, .name = stage->name, .tally = &server->tally, .epoch = epoch, .is_playback = stage->is_playback};
    /* A recording's players have counted from 1, and its viewers keep clear of them. */
    server->last_player = stage->is_playback ? TL_LAST_PLAYER_ID / 2 : 0;
    if (server->lockstep.players > 0) {
        stage->changes = tl_changes_create(room);
        return;
    }
    server->sampler = tl_sampler_create(room);
    stage->frames = tl_sampler_frames(server->sampler);
    stage->snapshot_rate = tl_sampler_rate(server->sampler);
    stage->budget = tl_sampler_budget(server->sampler);
}

static void clear_stage(tl_server *server)
{
    if (server->sampler)
        tl_sampler_destroy(server->sampler);
    else
        tl_changes_destroy(server->stage.changes);
}

tl_server *tl_server_create(tl_room *room, const char *name, const Tl__Lockstep *lockstep)
{
    tl_server *server = tl_allocate(1, sizeof *server);
    if (lockstep)
        server->lockstep = *lockstep;
    server->stage.name = name;
    set_stage(server, room, 0);
    tl_drop_absent_players(server);
    return server;
}

tl_server *tl_server_create_for_playback(tl_room *room, const char *name)
{
    tl_server *server = tl_allocate(1, sizeof *server);
    server->lockstep.players = 1;
    server->stage = (tl_stage){.name = name, .is_playback = true};
    set_stage(server, room, 0);
    return server;
}

void tl_server_collect_tally(tl_server *server, tl_tally *sum)
{
    tl_tally_move(&server->tally, sum);
}

void tl_server_replace_room(tl_server *server, tl_room *room)
{
    for (size_t i = 0; i < server->session_count; i++)
        tl_session_leave_room(server->sessions[i]);
    tl_map_free(&server->sessions_by_player);
    server->input_count = server->next_foci = 0;
    server->has_newcomers = true;
    server->has_gathered = false;
    clear_stage(server);
    set_stage(server, room, server->stage.epoch + 1);
}

void tl_server_destroy(tl_server *server)
{
    for (size_t i = 0; i < server->session_count; i++)
        tl_session_destroy(server->sessions[i]);
    clear_stage(server);
    tl_map_free(&server->sessions_by_player);
    free(server->sessions);
    free(server->inputs);
    free(server->origins);
    free(server);
}

void tl_add_input(tl_server *server, tl_player_id player, const Tl__Command *command, tl_origin from)
{
    size_t index = server->input_count++;
    server->inputs = tl_reserve(server->inputs, &server->input_capacity, index + 1, sizeof *server->inputs);
    server->origins = tl_reserve(server->origins, &server->origin_capacity, index + 1, sizeof *server->origins);
    server->inputs[index] = (tl_room_input){player, command};
    server->origins[index] = from;
}

void tl_server_set_paused(tl_server *server, bool paused)
{
    tl_add_input(server, 0, paused ? &pause_command : &resume_command, (tl_origin){0});
}

tl_session *tl_server_accept(tl_server *server, tl_link link, const tl_entrant *entrant)
{
    server->has_newcomers = true;
    server->sessions =
        tl_reserve(server->sessions, &server->session_capacity, server->session_count + 1, sizeof(tl_session *));
    return server->sessions[server->session_count++] = tl_session_create(&server->stage, link, entrant);
}

/* The rest keep their order, in which they take seats after a reset. */
void tl_server_drop(tl_server *server, tl_session *session)
{
    tl_remove_player(server, session);
    size_t index = 0;
    while (server->sessions[index] != session)
        index++;
    memmove(server->sessions + index, server->sessions + index + 1,
            (--server->session_count - index) * sizeof(tl_session *));
    tl_session_destroy(session);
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

static void add_order(tl_server *server, tl_session *session, size_t index)
{
    static const tl_error read_only = {.message = "the room plays a recording, which nothing can change"};
    if (server->stage.is_playback)
        tl_controls_refuse(&session->controls, index, &read_only);
    else
        tl_add_input(server, session->player, session->controls.orders[index].command, (tl_origin){session, index});
}

void tl_gather_inputs(tl_server *server, tl_session *session)
{
    if (session->state == TL_SESSION_PLAYING) {
        tl_controls *controls = &session->controls;
        session->inputs_heard = 0;
        tl_controls_gather(controls, tl_room_tick(server->stage.room));
        for (size_t i = 0; i < controls->order_count; i++)
            add_order(server, session, i);
    } else if (session->state == TL_SESSION_DISMISSED) {
        tl_remove_player(server, session);
    }
}

static void pass_on_refusal(void *context, size_t input_index, const tl_error *error)
{
    tl_server *server = context;
    tl_origin from = server->origins[input_index];
    if (from.session && from.session->state == TL_SESSION_PLAYING)
        tl_controls_refuse(&from.session->controls, from.order_index, error);
    else if (from.session)
        tl_refuse_join(server, from.session, error);
}

static void report_spawns(const tl_server *server)
{
    for (size_t i = 0; i < server->input_count; i++) {
        tl_id_range ids = tl_room_spawned_by(server->stage.room, i);
        tl_origin from = server->origins[i];
        if (ids.count > 0 && from.session)
            tl_controls_report_spawn(&from.session->controls, from.order_index, ids.first, ids.count);
    }
}

void tl_run_inputs(tl_server *server, tl_room_driver *drive)
{
    drive(server->stage.room, server->inputs, server->input_count, pass_on_refusal, server);
    report_spawns(server);
    server->input_count = 0;
    tl_take_attendance(server);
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

static void note_holdings(tl_server *server)
{
    uint64_t tick = tl_room_tick(server->stage.room);
    if (tick < server->next_foci)
        return;
    tl_room_each_holding(server->stage.room, note_holding, server);
    const tl_player *player;
    for (size_t i = 0; (player = tl_room_player_at(server->stage.room, i)); i++)
        for (size_t n = 0; n < player->body_count; n++)
            if (!tl_room_body_holder(server->stage.room, player->bodies[n]))
                note_holding(server, player->id, player->bodies[n]);
    server->next_foci = tick + TICKS_BETWEEN_FOCI;
}

/* What the clients of one frame need of the next. */
typedef struct needs {
    uint64_t oldest_baseline;
    bool neighbors;
} needs;

static void end_turn(tl_server *server, tl_session *session)
{
    if (session->own)
        tl_own_note_orders(session->own, &session->controls, session->self);
    tl_controls_settle(&session->controls, tl_room_tick(server->stage.room) - 1);
    tl_session_send_news(session);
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
    tl_add_joins(server);
    for (size_t i = 0; i < server->session_count; i++) {
        ask_for_session(server, i);
        tl_gather_inputs(server, server->sessions[i]);
    }
    tl_run_inputs(server, tl_room_step);
}

void tl_server_tick(tl_server *server, double now)
{
    step_room(server);
    bool has_frame = tl_sampler_follow(server->sampler);
    if (has_frame)
        note_holdings(server);
    needs all = {.oldest_baseline = tl_frames_tick(server->stage.frames)};
    for (size_t i = 0; i < server->session_count; i++) {
        ask_for_session(server, i);
        ask_for_feeds(server, i);
        tl_session *session = server->sessions[i];

        if (session->state == TL_SESSION_PLAYING)
            end_turn(server, session);
        if (has_frame && session->state == TL_SESSION_PLAYING)
            send_frame(session, now, &all);
    }
    if (!has_frame)
        return;
    /* A full history takes 7 KB for each moving body, and only a client that lags needs it. */
    tl_frames_forget(server->stage.frames, all.oldest_baseline);
    tl_frames_keep_neighbors(server->stage.frames, all.neighbors);
    server->last_upkeep = now;
}

bool tl_server_has_questions(const tl_server *server)
{
    return server->stage.has_questions;
}

bool tl_server_answer(tl_server *server)
{
    for (size_t i = 0; i < server->session_count && server->stage.has_questions; i++) {
        server->last_answered = (server->last_answered + 1) % server->session_count;
        tl_session *session = server->sessions[server->last_answered];
        if (session->state == TL_SESSION_PLAYING &&
            tl_questions_answer(&session->questions, server->stage.room, session->self, &session->link))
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
