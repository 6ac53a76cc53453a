/* Describes a hot loop for the findings: how each access moves, and what the loop carries on. */
#ifndef PA_COLLECT_BANDS_PATTERNS_H
#define PA_COLLECT_BANDS_PATTERNS_H

#include "pa-collect/bands/loops.h"

/* A loop_visitor; the context is the calibration. */
void patterns_describe_loop(const struct loop *loop, const void *context);

#endif
