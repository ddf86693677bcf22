#include "keys.h"

#include <stdlib.h>
#include <string.h>

#include "body.pb-c.h"
#include "proto/fields.h"
#include "proto/file.h"
#include "proto/json.h"

static bool is_assignment(const char *word)
{
    size_t length = strcspn(word, "={: \n");
    return length > 0 && word[length] == '=';
}

static bool is_inline(const char *word)
{
    return word[0] == '{' || strstr(word, ": ") || strchr(word, '\n');
}

/* KEY=VALUE */

static void copy_field(ProtobufCMessage *to, const ProtobufCMessage *from, const ProtobufCFieldDescriptor *field)
{
    bool is_list = field->label == PROTOBUF_C_LABEL_REPEATED;
    memcpy((char *)to + field->offset, (const char *)from + field->offset,
           is_list ? sizeof(void *) : tl_field_size(field));
    if (field->quantifier_offset)
        memcpy((char *)to + field->quantifier_offset, (const char *)from + field->quantifier_offset,
               is_list ? sizeof(size_t) : sizeof(uint32_t));
}

/* A text needs no quotes, and a list needs no brackets. */
static char *write_pair(const char *key, const ProtobufCFieldDescriptor *field, const char *value)
{
    bool is_list = field && (field->label == PROTOBUF_C_LABEL_REPEATED ||
                             (field->type == PROTOBUF_C_TYPE_MESSAGE && tl_wrapped_list(field->descriptor)));
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    tl_json_print_string(out, key);
    fputs(": ", out);
    if (field && !is_list && field->type == PROTOBUF_C_TYPE_STRING)
        tl_json_print_string(out, value);
    else
        fprintf(out, is_list && value[0] != '[' ? "[%s]" : "%s", value);
    fclose(out);
    return text;
}

/* The reader judges the key and the value, as it would in a scene file. */
static bool assign_field(ProtobufCMessage *message, const char *key, const char *value, tl_pool *pool, tl_error *error)
{
    const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field_by_name(message->descriptor, key);
    char *text = write_pair(key, field, value);
    size_t line;
    tl_document *document = tl_document_parse(text, strlen(text), error, &line);
    const ProtobufCMessage *pair = document ? tl_document_read(document, message->descriptor, pool, error) : NULL;
    tl_document_destroy(document);
    free(text);
    if (pair && field)
        copy_field(message, pair, field);
    return pair != NULL;
}

/* The item with that name, or if they have none, that index. One that is not there yet is added. */
static ProtobufCMessage *enter_item(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field, char *word,
                                    tl_pool *pool, tl_error *error)
{
    ProtobufCMessage ***items = (ProtobufCMessage ***)((char *)message + field->offset);
    size_t *count = (size_t *)((char *)message + field->quantifier_offset), index = 0;
    const ProtobufCFieldDescriptor *name = protobuf_c_message_descriptor_get_field_by_name(field->descriptor, "name");
    char *end = "";
    if (!name)
        index = strtoul(word, &end, 10);
    while (name && index < *count && strcmp(*(char **)((char *)(*items)[index] + name->offset), word) != 0)
        index++;
    if (*end || index > *count) {
        tl_fail(error, "expected the index of one of the %s, from 0 to %zu, not \"%s\"", field->name, *count, word);
        return NULL;
    }
    if (index < *count)
        return (*items)[index];

    ProtobufCMessage **grown = tl_pool_allocate(pool, ++*count, sizeof(ProtobufCMessage *));
    for (size_t i = 0; i < index; i++)
        grown[i] = (*items)[i];
    *items = grown;
    grown[index] = tl_pool_message(pool, field->descriptor);
    if (name)
        *(char **)((char *)grown[index] + name->offset) = word;
    return grown[index];
}

static ProtobufCMessage *enter_field(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field, tl_pool *pool)
{
    ProtobufCMessage **inner = (ProtobufCMessage **)((char *)message + field->offset);
    size_t count;
    tl_field_values(message, field, &count);
    if (count == 0)
        *inner = tl_pool_message(pool, field->descriptor);
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        *(uint32_t *)((char *)message + field->quantifier_offset) = field->id;
    return *inner;
}

static bool has_keys(const ProtobufCFieldDescriptor *field)
{
    return field->type == PROTOBUF_C_TYPE_MESSAGE && !tl_wrapped_list(field->descriptor) &&
           field->descriptor != &tl__free_form__descriptor && field->descriptor != &tl__points__descriptor;
}

static bool assign(ProtobufCMessage *message, const char *word, tl_pool *pool, tl_error *error)
{
    static const char separators[] = ".[]";
    const char *value = strchr(word, '=') + 1;
    char *rest, *key = strtok_r(tl_pool_copy_text(pool, word, (size_t)(value - 1 - word)), separators, &rest);
    for (char *next; message && key && (next = strtok_r(NULL, separators, &rest)); key = next) {
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field_by_name(message->descriptor, key);
        if (!field)
            break;
        if (!has_keys(field))
            return tl_fail(error, "%s has no keys of its own; give the whole of it", key);
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            message = enter_item(message, field, next, pool, error);
            next = strtok_r(NULL, separators, &rest);
        } else {
            message = enter_field(message, field, pool);
        }
    }
    if (message && !key)
        return tl_fail(error, "a key is missing; write it like thrusters.main.max_force=900");
    return message && assign_field(message, key, value, pool, error);
}

/* The whole */

static tl_error locate(const char *file, size_t line, const char *key, const char *cause)
{
    char place[256] = "";
    if (file && line)
        snprintf(place, sizeof place, "%.200s:%zu: ", file, line);
    else if (file)
        snprintf(place, sizeof place, "%.200s: ", file);
    tl_error located;
    tl_fail(&located, "%s%s%s%s", place, key, *key ? ": " : "", cause);
    return located;
}

static tl_document *parse_file(const char *path, tl_error *error, size_t *line)
{
    size_t size;
    char *text = tl_file_read(strcmp(path, "-") == 0 ? "/dev/stdin" : path, TL_DOCUMENT_MAX_BYTES, &size, error);
    tl_document *document = text ? tl_document_parse(text, size, error, line) : NULL;
    free(text);
    return document;
}

static ProtobufCMessage *read_base(tl_keys *keys, tl_cli *cli, const char *word,
                                   const ProtobufCMessageDescriptor *descriptor, tl_pool *pool)
{
    tl_error error;
    size_t line = 0;
    keys->file = is_inline(word) ? NULL : word;
    keys->document =
        keys->file ? parse_file(word, &error, &line) : tl_document_parse(word, strlen(word), &error, &line);
    ProtobufCMessage *message = keys->document ? tl_document_read(keys->document, descriptor, pool, &error) : NULL;
    if (message)
        return message;
    line = keys->document ? tl_document_line(keys->document, error.path) : line;
    tl_error located = locate(keys->file, line, error.path, error.message);
    cli->status = keys->file ? tl_cli_fail(cli, "%s", located.message) : tl_cli_usage_error(cli, "%s", located.message);
    return NULL;
}

static ProtobufCMessage *read_words(tl_keys *keys, tl_cli *cli, char *const *words, int count,
                                    const ProtobufCMessageDescriptor *descriptor, tl_pool *pool)
{
    int based = count > 0 && !is_assignment(words[0]);
    ProtobufCMessage *message =
        based ? read_base(keys, cli, words[0], descriptor, pool) : tl_pool_message(pool, descriptor);
    for (int i = based; message && i < count; i++) {
        tl_error error;
        keys->overridden = true;
        if (!is_assignment(words[i])) {
            cli->status = tl_cli_usage_error(cli, "\"%s\" is not KEY=VALUE; write it like position=0,5,0", words[i]);
            return NULL;
        }
        if (!assign(message, words[i], pool, &error)) {
            cli->status = tl_cli_usage_error(cli, "%.*s: %s", (int)strcspn(words[i], "="), words[i], error.message);
            return NULL;
        }
    }
    return message;
}

bool tl_keys_read(tl_keys *keys, tl_cli *cli, char *const *words, int count,
                  const ProtobufCMessageDescriptor *descriptor)
{
    tl_pool pool = {0};
    const ProtobufCMessage *message = read_words(keys, cli, words, count, descriptor, &pool);
    if (message) {
        size_t size;
        FILE *out = open_memstream(&keys->text, &size);
        tl_json_print(out, message);
        fclose(out);
    } else {
        tl_keys_free(keys);
    }
    tl_pool_free(&pool);
    return message != NULL;
}

tl_error tl_keys_blame(const tl_keys *keys, const char *prefix, const char *key, const char *cause)
{
    size_t length = strlen(prefix);
    bool is_ours = strncmp(key, prefix, length) == 0 && key[length] == '.';
    key = is_ours ? key + length + 1 : "";
    const char *file = is_ours && !keys->overridden ? keys->file : NULL;
    return locate(file, file ? tl_document_line(keys->document, key) : 0, key, cause);
}

void tl_keys_free(tl_keys *keys)
{
    free(keys->text);
    tl_document_destroy(keys->document);
    *keys = (tl_keys){0};
}
