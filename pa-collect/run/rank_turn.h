/* What a rank's collector does differently about a pass, because its peers run that pass too. */
#ifndef PA_COLLECT_RUN_RANK_TURN_H
#define PA_COLLECT_RUN_RANK_TURN_H

#include "pa-collect/run/agreement.h"

/* Clears `is_complete` unless every rank has the pass, and gives the duration that all can see. */
bool rank_turn_align(const struct setup *setup, const struct collect_folder *folder, uint32_t pass,
                     struct stored_pass *stored, struct error *error);
/* The whole job's verdict on the exact pass: that of --launcher, if it started us. */
struct exact_verdict rank_turn_judge_exact(const struct setup *setup, const char *folder,
                                           uint64_t budget_ns);
/* Runs the program unmeasured, for the sake of peers that may be measuring theirs. */
bool rank_turn_stand_by(const struct setup *setup, int *exit_status, struct error *error);

#endif
