#include "core/counts/basis.h"

#include <stddef.h>

const char *const basis_names[] = {"exact", "measured", "scaled", "estimated", "simulated", NULL};
const char *const pass_kind_names[] = {"counting", "sampling", "exact", NULL};
const char *const wait_kind_names[] = {"mpi", "barrier", "lock", NULL};
