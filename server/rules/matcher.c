#include "matcher.h"

#include <string.h>

enum { MAX_DEPTH = 200 };

static const char *match(tl_matcher *matcher, const char *at, const char *item);

static void require(const tl_matcher *matcher, bool condition, const char *fault)
{
    if (!condition)
        luaL_error(matcher->lua, "malformed pattern: %s", fault);
}

/* What follows a %. The classes are ASCII's in every locale, and are listed as the ends of their ranges. */
static bool in_class(unsigned char byte, unsigned char name)
{
    static const char *const classes[26] = {
        ['a' - 'a'] = "azAZ",   ['c' - 'a'] = "\1\37\177\177", ['d' - 'a'] = "09",     ['g' - 'a'] = "!~",
        ['l' - 'a'] = "az",     ['p' - 'a'] = "!/:@[`{~",      ['s' - 'a'] = "\t\r  ", ['u' - 'a'] = "AZ",
        ['w' - 'a'] = "azAZ09", ['x' - 'a'] = "09afAF",
    };
    int lower = name | 0x20;
    const char *ranges = lower >= 'a' && lower <= 'z' ? classes[lower - 'a'] : NULL;
    if (!ranges)
        return byte == name;
    bool found = lower == 'c' && byte == 0;
    for (; *ranges; ranges += 2)
        found |= byte >= ranges[0] && byte <= ranges[1];
    return found == (name == lower);
}

/* `set` follows the [, and `end` is the ]. */
static bool in_set(unsigned char byte, const char *set, const char *end)
{
    bool negated = *set == '^';
    for (set += negated; set < end; set++) {
        unsigned char first = (unsigned char)*set;
        if (first == '%') {
            if (in_class(byte, (unsigned char)*++set))
                return !negated;
            continue;
        }
        set += set[1] == '-' && set + 2 < end ? 2 : 0;
        if (byte >= first && byte <= (unsigned char)*set)
            return !negated;
    }
    return negated;
}

/* The end of an item that stands for one byte. */
static const char *end_of_single(const tl_matcher *matcher, const char *item)
{
    const char *end = matcher->pattern_end, *next = item + 1;
    if (*item == '%') {
        require(matcher, next < end, "it ends with %");
        return next + 1;
    }
    if (*item != '[')
        return next;
    next += next < end && *next == '^';
    do { /* A ] that comes first is a member. */
        require(matcher, next < end, "a [ lacks its ]");
        next += *next == '%' && next + 1 < end ? 2 : 1;
    } while (next == end || *next != ']');
    tl_lua_charge(matcher->lua, (uint64_t)(next - item) / 8);
    return next + 1;
}

static bool single_matches(const tl_matcher *matcher, const char *at, const char *item, const char *item_end)
{
    tl_lua_charge(matcher->lua, 1 + (uint64_t)(item_end - item) / 8);
    if (at == matcher->text_end)
        return false;
    if (*item == '%')
        return in_class((unsigned char)*at, (unsigned char)item[1]);
    if (*item == '[')
        return in_set((unsigned char)*at, item + 1, item_end - 1);
    return *item == '.' || *item == *at;
}

/* A single with *, +, - or ?, and all that follows it. */
static const char *match_repeated(tl_matcher *matcher, const char *at, const char *item, const char *quantifier)
{
    const char *end = NULL;
    if (*quantifier == '-') {
        for (; !end; at++) {
            end = match(matcher, at, quantifier + 1);
            if (!end && !single_matches(matcher, at, item, quantifier))
                break;
        }
        return end;
    }
    ptrdiff_t count = 0;
    while ((*quantifier != '?' || count == 0) && single_matches(matcher, at + count, item, quantifier))
        count++;
    for (; !end && count >= (*quantifier == '+'); count--)
        end = match(matcher, at + count, quantifier + 1);
    return end;
}

static const char *open_capture(tl_matcher *matcher, const char *at, const char *rest)
{
    require(matcher, matcher->capture_count < TL_MAX_CAPTURES, "it has too many captures");
    bool is_position = *rest == ')';
    matcher->captures[matcher->capture_count++] = (tl_capture){at, is_position ? TL_CAPTURE_POSITION : TL_CAPTURE_OPEN};
    const char *end = match(matcher, at, rest + is_position);
    matcher->capture_count -= !end;
    return end;
}

static const char *close_capture(tl_matcher *matcher, const char *at, const char *rest)
{
    int open = matcher->capture_count - 1;
    while (open >= 0 && matcher->captures[open].length != TL_CAPTURE_OPEN)
        open--;
    require(matcher, open >= 0, "a ) lacks its (");
    matcher->captures[open].length = at - matcher->captures[open].start;
    const char *end = match(matcher, at, rest);
    if (!end)
        matcher->captures[open].length = TL_CAPTURE_OPEN;
    return end;
}

/* These three take the item after its first two characters, step over it, and return where the text goes on. */

static const char *match_balanced(const tl_matcher *matcher, const char *at, const char **item)
{
    require(matcher, matcher->pattern_end - *item >= 2, "%b lacks its two characters");
    char opener = *(*item)++, closer = *(*item)++;
    if (at == matcher->text_end || *at != opener)
        return NULL;
    for (size_t depth = 1; ++at < matcher->text_end;) {
        tl_lua_charge(matcher->lua, 1);
        if (*at != closer)
            depth += *at == opener;
        else if (--depth == 0)
            return at + 1;
    }
    return NULL;
}

static const char *match_frontier(const tl_matcher *matcher, const char *at, const char **item)
{
    require(matcher, **item == '[', "%f lacks its set");
    const char *set = *item + 1;
    *item = end_of_single(matcher, *item);
    unsigned char before = at == matcher->text ? 0 : (unsigned char)at[-1];
    return !in_set(before, set, *item - 1) && in_set((unsigned char)*at, set, *item - 1) ? at : NULL;
}

static const char *match_again(const tl_matcher *matcher, const char *at, const char **item)
{
    int index = (*item)[-1] - '1';
    require(matcher, index >= 0 && index < matcher->capture_count && matcher->captures[index].length != TL_CAPTURE_OPEN,
            "it refers to a capture that it has not made");
    tl_capture capture = matcher->captures[index];
    if (capture.length < 0 || matcher->text_end - at < capture.length)
        return NULL;
    tl_lua_charge(matcher->lua, (uint64_t)capture.length / TL_LUA_BYTES_PER_INSTRUCTION);
    return memcmp(at, capture.start, (size_t)capture.length) == 0 ? at + capture.length : NULL;
}

static bool is_special_escape(const char *item)
{
    return item[0] == '%' && (item[1] == 'b' || item[1] == 'f' || (item[1] >= '0' && item[1] <= '9'));
}

static const char *match_special_escape(const tl_matcher *matcher, const char *at, const char **item)
{
    char kind = (*item)[1];
    *item += 2;
    if (kind == 'b')
        return match_balanced(matcher, at, item);
    return kind == 'f' ? match_frontier(matcher, at, item) : match_again(matcher, at, item);
}

/* Lua's strings end with a zero, so looking one byte past the text or the pattern is safe. */
static const char *match_items(tl_matcher *matcher, const char *at, const char *item)
{
    while (at && item < matcher->pattern_end) {
        tl_lua_charge(matcher->lua, 1);
        if (*item == '(')
            return open_capture(matcher, at, item + 1);
        if (*item == ')')
            return close_capture(matcher, at, item + 1);
        if (*item == '$' && item + 1 == matcher->pattern_end)
            return at == matcher->text_end ? at : NULL;
        if (is_special_escape(item)) {
            at = match_special_escape(matcher, at, &item);
            continue;
        }
        const char *next = end_of_single(matcher, item);
        if (*next && strchr("*+-?", *next))
            return match_repeated(matcher, at, item, next);
        at = single_matches(matcher, at, item, next) ? at + 1 : NULL;
        item = next;
    }
    return at;
}

static const char *match(tl_matcher *matcher, const char *at, const char *item)
{
    require(matcher, ++matcher->depth <= MAX_DEPTH, "it is too complex");
    const char *end = match_items(matcher, at, item);
    matcher->depth--;
    return end;
}

const char *tl_match_at(tl_matcher *matcher, const char *at)
{
    tl_lua_charge(matcher->lua, 1);
    matcher->depth = matcher->capture_count = 0;
    return match(matcher, at, matcher->pattern);
}
