/* Lines and points. Each trace has a dash or a shape of its own as well as a colour. */
#include <math.h>
#include <stdlib.h>

#include "pa-report/write/plot/plot_parts.h"

/* In font sizes. */
static const double MARKER_RADIUS = 0.42;
static const double LONGEST_LABEL = 18;

struct plane {
    const struct plot *plot;
    struct scale x;
    struct box *taken; /* by markers and labels */
    size_t taken_count;
};

double plot_traces_foot(const struct plot *plot)
{
    return 3.3 * plot->size;
}

static double x_of(const struct plane *plane, double value)
{
    return plane->plot->area.x + plane->plot->area.width * scale_part(&plane->x, value);
}

/* Faint lines at 2 to 9 times each power of ten, without which a value is hard to read off. */
static void draw_minor_lines(const struct plane *plane, const struct scale *scale, bool is_x)
{
    const struct plot *plot = plane->plot;
    const double thickness = plot->size / 13;
    for (size_t i = 0; scale->kind == SCALE_LOG10 && scale->step < 11 && i + 1 < scale->tick_count;
         i++) {
        for (int multiple = 2; multiple < 10; multiple++) {
            const double value = multiple * scale->ticks[i].value;
            const struct box area = plot->area;
            canvas_fill(plot->canvas, PANEL,
                        is_x ? (struct box){x_of(plane, value), area.y, thickness, area.height}
                             : (struct box){area.x, plot_y(plot, value), area.width, thickness});
        }
    }
}

static void draw_x_axis(const struct plane *plane)
{
    const struct plot *plot = plane->plot;
    const struct box area = plot->area;
    const struct pen pen = {plot->size, MUTED_INK, .anchor = 0.5};
    const double bottom = area.y + area.height;
    double free_from = -INFINITY;
    for (size_t i = 0; i < plane->x.tick_count; i++) {
        const struct tick *tick = &plane->x.ticks[i];
        const double x = x_of(plane, tick->value);
        const double width = canvas_width(plot->canvas, tick->label, pen);
        canvas_fill(plot->canvas, DEEP_PANEL,
                    (struct box){x, area.y, plot->size / 13, area.height});
        if (x - width / 2 < free_from)
            continue;
        const double middle = fmax(x, area.x - 2.5 * plot->size + width / 2);
        canvas_text(plot->canvas, tick->label, middle, bottom + plot->size, width, pen);
        free_from = middle + width / 2 + plot->size / 2;
    }
    canvas_fill(plot->canvas, MUTED_INK, (struct box){area.x, bottom, area.width, plot->size / 13});
    canvas_text(plot->canvas, plot->chart->x.title ? plot->chart->x.title : "",
                area.x + area.width / 2, bottom + 2.5 * plot->size, area.width, pen);
}

static void stroke(const struct plot *plot, size_t index)
{
    /* In line widths. Guides are never solid. */
    static const double dashes[][4] = {
        {0}, {5, 2.5, 5, 2.5}, {1, 2, 1, 2}, {7, 2, 1, 2}, {12, 3, 12, 3}};
    const struct trace *trace = &plot->chart->traces[index];
    const size_t variant = trace_variant(plot->chart, index);
    const size_t dash = trace->style == TRACE_GUIDE  ? 1 + variant % (COUNT_OF(dashes) - 1)
                        : trace->style == TRACE_LINE ? variant % COUNT_OF(dashes)
                                                     : 0;
    const double width = plot->size * (trace->style == TRACE_GUIDE ? 0.11 : 0.14);
    cairo_t *cairo = canvas_cairo(plot->canvas);
    double lengths[COUNT_OF(dashes[0])];
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        lengths[i] = dashes[dash][i] * width;
    cairo_save(cairo);
    cairo_set_dash(cairo, lengths, dash ? (int)COUNT_OF(lengths) : 0, 0);
    cairo_set_line_width(cairo, width);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    canvas_set_colour(plot->canvas, trace->colour);
    cairo_stroke(cairo);
    cairo_restore(cairo);
}

/* A circle, square, triangle, diamond or upturned triangle. */
static void draw_marker(const struct plot *plot, size_t index, double x, double y, double radius)
{
    static const struct {
        int corners;
        double turn;
        double swell;
    } shapes[] = {{24, 0, 0.9}, {4, 0.5, 1.15}, {3, 0, 1.25}, {4, 0, 1.15}, {3, 0.5, 1.25}};
    const size_t shape = trace_variant(plot->chart, index) % COUNT_OF(shapes);
    cairo_t *cairo = canvas_cairo(plot->canvas);
    for (int i = 0; i < shapes[shape].corners; i++) {
        const double angle = 2 * M_PI * (i + shapes[shape].turn) / shapes[shape].corners;
        cairo_line_to(cairo, x + radius * shapes[shape].swell * sin(angle),
                      y - radius * shapes[shape].swell * cos(angle));
    }
    cairo_close_path(cairo);
    canvas_set_colour(plot->canvas, plot->chart->traces[index].colour);
    cairo_fill_preserve(cairo);
    canvas_set_colour(plot->canvas, INK);
    cairo_set_line_width(cairo, radius / 8);
    cairo_stroke(cairo);
}

static bool has_point(const struct chart *chart, const struct trace *trace, size_t index)
{
    return index < trace->point_count && point_is_drawn(chart, &trace->points[index]);
}

static bool is_inside(const struct plane *plane, const struct point *point)
{
    return point_is_drawn(plane->plot->chart, point) &&
           fabs(scale_part(&plane->x, point->x) - 0.5) < 0.5001 &&
           fabs(scale_part(&plane->plot->y, point->y) - 0.5) < 0.5001;
}

static void draw_line(const struct plane *plane, size_t index)
{
    const struct plot *plot = plane->plot;
    const struct trace *trace = &plot->chart->traces[index];
    const double margin = plot->size / 8;
    cairo_t *cairo = canvas_cairo(plot->canvas);
    cairo_save(cairo);
    cairo_rectangle(cairo, plot->area.x - margin, plot->area.y - margin,
                    plot->area.width + 2 * margin, plot->area.height + 2 * margin);
    cairo_clip(cairo);
    for (size_t i = 0; i < trace->point_count; i++) {
        if (has_point(plot->chart, trace, i))
            cairo_line_to(cairo, x_of(plane, trace->points[i].x), plot_y(plot, trace->points[i].y));
        else
            cairo_new_sub_path(cairo);
    }
    stroke(plot, index);
    cairo_restore(cairo);
}

/* A line's point between two gaps would vanish without one. */
static void draw_markers(struct plane *plane, size_t index)
{
    const struct plot *plot = plane->plot;
    const struct trace *trace = &plot->chart->traces[index];
    const double radius = plot->size * MARKER_RADIUS * (trace_has_markers(trace) ? 1 : 0.5);
    for (size_t i = 0; trace->style != TRACE_GUIDE && i < trace->point_count; i++) {
        const bool is_alone =
            !has_point(plot->chart, trace, i - 1) && !has_point(plot->chart, trace, i + 1);
        if (!is_inside(plane, &trace->points[i]) || !(trace_has_markers(trace) || is_alone))
            continue;
        const double x = x_of(plane, trace->points[i].x);
        const double y = plot_y(plot, trace->points[i].y);
        draw_marker(plot, index, x, y, radius);
        *APPEND(plane->taken, plane->taken_count) =
            (struct box){x - radius, y - radius, 2 * radius, 2 * radius};
    }
}

static bool is_free(const struct plane *plane, struct box box)
{
    const struct box area = plane->plot->area;
    if (box.x < area.x || box.x + box.width > area.x + area.width ||
        box.y < area.y - plane->plot->size || box.y + box.height > area.y + area.height)
        return false;
    for (size_t i = 0; i < plane->taken_count; i++) {
        const struct box other = plane->taken[i];
        if (box.x < other.x + other.width && other.x < box.x + box.width &&
            box.y < other.y + other.height && other.y < box.y + box.height)
            return false;
    }
    return true;
}

/* In the nearest free place, with a line to the point from afar. A crowd may leave it none. */
static void draw_label(struct plane *plane, const struct point *point, bool is_on_line)
{
    /* To the side, and lines down. */
    static const double places[][2] = {{1, 0},    {-1, 0}, {-1, -0.7}, {1, 0.9}, {1, -0.9},
                                       {-1, 0.9}, {1, -2}, {1, 2},     {-1, -2}, {-1, 2},
                                       {1, -3},   {1, 3},  {-1, -3},   {-1, 3}};
    const struct plot *plot = plane->plot;
    const struct pen pen = {.size = 0.95 * plot->size, .colour = INK};
    const double width =
        fmin(canvas_width(plot->canvas, point->label, pen), LONGEST_LABEL * plot->size);
    const double line = 1.1 * plot->size;
    const double x = x_of(plane, point->x);
    const double y = plot_y(plot, point->y);
    for (size_t i = is_on_line ? 2 : 0; i < COUNT_OF(places); i++) {
        const double near = x + places[i][0] * 0.7 * plot->size;
        const double middle = y + places[i][1] * line;
        const struct box box = {near - (places[i][0] < 0 ? width : 0), middle - line / 2, width,
                                0.99 * line};
        if (!is_free(plane, box))
            continue;
        canvas_text(plot->canvas, point->label, box.x, middle, width, pen);
        *APPEND(plane->taken, plane->taken_count) = box;
        if (fabs(places[i][1]) > 1) {
            cairo_t *cairo = canvas_cairo(plot->canvas);
            cairo_move_to(cairo, x, y);
            cairo_line_to(cairo, (x + 3 * near) / 4, middle);
            cairo_set_line_width(cairo, plot->size / 20);
            canvas_set_colour(plot->canvas, MUTED_INK);
            cairo_stroke(cairo);
        }
        return;
    }
}

void plot_traces(const struct plot *plot)
{
    const struct chart *chart = plot->chart;
    struct plane plane = {.plot = plot, .x = scale_of_x(chart)};
    draw_minor_lines(&plane, &plane.x, true);
    draw_minor_lines(&plane, &plot->y, false);
    draw_x_axis(&plane);
    for (size_t t = 0; t < chart->trace_count; t++)
        if (chart->traces[t].style != TRACE_POINTS)
            draw_line(&plane, t);
    for (size_t t = 0; t < chart->trace_count; t++)
        draw_markers(&plane, t);
    for (size_t t = 0; t < chart->trace_count; t++) {
        for (size_t i = 0; i < chart->traces[t].point_count; i++) {
            const struct point *point = &chart->traces[t].points[i];
            if (point->label && is_inside(&plane, point))
                draw_label(&plane, point, chart->traces[t].style != TRACE_POINTS);
        }
    }
    free(plane.taken);
}

void plot_trace_key(const struct plot *plot, size_t trace, struct box box)
{
    const double y = box.y + box.height / 2;
    if (plot->chart->traces[trace].style != TRACE_POINTS) {
        cairo_move_to(canvas_cairo(plot->canvas), box.x, y);
        cairo_line_to(canvas_cairo(plot->canvas), box.x + box.width, y);
        stroke(plot, trace);
    }
    if (trace_has_markers(&plot->chart->traces[trace]))
        draw_marker(plot, trace, box.x + box.width / 2, y, plot->size * MARKER_RADIUS);
}
