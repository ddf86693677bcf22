/* Players, properties and endings, for people and as the messages that JSON lines are printed from. */
#ifndef TL_SCOREBOARD_H
#define TL_SCOREBOARD_H

#include <stdio.h>

#include "game.pb-c.h"
#include "proto/memory.h"
#include "thrustline/client.h"

/* These messages lie in the pool, and borrow the client's texts. */
Tl__FreeForm *tl_describe_json(const char *json, tl_pool *pool); /* NULL for NULL, nothing and "null". */
Tl__PlayerState *tl_describe_player(const tl_client *client, const tl_client_player *player, tl_pool *pool);
Tl__PlayerState **tl_describe_players(const tl_client *client, size_t *count, tl_pool *pool);
Tl__Ending *tl_describe_ending(const tl_client_ending *ending, tl_pool *pool);

void tl_print_players(const tl_client *client, FILE *out);

/* One line, such as: finished at tick 840: {"winner": "ann"} */
void tl_print_ending(const tl_client_ending *ending, FILE *out);

/* A table of the players and one of the properties of the room and these bodies, each after an empty line and only if
 * it has rows. Unless `whole`, it has the bodies alone. */
void tl_print_scoreboard(const tl_client *client, bool whole, const tl_client_body *bodies, size_t count, FILE *out);

#endif
