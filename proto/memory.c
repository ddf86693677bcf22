#include "proto/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under ASan, what a pool has not handed out is out of bounds, and so is a gap after each allocation. GCC tells of ASan
 * in the first way, and Clang in the second. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { GAP_WORDS = 2 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP_WORDS = 0 };
#endif

/* Blocks start small, since most pools hold one message. */
enum { FIRST_BLOCK_WORDS = 120, BLOCK_WORDS = 8192 };

enum { MOST_CACHED_BYTES = 1032 };

struct tl_pool_block {
    struct tl_pool_block *older;
    uint64_t words[];
};

static void *or_abort(void *memory)
{
    if (!memory) {
        (void)fputs("thrustline: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *tl_allocate(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count ? count : 1, size, &bytes) || bytes > MOST_CACHED_BYTES)
        return or_abort(calloc(count ? count : 1, size));
    /* glibc's calloc passes by its cache of small blocks. Without `volatile`, the compiler would make this into one. */
    void *volatile memory = or_abort(malloc(bytes));
    return memset(memory, 0, bytes);
}

void *tl_reserve(void *items, size_t *capacity, size_t count, size_t size)
{
    if (items && count <= *capacity)
        return items;
    *capacity = count + count / 2 + 8;
    size_t bytes;
    return or_abort(__builtin_mul_overflow(*capacity, size, &bytes) ? NULL : realloc(items, bytes));
}

ProtobufCBinaryData tl_pack(const ProtobufCMessage *message)
{
    uint8_t *data = tl_allocate(protobuf_c_message_get_packed_size(message), 1);
    return (ProtobufCBinaryData){protobuf_c_message_pack(message, data), data};
}

void *tl_message_copy(const ProtobufCMessage *message)
{
    ProtobufCBinaryData packed = tl_pack(message);
    void *copy = protobuf_c_message_unpack(message->descriptor, NULL, packed.len, packed.data);
    free(packed.data);
    return or_abort(copy);
}

void *tl_pool_allocate(tl_pool *pool, size_t count, size_t size)
{
    size_t words = (count * size + sizeof(uint64_t) - 1) / sizeof(uint64_t) + GAP_WORDS;
    if (!pool->newest || words > pool->capacity - pool->used) {
        size_t usual = FIRST_BLOCK_WORDS + 3 * pool->capacity;
        usual = usual < BLOCK_WORDS ? usual : BLOCK_WORDS;
        size_t capacity = words > usual ? words : usual;
        struct tl_pool_block *block = tl_allocate(1, sizeof *block + capacity * sizeof(uint64_t));
        ASAN_POISON_MEMORY_REGION(block->words, capacity * sizeof(uint64_t));
        block->older = pool->newest;
        *pool = (tl_pool){.newest = block, .capacity = capacity, .filled = pool->filled + pool->capacity};
    }
    void *memory = pool->newest->words + pool->used;
    pool->used += words;
    ASAN_UNPOISON_MEMORY_REGION(memory, count * size);
    return memory;
}

void *tl_pool_copy(tl_pool *pool, const void *items, size_t count, size_t size)
{
    void *copy = tl_pool_allocate(pool, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *tl_pool_copy_text(tl_pool *pool, const char *text, size_t length)
{
    return memcpy(tl_pool_allocate(pool, length + 1, 1), text, length);
}

char *tl_pool_keep(tl_pool *pool, const char *text)
{
    return text ? tl_pool_copy_text(pool, text, strlen(text)) : NULL;
}

char *tl_copy_text(const char *text)
{
    return text ? memcpy(or_abort(malloc(strlen(text) + 1)), text, strlen(text) + 1) : NULL;
}

char *tl_pool_format(tl_pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = tl_pool_allocate(pool, size, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *tl_pool_message(tl_pool *pool, const ProtobufCMessageDescriptor *descriptor)
{
    void *message = tl_pool_allocate(pool, 1, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}

void tl_pool_clear(tl_pool *pool)
{
    if (!pool->newest)
        return;
    if (pool->newest->older) {
        size_t roomy = pool->capacity + pool->filled;
        tl_pool_free(pool);
        tl_pool_allocate(pool, roomy, sizeof(uint64_t));
    } else {
        ASAN_UNPOISON_MEMORY_REGION(pool->newest->words, pool->used * sizeof(uint64_t));
        memset(pool->newest->words, 0, pool->used * sizeof(uint64_t));
    }
    ASAN_POISON_MEMORY_REGION(pool->newest->words, pool->used * sizeof(uint64_t));
    pool->used = 0;
}

void tl_pool_free(tl_pool *pool)
{
    while (pool->newest) {
        struct tl_pool_block *older = pool->newest->older;
        free(pool->newest);
        pool->newest = older;
    }
    *pool = (tl_pool){0};
}
