#include "invent.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "proto/writer.h"
#include "testing.h"

enum { THEMES = 4 };

static unsigned below(inventor *maker, unsigned count)
{
    return (unsigned)(random_bits(&maker->seed) % count);
}

static bool runs_wild(inventor *maker)
{
    return random_between(&maker->seed, 0, 1) < maker->wildness;
}

/* One of the two ends, or any order of magnitude between them. */
static double extreme_size(inventor *maker, double least, double most)
{
    unsigned kind = below(maker, 4);
    if (kind < 2)
        return kind ? most : least;
    /* Where a range reaches far below 1, the sizes above that are the more eventful. */
    double lowest = kind == 2 ? least : fmax(least, 1e-3);
    return fmax(least, fmin(pow(10, random_between(&maker->seed, log10(lowest), log10(most))), most));
}

static double draw(inventor *maker, const quantity *range)
{
    if (!runs_wild(maker)) {
        double usual = random_between(&maker->seed, range->low, range->high);
        usual *= range->traits & SCALED ? maker->scale : 1;
        return copysign(fmax(range->least, fmin(fabs(usual), range->most)), usual);
    }
    if (range->traits & MAY_BE_ZERO && below(maker, 6) == 0)
        return 0;
    double size = extreme_size(maker, range->least, range->most);
    return range->traits & SIGNED && below(maker, 2) ? -size : size;
}

/* Along an axis it has exactly that size, and otherwise no more. */
static void add_vector(inventor *maker, double size, double vector[3])
{
    unsigned axis = below(maker, 6);
    for (unsigned i = 0; i < 3; i++) {
        double share =
            axis < 3 ? (i == axis) * (below(maker, 2) ? 1.0 : -1) : random_between(&maker->seed, -0.57, 0.57);
        vector[i] += size * share;
    }
}

static void write_vector(tl_writer *out, const double vector[3])
{
    tl_write_short(out, "[%.15g, %.15g, %.15g]", vector[0], vector[1], vector[2]);
}

static void write_place(inventor *maker, tl_writer *out)
{
    double place[3] = {maker->site[0], maker->site[1], maker->site[2]};
    if (!runs_wild(maker))
        add_vector(maker, random_between(&maker->seed, 0, 3) * maker->scale, place);
    else if (below(maker, 2))
        add_vector(maker, extreme_size(maker, 1e-30, below(maker, 4) ? 1e6 : 1e9), place);
    for (int i = 0; i < 3; i++)
        place[i] = fmax(-1e9, fmin(place[i], 1e9));
    write_vector(out, place);
}

static const quantity *find_quantity(const char *name)
{
    const quantity *found = quantities;
    while (found->name && strcmp(found->name, name) != 0)
        found++;
    return found->name ? found : NULL;
}

static size_t find_rule(const char *name)
{
    for (size_t i = 0; rules[i].name; i++)
        if (strcmp(rules[i].name, name) == 0)
            return i;
    print_error("the grammar lacks <%s>\n", name);
    abort();
}

static const char *choose(inventor *maker, const rule *from)
{
    const char *text = from->extreme && runs_wild(maker) ? from->extreme : from->usual;
    unsigned count = 1;
    for (const char *at = text; *at; at++)
        count += *at == '|';
    bool alike = *text == '=';
    text += alike;
    for (unsigned skip = alike ? maker->theme : below(maker, count); skip > 0; skip--)
        text = strchr(text, '|') + 1;
    return text;
}

static void write_symbol(inventor *maker, const char *name, unsigned number, tl_writer *out);

/* `symbol` is what follows a "<". */
static void write_repeats(inventor *maker, const char *symbol, unsigned number, tl_writer *out)
{
    char name[32] = "";
    size_t length = strcspn(symbol, "?*+>");
    memcpy(name, symbol, length);
    char mark = symbol[length];
    if (mark == '>' || (mark == '?' && below(maker, 3) == 0)) {
        write_symbol(maker, name, number, out);
    } else if (mark != '?') {
        unsigned least = mark == '+', most = (unsigned)(symbol[length + 1] - '0');
        unsigned count = maker->repeats[find_rule(name)] = least + below(maker, most + 1 - least);
        for (unsigned i = 0; i < count; i++)
            write_symbol(maker, name, i, out);
    }
}

static void write_choice(inventor *maker, const char *text, unsigned number, tl_writer *out)
{
    for (; *text && *text != '|'; text++) {
        if (*text == '<') {
            write_repeats(maker, text + 1, number, out);
            text = strchr(text, '>');
        } else if (*text == '#') {
            tl_write_short(out, "%u", number);
        } else {
            tl_write_bytes(out, text, 1);
        }
    }
}

static void write_symbol(inventor *maker, const char *name, unsigned number, tl_writer *out)
{
    const quantity *range = find_quantity(name + (name[0] == '@'));
    if (name[0] == '@') {
        double vector[3] = {0};
        add_vector(maker, draw(maker, range), vector);
        write_vector(out, vector);
    } else if (range) {
        tl_write_short(out, "%.6g", draw(maker, range));
    } else if (name[0] == '$') {
        tl_write_short(out, "%u", below(maker, maker->repeats[find_rule(name + 1)]));
    } else if (strcmp(name, "site") == 0) {
        write_vector(out, maker->site);
    } else if (strcmp(name, "place") == 0) {
        write_place(maker, out);
    } else {
        write_choice(maker, choose(maker, &rules[find_rule(name)]), number, out);
    }
}

inventor inventor_for(uint64_t seed)
{
    static const double wildnesses[] = {0.03, 0.1, 0.25, 0.6};
    inventor maker = {.seed = seed, .scale = 1};
    maker.wildness = wildnesses[below(&maker, 4)];
    maker.theme = below(&maker, THEMES);
    if (below(&maker, 4) == 0)
        maker.scale = extreme_size(&maker, 1e-3, 3e5);
    if (below(&maker, 5) == 0)
        add_vector(&maker, extreme_size(&maker, 1e3, 1e9), maker.site);
    return maker;
}

char *invent(inventor *maker, const char *name, tl_pool *pool)
{
    tl_writer out = {0};
    write_symbol(maker, name, 0, &out);
    return tl_writer_finish(&out, pool);
}
