/* Lays the document out, unseen, ever more tightly until it fits; then draws that layout. */
#include "pa-report/write/pdf/pdf.h"

#include <cairo-pdf.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/write/pdf/pdf_flow.h"

enum { ALL_FIGURES = 400 };
/* From roomy to tight. Between two of them lie STEPS more. */
static const struct fit FITS[] = {{8, 210, 16, 5, ALL_FIGURES, 0},
                                  {7.2, 190, 14, 5, ALL_FIGURES, 0},
                                  {6.5, 160, 12, 5, ALL_FIGURES, 0},
                                  {6.5, 150, 10, 5, 90, 0},
                                  {6.4, 145, 10, 4, 50, 0},
                                  {6.2, 135, 8, 2, 30, 0},
                                  {6, 120, 4, 1, 12, 0},
                                  {6, 110, 2, 1, 0, 0}};
enum { STEPS = 8, TIGHTEST = (COUNT_OF(FITS) - 1) * STEPS };

static const double NOTE_SIZE = 6;
enum { NOTE_LINES = 3 };
/* The first few rows of a longer one would say less than a chart in their place. */
enum { LONGEST_GRID = 80 };

struct layout {
    struct flow flow;
    const struct document *document;
    double least_interest;
    struct names charts; /* those already drawn or left out */
    size_t more_charts;
    size_t findings;
    struct figure_notes figures;
    struct text left_out;
    struct text too_long;
    struct text charts_left_out;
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
                        count_between(a->table_rows, b->table_rows, step),
                        count_between(a->findings, b->findings, step),
                        count_between(a->thread_rows, b->thread_rows, step),
                        0};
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

/* A chart comes once, however many sheets have it. */
static bool takes_chart(struct layout *layout, const struct chart *chart, bool on_first_sheet)
{
    const uint32_t known = layout->charts.count;
    const bool says_little = !chart->trace_count && chart->bar_count < 2;
    if ((names_add(&layout->charts, chart_name(chart)) < known || says_little) && !on_first_sheet)
        return false;
    if (on_first_sheet || layout->more_charts++ < layout->flow.fit.more_charts)
        return true;
    text_add_item(&layout->charts_left_out, ", ", chart_name(chart));
    return false;
}

/* A sheet of words alone, such as why it has no figures, is one paragraph. */
static bool draw_as_words(struct flow *flow, const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->block_count; i++)
        if (sheet->blocks[i].table || sheet->blocks[i].chart)
            return false;
    struct text words = {0};
    for (size_t i = 0; i < sheet->block_count; i++)
        text_add_item(&words, " ", sheet->blocks[i].text);
    flow->y += flow->fit.size / 2;
    if (words.length)
        flow_remark(flow, "%s: %s", sheet->title, words.data);
    free(words.data);
    return true;
}

static void draw_blocks(struct layout *layout, const struct sheet *sheet)
{
    for (const struct block *block = sheet->blocks; block < sheet->blocks + sheet->block_count;
         block++) {
        /* A table beside a process's figures only sums them up. */
        if (block->kind == BLOCK_TABLE && pdf_is_of_one_process(sheet->grid))
            continue;
        if (block->chart && !takes_chart(layout, block->chart, sheet == layout->document->sheets))
            continue;
        const bool in_full =
            block->kind != BLOCK_FINDING || layout->findings++ < layout->flow.fit.findings;
        pdf_block(&layout->flow, block, in_full);
    }
}

static void draw_sheet(struct layout *layout, const struct sheet *sheet)
{
    struct flow *flow = &layout->flow;
    const bool has_figures = pdf_is_of_one_process(sheet->grid);
    const bool is_first = sheet == layout->document->sheets;
    if (!is_first && !sheet->grid && draw_as_words(flow, sheet))
        return;
    if (has_figures)
        pdf_figures(flow, sheet, layout->least_interest, &layout->figures);
    else if (!is_first)
        flow->heading = sheet->title;
    if (sheet->block_count)
        draw_blocks(layout, sheet);
    if (sheet->grid && !has_figures && sheet->grid->row_count > LONGEST_GRID)
        text_add_item(&layout->too_long, ", ", sheet->title);
    else if (sheet->grid && !has_figures)
        pdf_table(flow, sheet->grid);
    flow->heading = NULL;
}

/* Room that is left over explains the figures, as far as it goes. */
static void draw_meanings(struct layout *layout)
{
    struct flow *flow = &layout->flow;
    const struct pen pen = flow_pen(flow, MUTED_INK, FACE_PLAIN);
    struct names explained = {0};
    flow->heading = "What the figures mean";
    if (!flow_has_room(flow, 12 * pen.size))
        return;
    for (size_t s = 0; s < layout->document->sheet_count; s++) {
        const struct sheet *sheet = &layout->document->sheets[s];
        for (size_t c = 0; sheet->grid && !sheet->is_reference && c < sheet->grid->column_count;
             c++) {
            const struct column *column = &sheet->grid->columns[c];
            const uint32_t known = explained.count;
            if (!column->meaning || names_add(&explained, column->title) < known ||
                !flow_has_room(flow, 2 * flow_row_height(flow)))
                continue;
            const double indent = 20 * pen.size;
            const struct box box = flow_take(flow, 0);
            canvas_paragraph(flow->canvas, column->title,
                             (struct box){box.x, box.y, indent - pen.size, 0},
                             flow_pen(flow, INK, FACE_PLAIN));
            flow->y += canvas_paragraph(
                flow->canvas, column->meaning,
                (struct box){box.x + indent, box.y, box.width - indent, 2 * flow_row_height(flow)},
                pen);
        }
    }
    names_free(&explained);
}

static char *notes_of(const struct layout *layout)
{
    const struct figure_notes *figures = &layout->figures;
    struct text notes = {0};
    if (layout->left_out.length)
        text_add(&notes, "Cut short or left out: %s. ", layout->left_out.data);
    if (layout->too_long.length)
        text_add(&notes, "Tables too long to print: %s. ", layout->too_long.data);
    if (layout->charts_left_out.length)
        text_add(&notes, "Charts left out: %s. ", layout->charts_left_out.data);
    if (figures->threads_shown < figures->threads)
        text_add(&notes, "The tables show %zu of %zu threads%s. ", figures->threads_shown,
                 figures->threads,
                 figures->has_extremes ? ", evenly spaced or with a breach that the others lack; "
                                         "Min and Max cover all but helper threads"
                                       : "");
    if (figures->pooled)
        text_add(&notes, "Some lesser figures are given only for all threads together. ");
    if (layout->findings > layout->flow.fit.findings)
        text_add(&notes, "The last findings are given only by their titles. ");
    if (notes.length)
        text_add(&notes, "The workbook and the HTML page have the rest. ");
    if (figures->shows_helpers)
        text_add(&notes, "* marks a helper thread.");
    return text_take(&notes);
}

/* Rather than leave the second page empty, it takes the next sheet's table. */
static void fill_second_page(struct layout *layout)
{
    enum { ROWS = 48 };
    struct flow *flow = &layout->flow;
    const struct sheet *sheet = layout->document->sheets + 1;
    flow_turn_page(flow);
    if (layout->document->sheet_count < 2 || !sheet->is_reference || !sheet->grid)
        return;
    flow->fit.table_rows = ROWS;
    flow->heading = sheet->title;
    pdf_table(flow, sheet->grid);
    if (flow->page >= PAGE_COUNT)
        text_add_item(&layout->left_out, ", ", sheet->title);
}

static void finish_pages(struct layout *layout)
{
    struct flow *flow = &layout->flow;
    if (!flow->page)
        fill_second_page(layout);
    char *notes = notes_of(layout);
    struct box box = {PAGE_MARGIN, 0, TEXT_WIDTH, TEXT_BOTTOM - flow->last_bottom};
    const struct pen pen = {.size = NOTE_SIZE, .colour = INK};
    if (flow->page < PAGE_COUNT)
        draw_meanings(layout);
    if (flow->page < PAGE_COUNT && flow->y == PAGE_MARGIN) {
        flow->heading = NULL;
        flow_remark(flow, "The first page has all that there is to show.");
    }
    canvas_hide(flow->canvas, false);
    box.y = TEXT_BOTTOM + 6 - canvas_paragraph_height(flow->canvas, notes, box, pen);
    canvas_paragraph(flow->canvas, notes, box, pen);
    draw_foot(flow->canvas, PAGE_COUNT - 1);
    free(notes);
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
        .document = document};
    layout.least_interest = pdf_least_interest(document, layout.flow.fit.thread_rows);
    canvas_hide(canvas, !shown);
    draw_head(&layout);
    draw_foot(canvas, 0);
    for (size_t s = 0; s < document->sheet_count; s++) {
        if (s && document->sheets[s].is_reference)
            continue;
        if (s && splits && !layout.flow.page)
            flow_turn_page(&layout.flow);
        draw_sheet(&layout, &document->sheets[s]);
        if (layout.flow.page >= PAGE_COUNT)
            text_add_item(&layout.left_out, ", ", document->sheets[s].title);
    }
    const bool fits = layout.flow.page < PAGE_COUNT;
    if (shown)
        finish_pages(&layout);
    names_free(&layout.charts);
    free(layout.left_out.data);
    free(layout.too_long.data);
    free(layout.charts_left_out.data);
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
    raise_while_it_fits(canvas, document, &fit, &fit.thread_rows,
                        fit.thread_rows < ALL_FIGURES ? 32 : 0);
    raise_while_it_fits(canvas, document, &fit, &fit.more_charts, 4);
    raise_while_it_fits(canvas, document, &fit, &fit.table_rows, 64);
    return fit;
}

bool pdf_write(const struct document *document, FILE *file, struct error *error)
{
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(canvas_write_bytes, file, PAGE_WIDTH, PAGE_HEIGHT);
    char *title = printable_copy(document->title);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, title);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "Cyclebook");
    free(title);
    struct canvas *canvas = canvas_open(surface);
    const struct fit fit = find_fit(canvas, document);
    lay_out(canvas, document, fit, lay_out(canvas, document, fit, true, false), true);
    return canvas_close(canvas, error);
}
