/* The limits of an Interest, which both ends check. */
#ifndef TL_WIRE_INTEREST_H
#define TL_WIRE_INTEREST_H

#include <stdbool.h>

#include "proto/error.h"
#include "wire.pb-c.h"

bool tl_interest_check(const Tl__Interest *interest, tl_error *error);

#endif
