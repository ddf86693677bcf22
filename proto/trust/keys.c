#include "trust/keys.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cipher.h"
#include "proto/file.h"

enum { MAX_FILE = 1 << 20 };

static bool write_key(int file)
{
    uint8_t random[TL_KEY_LENGTH / 2];
    tl_key key;
    tl_cipher_prepare();
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(key.text, sizeof key.text, random, sizeof random);
    bool written = dprintf(file, "%s\n", key.text) > 0 && fsync(file) == 0;
    sodium_memzero(random, sizeof random);
    sodium_memzero(&key, sizeof key);
    return written;
}

bool tl_key_create_file(const char *path, tl_error *error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0 && errno == EEXIST)
        return tl_fail(error, "%s: already exists, and a key never replaces a file", path);
    if (file < 0)
        return tl_fail(error, "%s: %s", path, strerror(errno));
    bool written = write_key(file) || tl_fail(error, "%s: %s", path, strerror(errno));
    close(file);
    if (!written)
        unlink(path);
    return written;
}

static size_t byte_order_mark(const char *text)
{
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        return 3;
    return strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0 ? 2 : 0;
}

/* Takes the digits, and lets white space stand around them. */
static bool parse_key(const char *text, size_t size, tl_key *key)
{
    size_t mark = byte_order_mark(text), count = 0;
    bool utf16 = mark == 2;
    for (size_t i = mark; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (isxdigit(byte) && count < TL_KEY_LENGTH)
            key->text[count++] = text[i];
        else if (!(utf16 && byte == 0) && !(isspace(byte) && count % TL_KEY_LENGTH == 0))
            return false;
    }
    key->text[count] = '\0';
    return count == TL_KEY_LENGTH;
}

static bool take_key(tl_keyring *ring, const char *source, const char *text, size_t size, tl_error *error)
{
    return parse_key(text, size, &ring->keys[ring->count++]) ||
           tl_fail(error, "%s: %s; a key is %d hexadecimal digits, as `thrustlined keygen` writes them", source,
                   size ? "is not a key" : "is empty", TL_KEY_LENGTH);
}

static bool load_file(tl_keyring *ring, const char *path, tl_error *error)
{
    size_t size = 0;
    tl_error cause;
    char *text = tl_file_read(path, MAX_FILE, &size, &cause);
    if (!text && parse_key(path, strlen(path), &(tl_key){0}))
        return tl_fail(error, "a key was given in place of its file's name; put it in a file, or in THRUSTLINE_KEY");
    if (!text)
        return tl_fail(error, "%s: %s", path, cause.message);
    bool taken = take_key(ring, path, text, size, error);
    sodium_memzero(text, size);
    free(text);
    return taken;
}

/* An empty THRUSTLINE_KEY is an error, since a secret that failed to arrive must not leave a server open. */
static bool load_environment(tl_keyring *ring, tl_error *error)
{
    const char *key = getenv("THRUSTLINE_KEY"), *old = getenv("THRUSTLINE_OLD_KEY");
    bool has_old = old && old[0];
    if (!key)
        return !has_old || tl_fail(error, "THRUSTLINE_OLD_KEY is set, but THRUSTLINE_KEY is not");
    return take_key(ring, "THRUSTLINE_KEY", key, strlen(key), error) &&
           (!has_old || take_key(ring, "THRUSTLINE_OLD_KEY", old, strlen(old), error));
}

bool tl_keyring_load(tl_keyring *ring, const char *const *paths, size_t path_count, tl_error *error)
{
    if (path_count > TL_MAX_KEYS)
        return tl_fail(error, "a server holds at most %d keys", TL_MAX_KEYS);
    tl_keyring loaded = {0};
    bool sound = path_count > 0 || load_environment(&loaded, error);
    for (size_t i = 0; sound && i < path_count; i++)
        sound = load_file(&loaded, paths[i], error);
    if (sound)
        *ring = loaded;
    sodium_memzero(&loaded, sizeof loaded);
    return sound;
}
