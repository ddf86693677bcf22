#include <stdlib.h>
#include <string.h>

#include "node.h"
#include "proto/text.h"

void tl_document_destroy(tl_document *document)
{
    if (!document)
        return;
    tl_pool_free(&document->pool);
    free(document);
}

bool tl_document_is_null(const char *text)
{
    static const char space[] = " \t\r\n";
    text += strspn(text, space);
    text += tl_text_starts_with_word(text, "null") ? 4 : *text == '~';
    return text[strspn(text, space)] == '\0';
}

static const tl_node *step_to_item(const tl_node *list, const char **path, size_t *line)
{
    char *end;
    size_t index = strtoul(*path + 1, &end, 10);
    if (*end != ']' || index >= list->count)
        return NULL;
    *path = end + 1;
    *line = list->children[index].line;
    return &list->children[index];
}

/* A wrong key can hold dots and brackets of its own, so the longest match is the one meant. */
static const tl_node *step_to_value(const tl_node *mapping, const char **path, size_t *line)
{
    const char *rest = *path + (**path == '.');
    const tl_node *value = NULL;
    for (uint32_t i = 0; i < mapping->count; i += 2) {
        const tl_node *key = &mapping->children[i];
        size_t length = strlen(key->text);
        if (strncmp(rest, key->text, length) == 0 && strchr(".[", rest[length]) && rest + length > *path) {
            *path = rest + length;
            *line = key->line;
            value = key + 1;
        }
    }
    return value;
}

size_t tl_document_line(const tl_document *document, const char *path)
{
    size_t line = document->root.line;
    for (const tl_node *node = &document->root; node && *path;) {
        if (node->kind == TL_NODE_MAPPING)
            node = step_to_value(node, &path, &line);
        else
            node = node->kind == TL_NODE_LIST && *path == '[' ? step_to_item(node, &path, &line) : NULL;
    }
    return line;
}
