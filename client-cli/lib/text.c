#include "text.h"

#include <string.h>

#include "proto/text.h"
#include "reader/reader.h"

void *tl_read_text(const char *text, const ProtobufCMessageDescriptor *descriptor, tl_pool *pool, tl_error *error)
{
    tl_error cause;
    size_t line = 0;
    tl_document *document = tl_document_parse(text ? text : "", text ? strlen(text) : 0, &cause, &line);
    ProtobufCMessage *message = document ? tl_document_read(document, descriptor, pool, &cause) : NULL;
    if (!message)
        tl_fail(error, "line %zu: %s%s%s", document ? tl_document_line(document, cause.path) : line, cause.path,
                cause.path[0] ? ": " : "", cause.message);
    tl_document_destroy(document);
    return message;
}

const char *tl_keep_json(const Tl__FreeForm *data, tl_pool *pool)
{
    if (!data || !data->json)
        return "null";
    char *json = tl_pool_copy_text(pool, data->json, strlen(data->json));
    tl_text_make_printable(json);
    return json;
}
