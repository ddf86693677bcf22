/* The YAML or JSON that the public calls take, and the JSON that they give. */
#ifndef TL_CLIENT_TEXT_H
#define TL_CLIENT_TEXT_H

#include "body.pb-c.h"
#include "proto/error.h"
#include "proto/memory.h"

/* Builds a message in the pool. On failure, returns NULL with the line and the key in the error's message. */
void *tl_read_text(const char *text, const ProtobufCMessageDescriptor *descriptor, tl_pool *pool, tl_error *error);

/* The JSON of what a server sent, made printable. "null" if it sent none. */
const char *tl_keep_json(const Tl__FreeForm *data, tl_pool *pool);

#endif
