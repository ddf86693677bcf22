#include "proto/writer.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void tl_write_bytes(tl_writer *out, const char *bytes, size_t count)
{
    if (out->file) {
        (void)(count == 1 ? putc(*bytes, out->file) : (int)fwrite(bytes, 1, count, out->file));
        return;
    }
    out->text = tl_reserve(out->text, &out->capacity, out->length + count + 1, 1);
    memcpy(out->text + out->length, bytes, count);
    out->length += count;
    out->text[out->length] = '\0';
}

void tl_write_text(tl_writer *out, const char *text)
{
    tl_write_bytes(out, text, strlen(text));
}

void tl_write_short(tl_writer *out, const char *format, ...)
{
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tl_write_text(out, text);
}

char *tl_writer_finish(tl_writer *out, tl_pool *pool)
{
    char *kept = tl_pool_copy_text(pool, out->text ? out->text : "", out->length);
    free(out->text);
    *out = (tl_writer){0};
    return kept;
}
