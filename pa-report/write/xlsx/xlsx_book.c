#include "pa-report/write/xlsx/xlsx_book.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/document/palette.h"
#include "pa-report/write/xlsx/xlsx_package.h"

enum { LINK_INK = 0x1558b0, EDITABLE_FILL = 0xfffbe6 };
/* A cell holds 32,767 characters, but a row shows far fewer. */
enum { LONGEST_CELL_TEXT = 2000 };

struct book {
    lxw_workbook *workbook;
    struct package *package;
    const char *path;
    lxw_error failure;
    struct names style_keys;
    lxw_format **formats;
    lxw_format *breach_format;
    struct names limits;      /* that have a cell */
    const char **limit_names; /* of those cells */
    struct names taken_names; /* in lower case, since Excel ignores it */
    struct arena arena;
};

/* The box tells a breach in grey, and to a reader who does not see pink. */
static void look_breached(lxw_format *format)
{
    format_set_bg_color(format, PINK_FILL);
    format_set_font_color(format, PINK_INK);
    format_set_bold(format);
    format_set_border(format, LXW_BORDER_THIN);
    format_set_border_color(format, PINK_INK);
}

struct book *book_open(const char *path, const char *title)
{
    struct book *book = allocate(1, sizeof *book);
    lxw_workbook_options options = {.tmpdir = getenv("TMPDIR")};
    book->workbook = must_exist(workbook_new_opt(path, &options));
    book->package = package_new();
    book->path = path;
    lxw_doc_properties properties = {.title = arena_adopt(&book->arena, printable_copy(title)),
                                     .comments = BOOK_COMMENT};
    book_check(book, workbook_set_properties(book->workbook, &properties));
    book->breach_format = workbook_add_format(book->workbook);
    look_breached(book->breach_format);
    return book;
}

static bool explain_failure(lxw_error failure, int cause, struct error *error)
{
    const bool is_full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    if (failure && !is_full)
        return FAIL(error, "%s Check that its folder and TMPDIR can be written",
                    lxw_strerror(failure));
    return FAIL(error, "%s; free some space here and in TMPDIR, or write elsewhere",
                is_full ? strerror(cause) : "the workbook came out cut short");
}

bool book_close(struct book *book, struct error *error)
{
    memory_require_headroom();
    errno = 0;
    book_check(book, workbook_close(book->workbook));
    const bool is_written = (!book->failure && package_complete(book->package, book->path)) ||
                            explain_failure(book->failure, errno, error);
    package_free(book->package);
    names_free(&book->style_keys);
    names_free(&book->limits);
    names_free(&book->taken_names);
    free(book->limit_names);
    arena_free(&book->arena);
    free(book->formats);
    free(book);
    return is_written;
}

lxw_workbook *book_workbook(const struct book *book)
{
    return book->workbook;
}

void book_check(struct book *book, lxw_error result)
{
    if (result == LXW_ERROR_MEMORY_MALLOC_FAILED)
        memory_exhausted();
    if (!book->failure)
        book->failure = result;
}

lxw_worksheet *book_add_sheet(struct book *book, const char *name)
{
    lxw_worksheet *sheet = workbook_add_worksheet(book->workbook, name);
    if (!sheet) {
        book_check(book, LXW_ERROR_SHEETNAME_ALREADY_USED);
        return NULL;
    }
    /* The library leaves L2, R1C1 or 2026 bare in a reference, where Excel reads a cell or a
     * number. Quotes suit any name. */
    free((void *)sheet->quoted_name);
    sheet->quoted_name = format_text("'%s'", name);
    return sheet;
}

void book_end_sheet(struct book *book, lxw_worksheet *sheet)
{
    package_take_rows(book->package, sheet);
}

static void apply_look(lxw_format *format, const struct style *style)
{
    static const struct {
        double size;
        uint32_t ink;
        uint32_t fill; /* 0 for none */
        bool bold;
        bool ruled;
    } looks[] = {
        [LOOK_BODY] = {10, INK, 0, false, true},
        [LOOK_CODE] = {9, INK, 0, false, true},
        [LOOK_TITLE] = {18, ACCENT, 0, true, false},
        [LOOK_SUBTITLE] = {10, MUTED_INK, 0, false, false},
        [LOOK_LEAD] = {13, INK, 0, true, false},
        [LOOK_HEADING] = {12, ACCENT, 0, true, false},
        [LOOK_FINDING] = {11, ACCENT, DEEP_PANEL, true, false},
        [LOOK_LABEL] = {10, MUTED_INK, 0, false, true},
        [LOOK_PARAGRAPH] = {10, INK, 0, false, false},
        [LOOK_WARNING] = {10, WARNING_INK, WARNING_FILL, false, true},
        [LOOK_SECTION] = {10, PAPER, ACCENT, true, false},
        [LOOK_COLUMN] = {10, INK, DEEP_PANEL, false, true},
        [LOOK_SWATCH] = {2, INK, DEEP_PANEL, false, false},
        [LOOK_TILE_NAME] = {10, MUTED_INK, PANEL, false, false},
        [LOOK_TILE_VALUE] = {20, ACCENT, PANEL, true, false},
        [LOOK_EDITABLE] = {10, LINK_INK, EDITABLE_FILL, true, true},
    };
    static const uint32_t weight_fills[] = {0, PANEL, DEEP_PANEL, MARKED_FILL};
    const uint32_t fill = style->fill     ? style->fill
                          : style->weight ? weight_fills[style->weight]
                                          : looks[style->look].fill;
    format_set_font_name(format, style->look == LOOK_CODE ? "Courier New" : XLSX_FONT);
    format_set_font_size(format, looks[style->look].size);
    format_set_font_color(format, style->link    ? LINK_INK
                                  : style->faint ? FAINT_INK
                                                 : looks[style->look].ink);
    if (looks[style->look].bold || style->bold)
        format_set_bold(format);
    if (fill)
        format_set_bg_color(format, fill);
    if (looks[style->look].ruled) {
        format_set_bottom(format, LXW_BORDER_THIN);
        format_set_bottom_color(format, HAIRLINE);
    }
}

static void apply_layout(lxw_format *format, const struct style *style)
{
    const bool tile = style->look == LOOK_TILE_NAME || style->look == LOOK_TILE_VALUE;
    const bool in_table = style->look == LOOK_BODY || style->look == LOOK_COLUMN ||
                          style->look == LOOK_SECTION || style->look == LOOK_WARNING ||
                          style->look == LOOK_FINDING || style->look == LOOK_LABEL;
    format_set_align(format, tile           ? LXW_ALIGN_CENTER
                             : style->right ? LXW_ALIGN_RIGHT
                                            : LXW_ALIGN_LEFT);
    if (in_table && !(style->numeric && style->right))
        format_set_indent(format, (uint8_t)(1 + 2 * style->depth));
    format_set_align(format, style->look == LOOK_COLUMN    ? LXW_ALIGN_VERTICAL_TOP
                             : style->look == LOOK_HEADING ? LXW_ALIGN_VERTICAL_BOTTOM
                                                           : LXW_ALIGN_VERTICAL_CENTER);
    if (style->wrap)
        format_set_text_wrap(format);
    if (style->shrink)
        format_set_shrink(format);
    if (style->link)
        format_set_underline(format, LXW_UNDERLINE_SINGLE);
    if (style->starts_section) {
        format_set_left(format, tile ? LXW_BORDER_THICK : LXW_BORDER_THIN);
        format_set_left_color(format, tile || style->look == LOOK_SECTION ? PAPER : FAINT_INK);
    }
}

static void apply_digits(lxw_format *format, const struct style *style)
{
    if (style->approximate)
        format_set_italic(format);
    if (style->digits == DIGITS_NONE) {
        format_set_num_format(format, "@");
    } else if (style->digits != DIGITS_FIXED) {
        static const char *const steps[][5] = {
            [DIGITS_FLOATING] = {"100", "#,##0", "0.01", "0.000", "0.0#####"},
            [DIGITS_OF_PERCENTAGE] = {"1", "0.0", "0.01", "0.00", "0.0###"},
            [DIGITS_PREFIXED] = {"1000000000", "#,##0.00,,,\"G\"", "1000000", "0.00,,\"M\"",
                                 "#,##0"}};
        const char *const *step = steps[style->digits];
        const char *mark = style->approximate ? "\"≈\"" : "";
        AUTO_FREE char *pattern = format_text("[>=%s]%s%s_0;[>=%s]%s%s_0;%s%s_0", step[0], mark,
                                              step[1], step[2], mark, step[3], mark, step[4]);
        format_set_num_format(format, pattern);
    } else if (style->numeric) {
        char pattern[48 + RANGE_TEXT_SIZE];
        const bool has_range = style->range && *style->range;
        const char *quote = has_range ? "\"" : "";
        snprintf(pattern, sizeof pattern, "%s#,##0%s%.*s%s%s%s%s_0",
                 style->approximate ? "\"≈\"" : "", style->decimals ? "." : "", style->decimals,
                 "0000000000", quote, has_range ? style->range : "", quote,
                 style->good ? "\" ✓\"" : "");
        format_set_num_format(format, pattern);
    }
}

static void apply_verdict(lxw_format *format, const struct style *style)
{
    if (style->fill && colour_is_dark(style->fill))
        format_set_font_color(format, PAPER);
    if (style->worse) {
        look_breached(format);
    } else if (style->good) {
        format_set_bg_color(format, GOOD_FILL);
        format_set_font_color(format, GOOD_INK);
    }
}

/* A copy, since cells are still being spelled while the workbook is closed. */
static lxw_format *new_format(struct book *book, const struct style *style)
{
    lxw_format *format = must_exist(workbook_add_format(book->workbook));
    apply_look(format, style);
    apply_layout(format, style);
    apply_digits(format, style);
    apply_verdict(format, style);
    lxw_format *copy = arena_allocate(&book->arena, 1, sizeof *copy);
    *copy = *format;
    copy->xf_index = lxw_format_get_xf_index(format);
    return copy;
}

static lxw_format *format_of(struct book *book, struct style style)
{
    const bool flags[] = {style.numeric, style.approximate, style.right, style.bold,
                          style.wrap,    style.link,        style.faint, style.starts_section,
                          style.worse,   style.good,        style.shrink};
    char key[32 + RANGE_TEXT_SIZE] = {(char)('a' + style.look),
                                      (char)('A' + style.weight + 4 * style.digits),
                                      (char)('a' + style.decimals), (char)('a' + style.depth)};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        key[4 + i] = flags[i] ? '1' : '0';
    if (style.fill || (style.range && *style.range))
        snprintf(key + 4 + COUNT_OF(flags), sizeof key - 4 - COUNT_OF(flags), "%x%s",
                 (unsigned)style.fill, style.range ? style.range : "");
    const uint32_t old_count = book->style_keys.count;
    const uint32_t index = names_add(&book->style_keys, key);
    if (index == old_count) {
        book->formats = make_room(book->formats, old_count, sizeof(lxw_format *));
        book->formats[index] = new_format(book, &style);
    }
    return book->formats[index];
}

/* Merges the area if it is several cells. False if it lies outside a sheet. */
static bool prepare(struct book *book, struct area area, lxw_format *format)
{
    if (area.row + area.extra_rows >= LXW_ROW_MAX ||
        area.column + area.extra_columns >= LXW_COL_MAX) {
        book_check(book, LXW_ERROR_WORKSHEET_INDEX_OUT_OF_RANGE);
        return false;
    }
    if (area.extra_columns || area.extra_rows)
        book_check(
            book, worksheet_merge_range(area.sheet, (lxw_row_t)area.row, (lxw_col_t)area.column,
                                        (lxw_row_t)(area.row + area.extra_rows),
                                        (lxw_col_t)(area.column + area.extra_columns), "", format));
    return true;
}

/* Spreadsheets read _x0041_ as the letter A, unless its first character is escaped so. */
static char *cell_safe_copy(const char *text)
{
    char *printable = printable_copy(text);
    if (strlen(printable) <= LONGEST_CELL_TEXT && !strpbrk(printable, "_<"))
        return printable;
    AUTO_FREE char *shortened = shortened_copy(printable, LONGEST_CELL_TEXT);
    struct text safe = {0};
    const char *rest = shortened;
    for (const char *mark; (mark = strstr(rest, "_x")); rest = mark + 1) {
        const bool is_escape = strspn(mark + 2, "0123456789abcdefABCDEF") == 4 && mark[6] == '_';
        text_add(&safe, "%.*s%s", (int)(mark - rest), rest, is_escape ? "_x005F_" : "_");
    }
    /* The library takes a string in <r>...</r> for rich text, and copies it as XML. */
    text_add(&safe, "%s%s", rest,
             starts_with(shortened, "<r>") && ends_with_any_case(shortened, "</r>") ? " " : "");
    free(printable);
    return text_take(&safe);
}

void book_write_text(struct book *book, struct area area, const char *text, struct style style)
{
    lxw_format *format = format_of(book, style);
    if (!prepare(book, area, format))
        return;
    AUTO_FREE char *safe = cell_safe_copy(text);
    book_check(book, worksheet_write_string(area.sheet, (lxw_row_t)area.row, (lxw_col_t)area.column,
                                            safe, format));
}

void book_write_number(struct book *book, struct area area, double number, struct style style)
{
    if (!isfinite(number)) {
        book_write_text(book, area, "", style);
        return;
    }
    style.numeric = true;
    lxw_format *format = format_of(book, style);
    if (prepare(book, area, format))
        book_check(book, worksheet_write_number(area.sheet, (lxw_row_t)area.row,
                                                (lxw_col_t)area.column, number, format));
}

void book_write_formula(struct book *book, struct area area, const char *formula, double result,
                        struct style style)
{
    style.numeric = true;
    lxw_format *format = format_of(book, style);
    if (!prepare(book, area, format))
        return;
    AUTO(text_free) struct text text = {0};
    /* In a formula that names a sheet, an @ is part of that name. */
    for (const char *at; (at = strchr(formula, '@')) && !strchr(formula, '\''); formula = at + 2) {
        char cell[LXW_MAX_CELL_NAME_LENGTH];
        lxw_rowcol_to_cell(cell, (lxw_row_t)area.row,
                           (lxw_col_t)(area.column - (size_t)(at[1] - '0')));
        text_add(&text, "%.*s%s", (int)(at - formula), formula, cell);
    }
    text_add_string(&text, formula);
    book_check(book,
               worksheet_write_formula_num(area.sheet, (lxw_row_t)area.row, (lxw_col_t)area.column,
                                           text.data, format, result));
}

void book_write_text_formula(struct book *book, struct area area, const char *formula,
                             const char *result, struct style style)
{
    lxw_format *format = format_of(book, style);
    AUTO_FREE char *safe = cell_safe_copy(result);
    if (prepare(book, area, format))
        book_check(book,
                   worksheet_write_formula_str(area.sheet, (lxw_row_t)area.row,
                                               (lxw_col_t)area.column, formula, format, safe));
}

void book_define_range(struct book *book, const char *name, const char *range)
{
    book_check(
        book, workbook_define_name(book->workbook, name, arena_format(&book->arena, "=%s", range)));
}

void book_define_name(struct book *book, const char *name, const char *sheet, size_t row,
                      size_t column)
{
    char cell[LXW_MAX_CELL_NAME_LENGTH];
    lxw_rowcol_to_cell_abs(cell, (lxw_row_t)row, (lxw_col_t)column, 1, 1);
    book_define_range(book, name, arena_format(&book->arena, "'%s'!%s", sheet, cell));
}

void book_write_link(struct book *book, struct area area, const char *sheet, size_t row,
                     size_t column)
{
    char cell[LXW_MAX_CELL_NAME_LENGTH];
    lxw_rowcol_to_cell(cell, (lxw_row_t)row, (lxw_col_t)column);
    AUTO_FREE char *target = format_text("internal:'%s'!%s", sheet, cell);
    book_check(book, worksheet_write_url_opt(
                         area.sheet, (lxw_row_t)area.row, (lxw_col_t)area.column, target,
                         format_of(book, (struct style){.link = true}), "link", NULL));
}

char *book_chart_text(struct book *book, const char *text)
{
    const char *printable = arena_adopt(&book->arena, printable_copy(text ? text : ""));
    return arena_format(&book->arena, "%s%s", printable[0] == '=' ? " " : "", printable);
}

/* The library allows a name 128 bytes, and Excel takes limit_ipc and limit_IPC for the same. */
static const char *new_limit_name(struct book *book, const struct limit *limit)
{
    enum { LONGEST_STEM = 120 };
    struct text stem = {0};
    text_add_string(&stem, "limit_");
    for (const char *at = limit->name; *at && stem.length < LONGEST_STEM; at++)
        text_add_bytes(&stem, *at == '.' ? "__" : at, *at == '.' ? 2 : 1);
    const char *name = arena_adopt(&book->arena, stem.data);
    for (unsigned number = 2;; number++) {
        const uint32_t old_count = book->taken_names.count;
        if (names_add(&book->taken_names, arena_adopt(&book->arena, g_ascii_strdown(name, -1))) ==
            old_count)
            return name;
        name = arena_format(&book->arena, "%s.%u", stem.data, number);
    }
}

/* Old Excel lets a conditional format reach another sheet only through a name. */
void book_define_limit(struct book *book, const struct limit *limit, const char *sheet, size_t row,
                       size_t column)
{
    book->limit_names = make_room(book->limit_names, book->limits.count, sizeof(char *));
    const char *name = new_limit_name(book, limit);
    book->limit_names[names_add(&book->limits, limit->name)] = name;
    book_define_name(book, name, sheet, row, column);
}

static void mark_breaches(struct book *book, struct area area, bool is_line,
                          const struct limit *limit, const char *condition)
{
    char cell[LXW_MAX_CELL_NAME_LENGTH];
    lxw_rowcol_to_cell_abs(cell, (lxw_row_t)area.row, (lxw_col_t)area.column, 0, !is_line);
    const uint32_t defined = names_find(&book->limits, limit->name);
    const char *bound = defined != NO_INDEX ? book->limit_names[defined]
                                            : arena_format(&book->arena, "%.17G", limit->value);
    lxw_conditional_format rule = {
        .type = LXW_CONDITIONAL_TYPE_FORMULA,
        .format = book->breach_format,
        .value_string = arena_format(&book->arena, "=AND(ISNUMBER(%s),%s%c%s%s%s)", cell, cell,
                                     limit->breached_above ? '>' : '<', bound, condition ? "," : "",
                                     condition ? condition : "")};
    book_check(book, worksheet_conditional_format_range(
                         area.sheet, (lxw_row_t)area.row, (lxw_col_t)area.column,
                         (lxw_row_t)(area.row + area.extra_rows),
                         (lxw_col_t)(area.column + area.extra_columns), &rule));
}

void book_mark_breaches(struct book *book, struct area area, const struct limit *limit,
                        const char *condition)
{
    mark_breaches(book, area, false, limit, condition);
}

void book_mark_line(struct book *book, struct area area, const struct limit *limit,
                    const char *condition)
{
    mark_breaches(book, area, true, limit, condition);
}
