/* Allocation for the layers above the physics. Running out of memory aborts, so no caller checks. */
#ifndef TL_PROTO_MEMORY_H
#define TL_PROTO_MEMORY_H

#include <protobuf-c/protobuf-c.h>
#include <stddef.h>
#include <stdio.h>

/* Zeroed, never NULL, and released with free. */
void *tl_allocate(size_t count, size_t size) __attribute__((malloc, returns_nonnull));

/* Returns `items`, moved if need be so that it has room for `count` of them. Start from NULL and a capacity of 0. The
 * new room is not zeroed. */
void *tl_reserve(void *items, size_t *capacity, size_t count, size_t size) __attribute__((returns_nonnull));

/* The message's bytes, which are released with free. */
ProtobufCBinaryData tl_pack(const ProtobufCMessage *message);

/* A deep copy, to be released with protobuf_c_message_free_unpacked. */
void *tl_message_copy(const ProtobufCMessage *message) __attribute__((returns_nonnull));

/* Many small allocations that are released together. A zeroed pool is empty. */
typedef struct tl_pool {
    struct tl_pool_block *newest;
    size_t used, capacity; /* Words, of the newest block. */
    size_t filled;         /* The words of the older blocks. */
} tl_pool;

/* Zeroed, and aligned for any message. */
void *tl_pool_allocate(tl_pool *pool, size_t count, size_t size) __attribute__((returns_nonnull));

/* `items` may be NULL if there are none. */
void *tl_pool_copy(tl_pool *pool, const void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Copies `length` bytes and terminates them. */
char *tl_pool_copy_text(tl_pool *pool, const char *text, size_t length) __attribute__((returns_nonnull));

/* Each gives NULL for NULL. The second's copy is released with free. */
char *tl_pool_keep(tl_pool *pool, const char *text);
char *tl_copy_text(const char *text);

char *tl_pool_format(tl_pool *pool, const char *format, ...) __attribute__((format(printf, 2, 3), returns_nonnull));

/* A message with its defaults. */
void *tl_pool_message(tl_pool *pool, const ProtobufCMessageDescriptor *descriptor) __attribute__((returns_nonnull));

void tl_pool_free(tl_pool *pool);

/* Frees all that is in the pool, but keeps some memory for what comes next. */
void tl_pool_clear(tl_pool *pool);

#endif
