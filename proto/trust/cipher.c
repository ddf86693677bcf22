#include "cipher.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(TL_NUMBER_BYTES + TL_TAG_BYTES <= TL_MAX_OVERHEAD, "the transport leaves room for a seal");

enum { CHANNEL_BYTES = 4, COUNTER_BYTES = 8 };

typedef struct nonce {
    uint8_t bytes[CHANNEL_BYTES + COUNTER_BYTES];
} nonce;

void tl_cipher_prepare(void)
{
    if (sodium_init() < 0)
        abort();
}

tl_secret tl_hmac(const void *key, size_t key_size, const void *data, size_t size)
{
    tl_secret digest;
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, key, key_size);
    crypto_auth_hmacsha256_update(&state, data, size);
    crypto_auth_hmacsha256_final(&state, digest.bytes);
    sodium_memzero(&state, sizeof state);
    return digest;
}

static nonce make_nonce(tl_channel channel, uint64_t counter)
{
    nonce made = {{(uint8_t)channel}};
    for (size_t i = 0; i < COUNTER_BYTES; i++)
        made.bytes[CHANNEL_BYTES + i] = (uint8_t)(counter >> 8 * i);
    return made;
}

static size_t number_bytes(tl_channel channel)
{
    return channel == TL_CHANNEL_STATE ? TL_NUMBER_BYTES : 0;
}

size_t tl_cipher_overhead(tl_channel channel)
{
    return number_bytes(channel) + TL_TAG_BYTES;
}

void tl_cipher_seal(tl_cipher *cipher, tl_channel channel, const uint8_t *plain, size_t size, uint8_t *sealed)
{
    nonce once = make_nonce(channel, cipher->next[channel]++);
    memcpy(sealed, once.bytes + CHANNEL_BYTES, number_bytes(channel));
    crypto_aead_chacha20poly1305_ietf_encrypt(sealed + number_bytes(channel), NULL, plain, size, NULL, 0, NULL,
                                              once.bytes, cipher->key.bytes);
}

static bool decrypt(const tl_cipher *cipher, tl_channel channel, uint64_t counter, const uint8_t *sealed, size_t size,
                    uint8_t *plain)
{
    nonce once = make_nonce(channel, counter);
    return crypto_aead_chacha20poly1305_ietf_decrypt(plain, NULL, NULL, sealed, size, NULL, 0, once.bytes,
                                                     cipher->key.bytes) == 0;
}

/* The counter that ends in these bytes, among the 2^32 that start with the window. An older one is thus taken for one
 * far ahead, and fails to open. */
static uint64_t widen(const uint8_t *number, uint64_t next)
{
    uint32_t low = 0;
    for (size_t i = 0; i < TL_NUMBER_BYTES; i++)
        low |= (uint32_t)number[i] << 8 * i;
    uint64_t oldest = next > TL_REPLAY_WINDOW ? next - TL_REPLAY_WINDOW : 0;
    return oldest + (uint32_t)(low - oldest);
}

static uint64_t *word_of(tl_cipher *cipher, uint64_t counter)
{
    return &cipher->opened[counter % TL_REPLAY_WINDOW / 64];
}

static uint64_t bit_of(uint64_t counter)
{
    return (uint64_t)1 << counter % 64;
}

static bool open_unreliable(tl_cipher *cipher, const uint8_t *sealed, size_t size, uint8_t *plain)
{
    uint64_t *next = &cipher->next[TL_CHANNEL_STATE];
    uint64_t counter = widen(sealed, *next);
    if (counter < *next && (*word_of(cipher, counter) & bit_of(counter)))
        return false;
    if (!decrypt(cipher, TL_CHANNEL_STATE, counter, sealed + TL_NUMBER_BYTES, size - TL_NUMBER_BYTES, plain))
        return false;

    for (uint64_t skipped = *next; skipped < counter && skipped < *next + TL_REPLAY_WINDOW; skipped++)
        *word_of(cipher, skipped) &= ~bit_of(skipped);
    *word_of(cipher, counter) |= bit_of(counter);
    if (counter >= *next)
        *next = counter + 1;
    return true;
}

bool tl_cipher_open(tl_cipher *cipher, tl_channel channel, const uint8_t *sealed, size_t size, uint8_t *plain)
{
    if (size < tl_cipher_overhead(channel))
        return false;
    if (channel == TL_CHANNEL_STATE)
        return open_unreliable(cipher, sealed, size, plain);
    if (!decrypt(cipher, channel, cipher->next[channel], sealed, size, plain))
        return false;
    cipher->next[channel]++;
    return true;
}
