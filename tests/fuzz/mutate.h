/* Random changes to any message, field by field. Nearly every change to its bytes would only make it undecodable. */
#ifndef TL_FUZZ_MUTATE_H
#define TL_FUZZ_MUTATE_H

#include <stdint.h>

#include "proto/memory.h"

/* Sets, changes, adds or removes one value, at any depth. */
void mutate_message(ProtobufCMessage *message, uint64_t seed, tl_pool *pool);

/* Adds a part of the donor where one of its type can go. */
void graft_message(ProtobufCMessage *message, ProtobufCMessage *donor, uint64_t seed, tl_pool *pool);

/* libFuzzer's own. Returns the new size. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

#endif
