/* Any message as JSON. Write errors are left on the stream, for the caller's fflush or ferror. */
#ifndef TL_PROTO_JSON_H
#define TL_PROTO_JSON_H

#include <protobuf-c/protobuf-c.h>
#include <stdio.h>

#include "proto/writer.h"

/* Prints one object, with no newline. Keys are the field names, in the order of their numbers.
 *
 * A field that is not set is left out, as is an empty vector (a list of doubles). Other lists are printed even when
 * empty. Numbers read back to the same bits, and those that are not finite become null. An enum is its name in lower
 * case, and bytes are hexadecimal. */
void tl_json_print(FILE *out, const ProtobufCMessage *message);

/* Prints a quoted string that is valid UTF-8 and safe for a terminal, whatever the text holds. */
void tl_json_print_string(FILE *out, const char *text);

/* The same two, to a writer. */
void tl_json_write(tl_writer *out, const ProtobufCMessage *message);
void tl_json_write_string(tl_writer *out, const char *text);

/* The next item of a list, or NULL after the last. */
typedef const ProtobufCMessage *tl_json_feed(void *context, const ProtobufCFieldDescriptor *field);

/* Takes the items of the message's own empty lists from `feed`, so that they need not all exist at once. */
void tl_json_print_fed(FILE *out, const ProtobufCMessage *message, tl_json_feed *feed, void *context);

#endif
