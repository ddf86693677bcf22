/* Text of any script, measured in a terminal's cells. Controls and invalid bytes show as question marks. The locale's
 * LC_CTYPE must be UTF-8. */
#ifndef TL_LABEL_H
#define TL_LABEL_H

#include <stdio.h>

int tl_label_width(const char *text);

/* Prints the text, cut with an ellipsis if it needs more than `room` cells. Returns the cells that it took. */
int tl_label_print(FILE *out, const char *text, int room);

/* Writes the number into `text`, and returns where it starts there: what rounds to zero has no sign. */
const char *tl_label_number(char *text, size_t size, double value, int decimals);

#endif
