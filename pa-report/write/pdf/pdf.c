/* Lays the document out, unseen, ever more tightly until it fits; then draws that layout. */
#include "pa-report/write/pdf/pdf.h"

#include <cairo-pdf.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/write/pdf/pdf_flow.h"

enum { ALL_FIGURES = 400 };
/* From roomy to tight. Between two of them lie STEPS more. */
static const struct fit FITS[] = {{8, 210, {16, 5, ALL_FIGURES, 0, true}},
                                  {7.2, 190, {14, 5, ALL_FIGURES, 0, true}},
                                  {6.5, 160, {12, 5, ALL_FIGURES, 0, true}},
                                  {6.5, 150, {10, 5, 90, 0, true}},
                                  {6.4, 145, {10, 5, 45, 0, true}},
                                  {6.2, 135, {8, 2, 30, 0, false}},
                                  {6, 120, {4, 1, 12, 0, false}},
                                  {6, 110, {2, 1, 0, 0, false}}};
enum { STEPS = 8, TIGHTEST = (COUNT_OF(FITS) - 1) * STEPS };

static const double NOTE_SIZE = 6;
enum { NOTE_LINES = 3 };

const struct budget PDF_BUDGET = {.room = &FULL_ROOM, .has_one_process = true};

struct layout {
    struct flow flow;
    const struct document *document;
    struct printout printout;
    struct text cut_short; /* the titles of sheets that ran past the last page */
};

static double between(double from, double to, size_t step)
{
    return from + (to - from) * (double)step / STEPS;
}

static size_t count_between(size_t from, size_t to, size_t step)
{
    return (size_t)lround(between((double)from, (double)to, step));
}

static struct fit fit_at(size_t tightness)
{
    const struct fit *a = &FITS[tightness / STEPS];
    const struct fit *b = a + (tightness < TIGHTEST);
    const size_t step = tightness % STEPS;
    return (struct fit){between(a->size, b->size, step),
                        between(a->chart_height, b->chart_height, step),
                        {count_between(a->budget.table_rows, b->budget.table_rows, step),
                         count_between(a->budget.findings, b->budget.findings, step),
                         count_between(a->budget.thread_figures, b->budget.thread_figures, step), 0,
                         a->budget.has_minor_charts && (!step || b->budget.has_minor_charts)}};
}

static void draw_head(struct layout *layout)
{
    struct flow *flow = &layout->flow;
    const struct document *document = layout->document;
    const struct box box = flow_take(flow, 36);
    const struct pen title = {.size = 15, .colour = ACCENT, .face = FACE_BOLD};
    const char *name = document->sheets->title;
    const double used =
        fmin(canvas_width(flow->canvas, name, title), box.width / (document->scope ? 2 : 1));
    canvas_text(flow->canvas, name, box.x, box.y + 8, used, title);
    if (document->scope)
        canvas_text(flow->canvas, document->scope, box.x + box.width, box.y + 9.5,
                    box.width - used - 12, (struct pen){10.5, INK, FACE_BOLD, .anchor = 1});
    canvas_text(flow->canvas, document->sheets->subtitle ? document->sheets->subtitle : "", box.x,
                box.y + 23, box.width, (struct pen){.size = 7.5, .colour = MUTED_INK});
    canvas_fill(flow->canvas, ACCENT, (struct box){box.x, box.y + 30, box.width, 0.8});
}

static void draw_foot(struct canvas *canvas, size_t page)
{
    char number[48];
    const double y = TEXT_BOTTOM + 12;
    snprintf(number, sizeof number, "Cyclebook, page %zu of %d", page + 1, PAGE_COUNT);
    canvas_text(canvas,
                "A boxed, pink value with ! breaches a threshold or is worse. ≈ marks an "
                "estimated, scaled or "
                "simulated value. M, G and T are 1e6, 1e9 and 1e12.",
                PAGE_MARGIN, y, TEXT_WIDTH - 80,
                (struct pen){.size = NOTE_SIZE, .colour = MUTED_INK});
    canvas_text(canvas, number, PAGE_MARGIN + TEXT_WIDTH, y, 80,
                (struct pen){NOTE_SIZE, MUTED_INK, .anchor = 1});
}

static void draw_sheet(struct flow *flow, const struct printed_sheet *sheet, bool is_first)
{
    if (sheet->words) {
        flow->y += flow->fit.size / 2;
        if (*sheet->words)
            flow_remark(flow, "%s: %s", sheet->title, sheet->words);
    } else if (sheet->figures) {
        pdf_figures(flow, sheet->title, sheet->figures);
    } else if (!is_first) {
        flow->heading = sheet->title;
    }
    for (size_t i = 0; i < sheet->block_count; i++)
        pdf_block(flow, &sheet->blocks[i]);
    if (sheet->grid)
        pdf_table(flow, sheet->grid);
    flow->heading = NULL;
}

/* Room that is left over explains the figures, as far as it goes. */
static void draw_meanings(struct flow *flow, const struct printout *printout)
{
    const struct pen pen = flow_pen(flow, MUTED_INK, FACE_PLAIN);
    const double indent = 20 * pen.size;
    flow->heading = "What the figures mean";
    if (!flow_has_room(flow, 12 * pen.size))
        return;
    for (size_t i = 0;
         i < printout->explained_count && flow_has_room(flow, 2 * flow_row_height(flow)); i++) {
        const struct box box = flow_take(flow, 0);
        canvas_paragraph(flow->canvas, printout->explained[i].title,
                         (struct box){box.x, box.y, indent - pen.size, 0},
                         flow_pen(flow, INK, FACE_PLAIN));
        flow->y += canvas_paragraph(
            flow->canvas, printout->explained[i].meaning,
            (struct box){box.x + indent, box.y, box.width - indent, 2 * flow_row_height(flow)},
            pen);
    }
}

static char *notes_of(const struct layout *layout)
{
    struct text notes = {0};
    if (layout->cut_short.length)
        text_add(&notes, "Cut short or left out: %s. ", layout->cut_short.data);
    text_add(&notes, "%s", layout->printout.omissions);
    text_add(&notes, "%s%s", notes.length ? "The workbook and the HTML page have the rest. " : "",
             layout->printout.key);
    return text_take(&notes);
}

/* Rather than leave the second page empty. */
static void fill_second_page(struct layout *layout)
{
    enum { ROWS = 48 };
    struct flow *flow = &layout->flow;
    const struct sheet *sheet = layout->printout.spare_sheet;
    flow_turn_page(flow);
    if (!sheet)
        return;
    flow->fit.budget.table_rows = ROWS;
    flow->heading = sheet->title;
    pdf_table(flow, sheet->grid);
    if (flow->page >= PAGE_COUNT)
        text_add_item(&layout->cut_short, ", ", sheet->title);
}

static void finish_pages(struct layout *layout)
{
    struct flow *flow = &layout->flow;
    if (!flow->page)
        fill_second_page(layout);
    AUTO_FREE char *notes = notes_of(layout);
    struct box box = {PAGE_MARGIN, 0, TEXT_WIDTH, TEXT_BOTTOM - flow->last_bottom};
    const struct pen pen = {.size = NOTE_SIZE, .colour = INK};
    if (flow->page < PAGE_COUNT)
        draw_meanings(flow, &layout->printout);
    if (flow->page < PAGE_COUNT && flow->y == PAGE_MARGIN) {
        flow->heading = NULL;
        flow_remark(flow, "The first page has all that there is to show.");
    }
    canvas_hide(flow->canvas, false);
    box.y = TEXT_BOTTOM + 6 - canvas_paragraph_height(flow->canvas, notes, box, pen);
    canvas_paragraph(flow->canvas, notes, box, pen);
    draw_foot(flow->canvas, PAGE_COUNT - 1);
}

/* Returns whether it fits. With `splits`, the first sheet has the first page to itself. */
static bool lay_out(struct canvas *canvas, const struct document *document, struct fit fit,
                    bool splits, bool shown)
{
    struct layout layout = {
        .flow = {.canvas = canvas,
                 .fit = fit,
                 .y = PAGE_MARGIN,
                 .last_bottom = TEXT_BOTTOM - NOTE_LINES * LINE_SPACING * NOTE_SIZE},
        .document = document,
        .printout = printout_compose(document, fit.budget)};
    canvas_hide(canvas, !shown);
    draw_head(&layout);
    draw_foot(canvas, 0);
    for (size_t s = 0; s < layout.printout.sheet_count; s++) {
        if (s && splits && !layout.flow.page)
            flow_turn_page(&layout.flow);
        draw_sheet(&layout.flow, &layout.printout.sheets[s], s == 0);
        if (layout.flow.page >= PAGE_COUNT)
            text_add_item(&layout.cut_short, ", ", layout.printout.sheets[s].title);
    }
    const bool fits = layout.flow.page < PAGE_COUNT;
    if (shown)
        finish_pages(&layout);
    printout_free(&layout.printout);
    free(layout.cut_short.data);
    return fits;
}

/* `count` is one of the fit's. */
static void raise_while_it_fits(struct canvas *canvas, const struct document *document,
                                const struct fit *fit, size_t *count, size_t first_step)
{
    for (size_t step = first_step; step; step /= 2) {
        *count += step;
        *count -= lay_out(canvas, document, *fit, false, false) ? 0 : step;
    }
}

/* The roomiest that fits. What it leaves over goes to threads, then to charts, then to rows. */
static struct fit find_fit(struct canvas *canvas, const struct document *document)
{
    size_t tightness = 0;
    for (size_t fitting = TIGHTEST; tightness < fitting;) {
        const size_t middle = (tightness + fitting) / 2;
        if (lay_out(canvas, document, fit_at(middle), false, false))
            fitting = middle;
        else
            tightness = middle + 1;
    }
    struct fit fit = fit_at(tightness);
    raise_while_it_fits(canvas, document, &fit, &fit.budget.thread_figures,
                        fit.budget.thread_figures < ALL_FIGURES ? 32 : 0);
    raise_while_it_fits(canvas, document, &fit, &fit.budget.more_charts, 4);
    raise_while_it_fits(canvas, document, &fit, &fit.budget.table_rows, 64);
    return fit;
}

bool pdf_write(const struct document *document, FILE *file, struct error *error)
{
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(canvas_write_bytes, file, PAGE_WIDTH, PAGE_HEIGHT);
    AUTO_FREE char *title = printable_copy(document->title);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, title);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "Cyclebook");
    struct canvas *canvas = canvas_open(surface);
    const struct fit fit = find_fit(canvas, document);
    lay_out(canvas, document, fit, lay_out(canvas, document, fit, true, false), true);
    return canvas_close(canvas, error);
}
