#include "pa-report/write/plot/canvas.h"

#include <math.h>
#include <pango/pangocairo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/names.h"
#include "core/util/text.h"

/* Text is shaped once, at a size so large that rounding does not show, and then scaled. */
enum { SHAPING_SIZE = 512, LONGEST_LINE = 400 };
static const double SMALLEST_SCALE = 0.85;
/* From the middle of a line down to its baseline, in font sizes. */
static const double BASELINE = 0.35;

static const char *const FONTS[FACE_COUNT] = {
    "Liberation Sans,Arial,DejaVu Sans Condensed,sans-serif,",
    "Liberation Sans,Arial,DejaVu Sans Condensed,sans-serif, Bold",
    "Liberation Mono,DejaVu Sans Mono,monospace,"};

struct typeface {
    PangoLayout *layout; /* NULL on a machine with no fonts, where cairo's built-in one serves */
    struct names measured;
    double *widths; /* for each of those, in font sizes */
};

struct canvas {
    cairo_t *cairo;
    struct typeface faces[FACE_COUNT];
    bool hidden;
    bool lacks_glyphs;
};

#ifdef __SANITIZE_ADDRESS__
/* Fontconfig's caches hold offsets in place of pointers, which the leak checker cannot follow. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_options(void);

const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig\n";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
#endif

static void load_fonts(struct canvas *canvas)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    PangoFontFamily **families = NULL;
    int family_count = 0;
    pango_context_list_families(context, &families, &family_count);
    g_free(families);
    /* Pango lists up to four generic families, even with no font behind them. */
    for (size_t face = 0; family_count > 4 && face < FACE_COUNT; face++) {
        PangoFontDescription *font = pango_font_description_from_string(FONTS[face]);
        pango_font_description_set_absolute_size(font, SHAPING_SIZE * PANGO_SCALE);
        PangoLayout *layout = canvas->faces[face].layout = pango_layout_new(context);
        pango_layout_set_font_description(layout, font);
        pango_layout_set_auto_dir(layout, FALSE);
        pango_layout_set_single_paragraph_mode(layout, TRUE);
        pango_font_description_free(font);
    }
    g_object_unref(context);
}

struct canvas *canvas_open(cairo_surface_t *surface)
{
    memory_require_headroom();
    struct canvas *canvas = allocate(1, sizeof *canvas);
    canvas->cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    load_fonts(canvas);
    return canvas;
}

bool canvas_close(struct canvas *canvas, struct error *error)
{
    memory_require_headroom();
    cairo_surface_t *surface = cairo_get_target(canvas->cairo);
    cairo_status_t status = cairo_status(canvas->cairo);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_destroy(canvas->cairo);
    if (canvas->lacks_glyphs)
        fputs("pa-report: warning: no installed font has some characters, so they are drawn as "
              "boxes; install one, such as Noto\n",
              stderr);
    for (size_t face = 0; face < FACE_COUNT; face++) {
        if (canvas->faces[face].layout)
            g_object_unref(canvas->faces[face].layout);
        names_free(&canvas->faces[face].measured);
        free(canvas->faces[face].widths);
    }
    free(canvas);
    return !status || FAIL(error, "%s", cairo_status_to_string(status));
}

cairo_t *canvas_cairo(const struct canvas *canvas)
{
    return canvas->cairo;
}

cairo_status_t canvas_write_bytes(void *file, const unsigned char *bytes, unsigned length)
{
    fwrite(bytes, 1, length, file);
    return CAIRO_STATUS_SUCCESS;
}

void canvas_hide(struct canvas *canvas, bool hidden)
{
    canvas->hidden = hidden;
}

bool canvas_is_hidden(const struct canvas *canvas)
{
    return canvas->hidden;
}

void canvas_set_colour(const struct canvas *canvas, uint32_t colour)
{
    cairo_set_source_rgb(canvas->cairo, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0,
                         (colour & 0xff) / 255.0);
}

void canvas_fill(const struct canvas *canvas, uint32_t colour, struct box box)
{
    if (canvas->hidden)
        return;
    canvas_set_colour(canvas, colour);
    cairo_rectangle(canvas->cairo, box.x, box.y, box.width, box.height);
    cairo_fill(canvas->cairo);
}

void canvas_frame(const struct canvas *canvas, uint32_t colour, struct box box, double thickness)
{
    if (canvas->hidden)
        return;
    canvas_set_colour(canvas, colour);
    cairo_set_line_width(canvas->cairo, thickness);
    cairo_rectangle(canvas->cairo, box.x + thickness / 2, box.y + thickness / 2,
                    box.width - thickness, box.height - thickness);
    cairo_stroke(canvas->cairo);
}

/* Valid UTF-8, and short enough for Pango's coordinates. The caller frees it. */
static char *drawable_copy(const char *text)
{
    AUTO_FREE char *printable = printable_copy(text);
    return shortened_copy(printable, LONGEST_LINE);
}

/* Measures a line in font sizes, and if `shown` draws it at the origin, at SHAPING_SIZE. */
static double shape(struct canvas *canvas, const char *text, enum face face, bool shown)
{
    PangoLayout *layout = canvas->faces[face].layout;
    AUTO_FREE char *drawable = drawable_copy(text);
    double width;
    cairo_save(canvas->cairo);
    if (layout) {
        int units;
        pango_layout_set_text(layout, drawable, -1);
        pango_layout_get_size(layout, &units, NULL);
        width = (double)units / PANGO_SCALE;
        canvas->lacks_glyphs |= shown && pango_layout_get_unknown_glyphs_count(layout) > 0;
        if (shown)
            pango_cairo_show_layout_line(canvas->cairo, pango_layout_get_line_readonly(layout, 0));
    } else {
        cairo_text_extents_t extents;
        cairo_select_font_face(canvas->cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                               face == FACE_BOLD ? CAIRO_FONT_WEIGHT_BOLD
                                                 : CAIRO_FONT_WEIGHT_NORMAL);
        cairo_set_font_size(canvas->cairo, SHAPING_SIZE);
        cairo_text_extents(canvas->cairo, drawable, &extents);
        width = extents.x_advance;
        if (shown)
            cairo_show_text(canvas->cairo, drawable);
    }
    cairo_restore(canvas->cairo);
    return width / SHAPING_SIZE;
}

double canvas_width(struct canvas *canvas, const char *text, struct pen pen)
{
    struct typeface *face = &canvas->faces[pen.face];
    const uint32_t known = face->measured.count;
    const uint32_t index = names_add(&face->measured, text);
    if (index == known) {
        face->widths = make_room(face->widths, known, sizeof *face->widths);
        face->widths[index] = shape(canvas, text, pen.face, false);
    }
    return face->widths[index] * pen.size;
}

static double span_width(struct canvas *canvas, const char *text, size_t length, struct pen pen)
{
    AUTO_FREE char *span = format_text("%.*s", (int)length, text);
    return canvas_width(canvas, span, pen);
}

double canvas_longest_word(struct canvas *canvas, const char *text, struct pen pen)
{
    double longest = 0;
    for (size_t length; *text; text += length + strspn(text + length, " ")) {
        length = strcspn(text, " ");
        longest = fmax(longest, span_width(canvas, text, length, pen));
    }
    return longest;
}

void canvas_text(struct canvas *canvas, const char *text, double x, double y, double room,
                 struct pen pen)
{
    if (canvas->hidden || !*text || !(room > 0))
        return;
    char *fitted = drawable_copy(text);
    double width = canvas_width(canvas, fitted, pen);
    for (size_t cells = display_width(fitted); width * SMALLEST_SCALE > room && cells > 2;) {
        cells = (size_t)fmax(2, fmin((double)cells - 1, (double)cells * room / width));
        AUTO_FREE char *printable = printable_copy(text);
        free(fitted);
        fitted = shortened_copy(printable, cells);
        width = canvas_width(canvas, fitted, pen);
    }
    const double scale = width > room ? room / width : 1;
    cairo_save(canvas->cairo);
    cairo_translate(canvas->cairo, x, y);
    cairo_rotate(canvas->cairo, pen.turned ? -M_PI / 2 : 0);
    cairo_move_to(canvas->cairo, -pen.anchor * width * scale, BASELINE * pen.size * scale);
    cairo_scale(canvas->cairo, scale * pen.size / SHAPING_SIZE, scale * pen.size / SHAPING_SIZE);
    canvas_set_colour(canvas, pen.colour);
    shape(canvas, fitted, pen.face, true);
    cairo_new_path(canvas->cairo);
    cairo_restore(canvas->cairo);
    free(fitted);
}

/* How much of a word that is too long goes on a line: at least one character. */
static size_t fitting_characters(struct canvas *canvas, const char *word, double room,
                                 struct pen pen)
{
    size_t taken = 0;
    uint32_t character;
    while (word[taken] && word[taken] != ' ') {
        size_t length = utf8_decode(word + taken, &character);
        length = length ? length : 1;
        room -= span_width(canvas, word + taken, length, pen);
        if (room < 0 && taken)
            break;
        taken += length;
    }
    return taken;
}

static size_t line_length(struct canvas *canvas, const char *text, double room, struct pen pen)
{
    const double blank = canvas_width(canvas, " ", pen);
    size_t taken = 0;
    for (double left = room + 0.01; text[taken];) {
        const size_t blanks = strspn(text + taken, " ");
        const size_t length = strcspn(text + taken + blanks, " ");
        left -= blank * (double)blanks + span_width(canvas, text + taken + blanks, length, pen);
        if (left < 0)
            return taken ? taken : blanks + fitting_characters(canvas, text + blanks, room, pen);
        taken += blanks + length;
    }
    return taken;
}

double canvas_paragraph(struct canvas *canvas, const char *text, struct box box, struct pen pen)
{
    const double line = LINE_SPACING * pen.size;
    double used = 0;
    do {
        used += line;
        const bool is_last = used + line > box.height + 0.01;
        const size_t length = is_last ? strlen(text) : line_length(canvas, text, box.width, pen);
        AUTO_FREE char *words = format_text("%.*s", (int)length, text);
        canvas_text(canvas, words, box.x + pen.anchor * box.width, box.y + used - line / 2,
                    box.width, pen);
        text += length + strspn(text + length, " ");
    } while (*text);
    return used;
}

double canvas_paragraph_height(struct canvas *canvas, const char *text, struct box box,
                               struct pen pen)
{
    const bool was_hidden = canvas->hidden;
    canvas->hidden = true;
    const double height = canvas_paragraph(canvas, text, box, pen);
    canvas->hidden = was_hidden;
    return height;
}
