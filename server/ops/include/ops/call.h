/* One small HTTP request to a process nearby. */
#ifndef TL_OPS_CALL_H
#define TL_OPS_CALL_H

#include "proto/writer.h"
#include "wire/address.h"

/* Blocks for up to two seconds at each stage. Returns the status, or 0 if there was none. Unless that is 200, the error
 * says what happened. `json` is a short body, or NULL. The answer's is added to `body`, unless that is NULL. */
int tl_http_call(tl_address address, const char *method, const char *path, const char *json, tl_writer *body,
                 tl_error *error);

#endif
