/* Rooms that step when their players ask. */
#include <stdio.h>
#include <stdlib.h>

#include "match.h"
#include "room/game.h"

#define WINDY                                                                          \
    CRAFT_SCENE                                                                        \
    "- {name: other, mass: 1, position: [9, 0, 0], shapes: [{sphere: {radius: 1}}]}\n" \
    "rules: {source: 'function on.tick() room.impulse {body = \"other\", world = {0, math.random(), 0}} end'}\n"

static match *open_lockstep(const char *scene, uint64_t seed, const char *settings)
{
    match *game = match_start(scene, seed);
    char request[128];
    snprintf(request, sizeof request, "create: {room: gym, seed: 7, lockstep: {%s}}", settings);
    match_request(game, request);
    return game;
}

static guest *enter(match *game, weather conditions, tl_client_role role)
{
    return match_join_with(game, conditions, (tl_client_options){.room = "gym", .role = role});
}

static void await_step(match *game, guest *player)
{
    for (int wait = 0; player->client->lockstep.step.number; wait++) {
        assert_at_most(wait, 600);
        match_run(game, 1);
    }
}

static void step(match *game, guest *player, uint32_t ticks)
{
    assert_true(tl_client_step(player->client, ticks) > 0);
    await_step(game, player);
}

static void assert_exact(const match *game, const guest *player)
{
    const tl_room *room = game->newest_room;
    assert_int_equal(tl_client_tick(player->client), tl_room_tick(room));
    size_t count = 0;
    for (uint32_t id = 0; (id = tl_room_next_body_id(room, id)); count++) {
        tl_body_state state;
        tl_client_body body;
        assert_true(tl_room_body_state(room, id, &state) && tl_client_body_by_id(player->client, id, &body));
        assert_memory_equal(body.position, &state.position, sizeof body.position);
        assert_true(body.velocity[2] == state.velocity.z && body.rotation[3] == state.rotation.w);
    }
    assert_int_equal(tl_client_body_count(player->client), count);
}

static void test_the_room_waits_for_its_player_and_then_is_exact(void **state)
{
    (void)state;
    match *game = open_lockstep(CRAFT_SCENE, 1, "");
    guest *player = enter(game, CLEAR, TL_CLIENT_PLAYER);
    tl_client_set_throttles(player->client, "craft", &(tl_client_throttle){"main", 1}, 1, 100);
    match_run(game, 20 * 60);
    assert_int_equal(tl_room_tick(game->newest_room), 0);
    step(game, player, 300);
    assert_int_equal(player->ticks[TL_CLIENT_STEPPED], 300);
    assert_int_equal(player->ticks[TL_CLIENT_FINISHED], 100);
    assert_exact(game, player);
    tl_client_body craft;
    tl_client_body_by_name(player->client, "craft", &craft);
    assert_near(craft.velocity[2], 100, 1e-3);
    match_end(game);
}

static uint64_t play(match *game, guest *const *players)
{
    for (int round = 0; round < 12; round++) {
        tl_client_set_throttles(players[0]->client, "craft", &(tl_client_throttle){"main", round / 12.0}, 1, 0);
        tl_client_spawn(players[1]->client, TL_CLIENT_BODY, "{position: [0, 0, 9], shapes: [{sphere: {radius: 1}}]}");
        tl_client_apply_impulse(players[1]->client, "other", &(tl_client_push){.vector = {0, 0, 1}});
        tl_client_step(players[0]->client, 3);
        for (int n = 0; n < 3; n++)
            step(game, players[1], 1);
        await_step(game, players[0]);
        assert_exact(game, players[0]);
    }
    return tl_room_hash(game->newest_room);
}

static void reset(match *game, const char *request)
{
    match_request(game, request);
    match_run(game, 120);
}

static void test_a_seed_and_inputs_give_one_run_whatever_the_network_does(void **state)
{
    (void)state;
    uint64_t first = 0;
    for (uint64_t seed = 0; seed < 6; seed++) {
        match *game = open_lockstep(WINDY, seed, "players: 2");
        guest *players[2];
        for (int i = 0; i < 2; i++)
            players[i] = enter(game, seed ? STORM : CLEAR, TL_CLIENT_OPERATOR);
        uint64_t hash = play(game, players);
        first = seed ? first : hash;
        assert_int_equal(hash, first);
        reset(game, "reset: {room: gym, seed: 8}");
        assert_int_not_equal(play(game, players), first);
        reset(game, "reset: {room: gym, seed: 7}");
        assert_int_equal(play(game, players), first);
        match_end(game);
    }
}

static void test_one_who_stalls_or_leaves_cannot_hang_the_rest(void **state)
{
    (void)state;
    match *game = open_lockstep(CRAFT_SCENE, 1, "players: 2, timeout: 1");
    guest *eager = enter(game, CLEAR, TL_CLIENT_PLAYER);
    tl_client_step(eager->client, 1);
    match_run(game, 120);
    assert_int_equal(eager->counts[TL_CLIENT_STEPPED], 0);

    guest *idle = enter(game, CLEAR, TL_CLIENT_PLAYER);
    double start = game->now;
    await_step(game, eager);
    assert_near(game->now - start, 1, 0.1);
    for (int n = 0; n < 10; n++)
        step(game, eager, 1);
    assert_at_most(game->now - start, 2);

    tl_client_step(idle->client, 1);
    match_run(game, 5);
    step(game, eager, 1);
    match_run(game, 5);
    assert_int_equal(idle->ticks[TL_CLIENT_STEPPED], 12);
    tl_client_step(eager->client, 1);
    match_run(game, 20);
    assert_int_equal(tl_room_tick(game->newest_room), 12);
    tl_connection_leave(idle->client, game->now);
    match_run(game, 10);
    assert_int_equal(eager->ticks[TL_CLIENT_STEPPED], 13);
    match_end(game);
}

static void test_onlookers_follow_and_edit_but_never_step(void **state)
{
    (void)state;
    match *game = open_lockstep(CRAFT_SCENE "instances: [{template: t, grid: {count: [20, 20, 1], spacing: [3, 3, 3]},"
                                            " position: [0, 99, 0], velocity: [0, 0, 1]}]\n"
                                            "templates: [{name: t, bodies: [{shapes: [{sphere: {radius: 1}}]}]}]",
                                1, "");
    guest *player = enter(game, CLEAR, TL_CLIENT_PLAYER), *watcher = enter(game, STORM, TL_CLIENT_SPECTATOR);
    guest *boss = match_join_with(game, CLEAR, (tl_client_options){.room = "gym", .visitor = true});
    assert_int_equal(tl_client_step(watcher->client, 1), 0);
    step(game, player, 50);
    tl_client_remove(boss->client, TL_CLIENT_BODY, "rock");
    for (int n = 0; n < 200; n++)
        tl_client_inspect(player->client, "craft");
    match_run(game, 120);
    assert_int_equal(boss->counts[TL_CLIENT_APPLIED], 1);
    assert_int_equal(player->counts[TL_CLIENT_ANSWER], 200);
    assert_int_equal(tl_client_tick(watcher->client), 50);
    assert_exact(game, watcher);

    match_request(game, "pause: {room: gym}");
    tl_client_step(player->client, 1);
    match_run(game, 30);
    assert_int_equal(tl_room_tick(game->newest_room), 50);
    match_request(game, "resume: {room: gym}");
    await_step(game, player);
    match_end(game);
}

static void test_a_step_ends_with_the_game(void **state)
{
    (void)state;
    match *game = open_lockstep(CRAFT_SCENE "timeline: [{tick: 9, finish: {}}]", 1, "");
    guest *player = enter(game, CLEAR, TL_CLIENT_PLAYER);
    step(game, player, 100);
    match_run(game, 5);
    assert_int_equal(player->ticks[TL_CLIENT_STEPPED], 10);
    assert_int_equal(player->last[TL_CLIENT_LEFT].cause, TL_CLIENT_ROOM_ENDED);
    match_end(game);
}

/* 120 take more datagrams than a client sends at once, and 600 are more than a server keeps waiting. */
static void test_a_step_takes_any_number_of_inputs_before_it(void **state)
{
    (void)state;
    enum { TICKS = 10 };
    for (int count = 120; count <= 600; count += 480) {
        match *game = open_lockstep(CRAFT_SCENE, 1, "");
        guest *player = enter(game, STORM, TL_CLIENT_PLAYER);
        for (int n = 0; n < count; n++)
            assert_true(tl_client_apply_impulse(player->client, "craft", &(tl_client_push){.vector = {0, 0, 1}}));
        step(game, player, TICKS);
        tl_client_body craft;
        assert_true(tl_client_body_by_name(player->client, "craft", &craft));
        assert_near(craft.velocity[2], count, 1e-3);
        match_end(game);
    }
}

/* A client has 256 KiB of enclosures under way at most, until it has their receipts. */
static void test_a_step_of_many_ticks_takes_more_than_a_window_of_enclosures(void **state)
{
    (void)state;
    enum { COUNT = 100 };
    match *game = open_lockstep(CRAFT_SCENE "rules: {source: 'function on.message() end'}", 1, "");
    guest *player = enter(game, CLEAR, TL_CLIENT_PLAYER);
    char data[8000];
    snprintf(data, sizeof data, "'%7900s'", "");
    for (int n = 0; n < COUNT; n++)
        assert_true(tl_client_send(player->client, "long", data));
    step(game, player, COUNT);
    assert_int_equal(player->counts[TL_CLIENT_APPLIED], COUNT);
    match_end(game);
}

static void test_a_room_that_has_used_billions_of_ids_is_served(void **unused)
{
    (void)unused;
    match *game = match_start(CRAFT_SCENE, 1);
    game->saved = tl_message_copy(&tl_room_save(game->room, &game->pool, &(tl_error){0})->base);
    game->saved->last_body_id = UINT32_MAX - 1;
    game->next_room = tl_room_restore(game->saved, &(tl_room_options){0}, &(bool){false}, &(tl_error){0});
    assert_non_null(game->next_room);
    match_request(game, "create: {room: gym, lockstep: {}}");
    guest *player = enter(game, CLEAR, TL_CLIENT_PLAYER);
    step(game, player, 1);
    assert_int_equal(tl_client_body_count(player->client), 2);
    assert_exact(game, player);
    match_end(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_room_waits_for_its_player_and_then_is_exact),
        cmocka_unit_test(test_a_seed_and_inputs_give_one_run_whatever_the_network_does),
        cmocka_unit_test(test_one_who_stalls_or_leaves_cannot_hang_the_rest),
        cmocka_unit_test(test_onlookers_follow_and_edit_but_never_step),
        cmocka_unit_test(test_a_step_ends_with_the_game),
        cmocka_unit_test(test_a_step_takes_any_number_of_inputs_before_it),
        cmocka_unit_test(test_a_step_of_many_ticks_takes_more_than_a_window_of_enclosures),
        cmocka_unit_test(test_a_room_that_has_used_billions_of_ids_is_served),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
