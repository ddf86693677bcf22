#include <stdio.h>
#include <stdlib.h>

#include "match.h"

/* Spinning balls on parallel courses, whose speed decays at `damping`. Every seventh is static. */
static match *start_swarm(const char *settings, int count, double damping, uint64_t seed)
{
    char *scene;
    size_t size;
    FILE *out = open_memstream(&scene, &size);
    fprintf(out, "gravity: [0, 0, 0]\n%s\nbodies:\n", settings);
    for (int n = 0; n < count; n++) {
        fprintf(out, "- {name: b%d, shapes: [{sphere: {radius: 0.5}}], position: [%d, %d, 1e7], ", n, n % 100 * 2,
                n / 100 * 2);
        if (n % 7 == 6)
            fprintf(out, "motion: static}\n");
        else
            fprintf(out,
                    "velocity: [0, 0, %g], angular_velocity: [%g, 9, 1], linear_damping: %g, angular_damping: %g}\n",
                    random_between(&seed, -50, 50), random_between(&seed, -9, 9), damping, damping);
    }
    fclose(out);
    match *game = match_start(scene, seed);
    free(scene);
    return game;
}

static void test_every_mirror_ends_equal_over_a_bad_network(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        match *game = start_swarm("", 200, 4, seed);
        for (int n = 0; n < 4; n++) {
            guest *player = match_join(game, STORM);
            const char *names[] = {"b0", "b70", "b140", "b199"};
            assert_true(tl_client_add_force(player->client, names[n], &(tl_client_push){.vector = {0, 0, 9e4}}, 90));
        }
        match_run(game, 480);
        for (size_t i = 0; i < game->guest_count; i++) {
            assert_int_equal(game->guests[i].counts[TL_CLIENT_FINISHED], 1);
            assert_mirrored(game, &game->guests[i]);
        }
        match_end(game);
    }
}

static void test_last_move_survives_the_loss_of_its_datagram(void **state)
{
    (void)state;
    /* The longest outage outlasts the ring of frames. */
    for (int outage = 1; outage <= 256; outage *= 4) {
        match *game =
            match_start("{gravity: [0, 0, 0], bounds: {max: [10, 10, 10]},"
                        " bodies: [{shapes: [{sphere: {radius: 1}}], velocity: [2, 0, 0], position: [0.01, 0, 0]}]}",
                        1);
        guest *player = match_join(game, CLEAR);
        match_run(game, 300 - outage - (int)tl_room_tick(game->room));
        player->down.cut = true;
        match_run(game, outage - 1);
        assert_false(true_state(game, 1).frozen);
        match_run(game, 1);
        assert_true(true_state(game, 1).frozen);
        player->down.cut = false;
        match_run(game, 5);
        assert_mirrored(game, player);
        assert_string_equal(player->text, "out_of_bounds");
        match_end(game);
    }
}

static void test_small_world_never_lags(void **state)
{
    (void)state;
    match *game = start_swarm("", 20, 0, 1);
    guest *player = match_join(game, STORM);
    match_run(game, 1200);
    assert_at_least(player->counts[TL_CLIENT_SNAPSHOT], 500);
    assert_int_equal(player->lagging_snapshots, 0);
    match_end(game);
}

static void test_snapshots_of_many_parts_are_whole_despite_reordering(void **state)
{
    (void)state;
    match *game = start_swarm("", 500, 0, 1);
    guest *player = match_join(game, (weather){.delay = 0.02, .jitter = 0.03});
    match_run(game, 100);
    assert_at_least(player->counts[TL_CLIENT_SNAPSHOT], 80);
    assert_int_equal(player->lagging_snapshots, 0);
    match_end(game);
}

static void test_bodies_lag_but_none_starves_when_too_many_move(void **state)
{
    (void)state;
    match *game = start_swarm("", 5000, 0, 1);
    guest *player = match_join_with(game, (weather){.loss = 0.05, .delay = 0.02}, (tl_client_options){.plain = true});
    match_run(game, 40);
    assert_at_least(player->lagging_snapshots, 35);
    tl_client_body body;
    for (size_t i = 0; tl_client_body_at(player->client, i, &body); i++)
        if (body.motion == TL_CLIENT_DYNAMIC)
            assert_at_most(tl_room_tick(game->room) - body.tick, 15);
    match_end(game);
}

static void test_world_at_rest_costs_only_its_tick(void **state)
{
    (void)state;
    match *game = start_swarm("rate: 240\nreplication: {rate: 240}", 300, 100, 1);
    guest *player = match_join(game, CLEAR);
    match_run(game, 240);
    player->down.bytes_sent = 0;
    match_run(game, 240);
    assert_at_most(player->down.bytes_sent, 60 * 4);
    assert_mirrored(game, player);
    match_end(game);
}

static void test_snapshots_come_at_the_scenes_rate(void **state)
{
    (void)state;
    match *game = start_swarm("replication: {rate: 25}", 3, 0, 1);
    guest *player = match_join(game, CLEAR);
    player->counts[TL_CLIENT_SNAPSHOT] = 0;
    match_run(game, 240);
    assert_int_equal(player->counts[TL_CLIENT_SNAPSHOT], 100);
    match_end(game);
}

static void test_unread_snapshots_become_one_event_for_the_newest(void **state)
{
    (void)state;
    match *game = start_swarm("", 3, 0, 1);
    guest *player = match_join(game, CLEAR);
    player->down.weather.delay = 10;
    match_run(game, 30);
    tl_events_push(&player->client->events, (tl_client_event){.kind = TL_CLIENT_RELEASED});
    for (const parcel *m = player->down.queue; m; m = m->next)
        tl_connection_receive(player->client, m->channel, m->data, m->size, game->now);

    tl_client_event event;
    assert_true(tl_events_pop(&player->client->events, &event) && event.kind == TL_CLIENT_SNAPSHOT);
    assert_int_equal(event.tick, tl_room_tick(game->room));
    assert_true(tl_events_pop(&player->client->events, &event) && event.kind == TL_CLIENT_RELEASED);
    assert_false(tl_events_pop(&player->client->events, &event));
    assert_mirrored(game, player);
    match_end(game);
}

static void test_empty_world_arrives(void **state)
{
    (void)state;
    match *game = match_start("bodies: []", 1);
    assert_int_equal(match_join(game, CLEAR)->counts[TL_CLIENT_SNAPSHOT], 1);
    match_end(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_mirror_ends_equal_over_a_bad_network),
        cmocka_unit_test(test_last_move_survives_the_loss_of_its_datagram),
        cmocka_unit_test(test_small_world_never_lags),
        cmocka_unit_test(test_snapshots_of_many_parts_are_whole_despite_reordering),
        cmocka_unit_test(test_bodies_lag_but_none_starves_when_too_many_move),
        cmocka_unit_test(test_world_at_rest_costs_only_its_tick),
        cmocka_unit_test(test_snapshots_come_at_the_scenes_rate),
        cmocka_unit_test(test_unread_snapshots_become_one_event_for_the_newest),
        cmocka_unit_test(test_empty_world_arrives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
