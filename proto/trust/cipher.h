/* The cryptography of tokens and tunnels, and the numbering that lets each message open only once. */
#ifndef TL_TRUST_CIPHER_H
#define TL_TRUST_CIPHER_H

#include <sodium.h>
#include <stdbool.h>

#include "wire/link.h"

enum {
    TL_SECRET_BYTES = 32,
    TL_TAG_BYTES = crypto_aead_chacha20poly1305_ietf_ABYTES,
    TL_NUMBER_BYTES = 4, /* Of the counter, before a message on the unreliable channel. */
    TL_REPLAY_WINDOW = 1024,
    TL_BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
};

typedef struct tl_secret {
    uint8_t bytes[TL_SECRET_BYTES];
} tl_secret;

/* Comes before any other use of libsodium, any number of times. */
void tl_cipher_prepare(void);

/* HMAC-SHA256. */
tl_secret tl_hmac(const void *key, size_t key_size, const void *data, size_t size);

/* One direction of a tunnel, at one of its ends. All but the key start at zero. */
typedef struct tl_cipher {
    tl_secret key;
    uint64_t next[TL_CHANNEL_COUNT];        /* One above the highest counter that was sealed or opened. */
    uint64_t opened[TL_REPLAY_WINDOW / 64]; /* A bit for each recent unreliable counter, modulo the window. */
} tl_cipher;

size_t tl_cipher_overhead(tl_channel channel);

/* Writes `size` bytes and the overhead. */
void tl_cipher_seal(tl_cipher *cipher, tl_channel channel, const uint8_t *plain, size_t size, uint8_t *sealed);

/* Writes `size` bytes less the overhead. A failure leaves the cipher as it was. */
bool tl_cipher_open(tl_cipher *cipher, tl_channel channel, const uint8_t *sealed, size_t size, uint8_t *plain);

#endif
