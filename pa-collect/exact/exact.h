/* The exact pass: the program runs under Valgrind's Callgrind, and the count of each address is
 * joined with the instruction that is there. See docs/exact.md. */
#ifndef PA_COLLECT_EXACT_EXACT_H
#define PA_COLLECT_EXACT_EXACT_H

#include "pa-collect/launch/input.h"
#include "pa-collect/plan/setup.h"
#include "pa-collect/store/pass_output.h"

struct exact_pass;

/* Judges the cost from the passes in `folder`, without running the program. A budget of FOREVER_NS
 * stands for --exact always. Both pointers must outlive the result, which is never NULL. */
struct exact_pass *exact_prepare(const struct setup *setup, const char *folder, uint64_t budget_ns);
/* Why the pass is to be skipped and how to get it, or NULL. */
const char *exact_obstacle(const struct exact_pass *pass);
uint64_t exact_expected_ns(const struct exact_pass *pass);
/* Runs the program once, if there is no obstacle. Whatever goes wrong, an interruption too, ends
 * up in output->skipped. The caller then calls replayed_input_stop(). Returns the program's status.
 */
int exact_run(struct exact_pass *pass, struct replayed_input *input, struct warnings *warnings,
              struct pass_output *output);
/* Accepts NULL. */
void exact_free(struct exact_pass *pass);

#endif
