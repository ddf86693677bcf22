/* A line of the shell as words. Quotes, backslashes and comments are as in sh, and nothing is expanded. Unlike
 * libedit's tokenizer, it can tell of a line that is still being typed. */
#ifndef TL_WORDS_H
#define TL_WORDS_H

#include <stdbool.h>

#include "proto/writer.h"

typedef struct tl_words {
    char **items; /* items[-1] can stand for a program's name. */
    int count;
    bool in_word;    /* The line ends within its last word. */
    char open_quote; /* The one that it has not closed, or 0. */
    tl_pool pool;
} tl_words;

tl_words tl_words_split(const char *line, size_t length);
void tl_words_free(tl_words *words);

/* Writes text so that it reads back as part of a word, inside `quote` unless that is 0. */
void tl_write_escaped(tl_writer *out, const char *text, size_t length, char quote);

#endif
