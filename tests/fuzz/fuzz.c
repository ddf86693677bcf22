/* libFuzzer's entry points. With --sow=FOLDER, a fuzzer writes its seeds and its dictionary there, and exits. With
 * --breed=FOLDER first, it writes each input there, in place of trying it. */
#define _GNU_SOURCE
#include "fuzz.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "mutate.h"
#include "proto/fields.h"
#include "proto/file.h"
#include "proto/names.h"
#include "proto/text.h"
#include "reader/reader.h"

int LLVMFuzzerInitialize(const int *count, char *const *const *arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t capacity, unsigned seed);

/* libFuzzer passes no context. */
static char scratch[PATH_MAX];
static bool is_breeding;

void report_broken(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

void require_explained(const tl_error *error)
{
    REQUIRE(error->message[0] != '\0');
    REQUIRE(tl_text_is_printable(error->message) && tl_text_is_printable(error->path));
}

/* Files */

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_scratch(void)
{
    REQUIRE(!scratch[0] || nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
    scratch[0] = '\0';
}

const char *scratch_path(const char *name, tl_pool *pool)
{
    if (!scratch[0]) {
        snprintf(scratch, sizeof scratch, "%s/thrustline-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
        REQUIRE(mkdtemp(scratch));
    }
    return tl_pool_format(pool, "%s/%s", scratch, name);
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    REQUIRE(file && (size == 0 || fwrite(bytes, size, 1, file) == 1) && fclose(file) == 0);
}

const char *read_text(const char *path, tl_pool *pool)
{
    char *text = tl_file_read(path, 1 << 20, &(size_t){0}, &(tl_error){0});
    REQUIRE(text);
    const char *kept = tl_pool_keep(pool, text);
    free(text);
    return kept;
}

/* Messages */

ProtobufCBinaryData pack(const void *message, tl_pool *pool)
{
    uint8_t *bytes = tl_pool_allocate(pool, protobuf_c_message_get_packed_size(message), 1);
    return (ProtobufCBinaryData){protobuf_c_message_pack(message, bytes), bytes};
}

static void *allocate_in_pool(void *pool, size_t size)
{
    return tl_pool_allocate(pool, size, 1);
}

static void leave_to_pool(void *pool, void *pointer)
{
    (void)pool;
    (void)pointer;
}

void *unpack(const ProtobufCMessageDescriptor *descriptor, const void *bytes, size_t size, tl_pool *pool)
{
    return protobuf_c_message_unpack(descriptor, &(ProtobufCAllocator){allocate_in_pool, leave_to_pool, pool}, size,
                                     bytes);
}

void *from_yaml(const ProtobufCMessageDescriptor *descriptor, const char *yaml, tl_pool *pool)
{
    tl_error error;
    size_t line;
    tl_document *document = tl_document_parse(yaml, strlen(yaml), &error, &line);
    void *message = document ? tl_document_read(document, descriptor, pool, &error) : NULL;
    tl_document_destroy(document);
    if (!message)
        fprintf(stderr, "%s: %s: %s\n", yaml, error.path, error.message);
    REQUIRE(message);
    return message;
}

bool each_message(ProtobufCMessage *message, message_visitor *visit, void *context)
{
    bool goes_on = visit(context, message);
    for (unsigned i = 0; goes_on && i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        size_t count;
        ProtobufCMessage *const *inner = tl_field_values(message, field, &count);
        for (size_t j = 0; goes_on && j < count; j++)
            goes_on = each_message(inner[j], visit, context);
    }
    return goes_on;
}

/* Seeds and words, which go into the current folder */

void add_seed(const void *bytes, size_t size)
{
    static int count;
    char path[32];
    snprintf(path, sizeof path, "seeds/%04d", count++);
    if (size <= MOST_SEED_BYTES)
        write_file(path, bytes, size);
}

void add_text_seeds(const char *const *texts)
{
    for (; *texts; texts++)
        add_seed(*texts, strlen(*texts));
}

void add_message_seed(const void *message)
{
    tl_pool pool = {0};
    ProtobufCBinaryData packed = pack(message, &pool);
    add_seed(packed.data, packed.len);
    tl_pool_free(&pool);
}

static void print_keys(FILE *out, const ProtobufCMessageDescriptor *descriptor, tl_names *done)
{
    if (tl_names_find(done, descriptor->name))
        return;
    tl_names_put(done, descriptor->name, 1);
    for (unsigned n = 0; n < descriptor->n_fields; n++) {
        const ProtobufCFieldDescriptor *field = &descriptor->fields[n];
        fprintf(out, "\"%s: \"\n", field->name);
        if (field->type == PROTOBUF_C_TYPE_MESSAGE)
            print_keys(out, field->descriptor, done);
        const ProtobufCEnumDescriptor *choices = field->type == PROTOBUF_C_TYPE_ENUM ? field->descriptor : NULL;
        for (unsigned i = 0; choices && i < choices->n_values; i++)
            fprintf(out, "\"%s\"\n", tl_enum_spelling(&choices->values[i]).text);
    }
}

static void write_dictionary(void)
{
    FILE *out = fopen("dictionary", "w");
    REQUIRE(out);
    fputs("# Made by the fuzzer.\n", out);
    for (const char *const *word = target.words; word && *word; word++) {
        fputc('"', out);
        for (const char *letter = *word; *letter; letter++)
            fprintf(out, "\\x%02x", (unsigned char)*letter);
        fputs("\"\n", out);
    }
    tl_names done = {0};
    if (target.try_bytes && target.schema)
        print_keys(out, target.schema, &done);
    tl_names_free(&done);
    REQUIRE(fclose(out) == 0);
}

/* False if the argument is not that option. */
static bool enter_folder(const char *argument, const char *option)
{
    if (strncmp(argument, option, strlen(option)) != 0)
        return false;
    REQUIRE(chdir(argument + strlen(option)) == 0 && mkdir("seeds", ACCESSPERMS) == 0);
    return true;
}

int LLVMFuzzerInitialize(const int *count, char *const *const *arguments)
{
    const char *first = *count > 1 ? (*arguments)[1] : "";
    is_breeding = enter_folder(first, "--breed=");
    if (!enter_folder(first, "--sow="))
        return 0;
    write_dictionary();
    tl_pool pool = {0};
    target.sow(&pool);
    tl_pool_free(&pool);
    remove_scratch();
    exit(EXIT_SUCCESS);
}

/* Inputs */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (is_breeding) {
        add_seed(data, size);
        return 0;
    }
    tl_pool pool = {0};
    void *message = target.try_message ? unpack(target.schema, data, size, &pool) : NULL;
    if (message)
        target.try_message(message, &pool);
    else if (target.try_bytes)
        target.try_bytes(tl_pool_copy_text(&pool, (const char *)data, size), size, &pool);
    tl_pool_free(&pool);
    remove_scratch();
    return 0;
}

/* Returns 0 if the result does not fit. */
static size_t breed(ProtobufCBinaryData parent, ProtobufCBinaryData donor, uint8_t *out, size_t capacity, unsigned seed)
{
    tl_pool pool = {0};
    ProtobufCMessage *message = unpack(target.schema, parent.data, parent.len, &pool);
    ProtobufCMessage *other = unpack(target.schema, donor.data, donor.len, &pool);
    if (!message)
        message = tl_pool_message(&pool, target.schema);
    if (donor.len > 0 && other)
        graft_message(message, other, seed, &pool);
    else
        mutate_message(message, seed, &pool);
    size_t size = protobuf_c_message_get_packed_size(message) <= capacity ? protobuf_c_message_pack(message, out) : 0;
    tl_pool_free(&pool);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    ProtobufCBinaryData parent = {size, data};
    size_t bred =
        target.try_message && seed % 32 != 0 ? breed(parent, (ProtobufCBinaryData){0}, data, capacity, seed) : 0;
    return bred > 0 ? bred : LLVMFuzzerMutate(data, size, capacity);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t capacity, unsigned seed)
{
    /* Declining leaves the turn to the mutator. */
    if (!target.try_message || seed % 4 != 0)
        return 0;
    return breed((ProtobufCBinaryData){size, (uint8_t *)data}, (ProtobufCBinaryData){other_size, (uint8_t *)other}, out,
                 capacity, seed);
}
