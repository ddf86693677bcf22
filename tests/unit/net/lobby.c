/* Several rooms on one server, and players who come and go. */
#include <stdlib.h>

#include "match.h"
#include "room/game.h"
#include "trust/token.h"

#define DUEL                                                                                  \
    "gravity: [0, 0, 0]\ngroups: [red]\ngrace: 2\n"                                           \
    "bodies:\n"                                                                               \
    "- &craft {name: west, mass: 1, shapes: [{sphere: {radius: 1}}],\n"                       \
    "          thrusters: [{name: main, direction: [0, 0, 1], max_force: 60}]}\n"             \
    "- {<<: *craft, name: east, position: [9, 0, 0]}\n"                                       \
    "- {<<: *craft, name: treasure, position: [99, 0, 0], velocity: [1, 0, 0], group: red}\n" \
    "seats: [{name: west, body: west, sees: [red]}, {name: east, body: east}]\n"

static guest *play(match *game, const char *name)
{
    return match_join_with(game, CLEAR, (tl_client_options){.name = name, .role = TL_CLIENT_PLAYER});
}

static guest *enter(match *game, const char *room)
{
    return match_join_with(game, CLEAR, (tl_client_options){.room = room, .world_events = true});
}

static void test_a_room_that_is_stuck_holds_up_no_other(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    match_request(game, "create: {room: slow}");
    guest *waiting = enter(game, "slow"), *playing = match_join(game, STORM);
    game->held = game->jobs; /* The newer room's turn comes first. */
    uint64_t slow_tick = tl_client_tick(waiting->client), tick = tl_room_tick(game->room);
    tl_client_apply_impulse(waiting->client, "craft", &(tl_client_push){.vector = {1, 0, 0}});
    guest *late = match_connect(game, CLEAR);
    late->is_elsewhere = true;
    late->client->options.room = "slow";
    tl_connection_linked(late->client, lane_link(&late->up));
    match_run(game, 50);
    assert_int_equal(tl_room_tick(game->room), tick + 50);
    assert_at_least(tl_client_tick(playing->client), tick + 30);
    assert_at_most(tl_client_tick(waiting->client), slow_tick + 100);
    assert_int_equal(waiting->counts[TL_CLIENT_APPLIED] + late->counts[TL_CLIENT_SNAPSHOT], 0);

    game->held = NULL;
    match_run(game, 30);
    tl_client_body craft;
    assert_true(tl_client_body_by_name(late->client, "craft", &craft));
    assert_near(craft.velocity[0], 1, 0);
    assert_near(true_state(game, 1).velocity.x, 0, 0);
    match_end(game);
}

static void test_guests_may_go_and_the_room_close_in_the_middle_of_a_turn(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    match_request(game, "create: {room: side}");
    guest *quitter = enter(game, "side"), *stayer = enter(game, "side");
    game->held = game->jobs;
    tl_connection_leave(quitter->client, game->now);
    match_request(game, "reset: {room: side}");
    match_request(game, "close: {room: side}");
    match_request(game, "create: {room: side}");
    match_run(game, 10);
    assert_int_equal(quitter->counts[TL_CLIENT_LEFT], 1);
    game->held = NULL;
    match_run(game, 10);
    assert_int_equal(stayer->last[TL_CLIENT_LEFT].cause, TL_CLIENT_ROOM_ENDED);
    assert_int_equal(enter(game, "side")->counts[TL_CLIENT_SNAPSHOT], 1);
    match_end(game);
}

static void test_an_empty_room_ends_but_main_never(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    match_request(game, "create: {room: a}");
    match_request(game, "create: {room: b}");
    match_request(game, "create: {room: c, empty_for: 60}");
    match_request(game, "create: {room: d}");
    assert_int_equal(enter(game, "d")->last[TL_CLIENT_FAILED].cause, TL_CLIENT_NO_SUCH_ROOM);
    guest *occupant = enter(game, "a");
    match_run(game, 60 * EMPTY_SECONDS + 10);
    assert_contains(enter(game, "b")->text, "was empty");
    assert_int_equal(occupant->client->state, TL_CONNECTION_PLAYING);
    assert_int_equal(enter(game, "c")->counts[TL_CLIENT_SNAPSHOT], 1);
    assert_non_null(game->room);
    match_end(game);
}

static void test_a_runaway_script_ends_its_own_room_and_main_opens_again(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE "rules: {source: 'function on.message() while true do end end'}", 1);
    match_request(game, "create: {room: side}");
    guest *bystander = enter(game, "side"), *culprit = match_join(game, CLEAR);
    tl_client_send(culprit->client, "spin", NULL);
    match_run(game, 20);
    assert_int_equal(culprit->last[TL_CLIENT_FAILED].cause, TL_CLIENT_ROOM_ENDED);
    assert_contains(culprit->text, "instructions");
    assert_contains(game->log, "room main has failed");
    assert_int_equal(bystander->client->state, TL_CONNECTION_PLAYING);
    assert_mirrored(game, match_join(game, CLEAR));
    match_end(game);
}

static void test_a_player_returns_before_its_old_connection_has_died(void **state)
{
    (void)state;
    match *game = match_start(DUEL, 1);
    play(game, "bob");
    guest *old = play(game, "ann");
    tl_client_set_throttles(old->client, "east", &(tl_client_throttle){"main", 1}, 1, 0);
    match_run(game, 10);
    old->up.cut = old->down.cut = true;
    guest *fresh = play(game, "ann");
    assert_string_equal(tl_client_self(fresh->client).seat, "east");
    assert_int_equal(tl_client_self(fresh->client).id, tl_client_self(old->client).id);
    assert_int_equal(tl_client_body_count(fresh->client), 2);

    /* Neither the old one's silence nor its end touches the new one's controls. */
    tl_client_set_throttles(fresh->client, "east", &(tl_client_throttle){"main", 0.5}, 1, 0);
    match_run(game, 70);
    old->up.cut = old->down.cut = false;
    match_run(game, 30);
    assert_int_equal(old->last[TL_CLIENT_FAILED].cause, TL_CLIENT_REPLACED);
    double speed = true_state(game, 2).velocity.z;
    match_run(game, 10);
    assert_near(true_state(game, 2).velocity.z - speed, 5, 1e-3);
    match_end(game);
}

static void test_a_seat_waits_after_a_drop_but_not_after_a_goodbye(void **state)
{
    (void)state;
    match *game = match_start(DUEL, 1);
    guest *dropper = play(game, "ann"), *leaver = play(game, "bob");
    dropper->up.closed = true;
    match_run(game, 10);
    assert_int_equal(play(game, "cat")->last[TL_CLIENT_FAILED].cause, TL_CLIENT_FULL);
    tl_connection_leave(leaver->client, game->now);
    match_run(game, 10);
    assert_string_equal(tl_client_self(play(game, "cat")->client).seat, "east");
    assert_string_equal(tl_client_self(play(game, "ann")->client).seat, "west");
    match_end(game);
}

static void test_seats_outlast_a_reset(void **state)
{
    (void)state;
    match *game = match_start(DUEL, 1);
    guest *first = play(game, "ann"), *second = play(game, "bob");
    tl_connection_leave(first->client, game->now);
    match_run(game, 10);
    match_request(game, "reset: {room: main}");
    match_run(game, 20);
    assert_int_equal(second->counts[TL_CLIENT_RESET], 1);
    assert_string_equal(tl_client_self(second->client).seat, "east");
    match_end(game);
}

static void test_a_player_has_the_same_copy_after_a_reset(void **state)
{
    (void)state;
    match *game = match_start("templates: [{name: ball, bodies: [{shapes: [{sphere: {radius: 1}}]}]}]\n"
                              "seats: [{name: red, template: ball, count: 3, spacing: [5, 0, 0]}]",
                              1);
    guest *first = play(game, "ann"), *second = play(game, "bob");
    tl_connection_leave(first->client, game->now);
    match_run(game, 10);
    match_request(game, "reset: {room: main}");
    match_run(game, 20);
    tl_client_body own;
    assert_int_equal(second->counts[TL_CLIENT_RESET], 1);
    assert_true(tl_client_body_by_id(second->client, tl_client_self(second->client).bodies[0], &own));
    assert_string_equal(own.name, "red2");
    match_end(game);
}

static void test_no_seat_waits_for_one_who_left_before_its_first_tick(void **state)
{
    (void)state;
    for (int is_loading = 0; is_loading < 2; is_loading++) {
        match *game = match_start(DUEL, 1);
        if (is_loading)
            match_request(game, "close: {room: main}");
        guest *hasty = match_connect(game, CLEAR);
        hasty->client->options.name = "ann";
        tl_connection_linked(hasty->client, lane_link(&hasty->up));
        tl_connection_leave(hasty->client, game->now);
        hasty->up.closed = false; /* A tick comes between its goodbye and its hanging up. */
        match_run(game, 10);
        hasty->up.closed = true;
        match_run(game, 10);
        assert_null(tl_room_player_named(game->room, "ann"));
        match_end(game);
    }
}

static void test_a_push_in_a_pause_reaches_the_mirror(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, CLEAR);
    match_request(game, "pause: {room: main}");
    match_run(game, 10);
    tl_client_apply_impulse(player->client, "craft", &(tl_client_push){.vector = {0, 0, 3}});
    match_run(game, 30);
    assert_near(true_state(game, 1).velocity.z, 3, 1e-6);
    assert_mirrored(game, player);
    match_end(game);
}

static void test_a_reset_gives_no_player_s_seat_to_an_operator_who_came_earlier(void **state)
{
    (void)state;
    match *game = match_start(DUEL, 1);
    guest *leaver = play(game, "ann");
    play(game, "bob");
    match_join(game, CLEAR);
    tl_connection_leave(leaver->client, game->now);
    match_run(game, 10);
    guest *heir = play(game, "cat");
    match_request(game, "reset: {room: main}");
    match_run(game, 20);
    assert_int_equal(heir->counts[TL_CLIENT_RESET], 1);
    assert_string_equal(tl_client_self(heir->client).seat, "west");
    match_end(game);
}

static void test_a_client_can_join_a_paused_room(void **state)
{
    (void)state;
    match *game = match_start("bodies: [{name: stone, shapes: [{sphere: {radius: 1}}]}]", 1);
    match_run(game, 30);
    match_request(game, "pause: {room: main}");
    match_run(game, 30);
    guest *player = match_join(game, STORM);
    match_run(game, 30);
    assert_mirrored(game, player);
    assert_true(tl_client_paused(player->client));
    assert_near(tl_client_time(player->client), 0.5, 1e-9);
    assert_near(true_state(game, 1).velocity.y, -9.81 * 0.5, 1e-4);
    match_end(game);
}

static bool has_been_sent(match *game, guest *player, int ticks, const char *word)
{
    bool found = false;
    for (int tick = 0; tick < ticks; tick++) {
        match_run(game, 1);
        for (const parcel *m = player->down.queue; m; m = m->next)
            for (size_t at = 0; at + strlen(word) <= m->size; at++)
                found |= memcmp(m->data + at, word, strlen(word)) == 0;
    }
    return found;
}

static void test_a_hidden_body_and_its_properties_come_and_go_with_sight(void **state)
{
    (void)state;
    match *game = match_start(DUEL, 1);
    guest *boss = match_join_with(game, CLEAR, (tl_client_options){.visitor = true});
    guest *ann = play(game, "ann"), *bob = play(game, "bob");
    tl_client_set_property(boss->client, NULL, "treasure", "worth", "doubloons");
    tl_client_tell(boss->client, NULL, "red", "hint", "doubloons");
    assert_false(has_been_sent(game, bob, 20, "doubloons"));
    assert_string_equal(tl_client_body_property(ann->client, 3, "worth"), "\"doubloons\"");
    assert_int_equal(ann->counts[TL_CLIENT_MESSAGE], 1);
    assert_int_equal(tl_client_body_count(bob->client), 2);

    tl_client_set(boss->client, "treasure", "group: default");
    assert_true(has_been_sent(game, bob, 20, "doubloons"));
    assert_int_equal(tl_client_body_count(bob->client), 3);
    tl_client_set(boss->client, "treasure", "group: red");
    tl_client_show(boss->client, "ann", NULL, 0);
    match_run(game, 20);
    assert_int_equal(tl_client_body_count(ann->client) + tl_client_body_count(bob->client), 4);
    assert_true(!tl_client_body_property(ann->client, 3, NULL) && !tl_client_body_property(bob->client, 3, NULL));
    match_end(game);
}

static void test_messages_arrive_once_each_way_through_a_storm(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE "rules:\n  source: |\n"
                                          "    function on.message(player, name, n)\n"
                                          "      state.count = (state.count or 0) + 1\n"
                                          "      assert(n == state.count)\n"
                                          "      room.property {name = 'count', value = n}\n"
                                          "      room.tell {name = 'echo', player = player.name}\n"
                                          "    end\n",
                              1);
    const char *token = match_token(game, "ann", "main", TL__ROLE__PLAYER);
    guest *player = match_join_with(game, STORM, (tl_client_options){.token = token});
    for (int n = 1; n <= 100; n++) {
        char data[16];
        snprintf(data, sizeof data, "%d", n);
        assert_true(tl_client_send(player->client, "next", data) > 0);
        match_run(game, n % 3);
    }
    match_run(game, 180);
    assert_int_equal(player->counts[TL_CLIENT_MESSAGE], 100);
    assert_string_equal(tl_client_room_property(player->client, "count"), "100");
    match_end(game);
}

static void test_a_flood_of_messages_does_not_use_up_the_rules_instructions(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE "rules: {source: 'function on.message() for i = 1, 50000 do end end'}", 1);
    guest *flooder = match_join(game, CLEAR);
    for (int n = 0; n < 100; n++)
        tl_client_send(flooder->client, "work", NULL);
    match_run(game, 30);
    assert_int_equal(flooder->counts[TL_CLIENT_APPLIED], 100);
    match_end(game);
}

static void test_a_token_opens_only_its_room_in_its_role_and_its_time(void **state)
{
    (void)state;
    match *game = match_start(DUEL, 1);
    match_request(game, "create: {room: side, empty_for: 99}");
    const char *token = match_token(game, "ann", "side", TL__ROLE__PLAYER);
    const struct {
        tl_client_options options;
        tl_client_cause cause;
    } cases[] = {
        {{.room = "side"}, TL_CLIENT_NO_TOKEN},
        {{.room = "main", .token = token}, TL_CLIENT_NOT_ALLOWED},
        {{.room = "side", .token = token, .role = TL_CLIENT_OPERATOR}, TL_CLIENT_NOT_ALLOWED},
        {{.room = "side", .token = token, .role = TL_CLIENT_SPECTATOR}, TL_CLIENT_NOT_ALLOWED},
        {{.room = "side", .token = token, .twin = 1}, TL_CLIENT_NOT_ALLOWED},
        {{.room = "side", .token = token}, TL_CLIENT_NO_CAUSE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(match_join_with(game, CLEAR, cases[i].options)->last[TL_CLIENT_FAILED].cause, cases[i].cause);

    guest *boss =
        match_join_with(game, CLEAR, (tl_client_options){.token = match_token(game, "b", "main", TL__ROLE__OPERATOR)});
    tl_client_close_room(boss->client, "side");
    match_run(game, 60 * 60);
    assert_contains(boss->text, "alone");
    assert_int_equal(game->guests[5].client->state, TL_CONNECTION_PLAYING);
    assert_int_equal(match_join_with(game, CLEAR, cases[5].options)->last[TL_CLIENT_FAILED].cause,
                     TL_CLIENT_EXPIRED_TOKEN);
    match_end(game);
}

static void test_idle_strangers_cannot_keep_a_client_out(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    const char *token = match_token(game, "ann", "main", TL__ROLE__PLAYER);
    for (int n = 0; n < 3 * TL_MAX_STRANGERS; n++)
        tl_lobby_accept(game->lobby, lane_link(&game->nowhere), lane_cut);
    assert_int_equal(tl_lobby_guest_count(game->lobby), TL_MAX_STRANGERS);
    assert_mirrored(game, match_join_with(game, CLEAR, (tl_client_options){.token = token}));
    match_run(game, 11 * 60);
    assert_int_equal(tl_lobby_guest_count(game->lobby), 1);
    match_end(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_room_that_is_stuck_holds_up_no_other),
        cmocka_unit_test(test_guests_may_go_and_the_room_close_in_the_middle_of_a_turn),
        cmocka_unit_test(test_an_empty_room_ends_but_main_never),
        cmocka_unit_test(test_a_runaway_script_ends_its_own_room_and_main_opens_again),
        cmocka_unit_test(test_a_player_returns_before_its_old_connection_has_died),
        cmocka_unit_test(test_a_seat_waits_after_a_drop_but_not_after_a_goodbye),
        cmocka_unit_test(test_seats_outlast_a_reset),
        cmocka_unit_test(test_a_player_has_the_same_copy_after_a_reset),
        cmocka_unit_test(test_no_seat_waits_for_one_who_left_before_its_first_tick),
        cmocka_unit_test(test_a_push_in_a_pause_reaches_the_mirror),
        cmocka_unit_test(test_a_reset_gives_no_player_s_seat_to_an_operator_who_came_earlier),
        cmocka_unit_test(test_a_client_can_join_a_paused_room),
        cmocka_unit_test(test_a_hidden_body_and_its_properties_come_and_go_with_sight),
        cmocka_unit_test(test_messages_arrive_once_each_way_through_a_storm),
        cmocka_unit_test(test_a_flood_of_messages_does_not_use_up_the_rules_instructions),
        cmocka_unit_test(test_a_token_opens_only_its_room_in_its_role_and_its_time),
        cmocka_unit_test(test_idle_strangers_cannot_keep_a_client_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
