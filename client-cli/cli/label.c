#include "label.h"

#include <string.h>
#include <wchar.h>

#include "proto/text.h"

typedef struct glyph {
    const char *bytes;
    size_t length;
    int width;
} glyph;

static glyph next_glyph(const char **text)
{
    const char *start = *text;
    uint32_t character;
    bool harmless = tl_text_next(text, &character) && !tl_text_is_control(character);
    int width = harmless ? wcwidth((wchar_t)character) : -1;
    return width < 0 ? (glyph){"?", 1, 1} : (glyph){start, (size_t)(*text - start), width};
}

int tl_label_width(const char *text)
{
    int width = 0;
    while (*text)
        width += next_glyph(&text).width;
    return width;
}

int tl_label_print(FILE *out, const char *text, int room)
{
    if (room < 1)
        return 0;
    int ellipsis = tl_label_width(text) > room;
    int used = 0;
    while (*text) {
        glyph next = next_glyph(&text);
        if (used + next.width + ellipsis > room)
            break;
        fwrite(next.bytes, 1, next.length, out);
        used += next.width;
    }
    if (ellipsis)
        fputs("…", out);
    return used + ellipsis;
}

const char *tl_label_number(char *text, size_t size, double value, int decimals)
{
    snprintf(text, size, "%.*f", decimals, value);
    bool is_minus_zero = text[0] == '-' && !strpbrk(text, "123456789");
    return text + is_minus_zero;
}
