#include "proto/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "proto/memory.h"

/* A program that embeds us may have chosen a locale whose decimal point is a comma, or several bytes. */

static double parse_with_local_point(const char *text, const char *point, bool *whole)
{
    char half[16], *end;
    int point_length = snprintf(half, sizeof half, "%.1f", 0.5) - 2;
    size_t size = strlen(text) + sizeof half;
    char *local = tl_allocate(size, 1);
    (void)snprintf(local, size, "%.*s%.*s%s", (int)(point - text), text, point_length, half + 1, point + 1);
    double value = strtod(local, &end);
    *whole = *end == '\0';
    free(local);
    return value;
}

static void restore_point(char *text)
{
    char *point = text + strspn(text, "-0123456789");
    const char *fraction = point + strcspn(point, "0123456789");
    if (*point == 'e' || *fraction == '\0')
        return;
    *point = '.';
    memmove(point + 1, fraction, strlen(fraction) + 1);
}

bool tl_number_parse(const char *text, double *value)
{
    if (text[strspn(text, "0123456789.+-eE")] != '\0')
        return false;
    char *end;
    double parsed = strtod(text, &end);
    bool whole = end != text && *end == '\0';
    const char *point = whole ? NULL : strchr(text, '.');
    if (point)
        parsed = parse_with_local_point(text, point, &whole);
    if (!whole || !isfinite(parsed))
        return false;
    *value = parsed;
    return true;
}

tl_number_text tl_number_format(double value)
{
    /* Many readers take "-0" for an integer, and lose its sign. */
    if (value == 0)
        return signbit(value) ? (tl_number_text){"-0.0"} : (tl_number_text){"0"};

    tl_number_text number;
    (void)snprintf(number.text, sizeof number.text, "%.17g", value);
    /* 17 digits always suffice. A run of zeros or nines is the sign that far fewer may. */
    if (strstr(number.text, "000") || strstr(number.text, "999")) {
        tl_number_text shorter;
        (void)snprintf(shorter.text, sizeof shorter.text, "%.15g", value);
        if (strtod(shorter.text, NULL) == value)
            number = shorter;
    }
    restore_point(number.text);
    return number;
}
