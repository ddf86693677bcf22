/* YAML or JSON into any message. Text is parsed into a document, which fills messages and remembers where each of
 * their fields was written. */
#ifndef TL_READER_READER_H
#define TL_READER_READER_H

#include <protobuf-c/protobuf-c.h>

#include "proto/error.h"
#include "proto/memory.h"

enum {
    TL_DOCUMENT_MAX_DEPTH = 64,
    TL_DOCUMENT_MAX_BYTES = 256 << 20,     /* Of its text. */
    TL_DOCUMENT_MAX_EXPANSION = 256 << 20, /* Roughly the bytes of memory that all its aliases may stand for. */
    TL_DOCUMENT_MAX_MIB = 2048,            /* Of the messages that it fills: hundreds of bytes for an empty one. */
};

typedef struct tl_document tl_document;

/* Parses UTF-8, or UTF-16 with a byte order mark. On failure, returns NULL with the line at fault, counted from 1. */
tl_document *tl_document_parse(const char *text, size_t size, tl_error *error, size_t *line);
void tl_document_destroy(tl_document *document);

/* Whether the text is only white space, or null. Parsing refuses that as an empty file. */
bool tl_document_is_null(const char *text);

/* Builds a message in the pool; it does not depend on the document. Keys and types are checked, and ranges are not.
 * On failure, returns NULL with the path of the field at fault. */
ProtobufCMessage *tl_document_read(const tl_document *document, const ProtobufCMessageDescriptor *descriptor,
                                   tl_pool *pool, tl_error *error);

/* Gives meaning to expressions, of which the reader knows nothing. Plain numbers never reach `evaluate`. */
typedef struct tl_calculator {
    void *context;
    /* A value that it gives is finite. */
    bool (*evaluate)(void *context, const char *text, double *value, tl_error *error);
    /* Hears each of a scene's parameters in turn, before any other field is read, and may change its value. The name
     * lives as long as the pool. */
    bool (*define)(void *context, const char *name, double *value, tl_error *error);
} tl_calculator;

/* As tl_document_read, but an expression may stand for any number. */
ProtobufCMessage *tl_document_calculate(const tl_document *document, const ProtobufCMessageDescriptor *descriptor,
                                        const tl_calculator *calculator, tl_pool *pool, tl_error *error);

/* The line of a path such as "bodies[2].mass", or of as much of it as the document has. */
size_t tl_document_line(const tl_document *document, const char *path);

#endif
