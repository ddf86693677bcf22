/* Interest, budgets and decoders that fail. The match checks every snapshot against the truth. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "match.h"

/* Craft 20 m apart on a square, which drift through each other at up to `speed` along each axis. */
static match *start_fleet(const char *settings, int side, double speed, uint64_t seed)
{
    char *scene;
    size_t size;
    FILE *out = open_memstream(&scene, &size);
    fprintf(out, "gravity: [0, 0, 0]\n%s\nbodies:\n", settings);
    for (int n = 0; n < side * side; n++) {
        double along_x = random_between(&seed, -speed, speed), along_z = random_between(&seed, -speed, speed);
        fprintf(
            out,
            "- {name: c%d, mass: 1, shapes: [{sphere: {radius: 0.5}}], position: [%d, %d, %d], velocity: [%g, 0, %g],"
            " angular_velocity: [1, %g, 0], thrusters: [{name: main, direction: [0, 0, 1], max_force: 9, throttle: "
            "1}]}\n",
            n, n % side * 20, n % 5, n / side * 20, along_x, along_z, random_between(&seed, 3, 6));
    }
    fclose(out);
    match *game = match_start_for(scene, seed, 300);
    free(scene);
    return game;
}

static double distance_between(tl_point a, tl_point b)
{
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

/* The client has each body within `radius` of the place, no older than `ticks`. */
static void assert_has_near(const match *game, const guest *player, tl_point place, double radius, int ticks)
{
    for (uint32_t id = 1; id <= tl_room_last_body_id(game->room); id++) {
        if (distance_between(true_state(game, id).position, place) > radius)
            continue;
        tl_client_body body;
        assert_true(tl_client_body_by_id(player->client, id, &body));
        assert_at_most(tl_room_tick(game->room) - body.tick, ticks);
    }
}

static tl_client_options near(double x, double z, double radius)
{
    return (tl_client_options){.interest = {.radius = radius, .center = {x, 0, z}}};
}

static void test_both_encodings_give_the_same_world_and_the_packed_is_far_smaller(void **unused)
{
    (void)unused;
    match *game = start_fleet("", 10, 10, 1);
    guest *packed = match_join(game, CLEAR);
    guest *plain = match_join_with(game, CLEAR, (tl_client_options){.plain = true});
    packed->down.bytes_sent = plain->down.bytes_sent = 0;
    match_run(game, 120);
    assert_at_least(plain->counts[TL_CLIENT_SNAPSHOT], 120);
    assert_at_most(packed->down.bytes_sent, plain->down.bytes_sent / 3.0);
    assert_int_equal(packed->lagging_snapshots + plain->lagging_snapshots, 0);
    match_end(game);
}

/* The others' narrow interest has the server regroup its blocks. */
static void test_bodies_that_change_block_never_leave_a_mirror_of_the_whole_world(void **unused)
{
    (void)unused;
    for (uint64_t seed = 0; seed < 3; seed++) {
        match *game = start_fleet("", 15, 30, seed);
        guest *watchers[] = {match_join(game, CLEAR), match_join(game, STORM),
                             match_join_with(game, STORM, (tl_client_options){.interest.budget = 30000})};
        guest *local = match_join_with(game, CLEAR, near(140, 140, 40));
        match_run(game, 400);
        for (size_t i = 0; i < 3; i++) {
            assert_int_equal(watchers[i]->least_bodies, 225);
            assert_int_equal(watchers[i]->client->snapshots.undecodable_count, 0);
        }
        assert_int_equal(watchers[0]->lagging_snapshots, 0);
        assert_at_most(tl_client_body_count(local->client), 100);
        match_end(game);
    }
}

static void test_follower_has_what_is_near_its_body_and_little_else(void **unused)
{
    (void)unused;
    for (int stormy = 0; stormy < 2; stormy++) {
        match *game = start_fleet("", 24, 12, 1);
        tl_client_options options = near(240, 240, 50);
        options.interest.follow = true;
        guest *player = match_join_with(game, stormy ? STORM : CLEAR, options);
        assert_true(tl_client_add_force(player->client, "c300", &(tl_client_push){.vector = {-6, 0, 0}}, 300));
        match_run(game, 60);
        for (int tick = 0; tick < 400; tick++) {
            match_run(game, 1);
            assert_has_near(game, player, true_state(game, 301).position, stormy ? 25 : 50, stormy ? 40 : 2);
            assert_at_most(player->client->mirror.bodies.count, 576 / 3.0);
        }
        match_end(game);
    }
}

static void test_interest_can_jump_widen_and_come_back(void **unused)
{
    (void)unused;
    for (uint64_t seed = 0; seed < 4; seed++) {
        match *game = start_fleet("", 20, 1, seed);
        guest *player = match_join_with(game, STORM, near(0, 0, 30));
        for (int turn = 0; turn < 30; turn++) {
            tl_client_interest interest = near(turn % 2 * 380, 0, turn % 5 == 3 ? 0 : 30).interest;
            assert_true(tl_client_set_interest(player->client, &interest));
            match_run(game, 1 + (int)(random_bits(&game->seed) % 20));
        }
        match_run(game, 90);
        assert_has_near(game, player, (tl_point){380, 0, 0}, 30, 30);
        assert_at_most(player->client->mirror.bodies.count, 100);
        assert_int_equal(player->client->snapshots.undecodable_count, 0);
        match_end(game);
    }
}

static void test_large_static_body_is_near_wherever_its_shapes_are(void **unused)
{
    (void)unused;
    match *game = match_start("bodies: [{motion: static, shapes: [{box: {size: [2000, 1, 2000]}}]}]", 1);
    assert_int_equal(tl_client_body_count(match_join_with(game, CLEAR, near(990, 0, 5))->client), 1);
    assert_int_equal(tl_client_body_count(match_join_with(game, CLEAR, near(9900, 0, 5))->client), 0);
    match_end(game);
}

static void test_budget_holds_the_near_come_first_and_none_starves(void **unused)
{
    (void)unused;
    match *game = start_fleet("replication: {budget: 20000}", 20, 5, 1);
    tl_client_options options = near(200, 200, 0);
    options.interest.budget = 1e9;
    guest *player = match_join_with(game, CLEAR, options);
    match_run(game, 120);
    player->down.bytes_sent = 0;
    for (int tick = 0; tick < 300; tick++) {
        match_run(game, 1);
        assert_has_near(game, player, (tl_point){200, 0, 200}, 20, 6);
        assert_has_near(game, player, (tl_point){0}, INFINITY, 120);
    }
    assert_at_most(player->down.bytes_sent, 5 * 20000);
    assert_at_least(player->down.bytes_sent, 0.85 * 5 * 20000);
    match_end(game);
}

static void test_budget_backs_off_under_loss_and_recovers(void **unused)
{
    (void)unused;
    match *game = start_fleet("", 20, 5, 1);
    guest *player = match_join_with(game, CLEAR, (tl_client_options){.interest.budget = 40000});
    const double losses[] = {0.4, 0}, shares[] = {0.25, 1};
    for (size_t phase = 0; phase < 2; phase++) {
        player->down.weather.loss = losses[phase];
        match_run(game, 600);
        player->down.bytes_sent = 0;
        match_run(game, 60);
        assert_near(player->down.bytes_sent / 40000.0, shares[phase], 0.1);
    }
    match_end(game);
}

static void test_silent_client_delays_no_other_and_catches_up_from_beyond_the_ring(void **unused)
{
    (void)unused;
    match *game = start_fleet("", 10, 10, 1);
    guest *silent = match_join(game, CLEAR), *other = match_join(game, CLEAR);
    silent->up.cut = silent->down.cut = true;
    other->counts[TL_CLIENT_SNAPSHOT] = 0;
    match_run(game, 200);
    assert_int_equal(other->counts[TL_CLIENT_SNAPSHOT], 200);
    silent->up.cut = silent->down.cut = false;
    match_run(game, 10);
    assert_has_near(game, silent, (tl_point){0}, INFINITY, 2);
    assert_int_equal(silent->client->snapshots.undecodable_count + other->lagging_snapshots, 0);
    match_end(game);
}

static void test_clients_that_share_no_place_and_no_baseline_each_get_their_own(void **unused)
{
    (void)unused;
    match *game = start_fleet("", 24, 3, 1);
    for (int n = 0; n < MAX_PLAYERS; n++)
        match_join_with(game, (weather){.delay = 0.01 + 0.017 * n}, near(n % 4 * 150, floor(n / 4.0) * 200, 30));
    match_run(game, 60);
    for (int n = 0; n < MAX_PLAYERS; n++) {
        assert_has_near(game, &game->guests[n], (tl_point){n % 4 * 150, 0, floor(n / 4.0) * 200}, 20, 4 + n);
        assert_at_most(tl_client_body_count(game->guests[n].client), 140);
    }
    match_end(game);
}

/* Players who say Hello, and never another word. */
static void add_bystanders(match *game, int count)
{
    Tl__Hello hello = TL__HELLO__INIT;
    TL_PUT(hello, min_version, TL_NEWEST_VERSION);
    TL_PUT(hello, max_version, TL_NEWEST_VERSION);
    hello.interest = &(Tl__Interest)TL__INTEREST__INIT;
    TL_PUT(*hello.interest, radius, 1);
    Tl__ClientMessage message = TL__CLIENT_MESSAGE__INIT;
    message.kind_case = TL__CLIENT_MESSAGE__KIND_HELLO;
    message.hello = &hello;
    ProtobufCBinaryData packed = tl_pack(&message.base);
    for (int n = 0; n < count; n++) {
        tl_guest *session = tl_lobby_accept(game->lobby, lane_link(&game->nowhere), lane_cut);
        tl_guest_receive(session, TL_CHANNEL_CONTROL, packed.data, packed.len);
    }
    free(packed.data);
}

static void test_throng_gets_what_is_near_in_every_frame_and_the_rim_less_often(void **unused)
{
    (void)unused;
    match *game = start_fleet("replication: {budget: 60000}", 20, 15, 1);
    add_bystanders(game, 250);
    guest *clear = match_join_with(game, CLEAR, near(200, 200, 60));
    guest *stormy = match_join_with(game, STORM, near(200, 200, 60));
    match_run(game, 30);
    clear->lagging_snapshots = 0;
    for (int tick = 0; tick < 240; tick++) {
        match_run(game, 1);
        assert_has_near(game, clear, (tl_point){200, 0, 200}, 50, 2);
        assert_has_near(game, stormy, (tl_point){200, 0, 200}, 25, 40);
    }
    assert_at_least(clear->lagging_snapshots, 1);
    assert_int_equal(clear->client->snapshots.undecodable_count + stormy->client->snapshots.undecodable_count, 0);
    match_end(game);
}

static void spoil_histories(tl_mirror *mirror)
{
    for (size_t i = 0; i < mirror->blocks.count; i++) {
        const tl_history *history = &((tl_mirror_block *)mirror->blocks.items[i])->history;
        for (size_t n = 0; n < history->count; n++)
            history->versions[n]->slots[0].values[TL_SLOT_POSITION] += 5;
    }
}

static void test_decoder_out_of_step_shows_nothing_wrong_and_resyncs(void **unused)
{
    (void)unused;
    for (uint64_t seed = 0; seed < 4; seed++) {
        match *game = start_fleet("", 4, 10, seed);
        guest *player = match_join(game, seed ? STORM : CLEAR);
        for (int round = 0; round < 3; round++) {
            match_run(game, 60);
            assert_has_near(game, player, (tl_point){0}, INFINITY, 12);
            player->client->snapshots.undecodable_count = 0;
            spoil_histories(&player->client->mirror);
            match_run(game, 10);
            assert_at_least(player->client->snapshots.undecodable_count, 1);
        }
        match_end(game);
    }
}

static void test_corrupt_snapshots_never_crash_a_client(void **unused)
{
    (void)unused;
    for (int plain = 0; plain < 2; plain++) {
        match *game = start_fleet("", 6, 10, 1);
        guest *source = match_join_with(game, CLEAR, (tl_client_options){.plain = plain});
        source->down.weather.delay = 10;
        match_run(game, 40);
        for (int round = 0; round < 100; round++) {
            for (const parcel *m = source->down.queue; m; m = m->next) {
                uint8_t data[TL_MAX_PAYLOAD];
                for (size_t i = 0; i < m->size; i++)
                    data[i] =
                        m->data[i] ^ (random_bits(&game->seed) % m->size < 2 ? (uint8_t)random_bits(&game->seed) : 0);
                tl_connection_receive(source->client, m->channel, data, m->size - (size_t)round % 3, game->now);
            }
            tl_client_body body;
            for (size_t i = 0; tl_client_body_at(source->client, i, &body); i++)
                assert_true(isfinite(body.position[0]) && isfinite(body.rotation[3]));
        }
        assert_at_least(source->client->snapshots.undecodable_count, 1);
        match_end(game);
    }
}

static tl_room *room_at(match *game, uint64_t tick)
{
    Tl__SavedRoom *saved = tl_room_save(game->room, &game->pool, &(tl_error){0});
    ProtobufCBinaryData packed = tl_pack(&saved->base);
    game->saved = tl__saved_room__unpack(NULL, packed.len, packed.data);
    free(packed.data);
    game->saved->tick = tick;
    tl_error error;
    bool exact;
    tl_room *room = tl_room_restore(game->saved, &(tl_room_options){0}, &exact, &error);
    assert_non_null(room);
    return room;
}

/* The wire's ticks are 64 bits wide. These are where a narrower counter would wrap, and the first goes back in time. */
static void test_mirrors_follow_a_reset_and_ticks_that_pass_a_power_of_two(void **unused)
{
    (void)unused;
    const int bits[] = {6, 16, 31, 32};
    for (size_t i = 0; i < 4; i++) {
        match *game = start_fleet("", 8, 10, i);
        guest *players[] = {match_join(game, STORM), match_join_with(game, STORM, (tl_client_options){.plain = true})};
        match_run(game, 90);
        match_replace_room(game, room_at(game, (UINT64_C(1) << bits[i]) - 60));
        match_run(game, 55);
        assert_true(tl_client_add_force(players[0]->client, "c0", &(tl_client_push){.vector = {1}}, 20));
        match_run(game, 90);
        for (size_t n = 0; n < 2; n++)
            assert_has_near(game, players[n], (tl_point){0}, INFINITY, 20);
        assert_int_equal(players[0]->counts[TL_CLIENT_FINISHED], 1);
        match_end(game);
    }
}

static void test_absurd_interest_is_refused_by_name(void **unused)
{
    (void)unused;
    match *game = start_fleet("", 3, 0, 1);
    guest *player = match_join(game, CLEAR);
    const tl_client_interest bad[] = {
        {.radius = -1}, {.radius = 1e300}, {.center = {NAN}}, {.budget = 5}, {.budget = INFINITY}};
    const char *names[] = {"radius", "radius", "center", "budget", "budget"};
    for (size_t i = 0; i < 5; i++) {
        assert_false(tl_client_set_interest(player->client, &bad[i]));
        assert_non_null(strstr(tl_client_error(player->client), names[i]));
        assert_non_null(strstr(match_join_with(game, CLEAR, (tl_client_options){.interest = bad[i]})->text, names[i]));
    }
    Tl__Interest unchecked = TL__INTEREST__INIT;
    TL_PUT(unchecked, radius, NAN);
    TL_SEND_TO_SERVER(&player->client->link, INTEREST, interest, &unchecked);
    match_run(game, 30);
    assert_has_near(game, player, (tl_point){0}, INFINITY, 2);
    match_end(game);
}

static void test_flood_of_inputs_harms_no_other_client(void **unused)
{
    (void)unused;
    match *game = start_fleet("", 3, 0, 1);
    guest *flooder = match_join(game, CLEAR), *other = match_join(game, CLEAR);
    assert_true(tl_client_add_force(other->client, "c0", &(tl_client_push){.vector = {1}}, 5));
    Tl__Input input = TL__INPUT__INIT;
    for (int tick = 0; tick < 20; tick++) {
        TL_PUT(input, undecodable, tl_room_tick(game->room));
        ProtobufCBinaryData packed = tl_pack(&input.base);
        for (int n = 0; n < 5000; n++)
            tl_guest_receive(flooder->session, TL_CHANNEL_STATE, packed.data, packed.len);
        free(packed.data);
        match_run(game, 1);
    }
    assert_int_equal(other->counts[TL_CLIENT_FINISHED], 1);
    assert_int_equal(other->lagging_snapshots, 0);
    match_end(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_both_encodings_give_the_same_world_and_the_packed_is_far_smaller),
        cmocka_unit_test(test_bodies_that_change_block_never_leave_a_mirror_of_the_whole_world),
        cmocka_unit_test(test_follower_has_what_is_near_its_body_and_little_else),
        cmocka_unit_test(test_interest_can_jump_widen_and_come_back),
        cmocka_unit_test(test_large_static_body_is_near_wherever_its_shapes_are),
        cmocka_unit_test(test_budget_holds_the_near_come_first_and_none_starves),
        cmocka_unit_test(test_budget_backs_off_under_loss_and_recovers),
        cmocka_unit_test(test_silent_client_delays_no_other_and_catches_up_from_beyond_the_ring),
        cmocka_unit_test(test_clients_that_share_no_place_and_no_baseline_each_get_their_own),
        cmocka_unit_test(test_throng_gets_what_is_near_in_every_frame_and_the_rim_less_often),
        cmocka_unit_test(test_decoder_out_of_step_shows_nothing_wrong_and_resyncs),
        cmocka_unit_test(test_corrupt_snapshots_never_crash_a_client),
        cmocka_unit_test(test_mirrors_follow_a_reset_and_ticks_that_pass_a_power_of_two),
        cmocka_unit_test(test_absurd_interest_is_refused_by_name),
        cmocka_unit_test(test_flood_of_inputs_harms_no_other_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
