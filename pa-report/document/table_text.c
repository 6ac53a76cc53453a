/* Cells and headings as a person reads them, which is the same in every output. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/model/model.h"
#include "core/util/decimal.h"
#include "core/util/text.h"
#include "pa-report/document/document.h"

/* The basis that all numbers of a column share; -1 if they differ or there are none. */
static int table_column_basis(const struct table *table, size_t column)
{
    int basis = -1;
    for (size_t row = 0; row < table->row_count; row++) {
        const struct cell *cell = table_cell(table, row, column);
        if (cell->kind != CELL_NUMBER)
            continue;
        if (basis >= 0 && basis != cell->basis)
            return -1;
        basis = cell->basis;
    }
    return basis;
}

char *table_column_heading(const struct table *table, size_t column)
{
    const int basis = table_column_basis(table, column);
    const char *title = table->columns[column].title;
    AUTO(text_free) struct text notes = {0};
    if (*table->columns[column].unit)
        text_add_item(&notes, ", ", table->columns[column].unit);
    if (basis >= 0 && basis != BASIS_MEASURED)
        text_add_item(&notes, ", ", basis_names[basis]);
    return notes.length ? format_text("%s (%s)", title, notes.data) : copy_text(title);
}

char *title_with_unit(const char *title, const char *unit)
{
    return *spoken_unit(unit) ? format_text("%s (%s)", title, unit) : copy_text(title);
}

const char *cell_mark(const struct cell *cell)
{
    return cell->breached ? "!" : cell->good ? "✓" : "";
}

/* Few different texts, since a workbook needs a style for each. */
const char *cell_range_text(const struct cell *cell, char buffer[RANGE_TEXT_SIZE])
{
    const double slack = 1 - 1e-4; /* for what a float lost */
    if (cell->kind != CELL_NUMBER || cell->range <= 0 ||
        (!cell->is_percentage && cell->number == 0))
        return "";
    const double range = slack * cell->range * (cell->is_percentage ? 1 : 100 / fabs(cell->number));
    const double finest = cell->is_percentage ? pow(10, -fmin(cell->decimals, 4)) : 1;
    const double step = fmax(finest, pow(10, floor(log10(range)) - (range >= 10)));
    snprintf(buffer, RANGE_TEXT_SIZE, " ±%g%s", fmin(ceil(range / step) * step, 999),
             cell->is_percentage ? "" : "%");
    return buffer;
}

const char *cell_text(const struct cell *cell, char buffer[CELL_TEXT_SIZE])
{
    if (cell->kind != CELL_NUMBER)
        return cell->kind == CELL_TEXT ? cell->text : cell->kind == CELL_EMPTY ? "" : "n/a";
    char digits[NUMBER_TEXT_SIZE];
    const double size = fabs(cell->number);
    if (size < 1e20)
        format_fixed(size, cell->decimals, digits);
    else
        snprintf(digits, sizeof digits, "%.2e", size);
    const size_t whole = strcspn(digits, ".");
    char *out = buffer;
    if (cell->basis > BASIS_MEASURED)
        *out++ = '~';
    if (cell->number < 0 && strpbrk(digits, "123456789"))
        *out++ = '-';
    for (size_t i = 0; digits[i]; i++) {
        if (i && i < whole && (whole - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    char range[RANGE_TEXT_SIZE];
    const char *range_text = cell_range_text(cell, range);
    memcpy(out, range_text, strlen(range_text) + 1);
    return buffer;
}

char *finding_row_text(const struct table *table, size_t row)
{
    char buffer[CELL_TEXT_SIZE];
    struct text text = {0};
    for (size_t c = 1; c < table->column_count; c++) {
        const struct cell *cell = table_cell(table, row, c);
        if (cell->kind != CELL_EMPTY)
            text_add(&text, "%s%s%s", text.length ? "; " : "", cell_text(cell, buffer),
                     cell_mark(cell));
    }
    return text_take(&text);
}
