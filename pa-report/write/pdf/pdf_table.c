/* Any table, across the page. One that is too wide comes in strips, each with the key columns. */
#include <math.h>
#include <stdlib.h>

#include "pa-report/write/pdf/pdf_flow.h"

enum { MOST_LINES = 3, FEWEST_STRIP_ROWS = 4 };
/* In font sizes. */
static const double PADDING = 0.45;
static const double NARROWEST_WRAPPED = 16;

struct printed_column {
    size_t index;
    char *heading;
    bool numeric;
    enum face face;
    double least; /* with text wrapped */
    double full;
    double width;
};

struct strip {
    struct flow *flow;
    const struct table *table;
    const size_t *rows;
    size_t row_count;
    struct printed_column *columns;
    size_t count;
};

static struct printed_column measure(const struct strip *strip, size_t index)
{
    const struct table *table = strip->table;
    struct canvas *canvas = strip->flow->canvas;
    const double size = strip->flow->fit.size;
    struct printed_column column = {.index = index,
                                    .heading = table_column_heading(table, index),
                                    .numeric = index >= table->key_columns &&
                                               column_is_numeric(table, index),
                                    .face = table->columns[index].is_code ? FACE_CODE : FACE_PLAIN};
    char buffer[CELL_TEXT_SIZE];
    double content = 0;
    for (size_t i = 0; i < strip->row_count; i++) {
        const struct cell *cell = table_cell(table, strip->rows[i], index);
        const bool bold = cell->breached || table->weights[strip->rows[i]] != WEIGHT_PLAIN;
        const struct pen pen = flow_pen(strip->flow, INK, bold ? FACE_BOLD : column.face);
        content = fmax(content, canvas_width(canvas, cell_text(cell, buffer), pen) +
                                    size * (cell->depth + (*cell_mark(cell) ? 0.8 : 0)));
    }
    const struct pen pen = flow_pen(strip->flow, INK, FACE_BOLD);
    const double heading = canvas_width(canvas, column.heading, pen);
    column.least =
        fmax(canvas_longest_word(canvas, column.heading, pen), heading / (MOST_LINES - 1));
    column.least =
        fmax(column.least, column.numeric ? content : fmin(content, NARROWEST_WRAPPED * size));
    column.least = fmin(column.least + 2 * PADDING * size, TEXT_WIDTH / 4);
    column.full = fmax(column.least, fmin(fmax(content, heading) + 2 * PADDING * size, TEXT_WIDTH));
    return column;
}

/* Columns that lack little get all they need; the others share the rest. */
static void share_width(const struct strip *strip)
{
    double spare = TEXT_WIDTH;
    for (size_t c = 0; c < strip->count; c++)
        spare -= strip->columns[c].width = strip->columns[c].least;
    for (size_t round = 0; round < strip->count; round++) {
        size_t needy = 0;
        for (size_t c = 0; c < strip->count; c++)
            needy += strip->columns[c].width < strip->columns[c].full;
        const double share = needy ? spare / (double)needy : 0;
        for (size_t c = 0; c < strip->count; c++) {
            struct printed_column *column = &strip->columns[c];
            const double width = fmin(column->full, column->width + share);
            spare -= width - column->width;
            column->width = width;
        }
    }
    const double air = fmin(spare / (double)strip->count, 2 * strip->flow->fit.size);
    for (size_t c = 0; c < strip->count; c++)
        strip->columns[c].width += air;
}

/* Returns its height. `row` is the table's, or SIZE_MAX for the headings. */
static double draw_cell(const struct strip *strip, const struct printed_column *column, size_t row,
                        struct box box)
{
    const struct flow *flow = strip->flow;
    const bool is_heading = row == SIZE_MAX;
    const struct cell cell =
        is_heading ? text_cell(column->heading) : *table_cell(strip->table, row, column->index);
    const bool bold = is_heading || strip->table->weights[row] != WEIGHT_PLAIN;
    struct pen pen =
        flow_pen(flow, INK, bold && column->face != FACE_CODE ? FACE_BOLD : column->face);
    if (column->numeric && cell.kind != CELL_TEXT) {
        flow_number(flow, &cell, box, pen, false);
        return flow_row_height(flow);
    }
    char buffer[CELL_TEXT_SIZE];
    AUTO_FREE char *text = format_text("%s%s", cell_text(&cell, buffer), cell_mark(&cell));
    const double line = LINE_SPACING * pen.size;
    const double air = flow_row_height(flow) - line;
    const double indent = pen.size * (PADDING + cell.depth);
    pen = flow_dress(flow, &cell, box, pen);
    pen.anchor = column->numeric;
    const double height = canvas_paragraph(
        flow->canvas, text,
        (struct box){box.x + indent, box.y + air / 2, box.width - indent - PADDING * pen.size + 0.1,
                     line * (column->face == FACE_CODE ? 1 : MOST_LINES + is_heading)},
        pen);
    return height + air;
}

static double row_height(const struct strip *strip, size_t row)
{
    struct canvas *canvas = strip->flow->canvas;
    const bool was_hidden = canvas_is_hidden(canvas);
    double height = 0;
    canvas_hide(canvas, true);
    for (size_t c = 0; c < strip->count; c++)
        height = fmax(height, draw_cell(strip, &strip->columns[c], row,
                                        (struct box){.width = strip->columns[c].width}));
    canvas_hide(canvas, was_hidden);
    return height;
}

static void draw_row(const struct strip *strip, size_t row, double height)
{
    static const uint32_t fills[] = {PAPER, PANEL, DEEP_PANEL, MARKED_FILL};
    struct canvas *canvas = strip->flow->canvas;
    struct box box = flow_take(strip->flow, height);
    if (canvas_is_hidden(canvas))
        return;
    box.width = 0;
    for (size_t c = 0; c < strip->count; c++)
        box.width += strip->columns[c].width;
    const uint32_t fill = row == SIZE_MAX ? DEEP_PANEL : fills[strip->table->weights[row]];
    if (fill != PAPER)
        canvas_fill(canvas, fill, box);
    canvas_fill(canvas, HAIRLINE, (struct box){box.x, box.y + height - 0.3, box.width, 0.3});
    for (size_t c = 0; c < strip->count; c++) {
        box.width = strip->columns[c].width;
        draw_cell(strip, &strip->columns[c], row, box);
        box.x += box.width;
    }
}

static void draw_strip(const struct strip *strip)
{
    share_width(strip);
    const double heading = row_height(strip, SIZE_MAX);
    for (size_t i = 0; i < strip->row_count; i++) {
        const double height = row_height(strip, strip->rows[i]);
        if (flow_need(strip->flow, height + (i ? 0 : heading)) || !i)
            draw_row(strip, SIZE_MAX, heading);
        draw_row(strip, strip->rows[i], height);
    }
    strip->flow->y += strip->flow->fit.size / 2;
}

/* Optional columns give way, from the right, to keep the table in one strip. */
static size_t drop_optional(const struct table *table, struct printed_column *columns)
{
    size_t count = table->column_count;
    double total = 0;
    for (size_t c = 0; c < count; c++)
        total += columns[c].least;
    for (size_t c = count; c-- > 0 && total > TEXT_WIDTH;) {
        if (!table->columns[c].optional)
            continue;
        total -= columns[c].least;
        free(columns[c].heading);
        for (size_t later = c + 1; later < count; later++)
            columns[later - 1] = columns[later];
        count--;
    }
    return count;
}

/* Returns the first column that is left for the next strip. */
static size_t fill_strip(struct strip *strip, const struct printed_column *columns, size_t next,
                         size_t count)
{
    const size_t keys = strip->table->key_columns ? strip->table->key_columns : 1;
    double used = 0;
    for (strip->count = 0; strip->count < keys && strip->count < next && used < TEXT_WIDTH / 2;
         strip->count++) {
        strip->columns[strip->count] = columns[strip->count];
        used += columns[strip->count].least;
    }
    do {
        used += columns[next].least;
        strip->columns[strip->count++] = columns[next++];
    } while (next < count && used + columns[next].least <= TEXT_WIDTH);
    return next;
}

void pdf_table(struct flow *flow, const struct table *table)
{
    const size_t most = flow->fit.budget.table_rows;
    if (!table->row_count || !table->column_count)
        return;
    size_t row_count;
    AUTO_FREE size_t *rows = printout_rows(table, most, &row_count);
    struct printed_column *columns = allocate(table->column_count, sizeof *columns);
    struct strip strip = {
        flow, table, rows, row_count, allocate(table->column_count, sizeof *columns), 0};
    for (size_t c = 0; c < table->column_count; c++)
        columns[c] = measure(&strip, c);
    const size_t count = drop_optional(table, columns);
    size_t next = 0;
    for (size_t strips = 0; next < count && strips <= most / FEWEST_STRIP_ROWS; strips++) {
        next = fill_strip(&strip, columns, next, count);
        draw_strip(&strip);
    }
    if (next < table->column_count || row_count < table->row_count)
        flow_remark(flow, "Shown: %zu of %zu rows, and %zu of %zu columns. The workbook has all.",
                    row_count, table->row_count, next, table->column_count);
    for (size_t c = 0; c < count; c++)
        free(columns[c].heading);
    free(strip.columns);
    free(columns);
}
