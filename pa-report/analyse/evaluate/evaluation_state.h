/* What evaluate.c, which keeps metrics, shares with evaluate_formula.c. */
#ifndef REPORT_ANALYSE_EVALUATE_EVALUATION_STATE_H
#define REPORT_ANALYSE_EVALUATE_EVALUATION_STATE_H

#include "pa-report/analyse/evaluate/evaluate.h"
#include "pa-report/analyse/evaluate/vector_cache.h"

struct evaluation {
    const struct joined *joined;
    const struct model *model;
    size_t first_pass; /* of those that it sees */
    size_t pass_count;
    const struct pass_column **columns; /* [seen pass * event_count + event], or NULL */
    bool *counted;
    struct kept_metric *metrics;
    struct vector **tree_wholes; /* what each tree's shares are of */
    /* Shared by the metrics that no row has, as most are in each of many small runs. */
    struct absent_metric {
        struct vector *vector;
        struct vector *rows;
    } absent[ABSENT_NOT_IN_PASS + 1];
    struct tree_worker *worker; /* or NULL */
    uint64_t clock;
    struct vector_cache steps; /* events, and metrics that are written out */
};

/* Each gives a new reference. */
struct vector *vector_of_formula(struct evaluation *evaluation, const struct formula *formula);
struct vector *vector_of_metric(struct evaluation *evaluation, uint32_t metric);

#endif
