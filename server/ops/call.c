#include "ops/call.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum { MAX_ANSWER = 1 << 20 };

static const struct timeval patience = {.tv_sec = 2};

/* With HTTP/1.0 the answer is never chunked, and ends with the connection. */
static bool receive_all(int connection, tl_writer *answer)
{
    char part[4096];
    for (ssize_t size = 1; size != 0 && answer->length < MAX_ANSWER;) {
        size = recv(connection, part, sizeof part, 0);
        if (size >= 0)
            tl_write_bytes(answer, part, (size_t)size);
        else if (errno != EINTR) /* With a time-out, the system does not restart the call. */
            return answer->length > 0;
    }
    return true;
}

static bool exchange(int connection, tl_address address, const char *request, tl_writer *answer)
{
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    struct sockaddr_in name = {.sin_family = AF_INET, .sin_port = htons(address.port)};
    memcpy(&name.sin_addr, address.host, sizeof address.host);
    return connect(connection, (struct sockaddr *)&name, sizeof name) == 0 &&
           send(connection, request, strlen(request), MSG_NOSIGNAL) >= 0 && receive_all(connection, answer);
}

static int read_answer(const char *answer, tl_writer *kept, tl_error *error)
{
    const char *code = strchr(answer, ' '), *gap = strstr(answer, "\r\n\r\n");
    int status = code && strncmp(answer, "HTTP/", 5) == 0 ? (int)strtol(code, NULL, 10) : 0;
    const char *body = gap ? gap + 4 : "";
    if (kept)
        tl_write_text(kept, body);
    if (status)
        tl_fail(error, "it answered %d: %.*s", status, (int)strcspn(body, "\r\n"), body);
    else
        tl_fail(error, "it did not answer in HTTP");
    return status;
}

int tl_http_call(tl_address address, const char *method, const char *path, const char *json, tl_writer *body,
                 tl_error *error)
{
    char request[512];
    (void)snprintf(request, sizeof request,
                   "%s %s HTTP/1.0\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
                   method, path, tl_address_format(address).text, json ? strlen(json) : 0, json ? json : "");
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    tl_writer answer = {0};
    bool is_answered = connection >= 0 && exchange(connection, address, request, &answer);
    if (!is_answered)
        tl_fail(error, "%s", errno == EAGAIN || errno == EINPROGRESS ? "it did not answer in time" : strerror(errno));
    if (connection >= 0)
        close(connection);
    int status = is_answered ? read_answer(answer.text, body, error) : 0;
    free(answer.text);
    return status;
}
