/* One process's figures: a row for each with a column for each thread, then those that need no more
 * than the process's value, in a list of several columns. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/write/pdf/pdf_flow.h"

/* In font sizes. */
static const double NARROWEST_LABEL = 20;
static const double WIDEST_VALUE = 9;
static const double NARROWEST_ITEM = 27;
static const double ITEM_VALUE = 5.2;
/* By which text may be too long, and still fit in a smaller size. */
static const double MOST_SHRINKING = 1.15;

struct printer {
    struct flow *flow;
    const char *title;
    const struct table *table;
    struct team team;
    bool has_amounts;
    double value_width;
};

static void draw_label(const struct printer *printer, size_t index, struct box box, bool in_tree)
{
    const struct flow *flow = printer->flow;
    const struct column *column = &printer->table->columns[index];
    AUTO_FREE char *label = title_with_unit(column->title, column->unit);
    const double size = flow->fit.size;
    double x = box.x + size * (0.4 + (in_tree ? 0.6 * column->depth : 0));
    if (column->colour != NO_COLOUR) {
        canvas_fill(flow->canvas, column->colour,
                    (struct box){x, box.y + (box.height - 0.7 * size) / 2, 0.7 * size, 0.7 * size});
        x += size;
    }
    const struct pen pen = flow_pen(flow, INK, column->strong ? FACE_BOLD : FACE_PLAIN);
    const double room = box.x + box.width - x;
    /* Its neighbours say what a tree's share is of. */
    const bool is_brief = column->role == COLUMN_SHARE &&
                          canvas_width(flow->canvas, label, pen) > MOST_SHRINKING * room;
    AUTO_FREE char *brief = is_brief ? title_with_unit(column->title, "%") : NULL;
    canvas_text(flow->canvas, brief ? brief : label, x, box.y + box.height / 2, room, pen);
}

static size_t value_columns(const struct printer *printer)
{
    return (size_t)printer->has_amounts + 1 + (printer->team.has_extremes ? 2 : 0) +
           printer->team.shown_count;
}

static struct box value_box(const struct printer *printer, struct box row, size_t position)
{
    const double label = fmin(TEXT_WIDTH - printer->value_width * (double)value_columns(printer),
                              1.4 * NARROWEST_LABEL * printer->flow->fit.size);
    return (struct box){row.x + label + printer->value_width * (double)position, row.y,
                        printer->value_width, row.height};
}

static void draw_title(const struct printer *printer, struct box bar, size_t position,
                       const char *text)
{
    const struct box box = value_box(printer, bar, position);
    struct pen pen = flow_pen(printer->flow, PAPER, FACE_BOLD);
    pen.anchor = 1;
    canvas_text(printer->flow->canvas, text, box.x + box.width - pen.size / 2,
                box.y + box.height / 2, box.width - 0.7 * pen.size, pen);
}

/* The sheet's name, and if `with_threads` the columns' titles. */
static void draw_bar(const struct printer *printer, bool with_threads)
{
    struct flow *flow = printer->flow;
    const struct team *team = &printer->team;
    const struct box bar = flow_take(flow, flow_row_height(flow) + 2);
    char buffer[CELL_TEXT_SIZE];
    char *title = format_text("%s%s", printer->title, with_threads ? ", by thread" : "");
    canvas_fill(flow->canvas, ACCENT, bar);
    canvas_text(flow->canvas, title, bar.x + 0.4 * flow->fit.size, bar.y + bar.height / 2,
                with_threads ? value_box(printer, bar, 0).x - bar.x : bar.width,
                flow_pen(flow, PAPER, FACE_BOLD));
    free(title);
    if (!with_threads)
        return;
    size_t position = 0;
    if (printer->has_amounts)
        draw_title(printer, bar, position++, "Amount");
    draw_title(printer, bar, position++, "All");
    for (size_t i = 0; team->has_extremes && i < 2; i++)
        draw_title(printer, bar, position++, i ? "Max" : "Min");
    for (size_t i = 0; i < team->shown_count; i++) {
        const struct cell *key =
            table_cell(printer->table, team->shown[i], printer->table->key_columns - 1);
        const bool is_helper = printer->table->places[team->shown[i]].kind == PLACE_HELPER_THREAD;
        const char *name = cell_text(key, buffer);
        title = format_text("%.*s%s", (int)strcspn(name, " "), name, is_helper ? "*" : "");
        draw_title(printer, bar, position++, title);
        free(title);
    }
}

/* Such as "0.186 s": a share's own figure, in its unit. */
static void draw_amount(const struct printer *printer, size_t row, size_t share, struct box box)
{
    const size_t partner = column_partner(printer->table, share);
    if (partner == SIZE_MAX)
        return;
    const char *unit = printer->table->columns[partner].unit;
    const struct pen pen = flow_pen(printer->flow, MUTED_INK, FACE_PLAIN);
    if (!same_text(unit, "count")) {
        box.width -= canvas_width(printer->flow->canvas, unit, pen);
        canvas_text(printer->flow->canvas, unit, box.x + box.width - 0.3 * pen.size,
                    box.y + box.height / 2, TEXT_WIDTH, pen);
    }
    flow_number(printer->flow, table_cell(printer->table, row, partner), box, pen, true);
}

static void draw_rule(const struct flow *flow, struct box box)
{
    canvas_fill(flow->canvas, HAIRLINE,
                (struct box){box.x, box.y + box.height - 0.3, box.width, 0.3});
}

static void draw_row(const struct printer *printer, size_t column)
{
    struct flow *flow = printer->flow;
    const struct team *team = &printer->team;
    const struct pen pen = flow_pen(flow, INK, FACE_PLAIN);
    const struct box row = flow_take(flow, flow_row_height(flow));
    if (canvas_is_hidden(flow->canvas))
        return;
    size_t position = printer->has_amounts;
    canvas_fill(flow->canvas, PANEL, value_box(printer, row, position));
    draw_rule(flow, row);
    draw_label(printer, column,
               (struct box){row.x, row.y, value_box(printer, row, 0).x - row.x, row.height}, true);
    draw_amount(printer, team->process, column, value_box(printer, row, 0));
    flow_number(flow, table_cell(printer->table, team->process, column),
                value_box(printer, row, position++), flow_pen(flow, INK, FACE_BOLD), true);
    for (size_t i = 0; team->has_extremes && i < 2; i++) {
        const struct cell extreme = team_extreme(team, column, i);
        canvas_fill(flow->canvas, PANEL, value_box(printer, row, position));
        flow_number(flow, &extreme, value_box(printer, row, position++), pen, true);
    }
    for (size_t i = 0; i < team->shown_count; i++)
        flow_number(flow, table_cell(printer->table, team->shown[i], column),
                    value_box(printer, row, position++), pen, true);
}

static void draw_item(const struct printer *printer, size_t row, size_t column, struct box box)
{
    const struct flow *flow = printer->flow;
    const double value = ITEM_VALUE * flow->fit.size;
    const double amount = column_partner(printer->table, column) == SIZE_MAX ? 0 : value;
    const double share = amount > 0 ? 0.7 * value : value;
    const double end = box.x + box.width;
    draw_rule(flow, box);
    draw_label(printer, column, (struct box){box.x, box.y, box.width - share - amount, box.height},
               printer->team.threads < 2);
    draw_amount(printer, row, column,
                (struct box){end - share - amount, box.y, amount, box.height});
    flow_number(flow, table_cell(printer->table, row, column),
                (struct box){end - share, box.y, share, box.height}, flow_pen(flow, INK, FACE_BOLD),
                true);
}

static size_t items_across(const struct flow *flow)
{
    return (size_t)(TEXT_WIDTH / (NARROWEST_ITEM * flow->fit.size));
}

/* Read down, and then across. A caption, if there is one, is the first item. */
static void draw_piles(const struct printer *printer, size_t row, const char *caption,
                       const size_t *columns, size_t count)
{
    struct flow *flow = printer->flow;
    const size_t across = items_across(flow);
    const size_t total = count + (caption != NULL);
    const size_t lines = (total + across - 1) / across;
    const double gap = flow->fit.size;
    const double pitch = (TEXT_WIDTH + gap) / (double)across;
    const struct box area = flow_take(flow, flow_row_height(flow) * (double)lines);
    for (size_t i = 0; i < total && !canvas_is_hidden(flow->canvas); i++) {
        const size_t pile = i / lines;
        const struct box box = {area.x + pitch * (double)pile,
                                area.y + flow_row_height(flow) * (double)(i % lines), pitch - gap,
                                flow_row_height(flow)};
        if (i || !caption) {
            draw_item(printer, row, columns[i - (caption != NULL)], box);
            continue;
        }
        canvas_fill(flow->canvas, DEEP_PANEL, box);
        canvas_text(flow->canvas, caption, box.x + 0.4 * gap, box.y + box.height / 2,
                    box.width - gap, flow_pen(flow, INK, FACE_BOLD));
    }
}

/* As much on each page as it holds. */
static void draw_list(const struct printer *printer, size_t row, const char *caption,
                      const size_t *columns, size_t count)
{
    struct flow *flow = printer->flow;
    for (size_t done = 0, taken; done < count; done += taken) {
        size_t lines = 1;
        if (flow_need(flow, flow_row_height(flow)))
            draw_bar(printer, false);
        while (flow_has_room(flow, flow_row_height(flow) * (double)(lines + 1)))
            lines++;
        taken = lines * items_across(flow) - (caption != NULL);
        taken = taken < count - done ? taken : count - done;
        draw_piles(printer, row, caption, columns + done, taken);
    }
}

void pdf_figures(struct flow *flow, const char *title, const struct figures *figures)
{
    struct printer printer = {flow, title, figures->team.table, figures->team, figures->has_amounts,
                              0};
    printer.value_width =
        fmin(WIDEST_VALUE * flow->fit.size,
             (TEXT_WIDTH - NARROWEST_LABEL * flow->fit.size) / (double)value_columns(&printer));
    flow->y += flow->fit.size / 2;
    flow_need(flow, 4 * flow_row_height(flow));
    draw_bar(&printer, figures->by_thread.count);
    for (size_t i = 0; i < figures->by_thread.count; i++) {
        if (flow_need(flow, flow_row_height(flow)))
            draw_bar(&printer, true);
        draw_row(&printer, figures->by_thread.columns[i]);
    }
    for (const struct figure_list *list = figures->lists;
         list < figures->lists + figures->list_count; list++)
        draw_list(&printer, list->row, list->caption, list->columns, list->count);
    if (figures->remark)
        flow_remark(flow, "%s", figures->remark);
}
