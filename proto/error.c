#include "proto/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "proto/text.h"

bool tl_fail(tl_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    tl_text_make_printable(error->message);
    error->path[0] = '\0';
    error->fault = TL_FAULT_INVALID;
    return false;
}

bool tl_fail_with_errno(tl_error *error)
{
    return tl_fail(error, "%s", strerror(errno));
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
    size_t length = strlen(joined) < sizeof error->path ? strlen(joined) : sizeof error->path - 1;
    memcpy(error->path, joined, length);
    error->path[length] = '\0';
    tl_text_make_printable(error->path);
    return false;
}

bool tl_fail_at(tl_error *error, const char *key, const char *format, ...)
{
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tl_fail(error, "%s", message);
    return tl_fail_within(error, "%s", key);
}

tl_error_text tl_error_format(const tl_error *error)
{
    tl_error_text whole;
    (void)snprintf(whole.text, sizeof whole.text, "%s%s%s", error->path, error->path[0] ? ": " : "", error->message);
    return whole;
}
