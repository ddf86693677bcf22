/* The commands that change no body: messages, properties, who owns and sees what, and the room's end. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "proto/fields.h"
#include "proto/text.h"
#include "room/views.h"

enum { MAX_PLAYERS_SUGGESTED = 256, BYTES_AROUND_MESSAGE = 32 };

tl_player *tl_find_player(const tl_room *room, const char *key, const char *name, tl_error *error)
{
    if (!name) {
        tl_fail(error, "it needs a \"%s\"", key);
        return NULL;
    }
    tl_player *player = tl_players_named(&room->players, name);
    if (player)
        return player;
    tl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < room->players.count && i < MAX_PLAYERS_SUGGESTED; i++)
        if (!room->players.members[i]->visitor)
            tl_suggestion_offer(&suggestion, room->players.members[i]->name);
    tl_fail_at(error, key, "there is no player \"%.255s\"%s", name, tl_suggestion_hint(&suggestion, "there are"));
    return NULL;
}

/* Messages */

static bool check_message(const char *name, const Tl__FreeForm *data, tl_error *error)
{
    return tl_check_label(name, error) && tl_check_value("data", data, TL_MAX_MESSAGE_BYTES, error);
}

bool tl_obey_send(tl_room *room, const tl_player *sender, const Tl__Send *send, tl_error *error)
{
    if (!check_message(send->name, send->data, error))
        return false;
    if (!room->rules)
        return tl_fail(error, "the scene has no rules to hear a message");
    tl_call_rules(room, (tl_hook){.kind = TL_HOOK_MESSAGE, .player = sender, .message = send});
    return true;
}

/* The rules can answer an operator who is only visiting. */
static bool has_visitor(const tl_room *room, const char *name)
{
    for (size_t i = 0; i < room->players.count; i++)
        if (strcmp(room->players.members[i]->name, name) == 0)
            return true;
    return false;
}

static bool check_addressee(const tl_room *room, const char *name, tl_error *error)
{
    return tl_room_player_named(room, name) || has_visitor(room, name) || tl_find_player(room, "player", name, error);
}

bool tl_obey_tell(tl_room *room, const Tl__Tell *tell, tl_error *error)
{
    const char *player = tell->to_case == TL__TELL__TO_PLAYER ? tell->player : NULL;
    const char *group_name = tell->to_case == TL__TELL__TO_GROUP ? tell->group : NULL;
    uint32_t group;
    if (!check_message(tell->name, tell->data, error) || !tl_check_group(room->scene, group_name, &group, error) ||
        (player && !check_addressee(room, player, error)))
        return false;
    tl_news *news = &room->news;
    size_t told = news->told_bytes + BYTES_AROUND_MESSAGE + tl__tell__get_packed_size(tell);
    if (told > TL_MAX_TOLD_BYTES)
        return tl_fail(error, "a tick's messages take at most %d KiB in all", TL_MAX_TOLD_BYTES >> 10);
    news->told_bytes = told;

    char *addressee = tl_pool_keep(&news->pool, player);
    Tl__Event *event = tl_news_raise(news, room->tick + 1, TL__EVENT__KIND__MESSAGE,
                                     (tl_audience){.groups = 1U << group, .player = addressee});
    event->player = addressee;
    event->group = tl_pool_keep(&news->pool, group_name);
    event->name = tl_pool_keep(&news->pool, tell->name);
    event->data = tl_free_form(&news->pool, tl_pool_keep(&news->pool, tl_json_of(tell->data)));
    return true;
}

/* Properties, owners and sight */

bool tl_obey_property(tl_room *room, const Tl__Property *property, tl_error *error)
{
    tl_subject subject = {0};
    if (property->of_case == TL__PROPERTY__OF_BODY &&
        !tl_model_find_body(room->model, property->body, &subject.body, error))
        return false;
    if (property->of_case == TL__PROPERTY__OF_PLAYER) {
        const tl_player *player = tl_find_player(room, "player", property->player, error);
        if (!player)
            return false;
        subject.player = player->id;
    }
    return tl_ledger_put(&room->ledger, subject, tl_room_body_group(room, subject.body), property->name,
                         property->value, error);
}

bool tl_obey_give(tl_room *room, const Tl__Give *give, tl_error *error)
{
    uint32_t body;
    if (!tl_model_find_body(room->model, give->body, &body, error))
        return false;
    tl_player *player = give->player ? tl_find_player(room, "player", give->player, error) : NULL;
    if (give->player && !player)
        return false;
    tl_hand_over(room, body, player);
    return true;
}

bool tl_obey_show(tl_room *room, const Tl__Show *show, tl_error *error)
{
    tl_player *player = tl_find_player(room, "player", show->player, error);
    uint32_t sight;
    if (!player || !tl_check_groups(room->scene, "groups", show->groups, show->n_groups, &sight, error))
        return false;
    player->sight = sight;
    return true;
}

/* Endings */

bool tl_obey_kick(tl_room *room, const Tl__Kick *kick, tl_error *error)
{
    tl_player *player = tl_find_player(room, "player", kick->player, error);
    if (!player)
        return false;
    const char *reason = kick->reason ? kick->reason : "no reason was given";
    if (strlen(reason) > TL_MAX_NAME_BYTES || !tl_text_is_printable(reason))
        return tl_fail_at(error, "reason", "it is at most %d bytes of printable text", TL_MAX_NAME_BYTES);
    room->players.kicked_count += !player->kicked_for;
    player->kicked_for = player->kicked_for ? player->kicked_for : tl_copy_text(reason);
    return true;
}

void tl_end_room(tl_room *room, Tl__Ending__Cause cause, const char *result, const char *reason)
{
    if (room->ending)
        return;
    room->ending = tl_pool_message(&room->pool, &tl__ending__descriptor);
    TL_GIVE(*room->ending, cause, cause);
    TL_GIVE(*room->ending, tick, room->tick + 1);
    room->ending->result = tl_free_form(&room->pool, tl_pool_keep(&room->pool, result));
    room->ending->reason = tl_pool_keep(&room->pool, reason);
}

bool tl_obey_finish(tl_room *room, const Tl__Finish *finish, tl_error *error)
{
    if (!tl_check_value("result", finish->result, TL_MAX_MESSAGE_BYTES, error))
        return false;
    tl_end_room(room, TL__ENDING__CAUSE__FINISHED, tl_json_of(finish->result), NULL);
    return true;
}

const Tl__Ending *tl_room_ending(const tl_room *room)
{
    return room->ending;
}
