#include "metrics.h"

#include <math.h>
#include <stdlib.h>
#include <uv.h>

#include "exposition.h"
#include "lobby/figures.h"
#include "proto/fields.h"
#include "proto/names.h"
#include "proto/number.h"
#include "proto/usage.h"

/* Ticks */

static void write_tick_times(tl_writer *out, const tl_tick_record *record)
{
    enum { FIRST_OCTAVE = 5, LAST_OCTAVE = 20 }; /* From 32 microseconds to a second. */
    static const char bucket[] = "thrustline_tick_duration_seconds_bucket";
    tl_expose_histogram(out, "thrustline_tick_duration_seconds", "From a tick's start until its snapshots were sent.");
    uint64_t count = 0;
    for (int octave = FIRST_OCTAVE, next = 0; octave <= LAST_OCTAVE; octave++) {
        while (next <= octave * TL_TICK_BUCKETS_AN_OCTAVE)
            count += record->times[next++];
        tl_expose_sample(out, bucket, "le", tl_number_format(ldexp(1, octave) / 1e6).text, (double)count);
    }
    tl_expose_sample(out, bucket, "le", "+Inf", (double)record->ticks);
    tl_expose_sample(out, "thrustline_tick_duration_seconds_sum", NULL, NULL, record->seconds);
    tl_expose_sample(out, "thrustline_tick_duration_seconds_count", NULL, NULL, (double)record->ticks);
}

static void write_ticks(tl_writer *out, const tl_tick_record *record)
{
    write_tick_times(out, record);
    tl_expose(out, "thrustline_late_ticks_total", "Ticks that ended after the next was due.", (double)record->late);
    tl_expose(out, "thrustline_dropped_ticks_total", "Ticks that were left out after a stall.",
              (double)record->dropped);
}

/* Rooms and players */

static void write_occupancy(tl_writer *out, const tl_lobby_figures *now)
{
    tl_expose(out, "thrustline_rooms", "Open rooms, with those of batches.", (double)now->rooms);
    tl_expose(out, "thrustline_max_rooms", "The most rooms that may be open.", (double)now->max_rooms);
    tl_expose(out, "thrustline_players", "Clients that have been admitted, in any role.", (double)now->players);
    tl_expose(out, "thrustline_max_players", "The most clients that may join.", (double)now->max_players);
    tl_expose(out, "thrustline_pending_connections", "Connections that have yet to be admitted.",
              (double)now->strangers);
    tl_expose(out, "thrustline_draining", "1 while the server drains.", now->is_draining);
}

typedef struct scene_use {
    const char *name;
    double rooms, players;
} scene_use;

/* By scene, since a series for each room would grow without end. */
static void write_scenes(tl_writer *out, const tl_lobby *lobby)
{
    tl_names numbers = {0};
    scene_use *scenes = NULL;
    size_t capacity = 0;
    const Tl__RoomState *room;
    for (size_t i = 0; (room = tl_lobby_room_at(lobby, i)); i++) {
        if (!room->scene)
            continue;
        uint32_t number = tl_names_find(&numbers, room->scene);
        scenes = tl_reserve(scenes, &capacity, numbers.count + 1, sizeof *scenes);
        if (!number) {
            number = (uint32_t)numbers.count + 1;
            tl_names_put(&numbers, room->scene, number);
            scenes[number - 1] = (scene_use){.name = room->scene};
        }
        scenes[number - 1].rooms++;
        scenes[number - 1].players += room->clients;
    }
    tl_expose_family(out, "thrustline_scene_rooms", "Open rooms of each scene.");
    for (size_t i = 0; i < numbers.count; i++)
        tl_expose_sample(out, "thrustline_scene_rooms", "scene", scenes[i].name, scenes[i].rooms);
    tl_expose_family(out, "thrustline_scene_players", "Clients in the rooms of each scene.");
    for (size_t i = 0; i < numbers.count; i++)
        tl_expose_sample(out, "thrustline_scene_players", "scene", scenes[i].name, scenes[i].players);
    tl_names_free(&numbers);
    free(scenes);
}

/* Causes */

/* Each cause is there from the start, or a rate would miss its first rise. */
static void write_causes(tl_writer *out, const char *name, const char *help, const ProtobufCEnumDescriptor *causes,
                         const uint64_t *counts)
{
    tl_expose_family(out, name, help);
    for (const ProtobufCEnumValue *cause = causes->values; cause < causes->values + causes->n_values; cause++)
        tl_expose_sample(out, name, "cause", tl_enum_spelling(cause).text, (double)counts[cause->value]);
}

static void write_refusals(tl_writer *out, const tl_lobby_counts *counts)
{
    static const char *const faults[TL_FAULT_COUNT] = {
        [TL_FAULT_INVALID] = "invalid", [TL_FAULT_ROLE] = "role",     [TL_FAULT_OWNERSHIP] = "ownership",
        [TL_FAULT_PAUSED] = "paused",   [TL_FAULT_TIMING] = "timing",
    };
    const tl_tally *tally = &counts->tally;
    write_causes(out, "thrustline_refused_connections_total", "Connections that were not let in.",
                 &tl__dismissal__cause__descriptor, tally->turned_away);
    write_causes(out, "thrustline_dismissed_connections_total",
                 "Connections that the server ended after it let them in.", &tl__dismissal__cause__descriptor,
                 tally->dismissed);
    tl_expose_family(out, "thrustline_refused_commands_total", "Clients' commands that changed nothing.");
    for (size_t i = 0; i < TL_FAULT_COUNT; i++)
        tl_expose_sample(out, "thrustline_refused_commands_total", "cause", faults[i], (double)tally->refused[i]);
    tl_expose(out, "thrustline_refused_requests_total", "Requests about rooms that were refused.",
              (double)counts->refused_requests);
    write_causes(out, "thrustline_ended_rooms_total", "Rooms that have ended.", &tl__ending__cause__descriptor,
                 counts->endings);
}

/* Traffic */

static void write_transports(tl_writer *out, const char *name, const char *help, uint64_t udp, uint64_t websocket)
{
    tl_expose_family(out, name, help);
    tl_expose_sample(out, name, "transport", "udp", (double)udp);
    tl_expose_sample(out, name, "transport", "websocket", (double)websocket);
}

static void write_traffic(tl_writer *out, tl_udp_traffic udp, tl_web_counts web)
{
    write_transports(out, "thrustline_received_bytes_total", "Payload from clients.", udp.received_bytes,
                     web.received_bytes);
    write_transports(out, "thrustline_sent_bytes_total", "Payload to clients.", udp.sent_bytes, web.sent_bytes);
    tl_expose(out, "thrustline_received_datagrams_total", "UDP datagrams from clients.",
              (double)udp.received_datagrams);
    tl_expose(out, "thrustline_sent_datagrams_total", "UDP datagrams to clients.", (double)udp.sent_datagrams);
    tl_expose(out, "thrustline_dropped_datagrams_total", "Datagrams that the socket's buffer had no room for.",
              (double)udp.overflows);
    tl_expose(out, "thrustline_dropped_snapshots_total", "Snapshots that a WebSocket was too slow for.",
              (double)web.dropped_snapshots);
    tl_expose(out, "thrustline_refused_origins_total", "HTTP requests from pages of a foreign origin.",
              (double)web.refused_origins);
}

/* The disk */

static void write_archive(tl_writer *out, tl_archive_counts counts)
{
    tl_expose(out, "thrustline_checkpoints_total", "Checkpoints that have been written.", (double)counts.checkpoints);
    tl_expose(out, "thrustline_recorded_bytes_total", "What has been written to recordings.",
              (double)counts.recorded_bytes);
    tl_expose(out, "thrustline_failed_writes_total", "Writes of checkpoints and recordings that failed.",
              (double)counts.failures);
}

/* The process */

static void write_process(tl_writer *out, double started)
{
    tl_expose(out, "process_cpu_seconds_total", "CPU time of all threads.", tl_cpu_seconds());
    size_t resident;
    if (uv_resident_set_memory(&resident) == 0)
        tl_expose(out, "process_resident_memory_bytes", "Memory in RAM.", (double)resident);
    tl_expose(out, "process_start_time_seconds", "When the server began to serve, since 1970.", started);
    tl_expose_family(out, "thrustline_build_info", "Always 1.");
    tl_expose_sample(out, "thrustline_build_info", "version", TL_VERSION, 1);
}

void tl_write_metrics(tl_writer *out, tl_host *host, tl_logger *logger, const tl_archive *archive, double started)
{
    tl_lobby_figures figures = tl_lobby_measure(tl_host_lobby(host));
    write_ticks(out, figures.ticks);
    write_occupancy(out, &figures);
    write_scenes(out, tl_host_lobby(host));
    write_refusals(out, figures.counts);
    write_traffic(out, tl_host_traffic(host), tl_web_count(tl_host_web(host)));
    write_archive(out, tl_archive_count(archive));
    tl_expose(out, "thrustline_dropped_log_lines_total", "Lines that the log had no room for, or could not write.",
              (double)tl_logger_dropped(logger));
    write_process(out, started);
}
