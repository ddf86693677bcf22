/* Scenes and commands for tests, written as YAML. */
#ifndef TL_TESTS_SCENE_TEXT_H
#define TL_TESTS_SCENE_TEXT_H

#include <string.h>

#include "reader/reader.h"
#include "scene.pb-c.h"
#include "testing.h"

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)

static inline void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("\"%s\" lacks \"%s\"\n", text, part);
    _fail(file, line);
}

static inline void *message_from(tl_pool *pool, const ProtobufCMessageDescriptor *descriptor, const char *yaml)
{
    tl_error error;
    size_t line;
    tl_document *document = tl_document_parse(yaml, strlen(yaml), &error, &line);
    ProtobufCMessage *message = document ? tl_document_read(document, descriptor, pool, &error) : NULL;
    tl_document_destroy(document);
    if (!message)
        fail_msg("%s: %s: %s", yaml, error.path, error.message);
    return message;
}

static inline Tl__Scene *scene_from(tl_pool *pool, const char *yaml)
{
    return message_from(pool, &tl__scene__descriptor, yaml);
}

static inline Tl__Command *command_from(tl_pool *pool, const char *yaml)
{
    return message_from(pool, &tl__command__descriptor, yaml);
}

#endif
