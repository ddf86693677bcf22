#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "node.h"
#include "proto/json.h"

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
static void print_scalar(FILE *out, const tl_node *node)
{
    if (tl_node_is_null(node))
        (void)fputs("null", out);
    else if (node->plain && strcasecmp(node->text, "true") == 0)
        (void)fputs("true", out);
    else if (node->plain && strcasecmp(node->text, "false") == 0)
        (void)fputs("false", out);
    else if (node->plain && is_json_number(node->text))
        (void)fputs(node->text, out);
    else
        tl_json_print_string(out, node->text);
}

static void print_node(FILE *out, const tl_node *node)
{
    if (node->kind == TL_NODE_SCALAR) {
        print_scalar(out, node);
        return;
    }
    bool is_mapping = node->kind == TL_NODE_MAPPING;
    (void)putc(is_mapping ? '{' : '[', out);
    for (uint32_t i = 0; i < node->count; i++) {
        if (i > 0)
            (void)fputs(", ", out);
        if (is_mapping) {
            tl_json_print_string(out, node->children[i++].text);
            (void)fputs(": ", out);
        }
        print_node(out, &node->children[i]);
    }
    (void)putc(is_mapping ? '}' : ']', out);
}

char *tl_node_to_json(const tl_node *node, tl_pool *pool)
{
    tl_text_stream text;
    print_node(tl_text_stream_open(&text), node);
    return tl_text_stream_close(&text, pool);
}
