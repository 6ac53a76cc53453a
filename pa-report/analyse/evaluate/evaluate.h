/* A model's metrics over a joined run, each computed for all rows when first asked for. */
#ifndef REPORT_ANALYSE_EVALUATE_EVALUATE_H
#define REPORT_ANALYSE_EVALUATE_EVALUATE_H

#include "core/model/formula.h"
#include "pa-report/analyse/evaluate/values.h"

#define ALL_PASSES SIZE_MAX

struct evaluation;

/* With a pass's index, it sees that pass's counts alone. Groups that shared one run all count as
 * the first pass. */
struct evaluation *evaluation_new(const struct joined *joined, const struct model *model,
                                  size_t only_pass);
/* For a large job, closes the trees after the first on another core. From here on the counts and
 * the model must not change. */
void evaluation_work_ahead(struct evaluation *evaluation);
void evaluation_free(struct evaluation *evaluation);

/* Valid until evaluation_rest(). */
const struct values *evaluate_metric(struct evaluation *evaluation, uint32_t metric);
/* The caller frees the result. */
struct values evaluate_formula(struct evaluation *evaluation, const struct formula *formula);

struct state_summary {
    bool has_values;
    bool seen[ABSENT_NOT_IN_PASS + 1]; /* on the whole run's rows, core groups apart */
};

/* Lives as long as the evaluation, and is cheap once the metric has been evaluated. */
const struct state_summary *evaluation_summary(struct evaluation *evaluation, uint32_t metric);

/* Lets go of the longest unused metrics of a large job; they are evaluated again if asked for. Call
 * it between pieces of work, when no metric's values are held. */
void evaluation_rest(struct evaluation *evaluation);

/* Lets go of what only speeds up further formulas, as when many runs are held at once. */
void evaluation_drop_steps(struct evaluation *evaluation);

/* For each of the model's events, whether some pass counted it. */
const bool *evaluation_counted_events(const struct evaluation *evaluation);

#endif
