#include "proto/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool tl_fail(tl_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->path[0] = '\0';
    return false;
}

bool tl_fail_within(tl_error *error, const char *format, ...)
{
    char outer[sizeof error->path];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(outer, sizeof outer, format, arguments);
    va_end(arguments);

    char joined[2 * sizeof error->path];
    bool needs_dot = error->path[0] != '\0' && error->path[0] != '[';
    (void)snprintf(joined, sizeof joined, "%s%s%s", outer, needs_dot ? "." : "", error->path);
    memcpy(error->path, joined, sizeof error->path - 1);
    error->path[sizeof error->path - 1] = '\0';
    return false;
}
