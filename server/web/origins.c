/* Which sites' pages may use the server. Without this, any page that its owner visits could drive one on loopback. */
#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

#include "internal.h"

static const char *after_scheme(const char *origin)
{
    const char *mark = strstr(origin, "://");
    return mark && mark > origin ? mark + strlen("://") : NULL;
}

/* As a browser sends it: with no slash at the end, and no port that the scheme implies. */
static size_t canonical_length(const char *origin)
{
    size_t length = strlen(origin);
    length -= length > 0 && origin[length - 1] == '/';
    const char *port = strncasecmp(origin, "https:", 6) == 0 ? ":443" : ":80";
    size_t digits = strlen(port);
    return length > digits && memcmp(origin + length - digits, port, digits) == 0 ? length - digits : length;
}

static bool is_origin(const char *text)
{
    const char *host = after_scheme(text);
    size_t length = host ? strcspn(host, "/*?#@, ") : 0;
    return length > 0 && (host[length] == '\0' || strcmp(host + length, "/") == 0);
}

bool tl_web_allow_origin(tl_web_settings *settings, const char *origin, tl_error *error)
{
    if (strcmp(origin, "*") != 0 && !is_origin(origin))
        return tl_fail(error, "\"%s\" is not an origin, such as https://game.example.com", origin);
    if (settings->origin_count == TL_MAX_ORIGINS)
        return tl_fail(error, "a server allows at most %d origins", TL_MAX_ORIGINS);
    settings->origins[settings->origin_count++] = origin;
    return true;
}

bool tl_origin_is_listed(const tl_web_settings *settings, const char *origin)
{
    for (size_t i = 0; i < settings->origin_count; i++) {
        const char *listed = settings->origins[i];
        size_t length = canonical_length(listed);
        if (strcmp(listed, "*") == 0 || (strlen(origin) == length && strncasecmp(origin, listed, length) == 0))
            return true;
    }
    return false;
}

/* Behind a proxy, the scheme is not known. */
bool tl_origin_is_own(const char *origin, const char *host)
{
    return after_scheme(origin) && strcasecmp(after_scheme(origin), host) == 0;
}

bool tl_host_is_fixed(const char *host)
{
    char name[INET_ADDRSTRLEN + 1];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(host, ":"), host);
    struct in_addr address;
    return host[0] == '[' || strcasecmp(name, "localhost") == 0 || inet_pton(AF_INET, name, &address) == 1;
}
