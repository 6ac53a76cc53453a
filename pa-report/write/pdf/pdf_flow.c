#include "pa-report/write/pdf/pdf_flow.h"

#include <math.h>
#include <string.h>

#include "pa-report/document/palette.h"

/* In font sizes. */
static const double HEADING_HEIGHT = 2.4;
static const double MARK_ROOM = 0.55;

bool flow_has_room(const struct flow *flow, double height)
{
    const double heading = flow->heading ? HEADING_HEIGHT * flow->fit.size : 0;
    return flow->y + heading + height <= (flow->page ? flow->last_bottom : TEXT_BOTTOM);
}

void flow_turn_page(struct flow *flow)
{
    flow->y = PAGE_MARGIN;
    if (++flow->page >= PAGE_COUNT)
        canvas_hide(flow->canvas, true);
    if (!canvas_is_hidden(flow->canvas))
        cairo_show_page(canvas_cairo(flow->canvas));
}

bool flow_need(struct flow *flow, double height)
{
    const bool turns = !flow_has_room(flow, height);
    if (turns)
        flow_turn_page(flow);
    return turns;
}

struct box flow_take(struct flow *flow, double height)
{
    flow_need(flow, height);
    if (flow->heading) {
        const double size = flow->fit.size;
        canvas_text(flow->canvas, flow->heading, PAGE_MARGIN, flow->y + 1.4 * size, TEXT_WIDTH,
                    (struct pen){.size = 1.2 * size, .colour = ACCENT, .face = FACE_BOLD});
        flow->y += HEADING_HEIGHT * size;
        flow->heading = NULL;
    }
    flow->y += height;
    return (struct box){PAGE_MARGIN, flow->y - height, TEXT_WIDTH, height};
}

struct pen flow_pen(const struct flow *flow, uint32_t colour, enum face face)
{
    return (struct pen){.size = flow->fit.size, .colour = colour, .face = face};
}

double flow_row_height(const struct flow *flow)
{
    return LINE_SPACING * flow->fit.size + (flow->fit.size - 6) * 0.9;
}

void flow_paragraph(struct flow *flow, const char *text, struct pen pen, uint32_t fill)
{
    enum { MOST_LINES = 8 };
    const double inset = fill == NO_COLOUR ? 0 : pen.size / 2;
    struct box box = {PAGE_MARGIN + inset, 0, TEXT_WIDTH - 2 * inset,
                      MOST_LINES * LINE_SPACING * pen.size};
    const double height = canvas_paragraph_height(flow->canvas, text, box, pen);
    const struct box strip = flow_take(flow, height + pen.size / 2);
    if (fill != NO_COLOUR)
        canvas_fill(flow->canvas, fill,
                    (struct box){strip.x, strip.y, strip.width, strip.height - pen.size / 6});
    box.y = strip.y + pen.size / 6;
    canvas_paragraph(flow->canvas, text, box, pen);
}

void flow_remark(struct flow *flow, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = format_text_list(format, arguments);
    va_end(arguments);
    flow_paragraph(flow, text, flow_pen(flow, MUTED_INK, FACE_PLAIN), NO_COLOUR);
}

struct pen flow_dress(const struct flow *flow, const struct cell *cell, struct box box,
                      struct pen pen)
{
    if (cell->breached) {
        canvas_fill(flow->canvas, PINK_FILL, box);
        canvas_frame(flow->canvas, PINK_INK, box, 0.35);
        pen.colour = PINK_INK;
        pen.face = FACE_BOLD;
    } else if (cell->good) {
        canvas_fill(flow->canvas, GOOD_FILL, box);
        pen.colour = GOOD_INK;
    } else if (cell->shade) {
        canvas_fill(flow->canvas, shade_colour(cell->shade), box);
        pen.colour = colour_is_dark(shade_colour(cell->shade)) ? PAPER : INK;
    } else if (cell->kind == CELL_NOT_AVAILABLE) {
        pen.colour = MUTED_INK;
    }
    return pen;
}

static const char *brief_text(const struct cell *cell, char buffer[CELL_TEXT_SIZE])
{
    static const char prefixes[] = "MGTPE";
    struct cell scaled = *cell;
    size_t prefix = 0;
    if (cell->kind != CELL_NUMBER || fabs(cell->number) < 999999.5)
        return cell_text(cell, buffer);
    for (scaled.number /= 1e6; fabs(scaled.number) >= 999.5 && prefixes[prefix + 1]; prefix++)
        scaled.number /= 1e3;
    scaled.decimals = decimals_for(fmax(1, fabs(scaled.number)));
    scaled.range = 0;
    char range[RANGE_TEXT_SIZE];
    const size_t length = strlen(cell_text(&scaled, buffer));
    snprintf(buffer + length, CELL_TEXT_SIZE - length, "%c%s", prefixes[prefix],
             cell_range_text(cell, range));
    return buffer;
}

void flow_text_whole(const struct flow *flow, const char *text, double x, double y, double room,
                     struct pen pen)
{
    /* In small print, ~ looks like a minus. */
    AUTO_FREE char *shown = format_text("%s%s", *text == '~' ? "≈" : "", text + (*text == '~'));
    const double width = canvas_width(flow->canvas, shown, pen);
    pen.size *= width > room && room > 0 ? room / width : 1;
    canvas_text(flow->canvas, shown, x, y, room, pen);
}

void flow_number(const struct flow *flow, const struct cell *cell, struct box box, struct pen pen,
                 bool brief)
{
    char buffer[CELL_TEXT_SIZE];
    if (canvas_is_hidden(flow->canvas))
        return;
    pen = flow_dress(flow, cell, box, pen);
    box.height = flow_row_height(flow);
    const double end = box.x + box.width - (cell->good ? 2 : 1) * MARK_ROOM * pen.size;
    canvas_text(flow->canvas, cell_mark(cell), end, box.y + box.height / 2, box.width, pen);
    pen.anchor = 1;
    const double room = end - box.x - 1.5;
    const char *text = brief ? brief_text(cell, buffer) : cell_text(cell, buffer);
    /* Better no range than print too small to read. */
    if (cell->range > 0 && canvas_width(flow->canvas, text, pen) > 1.2 * room) {
        struct cell bare = *cell;
        bare.range = 0;
        text = brief ? brief_text(&bare, buffer) : cell_text(&bare, buffer);
    }
    flow_text_whole(flow, text, end, box.y + box.height / 2, room, pen);
}
