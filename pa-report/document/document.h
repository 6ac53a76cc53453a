/* A report as tables, charts and text, in no file format. Writers need nothing else. */
#ifndef REPORT_DOCUMENT_DOCUMENT_H
#define REPORT_DOCUMENT_DOCUMENT_H

#include "core/counts/counts.h"
#include "pa-report/document/budget.h"

/* 0xRRGGBB. */
#define NO_COLOUR UINT32_MAX

/* No sheet of a document has this name, so a writer may use it. */
#define CHART_DATA_SHEET "Chart data"

struct lookup;
struct sheet;

/* A threshold, which a reader of the workbook may edit. */
struct limit {
    const char *name;
    double value;
    bool breached_above;
    /* These only where the budget has hints. */
    const char *why;
    const char *const *exemptions; /* sentences, which a cell's `exemption` picks from */
    size_t exemption_count;
    const struct link *link; /* to the cell that holds it, or NULL */
};

struct link {
    const struct sheet *sheet;
    size_t row; /* in a grid sheet's table */
    size_t column;
};

enum cell_kind { CELL_EMPTY, CELL_TEXT, CELL_NUMBER, CELL_NOT_AVAILABLE };

struct cell {
    const char *text;
    double number;
    const struct limit *limit; /* the threshold that applies to it, or NULL */
    const struct link *link;
    /* How a spreadsheet recomputes the number: @N is the cell N columns to the left. */
    const char *formula;
    const char *defines; /* the name under which formulas read this editable cell, or NULL */
    float range;         /* half the width of its error range, or 0 */
    bool is_percentage;  /* so the range is shown in points, and not as a part of the number */
    uint8_t kind;        /* enum cell_kind */
    uint8_t basis;       /* enum basis */
    uint8_t decimals;
    uint8_t depth;     /* of text, in a tree */
    uint8_t shade;     /* in a heat map: from shade_for(); 0 for none */
    uint8_t exemption; /* if not 0, it is past its limit but not pink */
    bool breached;     /* or, without a `limit`, worse: pink, and boxed or marked with ! */
    bool good;         /* better: green, and marked with a tick */
    bool holds_limit;  /* this is the cell where `limit` is edited */
};

enum column_role {
    COLUMN_FIGURE,
    COLUMN_TIME,  /* what the bands add up to */
    COLUMN_PART,  /* a node of a tree */
    COLUMN_BAND,  /* a node of the tree of time */
    COLUMN_SHARE, /* a node, in percent of its tree's total */
};

struct column {
    const char *title;
    const char *unit;    /* "" if none; a percentage's is such as "% of time" */
    const char *section; /* a heading over neighbouring columns, or "" */
    const char *meaning; /* a sentence or two, or NULL */
    const char *node;    /* the name of a tree's node, on its column and its share's; else NULL */
    enum column_role role;
    uint8_t depth; /* of the node, from 0 */
    uint32_t colour;
    char letter;    /* of a node; see `struct series` */
    bool strong;    /* a top node of a tree */
    bool is_code;   /* in a font of fixed width, and never wrapped */
    bool is_terse;  /* a few short words, which may wrap in as little room as a number */
    bool is_detail; /* folded away in a workbook */
    bool optional;  /* left out where room is short */
};

enum row_weight { WEIGHT_PLAIN, WEIGHT_SUBTOTAL, WEIGHT_TOTAL, WEIGHT_MARKED };

enum place_kind { PLACE_JOB, PLACE_GROUP, PLACE_PROCESS, PLACE_THREAD, PLACE_HELPER_THREAD };

/* What a row is about. Rows of different tables with the same `id` are about the same. */
struct place {
    enum place_kind kind;
    uint32_t id;
    uint32_t parent; /* a thread's process, or the job; NO_INDEX for the job itself */
    const char *region;
    const char *name;            /* such as "process 2, thread 5" */
    const struct sheet *details; /* blocks about it alone, such as its hottest lines; or NULL */
    /* These only where the budget has place details. */
    double early;          /* by how much it ends before its like; the least is the slowest */
    struct cell busy;      /* of its busiest thread, which settles a tie in that; or empty */
    bool is_slowest;       /* among all of its parent's */
    uint32_t member_count; /* its selected processes or threads, shown or not */
};

struct table {
    struct column *columns;
    size_t column_count;
    size_t key_columns; /* the first ones, which name the row */
    struct cell *cells;
    enum row_weight *weights;
    struct place *places; /* for each row; NULL unless they are processes and threads */
    /* For each row; or NULL. Sorting keeps tiers apart, such as totals and what they add up. */
    uint8_t *tiers;
    size_t row_count;
};

struct series {
    const char *name;
    uint32_t colour;
    double *values;      /* for each bar; NAN where there is none */
    const char *meaning; /* or NULL */
    uint32_t metric;     /* if it is that one alone */
    char letter; /* tells it from the others without colour; a tree's node has one everywhere */
};

/* A point with a NAN, or with no place on a logarithmic axis, is a gap in its line. */
struct point {
    double x;
    double y;
    const char *label; /* written beside it, or NULL */
};

enum trace_style {
    TRACE_LINE,        /* hundreds of points over time */
    TRACE_POINTS,      /* markers alone */
    TRACE_MARKED_LINE, /* a few points, joined */
    TRACE_GUIDE,       /* thin and dashed: a roof, or ideal scaling */
};

struct trace {
    const char *name;
    uint32_t colour; /* such as series_colour(i) */
    enum trace_style style;
    struct point *points;
    size_t point_count;
};

enum axis_scale {
    SCALE_LINEAR,
    SCALE_LOG2,
    SCALE_LOG10,
    SCALE_CLOCK, /* seconds since 1970, shown as date and time of day with no change of zone */
};

struct axis {
    const char *title; /* with its unit */
    enum axis_scale scale;
    double start; /* both 0 to fit the points */
    double end;
};

/* Of bars and series or, if it has traces, of points on an x and a y axis. */
struct chart {
    const char *name; /* by which --chart chooses it, such as "roofline"; the same in each region */
    const char *title;
    const char *subtitle;

    struct axis x;
    struct axis y;
    struct trace *traces;
    size_t trace_count;

    const char *value_axis;
    const char *bar_axis;
    const char *unit;
    bool stacked;
    bool first_bar_is_mean;
    bool is_minor;   /* on paper it is drawn low, and gives way before any finding does */
    double axis_end; /* 0 to fit the values */
    const char **bars;
    size_t bar_count;
    struct series *series;
    size_t series_count;
};

/* A function, under its caller. */
struct flame_box {
    const char *name;
    const char *words; /* its figures, in a sentence or two */
    uint32_t depth;
    double start; /* these two are parts of the whole width */
    double width;
    size_t series; /* whose colour it has, or SIZE_MAX */
};

struct flame {
    struct flame_box *boxes; /* each after its caller */
    size_t box_count;
    struct series *series; /* with no values */
    size_t series_count;
};

enum block_kind {
    BLOCK_LEAD, /* the answer, in a sentence or two */
    BLOCK_HEADING,
    BLOCK_TEXT,
    BLOCK_WARNING,
    BLOCK_TILES, /* a table of one row, shown as headline figures */
    BLOCK_TABLE,
    BLOCK_CHART,
    /* Its text is a title. Each row of its table, which shows no headings, is a label and then a
     * paragraph or several short items. */
    BLOCK_FINDING,
    BLOCK_FLAME, /* only if the budget has flame graphs */
};

struct block {
    enum block_kind kind;
    const char *text;
    struct table *table;
    struct chart *chart;
    const struct flame *flame;
    const char *region; /* if the sheet repeats it for each of several; else NULL */
};

/* A grid sheet is one long table, with any blocks after it. A page sheet is its blocks. */
struct sheet {
    const char *name;
    const char *title;
    const char *subtitle;
    const char *answer; /* a block's text, to repeat above a grid that hides the blocks; or NULL */
    struct table *grid; /* NULL for a page */
    const struct lookup *lookup; /* in place of both, if the budget has lookups */
    struct block *blocks;
    size_t block_count;
    size_t focus_row;  /* the grid's most telling */
    bool is_reference; /* for looking things up: a page of print leaves it out */
    bool is_appendix;  /* and is the last to get a page of a printed workbook */
};

/* Starts as {0}. */
struct document {
    struct arena arena;
    const char *title;
    const char *scope; /* which part of the run it is about, if only one; else NULL */
    struct sheet *sheets;
    size_t sheet_count;
    struct table **tables;
    size_t table_count;
};

void document_free(struct document *document);

struct table *document_new_table(struct document *document);
/* With a column for each of the NULL-terminated titles, and no units. */
struct table *document_new_titled_table(struct document *document, const char *const *titles);
/* Adds such columns. */
void table_add_titles(struct table *table, const char *const *titles);
/* Add every column before the first row. */
struct column *table_add_column(struct table *table, const char *title, const char *unit);
/* Returns its cells, which are empty, and valid until the next row is added. */
struct cell *table_add_row(struct table *table, enum row_weight weight);
/* Call it for every row, just after adding it, or for none. */
void table_set_tier(struct table *table, uint8_t tier);
/* A plain row that starts with these texts. */
struct cell *table_add_texts(struct table *table, const char *const *texts);
struct cell *table_cell(const struct table *table, size_t row, size_t column);

void sheet_add_text(struct sheet *sheet, enum block_kind kind, const char *text);
void sheet_add_format(struct arena *arena, struct sheet *sheet, enum block_kind kind,
                      const char *format, ...) PRINTF_LIKE(4, 5);
/* Adds neither if the table has no row. */
void sheet_add_headed_table(struct sheet *sheet, const char *heading, struct table *table);
/* Says which region the blocks from `first` on are about. */
void sheet_set_region(struct sheet *sheet, size_t first, const char *region);
void sheet_add_table(struct sheet *sheet, enum block_kind kind, struct table *table);
void sheet_add_finding(struct sheet *sheet, const char *title, struct table *table);
void sheet_add_flame(struct sheet *sheet, const struct flame *flame);
/* Series that have no letter get one. */
void sheet_add_chart(struct sheet *sheet, struct chart *chart);

/* Which of `count` items is the Nth of `kept` that are evenly spaced from the first to the last. */
static inline size_t evenly_spaced(size_t n, size_t kept, size_t count)
{
    return kept > 1 ? n * (count - 1) / (kept - 1) : 0;
}

/* The first chart of each name, in the document's order. The caller frees the list. */
const struct chart **document_charts(const struct document *document, size_t *count);
/* The first of that name, or with NULL the first of all. */
const struct chart *document_find_chart(const struct document *document, const char *name,
                                        struct error *error);

/* Colours that colour-blind readers can tell apart, for series that have none of their own. */
uint32_t series_colour(size_t index);
/* For a value between a heat map's lowest and highest. */
uint8_t shade_for(double value, double lowest, double highest);
uint32_t shade_colour(uint8_t shade);

/* Its name, or failing that its title. */
const char *chart_name(const struct chart *chart);
/* Its title and subtitle. The caller frees it. */
char *chart_caption(const struct chart *chart);
bool trace_has_markers(const struct trace *trace);
/* How many earlier traces look like this one: it takes the next dash or shape. */
size_t trace_variant(const struct chart *chart, size_t trace);

double chart_bar_height(const struct chart *chart, size_t bar);
double chart_tallest_bar(const struct chart *chart);

struct cell text_cell(const char *text);
/* NAN gives n/a. */
struct cell number_cell(double number, uint8_t decimals);
struct cell based_cell(double number, uint8_t decimals, enum basis basis);
/* How many decimals show values of up to `magnitude` to three or four digits. */
uint8_t decimals_for(double magnitude);

/* The items of a finding's row, with their marks, as one text. The caller frees it. */
char *finding_row_text(const struct table *table, size_t row);

bool column_is_percentage(const struct column *column);
/* Whether a column is of numbers, and so aligned to the right. */
bool column_is_numeric(const struct table *table, size_t column);
/* "Title (unit, basis)", with the basis where it is shared and not `measured`. The caller frees it.
 */
char *table_column_heading(const struct table *table, size_t column);

/* "Title (unit)", unless it is a count or a ratio. The caller frees it. */
char *title_with_unit(const char *title, const char *unit);

/* What follows a value so that colour is not its only mark: "!", "✓" or "". */
const char *cell_mark(const struct cell *cell);

/* Such as " ±5%", or " ±0.3" for a percentage's points, rounded up; "" if it has none. */
enum { RANGE_TEXT_SIZE = 20 };
const char *cell_range_text(const struct cell *cell, char buffer[RANGE_TEXT_SIZE]);

/* As a person reads it, with digit groups, ~ before a weaker basis than `measured`, and its range.
 */
enum { CELL_TEXT_SIZE = 48 + RANGE_TEXT_SIZE };
const char *cell_text(const struct cell *cell, char buffer[CELL_TEXT_SIZE]);

#endif
