#ifndef TL_TRUST_CLAIMS_H
#define TL_TRUST_CLAIMS_H

#include "proto/memory.h"
#include "trust/token.h"

/* Reads a token up to its last dot, whose signature has been checked. The texts go into the pool. No error quotes a
 * value. */
bool tl_claims_read(const char *unsigned_token, tl_claims *claims, tl_pool *texts, tl_error *error);

/* As a token spells it. */
const char *tl_claims_role_word(Tl__Role role);

#endif
