/* What a query found, for people or as a line of JSON. */
#ifndef TL_ANSWERS_H
#define TL_ANSWERS_H

#include <stdio.h>

#include "thrustline/client.h"

/* Each takes a TL_CLIENT_ANSWER. */
void tl_print_hit(const tl_client_event *event, bool json, FILE *out);
void tl_print_overlap(const tl_client_event *event, bool json, FILE *out);
void tl_print_inspection(const tl_client_event *event, bool json, FILE *out);

#endif
