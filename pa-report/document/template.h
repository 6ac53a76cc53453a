/* A template file, resolved against a model. The format is in docs/customising.md. */
#ifndef REPORT_DOCUMENT_TEMPLATE_H
#define REPORT_DOCUMENT_TEMPLATE_H

#include "core/model/model.h"
#include "core/util/memory.h"

enum sheet_kind {
    SHEET_METRICS,
    SHEET_SUMMARY,
    SHEET_THRESHOLDS,
    SHEET_QUALITY,
    SHEET_COUNTERS,
    SHEET_DEFINITIONS,
    SHEET_WAITS,
    SHEET_ROOFLINE,
    SHEET_HEAT_MAP,
    SHEET_RANKS,
    SHEET_HOT_SPOTS,
    SHEET_LOOPS,
    SHEET_ARRAYS,
    SHEET_CALLERS,
    SHEET_SOURCE,
    SHEET_DISASSEMBLY,
    SHEET_PRINTED,
    /* These appear only for several runs, and no others do. */
    SHEET_COMPARISON,
    SHEET_CHANGES,
    SHEET_REPORT, /* has a key of its own in a template, and no name as a kind */
    SHEET_KIND_COUNT
};

extern const char *const sheet_kind_names[SHEET_KIND_COUNT + 1];

enum bar_kind { BARS_THREADS, BARS_PROCESSES, BARS_INTERVALS };

enum roofline_metric {
    ROOFLINE_INTENSITY,
    ROOFLINE_RATE,
    ROOFLINE_PEAK,
    ROOFLINE_RIDGE,
    ROOFLINE_CORE_PEAK, /* only loops need these two */
    ROOFLINE_CORE_RIDGE,
    ROOFLINE_METRIC_COUNT
};

struct metric_list {
    const char *title;
    uint32_t *metrics;
    size_t count;
    bool takes_others; /* every metric that no sheet names */
};

struct chart_plan {
    const char *name;
    const char *title;
    enum bar_kind bars;
    uint32_t tree; /* to stack; NO_INDEX if `metrics` stand side by side */
    bool stacked;  /* the metrics are parts of a whole */
    bool shares;
    uint32_t unless;  /* the metric with whose values it is left out, or NO_INDEX */
    const char *axis; /* the title of the values, or NULL */
    bool has_lines;   /* these two in a survey only; over time, in place of bars */
    uint32_t against; /* the metric on the x axis of a scatter chart, or NO_INDEX */
    struct metric_list metrics;
};

struct sheet_plan {
    const char *name;
    const char *about;
    enum sheet_kind kind;
    bool is_users; /* so it stays, and says why, where it has nothing to show */
    bool shows_groups;
    bool shows_threads;       /* in a survey */
    bool shows_intervals;     /* in place of processes and threads */
    struct metric_list needs; /* if it has a title, one of them must have a value */
    bool names_slowest;
    bool gives_speedups;
    uint32_t roofline[ROOFLINE_METRIC_COUNT]; /* NO_INDEX where the model lacks it */
    struct metric_list
        other_intensities; /* each with its rate, for an input that lacks the first */
    struct metric_list other_rates;
    uint32_t outline; /* a tree to show indented, or NO_INDEX */
    struct metric_list *sections;
    size_t section_count;
    struct metric_list folded;
    struct metric_list headline;
    struct metric_list region_columns;
    size_t *charts; /* in the template's */
    size_t chart_count;
};

enum key_column { KEY_REGION, KEY_PROCESS, KEY_THREAD, KEY_COLUMN_COUNT };

/* Starts as {0}. */
struct template
{
    struct arena arena;
    size_t row_budget;
    bool is_survey; /* see survey.h */
    const char *key_titles[KEY_COLUMN_COUNT];
    bool *is_shown;      /* for each metric, whether a sheet names it */
    uint32_t *colours;   /* for each metric */
    char *letters;       /* for each metric, or 0; every node of a tree has one */
    const char **wholes; /* for each percentage, what it is of; or NULL */
    double *negligible;  /* for each metric, what it must pass to make a tile */
    uint32_t *order;     /* the metrics; a tree's nodes depth first, as they stack */
    bool *by_group;      /* for each metric, whether a sheet shows it for core groups */
    struct chart_plan *charts;
    size_t chart_count;
    struct sheet_plan *sheets;
    size_t sheet_count;
};

/* The caller frees the template either way. */
bool template_load(struct template *template, const char *name_or_path, const struct model *model,
                   struct error *error);
/* NULL if it has none of the kind. */
const struct sheet_plan *template_find_sheet(const struct template *template, enum sheet_kind kind);
void template_free(struct template *template);

#endif
