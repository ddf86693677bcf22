#include <stdlib.h>
#include <string.h>

#include "match.h"

static tl_client_input set_main(guest *player, double value, uint32_t ticks)
{
    return tl_client_set_throttles(player->client, "craft", &(tl_client_throttle){"main", value}, 1, ticks);
}

static tl_client_input nudge(guest *player, const char *body)
{
    return tl_client_apply_impulse(player->client, body, &(tl_client_push){.vector = {0, 0, 1}});
}

static double speed(const match *game)
{
    return true_state(game, 1).velocity.z;
}

static void test_throttles_and_forces_last_exactly_their_ticks(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        match *game = match_start(CRAFT_SCENE, seed);
        guest *player = match_join(game, STORM);
        assert_true(tl_client_set_throttles(player->client, "craft", (tl_client_throttle[]){{"main", 1}, {"trim", 0.5}},
                                            2, 37));
        assert_true(tl_client_add_force(player->client, "craft", &(tl_client_push){.vector = {0, -60, 0}}, 11));
        match_run(game, 120);
        tl_vec3 velocity = true_state(game, 1).velocity;
        assert_near(velocity.x, 18.5, 1e-3);
        assert_near(velocity.y, -11, 1e-3);
        assert_near(velocity.z, 37, 1e-3);
        assert_int_equal(player->counts[TL_CLIENT_APPLIED], 2);
        assert_int_equal(player->counts[TL_CLIENT_FINISHED], 2);
        assert_int_equal(player->ticks[TL_CLIENT_FINISHED], player->ticks[TL_CLIENT_APPLIED] + 37);
        match_end(game);
    }
}

static void test_each_impulse_acts_once(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, STORM);
    for (int n = 1; n <= 900; n++) {
        assert_true(nudge(player, "craft"));
        match_run(game, n % 3 == 0); /* Enough that the repeats fill several datagrams. */
    }
    match_run(game, 120);
    assert_near(speed(game), 900, 1e-3);
    assert_int_equal(player->counts[TL_CLIENT_APPLIED], 900);
    match_end(game);
}

/* Protobuf allows an encoder to write its fields in any order. */
static void test_repeated_action_acts_once_when_its_number_comes_last(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, CLEAR);
    assert_true(nudge(player, "craft"));
    tl_connection_send(player->client, game->now);
    const parcel *sent = player->up.queue;
    while (sent->next)
        sent = sent->next;
    Tl__LazyInput *input = tl__lazy_input__unpack(NULL, sent->size, sent->data);
    assert_int_equal(input->n_actions, 1);
    uint8_t *action = input->actions[0].data, number[] = {action[0], action[1]};
    memmove(action, action + 2, input->actions[0].len - 2);
    memcpy(action + input->actions[0].len - 2, number, 2);
    ProtobufCBinaryData packed = tl_pack(&input->base);
    lane_clear(&player->up);
    player->up.cut = true;
    for (int tick = 0; tick < 20; tick++) {
        tl_guest_receive(player->session, TL_CHANNEL_STATE, packed.data, packed.len);
        match_run(game, 1);
    }
    assert_near(speed(game), 1, 1e-6);
    free(packed.data);
    tl__lazy_input__free_unpacked(input, NULL);
    match_end(game);
}

static void test_clock_learns_to_have_inputs_act_at_their_stamps(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, (weather){.delay = 0.1, .jitter = 0.03});
    match_run(game, 300);
    int on_time = 0;
    for (int n = 0; n < 50; n++) {
        uint64_t sent = tl_room_tick(game->room), stamp = tl_clock_stamp(&player->client->clock, game->now + 1.0 / 240);
        nudge(player, "craft");
        match_run(game, 31);
        on_time += player->ticks[TL_CLIENT_APPLIED] == stamp;
        assert_at_most(player->ticks[TL_CLIENT_APPLIED] - sent, 0.13 * 60 + 3);
    }
    assert_at_least(on_time, 45);
    match_end(game);
}

static void test_silent_player_is_released_after_a_second_and_resumes(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, CLEAR);
    set_main(player, 1, 0);
    match_run(game, 30);
    double before = speed(game);
    player->up.cut = player->down.cut = true;
    match_run(game, 180);
    assert_near(speed(game) - before, 59, 1.01);
    assert_int_equal(tl_room_body_holder(game->room, 1), 0);

    player->up.cut = player->down.cut = false;
    match_run(game, 10);
    before = speed(game);
    match_run(game, 10);
    assert_near(speed(game) - before, 10, 1e-3);
    assert_int_equal(player->counts[TL_CLIENT_RELEASED], 1);
    assert_int_equal(player->counts[TL_CLIENT_FAILED], 0);
    match_end(game);
}

static void test_returning_player_does_not_take_a_body_back(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *first = match_join(game, CLEAR), *second = match_join(game, CLEAR);
    set_main(first, 1, 0);
    match_run(game, 10);
    first->up.cut = true;
    match_run(game, 70);
    tl_client_take(second->client, "craft");
    match_run(game, 10);
    double before = speed(game);
    first->up.cut = false;
    match_run(game, 60);
    assert_near(speed(game), before, 0);
    assert_int_equal(first->counts[TL_CLIENT_REFUSED], 1);
    match_end(game);
}

static void test_after_an_outage_the_newest_throttle_wins_and_a_stale_push_is_refused(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, CLEAR);
    player->up.cut = true;
    nudge(player, "craft");
    for (int n = 1; n <= 6000; n++) {
        assert_true(set_main(player, n / 12000.0, 0));
        match_run(game, n % 30 == 0);
    }
    player->up.cut = false;
    match_run(game, 10);
    double before = speed(game);
    match_run(game, 10);
    assert_near(speed(game) - before, 5, 1e-3);
    assert_int_equal(player->counts[TL_CLIENT_REFUSED], 1);
    assert_contains(player->text, "too long ago");
    match_end(game);
}

static void test_held_body_is_refused_until_its_holder_lets_go(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *first = match_join(game, CLEAR), *second = match_join(game, CLEAR);
    tl_client_take(first->client, "craft");
    match_run(game, 10);
    tl_client_set_throttles(second->client, "craft", (tl_client_throttle[]){{"main", 1}, {"trim", 1}}, 2, 0);
    match_run(game, 10);
    assert_int_equal(second->counts[TL_CLIENT_REFUSED], 1);
    assert_contains(second->text, "craft");
    assert_near(speed(game), 0, 0);

    tl_client_release(first->client);
    match_run(game, 10);
    set_main(second, 1, 0);
    match_run(game, 10);
    assert_int_equal(second->counts[TL_CLIENT_APPLIED], 1);

    tl_connection_leave(second->client, game->now);
    match_run(game, 3);
    double before = speed(game);
    match_run(game, 10);
    assert_int_equal(second->counts[TL_CLIENT_LEFT], 1);
    assert_int_equal(tl_room_body_holder(game->room, 1), 0);
    assert_near(speed(game), before, 0);
    match_end(game);
}

static void test_refused_input_is_never_reported_as_applied(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, STORM);
    for (int n = 0; n < 90; n++) {
        nudge(player, n % 3 ? "craft" : "rock");
        match_run(game, 2);
    }
    match_run(game, 120);
    assert_int_equal(player->counts[TL_CLIENT_APPLIED], 60);
    assert_int_equal(player->counts[TL_CLIENT_REFUSED], 30);
    assert_contains(player->text, "rock");
    match_end(game);
}

static void test_one_wrong_throttle_stops_the_whole_call(void **state)
{
    (void)state;
    match *game = match_start(CRAFT_SCENE, 1);
    guest *player = match_join(game, CLEAR);
    const tl_client_throttle wrong[] = {{"stern", 1}, {"trim", 7}, {"trim", -0.1}, {"trim", NAN}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_false(
            tl_client_set_throttles(player->client, "craft", (tl_client_throttle[]){{"main", 1}, wrong[i]}, 2, 0));
        assert_contains(tl_client_error(player->client), wrong[i].thruster);
    }
    assert_false(nudge(player, "ghost"));
    assert_contains(tl_client_error(player->client), "ghost");
    match_run(game, 10);
    assert_near(speed(game), 0, 0);
    match_end(game);
}

static void test_a_lazy_input_has_every_field_of_an_input(void **state)
{
    (void)state;
    const ProtobufCMessageDescriptor *sent = &tl__input__descriptor, *read = &tl__lazy_input__descriptor;
    assert_int_equal(read->n_fields, sent->n_fields);
    for (unsigned i = 0; i < sent->n_fields; i++) {
        const ProtobufCFieldDescriptor *want = &sent->fields[i], *got = &read->fields[i];
        bool stays_packed = want->descriptor == &tl__action__descriptor;
        assert_string_equal(got->name, want->name);
        assert_true(got->id == want->id && got->label == want->label && got->flags == want->flags);
        assert_int_equal(got->type, stays_packed ? PROTOBUF_C_TYPE_BYTES : want->type);
        assert_ptr_equal(got->descriptor, stays_packed ? NULL : want->descriptor);
        assert_true(!got->default_value && !want->default_value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_throttles_and_forces_last_exactly_their_ticks),
        cmocka_unit_test(test_each_impulse_acts_once),
        cmocka_unit_test(test_repeated_action_acts_once_when_its_number_comes_last),
        cmocka_unit_test(test_clock_learns_to_have_inputs_act_at_their_stamps),
        cmocka_unit_test(test_silent_player_is_released_after_a_second_and_resumes),
        cmocka_unit_test(test_returning_player_does_not_take_a_body_back),
        cmocka_unit_test(test_after_an_outage_the_newest_throttle_wins_and_a_stale_push_is_refused),
        cmocka_unit_test(test_held_body_is_refused_until_its_holder_lets_go),
        cmocka_unit_test(test_refused_input_is_never_reported_as_applied),
        cmocka_unit_test(test_one_wrong_throttle_stops_the_whole_call),
        cmocka_unit_test(test_a_lazy_input_has_every_field_of_an_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
