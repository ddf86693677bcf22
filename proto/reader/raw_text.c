/* The jobs that look at the text as it was saved, which libyaml does not show. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "node.h"

enum { PAIR_LENGTH = sizeof "\\ud83d\\ude00" - 1, LONG_ESCAPE_LENGTH = sizeof "\\U0001f600" - 1 };

/* How many lines libyaml may read past something stray before it stumbles. */
enum { STRAY_REACH = 2 };

/* The text as code units, which are all we need to find ASCII in UTF-8 or UTF-16. */
typedef struct units {
    const unsigned char *bytes;
    size_t count;
    size_t width;    /* Bytes in each. */
    size_t low_byte; /* Which of them holds an ASCII character. */
} units;

static units units_of(const unsigned char *text, size_t size)
{
    bool little = size >= 2 && text[0] == 0xff && text[1] == 0xfe;
    bool big = size >= 2 && text[0] == 0xfe && text[1] == 0xff;
    size_t width = little || big ? 2 : 1;
    return (units){text, size / width, width, big};
}

/* 0 past the end. */
static unsigned unit_at(const units *text, size_t index)
{
    if (index >= text->count)
        return 0;
    const unsigned char *unit = text->bytes + index * text->width;
    return unit[text->low_byte] | (text->width == 2 ? (unsigned)unit[1 - text->low_byte] << 8 : 0);
}

/* 0 for what is not ASCII. */
static char ascii_at(const units *text, size_t index)
{
    unsigned unit = unit_at(text, index);
    return (char)(unit < 0x80 ? unit : 0);
}

static bool ends_line(const units *text, size_t index)
{
    return ascii_at(text, index) == '\n' || (ascii_at(text, index) == '\r' && ascii_at(text, index + 1) != '\n');
}

size_t tl_line_at(const unsigned char *text, size_t size, size_t offset)
{
    units all = units_of(text, size);
    size_t line = 1;
    for (size_t i = 0; i < offset / all.width; i++)
        line += ends_line(&all, i);
    return line;
}

static const char *stray_at(const units *text, size_t index)
{
    char letter = ascii_at(text, index);
    char next = ascii_at(text, index + 1);
    bool starts_word = index == 0 || ascii_at(text, index - 1) <= ' ';
    if (starts_word && letter == '`' && next == '`')
        return "a Markdown fence (```); remove it";
    if (starts_word && letter == '/' && (next == '/' || next == '*'))
        return "a comment with a slash; start it with # instead";
    if (text->width == 2 ? unit_at(text, index) == 0xa0
                         : unit_at(text, index) == 0xc2 && unit_at(text, index + 1) == 0xa0)
        return "a no-break space; retype it as an ordinary one";
    return NULL;
}

const char *tl_find_stray(const unsigned char *text, size_t size, size_t *line)
{
    units all = units_of(text, size);
    for (size_t i = 0, at = 1; i < all.count && at <= *line; at += ends_line(&all, i++)) {
        const char *stray = at + STRAY_REACH >= *line ? stray_at(&all, i) : NULL;
        if (stray) {
            *line = at;
            return stray;
        }
    }
    return NULL;
}

static bool looks_like_json(const units *text)
{
    size_t i = 0;
    while (i < text->count && ascii_at(text, i) <= ' ')
        i++;
    return i < text->count && strchr("{[\"", ascii_at(text, i));
}

/* The value of the \uXXXX at the index, or 0. */
static unsigned long escape_at(const units *text, size_t index)
{
    if (ascii_at(text, index) != '\\' || ascii_at(text, index + 1) != 'u')
        return 0;
    char digits[5] = {0};
    for (size_t i = 0; i < 4; i++)
        digits[i] = ascii_at(text, index + 2 + i);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtoul(digits, NULL, 16) : 0;
}

/* The character that the surrogate pair at the index stands for, or 0. */
static unsigned long pair_at(const units *text, size_t index)
{
    unsigned long high = escape_at(text, index) - 0xd800;
    unsigned long low = high < 0x400 ? escape_at(text, index + PAIR_LENGTH / 2) - 0xdc00 : 0x400;
    return low < 0x400 ? 0x10000 + (high << 10 | low) : 0;
}

static void write_long_escape(const units *text, unsigned char *out, unsigned long character)
{
    char escape[LONG_ESCAPE_LENGTH + 1];
    (void)snprintf(escape, sizeof escape, "\\U%08x", (unsigned)character);
    memset(out, 0, LONG_ESCAPE_LENGTH * text->width);
    for (size_t i = 0; i < LONG_ESCAPE_LENGTH; i++)
        out[i * text->width + text->low_byte] = (unsigned char)escape[i];
}

/* If the UTF-8 at the index is a line break to YAML but not to JSON, gives its length and the letter of its escape. */
static size_t line_break_at(const units *text, size_t index, char *letter)
{
    static const char *const breaks[][2] = {{"\xc2\x85", "N"}, {"\u2028", "L"}, {"\u2029", "P"}};
    for (size_t i = 0; text->width == 1 && text->bytes[index] >= 0x80 && i < sizeof breaks / sizeof *breaks; i++) {
        size_t length = strlen(breaks[i][0]);
        *letter = *breaks[i][1];
        if (length <= text->count - index && memcmp(text->bytes + index, breaks[i][0], length) == 0)
            return length;
    }
    return 0;
}

/* Moves both indices on, if there is something to write another way. That is never longer. */
static bool respell(const units *all, unsigned char *text, size_t *read, size_t *written)
{
    unsigned long character = pair_at(all, *read);
    if (character) {
        write_long_escape(all, text + *written * all->width, character);
        *read += PAIR_LENGTH;
        *written += LONG_ESCAPE_LENGTH;
        return true;
    }
    char letter;
    size_t length = line_break_at(all, *read, &letter);
    if (length == 0)
        return false;
    text[(*written)++] = '\\';
    text[(*written)++] = (unsigned char)letter;
    *read += length;
    return true;
}

size_t tl_respell_json(unsigned char *text, size_t size)
{
    units all = units_of(text, size);
    bool may_need_it = memchr(text, '\\', size) || memchr(text, 0xc2, size) || memchr(text, 0xe2, size);
    if (!may_need_it || !looks_like_json(&all))
        return size;

    size_t written = 0;
    bool quoted = false;
    bool escaped = false;
    for (size_t read = 0; read < all.count;) {
        if (quoted && !escaped && respell(&all, text, &read, &written))
            continue;
        char letter = ascii_at(&all, read);
        quoted ^= letter == '"' && !escaped;
        escaped = quoted && !escaped && letter == '\\';
        memmove(text + written++ * all.width, text + read++ * all.width, all.width);
    }
    return size - (all.count - written) * all.width;
}
