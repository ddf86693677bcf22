/* Users' text: telling what is safe to show, and guessing what a misspelt word meant. */
#ifndef TL_PROTO_TEXT_H
#define TL_PROTO_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TL_REPLACEMENT_CHARACTER = 0xfffd };

/* Decodes the character at `*text` and steps over it. A byte that starts no valid UTF-8 is stepped over alone, and
 * gives false and the replacement character. */
bool tl_text_next(const char **text, uint32_t *character);

/* Steps over the byte order mark that some editors put before UTF-8. */
const char *tl_text_after_mark(const char *text);

/* Whether a terminal would act on the character: the C0 and C1 controls, line separators and direction overrides. */
bool tl_text_is_control(uint32_t character);

/* Whether the text is valid UTF-8 without controls. */
bool tl_text_is_printable(const char *text);

/* Overwrites controls and invalid bytes with question marks. */
void tl_text_make_printable(char *text);

/* Each compares without regard to the case of ASCII letters, in any locale. */
bool tl_text_is_word(const char *text, const char *word);
bool tl_text_starts_with_word(const char *text, const char *word);

/* NULL leaves the seed as it is. */
uint64_t tl_hash_text(const char *text, uint64_t seed);

/* Collects the words that would have been right. Set `word` to the wrong one, and zero the rest. */
typedef struct tl_suggestion {
    const char *word;
    const char *closest; /* NULL while no candidate is close enough to be a slip. */
    size_t distance;
    bool cut_short;
    char list[240];
    char hint[300];
} tl_suggestion;

/* The candidate must outlive the suggestion. */
void tl_suggestion_offer(tl_suggestion *suggestion, const char *candidate);

/* The end of a message: `; did you mean "mass"?`, or else the candidates after `lead`, as in ` (it has left, right)`.
 * Empty if there were no candidates. */
const char *tl_suggestion_hint(tl_suggestion *suggestion, const char *lead);

#endif
