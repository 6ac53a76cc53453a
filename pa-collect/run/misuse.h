/* Commands that would measure a launcher or hang a job, and the ones to give instead. */
#ifndef PA_COLLECT_RUN_MISUSE_H
#define PA_COLLECT_RUN_MISUSE_H

#include "pa-collect/plan/setup.h"

/* Fails if the program is a launcher. */
bool misuse_check_program(const struct collect_options *options, struct error *error);
/* Warns if the program, such as a script, ran a launcher. */
void misuse_check_started(const struct thread_table *table, struct warnings *warnings);
/* Fails if a launcher started us for what its ranks cannot do. */
bool misuse_check_rank(const struct setup *setup, struct error *error);

#endif
