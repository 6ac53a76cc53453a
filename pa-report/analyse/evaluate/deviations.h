/* How far each source of error can move a value, carried through formulas to first order. An error
 * that two operands share then cancels in their ratio, and independent ones add in squares. */
#ifndef REPORT_ANALYSE_EVALUATE_DEVIATIONS_H
#define REPORT_ANALYSE_EVALUATE_DEVIATIONS_H

#include "core/model/formula.h"
#include "pa-report/analyse/evaluate/values.h"

/* A source is an event's index, for that event's own error, or one of these. */
enum {
    SOURCE_COMMON = INT32_MAX - 1, /* shared by all estimates of a row */
    SOURCE_UNRELATED,              /* another row's error, or a condition in doubt: never cancels */
};

struct deviation {
    uint32_t source;
    float *amounts; /* for each row, with a sign, in the value's unit */
};

/* NULL stands for none, and every function accepts it. Read-only once it is shared. */
struct deviations {
    struct deviation *items;
    size_t count;
    size_t row_count;
    size_t references;
    bool is_of_estimates; /* and not only of counters that took turns */
};

/* Adds the source if it is new, with amounts of 0. */
float *deviations_amounts(struct deviations **deviations, uint32_t source, size_t row_count);
struct deviations *deviations_keep(struct deviations *deviations);
void deviations_drop(struct deviations *deviations);

/* Adds `part` times each row's slope; NULL slopes are all `factor`. */
void deviations_add(struct deviations **sum, const struct deviations *part, const float *slopes,
                    float factor);

/* The half-width of the row's error range. */
double deviations_range(const struct deviations *deviations, size_t row);

/* What an operation makes of its operands' errors. */
struct slopes {
    double left, right;
};

/* For the kinds from FORMULA_ADD to FORMULA_POWER. A comparison has those of the difference. */
struct slopes operation_slopes(enum formula_kind kind, double left, double right);
bool operation_is_comparison(enum formula_kind kind);
/* A truth in doubt has the range 1. This tells whether `and` or `or` of two is in doubt. */
bool logic_is_in_doubt(enum formula_kind kind, double left, double left_range, double right,
                       double right_range);

#endif
