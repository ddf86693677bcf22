/* Prometheus' text format, version 0.0.4. */
#ifndef TL_OPS_EXPOSITION_H
#define TL_OPS_EXPOSITION_H

#include "proto/writer.h"

#define TL_EXPOSITION_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* Comes before a metric's samples. One whose name ends in _total is a counter, and any other a gauge. */
void tl_expose_family(tl_writer *out, const char *name, const char *help);
void tl_expose_histogram(tl_writer *out, const char *name, const char *help);

/* `label` may be NULL. `text` is its value, and may hold anything. */
void tl_expose_sample(tl_writer *out, const char *name, const char *label, const char *text, double value);

/* A family with one sample. */
void tl_expose(tl_writer *out, const char *name, const char *help, double value);

#endif
