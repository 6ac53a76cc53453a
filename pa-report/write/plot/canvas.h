/* Boxes and text on a cairo surface. Pango shapes the text, and finds a font for each script. */
#ifndef REPORT_WRITE_PLOT_CANVAS_H
#define REPORT_WRITE_PLOT_CANVAS_H

#include <cairo.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/util/error.h"
#include "pa-report/write/colours.h"

struct box {
    double x;
    double y;
    double width;
    double height;
};

enum face { FACE_PLAIN, FACE_BOLD, FACE_CODE, FACE_COUNT };

struct pen {
    double size;
    uint32_t colour;
    enum face face;
    double anchor; /* 0 puts the text's start at the point, 0.5 its middle, 1 its end */
    bool turned;
};

/* A line's height, in font sizes. */
#define LINE_SPACING 1.25

struct canvas;

/* Takes over the surface. */
struct canvas *canvas_open(cairo_surface_t *surface);
/* Finishes the surface and frees the canvas; warns if a character had no font. The error has no
 * path. */
bool canvas_close(struct canvas *canvas, struct error *error);
cairo_t *canvas_cairo(const struct canvas *canvas);
/* For cairo's streams: writes to a FILE, where a failure shows with its cause. */
cairo_status_t canvas_write_bytes(void *file, const unsigned char *bytes, unsigned length);

/* While it is hidden, boxes and text are measured but not drawn. */
void canvas_hide(struct canvas *canvas, bool hidden);
bool canvas_is_hidden(const struct canvas *canvas);

void canvas_set_colour(const struct canvas *canvas, uint32_t colour);
void canvas_fill(const struct canvas *canvas, uint32_t colour, struct box box);
/* The line lies inside the box. */
void canvas_frame(const struct canvas *canvas, uint32_t colour, struct box box, double thickness);

double canvas_width(struct canvas *canvas, const char *text, struct pen pen);
double canvas_longest_word(struct canvas *canvas, const char *text, struct pen pen);
/* One line, centred on y. Text wider than `room` is set a little smaller, and then shortened. */
void canvas_text(struct canvas *canvas, const char *text, double x, double y, double room,
                 struct pen pen);
/* Wraps text to the box's width; what passes its height is shortened. Returns the height used. */
double canvas_paragraph(struct canvas *canvas, const char *text, struct box box, struct pen pen);
double canvas_paragraph_height(struct canvas *canvas, const char *text, struct box box,
                               struct pen pen);

#endif
