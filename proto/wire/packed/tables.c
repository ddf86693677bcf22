#include "tables.h"

const tl_tables tl_packed_tables = {
#include "tables.inc"
};
