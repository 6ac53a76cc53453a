/* The values of the finding rules' formulas, for one region at a time. A formula over all rows
 * would cost too much in a large job, and samples belong to no row. */
#ifndef REPORT_ANALYSE_FINDINGS_REGION_FIGURES_H
#define REPORT_ANALYSE_FINDINGS_REGION_FIGURES_H

#include <math.h>

#include "pa-report/analyse/profile/code_places.h"

struct figure {
    double number; /* NAN if it is absent */
    uint8_t basis;
    double range; /* half the width of its error range; 1 for a truth that is in doubt */
};

struct judged_region {
    uint32_t region;
    uint32_t row;                     /* that stands for it */
    const struct hot_spots *spots;    /* NULL if it has no samples */
    const struct code_places *places; /* NULL if the run does not describe its code */
    const struct code_place *place;   /* the one in hand, or NULL */
    double lone_seconds;              /* see thread_excess.h */
};

/* Beyond doubt. */
static inline bool figure_holds(struct figure condition)
{
    return fabs(condition.number) > condition.range;
}

struct region_figures;

struct region_figures *region_figures_new(const struct analysis *analysis);
void region_figures_free(struct region_figures *figures);

struct figure region_figure(struct region_figures *figures, const struct formula *formula,
                            const struct judged_region *region);

/* The seconds of a sampled instruction that belong to a band, or match a term's pattern. */
double region_figures_blame(struct region_figures *figures, const struct formula *name,
                            const struct hot_spots *spots, const struct spot *instruction);

#endif
