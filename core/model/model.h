/* A CPU model: its events, and the metrics made from them. The format is in docs/models.md. */
#ifndef CORE_MODEL_MODEL_H
#define CORE_MODEL_MODEL_H

#include <stddef.h>
#include <stdint.h>

#include "core/counts/basis.h"
#include "core/util/error.h"
#include "core/util/names.h"

struct arena;
struct formula;
struct node;

enum level { LEVEL_SINGLE, LEVEL_BRIEF, LEVEL_STANDARD, LEVEL_DETAIL, LEVEL_NEVER };
extern const char *const level_names[]; /* ends with NULL, in place of LEVEL_NEVER */

enum event_type {
    EVENT_RAW,      /* PERF_TYPE_RAW */
    EVENT_HARDWARE, /* PERF_TYPE_HARDWARE */
    EVENT_CACHE,    /* PERF_TYPE_HW_CACHE */
    EVENT_SYSTEM,   /* times and counts that need no hardware counter, such as elapsed_ns */
};

enum event_scope {
    SCOPE_THREAD,
    SCOPE_GROUP,   /* counts for the whole core group, whichever core reads it */
    SCOPE_SETTING, /* a level, such as a clock speed, that does not add up over threads */
    SCOPE_SOCKET,  /* counts for a whole socket, other jobs included, and is read once on each */
};

#define ANY_COUNTER UINT64_MAX

struct event {
    const char *name;
    const char *about;
    const char *unit;
    const char *missing; /* why an input would lack it, or NULL */
    enum event_type type;
    bool has_code; /* without one it is known by name only, and cannot be collected */
    uint64_t code; /* perf_event_attr.config */
    uint64_t config1;
    uint64_t counters; /* a bit for each programmable counter that it may use, or ANY_COUNTER */
    uint32_t fixed;    /* its fixed counter, or NO_INDEX */
    uint32_t width;    /* 2 if it takes a pair of counters, else 1 */
    uint32_t most_per_cycle; /* that a thread can count */
    uint32_t leader;         /* the event that must lead its group, or NO_INDEX */
    const char *core_type;   /* on a hybrid CPU, the PMU that has it; else NULL */
    const char *pmu; /* a pattern for the sysfs PMUs outside the core that have it, or NULL */
    const char **aliases;
    size_t alias_count;
    enum event_scope scope;
    enum pass_kind pass; /* the kind of pass that gives it */
    uint32_t estimate;   /* the event that stands in where this one was not counted, or NO_INDEX */
    enum basis basis;    /* the best that it can have */
    bool never_zero;     /* a running thread counts some, so 0 shows a counter that does not work */
    const char *moved_by; /* a kernel of the collector's that is sure to move it, or NULL */
};

struct parameter {
    const char *name;
    const char *about;
    const char *unit;
    double value;
    bool has_value;
};

/* How a metric's value for a process, core group or job comes from its threads. */
enum aggregate {
    AGGREGATE_FORMULA, /* the formula again, over summed counts */
    AGGREGATE_SUM,
    AGGREGATE_MAX,
    AGGREGATE_MIN,
    AGGREGATE_TEAM_SUM,  /* the sum over all but helper threads */
    AGGREGATE_TEAM_MEAN, /* the mean over worker threads */
};

/* The widest error range of an estimate that is worth reporting: it must be within one of these.
 * Each is 0 if it is not given, and with neither any range will do. */
struct range_limit {
    double percent; /* of the value */
    double points;  /* for a percentage or a tree's node: percent of the whole */
};

/* `whole` is NAN where points mean nothing. */
bool range_is_too_wide(struct range_limit limit, double value, double range, double whole);

struct metric {
    const char *name;
    const char *title;
    const char *about;
    const char *unit;
    const char *formula_text;      /* NULL if the model has no formula for it */
    const struct formula *formula; /* likewise */
    const char *missing;           /* why there is no formula, or NULL */
    const char **classes; /* words, such as LOW, for the values 0, 1...; then it has no unit */
    size_t class_count;
    const char *stand_in_text; /* for an input that lacks the formula's events; or NULL */
    const struct formula *stand_in;
    const char *likwid_groups; /* those that give it, with blanks between; or NULL */
    struct range_limit widest;
    enum aggregate aggregate;
    enum level level;  /* the lowest level that counts its events */
    bool internal;     /* a step in other formulas, never reported */
    uint32_t tree;     /* NO_INDEX unless it is a node of a tree */
    uint32_t parent;   /* NO_INDEX at a tree's top */
    uint32_t share;    /* of a node: the metric share.NAME */
    uint32_t share_of; /* of such a metric: its node; else NO_INDEX */
    bool is_rest;      /* the node that takes what its siblings leave over */
};

/* What happens when children, counted in different passes, come to more than their parent. */
enum tree_closure { CLOSURE_SQUEEZE_CHILDREN, CLOSURE_GROW_PARENT };

/* Metrics named NAME.x, NAME.x.y and so on, where each parent is the sum of its children. */
struct tree {
    const char *name;
    uint32_t total;    /* the metric that the top nodes add up to */
    uint32_t residual; /* the metric that shows by how much they did not fit */
    uint32_t slack;    /* the node that closes a mean over threads on the total, or NO_INDEX */
    uint32_t divisor;  /* the metric by which each node's formula is divided, or NO_INDEX */
    enum tree_closure closure;
};

/* Events that belong in one pass. */
struct event_set {
    const char *name;
    uint32_t *events;
    size_t event_count;
};

/* A missing file matters only to whoever needs it, so the error waits here. */
struct model_reference {
    const char *name; /* or path; NULL if there is a problem */
    const char *problem;
};

/* A warning about a region, given when `when` holds on the row of one of its processes. */
struct caution {
    const struct formula *when;
    const char *text;
};

struct model_file {
    const char *path;
    const char *text;
};

/* The metrics by which passes are compared and regions and threads are ranked. */
struct model_roles {
    uint32_t time;
    uint32_t work;
    uint32_t clock;
    uint32_t busy;
    uint32_t wait;
    uint32_t useful_work; /* these three price a timed wait */
    uint32_t useful_rate;
    uint32_t capacity;
    uint32_t mean_clock; /* these two tell a change of clock from a change of code */
    uint32_t clocked_time;
};

struct wait_metrics {
    uint32_t time;
    uint32_t calls;
};

/* Read-only once loaded, except for the parameters' values and the use of stand-ins. */
struct model {
    const char *name;
    const char *title;
    const char *verified;              /* how far it was checked */
    struct model_reference thresholds; /* the files that suit it */
    struct model_reference template;
    const char *group_title; /* what the CPU calls a core group */
    bool is_abstract;        /* a family, not one CPU */

    uint32_t counters; /* programmable counters, for planning without the hardware */
    uint32_t counters_without_smt;
    bool has_cycle_counter; /* cycles are counted beside those */
    uint32_t cycles_event;  /* counted in every pass */
    /* Instruction counts, best first: one goes in every pass that has a counter free. */
    struct event_set work_events;

    struct event *events;
    size_t event_count;
    struct parameter *parameters;
    size_t parameter_count;
    struct metric *metrics;
    size_t metric_count;
    struct model_roles roles;
    struct wait_metrics waits[WAIT_KIND_COUNT]; /* KIND_wait_time and KIND_wait_calls */
    uint32_t *sampled_bands;                    /* the metrics that a sample can be blamed on */
    size_t sampled_band_count;
    struct caution *cautions;
    size_t caution_count;
    struct tree *trees;
    size_t tree_count;
    struct event_set *together; /* wanted in one pass, though no single formula joins them */
    size_t together_count;
    struct event_set *vendor_passes; /* the passes of the vendor's own tool */
    size_t vendor_pass_count;

    struct model_file *user_files; /* the file given, then each user's file that it extends */
    size_t user_file_count;

    struct model_storage *storage;
    const struct model *original; /* of a run's copy; else NULL */
};

/* A built-in model's name, or a file's path. */
struct model *model_load(const char *name_or_path, struct error *error);
/* The user's files that pa-collect stored in a run folder. Reads nothing outside it. */
struct model *model_load_stored(const char *folder, struct error *error);
/* Where user_files[index] is stored in a run folder. The caller frees it. */
char *model_stored_path(const char *folder, size_t index);
/* A model for one run, whose parameters and stand-ins may change. It shares all else with the
 * original, which must outlive it. */
struct model *model_for_run(const struct model *original);
void model_free(struct model *model);

/* `requested` if it is not NULL, else the model's own choice; NULL if that cannot be had. */
const char *model_referred_file(const struct model_reference *reference, const char *requested,
                                struct error *error);

#define FALLBACK_MODEL "generic"

bool model_is_built_in(const char *name);
/* The built-in model whose `detect` matches this text of /proc/cpuinfo, else the fallback. */
const char *model_detect(const char *cpuinfo);
/* The family whose `fallback_for` matches, which has only what the architecture defines. */
const char *model_detect_architecture(const char *cpuinfo);
/* As model_detect(); where the text names no known CPU, the input's events may tell it. */
const char *model_detect_input(const char *machine, const struct names *events);

/* The form in which two tools' names for an event are compared: in capitals, with '_' for each of
 * ".-:". The caller frees it. */
char *event_spelling(const char *name);

/* The events that a count from this PMU, which may be NULL, belongs to: on a hybrid CPU, the event
 * of its core type and the one for all types. Returns how many. */
enum { MOST_MATCHES = 2 };
size_t model_match_events(const struct model *model, const char *name, const char *pmu,
                          uint32_t events[MOST_MATCHES]);

/* Each returns NO_INDEX if there is none. Events are found in any spelling, by an alias, and raw
 * events also by their code, as 0x80c0 or r80c0. */
uint32_t model_find_event(const struct model *model, const char *name);
uint32_t model_find_metric(const struct model *model, const char *name);
uint32_t model_find_parameter(const struct model *model, const char *name);

/* Parses a formula and resolves its names against the model. */
const struct formula *model_parse_formula(const struct model *model, struct arena *arena,
                                          const struct node *scalar, struct error *error);
/* The reported metric that a scalar names; else NO_INDEX, and an error with a suggestion. */
uint32_t model_expect_metric(const struct model *model, const struct node *scalar,
                             struct error *error);

/* Sets used[e] for each event that the metric's formula reads, given that only events with
 * available[e] can be had; either() takes its first alternative that can. Returns false, with
 * `used` in no defined state, if the metric cannot be had. Both arrays have event_count items. */
bool model_metric_events(const struct model *model, uint32_t index, const bool *available,
                         bool *used);
/* The same for one formula. In both, `used` may be NULL. */
bool model_formula_events(const struct model *model, const struct formula *formula,
                          const bool *available, bool *used);

/* A unit as it follows a number: "" for a count or a ratio. */
const char *spoken_unit(const char *unit);

/* The word for a value of a metric that has classes; "" if it has none for this value. */
const char *metric_class(const struct metric *metric, double value);

/* Gives a metric its stand-in for a formula. */
void model_use_stand_in(struct model *model, uint32_t metric);

/* The tree whose node, share or residual the metric is; else NO_INDEX. */
uint32_t model_owning_tree(const struct model *model, uint32_t index);

#endif
