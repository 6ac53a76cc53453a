#include <math.h>

#include "pa-report/write/plot/plot_parts.h"

/* In font sizes. */
static const double LEGEND_LINE = 1.6;
static const double TIGHTEST_LEGEND_LINE = 1.25;
static const double WIDEST_LEGEND = 20;

static size_t entry_count(const struct chart *chart)
{
    return chart->trace_count ? chart->trace_count : chart->series_count;
}

static const char *entry_name(const struct chart *chart, size_t index)
{
    const char *name = chart->trace_count ? chart->traces[index].name : chart->series[index].name;
    return name ? name : "";
}

static double key_width(const struct plot *plot)
{
    return plot->size * (plot->chart->trace_count ? 2.2 : 1.2);
}

double plot_least_height(const struct chart *chart, double size)
{
    return size * (1 + TIGHTEST_LEGEND_LINE * (double)entry_count(chart));
}

double plot_y(const struct plot *plot, double value)
{
    return plot->area.y + plot->area.height * (1 - scale_part(&plot->y, value));
}

static double legend_width(const struct plot *plot, struct box box)
{
    double widest = 0;
    for (size_t i = 0; i < entry_count(plot->chart); i++)
        widest = fmax(widest, canvas_width(plot->canvas, entry_name(plot->chart, i),
                                           (struct pen){.size = plot->size}));
    return fmin(widest + key_width(plot) + 0.6 * plot->size,
                fmin(WIDEST_LEGEND * plot->size, 0.3 * box.width));
}

/* In the order of a stack, top first. */
static void draw_legend(const struct plot *plot, struct box box)
{
    const struct chart *chart = plot->chart;
    const size_t count = entry_count(chart);
    const double line = fmin(LEGEND_LINE * plot->size, box.height / (double)count);
    const double key = fmin(1.2 * plot->size, 0.9 * line);
    const double indent = key_width(plot) + 0.5 * plot->size;
    for (size_t i = 0, shown = 0; i < count; i++) {
        const size_t index = chart->stacked && !chart->trace_count ? count - 1 - i : i;
        if (!*entry_name(chart, index))
            continue;
        const double y = box.y + line * ((double)shown++ + 0.5);
        (chart->trace_count ? plot_trace_key : plot_bar_key)(
            plot, index, (struct box){box.x, y - key / 2, key_width(plot), key});
        canvas_text(plot->canvas, entry_name(chart, index), box.x + indent, y, box.width - indent,
                    (struct pen){.size = fmin(plot->size, line), .colour = INK});
    }
}

static void draw_y_axis(const struct plot *plot, double left)
{
    const struct box area = plot->area;
    const char *title = plot->chart->trace_count ? plot->chart->y.title : plot->chart->value_axis;
    for (size_t i = 0; i < plot->y.tick_count; i++) {
        const struct tick *tick = &plot->y.ticks[i];
        const double y = plot_y(plot, tick->value);
        canvas_fill(plot->canvas, tick->value == 0 ? MUTED_INK : DEEP_PANEL,
                    (struct box){area.x, y, area.width, plot->size / 13});
        canvas_text(plot->canvas, tick->label, area.x - plot->size / 2, y, area.x - left,
                    (struct pen){.size = plot->size, .colour = MUTED_INK, .anchor = 1});
    }
    canvas_text(plot->canvas, title ? title : "", left + 0.6 * plot->size, area.y + area.height / 2,
                area.height + plot->size,
                (struct pen){plot->size, MUTED_INK, .anchor = 0.5, .turned = true});
}

void plot_draw(struct canvas *canvas, const struct chart *chart, struct box box, double size)
{
    if (canvas_is_hidden(canvas) || !(chart->trace_count || chart->bar_count))
        return;
    struct plot plot = {canvas, chart, size, box,
                        chart->trace_count ? scale_of_y(chart) : scale_of_bars(chart)};
    double left = 0;
    for (size_t i = 0; i < plot.y.tick_count; i++)
        left = fmax(left, canvas_width(canvas, plot.y.ticks[i].label, (struct pen){.size = size}));
    left += 2.3 * size;
    const double legend = legend_width(&plot, box);
    plot.area = (struct box){box.x + left, box.y + 0.7 * size,
                             box.width - left - legend - 1.6 * size, box.height - 0.7 * size};
    plot.area.height -= chart->trace_count ? plot_traces_foot(&plot) : plot_bars_foot(&plot);
    draw_y_axis(&plot, box.x);
    (chart->trace_count ? plot_traces : plot_bars)(&plot);
    draw_legend(&plot, (struct box){box.x + box.width - legend, box.y, legend, box.height});
}
