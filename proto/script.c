#include "proto/script.h"

#include <stdlib.h>
#include <string.h>

#include "proto/file.h"
#include "proto/text.h"

/* Lua takes them all alike, but a save is restored only with the very text that it was made with. */
static void unify_line_ends(char *text)
{
    char *out = text;
    for (const char *in = tl_text_after_mark(text); *in; in++)
        if (in[0] != '\r' || in[1] != '\n')
            *out++ = (char)(*in == '\r' ? '\n' : *in);
    *out = '\0';
}

/* In another encoding, a name with an accent would silently differ from the scene's. */
static bool check_encoding(const char *text, tl_error *error)
{
    uint32_t character;
    for (size_t line = 1; *text; line += character == '\n')
        if (!tl_text_next(&text, &character))
            return tl_fail(error, "line %zu is not UTF-8; save it as UTF-8 text", line);
    return true;
}

static bool clean(char *text, size_t size, tl_error *error)
{
    if (strlen(text) < size)
        return tl_fail(error, "holds a null byte, as UTF-16 does; save it as UTF-8 text");
    unify_line_ends(text);
    return check_encoding(text, error);
}

char *tl_script_read(const char *path, tl_error *error)
{
    size_t size;
    char *text = tl_file_read(path, TL_MAX_SCRIPT_BYTES, &size, error);
    if (!text || clean(text, size, error))
        return text;
    free(text);
    return NULL;
}

const char *tl_script_code(const char *text)
{
    text = tl_text_after_mark(text);
    return strncmp(text, "#!", 2) == 0 ? text + strcspn(text, "\r\n") : text;
}

const char *tl_script_advice(const char *message)
{
    static const char quoted_byte[] = "near '<\\";
    const char *near = strstr(message, quoted_byte);
    if (near && strtol(near + strlen(quoted_byte), NULL, 10) >= 0x80)
        return "; outside strings and comments, retype accents, curly quotes and no-break spaces in ASCII";
    return strstr(message, "C stack overflow") ? "; blocks and expressions nest at most about 200 deep" : "";
}
