#include "coder.h"

int64_t tl_code_large(tl_coder *coder, int64_t number)
{
    uint64_t folded = (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
    int length = (int)tl_code_bits(coder, 6, (uint64_t)tl_bit_length(folded | 1) - 1);
    uint64_t result = UINT64_C(1) << length;
    for (int done = 0; done < length; done += 16)
        result |= (uint64_t)tl_code_bits(coder, tl_least(length - done, 16), folded >> done) << done;
    return (int64_t)(result >> 1 ^ -(result & 1));
}
