/* Makes the stacks taken tell the same story as the plain samples, which are more. */
#ifndef PA_COLLECT_SAMPLE_STACK_SHARES_H
#define PA_COLLECT_SAMPLE_STACK_SHARES_H

#include "pa-collect/sample/stack_tally.h"
#include "pa-collect/sample/tally.h"

/* Scales the running stacks, so that each thread's come to its sampled time, in each set of regions
 * and in each function that ends enough of them. Time that no stack can stand for gets a cut one of
 * a single frame. Nothing can be added to `stacks` afterwards. */
void stacks_fit_to_samples(struct stack_tally *stacks, const struct tally *samples);
/* A thread that works for OpenMP has a stack of its own. Puts its part under the calls that opened
 * the parallel region, in the proportions seen on the threads that made those calls. */
void stacks_graft_teams(struct stack_tally *stacks);

#endif
