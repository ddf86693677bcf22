/* Numbers to and from text, the same in every locale. */
#ifndef TL_PROTO_NUMBER_H
#define TL_PROTO_NUMBER_H

#include <stdbool.h>

/* Every whole number up to this one is a double, and so survives any JSON reader. */
#define TL_MAX_WHOLE 9007199254740991.0

/* Reads a finite decimal number that fills the whole text, such as -1.5 or 2e3. */
bool tl_number_parse(const char *text, double *value);

typedef struct tl_number_text {
    char text[32];
} tl_number_text;

/* Text that reads back to the same bits, and is short for a value such as 0.1. */
tl_number_text tl_number_format(double value);

#endif
