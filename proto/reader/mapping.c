#include "node.h"

#include <string.h>

#include "proto/names.h"

typedef struct builder {
    tl_node *children;
    uint32_t count;
    tl_names keys; /* To their lines. */
} builder;

static bool is_merge_key(const tl_node *key)
{
    return key->plain && strcmp(key->text, "<<") == 0;
}

/* `<<` takes one mapping, or a list of them. */
static const tl_node *merge_sources(const tl_node *value, size_t *count)
{
    *count = value->kind == TL_NODE_LIST ? value->count : 1;
    return value->kind == TL_NODE_LIST ? value->children : value;
}

/* Enters the keys as written, and counts the children that the mapping can end up with. */
static bool check_keys(builder *build, const tl_node *written, size_t count, size_t *most, tl_error *error,
                       size_t *line)
{
    for (const tl_node *key = written; key < written + count; key += 2) {
        *line = key->line;
        if (key->kind != TL_NODE_SCALAR)
            return tl_node_mismatch(key, "a key", error);
        uint32_t first_line = tl_names_put(&build->keys, key->text, key->line);
        if (first_line) {
            tl_fail(error, "repeated key; it is already on line %u", first_line);
            return tl_fail_within(error, "%s", key->text);
        }
        size_t source_count = 0;
        const tl_node *sources = is_merge_key(key) ? merge_sources(key + 1, &source_count) : NULL;
        for (size_t i = 0; i < source_count; i++) {
            if (sources[i].kind != TL_NODE_MAPPING) {
                tl_node_mismatch(&sources[i], "keys and values to merge, such as *name", error);
                return tl_fail_within(error, "<<");
            }
            *most += sources[i].count;
        }
    }
    return true;
}

static void append(builder *build, const tl_node *key)
{
    build->children[build->count++] = key[0];
    build->children[build->count++] = key[1];
}

/* The mapping's own keys win, and then those of earlier sources. */
static void merge(builder *build, const tl_node *value)
{
    size_t count;
    const tl_node *sources = merge_sources(value, &count);
    for (const tl_node *source = sources; source < sources + count; source++)
        for (uint32_t i = 0; i < source->count; i += 2)
            if (!tl_names_put(&build->keys, source->children[i].text, source->children[i].line))
                append(build, &source->children[i]);
}

bool tl_mapping_build(tl_node *mapping, const tl_node *written, size_t count, tl_pool *pool, tl_error *error,
                      size_t *line)
{
    builder build = {0};
    size_t most = count;
    bool sound = check_keys(&build, written, count, &most, error, line);
    if (sound) {
        build.children = tl_pool_allocate(pool, most, sizeof *build.children);
        for (size_t i = 0; i < count; i += 2) {
            if (is_merge_key(&written[i]))
                merge(&build, &written[i + 1]);
            else
                append(&build, &written[i]);
        }
        mapping->children = build.children;
        mapping->count = build.count;
    }
    tl_names_free(&build.keys);
    return sound;
}
