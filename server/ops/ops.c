#include "ops/ops.h"

#include <stdlib.h>
#include <uv.h>

#include "agones.h"
#include "exposition.h"
#include "metrics.h"
#include "proto/clock.h"

enum { BEAT_MILLISECONDS = 1000, UNAVAILABLE = 503 };

struct tl_ops {
    tl_host *host; /* NULL once it has stopped. Its loop then still runs for a moment, without a lobby. */
    tl_logger *logger;
    const tl_archive *archive;
    tl_agones *agones; /* Or NULL. */
    double started;
    uv_timer_t beat; /* The host closes it with its loop. */
};

/* `trouble` is NULL if all is well. */
static void answer_with(tl_web_response *response, const char *trouble)
{
    if (trouble)
        response->status = UNAVAILABLE;
    tl_write_short(&response->body, "%s\n", trouble ? trouble : "ok");
}

static void answer_metrics(void *context, tl_web_response *response)
{
    const tl_ops *ops = context;
    if (!ops->host) {
        answer_with(response, "stopped");
        return;
    }
    response->type = TL_EXPOSITION_TYPE;
    tl_write_metrics(&response->body, ops->host, ops->logger, ops->archive, ops->started);
}

/* The loop that answers is the one that runs the rooms, so an answer is the proof. */
static void answer_health(void *context, tl_web_response *response)
{
    answer_with(response, ((const tl_ops *)context)->host ? NULL : "stopped");
}

static const char *why_not_ready(const tl_ops *ops)
{
    if (!ops->host)
        return "stopped";
    tl_lobby_figures figures = tl_lobby_measure(tl_host_lobby(ops->host));
    if (figures.is_draining)
        return "draining";
    return figures.is_full ? "full" : NULL;
}

static void answer_readiness(void *context, tl_web_response *response)
{
    answer_with(response, why_not_ready(context));
}

static void on_beat(uv_timer_t *timer)
{
    const tl_ops *ops = timer->data;
    tl_host_traffic(ops->host); /* Or the counts could wrap between two scrapes. */
    if (ops->agones) {
        tl_lobby_figures figures = tl_lobby_measure(tl_host_lobby(ops->host));
        tl_agones_report(ops->agones, &figures);
    }
}

tl_ops *tl_ops_create(tl_host *host, tl_logger *logger, tl_ops_options options)
{
    tl_ops *ops = tl_allocate(1, sizeof *ops);
    *ops = (tl_ops){.host = host, .logger = logger, .archive = options.archive, .started = tl_date(), .beat.data = ops};
    if (options.agones_port)
        ops->agones = tl_agones_create(tl_host_loop(host), logger, options);
    tl_web *web = tl_host_web(host);
    if (web) {
        tl_web_route(web, "/metrics", answer_metrics, ops);
        tl_web_route(web, "/healthz", answer_health, ops);
        tl_web_route(web, "/readyz", answer_readiness, ops);
    }
    uv_timer_init(tl_host_loop(host), &ops->beat);
    uv_timer_start(&ops->beat, on_beat, 0, BEAT_MILLISECONDS);
    return ops;
}

void tl_ops_stop(tl_ops *ops)
{
    uv_timer_stop(&ops->beat);
    ops->host = NULL;
}

void tl_ops_destroy(tl_ops *ops)
{
    if (ops->agones)
        tl_agones_destroy(ops->agones);
    free(ops);
}
