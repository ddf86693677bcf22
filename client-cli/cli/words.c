#include "words.h"

#include <string.h>

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

static bool escapes(char quote, char next)
{
    return quote == '"' ? next == '"' || next == '\\' : !quote;
}

tl_words tl_words_split(const char *line, size_t length)
{
    tl_words words = {0};
    words.items = (char **)tl_pool_allocate(&words.pool, length / 2 + 3, sizeof(char *)) + 1;
    char *out = words.items[-1] = tl_pool_allocate(&words.pool, length + 2, 1);
    for (const char *end = line + length; line < end && (words.in_word || *line != '#'); line++) {
        if (!words.open_quote && is_space(*line)) {
            words.in_word = false;
            continue;
        }
        if (!words.in_word)
            words.items[words.count++] = ++out;
        words.in_word = true;
        if (*line == '\\' && line + 1 < end && escapes(words.open_quote, line[1]))
            *out++ = *++line;
        else if (*line == words.open_quote)
            words.open_quote = '\0';
        else if (!words.open_quote && (*line == '"' || *line == '\''))
            words.open_quote = *line;
        else
            *out++ = *line;
    }
    return words;
}

void tl_words_free(tl_words *words)
{
    tl_pool_free(&words->pool);
}

void tl_write_escaped(tl_writer *out, const char *text, size_t length, char quote)
{
    for (const char *end = text + length; text < end; text++) {
        if (quote == '\'' && *text == '\'') {
            tl_write_text(out, "'\\''");
            continue;
        }
        if (strchr(" \"'\\#", *text) && escapes(quote, *text))
            tl_write_text(out, "\\");
        tl_write_bytes(out, text, 1);
    }
}
