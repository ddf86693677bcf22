#include "node_pattern.h"

#include <fnmatch.h>
#include <string.h>

#include "proto/text.h"

typedef struct tl_wildcard {
    const char *text;
    bool picks, matched;
    tl_suggestion others;
} tl_wildcard;

bool tl_node_pattern_is_name(const char *text)
{
    return !strpbrk(text, "*?[\\|!");
}

tl_node_pattern tl_node_pattern_parse(const char *text)
{
    tl_node_pattern pattern = {.picks_by_default = true};
    if (!text)
        return pattern;
    pattern.count = 1;
    for (const char *bar = strchr(text, '|'); bar; bar = strchr(bar + 1, '|'))
        pattern.count++;
    pattern.wildcards = tl_pool_allocate(&pattern.pool, pattern.count, sizeof *pattern.wildcards);

    char *rest = tl_pool_keep(&pattern.pool, text);
    for (size_t i = 0; i < pattern.count; i++) {
        const char *part = strsep(&rest, "|");
        bool picks = part[0] != '!';
        pattern.wildcards[i] = (tl_wildcard){.text = part + !picks, .picks = picks, .others.word = part + !picks};
    }
    pattern.picks_by_default = !pattern.wildcards[0].picks;
    return pattern;
}

void tl_node_pattern_free(tl_node_pattern *pattern)
{
    tl_names_free(&pattern->seen);
    tl_pool_free(&pattern->pool);
}

/* A name such as "wall[2]" also matches itself. */
static bool matches(tl_wildcard *wildcard, const char *name, bool name_is_new)
{
    bool match = strcmp(wildcard->text, name) == 0 || fnmatch(wildcard->text, name, 0) == 0;
    wildcard->matched |= match;
    if (!wildcard->matched && name_is_new)
        tl_suggestion_offer(&wildcard->others, name);
    return match;
}

bool tl_node_pattern_picks(tl_node_pattern *pattern, const char *names, bool parent_is_picked)
{
    if (pattern->count == 0)
        return parent_is_picked;
    const tl_wildcard *last = NULL;
    char *rest = tl_pool_keep(&pattern->pool, names);
    for (char *name = strtok_r(rest, "\t", &rest); name; name = strtok_r(NULL, "\t", &rest)) {
        bool is_new = tl_names_put(&pattern->seen, name, 1) == 0;
        for (tl_wildcard *each = pattern->wildcards; each < pattern->wildcards + pattern->count; each++)
            if (matches(each, name, is_new) && (!last || each > last))
                last = each;
    }
    return last ? last->picks : parent_is_picked;
}

bool tl_node_pattern_check(const tl_node_pattern *pattern, tl_error *error)
{
    for (size_t i = 0; i < pattern->count; i++) {
        if (pattern->wildcards[i].matched)
            continue;
        tl_suggestion listed = pattern->wildcards[i].others;
        const char *closest = listed.closest;
        listed.closest = NULL;
        return tl_fail(error, "no node matches \"%.100s\"%s%s%s%s", listed.word, tl_suggestion_hint(&listed, "it has"),
                       closest ? "; did you mean \"" : "", closest ? closest : "", closest ? "\"?" : "");
    }
    return true;
}
