#include <stdlib.h>
#include <string.h>

#include "node.h"
#include "proto/json.h"
#include "proto/text.h"

static const char *skip_digits(const char *text)
{
    size_t count = strspn(text, "0123456789");
    return count ? text + count : NULL;
}

static bool is_json_number(const char *text)
{
    text += *text == '-';
    text = *text == '0' ? text + 1 : skip_digits(text);
    if (text && *text == '.')
        text = skip_digits(text + 1);
    if (text && (*text == 'e' || *text == 'E'))
        text = skip_digits(text + 1 + (text[1] == '+' || text[1] == '-'));
    return text && *text == '\0';
}

/* A number keeps its very digits, and what JSON has no number for, such as 007, stays text. */
static void print_scalar(tl_writer *out, const tl_node *node)
{
    if (tl_node_is_null(node))
        tl_write_text(out, "null");
    else if (node->plain && tl_text_is_word(node->text, "true"))
        tl_write_text(out, "true");
    else if (node->plain && tl_text_is_word(node->text, "false"))
        tl_write_text(out, "false");
    else if (node->plain && is_json_number(node->text))
        tl_write_text(out, node->text);
    else
        tl_json_write_string(out, node->text);
}

static void print_node(tl_writer *out, const tl_node *node)
{
    if (node->kind == TL_NODE_SCALAR) {
        print_scalar(out, node);
        return;
    }
    bool is_mapping = node->kind == TL_NODE_MAPPING;
    tl_write_text(out, is_mapping ? "{" : "[");
    for (uint32_t i = 0; i < node->count; i++) {
        if (i > 0)
            tl_write_text(out, ", ");
        if (is_mapping) {
            tl_json_write_string(out, node->children[i++].text);
            tl_write_text(out, ": ");
        }
        print_node(out, &node->children[i]);
    }
    tl_write_text(out, is_mapping ? "}" : "]");
}

char *tl_node_to_json(const tl_node *node, tl_pool *pool)
{
    tl_writer out = {0};
    print_node(&out, node);
    return tl_writer_finish(&out, pool);
}
