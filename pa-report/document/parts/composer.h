/* What the files that compose a document share. */
#ifndef REPORT_DOCUMENT_PARTS_COMPOSER_H
#define REPORT_DOCUMENT_PARTS_COMPOSER_H

#include "pa-report/document/parts/report.h"

/* Where a metric's column is, for links. */
struct placement {
    const struct sheet *sheet;
    size_t column;
    const uint32_t *positions; /* for each row of the run: its row in the table from 1, or 0 */
};

struct composer {
    struct document *document;
    struct arena *arena;
    const struct report *report; /* before any narrowing to one process */
    const struct analysis *analysis;
    const struct hot_regions *hot_regions;
    const struct loops *loops;
    const struct waits *waits;
    const struct joined *joined;
    const struct model *model;
    const struct template *template;
    const bool *selected;
    const struct budget *budget;

    uint32_t *regions; /* the selected ones: the region in focus, then by time */
    size_t region_count;
    bool *shown; /* the selected rows that fit in the budget */
    size_t rows_left_out;
    struct limit *limits;         /* for each rule */
    struct placement *placements; /* for each metric */
    const struct link *
        *line_links; /* for each of the code map's lines and sites; either may be NULL */
    const struct link **site_links;
};

typedef void sheet_composer(struct composer *, const struct sheet_plan *, struct sheet *);
/* Whether the run has anything for the sheet. */
typedef bool sheet_test(const struct composer *, const struct sheet_plan *);

/* Enough to make cells and charts. */
struct composer composer_of(struct document *document, const struct report *report,
                            const struct budget *budget);

/* shown_rows.c */
void choose_shown_rows(struct composer *composer);
/* The rows of a grid sheet, in order. */
uint32_t *list_shown_rows(const struct composer *composer, bool with_groups, size_t *count);
/* The job's row in each interval of the selected regions. */
uint32_t *list_interval_rows(const struct composer *composer, size_t *count);
/* The row that stands for a region in the workbook. */
uint32_t total_row(const struct composer *composer, uint32_t region);

/* ranking.c */
/* The worker with most busy time in a job, a process or a thread; NO_INDEX if none has any. */
uint32_t busiest_thread_row(const struct composer *composer, uint32_t row);
/* By how much a process's time falls clearly short of the job's; else 0. */
double seconds_early(const struct composer *composer, uint32_t row);
/* Of a region's selected processes. */
uint32_t slowest_process_row(const struct composer *composer, uint32_t region);
void sort_slowest_first(const struct composer *composer, uint32_t *rows, size_t count);
/* Sorts rows by a metric, highest first. */
void sort_rows_by(const struct composer *composer, uint32_t metric, uint32_t *rows, size_t count);

/* cells.c */
/* With decimals that suit `magnitude`, or the value itself if that is NAN. */
struct cell metric_cell(const struct composer *composer, uint32_t metric, size_t row,
                        double magnitude);
struct column *add_metric_column(const struct composer *composer, struct table *table,
                                 uint32_t metric);
/* Such as "0.317 s". */
const char *metric_text(const struct composer *composer, uint32_t metric, size_t row);
/* To the metric's cell on a grid sheet; NULL if it has none. */
const struct link *link_to(const struct composer *composer, uint32_t metric, size_t row);
const char *describe_row(const struct composer *composer, size_t row);
const char *region_name(const struct composer *composer, uint32_t region);
const char *describe_cpu(const struct composer *composer);
/* Whether the counts are of whole CPUs, and not of one program. */
bool is_system_wide(const struct composer *composer);
/* What the region of the whole run is called at the start of a sentence. */
const char *whole_run_name(const struct composer *composer);
/* A name, and a line of code, with an ellipsis if wider than that. */
const char *shortened(const struct composer *composer, const char *text, size_t width);
const char *shortened_code(const struct composer *composer, const char *text, size_t width);
const char *as_capitalised(const struct composer *composer, const char *text);
/* With a capital and a full stop. */
const char *as_sentence(const struct composer *composer, const char *text);
/* For each parameter, whether a figure that the template shows has it in its formula. */
const bool *shown_parameters(const struct composer *composer);
/* What a percentage is of; NULL for another unit, or if the template does not say. */
const char *whole_of(const struct composer *composer, uint32_t metric);
/* Such as "s", or "% of instructions". */
const char *telling_unit(const struct composer *composer, uint32_t metric);
/* Its title, with that unit. */
const char *metric_label(const struct composer *composer, uint32_t metric);
/* For link_to(): the sheet's grid has these rows of the run, and these metrics after its keys. */
void place_metrics(const struct composer *composer, const struct sheet *sheet, const uint32_t *rows,
                   const uint32_t *metrics);
/* Region, process and thread. */
void add_key_columns(const struct composer *composer, struct table *table);
struct cell *add_keyed_row(const struct composer *composer, struct table *table, size_t row);

/* tiles.c. Adds the first few metrics that tell something of the row, with a basis no weaker than
 * `weakest`. */
enum { MOST_TILES = 6 };
void add_tiles(const struct composer *composer, struct sheet *sheet,
               const struct metric_list *headline, size_t row, enum basis weakest);

/* charts.c. Adds those of the sheet's charts that have something to draw. */
void add_charts(const struct composer *composer, const struct sheet_plan *plan, struct sheet *sheet,
                uint32_t region);

#endif
