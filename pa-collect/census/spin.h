/* Telling a program's own spin loops. */
#ifndef PA_COLLECT_CENSUS_SPIN_H
#define PA_COLLECT_CENSUS_SPIN_H

#include "pa-collect/code/object.h"

bool spin_is_pause(const uint8_t *bytes, size_t length);
/* Whether a short walk from here, the way that a loop would most likely go, comes back by way of a
 * pause and no arithmetic on reals. */
bool spin_includes(struct code_object *object, uint64_t start);

#endif
