#define _GNU_SOURCE
#include "trust/tunnel.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "testing.h"

#define HALF "00112233445566778899aabbccddeeff"
#define HEADER "{\"alg\":\"HS256\"}"

static const tl_keyring RING = {{{HALF HALF}, {HALF "ffeeddccbbaa99887766554433221100"}}, 2};
static const tl_claims ADA = {.player = "Ada Lovelace", .room = "r", .role = TL__ROLE__PLAYER, .expires = 2e9};

/* One end, with all that it has sent. */
typedef struct side {
    tl_tunnel *tunnel;
    struct letter {
        tl_channel channel;
        ProtobufCBinaryData content;
    } sent[8];
    size_t count;
    ProtobufCBinaryData message;
    tl_denial denial;
} side;

typedef struct pair {
    side client, server;
} pair;

static void record(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    side *end = peer;
    assert_in_range(end->count, 0, 7);
    end->sent[end->count++] = (struct letter){channel, {size, memcpy(test_malloc(size), data, size)}};
}

static tl_link link_of(side *end)
{
    return (tl_link){.peer = end, .send = record};
}

static tl_tunnel_outcome deliver(side *to, struct letter letter)
{
    return tl_tunnel_receive(to->tunnel, letter.channel, letter.content.data, letter.content.len, &to->message,
                             &to->denial);
}

static struct letter last(const side *end)
{
    return end->sent[end->count - 1];
}

static struct letter say(side *end, tl_channel channel, const void *data, size_t size)
{
    tl_link link = tl_tunnel_link(end->tunnel);
    link.send(link.peer, channel, data, size);
    return last(end);
}

static struct letter dismiss(side *end, tl_link link)
{
    Tl__Dismissal dismissal = TL__DISMISSAL__INIT;
    dismissal.reason = "go away";
    TL_SEND_TO_CLIENT(&link, TL_CHANNEL_CONTROL, DISMISSAL, dismissal, &dismissal);
    return last(end);
}

static void forget(side *end)
{
    tl_tunnel_destroy(end->tunnel);
    for (size_t i = 0; i < end->count; i++)
        test_free(end->sent[i].content.data);
}

static void part(pair *ends)
{
    forget(&ends->client);
    forget(&ends->server);
}

/* Frees the token. Returns what the server makes of the Ticket. */
static tl_tunnel_outcome shake(pair *ends, char *token)
{
    tl_error error;
    *ends = (pair){0};
    ends->client.tunnel = tl_tunnel_dial(link_of(&ends->client), token, &error);
    ends->server.tunnel = tl_tunnel_accept(link_of(&ends->server), &RING);
    free(token);
    assert_non_null(ends->client.tunnel);
    assert_int_equal(deliver(&ends->server, last(&ends->client)), TL_TUNNEL_NOTHING);
    assert_int_equal(deliver(&ends->client, last(&ends->server)), TL_TUNNEL_READY);
    return deliver(&ends->server, last(&ends->client));
}

static char *mint(const tl_key *key, tl_claims claims)
{
    return tl_token_mint(key, &claims, &(tl_error){0});
}

static void encode(char *token, const void *bytes, size_t size)
{
    sodium_bin2base64(strchr(token, '\0'), TL_MAX_TOKEN, bytes, size, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

/* As RFC 7515 says, whatever the texts hold. */
static char *sign(const char *header, const char *payload)
{
    char *token = calloc(3, TL_MAX_TOKEN);
    uint8_t signature[crypto_auth_hmacsha256_BYTES];
    encode(token, header, strlen(header));
    *strchr(token, '\0') = '.';
    encode(token, payload, strlen(payload));
    crypto_auth_hmacsha256_state hash;
    crypto_auth_hmacsha256_init(&hash, (const uint8_t *)RING.keys[0].text, TL_KEY_LENGTH);
    crypto_auth_hmacsha256_update(&hash, (const uint8_t *)token, strlen(token));
    crypto_auth_hmacsha256_final(&hash, signature);
    *strchr(token, '\0') = '.';
    encode(token, signature, sizeof signature);
    return token;
}

static void test_the_claims_reach_the_server_unread_under_either_key(void **state)
{
    (void)state;
    for (size_t i = 0; i < RING.count; i++) {
        pair ends;
        tl_claims claims = {"Zoë", "*", TL__ROLE__OPERATOR, "left", "{\"team\": [1, \"é\"]}", 1.5, 2e9};
        assert_int_equal(shake(&ends, mint(&RING.keys[i], claims)), TL_TUNNEL_READY);
        const tl_claims *got = tl_tunnel_claims(ends.server.tunnel);
        assert_string_equal(got->player, claims.player);
        assert_string_equal(got->room, claims.room);
        assert_string_equal(got->seat, claims.seat);
        assert_string_equal(got->extra, claims.extra);
        assert_true(got->role == claims.role && got->not_before == 1.5 && got->expires == 2e9);
        assert_null(tl_tunnel_claims(ends.client.tunnel));
        assert_null(memmem(last(&ends.client).content.data, last(&ends.client).content.len, "eyJhbGci", 8));
        part(&ends);
    }
}

static void test_messages_of_any_size_pass_both_ways_and_are_not_reflected(void **state)
{
    (void)state;
    static uint8_t text[TL_MAX_MESSAGE] = "secret";
    const size_t sizes[] = {0, TL_MAX_PAYLOAD, TL_MAX_DATAGRAM, TL_MAX_DATAGRAM + 5, TL_MAX_MESSAGE};
    pair ends;
    shake(&ends, mint(RING.keys, ADA));
    for (tl_channel channel = 0; channel < TL_CHANNEL_COUNT; channel++) {
        struct letter up = say(&ends.client, channel, text, sizes[channel]);
        assert_int_equal(deliver(&ends.server, up), TL_TUNNEL_MESSAGE);
        assert_int_equal(deliver(&ends.client, say(&ends.server, channel, text, sizes[channel])), TL_TUNNEL_MESSAGE);
        assert_int_equal(ends.client.message.len, sizes[channel]);
        assert_memory_equal(ends.client.message.data, text, sizes[channel]);
        assert_null(memmem(up.content.data, up.content.len, "secret", 6));
    }
    struct letter datagram = say(&ends.client, TL_CHANNEL_STATE, text, 6);
    assert_int_equal(datagram.content.len, 6 + tl_tunnel_link(ends.client.tunnel).overhead);
    assert_int_equal(deliver(&ends.client, datagram), TL_TUNNEL_NOTHING);
    assert_int_equal(deliver(&ends.server, datagram), TL_TUNNEL_MESSAGE);
    assert_int_equal(deliver(&ends.server, datagram), TL_TUNNEL_NOTHING);
    part(&ends);
}

static void test_a_foreign_key_or_altered_claims_are_refused_and_the_client_hears_why(void **state)
{
    (void)state;
    char *tokens[] = {mint(&(tl_key){"1" HALF "0112233445566778899aabbccddeeff"}, ADA), mint(RING.keys, ADA)};
    strchr(tokens[1], '.')[1] = 'f';
    for (size_t i = 0; i < 2; i++) {
        pair ends;
        assert_int_equal(shake(&ends, tokens[i]), TL_TUNNEL_BROKEN);
        assert_int_equal(ends.server.denial.cause, TL__DISMISSAL__CAUSE__BAD_TOKEN);
        assert_null(tl_tunnel_claims(ends.server.tunnel));
        assert_int_equal(deliver(&ends.server, say(&ends.client, TL_CHANNEL_CONTROL, "hi", 2)), TL_TUNNEL_NOTHING);
        say(&ends.server, TL_CHANNEL_CONTROL, "world", 5);
        assert_int_equal(ends.server.count, 1);
        assert_int_equal(deliver(&ends.client, dismiss(&ends.server, tl_tunnel_link(ends.server.tunnel))),
                         TL_TUNNEL_MESSAGE);
        assert_non_null(memmem(ends.client.message.data, ends.client.message.len, "go away", 7));
        part(&ends);
    }
}

static void test_a_captured_handshake_does_not_work_again(void **state)
{
    (void)state;
    pair ends;
    shake(&ends, mint(RING.keys, ADA));
    side other = {.tunnel = tl_tunnel_accept(link_of(&other), &RING)};
    assert_int_equal(deliver(&other, ends.client.sent[0]), TL_TUNNEL_NOTHING);
    assert_int_equal(deliver(&other, ends.client.sent[1]), TL_TUNNEL_BROKEN);
    forget(&other);
    part(&ends);
}

static void test_a_forged_message_breaks_the_tunnel_and_an_open_dismissal_counts_only_at_first(void **state)
{
    (void)state;
    pair ends;
    shake(&ends, mint(RING.keys, ADA));
    assert_int_equal(deliver(&ends.client, say(&ends.server, TL_CHANNEL_STATE, "x", 1)), TL_TUNNEL_MESSAGE);
    assert_int_equal(deliver(&ends.client, dismiss(&ends.server, link_of(&ends.server))), TL_TUNNEL_BROKEN);

    struct letter letter = say(&ends.client, TL_CHANNEL_CONTROL, "x", 1);
    letter.content.data[0] ^= 1;
    assert_int_equal(deliver(&ends.server, letter), TL_TUNNEL_BROKEN);
    assert_non_null(strstr(ends.server.denial.error.message, "altered"));
    part(&ends);
}

static void test_a_hello_or_a_weak_key_is_no_offer(void **state)
{
    (void)state;
    side client = {0};
    tl_link link = link_of(&client);
    Tl__Hello hello = TL__HELLO__INIT;
    Tl__Offer offer = {PROTOBUF_C_MESSAGE_INIT(&tl__offer__descriptor), true, {32, (uint8_t[32]){0}}};
    TL_SEND_TO_SERVER(&link, HELLO, hello, &hello);
    TL_SEND_TO_SERVER(&link, OFFER, offer, &offer);
    for (size_t i = 0; i < 2; i++) {
        side server = {.tunnel = tl_tunnel_accept(link_of(&server), &RING)};
        assert_int_equal(deliver(&server, (struct letter){TL_CHANNEL_STATE, client.sent[i].content}),
                         TL_TUNNEL_NOTHING);
        assert_int_equal(deliver(&server, client.sent[i]), TL_TUNNEL_BROKEN);
        assert_int_equal(server.denial.cause, i ? TL__DISMISSAL__CAUSE__OTHER : TL__DISMISSAL__CAUSE__NO_TOKEN);
        forget(&server);
    }
    forget(&client);
}

static void test_other_libraries_tokens_pass_with_the_defaults(void **state)
{
    (void)state;
    pair ends;
    char *token = sign("{\"typ\":\"JWT\",\r\n \"kid\":\"1\", \"alg\":\"HS256\"}",
                       "{\"iss\":\"x\",\"aud\":[\"y\"],\"iat\":1,\"sub\":\"\\ud83d\\ude80\",\"exp\":12.5,\"seat\":null,"
                       "\"claims\":{\"a\":\"\\u009b\\u202e\\n\"}}");
    assert_int_equal(shake(&ends, token), TL_TUNNEL_READY);
    const tl_claims *got = tl_tunnel_claims(ends.server.tunnel);
    assert_string_equal(got->player, "🚀");
    assert_string_equal(got->room, "main");
    assert_string_equal(got->extra, "{\"a\": \"\\u009b\\u202e\\n\"}");
    assert_true(got->role == TL__ROLE__PLAYER && !got->seat && got->expires == 12.5);
    part(&ends);
}

static void test_a_signed_token_of_the_wrong_form_names_its_fault(void **state)
{
    (void)state;
    const char *cases[][3] = {
        {"{\"alg\":\"none\"}", "{\"sub\":\"a\",\"exp\":1}", "alg"},
        {"{\"alg\":\"HS256\",\"crit\":[\"b64\"]}", "{\"sub\":\"a\",\"exp\":1}", "crit"},
        {"[]", "{}", "header"},
        {HEADER, "{\"sub\":\"a\",\"sub\":\"b\",\"exp\":1}", "repeated"},
        {HEADER, "{\"sub\":\"a\",\"exp\":1,\"id\":9223372036854775808}", "2^63"},
        {HEADER, "{\"exp\":1}", "sub"},
        {HEADER, "{\"sub\":7,\"exp\":1}", "sub"},
        {HEADER, "{\"sub\":\"a\\u001b\",\"exp\":1}", "sub"},
        {HEADER, "{\"sub\":\"a\"}", "exp"},
        {HEADER, "{\"sub\":\"a\",\"exp\":\"1\"}", "exp"},
        {HEADER, "{\"sub\":\"a\",\"exp\":1,\"room\":\"\"}", "room"},
        {HEADER, "{\"sub\":\"a\",\"exp\":1,\"role\":\"admin\"}", "role"},
        {HEADER, "{\"sub\":\"a\",\"exp\":1,\"claims\":[]}", "claims"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pair ends;
        assert_int_equal(shake(&ends, sign(cases[i][0], cases[i][1])), TL_TUNNEL_BROKEN);
        assert_int_equal(ends.server.denial.cause, TL__DISMISSAL__CAUSE__BAD_TOKEN);
        assert_non_null(strstr(ends.server.denial.error.message, cases[i][2]));
        part(&ends);
    }
}

static void test_only_a_whole_token_has_the_form_of_one(void **state)
{
    (void)state;
    tl_error error;
    char *token = mint(RING.keys, ADA), padded[TL_MAX_TOKEN];
    (void)snprintf(padded, sizeof padded, " %s\r\n", token);
    assert_true(tl_token_check_form(padded, &error));
    for (size_t length = strlen(token); length-- > 0;) {
        token[length] = '\0';
        assert_false(tl_token_check_form(token, &error));
    }
    free(token);
}

static void test_minting_refuses_what_a_server_would(void **state)
{
    (void)state;
    static char long_name[TL_MAX_TOKEN];
    memset(long_name, 'a', sizeof long_name - 1);
    const tl_claims cases[] = {{.player = "", .room = "r"},
                               {.player = "a", .room = "\xff"},
                               {.player = long_name, .room = "r"},
                               {.player = "a", .room = "r", .extra = "[1]"},
                               {.player = "a", .room = "r", .extra = "{"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_null(mint(RING.keys, cases[i]));
}

static void test_a_token_holds_between_its_dates_for_at_most_a_day(void **state)
{
    (void)state;
    tl_denial denial;
    tl_claims claims = {.not_before = 1000, .expires = 2000};
    assert_true(tl_claims_check_date(&claims, 995, &denial) && tl_claims_check_date(&claims, 1999.9, &denial));
    assert_false(tl_claims_check_date(&claims, 994, &denial));
    assert_int_equal(denial.cause, TL__DISMISSAL__CAUSE__BAD_TOKEN);
    assert_false(tl_claims_check_date(&claims, 2000, &denial));
    assert_int_equal(denial.cause, TL__DISMISSAL__CAUSE__EXPIRED_TOKEN);
    claims.expires = 1000 + 24 * 3600;
    assert_true(tl_claims_check_date(&claims, 1000, &denial));
    claims.expires += 6;
    assert_false(tl_claims_check_date(&claims, 1000, &denial));
}

static void test_a_bare_signature_passes_only_where_that_is_allowed(void **state)
{
    (void)state;
    char *token = mint(&RING.keys[1], ADA), *dot = strrchr(token, '.');
    *dot = '\0';
    uint8_t signature[crypto_auth_hmacsha256_BYTES];
    assert_int_equal(sodium_base642bin(signature, sizeof signature, dot + 1, strlen(dot + 1), NULL, NULL, NULL,
                                       sodium_base64_VARIANT_URLSAFE_NO_PADDING),
                     0);
    Tl__Ticket ticket = TL__TICKET__INIT;
    ticket.claims = token;
    ticket.has_signature = true;
    ticket.signature = (ProtobufCBinaryData){sizeof signature, signature};
    for (int is_allowed = 0; is_allowed <= 1; is_allowed++) {
        pair ends = {0};
        tl_link link = link_of(&ends.client);
        TL_SEND_TO_SERVER(&link, TICKET, ticket, &ticket);
        ends.server.tunnel = tl_tunnel_accept(link_of(&ends.server), &RING);
        if (is_allowed)
            tl_tunnel_allow_unsealed(ends.server.tunnel);
        assert_int_equal(deliver(&ends.server, last(&ends.client)), is_allowed ? TL_TUNNEL_READY : TL_TUNNEL_BROKEN);
        part(&ends);
    }
    free(token);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_claims_reach_the_server_unread_under_either_key),
        cmocka_unit_test(test_messages_of_any_size_pass_both_ways_and_are_not_reflected),
        cmocka_unit_test(test_a_foreign_key_or_altered_claims_are_refused_and_the_client_hears_why),
        cmocka_unit_test(test_a_captured_handshake_does_not_work_again),
        cmocka_unit_test(test_a_forged_message_breaks_the_tunnel_and_an_open_dismissal_counts_only_at_first),
        cmocka_unit_test(test_a_hello_or_a_weak_key_is_no_offer),
        cmocka_unit_test(test_a_bare_signature_passes_only_where_that_is_allowed),
        cmocka_unit_test(test_other_libraries_tokens_pass_with_the_defaults),
        cmocka_unit_test(test_a_signed_token_of_the_wrong_form_names_its_fault),
        cmocka_unit_test(test_only_a_whole_token_has_the_form_of_one),
        cmocka_unit_test(test_minting_refuses_what_a_server_would),
        cmocka_unit_test(test_a_token_holds_between_its_dates_for_at_most_a_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
