/* A body, its settings or a shape from a command's words: inline YAML or JSON, or a file, and then KEY=VALUE. */
#ifndef TL_KEYS_H
#define TL_KEYS_H

#include "cli/cli.h"
#include "reader/reader.h"

/* Zero it first. */
typedef struct tl_keys {
    char *text; /* All of it, as the client library takes it. */
    const char *file;
    tl_document *document; /* The file's, to tell a key's line. */
    bool overridden;       /* A KEY=VALUE was given, so a key need not be the file's. */
} tl_keys;

/* Checks the keys and types against the descriptor. Returns false after reporting a fault, with `cli->status` set. */
bool tl_keys_read(tl_keys *keys, tl_cli *cli, char *const *words, int count,
                  const ProtobufCMessageDescriptor *descriptor);

/* The place, the key and the cause of a refusal. `prefix` is what the server puts before these keys. */
tl_error tl_keys_blame(const tl_keys *keys, const char *prefix, const char *key, const char *cause);

void tl_keys_free(tl_keys *keys);

#endif
