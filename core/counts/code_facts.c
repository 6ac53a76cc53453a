#include "core/counts/code_facts.h"

#include <stddef.h>

const char *const instruction_kind_names[] = {
    "",       "move",   "integer", "int_divide",    "fp",   "fp_divide",     "bulk",   "atomic",
    "system", "branch", "jump",    "indirect_jump", "call", "indirect_call", "return", NULL};

const char *const access_motion_names[] = {"",       "stack",    "fixed",    "sequential", "field",
                                           "column", "computed", "indirect", "chased",     NULL};

const char *const chain_kind_names[] = {"",       "none",    "reduction", "recurrence",
                                        "memory", "pointer", NULL};
