/* From a body's definition to its records. */
#ifndef TL_WORLD_DEFINITION_H
#define TL_WORLD_DEFINITION_H

#include "world/world.h"

tl_status tl_body_def_check(const tl_body_def *def, tl_body_mass *mass);

/* Fills the records of a body that is on no list and in no tree. It keeps its generation, pairs and joints. */
void tl_body_define(tl_world *world, uint32_t index, const tl_body_def *def, const tl_body_mass *mass);
void tl_body_undefine(tl_world *world, uint32_t index);

#endif
