#include "pa-report/write/plot/picture.h"

#include <cairo-svg.h>
#include <math.h>

#include "core/util/text.h"
#include "pa-report/write/plot/plot.h"

enum { WIDTH = 1200, SHORTEST = 470, TITLE_HEIGHT = 80, MARGIN = 18, FONT_SIZE = 13 };
enum { BARE_WIDTH = 960, BARE_HEIGHT = 420, PNG_SCALE = 2, TALLEST = 4000 };

const struct budget PICTURE_BUDGET = {.room = &FULL_ROOM};

void picture_list_charts(const struct document *document, FILE *file)
{
    size_t count;
    AUTO_FREE const struct chart **charts = document_charts(document, &count);
    for (size_t i = 0; i < count; i++) {
        AUTO_FREE char *line = format_text("%-20s %s", chart_name(charts[i]), charts[i]->title);
        AUTO_FREE char *printable = printable_copy(line);
        fprintf(file, "%s\n", printable);
    }
}

static double plot_height(const struct chart *chart, double shortest)
{
    return ceil(fmin(TALLEST, fmax(shortest, 1.2 * plot_least_height(chart, FONT_SIZE))));
}

static void draw_title(struct canvas *canvas, const char *run, const struct chart *chart)
{
    AUTO_FREE char *subtitle = format_text("%s. %s", run, chart->subtitle ? chart->subtitle : "");
    canvas_text(canvas, chart->title, MARGIN, 30, WIDTH - 2 * MARGIN,
                (struct pen){.size = 21, .colour = INK, .face = FACE_BOLD});
    canvas_text(canvas, subtitle, MARGIN, 56, WIDTH - 2 * MARGIN,
                (struct pen){.size = 14, .colour = MUTED_INK});
}

bool picture_write(const struct chart *chart, const char *run, enum picture_format format,
                   FILE *file, struct error *error)
{
    const struct box plot = {MARGIN, TITLE_HEIGHT, WIDTH - 2 * MARGIN,
                             plot_height(chart, SHORTEST)};
    const double height = TITLE_HEIGHT + plot.height + MARGIN;
    cairo_surface_t *surface =
        format == PICTURE_PNG
            ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, PNG_SCALE * WIDTH,
                                         (int)(PNG_SCALE * height))
            : cairo_svg_surface_create_for_stream(canvas_write_bytes, file, WIDTH, height);
    struct canvas *canvas = canvas_open(surface);
    if (format == PICTURE_PNG)
        cairo_scale(canvas_cairo(canvas), PNG_SCALE, PNG_SCALE);
    canvas_fill(canvas, PAPER, (struct box){0, 0, WIDTH, height});
    draw_title(canvas, run, chart);
    plot_draw(canvas, chart, plot, FONT_SIZE);
    const cairo_status_t status =
        format == PICTURE_PNG ? cairo_surface_write_to_png_stream(surface, canvas_write_bytes, file)
                              : CAIRO_STATUS_SUCCESS;
    return canvas_close(canvas, error) &&
           (!status || FAIL(error, "%s", cairo_status_to_string(status)));
}

bool picture_write_bare_svg(const struct chart *chart, FILE *file, struct error *error)
{
    const struct box plot = {0, 0, BARE_WIDTH, plot_height(chart, BARE_HEIGHT)};
    struct canvas *canvas = canvas_open(
        cairo_svg_surface_create_for_stream(canvas_write_bytes, file, plot.width, plot.height));
    plot_draw(canvas, chart, plot, FONT_SIZE);
    return canvas_close(canvas, error);
}
