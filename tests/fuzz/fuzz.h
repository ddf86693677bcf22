/* What the fuzzers share. Each is one file that defines `target`. docs/testing.md says how to run them. */
#ifndef TL_FUZZ_H
#define TL_FUZZ_H

#include <protobuf-c/protobuf-c.h>

#include "proto/error.h"
#include "proto/memory.h"

typedef struct fuzz_target {
    /* One of these two tries an input, and the pool is freed afterwards. Bytes are followed by a zero. */
    void (*try_bytes)(const char *bytes, size_t size, tl_pool *pool);
    void (*try_message)(void *message, tl_pool *pool);

    /* Of those messages, which are mutated field by field. For bytes, its field names join the words. */
    const ProtobufCMessageDescriptor *schema;
    const char *const *words; /* For the dictionary, up to a NULL. */

    /* Makes the first inputs, and adds each as a seed. */
    void (*sow)(tl_pool *pool);
} fuzz_target;

extern const fuzz_target target;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A larger one is left out, as it would be slow to run. */
enum { MOST_SEED_BYTES = 15 << 10 };

void add_seed(const void *bytes, size_t size);
void add_text_seeds(const char *const *texts);
void add_message_seed(const void *message);

/* Ends the run with a finding. */
#define REQUIRE(condition) ((condition) ? (void)0 : report_broken(#condition, __FILE__, __LINE__))
_Noreturn void report_broken(const char *condition, const char *file, int line);

/* A refusal gives a cause, and is safe to print. */
void require_explained(const tl_error *error);

/* A path in a folder of this process's own. Its file is removed after each input. */
const char *scratch_path(const char *name, tl_pool *pool);
void write_file(const char *path, const void *bytes, size_t size);
const char *read_text(const char *path, tl_pool *pool);

ProtobufCBinaryData pack(const void *message, tl_pool *pool);

/* NULL if the bytes are no such message. */
void *unpack(const ProtobufCMessageDescriptor *descriptor, const void *bytes, size_t size, tl_pool *pool);

/* The YAML must be sound. */
void *from_yaml(const ProtobufCMessageDescriptor *descriptor, const char *yaml, tl_pool *pool);

/* Visits the message and all within it, until a visit returns false. */
typedef bool message_visitor(void *context, ProtobufCMessage *message);
bool each_message(ProtobufCMessage *message, message_visitor *visit, void *context);

#endif
