/* Symbols and numbers, in either direction. Each function writes the value that it is given, or ignores it and reads
 * one, and returns the value. So one description of the format serves the encoder, the decoder and the fitter. */
#ifndef TL_WIRE_PACKED_CODER_H
#define TL_WIRE_PACKED_CODER_H

#include <stdbool.h>

#include "integers.h"
#include "range.h"
#include "tables.h"

typedef uint32_t tl_tally[TL_LEANS][TL_SYMBOLS];

typedef struct tl_coder {
    tl_range range;
    bool reading;
    bool malformed;
    const tl_tables *tables;
    tl_tally *tallies; /* For each context, if the symbols that are written are to be counted. */
} tl_coder;

enum {
    TL_ESCAPE = TL_SYMBOLS - 1,
    TL_MAX_NUMBER_BITS = TL_PROBABILITY_BITS + 6 + 64,
};

static inline const uint16_t *tl_coder_row(const tl_coder *coder, int context, int lean)
{
    return coder->tables->starts[coder->tables->table_of[context]][lean];
}

static inline int tl_code_symbol(tl_coder *coder, int context, int lean, int symbol)
{
    const uint16_t *starts = tl_coder_row(coder, context, lean);
    if (coder->reading) {
        uint32_t part = tl_range_peek(&coder->range, TL_PROBABILITY_BITS);
        for (symbol = 0; starts[symbol + 1] <= part;)
            symbol++;
        tl_range_read(&coder->range, starts[symbol], starts[symbol + 1] - starts[symbol], TL_PROBABILITY_BITS);
        return symbol;
    }
    if (coder->tallies)
        coder->tallies[context][lean][symbol]++;
    tl_range_write(&coder->range, starts[symbol], starts[symbol + 1] - starts[symbol], TL_PROBABILITY_BITS);
    return symbol;
}

/* One of `count` things. */
static inline int tl_code_choice(tl_coder *coder, int context, int count, int choice)
{
    choice = tl_code_symbol(coder, context, 0, choice);
    coder->malformed |= choice >= count;
    return choice < count ? choice : 0;
}

/* The low `count` bits, at most 16. */
static inline uint32_t tl_code_bits(tl_coder *coder, int count, uint64_t value)
{
    uint32_t bits = coder->reading ? tl_range_peek(&coder->range, count) : (uint32_t)value & ((1U << count) - 1);
    if (coder->reading)
        tl_range_read(&coder->range, bits, 1, count);
    else
        tl_range_write(&coder->range, bits, 1, count);
    return bits;
}

/* What follows TL_ESCAPE. */
int64_t tl_code_large(tl_coder *coder, int64_t number);

/* A symbol tells the sign and a class of magnitudes, and plain bits tell which of the class. */
static inline int64_t tl_code_number(tl_coder *coder, int context, int lean, int64_t number)
{
    static const uint8_t small_classes[16] = {0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7};
    static const uint8_t class_bits[] = {0, 0, 0, 0, 1, 1, 2, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    static const uint16_t class_starts[] = {0,  1,   2,   3,   4,    6,    8,    12,   16,    32,
                                            64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint64_t magnitude = tl_magnitude(number);
    /* Most numbers are tiny, and are their own class. */
    if (!coder->reading && magnitude < 4) {
        tl_code_symbol(coder, context, lean, 2 * (int)magnitude - (number > 0));
        return number;
    }
    int class = magnitude < 16 ? small_classes[magnitude] : tl_bit_length(magnitude) + 3;
    int symbol = tl_code_symbol(coder, context, lean, tl_least(2 * class - (number > 0), TL_ESCAPE));
    if (symbol == TL_ESCAPE)
        return tl_code_large(coder, number);
    class = (symbol + 1) / 2;
    uint32_t rest = class < 4 ? 0 : tl_code_bits(coder, class_bits[class], magnitude);
    if (!coder->reading)
        return number;
    return symbol & 1 ? class_starts[class] + (int64_t)rest : -(class_starts[class] + (int64_t)rest);
}

#endif
