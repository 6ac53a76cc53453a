/* Threshold files, and the values that breach them. The format is in docs/customising.md. */
#ifndef REPORT_ANALYSE_JUDGE_THRESHOLDS_H
#define REPORT_ANALYSE_JUDGE_THRESHOLDS_H

#include "pa-report/analyse/evaluate/evaluate.h"
#include "pa-report/analyse/judge/finding_rules.h"

enum direction { BREACH_ABOVE, BREACH_BELOW };

/* On one row. Before VERDICT_IN_DOUBT, the rule does not apply, whatever its limit is. */
enum verdict {
    VERDICT_NO_VALUE,
    VERDICT_OTHER_KIND_OF_ROW,
    VERDICT_NO_WORKER,
    VERDICT_COMMON_CONDITION_FAILS,
    VERDICT_CONDITION_FAILS,
    VERDICT_EXCUSED,
    VERDICT_IN_DOUBT, /* the limit lies within the value's error range */
    VERDICT_WITHIN,
    VERDICT_GOOD,
    VERDICT_BREACH,
    VERDICT_COUNT
};

struct rule {
    uint32_t metric;
    enum direction direction;
    double limit;
    const char *limit_text;
    double good; /* from here on, away from the limit, a value is marked as good; NAN if none is */
    const char *condition_text;   /* "" if it always applies */
    const struct formula *when;   /* or NULL */
    const struct formula *unless; /* likewise */
    const char *why;
    bool is_users;     /* a user's file gave its limit */
    uint8_t *verdicts; /* for each row */
};

/* As they apply to one run. */
struct thresholds {
    const char *name;
    const char *condition_text; /* of all rules, or "" */
    struct rule *rules;
    size_t rule_count;
    const struct finding_rules *findings;
    const struct formula *when; /* of all rules; or NULL */
};

struct threshold_file;

struct threshold_file *threshold_file_load(const char *name_or_path, const struct model *model,
                                           struct error *error);
void threshold_file_free(struct threshold_file *file);

/* Judges every row. The file must outlive `thresholds`, which the caller frees either way. */
bool thresholds_apply(struct thresholds *thresholds, const struct threshold_file *file,
                      const struct joined *joined, struct evaluation *evaluation,
                      struct error *error);
void thresholds_free(struct thresholds *thresholds);

/* The metric's rule, or NULL. */
const struct rule *thresholds_find(const struct thresholds *thresholds, uint32_t metric);

/* "high" or "low" for a breach, else "". Accepts a NULL rule. */
const char *rule_flag(const struct rule *rule, size_t row);

#endif
