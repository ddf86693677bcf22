/* What random scenes, commands and queries are made of. invent.c reads these tables. */
#ifndef TL_TESTS_GRAMMAR_H
#define TL_TESTS_GRAMMAR_H

/* Each text is a list of choices, parted by "|". Texts that start with "=" all make the same one of their four choices.
 * A choice is written out as it stands, but for these:
 *
 *   <name>    a rule or a quantity
 *   <name?>   the same, one time in three
 *   <name*3>  0 to 3 times, and with a + for the *, 1 to 3. Meanwhile, # counts them from 0
 *   <$name>   one of the numbers that # had when that rule was last repeated
 *   <@name>   a vector whose size is that quantity
 *   <site>    the point around which the scene lies
 *   <place>   a point that is mostly near it */
typedef struct rule {
    const char *name, *usual, *extreme;
} rule;

/* The usual values of a scaled quantity grow and shrink with the whole scene. */
enum { MAY_BE_ZERO = 1, SIGNED = 2, SCALED = 4 };

typedef struct quantity {
    const char *name;
    double low, high;   /* The usual values. */
    double least, most; /* The legal sizes. */
    unsigned traits;
} quantity;

enum { MOST_RULES = 128 };

/* Each ends with an entry that has no name. */
extern const rule rules[];
extern const quantity quantities[];

#endif
