/* The source line that is most to blame for a finding. */
#ifndef REPORT_ANALYSE_FINDINGS_FINDING_LINES_H
#define REPORT_ANALYSE_FINDINGS_FINDING_LINES_H

#include "pa-report/analyse/findings/region_figures.h"

struct region_part {
    const struct judged_region *region;
    double share;
};

/* `regions` are the finding's, then inner ones whose samples do not count. `zeros` has one for
 * each site, and is left so. The result's `seconds` are 0 if no line stands out. */
struct spot finding_line(struct region_figures *figures, const struct code_map *code,
                         const struct finding_rule *rule, const struct region_part *regions,
                         size_t count, double *zeros);

/* The line with most of the seconds, of which there is one for each site. */
struct spot finding_line_of_most(const struct code_map *code, const struct hot_spots *spots,
                                 const double *seconds);

#endif
