/* The public calls that send messages, and an operator's commands about players and properties. The server judges the
 * names in them. */
#include "connection.h"
#include "reader/reader.h"
#include "text.h"

/* `data` is the field of the command that the text goes in. */
static tl_client_input submit_with(tl_client *client, Tl__Command command, Tl__FreeForm **data, const char *text)
{
    tl_pool pool = {0};
    bool given = text && !tl_document_is_null(text);
    *data = given ? tl_read_text(text, &tl__free_form__descriptor, &pool, &client->error) : NULL;
    tl_client_input input = *data || !given ? tl_connection_command(client, &command, 1) : 0;
    tl_pool_free(&pool);
    return input;
}

tl_client_input tl_client_send(tl_client *client, const char *name, const char *data)
{
    if (!client)
        return 0;
    Tl__Send send = TL__SEND__INIT;
    send.name = (char *)name;
    return submit_with(client, TL_COMMAND_OF(SEND, send, &send), &send.data, data);
}

tl_client_input tl_client_tell(tl_client *client, const char *player, const char *group, const char *name,
                               const char *data)
{
    if (!client)
        return 0;
    if (player && group)
        return tl_fail(&client->error, "a message goes to a player or to a group, not to both");
    Tl__Tell tell = TL__TELL__INIT;
    tell.name = (char *)name;
    if (player) {
        tell.to_case = TL__TELL__TO_PLAYER;
        tell.player = (char *)player;
    } else if (group) {
        tell.to_case = TL__TELL__TO_GROUP;
        tell.group = (char *)group;
    }
    return submit_with(client, TL_COMMAND_OF(TELL, tell, &tell), &tell.data, data);
}

tl_client_input tl_client_set_property(tl_client *client, const char *player, const char *body, const char *name,
                                       const char *value)
{
    if (!client)
        return 0;
    if (player && body)
        return tl_fail(&client->error, "a property is of a player or of a body, not of both");
    Tl__Property property = TL__PROPERTY__INIT;
    property.name = (char *)name;
    if (player) {
        property.of_case = TL__PROPERTY__OF_PLAYER;
        property.player = (char *)player;
    } else if (body) {
        property.of_case = TL__PROPERTY__OF_BODY;
        property.body = (char *)body;
    }
    return submit_with(client, TL_COMMAND_OF(PROPERTY, property, &property), &property.value, value);
}

tl_client_input tl_client_give(tl_client *client, const char *body, const char *player)
{
    if (!client)
        return 0;
    Tl__Give give = TL__GIVE__INIT;
    give.body = (char *)body;
    give.player = (char *)player;
    return tl_connection_command(client, &TL_COMMAND_OF(GIVE, give, &give), 1);
}

tl_client_input tl_client_show(tl_client *client, const char *player, const char *const *groups, size_t count)
{
    if (!tl_connection_check_names(client, groups, count, "groups"))
        return 0;
    Tl__Show show = TL__SHOW__INIT;
    show.player = (char *)player;
    show.groups = (char **)groups;
    show.n_groups = count;
    return tl_connection_command(client, &TL_COMMAND_OF(SHOW, show, &show), 1);
}

tl_client_input tl_client_kick(tl_client *client, const char *player, const char *reason)
{
    if (!client)
        return 0;
    Tl__Kick kick = TL__KICK__INIT;
    kick.player = (char *)player;
    kick.reason = (char *)reason;
    return tl_connection_command(client, &TL_COMMAND_OF(KICK, kick, &kick), 1);
}

tl_client_input tl_client_finish(tl_client *client, const char *result)
{
    if (!client)
        return 0;
    Tl__Finish finish = TL__FINISH__INIT;
    return submit_with(client, TL_COMMAND_OF(FINISH, finish, &finish), &finish.result, result);
}
