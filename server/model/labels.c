/* Collision layers and visibility groups by name. Of each kind, bit 0 is "default", and the scene's own follow. */
#include <string.h>

#include "check.h"
#include "model/model.h"
#include "plan.h"
#include "proto/text.h"

enum { MAX_LABELS = 32 };

typedef struct labels {
    const char *kind, *key;
    char *const *names;
    size_t count;
} labels;

static labels layers_of(const Tl__Scene *scene)
{
    return (labels){"layer", "layers", TL_LIST(scene, layers)};
}

static labels groups_of(const Tl__Scene *scene)
{
    return (labels){"group", "groups", TL_LIST(scene, groups)};
}

static const char *name_at(labels known, size_t bit)
{
    return bit == 0 ? "default" : known.names[bit - 1];
}

/* Past the last if there is none of that name. */
static uint32_t bit_of(labels known, const char *name)
{
    uint32_t bit = 0;
    while (bit <= known.count && strcmp(name_at(known, bit), name) != 0)
        bit++;
    return bit;
}

static bool check_name_at(labels known, size_t bit, tl_error *error)
{
    const char *name = name_at(known, bit);
    if (!name[0] || !tl_check_name(name, error))
        return tl_fail(error, "a %s's name is 1 to %d bytes of printable text", known.kind, TL_MAX_NAME_BYTES);
    return bit_of(known, name) == bit || tl_fail(error, "there is already a %s \"%s\"", known.kind, name);
}

static bool check_names(labels known, tl_error *error)
{
    if (known.count >= MAX_LABELS)
        return tl_fail_at(error, known.key, "there are %zu; the most is %d", known.count, MAX_LABELS - 1);
    for (size_t i = 0; i < known.count; i++)
        if (!check_name_at(known, i + 1, error))
            return tl_fail_within(error, "%s[%zu]", known.key, i);
    return true;
}

bool tl_check_label_names(const Tl__Scene *scene, tl_error *error)
{
    return check_names(layers_of(scene), error) && check_names(groups_of(scene), error);
}

static bool find_label(labels known, const char *name, uint32_t *bit, tl_error *error)
{
    *bit = bit_of(known, name);
    if (*bit <= known.count)
        return true;
    tl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i <= known.count; i++)
        tl_suggestion_offer(&suggestion, name_at(known, i));
    return tl_fail(error, "the scene's \"%s\" lack \"%.255s\"%s", known.key, name,
                   tl_suggestion_hint(&suggestion, "it has"));
}

static bool add_label(labels known, const char *name, uint32_t *bits, tl_error *error)
{
    uint32_t bit;
    if (!find_label(known, name, &bit, error))
        return false;
    if (*bits >> bit & 1)
        return tl_fail(error, "\"%s\" is repeated", name);
    *bits |= 1U << bit;
    return true;
}

static bool read_labels(labels known, const char *key, char *const *names, size_t count, uint32_t *bits,
                        tl_error *error)
{
    *bits = 0;
    for (size_t i = 0; i < count; i++)
        if (!add_label(known, names[i], bits, error))
            return tl_fail_within(error, "%s[%zu]", key, i);
    return true;
}

bool tl_plan_layers(const Tl__Scene *scene, const char *key, const Tl__Names *names, uint32_t *bits, tl_error *error)
{
    return !names || read_labels(layers_of(scene), key, TL_LIST(names, items), bits, error);
}

bool tl_check_groups(const Tl__Scene *scene, const char *key, char *const *names, size_t count, uint32_t *bits,
                     tl_error *error)
{
    return read_labels(groups_of(scene), key, names, count, bits, error);
}

bool tl_check_group(const Tl__Scene *scene, const char *name, uint32_t *index, tl_error *error)
{
    *index = 0;
    return !name || find_label(groups_of(scene), name, index, error) || tl_fail_within(error, "group");
}
