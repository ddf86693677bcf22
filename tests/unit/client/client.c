/* What the library makes of a server's messages, in orders that a real one seldom shows. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "connection.h"
#include "scene_text.h"

#define WELCOME(keys)                                                                                         \
    "welcome: {version: 1, features: [properties], player: 7, name: ann, role: player, room: den, rate: 10, " \
    "snapshot_rate: 10, position_step: 0.001, rotation_bits: 9, " keys "}"

typedef struct rig {
    tl_client *client;
    tl_pool pool;
    Tl__Input *input;           /* The last that the client sent, */
    Tl__ClientMessage *message; /* and the last of these. */
    char news[1024];
} rig;

static void hear(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    rig *test = peer;
    if (channel == TL_CHANNEL_STATE) {
        tl__input__free_unpacked(test->input, NULL);
        test->input = tl__input__unpack(NULL, size, data);
    } else {
        tl__client_message__free_unpacked(test->message, NULL);
        test->message = tl__client_message__unpack(NULL, size, data);
    }
}

static void hang_up(void *peer)
{
    (void)peer;
}

static void connect_with(rig *test, tl_client_options options)
{
    if (test->client)
        tl_connection_destroy(test->client);
    test->client = tl_connection_create("server:1", &options, 0);
    tl_connection_linked(test->client, (tl_link){.peer = test, .send = hear, .close = hang_up});
}

static int start(void **state)
{
    *state = tl_allocate(1, sizeof(rig));
    connect_with(*state, (tl_client_options){0});
    return 0;
}

static int end(void **state)
{
    rig *test = *state;
    tl_connection_destroy(test->client);
    tl__input__free_unpacked(test->input, NULL);
    tl__client_message__free_unpacked(test->message, NULL);
    tl_pool_free(&test->pool);
    free(test);
    return 0;
}

static void deliver(rig *test, tl_channel channel, const ProtobufCMessageDescriptor *descriptor, const char *yaml)
{
    ProtobufCBinaryData packed = tl_pack(message_from(&test->pool, descriptor, yaml));
    tl_connection_receive(test->client, channel, packed.data, packed.len, 0);
    free(packed.data);
}

static void say(rig *test, const char *yaml)
{
    deliver(test, TL_CHANNEL_DESCRIPTIONS, &tl__server_message__descriptor, yaml);
}

static void snap(rig *test, const char *yaml)
{
    deliver(test, TL_CHANNEL_STATE, &tl__snapshot__descriptor, yaml);
}

/* The waiting events, as "kind input player body name=data;" without the parts that are empty. */
static const char *news(rig *test)
{
    static const char *const kinds[TL_CLIENT_RESPONSE + 1] = {
        [TL_CLIENT_SNAPSHOT] = "snapshot",     [TL_CLIENT_APPLIED] = "applied", [TL_CLIENT_FINISHED] = "finished",
        [TL_CLIENT_REFUSED] = "refused",       [TL_CLIENT_ANSWER] = "answer",   [TL_CLIENT_MESSAGE] = "message",
        [TL_CLIENT_PROPERTY] = "property",     [TL_CLIENT_PAUSED] = "paused",   [TL_CLIENT_RESUMED] = "resumed",
        [TL_CLIENT_PLAYER_CHANGED] = "player", [TL_CLIENT_RESET] = "reset",     [TL_CLIENT_ADMITTED] = "admitted",
        [TL_CLIENT_RESPONSE] = "response"};
    test->news[0] = '\0';
    FILE *out = fmemopen(test->news, sizeof test->news, "w");
    for (tl_client_event event; tl_events_pop(&test->client->events, &event); fputc(';', out)) {
        fputs(kinds[event.kind] ? kinds[event.kind] : "other", out);
        if (event.input)
            fprintf(out, " %d", (int)event.input);
        if (*event.player)
            fprintf(out, " %s", event.player);
        if (event.a_id)
            fprintf(out, " #%u", event.a_id);
        if (*event.name)
            fprintf(out, " %s=%s", event.name, event.data);
    }
    fclose(out);
    return test->news;
}

static tl_client *join(rig *test, const char *welcome)
{
    say(test, welcome);
    say(test,
        "sheets: {tick: 1, reset: true, sheets: [{properties: [{name: round, value: 1}, {name: map, value: sea}]},"
        "  {player: {id: 7, name: ann, role: player, seat: red, bodies: [3]}},"
        "  {player: {id: 2, name: bob}, properties: [{name: score, value: 4}]},"
        "  {body: 3, properties: [{name: health, value: 9}]}]}");
    snap(test, "tick: 1");
    assert_string_equal(news(test), "snapshot;");
    return test->client;
}

static void test_first_snapshot_waits_for_the_sheets_and_messages_for_it(void **state)
{
    rig *test = *state;
    say(test, WELCOME(""));
    say(test, "notice: {name: hello, data: [1, two]}");
    snap(test, "tick: 1");
    say(test, "sheets: {tick: 1, reset: true, more: true}");
    snap(test, "tick: 2");
    assert_string_equal(news(test), "");
    say(test, "sheets: {tick: 1}");
    snap(test, "tick: 3");
    assert_string_equal(news(test), "snapshot;message hello=[1, \"two\"];");
}

static void test_players_and_properties_can_be_read(void **state)
{
    tl_client *client = join(*state, WELCOME(""));
    tl_client_player self = tl_client_self(client), first;
    assert_string_equal(tl_client_room_name(client), "den");
    assert_string_equal(self.seat, "red");
    assert_true(self.id == 7 && self.role == TL_CLIENT_PLAYER && self.body_count == 1 && self.bodies[0] == 3);
    assert_int_equal(tl_client_player_count(client), 2);
    assert_true(tl_client_player_at(client, 0, &first) && first.id == 2 && !tl_client_player_at(client, 2, &first));
    assert_string_equal(tl_client_room_property(client, NULL), "{\"map\": \"sea\", \"round\": 1}");
    assert_string_equal(tl_client_player_property(client, 2, "score"), "4");
    assert_string_equal(tl_client_body_property(client, 3, "health"), "9");
    assert_null(tl_client_player_property(client, 7, NULL));
    assert_null(tl_client_body_property(client, 0, "round"));
}

static void test_a_run_of_sheets_acts_as_a_whole(void **state)
{
    rig *test = *state;
    tl_client *client = join(test, WELCOME(""));
    assert_non_null(tl_client_room_property(client, NULL));
    say(test, "sheets: {tick: 2, more: true, sheets: [{properties: [{name: round, value: 2}, {name: map}]}]}");
    assert_string_equal(news(test), "");
    assert_string_equal(tl_client_room_property(client, "round"), "1");
    say(test, "sheets: {tick: 2, sheets: [{player: {id: 2}, gone: true}, {body: 3, gone: true}]}");
    assert_string_equal(news(test), "property round=2;property map=null;player bob;");
    assert_string_equal(tl_client_room_property(client, NULL), "{\"round\": 2}");
    assert_int_equal(tl_client_player_count(client), 1);
    assert_null(tl_client_body_property(client, 3, "health"));
}

static void test_sheets_that_start_afresh_tell_only_of_what_differs(void **state)
{
    rig *test = *state;
    join(test, WELCOME(""));
    say(test, "sheets: {tick: 2, reset: true, sheets: [{properties: [{name: round, value: 1}]},"
              "  {player: {id: 7, name: ann, role: player, seat: red, bodies: [3]}}, {player: {id: 9, name: cy}},"
              "  {body: 3, properties: [{name: health, value: 8}]}]}");
    assert_string_equal(news(test), "player bob;property map=null;player cy;property #3 health=8;");
}

static void test_time_stands_still_in_a_pause_even_if_its_news_comes_early(void **state)
{
    rig *test = *state;
    tl_client *client = join(test, WELCOME(""));
    say(test, "sheets: {tick: 21, paused: true, still_ticks: 1}");
    snap(test, "tick: 15");
    assert_near(tl_client_time(client), 1.5, 0);
    say(test, "sheets: {tick: 40, paused: true, still_ticks: 20}");
    snap(test, "tick: 30");
    assert_near(tl_client_time(client), 2, 0);
    assert_true(tl_client_paused(client));
    say(test, "sheets: {tick: 51, still_ticks: 30}");
    snap(test, "tick: 45");
    assert_near(tl_client_time(client), 2, 0);
    snap(test, "tick: 60");
    assert_near(tl_client_time(client), 3, 0);
    assert_string_equal(news(test), "snapshot;paused;resumed;");
}

static void test_commands_say_what_was_seen_if_the_scene_has_a_history(void **state)
{
    rig *test = *state;
    for (int has_history = 0; has_history < 2; has_history++) {
        connect_with(test, (tl_client_options){0});
        tl_client *client = join(test, has_history ? WELCOME("history: 0.5") : WELCOME(""));
        snap(test, "tick: 12");
        assert_int_equal(tl_client_send(client, "fire", "at:\n  - 1\n  - far"), 1);
        snap(test, "tick: 13");
        tl_connection_send(client, 1);
        const Tl__Command *sent = test->input->actions[0]->commands[0];
        assert_string_equal(sent->send->data->json, "{\"at\": [1, \"far\"]}");
        assert_int_equal(sent->has_seen, has_history);
        assert_near(sent->seen, has_history ? 12 : 0, 0);
    }
    assert_int_equal(tl_client_send(test->client, "fire", "{at: ["), 0);
}

static void test_a_reset_ends_all_that_was_under_way_but_fetches(void **state)
{
    rig *test = *state;
    tl_client *client = join(test, WELCOME(""));
    tl_client_release(client);
    tl_client_release(client);
    tl_client_inspect(client, "rock");
    tl_client_fetch_geometry(client, 99);
    tl_connection_send(client, 1);
    snap(test, "{tick: 2, receipt: {action: 1, tick: 2}}");
    assert_string_equal(news(test), "snapshot;applied 1;");
    say(test, WELCOME("epoch: 1"));
    assert_string_equal(news(test), "finished 1;refused 2;refused 3;reset;");
    assert_int_equal(tl_client_player_count(client), 0);

    say(test, "sheets: {reset: true}");
    snap(test, "{epoch: 1, tick: 1}");
    tl_client_inspect(client, "rock");
    tl_client_fetch_geometry(client, 98);
    say(test, "refusal: {action: 2}");
    say(test, "reply: {question: 3}");
    say(test, "geometry: {hash: 99}"); /* The server has none such. */
    say(test, "reply: {question: 5, answer: {tick: 1}}");
    assert_string_equal(news(test), "snapshot;refused 4;answer 5;");
}

static void test_a_rejected_interest_is_a_refusal(void **state)
{
    rig *test = *state;
    join(test, WELCOME(""));
    say(test, "rejection: {reason: too far, key: radius}");
    tl_client_event event;
    assert_true(tl_events_pop(&test->client->events, &event) && event.kind == TL_CLIENT_REFUSED && event.input == 0);
    assert_string_equal(event.key, "radius");
}

static void test_only_a_rooms_orderly_end_is_no_failure(void **state)
{
    rig *test = *state;
    const struct {
        const char *dismissal;
        tl_client_event_kind kind;
        tl_client_cause cause;
        const char *result;
    } cases[] = {
        {"dismissal: {cause: room_ended, ending: {result: {won: 1}}}", TL_CLIENT_LEFT, TL_CLIENT_ROOM_ENDED,
         "{\"won\": 1}"},
        {"dismissal: {cause: room_ended, ending: {cause: closed}}", TL_CLIENT_LEFT, TL_CLIENT_ROOM_ENDED, "null"},
        {"dismissal: {cause: room_ended, ending: {cause: failed}}", TL_CLIENT_FAILED, TL_CLIENT_ROOM_ENDED, "null"},
        {"dismissal: {cause: kicked}", TL_CLIENT_FAILED, TL_CLIENT_KICKED, NULL},
        {"dismissal: {cause: expired_token}", TL_CLIENT_FAILED, TL_CLIENT_EXPIRED_TOKEN, NULL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        connect_with(test, (tl_client_options){0});
        join(test, WELCOME(""));
        say(test, cases[i].dismissal);
        tl_client_event last;
        assert_true(tl_events_pop(&test->client->events, &last));
        assert_true(last.kind == cases[i].kind && last.cause == cases[i].cause);
        assert_string_equal(last.ending ? last.ending->result : "none", cases[i].result ? cases[i].result : "none");
    }
}

static void test_the_lobby_takes_requests_and_outlasts_silence(void **state)
{
    rig *test = *state;
    connect_with(test, (tl_client_options){.lobby = true, .role = TL_CLIENT_SPECTATOR});
    tl_client *client = test->client;
    const Tl__Hello *hello = test->message->hello;
    assert_true(hello->lobby && hello->has_role && hello->role == TL__ROLE__SPECTATOR);
    assert_int_equal(tl_client_list_scenes(client), 0);
    say(test, "admission: {version: 1, role: operator}");
    tl_connection_check_deadline(client, 3600);
    assert_int_equal(tl_client_release(client), 0);
    assert_int_equal(tl_client_create_room(client, &(tl_client_room_options){.seed = &(uint64_t){0}}), 1);
    assert_true(test->message->request->create->has_seed);
    assert_int_equal(tl_client_close_room(client, "den"), 2);
    say(test, "response: {request: 2, reason: no such room}");
    say(test, "response: {request: 1, rooms: [{name: r1}]}");
    assert_string_equal(news(test), "admitted;refused 2;response 1;");
    tl_connection_leave(client, 0);
    assert_int_equal(test->message->kind_case, TL__CLIENT_MESSAGE__KIND_GOODBYE);
}

static void test_the_lobby_gives_up_on_a_request_without_a_response(void **state)
{
    rig *test = *state;
    connect_with(test, (tl_client_options){.lobby = true});
    say(test, "admission: {version: 1}");
    tl_client_list_scenes(test->client);
    tl_connection_check_deadline(test->client, 100);
    tl_connection_check_deadline(test->client, 129);
    assert_string_equal(news(test), "admitted;");
    tl_connection_check_deadline(test->client, 131);
    tl_client_event last;
    assert_true(tl_events_pop(&test->client->events, &last));
    assert_contains(last.text, "stopped answering");
}

/* No text can spell a value that the schema lacks, so the test changes the message. */
static void say_changed(rig *test, const Tl__ServerMessage *message)
{
    ProtobufCBinaryData packed = tl_pack(&message->base);
    tl_connection_receive(test->client, TL_CHANNEL_DESCRIPTIONS, packed.data, packed.len, 0);
    free(packed.data);
}

static Tl__ServerMessage *draft(rig *test, const char *yaml)
{
    return (Tl__ServerMessage *)message_from(&test->pool, &tl__server_message__descriptor, yaml);
}

static void test_a_newer_servers_enum_values_come_out_as_known_ones(void **state)
{
    enum { NEW_VALUE = 90 };
    rig *test = *state;
    tl_client *client = join(test, WELCOME(""));
    Tl__ServerMessage *message = draft(test, "sheets: {tick: 2, sheets: [{player: {id: 2, name: bob, role: player}}]}");
    message->sheets->sheets[0]->player->role = (Tl__Role)NEW_VALUE;
    say_changed(test, message);
    tl_client_player bob;
    assert_true(tl_client_player_by_id(client, 2, &bob));
    assert_int_equal(bob.role, TL_CLIENT_SPECTATOR);

    message = draft(test, "descriptions: {descriptions: [{id: 1, body: {name: ghost, motion: static}}]}");
    message->descriptions->descriptions[0]->body->motion = (Tl__Body__Motion)NEW_VALUE;
    say_changed(test, message);
    snap(test, "{tick: 2, slices: [{block: 0, slots: [0], fields: [1], deltas: [1]}]}");
    tl_client_body ghost;
    assert_true(tl_client_body_by_id(client, 1, &ghost));
    assert_int_equal(ghost.motion, TL_CLIENT_KINEMATIC);
    news(test);

    message = draft(test, "dismissal: {cause: full, reason: moved away}");
    message->dismissal->cause = (Tl__Dismissal__Cause)NEW_VALUE;
    say_changed(test, message);
    tl_client_event last;
    assert_true(tl_events_pop(&client->events, &last));
    assert_int_equal(last.cause, TL_CLIENT_NO_CAUSE);
    assert_contains(last.text, "moved away");
}

static void test_a_tick_that_no_room_reaches_is_ignored(void **state)
{
    rig *test = *state;
    tl_client *client = join(test, WELCOME(""));
    Tl__Snapshot part = TL__SNAPSHOT__INIT;
    TL_PUT(part, tick, UINT64_MAX);
    tl_connection_take_snapshot(client, &part, 0);
    assert_int_equal(tl_client_tick(client), 1);
    snap(test, "tick: 9007199254740991");
    assert_int_equal(tl_client_tick(client), (UINT64_C(1) << 53) - 1);

    say(test, "welcome: {version: 1, features: [lockstep], epoch: 1, rate: 10}");
    say(test, "exact: {tick: 5}");
    Tl__ServerMessage *message = draft(test, "exact: {tick: 6}");
    message->exact->tick = UINT64_MAX;
    say_changed(test, message);
    assert_int_equal(tl_client_tick(client), 5);
}

#define WITH_RIG(test) cmocka_unit_test_setup_teardown(test, start, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_RIG(test_first_snapshot_waits_for_the_sheets_and_messages_for_it),
        WITH_RIG(test_players_and_properties_can_be_read),
        WITH_RIG(test_a_run_of_sheets_acts_as_a_whole),
        WITH_RIG(test_sheets_that_start_afresh_tell_only_of_what_differs),
        WITH_RIG(test_time_stands_still_in_a_pause_even_if_its_news_comes_early),
        WITH_RIG(test_commands_say_what_was_seen_if_the_scene_has_a_history),
        WITH_RIG(test_a_reset_ends_all_that_was_under_way_but_fetches),
        WITH_RIG(test_a_rejected_interest_is_a_refusal),
        WITH_RIG(test_only_a_rooms_orderly_end_is_no_failure),
        WITH_RIG(test_the_lobby_takes_requests_and_outlasts_silence),
        WITH_RIG(test_the_lobby_gives_up_on_a_request_without_a_response),
        WITH_RIG(test_a_newer_servers_enum_values_come_out_as_known_ones),
        WITH_RIG(test_a_tick_that_no_room_reaches_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
