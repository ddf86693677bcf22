/* The one way in which the layers above the physics report a failure. */
#ifndef TL_PROTO_ERROR_H
#define TL_PROTO_ERROR_H

#include <stdbool.h>

/* The kinds of failure, as far as they are counted apart. */
typedef enum tl_fault {
    TL_FAULT_INVALID,
    TL_FAULT_ROLE,
    TL_FAULT_OWNERSHIP,
    TL_FAULT_PAUSED,
    TL_FAULT_TIMING,
    TL_FAULT_COUNT,
} tl_fault;

/* Both texts are safe to print, whatever a user's words put in them. */
typedef struct tl_error {
    char path[192];    /* The field at fault, such as "bodies[2].mass", or empty. */
    char message[512]; /* The cause and the way out, for a person. */
    tl_fault fault;
} tl_error;

/* Sets the message and clears the path. Returns false, so that `return tl_fail(...)` ends a check. */
bool tl_fail(tl_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Likewise, for a failure of another kind than TL_FAULT_INVALID. */
#define TL_FAIL_FOR(KIND, error, ...) (tl_fail(error, __VA_ARGS__), (error)->fault = TL_FAULT_##KIND, false)

/* Likewise, with what errno says. */
bool tl_fail_with_errno(tl_error *error);

/* Puts an enclosing field before the path, as a failure travels outward: "mass" becomes "bodies[2].mass".
 * Returns false. */
bool tl_fail_within(tl_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Both at once, for a fault in one key. */
bool tl_fail_at(tl_error *error, const char *key, const char *format, ...) __attribute__((format(printf, 3, 4)));

typedef struct tl_error_text {
    char text[sizeof(tl_error)];
} tl_error_text;

/* "path: message", or the message alone. */
tl_error_text tl_error_format(const tl_error *error);

#endif
