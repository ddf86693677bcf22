/* A token as it stands, and a key's file. Then the input's first line and the rest as a header and a payload, which are
 * signed and shown to a server. */
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "claims.h"
#include "proto/text.h"
#include "stage.h"

static void try_as_it_stands(const char *text, size_t size, tl_pool *pool)
{
    tl_error error = {0};
    if (!tl_token_check_form(text, &error))
        require_explained(&error);
    if (!tl_claims_read(text, &(tl_claims){0}, pool, &error))
        require_explained(&error);
    if (size > 3 * TL_KEY_LENGTH || text[0] == '{')
        return;
    const char *path = scratch_path("key", pool);
    write_file(path, text, size);
    tl_keyring ring = {0};
    if (tl_keyring_load(&ring, &path, 1, &error))
        REQUIRE(strspn(ring.keys[0].text, "0123456789abcdefABCDEF") == TL_KEY_LENGTH);
}

static void append_part(char *token, const void *bytes, size_t size, const char *end)
{
    const int variant = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
    token += strlen(token);
    sodium_bin2base64(token, sodium_base64_encoded_len(size, variant), bytes, size, variant);
    memcpy(token + strlen(token), end, strlen(end) + 1);
}

static void sign(char *token)
{
    tl_key key = stage_key();
    uint8_t signature[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (uint8_t *)key.text, TL_KEY_LENGTH);
    crypto_auth_hmacsha256_update(&state, (uint8_t *)token, strlen(token));
    crypto_auth_hmacsha256_final(&state, signature);
    token[strlen(token)] = '.';
    append_part(token, signature, sizeof signature, "");
}

static void show_to_server(const char *token, bool is_welcome, tl_pool *pool)
{
    stage *server = stage_open(NULL, true, pool);
    Tl__CreateRoom order = TL__CREATE_ROOM__INIT;
    order.scene = "game";
    if (is_welcome)
        stage_open_main(server, order);
    caller_connect(server->callers);
    caller_show(server->callers, token);
    caller_greet(server->callers, NULL);
    REQUIRE(is_welcome || server->callers->is_closed);
    stage_run(server, 2);
    stage_close(server);
}

static void try_token(const char *text, size_t size, tl_pool *pool)
{
    try_as_it_stands(text, size, pool);
    const char *payload = memchr(text, '\n', size);
    if (!payload)
        return;
    char *token = tl_pool_allocate(pool, 2 * size + 64, 1);
    append_part(token, text, (size_t)(payload - text), ".");
    append_part(token, payload + 1, (size_t)(text + size - payload - 1), "");
    tl_claims claims;
    tl_denial denial = {0};
    bool is_welcome =
        tl_claims_read(token, &claims, pool, &denial.error) && tl_claims_check_date(&claims, STAGE_DATE, &denial);
    if (is_welcome)
        REQUIRE(claims.player[0] && tl_text_is_printable(claims.player) && tl_text_is_printable(claims.room) &&
                (!claims.extra || tl_text_is_printable(claims.extra)));
    else
        require_explained(&denial.error);
    sign(token);
    show_to_server(token, is_welcome, pool);
}

static void sow(tl_pool *pool)
{
    (void)pool;
    tl_key key = stage_key();
    tl_claims claims = {.player = "ann", .room = TL_MAIN_ROOM, .role = TL__ROLE__PLAYER, .expires = STAGE_DATE + 60};
    char *token = tl_token_mint(&key, &claims, &(tl_error){0});
    const char *elaborate =
        "{\"alg\":\"HS256\",\"typ\":\"JWT\",\"crit\":null}\n"
        "{\"sub\":\"\\u00e9\",\"exp\":1.1e3,\"nbf\":9,\"room\":\"*\",\"role\":\"player\",\"seat\":\"red\","
        "\"claims\":{\"a\":[1,\"\\u2028\",{}]}}";
    add_text_seeds(WORDS(token, key.text, "{\"alg\":\"HS256\"}\n{\"sub\":\"ann\",\"exp\":1060}", elaborate));
    free(token);
}

const fuzz_target target = {
    .try_bytes = try_token,
    .words =
        WORDS("\"sub\":", "\"room\":", "\"seat\":", "\"nbf\":", "\"claims\":", "\"crit\":", "\"operator\"",
              "\"spectator\"", "\"b\":0,", "null", "true", "[[[[", "]]]]", "1e999", "-1e308", "9223372036854775808",
              "\\u0000", "\\ud83d\\ude80", "\\u202e", "\\n", "\xc2\x85", "\xef\xbb\xbf", "\xff\xfe", "="),
    .sow = sow,
};
