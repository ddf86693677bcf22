#include <string.h>

#include "match.h"

#define THRUST "commands: [{throttle: {body: craft, thruster: main, value: 1}}]"

/* Speaks as a client in another language might, without the library's checks. */
static void send_raw(match *game, guest *player, tl_channel channel, const char *yaml)
{
    const ProtobufCMessageDescriptor *kind =
        channel == TL_CHANNEL_STATE ? &tl__input__descriptor : &tl__client_message__descriptor;
    tl_link link = lane_link(&player->up);
    tl_link_send(&link, channel, message_from(&game->pool, kind, yaml));
}

static guest *greet(match *game, const char *hello)
{
    guest *player = match_connect(game, CLEAR);
    send_raw(game, player, TL_CHANNEL_CONTROL, hello);
    tl_connection_linked(player->client,
                         lane_link(&player->up)); /* The library's Hello comes second, and is ignored. */
    match_run(game, 20);
    return player;
}

static void test_handshake_agrees_on_a_version_or_says_who_is_behind(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    assert_contains(greet(game, "hello: {min_version: 0, max_version: 0}")->text, "too old");
    assert_contains(greet(game, "hello: {min_version: 90, max_version: 99}")->text, "too new");
    assert_true(!game->guests[0].session && !game->guests[1].session);
    assert_mirrored(game, greet(game, "hello: {min_version: 1, max_version: 99, features: [telepathy]}"));
    assert_contains(greet(game, "hello: {min_version: 1, max_version: 1, name: \"\\e[2J\"}")->text, "cannot join");
    match_end(game);
}

static void test_full_server_says_so_and_keeps_its_players(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    for (int n = 0; n < MAX_PLAYERS; n++)
        match_join(game, CLEAR);
    assert_contains(match_join(game, CLEAR)->text, "full");
    for (int n = 0; n < MAX_PLAYERS; n++)
        assert_int_equal(game->guests[n].counts[TL_CLIENT_FAILED], 0);
    match_end(game);
}

static void test_both_ends_give_up_on_silence(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *stranded = match_join(game, CLEAR), *mute = match_connect(game, CLEAR);
    stranded->down.cut = true;
    match_run(game, 9 * 60);
    assert_contains(stranded->text, "server:1 has stopped answering");
    assert_contains(mute->text, "no answer from server:1");
    match_run(game, 2 * 60);
    assert_null(mute->session);
    match_end(game);
}

static void test_actions_out_of_place_change_nothing(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, CLEAR);
    const char *inputs[] = {
        "actions: [{number: 1, commands: [{throttle: {}}]}]",
        "actions: [{number: 2, commands: [{leave: {}}]}]",
        "actions: [{number: 3, commands: [{}]}]",
        "actions: [{number: 4, tick: 1000000, " THRUST "}]",
        "actions: [{number: 5, hold: {ticks: 1}, " THRUST "}]",
        /* These are not even answered. */
        "actions: [{number: 5, " THRUST "}]",
        "{epoch: 7, actions: [{number: 6, " THRUST "}]}",
        "{after: 6, actions: [{number: 7, " THRUST "}]}",
        "acknowledgments: [{tick: 1000000, parts: 255}]",
    };
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        send_raw(game, player, TL_CHANNEL_STATE, inputs[i]);
    match_run(game, 10);
    assert_int_equal(player->counts[TL_CLIENT_REFUSED], 5);
    assert_near(true_state(game, 1).velocity.z, 0, 0);

    send_raw(game, player, TL_CHANNEL_STATE, "actions: [{number: 6, " THRUST "}]");
    match_run(game, 10);
    assert_at_least(true_state(game, 1).velocity.z, 9);
    match_end(game);
}

static void test_noise_changes_nothing(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *honest = match_join(game, CLEAR), *noisy = match_join(game, CLEAR);
    uint8_t noise[2 * TL_MAX_DATAGRAM];
    for (int n = 0; n < 20000; n++) {
        size_t size = random_bits(&game->seed) % (n % 50 ? 12 : sizeof noise);
        for (size_t i = 0; i < size; i++)
            noise[i] = (uint8_t)random_bits(&game->seed) & (n % 2 ? 0x3a : 0xff);
        tl_guest_receive(noisy->session, (tl_channel)(n / 2 % TL_CHANNEL_COUNT), noise, size);
        match_run(game, n % 100 == 0);
    }
    assert_near(true_state(game, 1).velocity.z, 0, 0);
    assert_mirrored(game, honest);
    match_end(game);
}

/* What such a client shows is anyone's guess, but it must stay usable, and clean under the sanitizers. */
static void test_corrupt_messages_leave_a_client_with_finite_bodies(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        match *game =
            match_start(CRAFT_SCENE "timeline: [{tick: 0, throttle: {body: craft, thruster: main, value: 1}}]", seed);
        guest *player = match_connect(game, CLEAR);
        tl_client *victim = tl_connection_create("server:1", NULL, game->now);
        lane nowhere = {.now = &game->now};
        tl_connection_linked(victim, lane_link(&nowhere));
        tl_connection_linked(player->client, lane_link(&player->up));
        for (int tick = 0; tick < 60; tick++) {
            match_run(game, 1);
            for (const parcel *m = player->down.queue; m; m = m->next) {
                uint8_t copy[TL_MAX_PAYLOAD];
                memcpy(copy, m->data, m->size);
                if (random_bits(&game->seed) % 4 == 0)
                    copy[random_bits(&game->seed) % m->size] ^= 1 << random_bits(&game->seed) % 8;
                tl_connection_receive(victim, m->channel, copy, m->size, game->now);
            }
            tl_client_body body;
            for (size_t i = 0; tl_client_body_at(victim, i, &body); i++)
                assert_true(body.name && isfinite(body.position[2]) && fabs(body.rotation[3]) <= 1);
        }
        tl_connection_destroy(victim);
        lane_clear(&nowhere);
        match_end(game);
    }
}

static void test_client_that_falls_behind_is_told_of_lost_events(void **state)
{
    (void)state;
    match *game = match_start("{bounds: {min: [-9, -9, -9]}, bodies: [{name: a, shapes: [{sphere: {radius: 1}}]},"
                              " {name: b, position: [0, 20, 0], shapes: [{sphere: {radius: 1}}]}]}",
                              1);
    guest *player = match_join(game, CLEAR);
    const size_t jam = 1 << 20;
    match_run(game, 5);
    player->counts[TL_CLIENT_WORLD_EVENT] = 0; /* Its own arrival. */
    player->down.backlogs[TL_CHANNEL_EVENTS] += jam;
    while (!true_state(game, 1).frozen)
        match_run(game, 1);
    player->down.backlogs[TL_CHANNEL_EVENTS] -= jam;
    match_run(game, 120);
    assert_int_equal(player->counts[TL_CLIENT_EVENTS_LOST], 1);
    assert_int_equal(player->counts[TL_CLIENT_WORLD_EVENT], 1);
    assert_string_equal(player->text, "out_of_bounds b");
    match_end(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_handshake_agrees_on_a_version_or_says_who_is_behind),
        cmocka_unit_test(test_full_server_says_so_and_keeps_its_players),
        cmocka_unit_test(test_both_ends_give_up_on_silence),
        cmocka_unit_test(test_actions_out_of_place_change_nothing),
        cmocka_unit_test(test_noise_changes_nothing),
        cmocka_unit_test(test_corrupt_messages_leave_a_client_with_finite_bodies),
        cmocka_unit_test(test_client_that_falls_behind_is_told_of_lost_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
