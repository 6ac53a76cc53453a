#include "pa-report/write/xlsx/xlsx_paging.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

enum { PAGE_BUDGET = 20, PAPER_A4 = 9, DEFAULT_COLUMN_PIXELS = 64 };
/* In pixels: an A4 page inside its margins, and the widest sheet that is shrunk to each. */
enum { UPRIGHT_WIDTH = 717, UPRIGHT_HEIGHT = 1016, WIDEST_UPRIGHT = 1400 };
enum { SIDEWAYS_WIDTH = 1045, SIDEWAYS_HEIGHT = 688, WIDEST_SIDEWAYS = 2300 };
enum { ROWS_ABOVE_FOCUS = 12, LONGEST_FOOTER_LIST = 150 };

/* Spreadsheet programs differ a little in what a page holds. */
static const double SAFE_PART = 0.94;
/* A sheet up to this much taller than its pages is shrunk to them. */
static const double MOST_SQUEEZE = 1.3;

struct plan {
    const struct paging *paging;
    bool is_sideways;
    double page_height; /* in the sheet's pixels, without the repeated rows */
    size_t across;      /* pages */
    size_t down;
    bool is_squeezed;
    size_t granted;
};

void paging_add_column(struct book *book, struct paging *paging, size_t pixels,
                       lxw_row_col_options options)
{
    const double characters = pixels > 12 ? (double)(pixels - 5) / 7 : (double)pixels / 12;
    const lxw_col_t column = (lxw_col_t)paging->width_count;
    book_check(book, worksheet_set_column_opt(paging->worksheet, column, column, characters, NULL,
                                              &options));
    *APPEND(paging->widths, paging->width_count) = options.hidden ? 0 : pixels;
}

size_t paging_column_pixels(const struct paging *paging, size_t column)
{
    return column < paging->width_count ? paging->widths[column] : DEFAULT_COLUMN_PIXELS;
}

void paging_keep_together(struct paging *paging, size_t first, size_t end)
{
    *APPEND(paging->unbroken, paging->unbroken_count) = (struct row_span){first, end};
}

void paging_free(struct paging *paging)
{
    free(paging->widths);
    free(paging->unbroken);
}

static double row_pixels(const struct paging *paging, size_t index)
{
    const lxw_row *row = lxw_worksheet_find_row(paging->worksheet, (lxw_row_t)index);
    return !row ? ROW_PIXELS : row->hidden ? 0 : row->height / 0.75;
}

/* The row after the last that fits in that height. */
static size_t rows_within(const struct paging *paging, size_t row, double height)
{
    while (row < paging->rows && (height -= row_pixels(paging, row)) >= 0)
        row++;
    return row;
}

static size_t page_end(const struct plan *plan, size_t top)
{
    const struct paging *paging = plan->paging;
    const size_t end = rows_within(paging, top, SAFE_PART * plan->page_height);
    for (size_t i = 0; i < paging->unbroken_count; i++)
        if (paging->unbroken[i].first > top && paging->unbroken[i].first < end &&
            paging->unbroken[i].end > end)
            return paging->unbroken[i].first;
    return end > top ? end : top + 1;
}

static size_t width_of(const struct paging *paging, size_t columns)
{
    size_t width = 0;
    for (size_t c = 0; c < columns; c++)
        width += paging_column_pixels(paging, c);
    return width;
}

/* The column after the last on that many pages across. */
static size_t columns_within(const struct paging *paging, size_t pages)
{
    const size_t keys = width_of(paging, paging->repeated_columns);
    size_t column = 0;
    for (size_t page = 0; page < pages && column < paging->columns; page++) {
        size_t width = (page ? keys : 0) + paging_column_pixels(paging, column++);
        while (column < paging->columns &&
               (width += paging_column_pixels(paging, column)) <= WIDEST_SIDEWAYS)
            column++;
    }
    return column;
}

static struct plan plan_pages(const struct paging *paging)
{
    const double width = (double)width_of(paging, paging->columns);
    struct plan plan = {.paging = paging, .is_sideways = width > WIDEST_UPRIGHT, .across = 1};
    while (plan.across <= PAGE_BUDGET && columns_within(paging, plan.across) < paging->columns)
        plan.across++;
    const double paper = plan.is_sideways ? SIDEWAYS_WIDTH : UPRIGHT_WIDTH;
    plan.page_height = (plan.is_sideways ? SIDEWAYS_HEIGHT : UPRIGHT_HEIGHT) *
                       fmax(1, fmin(width, WIDEST_SIDEWAYS) / paper);
    for (size_t row = paging->repeated.first; row < paging->repeated.end; row++)
        plan.page_height -= row_pixels(paging, row);
    for (size_t top = 0; top < paging->rows && plan.down <= PAGE_BUDGET; plan.down++)
        top = page_end(&plan, top);
    const size_t fewer = rows_within(paging, 0, MOST_SQUEEZE * plan.page_height) == paging->rows ? 1
                         : paging->most_pages ? paging->most_pages
                                              : plan.down;
    plan.is_squeezed = fewer < plan.down;
    plan.down = plan.is_squeezed ? fewer : plan.down;
    return plan;
}

/* One more page for each that has fewer than `most`, and needs it. */
static void grant_round(struct plan *plans, size_t count, bool appendices, size_t most,
                        size_t *used)
{
    for (struct plan *plan = plans; plan < plans + count && *used < PAGE_BUDGET; plan++) {
        if (plan->paging->sheet->is_appendix == appendices && plan->granted < most &&
            plan->granted < plan->across * plan->down) {
            plan->granted++;
            ++*used;
        }
    }
}

/* The first sheet is whole, and each other has a page, and then a second, before an appendix has
 * any. */
static void share_pages(struct plan *plans, size_t count)
{
    size_t used = 0;
    for (struct plan *plan = plans; plan < plans + count; plan++) {
        plan->granted = plan == plans || plan->paging->most_pages
                            ? plan->across * plan->down
                            : !plan->paging->sheet->is_appendix;
        used += plan->granted;
    }
    for (size_t most = 2; most <= PAGE_BUDGET; most++) {
        grant_round(plans, count, false, most, &used);
        grant_round(plans, count, true, most - 1, &used);
    }
}

static void repeat_titles(struct book *book, const struct plan *plan)
{
    const struct paging *paging = plan->paging;
    if (paging->repeated.end)
        book_check(book, worksheet_repeat_rows(paging->worksheet, (lxw_row_t)paging->repeated.first,
                                               (lxw_row_t)paging->repeated.end - 1));
    /* The library cuts their reference at 128 bytes, and it would name the sheet twice. */
    if (plan->across > 1 && paging->repeated_columns &&
        strlen(paging->worksheet->name) <= LXW_DEFINED_NAME_LENGTH / 2 - 14)
        book_check(book, worksheet_repeat_columns(paging->worksheet, 0,
                                                  (lxw_col_t)(paging->repeated_columns - 1)));
}

/* Returns whether that is all of the sheet. */
static bool set_print_area(struct book *book, const struct plan *plan)
{
    const struct paging *paging = plan->paging;
    const size_t across = plan->granted < plan->across ? plan->granted : plan->across;
    const size_t down = plan->granted / across;
    size_t top = 0;
    size_t end = 0;
    lxw_row_t breaks[PAGE_BUDGET + 2] = {0};
    for (size_t page = 0; page < down; page++)
        end = page_end(plan, end);
    if (down < plan->down && paging->focus_row + ROWS_ABOVE_FOCUS > end &&
        paging->focus_row > paging->repeated.end + ROWS_ABOVE_FOCUS)
        top = paging->focus_row - ROWS_ABOVE_FOCUS;
    end = page_end(plan, top);
    for (size_t page = 1; page < down && end < paging->rows; page++) {
        breaks[page - 1] = (lxw_row_t)end;
        end = page_end(plan, end);
    }
    const bool is_squeezed = plan->is_squeezed && down == plan->down;
    end = is_squeezed || end > paging->rows ? paging->rows : end;
    if (breaks[0] && !is_squeezed && across == 1)
        book_check(book, worksheet_set_h_pagebreaks(paging->worksheet, breaks));
    worksheet_fit_to_pages(paging->worksheet, (uint16_t)across,
                           (uint16_t)(is_squeezed || across > 1 ? down : 0));
    /* LibreOffice would print a sliver of a hidden column at the edge. */
    size_t last = columns_within(paging, across) - 1;
    while (last && !paging_column_pixels(paging, last))
        last--;
    book_check(book, worksheet_print_area(paging->worksheet, (lxw_row_t)top, 0, (lxw_row_t)end - 1,
                                          (lxw_col_t)last));
    return across == plan->across && !top && end == paging->rows;
}

/* A file cannot say that a sheet is not printed, but an empty area gives no page. */
static void print_nothing(struct book *book, const struct paging *paging)
{
    const lxw_row_t row = (lxw_row_t)paging->rows + 1;
    worksheet_fit_to_pages(paging->worksheet, 1, 0);
    book_check(book, worksheet_print_area(paging->worksheet, row, 0, row, 0));
}

static void set_footer(struct book *book, lxw_worksheet *sheet, const char *left_out)
{
    AUTO_FREE char *footer =
        format_text("&L&8Cyclebook: &A%s%s%s&R&8Page &P of &N", *left_out ? ". " : "", left_out,
                    *left_out ? "; clear a sheet's print area to print it all" : "");
    book_check(book, worksheet_set_footer(sheet, footer));
}

void xlsx_set_paper(lxw_worksheet *sheet)
{
    worksheet_gridlines(sheet, LXW_HIDE_ALL_GRIDLINES);
    worksheet_set_paper(sheet, PAPER_A4);
    worksheet_set_margins(sheet, 0.4, 0.4, 0.45, 0.65);
}

/* As much of it as a footer has room for. The caller frees it. */
static char *list_unprinted(const struct plan *plans, size_t count)
{
    struct text list = {0};
    for (size_t i = 0; i < count; i++) {
        const char *name = plans[i].paging->sheet->name;
        if (plans[i].granted || list.length + 2 * strlen(name) > LONGEST_FOOTER_LIST)
            continue;
        text_add_string(&list, list.length ? ", " : "Not printed: ");
        for (const char *at = name; *at; at++) /* & starts a code */
            text_add_bytes(&list, *at == '&' ? "&&" : at, *at == '&' ? 2 : 1);
    }
    return text_take(&list);
}

static void apply_plan(struct book *book, const struct plan *plan, const char *remark)
{
    lxw_worksheet *worksheet = plan->paging->worksheet;
    xlsx_set_paper(worksheet);
    if (plan->is_sideways)
        worksheet_set_landscape(worksheet);
    if (!plan->granted) {
        print_nothing(book, plan->paging);
        set_footer(book, worksheet, "Left out of the printout");
        return;
    }
    repeat_titles(book, plan);
    set_footer(book, worksheet, set_print_area(book, plan) ? remark : "Printed in part");
}

void xlsx_set_up_printing(struct book *book, const struct paging *sheets, size_t count)
{
    AUTO_FREE struct plan *plans = allocate(count, sizeof *plans);
    for (size_t i = 0; i < count; i++)
        plans[i] = plan_pages(&sheets[i]);
    share_pages(plans, count);
    AUTO_FREE char *unprinted = list_unprinted(plans, count);
    for (size_t i = 0; i < count; i++)
        apply_plan(book, &plans[i], i ? "" : unprinted);
}
