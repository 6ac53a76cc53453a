/* What the files that compose a document of several runs share. */
#ifndef REPORT_DOCUMENT_COMPARISON_COMPARER_H
#define REPORT_DOCUMENT_COMPARISON_COMPARER_H

#include "pa-report/analyse/compare/changes.h"
#include "pa-report/document/comparison/report_set.h"
#include "pa-report/document/parts/composer.h"

/* Up to this many runs each get sentences, and columns on a page. */
enum { FEW_RUNS = 4 };

struct comparer {
    struct document *document;
    struct arena *arena;
    const struct comparison *comparison;
    const struct report_set *set;
    struct composer *composers; /* for each run; enough to make its cells */
    size_t run_count;
    size_t shared_label_bytes;
    const struct budget *budget;
};

/* comparison_document.c */
/* The run's own plan, since its model numbers the metrics; NULL if it has none of the kind. */
const struct sheet_plan *plan_of_run(const struct comparer *comparer, size_t run,
                                     enum sheet_kind kind);
void add_metric_names(const struct comparer *comparer, size_t run, const struct metric_list *list,
                      struct names *names);
/* telling_unit(), for a metric of any run's model. */
const char *unit_of(const struct comparer *comparer, const struct metric *metric);
/* As the first run that has a value for it defines it; NULL if none has. */
const struct metric *metric_with_value(const struct comparer *comparer, uint32_t region,
                                       const char *name);
/* False only if no region of the baseline is in another run. */
bool focus_is_shared(const struct comparer *comparer);
const char *short_name(const struct comparer *comparer, const char *name);
const char *short_label(const struct comparer *comparer, size_t run);
/* For tables and bars: long labels lose the start that they all share. */
const char *brief_label(const struct comparer *comparer, size_t run);
/* Such as "Region solve", "The program" or "SYSA, CP". */
const char *describe_region(const struct comparer *comparer, uint32_t region);
/* All runs' cells of a metric and region have the same decimals. */
struct cell value_cell(const struct comparer *comparer, uint32_t region, size_t run,
                       const char *metric);
struct cell difference_cell(const struct comparer *comparer, uint32_t region, size_t run,
                            const char *metric);
struct cell percent_cell(const struct change *change);
/* Green or pink where the change in time is clear. */
struct cell speedup_cell(const struct standing *standing);
/* Such as "0.317 s". */
const char *amount_text(const struct comparer *comparer, struct cell cell, const char *unit);

/* comparison_words.c. The answer for the region in focus. */
void add_comparison_lead(const struct comparer *comparer, struct sheet *sheet);
const char *verdict_words(const struct standing *standing);

/* comparison_charts.c */
void add_run_charts(const struct comparer *comparer, struct sheet *sheet, uint32_t region);
void add_scaling_chart(const struct comparer *comparer, struct sheet *sheet, uint32_t region);

/* comparison_tables.c. Each adds a heading and a table, if it has something to show. */
void add_speedups(const struct comparer *comparer, struct sheet *sheet);
void add_explaining_bands(const struct comparer *comparer, struct sheet *sheet);
/* The heading says so if the table has fewer than `wanted_rows`. */
void add_titled_table(const struct comparer *comparer, struct sheet *sheet, const char *heading,
                      struct table *table, size_t wanted_rows);

/* comparison_figures.c. Those of the template's `headline`. */
void add_headline_figures(const struct comparer *comparer, struct sheet *sheet);

/* comparison_code.c */
void add_changed_code(const struct comparer *comparer, struct sheet *sheet, uint32_t region);

/* comparison_findings.c */
void add_changed_findings(const struct comparer *comparer, struct sheet *sheet);

void compose_comparison_sheet(const struct comparer *comparer, struct sheet *sheet);
void compose_changes_sheet(const struct comparer *comparer, struct sheet *sheet);

#endif
