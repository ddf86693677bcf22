/* Tokens: JSON Web Tokens, signed with HS256. docs/trust.md specifies them. */
#ifndef TL_TRUST_TOKEN_H
#define TL_TRUST_TOKEN_H

#include "trust/keys.h"
#include "wire.pb-c.h"

/* In place of a room's name, it stands for all. */
#define TL_ANY_ROOM "*"

enum { TL_MAX_TOKEN = 4 << 10, TL_MAX_TOKEN_SECONDS = 24 * 3600 };

/* From the word that a token spells it with. */
bool tl_claims_parse_role(const char *word, Tl__Role *role);

typedef struct tl_claims {
    const char *player, *room; /* Printable, and never empty. */
    Tl__Role role;
    const char *seat;           /* NULL for any. */
    const char *extra;          /* For the rules: a printable JSON object, or NULL. */
    double not_before, expires; /* Seconds since 1970. */
} tl_claims;

/* The caller frees the text. NULL if a server would refuse the claims' form. */
char *tl_token_mint(const tl_key *key, const tl_claims *claims, tl_error *error);

/* Whether the text has the form that tl_tunnel_dial asks for. White space may stand around it. */
bool tl_token_check_form(const char *token, tl_error *error);

/* Why a client is turned away. */
typedef struct tl_denial {
    Tl__Dismissal__Cause cause;
    tl_error error;
} tl_denial;

/* Fails if the token has expired, is not valid yet, or lasts too long. */
bool tl_claims_check_date(const tl_claims *claims, double date, tl_denial *denial);

#endif
