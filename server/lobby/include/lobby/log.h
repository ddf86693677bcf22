/* What the server has to tell its operator. */
#ifndef TL_LOBBY_LOG_H
#define TL_LOBBY_LOG_H

typedef enum tl_log_level { TL_LOG_INFO, TL_LOG_WARNING, TL_LOG_ERROR, TL_LOG_LEVEL_COUNT } tl_log_level;

/* Takes one printable line. `room` is NULL unless it is about one. */
typedef void tl_log_sink(void *context, tl_log_level level, const char *room, const char *text);

#endif
