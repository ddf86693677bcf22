/* Collision layers by name. Bit 0 is "default", and the scene's own follow. */
#include <string.h>

#include "check.h"
#include "model/model.h"
#include "plan.h"
#include "proto/text.h"

enum { MAX_LAYERS = 32 };

static const char *layer_name(const Tl__Scene *scene, size_t bit)
{
    return bit == 0 ? "default" : scene->layers[bit - 1];
}

/* Past the last layer if there is none of that name. */
static size_t layer_bit(const Tl__Scene *scene, const char *name)
{
    size_t bit = 0;
    while (bit <= scene->n_layers && strcmp(layer_name(scene, bit), name) != 0)
        bit++;
    return bit;
}

static bool check_layer_name(const Tl__Scene *scene, size_t bit, tl_error *error)
{
    const char *name = layer_name(scene, bit);
    if (!name[0] || !tl_check_name(name, error))
        return tl_fail(error, "a layer's name is 1 to %d bytes of printable text", TL_MAX_NAME_BYTES);
    return layer_bit(scene, name) == bit || tl_fail(error, "there is already a layer \"%s\"", name);
}

bool tl_check_layer_names(const Tl__Scene *scene, tl_error *error)
{
    if (scene->n_layers >= MAX_LAYERS)
        return tl_fail_at(error, "layers", "there are %zu; the most is %d", scene->n_layers, MAX_LAYERS - 1);
    for (size_t i = 0; i < scene->n_layers; i++)
        if (!check_layer_name(scene, i + 1, error))
            return tl_fail_within(error, "layers[%zu]", i);
    return true;
}

static bool add_layer(const Tl__Scene *scene, const char *name, uint32_t *bits, tl_error *error)
{
    size_t bit = layer_bit(scene, name);
    if (bit > scene->n_layers) {
        tl_suggestion suggestion = {.word = name};
        for (size_t i = 0; i <= scene->n_layers; i++)
            tl_suggestion_offer(&suggestion, layer_name(scene, i));
        return tl_fail(error, "the scene's \"layers\" lack \"%.255s\"%s", name,
                       tl_suggestion_hint(&suggestion, "it has"));
    }
    if (*bits >> bit & 1)
        return tl_fail(error, "\"%s\" is repeated", name);
    *bits |= 1U << bit;
    return true;
}

bool tl_plan_layers(const Tl__Scene *scene, const char *key, const Tl__Names *names, uint32_t *bits, tl_error *error)
{
    if (!names)
        return true;
    *bits = 0;
    for (size_t i = 0; i < names->n_items; i++)
        if (!add_layer(scene, names->items[i], bits, error))
            return tl_fail_within(error, "%s[%zu]", key, i);
    return true;
}
