/* The `terms`, `findings` and `places` of a thresholds file. The format is in docs/customising.md.
 */
#ifndef REPORT_ANALYSE_JUDGE_FINDING_RULES_H
#define REPORT_ANALYSE_JUDGE_FINDING_RULES_H

#include <regex.h>

#include "core/model/model.h"
#include "pa-report/analyse/judge/place_figures.h"
#include "pa-report/analyse/judge/wording.h"

enum finding_kind {
    FINDING_TUNING,
    FINDING_LIMIT,       /* of the hardware */
    FINDING_MEASUREMENT, /* a fault of the run, not of the code */
};
extern const char *const finding_kind_names[];

enum term_kind {
    TERM_FORMULA,
    TERM_MAIN_THREAD, /* a formula's greatest value among the processes' first threads */
    /* The share of sampled time in code whose text matches a pattern. */
    TERM_INSTRUCTION,
    TERM_FUNCTION,
    TERM_OBJECT,
    TERM_MIX, /* the share of matching instructions in the sampled lines */
    /* These are in no file. */
    TERM_PLACE, /* a figure of the place in hand */
    TERM_LONE,  /* the seconds in functions that only the main thread runs */
};

/* A named step of the rules. In their formulas it stays a FORMULA_NAME, with its index. */
struct term {
    const char *name;
    const char *title;
    const char *unit;
    enum term_kind kind;
    const struct formula *formula;
    regex_t *pattern;
    size_t figure; /* of a place */
};

/* What a finding says. */
struct message {
    const char *title;
    struct wording cause;
    struct wording advice;
    const struct formula *guess;     /* true where the evidence allows other causes */
    const struct formula **evidence; /* metrics and terms, best first */
    size_t evidence_count;
};

/* What picks the line of a finding about a whole region. */
enum region_culprit {
    BLAMES_SAMPLES,
    BLAMES_BUSIEST_THREAD,
    BLAMES_PAGE_FAULTS,
    BLAMES_SYSTEM_CALLS,
    BLAMES_SLEEP,
    BLAMES_WAITS,
};

struct finding_rule {
    const char *id; /* stable across releases */
    size_t index;
    enum finding_kind kind;
    struct message message;
    const struct formula *when;  /* NULL: always */
    const struct formula *stake; /* in seconds; NULL if no time can be put on it */
    const struct formula *bound; /* the most seconds that its advice can save; NULL: the stake */
    const struct formula *least; /* the smallest stake worth a finding; NULL: any */
    const struct formula *saves; /* the seconds that it should save; NULL: no forecast */
    enum region_culprit culprit;
    bool is_by_place;              /* a region's averages are not judged where its places suffice */
    const struct formula **blames; /* the sampled bands or terms whose time picks the line */
    size_t blame_count;
    bool is_fallback; /* a vague form of other rules, not worth naming beside them */
    bool *covers;     /* for each rule, whether its time has this rule's cause */
};

/* An entry of `places`. A place gets the first that holds. */
struct diagnosis {
    const struct finding_rule *rule; /* NULL: there is nothing to say of such a place */
    struct message message;
    const struct formula *when;
    const struct formula *share;   /* the percent of the place's time at stake; NULL: all */
    const struct formula *speedup; /* of the place, by the cure; NULL: no forecast */
    const struct formula *spread;  /* the factor by which that may be off */
    enum culprit culprit;
};

/* Starts as {0}. */
struct finding_rules {
    struct term *terms;
    size_t term_count;
    struct finding_rule *items;
    size_t count;
    struct diagnosis *diagnoses;
    size_t diagnosis_count;
    const struct formula *place_time; /* the elapsed seconds that a place holds up */
    const struct formula *by_place;   /* true where places say all that averages could */
    const struct formula *when;       /* of all rules but those about the measurement */
    const struct formula *informed;   /* true where having no finding means something */
    const struct formula *timed;      /* false where `time` is only a scale for shares */
    const struct formula *time;       /* of a region; NULL for the model's */
    const struct formula *slowdown;   /* a region's time over what it takes on an idle machine */
    const struct formula *own_time;   /* of a region, outside those in it */
    /* `slowdown` without the waits of its own threads for each other's CPUs. */
    const struct formula *slowdown_by_others;
};

/* `root` is the file's. The caller frees the rules either way, before the arena. */
bool finding_rules_read(struct finding_rules *rules, struct arena *arena, const struct node *root,
                        const struct model *model, struct error *error);
void finding_rules_free(struct finding_rules *rules);

/* Whether a formula's value on a row follows from its operands' on that row. */
bool formula_is_of_one_row(const struct formula *formula);

/* An entry of `evidence` is a name, or a comparison that must hold for its left side to be shown.
 */
const struct formula *evidence_name(const struct formula *entry);

#endif
