/* Says where a finding is, in the user's own code. */
#ifndef REPORT_ANALYSE_FINDINGS_FINDING_PLACES_H
#define REPORT_ANALYSE_FINDINGS_FINDING_PLACES_H

#include "pa-report/analyse/findings/findings.h"

/* If the finding's line is in a library or a system header, moves it to the line that leads there.
 */
void finding_go_to_own_code(struct finding *finding, const struct stack_index *stacks,
                            uint32_t region);
/* Puts it at the line with most stacks of the kind that its rule blames, if there is one. */
void finding_go_to_call(struct finding *finding, const struct analysis *analysis,
                        const struct stack_index *stacks, uint32_t region);
/* Returns the user's line that leads to the place if that is in a system header, else NULL. */
const struct call_frame *finding_go_to_place(struct finding *finding,
                                             const struct stack_index *stacks, uint32_t region,
                                             const struct code_place *place, enum culprit culprit);

#endif
