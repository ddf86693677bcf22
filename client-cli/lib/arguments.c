/* What the public calls check of their pointers, before they follow them. */
#include "connection.h"

bool tl_connection_check_given(tl_client *client, const void *pointer, const char *name)
{
    return client && (pointer || tl_fail(&client->error, "the argument \"%s\" is NULL", name));
}

bool tl_connection_check_list(tl_client *client, const void *items, size_t count, const char *name)
{
    /* No message holds more, and a negative count from another language lands here. */
    if (client && count > TL_MAX_MESSAGE)
        return tl_fail(&client->error, "%zu is too many for \"%s\"", count, name);
    return count == 0 ? client != NULL : tl_connection_check_given(client, items, name);
}

bool tl_connection_check_names(tl_client *client, const char *const *names, size_t count, const char *name)
{
    if (!tl_connection_check_list(client, (const void *)names, count, name))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!names[i])
            return tl_fail(&client->error, "item %zu of \"%s\" is NULL", i, name);
    return true;
}

const char *tl_client_error(const tl_client *client)
{
    return client ? client->error.message : "the client is NULL";
}
