/* A sheet's blocks on paper. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/write/pdf/pdf_flow.h"
#include "pa-report/write/plot/plot.h"

static void draw_tiles(struct flow *flow, const struct table *tiles)
{
    const double size = flow->fit.size;
    const double pitch = (TEXT_WIDTH + size / 2) / fmax(4, (double)tiles->column_count);
    const struct box strip = flow_take(flow, 4.8 * size);
    char buffer[CELL_TEXT_SIZE];
    for (size_t i = 0; i < tiles->column_count; i++) {
        const struct cell *cell = table_cell(tiles, 0, i);
        const struct box box = {strip.x + pitch * (double)i, strip.y, pitch - size / 2, 4.3 * size};
        /* Without its basis, which the value shows. */
        AUTO_FREE char *name = title_with_unit(tiles->columns[i].title, tiles->columns[i].unit);
        AUTO_FREE char *value = format_text("%s%s", cell_text(cell, buffer), cell_mark(cell));
        canvas_fill(flow->canvas, PANEL, box);
        const struct pen pen =
            flow_dress(flow, cell, box, (struct pen){1.9 * size, ACCENT, FACE_BOLD, .anchor = 0.5});
        flow_text_whole(flow, name, box.x + box.width / 2, box.y + size, box.width - size / 2,
                        (struct pen){size, MUTED_INK, .anchor = 0.5});
        flow_text_whole(flow, value, box.x + box.width / 2, box.y + 2.8 * size, box.width - size,
                        pen);
    }
}

static void draw_chart(struct flow *flow, const struct chart *chart)
{
    const double size = flow->fit.size;
    const double height =
        fmin(PAGE_HEIGHT / 2, fmax(flow->fit.chart_height / (chart->is_minor ? 2 : 1),
                                   plot_least_height(chart, size)));
    AUTO_FREE char *caption = chart_caption(chart);
    if (flow->heading)
        flow_need(flow, height + 3 * size);
    if (flow->heading)
        flow_take(flow, 0);
    flow->heading = caption;
    plot_draw(flow->canvas, chart, flow_take(flow, height), size);
}

static double draw_finding_rows(const struct flow *flow, const struct table *table, struct box box)
{
    char buffer[CELL_TEXT_SIZE];
    const double label_width = 7 * flow->fit.size;
    const double top = box.y;
    for (size_t row = 0; row < table->row_count; row++) {
        AUTO_FREE char *text = finding_row_text(table, row);
        canvas_paragraph(flow->canvas, cell_text(table_cell(table, row, 0), buffer),
                         (struct box){box.x, box.y, label_width, 0},
                         flow_pen(flow, MUTED_INK, FACE_PLAIN));
        box.y += canvas_paragraph(
            flow->canvas, text,
            (struct box){box.x + label_width, box.y, box.width - label_width, PAGE_HEIGHT / 8},
            flow_pen(flow, INK, FACE_PLAIN));
    }
    return box.y - top;
}

static void draw_finding(struct flow *flow, const struct block *block)
{
    const double size = flow->fit.size;
    const bool was_hidden = canvas_is_hidden(flow->canvas);
    struct box body = {PAGE_MARGIN + size, 0, TEXT_WIDTH - size, 0};
    canvas_hide(flow->canvas, true);
    const double height =
        1.6 * size + (block->table ? draw_finding_rows(flow, block->table, body) : 0);
    canvas_hide(flow->canvas, was_hidden);
    const struct box box = flow_take(flow, height + size / 2);
    canvas_fill(flow->canvas, ACCENT, (struct box){box.x, box.y, size / 4, height});
    canvas_text(flow->canvas, block->text, body.x, box.y + 0.8 * size, body.width,
                (struct pen){.size = 1.15 * size, .colour = ACCENT, .face = FACE_BOLD});
    body.y = box.y + 1.6 * size;
    if (block->table)
        draw_finding_rows(flow, block->table, body);
}

/* Two columns of short texts, such as what ran where, take less room as a paragraph. */
static bool draw_as_facts(struct flow *flow, const struct table *table)
{
    enum { LONGEST = 700 };
    char buffers[2][CELL_TEXT_SIZE];
    if (table->column_count != 2 || column_is_numeric(table, 0) || column_is_numeric(table, 1))
        return false;
    AUTO(text_free) struct text facts = {0};
    for (size_t row = 0; row < table->row_count; row++)
        text_add(&facts, "%s%s: %s%s", row ? "   ·   " : "",
                 cell_text(table_cell(table, row, 0), buffers[0]),
                 cell_text(table_cell(table, row, 1), buffers[1]),
                 cell_mark(table_cell(table, row, 1)));
    const bool fits = facts.length && facts.length <= LONGEST;
    if (fits)
        flow_paragraph(flow, facts.data, flow_pen(flow, INK, FACE_PLAIN), NO_COLOUR);
    return fits;
}

void pdf_block(struct flow *flow, const struct block *block)
{
    struct pen lead = flow_pen(flow, INK, FACE_BOLD);
    switch (block->kind) {
    case BLOCK_LEAD:
        lead.size *= 1.3;
        flow_paragraph(flow, block->text, lead, NO_COLOUR);
        break;
    case BLOCK_HEADING:
        flow->heading = block->text;
        break;
    case BLOCK_TEXT:
        flow_paragraph(flow, block->text, flow_pen(flow, INK, FACE_PLAIN), NO_COLOUR);
        break;
    case BLOCK_WARNING:
        flow_paragraph(flow, block->text, flow_pen(flow, WARNING_INK, FACE_PLAIN), WARNING_FILL);
        break;
    case BLOCK_TILES:
        draw_tiles(flow, block->table);
        break;
    case BLOCK_TABLE:
        if (!draw_as_facts(flow, block->table))
            pdf_table(flow, block->table);
        break;
    case BLOCK_FLAME:
        break;
    case BLOCK_CHART:
        draw_chart(flow, block->chart);
        break;
    case BLOCK_FINDING:
        draw_finding(flow, block);
        break;
    }
}
