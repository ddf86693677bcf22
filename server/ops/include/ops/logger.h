/* The server's log. A thread of its own writes it, so a reader that has stopped holds up nobody. */
#ifndef TL_OPS_LOGGER_H
#define TL_OPS_LOGGER_H

#include <stdint.h>

#include "cli/cli.h"
#include "lobby/log.h"

/* While this much waits to be written, further lines are dropped. */
enum { TL_LOG_BACKLOG = 1 << 20 };

typedef enum tl_log_format { TL_LOG_TEXT, TL_LOG_JSON, TL_LOG_FORMAT_COUNT } tl_log_format;

typedef struct tl_logger_options {
    tl_log_format format;
    tl_log_level least;
} tl_logger_options;

tl_cli_reader tl_read_log_format, tl_read_log_level;

typedef struct tl_logger tl_logger;

/* The descriptor stays the caller's. */
tl_logger *tl_logger_create(int descriptor, tl_logger_options options);

/* Waits up to a second for what has yet to be written, and then leaves its thread to end with the process. */
void tl_logger_destroy(tl_logger *logger);

/* Adds one line, whatever the texts hold. `room` may be NULL. These two are for any thread. */
void tl_log(tl_logger *logger, tl_log_level level, const char *room, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
uint64_t tl_logger_dropped(tl_logger *logger);

#endif
