#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cipher.h"
#include "claims.h"
#include "proto/text.h"

static const char HEADER[] = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";

static bool check_name(const char *name, const char *what, tl_error *error)
{
    if (!name || !name[0] || !tl_text_is_printable(name))
        return tl_fail(error, "the name of the %s must be UTF-8, not empty and without control characters", what);
    return true;
}

static json_t *date_value(double date)
{
    return date == floor(date) && fabs(date) < 0x1p53 ? json_integer((json_int_t)date) : json_real(date);
}

static json_t *parse_extra(const char *text, tl_error *error)
{
    json_error_t problem;
    json_t *extra = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &problem);
    if (json_is_object(extra))
        return extra;
    tl_fail(error, "the claims must be a JSON object, such as {\"team\": \"red\"}%s%s", extra ? "" : ": ",
            extra ? "" : problem.text);
    json_decref(extra);
    return NULL;
}

static char *write_payload(const tl_claims *claims, tl_error *error)
{
    json_t *extra = NULL;
    if (!check_name(claims->player, "player", error) || !check_name(claims->room, "room", error) ||
        (claims->seat && !check_name(claims->seat, "seat", error)))
        return NULL;
    if (claims->extra) {
        extra = parse_extra(claims->extra, error);
        if (!extra)
            return NULL;
    }
    json_t *payload = json_pack("{ss ss ss ss* so* so* so*}", "sub", claims->player, "room", claims->room, "role",
                                tl_claims_role_word(claims->role), "seat", claims->seat, "nbf",
                                claims->not_before != 0 ? date_value(claims->not_before) : NULL, "exp",
                                date_value(claims->expires), "claims", extra);
    char *text = json_dumps(payload, JSON_COMPACT);
    json_decref(payload);
    if (!text)
        abort();
    return text;
}

/* With the terminator, or the dot that takes its place. */
static size_t part_size(size_t bytes)
{
    return sodium_base64_encoded_len(bytes, TL_BASE64);
}

static void append_part(char *token, const void *bytes, size_t size)
{
    char *end = token + strlen(token);
    if (end > token)
        *end++ = '.';
    sodium_bin2base64(end, part_size(size), bytes, size, TL_BASE64);
}

static bool reads_back(const char *unsigned_token, tl_error *error)
{
    tl_claims claims;
    tl_pool texts = {0};
    bool sound = tl_claims_read(unsigned_token, &claims, &texts, error);
    tl_pool_free(&texts);
    return sound;
}

char *tl_token_mint(const tl_key *key, const tl_claims *claims, tl_error *error)
{
    tl_cipher_prepare();
    char *payload = write_payload(claims, error);
    if (!payload)
        return NULL;
    char *token = tl_allocate(part_size(strlen(HEADER)) + part_size(strlen(payload)) + part_size(TL_SECRET_BYTES), 1);
    append_part(token, HEADER, strlen(HEADER));
    append_part(token, payload, strlen(payload));
    free(payload);
    if (!reads_back(token, error)) {
        free(token);
        return NULL;
    }
    tl_secret signature = tl_hmac(key->text, TL_KEY_LENGTH, token, strlen(token));
    append_part(token, &signature, sizeof signature);
    return token;
}
