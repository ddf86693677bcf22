#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands.h"
#include "proto/clock.h"
#include "trust/token.h"
#include "wire/link.h"

static bool read_role(char *const *words, void *target, tl_error *error)
{
    return tl_claims_parse_role(words[0], target) ||
           tl_fail(error, "\"%s\" is not a role (there are spectator, player, operator)", words[0]);
}

/* Other tools expect whole seconds, and only a short life would miss the fraction. */
static double expiry(double seconds)
{
    double date = tl_date() + seconds;
    return seconds < 10 ? date : floor(date);
}

int tl_run_token(tl_cli *cli)
{
    const char *path = NULL;
    double seconds = 60;
    tl_claims claims = {.room = TL_MAIN_ROOM, .role = TL__ROLE__PLAYER};
    const tl_cli_option options[] = {
        {"key", "FILE", "the key to sign with (default: THRUSTLINE_KEY)", tl_cli_text, &path},
        {"player", "NAME", "whose token it is", tl_cli_text, &claims.player},
        {"room", "NAME", "the room that it opens, or '*' for all (default: main)", tl_cli_text, &claims.room},
        {"role", "ROLE", "spectator, player or operator (default: player)", read_role, &claims.role},
        {"seat", "NAME", "the seat that the player must take (default: any)", tl_cli_text, &claims.seat},
        {"claims", "JSON", "an object for the rules to read", tl_cli_text, &claims.extra},
        {"for", "TIME", "how long it lasts, up to 24h (default: 1m)", tl_cli_time, &seconds},
        {0},
    };
    if (!tl_cli_parse(cli, options, 0, 0))
        return cli->status;
    if (!claims.player)
        return tl_cli_usage_error(cli, "token needs --player NAME");
    if (seconds > TL_MAX_TOKEN_SECONDS)
        return tl_cli_usage_error(cli, "--for takes at most %dh", TL_MAX_TOKEN_SECONDS / 3600);

    tl_error error;
    tl_keyring ring;
    if (!tl_keyring_load(&ring, &path, path != NULL, &error))
        return tl_cli_fail(cli, "%s", error.message);
    if (ring.count == 0)
        return tl_cli_usage_error(cli, "token needs --key FILE, or a key in THRUSTLINE_KEY");

    claims.expires = expiry(seconds);
    char *token = tl_token_mint(&ring.keys[0], &claims, &error);
    if (!token)
        return tl_cli_usage_error(cli, "%s", error.message);
    puts(token);
    free(token);
    return TL_EXIT_DONE;
}
