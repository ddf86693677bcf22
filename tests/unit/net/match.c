#include "match.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rules/lua.h"
#include "trust/token.h"

enum { POLLS_A_TICK = 4 };

static tl_precision default_precision(void)
{
    const Tl__Replication defaults = TL__REPLICATION__INIT;
    return (tl_precision){defaults.position_step, defaults.rotation_bits, defaults.velocity_step};
}

tl_body_state true_state(const match *game, uint32_t id)
{
    tl_body_state body;
    assert_true(tl_room_body_state(game->room, id, &body));
    return body;
}

/* Reads every body, whether or not the room says that it moved. */
static void remember_truth(match *game)
{
    tl_precision precision = default_precision();
    if (!game->room)
        return;
    uint32_t count = tl_room_last_body_id(game->room);
    tl_slot *slots = tl_pool_allocate(&game->pool, count + 1, sizeof *slots);
    for (uint32_t id = 1; id <= count; id++) {
        tl_body_state b;
        if (!tl_room_body_state(game->room, id, &b))
            continue;
        tl_kinematics state = {{b.position.x, b.position.y, b.position.z},
                               {b.rotation.x, b.rotation.y, b.rotation.z, b.rotation.w},
                               {b.velocity.x, b.velocity.y, b.velocity.z},
                               {b.angular_velocity.x, b.angular_velocity.y, b.angular_velocity.z},
                               b.asleep,
                               b.frozen};
        slots[id] = tl_quantize(&precision, id, &state);
    }
    uint64_t tick = tl_room_tick(game->room) - game->first_tick;
    game->truth = tl_reserve(game->truth, &game->truth_capacity, tick + 1, sizeof(tl_slot *));
    game->truth[tick] = slots;
}

static void assert_true_at(const match *game, const tl_client_body *body, uint64_t tick)
{
    tl_precision precision = default_precision();
    tl_kinematics want;
    memcpy(want.rotation, body->rotation, sizeof want.rotation);
    tl_dequantize(&precision, &game->truth[tick - game->first_tick][body->id], &want);
    assert_memory_equal(body->position, want.position, sizeof want.position);
    assert_memory_equal(body->rotation, want.rotation, sizeof want.rotation);
    assert_memory_equal(body->velocity, want.velocity, sizeof want.velocity);
    assert_memory_equal(body->angular_velocity, want.angular_velocity, sizeof want.angular_velocity);
    assert_true(body->asleep == want.asleep && body->frozen == want.frozen);
}

void assert_mirrored(const match *game, const guest *player)
{
    size_t count = 0;
    for (uint32_t id = 0; (id = tl_room_next_body_id(game->room, id));)
        count++;
    assert_int_equal(tl_client_body_count(player->client), count);
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(player->client, i, &body); i++) {
        assert_string_equal(body.name, tl_room_body_description(game->room, body.id)->name);
        assert_int_equal(body.tick, tl_client_tick(player->client));
        assert_true_at(game, &body, tl_room_tick(game->room));
    }
}

static void check_snapshot(const match *game, guest *player, uint64_t tick)
{
    if (player->client->epoch != game->epoch || player->is_elsewhere || !game->room)
        return;
    assert_true(tick > player->ticks[TL_CLIENT_SNAPSHOT] || player->epoch != game->epoch);
    player->epoch = game->epoch;
    player->has_narrowed |= player->client->interest.radius > 0 || tl_room_scene(game->room)->n_groups > 0;
    size_t first_count = tl_room_scene(game->room)->n_bodies;
    size_t count = tl_client_body_count(player->client);
    player->least_bodies = count < player->least_bodies ? count : player->least_bodies;
    if (tl_room_last_body_id(game->room) == first_count && !player->has_narrowed)
        assert_int_equal(tl_client_body_count(player->client), first_count);
    uint32_t last_id = 0;
    bool lags = false;
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(player->client, i, &body); i++) {
        assert_true(body.id > last_id);
        last_id = body.id;
        assert_true_at(game, &body, body.tick);
        lags |= body.tick != tick;
    }
    player->lagging_snapshots += lags;
}

static void keep_event(match *game, guest *player, tl_client_event event)
{
    event.key = tl_pool_copy_text(&game->pool, event.key, strlen(event.key));
    player->last[event.kind] = event;
    if (event.answer)
        player->answer = *event.answer;
    if (event.batch) {
        player->batch = *event.batch;
        size_t size = event.batch->room_count * event.batch->column_count * sizeof(double);
        player->batch.values = memcpy(tl_pool_allocate(&game->pool, size, 1), event.batch->values, size);
    }
    if (event.geometry)
        player->geometry = *event.geometry;
    if (event.geometry && event.geometry->heights)
        player->last_height = event.geometry->heights[event.geometry->columns * event.geometry->rows - 1];
}

static void take_events(match *game, guest *player)
{
    tl_client_event event;
    while (tl_events_pop(&player->client->events, &event)) {
        if (event.kind == TL_CLIENT_SNAPSHOT)
            check_snapshot(game, player, event.tick);
        keep_event(game, player, event);
        player->counts[event.kind]++;
        player->ticks[event.kind] = event.tick;
        if (*event.text)
            snprintf(player->text, sizeof player->text, "%s%s%s", event.text, *event.a ? " " : "", event.a);
    }
}

static void exchange(match *game, guest *player)
{
    for (parcel *m; (m = lane_take(&player->down)); free(m)) {
        tl_connection_receive(player->client, m->channel, m->data, m->size, game->now);
        take_events(game, player);
    }
    tl_connection_send(player->client, game->now);
    if (player->down.was_cut)
        player->session = NULL;
    for (parcel *m; (m = lane_take(&player->up)); free(m))
        if (player->session)
            tl_guest_receive(player->session, m->channel, m->data, m->size);

    bool hung_up = (player->up.closed && !player->up.queue) || (player->down.closed && !player->down.queue);
    if (hung_up && player->session) {
        tl_guest_drop(player->session);
        player->session = NULL;
        tl_connection_unlinked(player->client);
    }
    tl_connection_check_deadline(player->client, game->now);
    take_events(game, player);
}

static void finish_jobs(match *game)
{
    for (tl_job **at = &game->jobs, *job; (job = *at);) {
        if (job == game->held) {
            at = &job->next;
            continue;
        }
        *at = job->next;
        job->finish(job);
    }
}

void match_run(match *game, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        for (int poll = 0; poll < POLLS_A_TICK; poll++) {
            game->now += 1 / (POLLS_A_TICK * game->rate);
            for (size_t i = 0; i < game->guest_count; i++)
                exchange(game, &game->guests[i]);
            finish_jobs(game);
        }
        tl_lobby_run(game->lobby);
        tl_lobby_note_sent(game->lobby);
        remember_truth(game);
    }
}

static guest *connect_with(match *game, weather conditions, tl_client_options options)
{
    guest *player = &game->guests[game->guest_count++];
    player->least_bodies = SIZE_MAX;
    player->is_elsewhere = options.room != NULL;
    player->up = (lane){.now = &game->now, .seed = random_bits(&game->seed), .weather = conditions};
    player->down = (lane){.now = &game->now, .seed = random_bits(&game->seed), .weather = conditions};
    player->client = tl_connection_create("server:1", &options, game->now);
    player->session = tl_lobby_accept(game->lobby, lane_link(&player->down), lane_cut);
    return player;
}

guest *match_connect(match *game, weather conditions)
{
    return connect_with(game, conditions, (tl_client_options){.world_events = true});
}

guest *match_join(match *game, weather conditions)
{
    return match_join_with(game, conditions, (tl_client_options){.world_events = true});
}

const char *match_token(match *game, const char *player, const char *room, Tl__Role role)
{
    memset(game->keys.keys[0].text, 'a', TL_KEY_LENGTH);
    game->keys.count = 1;
    tl_claims claims = {.player = player, .room = room, .role = role, .expires = game->now + 60};
    char *token = tl_token_mint(&game->keys.keys[0], &claims, &(tl_error){0});
    const char *kept = tl_pool_keep(&game->pool, token);
    free(token);
    return kept;
}

void match_request(match *game, const char *request)
{
    tl_guest *backend = tl_lobby_accept(game->lobby, lane_link(&game->nowhere), lane_cut);
    char text[1024];
    snprintf(text, sizeof text, "request: {%s}", request);
    const char *messages[] = {"hello: {min_version: 1, max_version: 1, lobby: true}", text};
    for (size_t i = 0; i < 2; i++) {
        ProtobufCBinaryData packed = tl_pack(message_from(&game->pool, &tl__client_message__descriptor, messages[i]));
        tl_guest_receive(backend, TL_CHANNEL_CONTROL, packed.data, packed.len);
        free(packed.data);
    }
    finish_jobs(game);
    tl_guest_drop(backend);
}

void match_replace_room(match *game, tl_room *room)
{
    game->next_room = room;
    match_request(game, "reset: {room: main}");
}

guest *match_join_with(match *game, weather conditions, tl_client_options options)
{
    guest *player = connect_with(game, conditions, options);
    tl_connection_linked(player->client, lane_link(&player->up));
    for (double start = game->now; !player->counts[TL_CLIENT_SNAPSHOT] && player->client->state != TL_CONNECTION_OVER &&
                                   !(options.lobby && game->now > start + 1);) {
        assert_at_most(game->now - start, 8);
        match_run(game, 1);
    }
    return player;
}

/* What the lobby is lent */

static bool open_room(void *context, const Tl__CreateRoom *order, tl_opened_room *opened, tl_error *error)
{
    match *game = context;
    if (order->scene && strcmp(order->scene, "test") != 0)
        return tl_fail(error, "no such scene");
    *opened = (tl_opened_room){game->next_room, "test", NULL, NULL};
    game->next_room = NULL;
    Tl__Scene *scene = scene_from(&game->pool, game->scene);
    scene->seed = order->seed;
    if (!opened->room)
        opened->room = tl_room_create(scene, &(tl_room_options){.engine = tl_lua_engine()}, error);
    game->newest_room = opened->room;
    if (opened->room && order->room && strcmp(order->room, TL_MAIN_ROOM) == 0) {
        game->epoch = game->room ? game->epoch + 1 : 0;
        game->room = opened->room;
        game->first_tick = tl_room_tick(game->room);
    }
    return opened->room != NULL;
}

static void close_room(void *context, tl_opened_room opened)
{
    match *game = context;
    game->room = game->room == opened.room ? NULL : game->room;
    tl_room_destroy(opened.room);
}

static bool renew_room(void *context, tl_opened_room *opened, uint64_t seed, tl_error *error)
{
    Tl__CreateRoom order = TL__CREATE_ROOM__INIT;
    TL_PUT(order, seed, seed);
    close_room(context, *opened);
    return open_room(context, &order, opened, error);
}

static const char *const *list_scenes(void *context, tl_pool *pool, size_t *count)
{
    (void)context, (void)pool;
    static const char *const names[] = {"test"};
    *count = 1;
    return names;
}

/* A little fast, so that rounding never puts a tick off to the next round of polls. */
static double read_clock(void *context)
{
    return ((match *)context)->now + 1e-5;
}

static void run_job(void *context, tl_job *job)
{
    tl_job **end = &((match *)context)->jobs;
    while (*end)
        end = &(*end)->next;
    *end = job;
    job->next = NULL;
    job->run(job);
}

static void keep_log(void *context, tl_log_level level, const char *room, const char *text)
{
    (void)level, (void)room;
    match *game = context;
    snprintf(game->log, sizeof game->log, "%s", text);
}

match *match_start_for(const char *scene, uint64_t seed, size_t max_players)
{
    match *game = tl_allocate(1, sizeof *game);
    game->now = 1000;
    game->seed = seed;
    game->scene = tl_pool_keep(&game->pool, scene);
    game->nowhere = (lane){.now = &game->now, .cut = true};
    tl_room_source source = {game, open_room, close_room, list_scenes, renew_room, {0}};
    game->lobby = tl_lobby_create(&(tl_lobby_options){max_players, MAX_ROOMS, EMPTY_SECONDS, &game->keys, source, game,
                                                      read_clock, read_clock, run_job, keep_log});
    Tl__CreateRoom order = TL__CREATE_ROOM__INIT;
    order.room = TL_MAIN_ROOM;
    tl_opened_room opened;
    tl_error error;
    if (!open_room(game, &order, &opened, &error))
        fail_msg("%s: %s", error.path, error.message);
    game->rate = tl_room_scene(game->room)->rate;
    order.room = TL_MAIN_ROOM;
    tl_lobby_set_main(game->lobby, &order);
    tl_lobby_add_room(game->lobby, &order, opened);
    return game;
}

match *match_start(const char *scene, uint64_t seed)
{
    return match_start_for(scene, seed, MAX_PLAYERS);
}

void match_end(match *game)
{
    tl_lobby_stop(game->lobby);
    game->held = NULL;
    finish_jobs(game);
    tl_lobby_destroy(game->lobby);
    lane_clear(&game->nowhere);
    for (size_t i = 0; i < game->guest_count; i++) {
        tl_connection_destroy(game->guests[i].client);
        lane_clear(&game->guests[i].up);
        lane_clear(&game->guests[i].down);
    }
    tl__saved_room__free_unpacked(game->saved, NULL);
    tl_pool_free(&game->pool);
    free(game->truth);
    free(game);
}
