/* What to change first: the rules that hold in each region, merged and ranked by what they should
 * save. */
#ifndef REPORT_ANALYSE_FINDINGS_FINDINGS_H
#define REPORT_ANALYSE_FINDINGS_FINDINGS_H

#include <math.h>

#include "pa-report/analyse/findings/forecast.h"
#include "pa-report/analyse/findings/region_figures.h"

enum { MOST_EVIDENCE = 4, MOST_FINDINGS_SHOWN = 5 };

struct evidence {
    const char *name;
    const char *title;
    const char *unit;
    uint32_t metric; /* NO_INDEX for a term of the rules */
    struct figure figure;
};

struct finding {
    const struct finding_rule *rule;
    const char *title;
    const char *cause; /* these two with its own figures */
    const char *advice;
    const char *array; /* the one at fault, or NULL */
    const char *region;
    uint32_t row;          /* that the evidence is of */
    uint32_t leader;       /* the finding that it is merged into, or NO_INDEX */
    uint32_t first_merged; /* those merged into this one follow each other in the list */
    uint32_t merged_count;
    double stake; /* in seconds; NAN if no time can be put on it */
    double bound; /* the most seconds that the change can save: the stake, or more */
    struct saving saving;
    struct forecast forecast;
    uint8_t basis; /* of the stake */
    double region_time;
    double program_time; /* NAN if the input has only marked regions */
    bool is_guess;
    bool is_of_places; /* judged on their figures, and not on the region's */
    bool is_untimed;   /* the input has no time, so only shares of `region_time` mean anything */
    bool may_nest;     /* its region holds others, and the input does not say which */
    bool leaves_out_inner; /* inner regions' part of the stake is not in it */
    struct spot spot;      /* the line most to blame; its `seconds` are 0 if there is none, and its
                              `site` may be NO_INDEX */
    const char *callee;    /* the library's function, if `spot` names the line that leads there */
    struct evidence evidence[MOST_EVIDENCE];
    size_t evidence_count;
};

struct findings {
    struct arena arena;
    struct finding *items;
    size_t count;
    size_t ranked_count; /* the first ones, which stand alone; the others are merged into them */
    size_t unselected_inner; /* regions with findings that lie in selected ones, but are not */
    bool puts_marked_first;  /* against the order of their stakes */
    bool could_judge;        /* enough was measured for silence to be good news */
};

/* Those of the selected regions, which are the same whatever else is selected or filtered. They
 * point into the analysis. */
struct findings findings_find(const struct analysis *analysis, const bool *selected,
                              const struct hot_regions *hot_regions);
/* Likewise, but only of one region and the selected ones inside it; of all with NO_INDEX. */
struct findings findings_find_within(const struct analysis *analysis, const bool *selected,
                                     const struct hot_regions *hot_regions, uint32_t focus);
void findings_free(struct findings *findings);

/* Its stake or bound as it may be shown: NAN if that is not in true seconds. */
static inline double finding_seconds(const struct finding *finding, double seconds)
{
    return finding->is_untimed ? NAN : seconds;
}

/* Whether a merged finding is worth naming beside its leader. */
bool finding_adds_news(const struct finding *leader, const struct finding *merged);

/* How many times faster `time` gets without the `saved` seconds. NAN if that is unknown, or they
 * are so nearly all of it that the figure would be noise. */
double speedup_by_saving(double saved, double time);

#endif
