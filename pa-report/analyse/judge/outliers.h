/* The threads, ranks and nodes whose value of a metric lies far from the others'. */
#ifndef REPORT_ANALYSE_JUDGE_OUTLIERS_H
#define REPORT_ANALYSE_JUDGE_OUTLIERS_H

#include "pa-report/analyse/judge/analysis.h"

/* A worker, or a process that names no threads. */
struct member {
    uint32_t row;
    uint32_t rank;
    uint32_t thread; /* its number; NO_INDEX for such a process */
    const char *node;
    double value;
    int side; /* 1 for a high outlier, -1 for a low one, else 0 */
};

/* Widest first. A set is named if all of it lies out on one side. */
enum outlier_scope { OUTLIER_NODE, OUTLIER_RANK, OUTLIER_THREAD_NUMBER, OUTLIER_ALONE };

struct outlier {
    enum outlier_scope scope;
    const struct member *first;
    size_t member_count;
    size_t rank_count;
    double mean;
    double distance; /* of the mean from the median */
};

struct spread {
    struct member *members; /* by rank, then by thread */
    size_t member_count;
    double median;
    double lowest;
    double highest;
    enum basis basis;
    struct outlier *outliers; /* the high ones first, and of those the furthest */
    size_t outlier_count;
};

/* Over the selected members of the region that have a value; there may be none. */
struct spread spread_find(const struct analysis *analysis, const bool *selected, uint32_t region,
                          uint32_t metric);
void spread_free(struct spread *spread);

#endif
