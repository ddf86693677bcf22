#include "proto/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A program that embeds us may have chosen a locale with a decimal comma. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

bool tl_number_parse(const char *text, double *value)
{
    if (text[strspn(text, "0123456789.+-eE")] != '\0')
        return false;
    locale_t previous = enter_c_locale();
    char *end;
    double parsed = strtod(text, &end);
    leave_c_locale(previous);
    if (end == text || *end != '\0' || !isfinite(parsed))
        return false;
    *value = parsed;
    return true;
}

tl_number_text tl_number_format(double value)
{
    /* Many readers take "-0" for an integer, and lose its sign. */
    if (value == 0)
        return signbit(value) ? (tl_number_text){"-0.0"} : (tl_number_text){"0"};

    locale_t previous = enter_c_locale();
    tl_number_text number;
    (void)snprintf(number.text, sizeof number.text, "%.17g", value);
    /* 17 digits always suffice. A run of zeros or nines is the sign that far fewer may. */
    if (strstr(number.text, "000") || strstr(number.text, "999")) {
        tl_number_text shorter;
        (void)snprintf(shorter.text, sizeof shorter.text, "%.15g", value);
        if (strtod(shorter.text, NULL) == value)
            number = shorter;
    }
    leave_c_locale(previous);
    return number;
}
