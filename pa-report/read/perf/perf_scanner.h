/* The state of the walk over a file's lines, which the readers of counts and of figures share. */
#ifndef REPORT_READ_PERF_SCANNER_H
#define REPORT_READ_PERF_SCANNER_H

#include "pa-report/read/perf/perf_block.h"
#include "pa-report/read/perf/perf_table.h"

struct scanner {
    struct perf_file *file;
    struct error *error;
    struct line_cursor cursor;
    char separator[PERF_SEPARATOR_SIZE];
    /* These wait for the next block. */
    const char *started;
    bool saw_system_wide;
    bool saw_interval_heading;

    bool is_open;       /* the last block takes more counts */
    bool in_heading;    /* the command in a heading has several lines */
    bool after_count;   /* the line above is a count, or continues one */
    bool after_gap;     /* something else has come since the block's first count */
    size_t broken_line; /* in the open block; harmless if nothing of the block follows */
    size_t unfinished;  /* headings whose elapsed line has not come */

    const char *group_pmu; /* from the label of the figures at hand; NULL after a count */
    const char *group_label;
    struct perf_table table;
};

static inline struct perf_block *last_block(const struct scanner *scanner)
{
    const struct perf_file *file = scanner->file;
    return file->block_count ? &file->blocks[file->block_count - 1] : NULL;
}

/* The line's text does not last, so the span moves to a copy. Returns its number in the set. */
static inline uint32_t keep(struct names *set, struct span *span)
{
    const uint32_t index = names_add_bytes(set, span->length ? span->start : "", span->length);
    span->start = set->items[index];
    return index;
}

bool scanner_add_count(struct scanner *scanner, enum perf_style style,
                       const struct perf_line *line);
/* Whether the line at hand gave a count. */
bool scanner_is_on_count(const struct scanner *scanner);

/* Returns whether the line has a figure, or a label for some. */
bool scanner_read_figure(struct scanner *scanner, const char *text);
/* Gives figures that come with no count a place and a stamp. */
bool scanner_add_row_of_figures(struct scanner *scanner, enum perf_style style,
                                struct perf_line *key);
bool scanner_add_table_row(struct scanner *scanner, enum perf_style style,
                           const struct perf_table *table, struct perf_line *key,
                           const double *values);

#endif
