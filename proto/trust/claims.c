#include "claims.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cipher.h"
#include "proto/text.h"

/* s, by which the backend's clock may be ahead of the server's. */
enum { CLOCK_SKEW = 5 };

const char *tl_claims_role_word(Tl__Role role)
{
    return role == TL__ROLE__SPECTATOR ? "spectator" : role == TL__ROLE__PLAYER ? "player" : "operator";
}

bool tl_claims_parse_role(const char *word, Tl__Role *role)
{
    for (Tl__Role candidate = TL__ROLE__SPECTATOR; candidate <= TL__ROLE__OPERATOR; candidate++)
        if (strcmp(word, tl_claims_role_word(candidate)) == 0) {
            *role = candidate;
            return true;
        }
    return false;
}

/* NULL unless the text is the base64url of a JSON object. */
static json_t *decode_part(const char *text, size_t length)
{
    uint8_t bytes[TL_MAX_TOKEN];
    size_t size = 0;
    if (sodium_base642bin(bytes, sizeof bytes, text, length, NULL, &size, NULL, TL_BASE64) != 0)
        return NULL;
    json_t *part = json_loadb((const char *)bytes, size, JSON_REJECT_DUPLICATES, NULL);
    if (json_is_object(part))
        return part;
    json_decref(part);
    return NULL;
}

/* Some libraries write null for a claim that is not set. */
static const json_t *find(const json_t *object, const char *name)
{
    const json_t *value = json_object_get(object, name);
    return json_is_null(value) ? NULL : value;
}

static bool check_header(const json_t *header, tl_error *error)
{
    const char *algorithm = json_string_value(find(header, "alg"));
    if (!algorithm || strcmp(algorithm, "HS256") != 0)
        return tl_fail(error, "the token's \"alg\" must be HS256");
    if (find(header, "crit"))
        return tl_fail(error, "the token's header has \"crit\", and this server knows no extensions");
    return true;
}

/* These readers leave the result alone if the claim is absent. */
static bool read_name(const json_t *payload, const char *claim, const char **name, tl_pool *texts, tl_error *error)
{
    const json_t *value = find(payload, claim);
    if (!value)
        return true;
    const char *text = json_string_value(value);
    if (!text || !text[0] || !tl_text_is_printable(text))
        return tl_fail(error, "the token's \"%s\" must be a string, not empty and without control characters", claim);
    *name = tl_pool_keep(texts, text);
    return true;
}

static bool read_date(const json_t *payload, const char *claim, double *date, tl_error *error)
{
    const json_t *value = find(payload, claim);
    if (value && !json_is_number(value))
        return tl_fail(error, "the token's \"%s\" must be a number of seconds since 1970", claim);
    if (value)
        *date = json_number_value(value);
    return true;
}

static bool read_role(const json_t *payload, Tl__Role *role, tl_error *error)
{
    const json_t *value = find(payload, "role");
    if (!value || (json_is_string(value) && tl_claims_parse_role(json_string_value(value), role)))
        return true;
    return tl_fail(error, "the token's \"role\" must be spectator, player or operator");
}

/* JSON lets some controls stand in a string as they are. */
static const char *escape_controls(const char *json, tl_pool *texts)
{
    enum { ESCAPE = sizeof "\\u0000" - 1 };
    char *escaped = tl_pool_allocate(texts, ESCAPE * strlen(json) + 1, 1);
    for (char *out = escaped; *json;) {
        const char *start = json;
        uint32_t character;
        tl_text_next(&json, &character);
        if (tl_text_is_control(character))
            out += snprintf(out, ESCAPE + 1, "\\u%04x", (uint16_t)character);
        else
            while (start < json)
                *out++ = *start++;
    }
    return escaped;
}

static bool read_extra(const json_t *payload, const char **extra, tl_pool *texts, tl_error *error)
{
    const json_t *value = find(payload, "claims");
    if (!value)
        return true;
    char *json = json_is_object(value) ? json_dumps(value, 0) : NULL;
    if (!json)
        return tl_fail(error, "the token's \"claims\" must be an object");
    *extra = escape_controls(json, texts);
    free(json);
    return true;
}

static bool read_payload(const json_t *payload, tl_claims *claims, tl_pool *texts, tl_error *error)
{
    *claims = (tl_claims){.room = TL_MAIN_ROOM, .role = TL__ROLE__PLAYER};
    if (!find(payload, "sub"))
        return tl_fail(error, "the token lacks \"sub\", the player's name");
    if (!find(payload, "exp"))
        return tl_fail(error, "the token lacks \"exp\", the end of its life");
    return read_name(payload, "sub", &claims->player, texts, error) &&
           read_name(payload, "room", &claims->room, texts, error) &&
           read_name(payload, "seat", &claims->seat, texts, error) && read_role(payload, &claims->role, error) &&
           read_date(payload, "nbf", &claims->not_before, error) &&
           read_date(payload, "exp", &claims->expires, error) && read_extra(payload, &claims->extra, texts, error);
}

bool tl_claims_read(const char *unsigned_token, tl_claims *claims, tl_pool *texts, tl_error *error)
{
    if (strlen(unsigned_token) + sodium_base64_ENCODED_LEN(TL_SECRET_BYTES, TL_BASE64) > TL_MAX_TOKEN)
        return tl_fail(error, "the token is longer than the limit of %d bytes", TL_MAX_TOKEN);
    const char *dot = strchr(unsigned_token, '.');
    json_t *header = dot ? decode_part(unsigned_token, (size_t)(dot - unsigned_token)) : NULL;
    json_t *payload = dot ? decode_part(dot + 1, strlen(dot + 1)) : NULL;
    bool sound = header && payload ? check_header(header, error) && read_payload(payload, claims, texts, error)
                                   : tl_fail(error,
                                             "the token's %s must be a JSON object in base64url, with no key repeated, "
                                             "no \\u0000 and no integer of 2^63 or more",
                                             header ? "payload" : "header");
    json_decref(header);
    json_decref(payload);
    return sound;
}

bool tl_claims_check_date(const tl_claims *claims, double date, tl_denial *denial)
{
    denial->cause = date >= claims->expires ? TL__DISMISSAL__CAUSE__EXPIRED_TOKEN : TL__DISMISSAL__CAUSE__BAD_TOKEN;
    if (date >= claims->expires)
        return tl_fail(&denial->error, "the token expired %.10g s ago; get a new one", ceil(date - claims->expires));
    if (claims->not_before > date + CLOCK_SKEW)
        return tl_fail(&denial->error, "the token is not valid for another %.10g s", ceil(claims->not_before - date));
    if (claims->expires > date + CLOCK_SKEW + TL_MAX_TOKEN_SECONDS)
        return tl_fail(&denial->error, "the token lasts longer than the limit of %d hours; its \"exp\" is in seconds",
                       TL_MAX_TOKEN_SECONDS / 3600);
    return true;
}
