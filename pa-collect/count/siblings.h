/* How far the threads had to share their cores with SMT siblings, from the CPUs' busy times. */
#ifndef PA_COLLECT_COUNT_SIBLINGS_H
#define PA_COLLECT_COUNT_SIBLINGS_H

#include "pa-collect/instrument/instrument.h"

/* It adds the column core_ns to its pass. */
struct instrument *siblings_new(void);

#endif
