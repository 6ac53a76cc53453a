/* A plain table of any shape, as a list of values with their keys. */
#ifndef REPORT_READ_TABLE_CELLS_H
#define REPORT_READ_TABLE_CELLS_H

#include "pa-report/read/table/table_heading.h"

enum { ROW_KEY_COUNT = KEY_INTERVAL + 1 };

struct table_cell {
    uint64_t count; /* if it is just digits */
    uint32_t text;  /* else its number in the table's texts; NO_INDEX for digits */
    uint32_t name;  /* of its event, in the table's names */
};

/* Cells that share their keys and their unit. */
struct table_row {
    uint32_t keys[ROW_KEY_COUNT]; /* in the table's labels, where "" is a key that it lacks */
    uint32_t unit;                /* in the table's units */
    bool is_total;                /* its first field says so, in place of a key */
    size_t line;
    size_t first_cell;
    size_t end_cell;
};

/* Starts as {0}. */
struct plain_table {
    struct table_heading heading;
    size_t heading_line;
    size_t cut_line;           /* a last line without its end; else 0 */
    const char *decimal_marks; /* see csv_decimal_marks(); NULL if no cell needs them */
    struct names labels[ROW_KEY_COUNT];
    struct names names;
    struct names units;
    struct names texts;
    struct table_row *rows;
    size_t row_count;
    struct table_cell *cells;
    size_t cell_count;
};

bool table_recognise(const char *text);
bool table_parse(const char *path, const char *text, struct plain_table *table,
                 struct error *error);
void table_free(struct plain_table *table);

#endif
