#include "proto/text.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum { LONGEST_COMPARED = 64 };

bool tl_text_next(const char **text, uint32_t *character)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    *character = bytes[0] < 0x80 ? bytes[0] : TL_REPLACEMENT_CHARACTER;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return bytes[0] < 0x80;

    unsigned trailing = 1U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t value = bytes[0] & (0x3fU >> trailing);
    for (unsigned i = 1; i <= trailing; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return false;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < least[trailing] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return false;
    *text += trailing;
    *character = value;
    return true;
}

const char *tl_text_after_mark(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

bool tl_text_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character <= 0x9f) ||
           (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

static bool next_is_printable(const char **text)
{
    uint32_t character;
    return tl_text_next(text, &character) && !tl_text_is_control(character);
}

bool tl_text_is_printable(const char *text)
{
    while (*text)
        if (!next_is_printable(&text))
            return false;
    return true;
}

void tl_text_make_printable(char *text)
{
    while (*text) {
        const char *next = text;
        if (!next_is_printable(&next))
            memset(text, '?', (size_t)(next - text));
        text += next - text;
    }
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static int folded(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool tl_text_starts_with_word(const char *text, const char *word)
{
    while (*word && folded(*text) == folded(*word))
        text++, word++;
    return *word == '\0';
}

bool tl_text_is_word(const char *text, const char *word)
{
    return tl_text_starts_with_word(text, word) && text[strlen(word)] == '\0';
}

/* How many insertions, deletions, replacements and swaps of neighbors turn one word into the other, case aside. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                size_t replaced = cost[i - 1][j - 1] + (size_t)(folded(a[i - 1]) != folded(b[j - 1]));
                best = smaller(replaced, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

static void add_to_list(tl_suggestion *suggestion, const char *candidate)
{
    size_t used = strlen(suggestion->list);
    suggestion->cut_short |= used + strlen(", ") + strlen(candidate) >= sizeof suggestion->list;
    if (!suggestion->cut_short)
        (void)snprintf(suggestion->list + used, sizeof suggestion->list - used, "%s%s", used ? ", " : "", candidate);
}

void tl_suggestion_offer(tl_suggestion *suggestion, const char *candidate)
{
    add_to_list(suggestion, candidate);
    size_t word_length = 0;
    while (word_length <= LONGEST_COMPARED && suggestion->word[word_length])
        word_length++;
    size_t length = strlen(candidate);
    size_t slips = (word_length + 1) / 3;
    if (word_length > LONGEST_COMPARED || length > LONGEST_COMPARED || word_length > length + slips)
        return;
    size_t distance = edit_distance(suggestion->word, word_length, candidate, length);
    bool is_slip = distance <= slips || (word_length >= 3 && strstr(candidate, suggestion->word));
    if (is_slip && (!suggestion->closest || distance < suggestion->distance)) {
        suggestion->closest = candidate;
        suggestion->distance = distance;
    }
}

const char *tl_suggestion_hint(tl_suggestion *suggestion, const char *lead)
{
    if (suggestion->closest)
        (void)snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean \"%s\"?", suggestion->closest);
    else if (suggestion->list[0])
        (void)snprintf(suggestion->hint, sizeof suggestion->hint, " (%s %s%s)", lead, suggestion->list,
                       suggestion->cut_short ? ", ..." : "");
    return suggestion->hint;
}

uint64_t tl_hash_text(const char *text, uint64_t seed)
{
    return text ? XXH3_64bits_withSeed(text, strlen(text), seed) : seed;
}
