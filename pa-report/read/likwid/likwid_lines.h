/* Tells LIKWID's lines from the program's, in boxed tables and in CSV alike. */
#ifndef REPORT_READ_LIKWID_LINES_H
#define REPORT_READ_LIKWID_LINES_H

#include "pa-report/read/likwid/likwid_file.h"
#include "pa-report/read/line_cursor.h"

enum likwid_line_kind {
    LIKWID_LINE_BLANK,
    LIKWID_LINE_OTHER, /* a row, if a table is open; else the program's output */
    LIKWID_LINE_RULE,
    LIKWID_LINE_BORDER,
    LIKWID_LINE_CSV_BANNER, /* STRUCT,Info: CSV repeats the banner before each group */
    LIKWID_LINE_CPU_NAME,
    LIKWID_LINE_CPU_TYPE,
    LIKWID_LINE_CPU_CLOCK,
    LIKWID_LINE_TITLE,
    LIKWID_LINE_LATER_TITLE, /* of a CSV table that follows the counts */
    LIKWID_LINE_INFO_HEADING,
    LIKWID_LINE_EVENT_HEADING,
    LIKWID_LINE_METRIC_HEADING,
};

/* A title may take two lines, so each part may be missing: NULL or 0. */
struct likwid_title {
    const char *region;
    const char *group_name;
    uint32_t group;
    uint32_t row_count;
};

/* Starts as {.cursor = {PATH, TEXT}}. Its strings last until the next line is read. */
struct likwid_line {
    struct line_cursor cursor;
    enum likwid_line_kind kind;
    char *text; /* without surrounding blanks */
    bool is_boxed;
    const char **cells;
    size_t cell_count;
    const char *value; /* of a line of the banner */
    struct likwid_title title;
    struct arena arena;
};

/* False at the end of the text, when the line has been freed. */
bool likwid_line_next(struct likwid_line *line);
void likwid_line_free(struct likwid_line *line);
/* "" past the line's end. */
const char *likwid_cell(const struct likwid_line *line, size_t index);

/* Whether the heading of a table of events stands anywhere in the text. */
bool likwid_has_heading(const char *text);
/* "Core 3", "HWThread 3" or "HOST:RANK:3". The host is copied into `arena`. */
bool likwid_parse_cpu(struct arena *arena, const char *heading, struct likwid_cpu *cpu);

#endif
