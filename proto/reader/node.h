/* A parsed document: a tree in which aliases are shared, merges are done and no mapping repeats a key. */
#ifndef TL_READER_NODE_H
#define TL_READER_NODE_H

#include "reader/reader.h"

typedef enum tl_node_kind { TL_NODE_SCALAR, TL_NODE_LIST, TL_NODE_MAPPING } tl_node_kind;

typedef struct tl_node {
    union {
        const char *text;
        const struct tl_node *children; /* In a mapping, keys and values alternate. Keys are scalars. */
    };
    uint32_t count;  /* Of children. */
    uint32_t line;   /* From 1. */
    uint32_t weight; /* What an alias of this node costs, toward TL_DOCUMENT_MAX_EXPANSION. */
    uint8_t height;  /* The levels of lists and mappings from here down. */
    uint8_t kind;
    bool plain; /* A scalar without quotes, which can be null or a merge key. */
} tl_node;

struct tl_document {
    tl_node root;
    tl_pool pool;
};

/* What filling a message draws on. */
typedef struct tl_reading {
    tl_pool *pool;
    const tl_calculator *calculator; /* NULL allows only plain numbers. */
} tl_reading;

/* Completes a mapping from the keys and values as written, applying `<<`. On failure, sets the key and its line. */
bool tl_mapping_build(tl_node *mapping, const tl_node *written, size_t count, tl_pool *pool, tl_error *error,
                      size_t *line);

/* Rewrites as YAML's escapes what libyaml would refuse or fold in JSON's strings: surrogate pairs, and Unicode's own
 * line breaks. Returns the new size. */
size_t tl_respell_json(unsigned char *text, size_t size);

/* The line that holds a byte of the text. */
size_t tl_line_at(const unsigned char *text, size_t size, size_t offset);

/* Describes what pasting from elsewhere may have left at or just above the line, or returns NULL. Sets its line. */
const char *tl_find_stray(const unsigned char *text, size_t size, size_t *line);

bool tl_node_is_null(const tl_node *node);

/* Fails with "expected ..., not ...". */
bool tl_node_mismatch(const tl_node *node, const char *expected, tl_error *error);

/* Stores one value of a field that is not a message. */
bool tl_node_read_scalar(const tl_node *node, const ProtobufCFieldDescriptor *field, void *value,
                         const tl_reading *reading, tl_error *error);

/* The node as JSON text. */
char *tl_node_to_json(const tl_node *node, tl_pool *pool);

#endif
