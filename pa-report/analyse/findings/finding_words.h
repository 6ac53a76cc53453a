/* Fills a rule's words with the figures and names of what it was found in. */
#ifndef REPORT_ANALYSE_FINDINGS_FINDING_WORDS_H
#define REPORT_ANALYSE_FINDINGS_FINDING_WORDS_H

#include "pa-report/analyse/findings/findings.h"

struct subject {
    const struct analysis *analysis;
    struct region_figures *figures;
    const struct judged_region *judged;
    const char *mentions[MENTION_COUNT]; /* NULL where there is nothing to name */
};

/* Names the judged place. `caller` is the line of the user that leads there, if it is not theirs.
 */
void subject_mention_place(struct subject *subject, struct arena *arena, enum culprit culprit,
                           const struct call_frame *caller);
/* "a.c:41", or the function. */
const char *place_brief(const struct code_map *code, struct arena *arena,
                        const struct code_place *place);

/* Sets its title, cause, advice and evidence, and whether it is a guess. */
void finding_take_message(struct finding *finding, const struct message *message,
                          const struct subject *subject, struct arena *arena);

#endif
