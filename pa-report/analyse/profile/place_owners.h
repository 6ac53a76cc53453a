/* Which function each instruction is in, and which loop makes each call. */
#ifndef REPORT_ANALYSE_PROFILE_PLACE_OWNERS_H
#define REPORT_ANALYSE_PROFILE_PLACE_OWNERS_H

#include "pa-report/analyse/profile/stack_index.h"

struct code_function {
    uint32_t size; /* in instructions; 0 unless all are listed */
    bool has_loop;
    bool is_of_library; /* no stack has the user's own code in its object */
};

struct code_functions {
    const struct code_map *code;
    struct number_set keys; /* an object and a name */
    struct code_function *items;
    uint32_t *of_site;
    bool *is_own_object;  /* for each text */
    uint32_t *call_sites; /* those in loops */
    size_t call_site_count;
};

struct code_functions code_functions_of(const struct code_map *code);
void code_functions_free(struct code_functions *functions);

/* How a function is called in one region. */
struct function_owner {
    uint32_t loop; /* that most of a small function's time is under, or NO_INDEX */
    const struct call_frame *caller; /* the user's line that leads to it most, or NULL */
};

/* One for each function. `loop_seconds` choose among the copies of a loop. The caller frees them.
 */
struct function_owner *function_owners_find(const struct code_functions *functions,
                                            const struct region_stacks *stacks,
                                            const double *loop_seconds);

#endif
