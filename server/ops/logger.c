#include "ops/logger.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

#include "proto/json.h"
#include "proto/text.h"

static const uint64_t last_wait = 1000000000; /* ns */

static const char *const format_names[TL_LOG_FORMAT_COUNT] = {"text", "json"};
static const char *const level_names[TL_LOG_LEVEL_COUNT] = {"info", "warning", "error"};

struct tl_logger {
    int descriptor;
    tl_logger_options options;
    pthread_t thread;
    tl_writer taken; /* The thread's. */

    uv_mutex_t lock;
    uv_cond_t has_work, has_ended;
    tl_writer waiting;
    uint64_t dropped, unreported;
    bool is_closing, is_closed;
};

/* Options */

static bool choose(const char *word, const char *const *names, int count, int *chosen, tl_error *error)
{
    tl_suggestion suggestion = {.word = word};
    for (*chosen = 0; *chosen < count; ++*chosen) {
        if (tl_text_is_word(word, names[*chosen]))
            return true;
        tl_suggestion_offer(&suggestion, names[*chosen]);
    }
    return tl_fail(error, "\"%s\" is unknown%s", word, tl_suggestion_hint(&suggestion, "there are"));
}

bool tl_read_log_format(char *const *words, void *target, tl_error *error)
{
    return choose(words[0], format_names, TL_LOG_FORMAT_COUNT, target, error);
}

bool tl_read_log_level(char *const *words, void *target, tl_error *error)
{
    return choose(words[0], level_names, TL_LOG_LEVEL_COUNT, target, error);
}

/* Lines */

static void write_time(tl_writer *out)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char seconds[32];
    (void)strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &(struct tm){0}));
    tl_write_short(out, "%s.%03ldZ", seconds, now.tv_nsec / 1000000);
}

static void write_as_text(tl_writer *out, tl_log_level level, const char *room, const char *text)
{
    write_time(out);
    tl_write_short(out, " %s ", level_names[level]);
    if (room) {
        tl_write_text(out, "room=");
        tl_json_write_string(out, room);
        tl_write_text(out, " ");
    }
    tl_write_text(out, text);
    tl_write_text(out, "\n");
}

static void write_as_json(tl_writer *out, tl_log_level level, const char *room, const char *text)
{
    tl_write_text(out, "{\"time\":\"");
    write_time(out);
    tl_write_short(out, "\",\"level\":\"%s\"", level_names[level]);
    if (room) {
        tl_write_text(out, ",\"room\":");
        tl_json_write_string(out, room);
    }
    tl_write_text(out, ",\"message\":");
    tl_json_write_string(out, text);
    tl_write_text(out, "}\n");
}

static void add_line(tl_logger *logger, tl_log_level level, const char *room, const char *text)
{
    (logger->options.format == TL_LOG_JSON ? write_as_json : write_as_text)(&logger->waiting, level, room, text);
}

void tl_log(tl_logger *logger, tl_log_level level, const char *room, const char *format, ...)
{
    if (level < logger->options.least)
        return;
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tl_text_make_printable(text);

    uv_mutex_lock(&logger->lock);
    if (logger->waiting.length < TL_LOG_BACKLOG) {
        add_line(logger, level, room, text);
        uv_cond_signal(&logger->has_work);
    } else {
        logger->dropped++;
        logger->unreported++;
    }
    uv_mutex_unlock(&logger->lock);
}

uint64_t tl_logger_dropped(tl_logger *logger)
{
    uv_mutex_lock(&logger->lock);
    uint64_t dropped = logger->dropped;
    uv_mutex_unlock(&logger->lock);
    return dropped;
}

/* The thread */

static void report_gap(tl_logger *logger)
{
    if (logger->unreported == 0)
        return;
    char text[96];
    (void)snprintf(text, sizeof text, "the log was not read in time, so %" PRIu64 " lines are missing here",
                   logger->unreported);
    add_line(logger, TL_LOG_WARNING, NULL, text);
    logger->unreported = 0;
}

/* Waits for lines. False once there will be no more. */
static bool take_lines(tl_logger *logger)
{
    uv_mutex_lock(&logger->lock);
    while (logger->waiting.length == 0 && !logger->is_closing)
        uv_cond_wait(&logger->has_work, &logger->lock);
    report_gap(logger);
    tl_writer spare = logger->taken;
    logger->taken = logger->waiting;
    logger->waiting = spare;
    logger->waiting.length = 0;
    logger->is_closed = logger->taken.length == 0;
    uv_cond_signal(&logger->has_ended);
    uv_mutex_unlock(&logger->lock);
    return logger->taken.length > 0;
}

/* The descriptor is shared with other processes, so whether it blocks is not ours to choose. */
static bool write_all(int descriptor, const char *text, size_t length)
{
    while (length > 0) {
        ssize_t written = write(descriptor, text, length);
        if (written >= 0) {
            text += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

/* Line by line, so that another writer to the same pipe cuts none in two. Returns how many were lost. */
static uint64_t write_lines(int descriptor, const tl_writer *lines)
{
    uint64_t lost = 0;
    for (const char *line = lines->text, *end; line < lines->text + lines->length; line = end) {
        end = strchr(line, '\n') + 1;
        lost += !write_all(descriptor, line, (size_t)(end - line));
    }
    return lost;
}

static void *run_thread(void *context)
{
    tl_logger *logger = context;
    while (take_lines(logger)) {
        uint64_t lost = write_lines(logger->descriptor, &logger->taken);
        uv_mutex_lock(&logger->lock);
        logger->dropped += lost;
        uv_mutex_unlock(&logger->lock);
    }
    return NULL;
}

tl_logger *tl_logger_create(int descriptor, tl_logger_options options)
{
    tl_logger *logger = tl_allocate(1, sizeof *logger);
    logger->descriptor = descriptor;
    logger->options = options;
    /* Each fails only for want of memory. */
    if (uv_mutex_init(&logger->lock) || uv_cond_init(&logger->has_work) || uv_cond_init(&logger->has_ended) ||
        pthread_create(&logger->thread, NULL, run_thread, logger))
        abort();
    return logger;
}

void tl_logger_destroy(tl_logger *logger)
{
    uv_mutex_lock(&logger->lock);
    logger->is_closing = true;
    uv_cond_signal(&logger->has_work);
    while (!logger->is_closed && uv_cond_timedwait(&logger->has_ended, &logger->lock, last_wait) == 0)
        ;
    bool is_stuck = !logger->is_closed;
    uv_mutex_unlock(&logger->lock);
    if (is_stuck) {
        pthread_detach(logger->thread);
        return;
    }
    pthread_join(logger->thread, NULL);
    uv_cond_destroy(&logger->has_work);
    uv_cond_destroy(&logger->has_ended);
    uv_mutex_destroy(&logger->lock);
    free(logger->waiting.text);
    free(logger->taken.text);
    free(logger);
}
