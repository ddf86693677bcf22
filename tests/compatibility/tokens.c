/* A release's key still passes that release's token. The token has long expired, so the date is the test's own. */
#include <stdlib.h>
#include <string.h>

#include "proto/file.h"
#include "testing.h"
#include "trust/tunnel.h"

/* One end of a handshake, with the last message that it sent. */
typedef struct side {
    tl_tunnel *tunnel;
    uint8_t sent[2 * TL_MAX_TOKEN];
    size_t size;
} side;

static void keep(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    side *end = peer;
    assert_int_equal(channel, TL_CHANNEL_CONTROL);
    assert_in_range(size, 1, sizeof end->sent);
    memcpy(end->sent, data, end->size = size);
}

static tl_tunnel_outcome deliver(const side *from, side *to)
{
    return tl_tunnel_receive(to->tunnel, TL_CHANNEL_CONTROL, from->sent, from->size, &(ProtobufCBinaryData){0},
                             &(tl_denial){0});
}

static void check_claims(const tl_claims *claims)
{
    assert_string_equal(claims->player, "Ada ✈");
    assert_string_equal(claims->room, "final");
    assert_string_equal(claims->seat, "pilot");
    assert_string_equal(claims->extra, "{\"rank\": 7}");
    assert_int_equal(claims->role, TL__ROLE__OPERATOR);

    assert_near(claims->expires, 2e9, 1e9); /* Seconds since 1970. */
    tl_denial denial;
    assert_true(tl_claims_check_date(claims, claims->expires - 30, &denial));
    assert_false(tl_claims_check_date(claims, claims->expires, &denial));
    assert_int_equal(denial.cause, TL__DISMISSAL__CAUSE__EXPIRED_TOKEN);
}

static void test_the_key_passes_the_token_with_all_its_claims(void **state)
{
    (void)state;
    tl_error error;
    tl_keyring ring;
    assert_true(tl_keyring_load(&ring, (const char *[]){"test-only.key"}, 1, &error));
    char *token = tl_file_read("token.txt", 1 << 20, &(size_t){0}, &error);
    assert_non_null(token);

    side client = {0}, server = {0};
    client.tunnel = tl_tunnel_dial((tl_link){.peer = &client, .send = keep}, token, &error);
    server.tunnel = tl_tunnel_accept((tl_link){.peer = &server, .send = keep}, &ring);
    assert_non_null(client.tunnel);
    assert_int_equal(deliver(&client, &server), TL_TUNNEL_NOTHING);
    assert_int_equal(deliver(&server, &client), TL_TUNNEL_READY);
    assert_int_equal(deliver(&client, &server), TL_TUNNEL_READY);
    check_claims(tl_tunnel_claims(server.tunnel));

    tl_tunnel_destroy(client.tunnel);
    tl_tunnel_destroy(server.tunnel);
    free(token);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_key_passes_the_token_with_all_its_claims)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
