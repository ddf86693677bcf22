#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "proto/number.h"

enum { SECONDS_IN_A_YEAR = 365 * 24 * 3600 };

bool tl_cli_flag(char *const *words, void *target, tl_error *error)
{
    (void)words;
    (void)error;
    *(bool *)target = true;
    return true;
}

bool tl_cli_text(char *const *words, void *target, tl_error *error)
{
    (void)error;
    *(const char **)target = words[0];
    return true;
}

bool tl_cli_number(char *const *words, void *target, tl_error *error)
{
    return tl_number_parse(words[0], target) || tl_fail(error, "\"%s\" is not a finite number", words[0]);
}

bool tl_cli_xyz(char *const *words, void *target, tl_error *error)
{
    tl_cli_vector *vector = target;
    for (int i = 0; i < 3; i++)
        if (!tl_cli_number(words + i, &vector->values[i], error))
            return false;
    vector->given = true;
    return true;
}

static bool read_whole(const char *word, double least, uint64_t *target, tl_error *error)
{
    double value;
    if (!tl_number_parse(word, &value) || value != floor(value) || value < least)
        return tl_fail(error, "\"%s\" is not a whole number of %.0f or more", word, least);
    if (value > TL_MAX_WHOLE)
        return tl_fail(error, "\"%s\" is too large", word);
    *target = (uint64_t)value;
    return true;
}

bool tl_cli_whole(char *const *words, void *target, tl_error *error)
{
    return read_whole(words[0], 0, target, error);
}

bool tl_cli_count(char *const *words, void *target, tl_error *error)
{
    return read_whole(words[0], 1, target, error);
}

bool tl_cli_count_up_to(const char *word, uint64_t most, uint64_t *count, tl_error *error)
{
    return (read_whole(word, 1, count, error) && *count <= most) ||
           tl_fail(error, "\"%s\" is not a whole number from 1 to %" PRIu64, word, most);
}

bool tl_cli_time(char *const *words, void *target, tl_error *error)
{
    static const struct {
        const char *name;
        double milliseconds;
    } units[] = {{"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}};

    char digits[64];
    size_t length = strcspn(words[0], "msh");
    (void)snprintf(digits, sizeof digits, "%.*s", (int)length, words[0]);
    double amount;
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (length >= sizeof digits || strcmp(words[0] + length, units[i].name) != 0 ||
            !tl_number_parse(digits, &amount))
            continue;
        double seconds = amount * units[i].milliseconds / 1e3;
        if (seconds <= 0 || seconds > SECONDS_IN_A_YEAR)
            return tl_fail(error, "\"%s\" is out of range; a time is above 0, and at most a year", words[0]);
        *(double *)target = seconds;
        return true;
    }
    return tl_fail(error, "\"%s\" is not a time; write it like 500ms, 2s, 5m or 1h", words[0]);
}

bool tl_cli_endpoint(char *const *words, void *target, tl_error *error)
{
    tl_cli_address *address = target;
    const char *colon = strrchr(words[0], ':');
    size_t length = colon ? (size_t)(colon - words[0]) : 0;
    if (length == 0 || length >= sizeof address->host)
        return tl_fail(error, "\"%s\" is not HOST:PORT; write it like 127.0.0.1:7777", words[0]);
    if (memchr(words[0], ':', length))
        return tl_fail(error, "\"%s\" looks like IPv6; give an IPv4 address or a host name, and a port", words[0]);
    uint64_t port = 0;
    if (!read_whole(colon + 1, 0, &port, error) || port > UINT16_MAX)
        return tl_fail(error, "the port in \"%s\" is not a number from 0 to 65535", words[0]);
    (void)snprintf(address->host, sizeof address->host, "%.*s", (int)length, words[0]);
    address->port = (uint16_t)port;
    return true;
}
