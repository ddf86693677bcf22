/* What really happened, and what was really checked. */
#ifndef TL_SIMULATION_COUNTS_H
#define TL_SIMULATION_COUNTS_H

#define COUNTS(X)                                                \
    X(SEEDS, "seeds")                                            \
    X(KEYED_SEEDS, "seeds with a key")                           \
    X(SECONDS, "simulated seconds")                              \
    X(RUNS, "rooms opened")                                      \
    X(LOCKSTEP_RUNS, "rooms in lockstep")                        \
    X(SEATED_RUNS, "rooms with seats")                           \
    X(RULED_RUNS, "rooms with rules")                            \
    X(TURNS, "turns of rooms")                                   \
    X(PAUSED_TURNS, "turns in a pause")                          \
    X(SPAWNS, "bodies spawned")                                  \
    X(REMOVALS, "bodies removed")                                \
    X(CONNECTIONS, "connections")                                \
    X(MESSAGES, "messages delivered")                            \
    X(WEATHER_CHANGES, "changes of loss, delay and repeats")     \
    X(OUTAGES, "outages")                                        \
    X(TIMEOUTS, "ends that gave up on the other")                \
    X(SERVER_STALLS, "stalls of the server")                     \
    X(JOB_STALLS, "stalls of a job")                             \
    X(DISK_STALLS, "stalls of the disk")                         \
    X(CLIENT_STALLS, "stalls of a client")                       \
    X(CLIENT_CRASHES, "crashes of a client")                     \
    X(FLOODS, "floods of calls")                                 \
    X(RETURNS, "returns to a seat")                              \
    X(TAKEOVERS, "connections replaced while thought alive")     \
    X(RESETS, "resets seen by clients")                          \
    X(ENDINGS, "ends of rooms seen by clients")                  \
    X(STOPS, "orderly restarts")                                 \
    X(KILLS, "restarts after a kill")                            \
    X(PACKED_SNAPSHOTS, "packed snapshots checked")              \
    X(PLAIN_SNAPSHOTS, "plain snapshots checked")                \
    X(EXACT_SNAPSHOTS, "exact states checked")                   \
    X(MIRRORED_BODIES, "mirrored bodies checked")                \
    X(LAGGING_BODIES, "of them lagging")                         \
    X(DRAWN_BODIES, "drawn bodies checked")                      \
    X(CONVERGED_MIRRORS, "mirrors converged")                    \
    X(NARROWED_MIRRORS, "of them narrowed by a group or radius") \
    X(ACTED_INPUTS, "marked inputs that acted once")             \
    X(TRESPASSES, "pushes on another's body refused")            \
    X(THROTTLES, "throttles traced to their holders")            \
    X(FETCHES, "geometries fetched")                             \
    X(FULL_QUEUES, "queues found at their bound")                \
    X(EXACT_SAVES, "saves that went on bit for bit")             \
    X(INEXACT_SAVES, "saves that said they could not")           \
    X(RESUMED_RUNS, "rooms resumed from checkpoints")            \
    X(REPLAYED_RUNS, "recordings replayed")                      \
    X(REPLAYED_TURNS, "turns replayed")

#define COUNT_NAME(name, words) name,
typedef enum count_kind { COUNTS(COUNT_NAME) COUNT_KINDS } count_kind;

#endif
