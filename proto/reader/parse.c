/* Builds a document from libyaml's events. Its own loader has no limits, and lets an alias contain itself. */
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "node.h"
#include "proto/names.h"

/* About what a node takes in memory, once it is a value in a message. */
enum { NODE_WEIGHT = 16, MERGED_NODE_WEIGHT = 32, MAPPING_WEIGHT = 128 };

/* A list or mapping whose end has not come yet. */
typedef struct open_node {
    tl_node node;
    size_t first_child; /* In `pending`. */
    const char *anchor;
} open_node;

typedef struct node_list {
    tl_node *nodes;
    size_t count, capacity;
} node_list;

typedef struct parser {
    tl_pool *pool;
    open_node open[TL_DOCUMENT_MAX_DEPTH];
    size_t depth;
    node_list pending; /* The children of all open nodes; in the end, the root alone. */
    node_list anchored;
    tl_names anchors; /* To places in `anchored`, from 1. */
    size_t expansion;
    tl_error *error;
    size_t line;
} parser;

static node_list empty_list(void)
{
    node_list list = {0};
    list.nodes = tl_reserve(NULL, &list.capacity, 0, sizeof *list.nodes);
    return list;
}

static void push(node_list *list, tl_node node)
{
    list->nodes = tl_reserve(list->nodes, &list->capacity, list->count + 1, sizeof node);
    list->nodes[list->count++] = node;
}

static void finish_node(parser *parse, tl_node node, const char *anchor)
{
    push(&parse->pending, node);
    if (anchor) {
        push(&parse->anchored, node);
        tl_names_put(&parse->anchors, anchor, (uint32_t)parse->anchored.count);
    }
    if (parse->depth > 0) {
        tl_node *parent = &parse->open[parse->depth - 1].node;
        uint64_t weight = (uint64_t)parent->weight + node.weight;
        parent->weight = weight < UINT32_MAX ? (uint32_t)weight : UINT32_MAX;
        if (parent->height <= node.height)
            parent->height = (uint8_t)(node.height + 1);
    }
}

static const char *keep_anchor(parser *parse, const yaml_char_t *anchor)
{
    return tl_pool_keep(parse->pool, (const char *)anchor);
}

/* The standard tags say nothing that the schema does not. Any other asks for something that would not happen. */
static bool check_tag(parser *parse, const yaml_char_t *tag)
{
    static const char *const standard[] = {YAML_STR_TAG,  YAML_INT_TAG, YAML_FLOAT_TAG, YAML_BOOL_TAG,
                                           YAML_NULL_TAG, YAML_SEQ_TAG, YAML_MAP_TAG};
    for (size_t i = 0; i < sizeof standard / sizeof *standard; i++)
        if (!tag || strcmp((const char *)tag, standard[i]) == 0)
            return true;
    return tl_fail(parse->error, "the tag \"%s\" is not supported; write the plain value", (const char *)tag);
}

static bool check_depth(parser *parse, size_t height)
{
    return parse->depth + height <= TL_DOCUMENT_MAX_DEPTH ||
           tl_fail(parse->error, "lists and mappings are nested more than %d deep", TL_DOCUMENT_MAX_DEPTH);
}

static bool add_scalar(parser *parse, const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    const char *tag = (const char *)event->data.scalar.tag;
    size_t length = event->data.scalar.length;
    if (memchr(text, '\0', length))
        return tl_fail(parse->error, "text cannot hold a null character");
    tl_node node = {
        .kind = TL_NODE_SCALAR,
        .text = tl_pool_copy_text(parse->pool, text, length),
        .line = (uint32_t)parse->line,
        .weight = (uint32_t)(NODE_WEIGHT + length),
        .plain = tag ? strcmp(tag, YAML_STR_TAG) != 0 : event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE,
    };
    finish_node(parse, node, keep_anchor(parse, event->data.scalar.anchor));
    return true;
}

static bool add_alias(parser *parse, const char *anchor)
{
    for (size_t i = 0; i < parse->depth; i++)
        if (parse->open[i].anchor && strcmp(parse->open[i].anchor, anchor) == 0)
            return tl_fail(parse->error, "the alias *%s lies within its own anchor", anchor);
    uint32_t place = tl_names_find(&parse->anchors, anchor);
    if (!place)
        return tl_fail(parse->error, "the alias *%s has no anchor; write &%s on a value above it", anchor, anchor);

    tl_node node = parse->anchored.nodes[place - 1];
    node.line = (uint32_t)parse->line;
    parse->expansion += node.weight;
    if (parse->expansion > TL_DOCUMENT_MAX_EXPANSION)
        return tl_fail(parse->error, "aliases expand to more than %d MiB", TL_DOCUMENT_MAX_EXPANSION >> 20);
    if (!check_depth(parse, node.height))
        return false;
    finish_node(parse, node, NULL);
    return true;
}

static bool open_collection(parser *parse, tl_node_kind kind, const yaml_char_t *anchor)
{
    if (!check_depth(parse, 1))
        return false;
    tl_node node = {
        .kind = (uint8_t)kind,
        .line = (uint32_t)parse->line,
        .weight = kind == TL_NODE_MAPPING ? MAPPING_WEIGHT : NODE_WEIGHT,
        .height = 1,
    };
    parse->open[parse->depth++] = (open_node){node, parse->pending.count, keep_anchor(parse, anchor)};
    return true;
}

static bool close_collection(parser *parse)
{
    open_node closed = parse->open[--parse->depth];
    size_t count = parse->pending.count - closed.first_child;
    const tl_node *written = parse->pending.nodes + closed.first_child;
    if (closed.node.kind == TL_NODE_LIST) {
        size_t size = count * sizeof *written;
        closed.node.children = memcpy(tl_pool_allocate(parse->pool, 1, size), written, size);
        closed.node.count = (uint32_t)count;
    } else if (!tl_mapping_build(&closed.node, written, count, parse->pool, parse->error, &parse->line)) {
        return false;
    }
    if (closed.node.count > count)
        parse->expansion += (closed.node.count - count) * MERGED_NODE_WEIGHT;
    parse->pending.count = closed.first_child;
    finish_node(parse, closed.node, closed.anchor);
    return true;
}

/* A stray `---` at either end of a file makes an empty document, which does no harm. */
static bool end_document(parser *parse)
{
    const tl_node *root = &parse->pending.nodes[parse->pending.count - 1];
    parse->line = root->line;
    parse->pending.count -= tl_node_is_null(root);
    return parse->pending.count <= 1 || tl_fail(parse->error, "a second document starts here; remove the \"---\"");
}

static bool take_event(parser *parse, const yaml_event_t *event)
{
    parse->line = event->start_mark.line + 1;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return check_tag(parse, event->data.scalar.tag) && add_scalar(parse, event);
    case YAML_ALIAS_EVENT:
        return add_alias(parse, (const char *)event->data.alias.anchor);
    case YAML_SEQUENCE_START_EVENT:
        return check_tag(parse, event->data.sequence_start.tag) &&
               open_collection(parse, TL_NODE_LIST, event->data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT:
        return check_tag(parse, event->data.mapping_start.tag) &&
               open_collection(parse, TL_NODE_MAPPING, event->data.mapping_start.anchor);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return close_collection(parse);
    case YAML_DOCUMENT_END_EVENT:
        return end_document(parse);
    default:
        return true;
    }
}

/* libyaml names the symptom. These are the usual causes. */
static const char *advice_for(const char *problem)
{
    static const char *const advice[][2] = {
        {"tab character", "; indent with spaces"},
        {"cannot start any token", "; indent with spaces, not tabs, and quote text that starts with a symbol"},
        {"mapping values are not allowed", "; check the indentation, and quote text that holds a colon"},
        {"expected key", "; check the indentation"},
        {"expected '-'", "; check the indentation"},
    };
    for (size_t i = 0; i < sizeof advice / sizeof *advice; i++)
        if (strstr(problem, advice[i][0]))
            return advice[i][1];
    return "";
}

static bool report_syntax(parser *parse, const yaml_parser_t *yaml, const unsigned char *text, size_t size)
{
    const char *problem = yaml->problem ? yaml->problem : "out of memory";
    if (yaml->error == YAML_READER_ERROR) {
        parse->line = tl_line_at(text, size, yaml->problem_offset);
        return tl_fail(parse->error, "%s; save the file as UTF-8 text", problem);
    }
    parse->line = yaml->problem_mark.line + 1;
    size_t stray_line = parse->line;
    const char *stray = tl_find_stray(text, size, &stray_line);
    if (stray)
        return tl_fail(parse->error, "%s; line %zu has %s", problem, stray_line, stray);
    if (!yaml->context || yaml->context_mark.line == yaml->problem_mark.line)
        return tl_fail(parse->error, "%s%s", problem, advice_for(problem));
    return tl_fail(parse->error, "%s %s that starts on line %zu%s", problem, yaml->context, yaml->context_mark.line + 1,
                   advice_for(problem));
}

static bool take_events(parser *parse, const unsigned char *text, size_t size)
{
    yaml_parser_t yaml;
    if (!yaml_parser_initialize(&yaml))
        abort();
    yaml_parser_set_input_string(&yaml, text, size);
    bool sound = true;
    for (bool ended = false; sound && !ended;) {
        yaml_event_t event;
        sound = yaml_parser_parse(&yaml, &event) ? take_event(parse, &event) : report_syntax(parse, &yaml, text, size);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&yaml);
    return sound;
}

static bool parse_root(parser *parse, const char *text, size_t size, tl_node *root)
{
    if (size > TL_DOCUMENT_MAX_BYTES)
        return tl_fail(parse->error, "the file is larger than %d MiB", TL_DOCUMENT_MAX_BYTES >> 20);
    unsigned char *copy = memcpy(tl_allocate(size, 1), text, size);
    bool sound = take_events(parse, copy, tl_respell_json(copy, size));
    free(copy);
    if (!sound)
        return false;
    if (parse->pending.count == 0) {
        parse->line = 1;
        return tl_fail(parse->error, "the file is empty");
    }
    *root = parse->pending.nodes[0];
    return true;
}

tl_document *tl_document_parse(const char *text, size_t size, tl_error *error, size_t *line)
{
    tl_document *document = tl_allocate(1, sizeof *document);
    parser parse = {
        .pool = &document->pool, .pending = empty_list(), .anchored = empty_list(), .error = error, .line = 1};
    bool sound = parse_root(&parse, text, size, &document->root);
    free(parse.pending.nodes);
    free(parse.anchored.nodes);
    tl_names_free(&parse.anchors);
    if (sound)
        return document;
    *line = parse.line;
    tl_document_destroy(document);
    return NULL;
}
