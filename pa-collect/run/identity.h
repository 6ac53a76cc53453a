/* What all passes of one run have in common, and how another run differs. */
#ifndef PA_COLLECT_RUN_IDENTITY_H
#define PA_COLLECT_RUN_IDENTITY_H

#include "core/counts/run_folder.h"
#include "pa-collect/plan/setup.h"

/* Sets run_id, and the keys that it is a digest of. */
void identity_describe(const struct setup *setup, struct run_info *identity);
/* The first difference in words, for the caller to free; NULL for the same run. */
char *identity_difference(const struct run_info *identity, const struct run_info *stored);
/* The same, but only in what does not depend on the machine. */
char *identity_difference_on_any_node(const struct run_info *identity,
                                      const struct run_info *stored);

#endif
