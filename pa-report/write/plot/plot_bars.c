/* Bars. Each series has a letter as well as a colour, so that it can be told in grey. */
#include <math.h>

#include "pa-report/document/palette.h"
#include "pa-report/write/plot/plot_parts.h"

/* In font sizes. */
static const double WIDEST_BAR = 6;
static const double LONGEST_TURNED_LABEL = 9;
static const double LETTER = 0.85;

enum label_style { LABELS_LEVEL, LABELS_WRAPPED, LABELS_TURNED };

static double slot_width(const struct plot *plot)
{
    return plot->area.width / (double)plot->chart->bar_count;
}

static double widest_label(const struct plot *plot)
{
    double widest = 0;
    for (size_t bar = 0; bar < plot->chart->bar_count; bar++)
        widest = fmax(widest, canvas_width(plot->canvas, plot->chart->bars[bar],
                                           (struct pen){.size = plot->size}));
    return widest;
}

static enum label_style label_style(const struct plot *plot)
{
    const double slot = slot_width(plot);
    return widest_label(plot) + 0.3 * plot->size <= slot ? LABELS_LEVEL
           : slot > 6 * plot->size                       ? LABELS_WRAPPED
                                                         : LABELS_TURNED;
}

static double label_height(const struct plot *plot)
{
    const enum label_style style = label_style(plot);
    if (style == LABELS_TURNED)
        return fmin(widest_label(plot), LONGEST_TURNED_LABEL * plot->size);
    return LINE_SPACING * plot->size * (style == LABELS_WRAPPED ? 2 : 1);
}

double plot_bars_foot(const struct plot *plot)
{
    return label_height(plot) + 2 * plot->size;
}

static void draw_labels(const struct plot *plot)
{
    const struct chart *chart = plot->chart;
    const double slot = slot_width(plot);
    const double top = plot->area.y + plot->area.height + 0.4 * plot->size;
    const double height = label_height(plot);
    const bool turned = label_style(plot) == LABELS_TURNED;
    const size_t stride = (size_t)ceil(1.05 * plot->size / slot);
    for (size_t bar = 0; bar < chart->bar_count; bar += stride) {
        const double left = plot->area.x + slot * (double)bar;
        if (turned)
            canvas_text(plot->canvas, chart->bars[bar], left + slot / 2, top, height,
                        (struct pen){plot->size, MUTED_INK, .anchor = 1, .turned = true});
        else
            canvas_paragraph(
                plot->canvas, chart->bars[bar],
                (struct box){left + 0.1 * plot->size, top, slot - 0.2 * plot->size, height},
                (struct pen){plot->size, MUTED_INK, .anchor = 0.5});
    }
    canvas_text(plot->canvas, chart->bar_axis ? chart->bar_axis : "",
                plot->area.x + plot->area.width / 2, top + height + 0.9 * plot->size,
                plot->area.width, (struct pen){plot->size, MUTED_INK, .anchor = 0.5});
}

static struct box part_box(const struct plot *plot, size_t bar, size_t series)
{
    const struct chart *chart = plot->chart;
    const double slot = slot_width(plot);
    const double parts = chart->stacked ? 1 : (double)chart->series_count;
    const double width =
        slot < 0.4 * plot->size ? slot : fmin(0.78 * slot, WIDEST_BAR * plot->size * sqrt(parts));
    const struct extent extent = bar_extent(chart, bar, series);
    const double top = plot_y(plot, fmin(extent.high, plot->y.end));
    return (struct box){plot->area.x + slot * ((double)bar + 0.5) - width / 2 +
                            (chart->stacked ? 0 : width / parts * (double)series),
                        top, width / parts, plot_y(plot, fmin(extent.low, plot->y.end)) - top};
}

static bool holds_letter(const struct plot *plot, struct box box)
{
    return box.height >= LETTER * plot->size && box.width >= 0.55 * plot->size;
}

static void draw_letter(const struct plot *plot, size_t series, struct box box)
{
    const char letter[] = {plot->chart->series[series].letter, '\0'};
    if (plot->chart->series_count < 2)
        return;
    canvas_text(
        plot->canvas, letter, box.x + box.width / 2, box.y + box.height / 2, box.width,
        (struct pen){.size = LETTER * plot->size,
                     .colour = colour_is_dark(plot->chart->series[series].colour) ? PAPER : INK,
                     .face = FACE_BOLD,
                     .anchor = 0.5});
}

/* A few bars all get the letter; of many, the first that has room. */
static void draw_series(const struct plot *plot, size_t series)
{
    enum { FEW_BARS = 16 };
    const struct chart *chart = plot->chart;
    const double rule = plot->size / 16;
    bool lettered = false;
    for (size_t bar = 0; bar < chart->bar_count; bar++) {
        const struct box box = part_box(plot, bar, series);
        if (box.height > 0)
            canvas_fill(plot->canvas, chart->series[series].colour, box);
        /* Neighbours may be the same grey. */
        if (chart->stacked && box.height > 4 * rule)
            canvas_fill(plot->canvas, colour_mix(chart->series[series].colour, INK, 0.7),
                        (struct box){box.x, box.y, box.width, rule});
        if (holds_letter(plot, box) && (!lettered || chart->bar_count <= FEW_BARS))
            draw_letter(plot, series, box);
        lettered = lettered || holds_letter(plot, box);
    }
}

void plot_bars(const struct plot *plot)
{
    for (size_t series = 0; series < plot->chart->series_count; series++)
        draw_series(plot, series);
    draw_labels(plot);
}

void plot_bar_key(const struct plot *plot, size_t series, struct box box)
{
    canvas_fill(plot->canvas, plot->chart->series[series].colour, box);
    draw_letter(plot, series, box);
}
