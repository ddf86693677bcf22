/* What a command prints on standard output: which bodies, in what style, and how often. */
#ifndef TL_REPORT_H
#define TL_REPORT_H

#include "session.h"
#include "table.h"

typedef enum tl_report_style {
    TL_REPORT_JSON,   /* A state line each time. */
    TL_REPORT_TABLE,  /* A summary and a table each time. */
    TL_REPORT_SCREEN, /* The same, drawn over the last one and cut to the terminal's height. */
    TL_REPORT_LOG,    /* One long table, whose rows start with their time. */
} tl_report_style;

/* Set the first four fields and zero the rest. */
typedef struct tl_report {
    tl_report_style style;
    char *const *names; /* With none, every body. */
    size_t name_count;
    double every; /* s of the server's time, for tl_report_offer. With 0, every snapshot. */

    bool started;
    uint64_t first_tick, last_tick;
    tl_view view;
    tl_table table;
    char *scoreboard; /* The lines about players and properties that were printed last. */
} tl_report;

/* Fails the session, with a suggestion, if the world lacks one of the named bodies. */
bool tl_report_check_names(const tl_report *report, tl_session *session);

/* Prints and flushes the session's current snapshot, unless that is the one printed last. */
void tl_report_print(tl_report *report, tl_session *session);

/* The same, if it is the first snapshot of a new period. */
void tl_report_offer(tl_report *report, tl_session *session);

/* Leaves the terminal ready for a prompt, and frees the report. */
void tl_report_end(tl_report *report);

#endif
