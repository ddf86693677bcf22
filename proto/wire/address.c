#include "wire/address.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

ENetAddress tl_address_to_enet(tl_address address)
{
    ENetAddress converted = {.port = address.port};
    memcpy(&converted.host, address.host, sizeof address.host);
    return converted;
}

tl_address tl_address_from_enet(ENetAddress address)
{
    tl_address converted = {.port = address.port};
    memcpy(converted.host, &address.host, sizeof converted.host);
    return converted;
}

static bool find_host(ENetAddress *address, const char *name)
{
    if (enet_initialize() != 0)
        return false;
    bool found = enet_address_set_host(address, name) == 0;
    enet_deinitialize();
    return found;
}

bool tl_address_read(const char *text, bool look_up, tl_address *address, tl_error *error)
{
    char host[256];
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || (size_t)(colon - text) >= sizeof host)
        return tl_fail(error, "\"%s\" is not an address; write HOST:PORT, such as 127.0.0.1:7777", text);
    if (strchr(text, ':') != colon)
        return tl_fail(error, "\"%s\" is not an IPv4 address, and IPv6 is not supported", text);
    const char *digits = colon + 1;
    unsigned long port = strtoul(digits, NULL, 10);
    if (!*digits || digits[strspn(digits, "0123456789")] || port > UINT16_MAX)
        return tl_fail(error, "the port of \"%s\" is not a number from 0 to 65535", text);

    snprintf(host, sizeof host, "%.*s", (int)(colon - text), text);
    ENetAddress found = {.port = (uint16_t)port};
    bool is_known = enet_address_set_host_ip(&found, strcmp(host, "localhost") == 0 ? "127.0.0.1" : host) == 0;
    if (!is_known && !look_up)
        return tl_fail(
            error,
            "the host of \"%s\" is not a numeric address; to look a name up, which blocks, set the option look_up",
            text);
    if (!is_known && !find_host(&found, host))
        return tl_fail(error, "cannot find the host of \"%s\"", text);
    *address = tl_address_from_enet(found);
    return true;
}

bool tl_address_parse(const char *text, tl_address *address, tl_error *error)
{
    return tl_address_read(text, true, address, error);
}

bool tl_address_is_loopback(tl_address address)
{
    return address.host[0] == 127;
}

tl_address_text tl_address_format(tl_address address)
{
    tl_address_text result;
    const uint8_t *host = address.host;
    snprintf(result.text, sizeof result.text, "%u.%u.%u.%u:%u", host[0], host[1], host[2], host[3], address.port);
    return result;
}
