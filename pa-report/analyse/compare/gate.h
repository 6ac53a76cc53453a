/* --check: whether a run is within its thresholds, or no worse than the baseline. */
#ifndef REPORT_ANALYSE_COMPARE_GATE_H
#define REPORT_ANALYSE_COMPARE_GATE_H

#include "pa-report/analyse/compare/comparison.h"

/* Worst last. */
enum gate_outcome {
    GATE_REMARK, /* it leaves the gate open */
    GATE_FAULT,  /* something could not be judged */
    GATE_BREACH,
    GATE_VOID, /* the figures are not those of the program's work, so not even a breach stands */
};

struct gate_line {
    enum gate_outcome outcome;
    const char *text;
};

/* Starts as {0}. */
struct gate {
    struct arena arena;
    struct gate_line *lines;
    size_t line_count;
    struct names said; /* the lines' texts */
    size_t judged;
    enum gate_outcome outcome;
};

/* `by_group` says for each metric whether it is judged on core groups too. */
void gate_check_thresholds(struct gate *gate, const struct compared_run *run, const bool *by_group,
                           bool names_run);

/* Each margin is METRIC=PERCENT; with none, time may rise by 5%. False if one is badly given. */
bool gate_check_regressions(struct gate *gate, const struct comparison *comparison,
                            const char *const *margins, size_t margin_count, struct error *error);

/* Voids the gate, and returns false, if the run failed or lacks a part: a crash looks fast. */
bool gate_check_whole(struct gate *gate, const struct analysis *analysis);
/* Voids the gate, and returns false, if the metric needs a pass that did other work there. */
bool gate_check_work(struct gate *gate, const struct analysis *analysis, uint32_t metric,
                     uint32_t region);

void gate_add_line(struct gate *gate, enum gate_outcome outcome, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Such as "0.317 s"; it lives as long as the gate. */
const char *gate_amount(struct gate *gate, const struct metric *metric, double number);
void gate_free(struct gate *gate);

#endif
