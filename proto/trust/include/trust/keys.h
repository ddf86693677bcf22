/* The secrets that a server shares with its game's backend. No error ever quotes one. */
#ifndef TL_TRUST_KEYS_H
#define TL_TRUST_KEYS_H

#include <stddef.h>

#include "proto/error.h"

enum { TL_KEY_LENGTH = 64, TL_MAX_KEYS = 2 };

/* Hexadecimal digits. The text itself is the secret, as libraries for JSON Web Tokens take it. */
typedef struct tl_key {
    char text[TL_KEY_LENGTH + 1];
} tl_key;

/* The first signs new tokens, and either passes them. */
typedef struct tl_keyring {
    tl_key keys[TL_MAX_KEYS];
    size_t count;
} tl_keyring;

/* Writes a new key that only its owner can read. It never replaces a file. */
bool tl_key_create_file(const char *path, tl_error *error);

/* Reads the files or, if there are none, THRUSTLINE_KEY and THRUSTLINE_OLD_KEY. The ring may end up empty. A failure
 * names the file or the variable, and leaves the ring as it was. */
bool tl_keyring_load(tl_keyring *ring, const char *const *paths, size_t path_count, tl_error *error);

#endif
