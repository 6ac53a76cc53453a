/* Gives each place of a region the first diagnosis that fits it. */
#ifndef REPORT_ANALYSE_FINDINGS_PLACE_VERDICTS_H
#define REPORT_ANALYSE_FINDINGS_PLACE_VERDICTS_H

#include "pa-report/analyse/findings/finding_lines.h"
#include "pa-report/analyse/findings/forecast.h"

/* Its times leave out the place's part in inner regions that have findings. */
struct place_verdict {
    const struct code_place *place;
    const struct diagnosis *diagnosis;
    double stake;
    struct saving saving;
    double bound;
    bool leaves_out_inner;
    /* Inlining and unrolling copy a loop. This is the stake of all the copies with its diagnosis.
     */
    double line_stake;
};

/* `regions` are as for finding_line(). Those of a diagnosis follow each other, with the source line
 * of the largest stake first. The caller frees them. */
struct place_verdict *place_verdicts_find(struct region_figures *figures,
                                          const struct finding_rules *rules,
                                          const struct region_part *regions, size_t region_count,
                                          size_t *count);

/* Of several with one diagnosis: the first, with the times of all. Places that run side by side
 * hold up no more than the region's `time` together. */
struct place_verdict place_verdicts_sum(const struct place_verdict *verdicts, size_t count,
                                        double time);
/* The first one's place, with the time of all its copies and the shares of that time. */
struct code_place place_verdicts_first_line(const struct place_verdict *verdicts, size_t count);
/* All but the first, as in "a.c:4, b.c:9 and 3 more"; NULL if they are at the same line. */
const char *place_verdicts_name_others(const struct code_map *code, struct arena *arena,
                                       const struct place_verdict *verdicts, size_t count);

#endif
