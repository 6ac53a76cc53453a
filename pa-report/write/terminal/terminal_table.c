#include "pa-report/write/terminal/terminal_table.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/document/short_text.h"

enum {
    NARROWEST_NUMBER = 10,
    NARROWEST_TEXT = 16,
    LONGEST_WHOLE_WORD = 18,
    MOST_LINES = 3,
    MOST_TERSE_LINES = 5
};

static char *cell_words(const struct table *table, size_t row, size_t column)
{
    char buffer[CELL_TEXT_SIZE];
    const struct column *heading = &table->columns[column];
    if (row == table->row_count) /* without its basis, which each number shows */
        return title_with_unit(heading->title, heading->unit);
    const struct cell *cell = table_cell(table, row, column);
    /* No-break spaces, which wrapping leaves alone. */
    static const char indent[] = "\u00a0\u00a0\u00a0\u00a0\u00a0\u00a0";
    return format_text("%.*s%s%s", (int)strlen("\u00a0") * cell->depth, indent,
                       cell_text(cell, buffer),
                       *cell_mark(cell) || cell->kind != CELL_NUMBER ? cell_mark(cell) : " ");
}

static size_t at_least(size_t width, size_t least)
{
    return width > least ? width : least;
}

static size_t longest_word(const char *text)
{
    AUTO_FREE char *words = copy_text(text);
    char *rest = NULL;
    size_t longest = 0;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        longest = at_least(display_width(word), longest);
    return longest;
}

/* Returns its full width. `narrowest` is what it can shrink to by wrapping. */
static size_t measure_column(const struct table *table, size_t column, size_t *narrowest)
{
    const bool is_numeric = column_is_numeric(table, column);
    size_t width = 0;
    *narrowest = is_numeric || table->columns[column].is_terse ? NARROWEST_NUMBER : NARROWEST_TEXT;
    for (size_t row = 0; row <= table->row_count; row++) {
        AUTO_FREE char *words = cell_words(table, row, column);
        const size_t word = longest_word(words);
        width = at_least(display_width(words), width);
        *narrowest = at_least(is_numeric && row < table->row_count ? display_width(words)
                              : word < LONGEST_WHOLE_WORD          ? word
                                                                   : LONGEST_WHOLE_WORD,
                              *narrowest);
    }
    return width;
}

/* A column of width 0 is left out. False if the rest would have to lose too much. */
static bool fit_columns(const struct screen *screen, const struct table *table, size_t *widths)
{
    AUTO_FREE size_t *narrowest = allocate(table->column_count, sizeof *narrowest);
    size_t total = 0;
    for (size_t c = 0; c < table->column_count; c++) {
        widths[c] = measure_column(table, c, &narrowest[c]);
        total += GAP + widths[c];
    }
    for (size_t c = table->column_count; c-- > 0 && total > screen->width;) {
        if (table->columns[c].optional) {
            total -= GAP + widths[c];
            widths[c] = 0;
        }
    }
    for (; total > screen->width; total--) {
        size_t loosest = 0;
        for (size_t c = 1; c < table->column_count; c++)
            if (widths[c] + narrowest[loosest] > widths[loosest] + narrowest[c])
                loosest = c;
        if (widths[loosest] <= narrowest[loosest])
            break;
        widths[loosest]--;
    }
    return total <= screen->width;
}

/* Moves the words that fit off the front of `text`. The last line is shortened to fit.
 * The caller frees the line. */
static char *take_line(char *text, size_t width, bool is_last)
{
    size_t end = is_last || display_width(text) <= width ? strlen(text) : strcspn(text, " ");
    for (size_t next = end; text[end]; end = next) {
        next += 1 + strcspn(text + next + 1, " ");
        AUTO_FREE char *longer = format_text("%.*s", (int)next, text);
        const bool fits = display_width(longer) <= width;
        if (!fits)
            break;
    }
    const size_t taken = end + strspn(text + end, " ");
    const size_t left = strlen(text + taken);
    text[end] = '\0';
    char *line = longest_word(text) > width ? cut_name(text, width) : cut_words(text, width);
    memmove(text, text + taken, left + 1);
    return line;
}

/* Returns whether any of the `texts` has more. */
static bool write_line(const struct screen *screen, const struct table *table, const size_t *widths,
                       size_t row, char **texts, size_t line)
{
    size_t owed = 0;
    bool has_more = false;
    for (size_t c = 0; c < table->column_count; c++) {
        if (!widths[c])
            continue;
        const bool is_last = line == (table->columns[c].is_terse ? MOST_TERSE_LINES : MOST_LINES);
        AUTO_FREE char *fitted =
            take_line(texts[c], widths[c], is_last || longest_word(texts[c]) > widths[c]);
        const size_t spare = widths[c] - display_width(fitted);
        const bool right = column_is_numeric(table, c);
        if (*fitted) {
            screen_pad(screen, 0, owed + GAP + (right ? spare : 0));
            screen_put(screen,
                       row == table->row_count ? DIM : screen_look_of(table_cell(table, row, c)),
                       fitted);
            owed = right ? 0 : spare;
        } else {
            owed += GAP + widths[c];
        }
        has_more = has_more || *texts[c];
    }
    fputc('\n', screen->file);
    return has_more;
}

/* Row `row_count` is the heading. */
static void write_row(const struct screen *screen, const struct table *table, const size_t *widths,
                      size_t row)
{
    char **texts = allocate(table->column_count, sizeof(char *));
    for (size_t c = 0; c < table->column_count; c++)
        texts[c] = cell_words(table, row, c);
    size_t line = 1;
    while (write_line(screen, table, widths, row, texts, line))
        line++;
    for (size_t c = 0; c < table->column_count; c++)
        free(texts[c]);
    free(texts);
}

/* For a screen too narrow for columns: the row flows, and each number says what it is. */
static void write_flowing_row(const struct screen *screen, const struct table *table, size_t row)
{
    AUTO(text_free) struct text line = {0};
    text_add(&line, "-");
    for (size_t c = 0; c < table->column_count; c++) {
        const uint8_t kind = table_cell(table, row, c)->kind;
        if (table->columns[c].optional || kind == CELL_EMPTY)
            continue;
        AUTO_FREE char *heading = cell_words(table, table->row_count, c);
        AUTO_FREE char *words = cell_words(table, row, c);
        text_add(&line, "%s %s %s", c ? " |" : "", kind == CELL_TEXT ? "" : heading, words);
    }
    const struct screen hanging = {screen->file, screen->width - GAP, screen->coloured, GAP};
    screen_paragraph(&hanging, "", line.data);
}

void terminal_table(const struct screen *screen, const struct table *table)
{
    AUTO_FREE size_t *widths = allocate(table->column_count, sizeof *widths);
    const bool fits = fit_columns(screen, table, widths);
    if (fits)
        write_row(screen, table, widths, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        if (fits)
            write_row(screen, table, widths, row);
        else
            write_flowing_row(screen, table, row);
    }
}

void terminal_find_marks(const struct table *table, struct marks *marks)
{
    char buffer[CELL_TEXT_SIZE];
    for (size_t row = 0; table && row < table->row_count; row++) {
        for (size_t c = 0; c < table->column_count; c++) {
            const struct cell *cell = table_cell(table, row, c);
            marks->has_breach |= cell->breached;
            marks->has_estimate |= cell->kind == CELL_NUMBER && *cell_text(cell, buffer) == '~';
            marks->has_range |= cell->kind == CELL_NUMBER && cell->range > 0;
        }
    }
}

void terminal_key(const struct screen *screen, struct marks marks)
{
    AUTO(text_free) struct text key = {0};
    if (marks.has_breach)
        text_add(&key, "! breaches a threshold, or is worse. ");
    if (marks.has_estimate)
        text_add(&key, "~ is estimated, scaled or simulated.");
    if (marks.has_range)
        text_add(&key, " ± is its error range, in points for a percentage.");
    if (key.length) {
        fputc('\n', screen->file);
        screen_paragraph(screen, DIM, key.data);
    }
}
