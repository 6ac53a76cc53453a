#include "pa-report/write/terminal/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/util/text.h"
#include "pa-report/write/terminal/terminal_screen.h"
#include "pa-report/write/terminal/terminal_table.h"

enum {
    PLAIN_WIDTH = 80,
    NARROWEST = 40,
    WIDEST = 120,
    LONGEST_BAR = 64,
    NARROWEST_LABEL = 7,
    TOTAL_WIDTH = 17
};

static const struct room SCREEN_ROOM = {
    .rows = 16, .regions = 8, .breaches = 12, .changed_findings = 10, .bars = 16};
const struct budget TERMINAL_BUDGET = {
    .room = &SCREEN_ROOM, .grid_rows = 24, .has_one_sheet = true};

static void write_tiles(const struct screen *screen, const struct table *tiles)
{
    char buffer[CELL_TEXT_SIZE];
    size_t used = 0;
    fputc('\n', screen->file);
    for (size_t i = 0; i < tiles->column_count; i++) {
        const struct cell *cell = table_cell(tiles, 0, i);
        AUTO_FREE char *name = table_column_heading(tiles, i);
        AUTO_FREE char *value = format_text(" %s%s", cell_text(cell, buffer), cell_mark(cell));
        screen_flow(screen, &used, display_width(name) + display_width(value), 3);
        screen_put(screen, DIM, name);
        screen_put(screen, *cell_mark(cell) ? screen_look_of(cell) : BOLD, value);
    }
    fputc('\n', screen->file);
}

/* The nearest of the 256 colours that every terminal has: its 6 x 6 x 6 cube, or its greys. */
static unsigned palette_index(uint32_t colour)
{
    const unsigned red = colour >> 16;
    const unsigned blue = colour & 0xff;
    if (abs((int)red - (int)blue) < 32)
        return 232 + (red < 8 ? 0 : red > 238 ? 23 : (red - 3) / 10);
    unsigned index = 0;
    for (int shift = 16; shift >= 0; shift -= 8) {
        const unsigned level = colour >> shift & 0xff;
        index = 6 * index + (level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40);
    }
    return 16 + index;
}

static void write_marks(const struct screen *screen, const struct chart *chart, size_t series,
                        size_t count)
{
    if (screen->coloured && count)
        fprintf(screen->file, "\033[48;5;%um%*s%s", palette_index(chart->series[series].colour),
                (int)count, "", RESET);
    for (size_t i = 0; !screen->coloured && i < count; i++)
        fputc(chart->series_count > 1 || chart->stacked ? chart->series[series].letter : '#',
              screen->file);
}

/* Each series with its mean, or with its value on each of a few bars. */
static void write_legend(const struct screen *screen, const struct chart *chart, uint8_t decimals)
{
    enum { FEW_BARS = 4 };
    char buffer[CELL_TEXT_SIZE];
    const size_t values = chart->first_bar_is_mean       ? 1
                          : chart->bar_count <= FEW_BARS ? chart->bar_count
                                                         : 0;
    size_t used = 0;
    for (size_t s = 0; s < chart->series_count; s++) {
        struct text text = {0};
        text_add(&text, " %s", chart->series[s].name);
        for (size_t bar = 0; bar < values; bar++) {
            const struct cell value = number_cell(chart->series[s].values[bar], decimals);
            text_add(&text, "%s%s", bar ? " / " : " ", cell_text(&value, buffer));
        }
        AUTO_FREE char *entry = text_take(&text);
        screen_flow(screen, &used, 2 + display_width(entry), 3);
        write_marks(screen, chart, s, 2);
        fputs(entry, screen->file);
    }
    fputc('\n', screen->file);
}

static void write_caption(const struct screen *screen, const struct chart *chart)
{
    AUTO_FREE char *caption = chart_caption(chart);
    AUTO_FREE char *line = format_text("%s; %s", caption, chart->value_axis);
    fputc('\n', screen->file);
    screen_paragraph(screen, BOLD, line);
}

static void write_chart(const struct screen *screen, const struct chart *chart)
{
    char buffer[CELL_TEXT_SIZE];
    const double tallest = chart_tallest_bar(chart);
    const uint8_t decimals = decimals_for(tallest);
    size_t label_width = NARROWEST_LABEL;
    for (size_t bar = 0; bar < chart->bar_count; bar++)
        while (label_width < display_width(chart->bars[bar]) && label_width < screen->width / 4)
            label_width++;
    const size_t room = screen->width - label_width - TOTAL_WIDTH;
    const size_t length = room < LONGEST_BAR ? room : LONGEST_BAR;
    write_caption(screen, chart);
    for (size_t bar = 0; tallest > 0 && bar < chart->bar_count; bar++) {
        double sum = 0;
        size_t drawn = 0;
        char *label = shortened_copy(chart->bars[bar], label_width);
        screen_pad(screen, display_width(label), label_width);
        fprintf(screen->file, "%s ", label);
        free(label);
        for (size_t s = 0; s < (chart->stacked ? chart->series_count : 1); s++) {
            sum += fmax(0, chart->series[s].values[bar]);
            const size_t end = (size_t)lround((double)length * sum / tallest);
            write_marks(screen, chart, s, end - drawn);
            drawn = end;
        }
        const struct cell total = number_cell(sum, decimals);
        screen_pad(screen, drawn, length);
        fprintf(screen->file, " %s\n", cell_text(&total, buffer));
    }
    write_legend(screen, chart, decimals);
}

static void write_finding(const struct screen *screen, const struct block *block)
{
    char buffer[CELL_TEXT_SIZE];
    const struct table *table = block->table;
    struct screen body = *screen;
    for (size_t row = 0; row < table->row_count; row++) {
        const size_t needed =
            GAP + display_width(cell_text(table_cell(table, row, 0), buffer)) + GAP;
        body.indent = needed > body.indent && needed < screen->width / 2 ? needed : body.indent;
    }
    body.width -= body.indent;
    fputc('\n', screen->file);
    screen_paragraph(screen, BOLD, block->text);
    for (size_t row = 0; row < table->row_count; row++) {
        const char *label = cell_text(table_cell(table, row, 0), buffer);
        AUTO_FREE char *text = finding_row_text(table, row);
        screen_pad(screen, 0, GAP);
        screen_put(screen, DIM, label);
        fputc(' ', screen->file);
        screen_pad(screen, GAP + display_width(label) + 1, body.indent);
        screen_paragraph(&body, "", text);
    }
}

static void write_block(const struct screen *screen, const struct block *block)
{
    if (block->kind == BLOCK_TILES) {
        write_tiles(screen, block->table);
    } else if (block->kind == BLOCK_FINDING) {
        write_finding(screen, block);
    } else if (block->kind == BLOCK_TABLE) {
        terminal_table(screen, block->table);
    } else if (block->kind == BLOCK_CHART) {
        write_chart(screen, block->chart);
    } else {
        fputs(block->kind == BLOCK_TEXT ? "" : "\n", screen->file);
        screen_paragraph(screen,
                         block->kind == BLOCK_TEXT      ? ""
                         : block->kind == BLOCK_WARNING ? YELLOW
                                                        : BOLD,
                         block->text);
    }
}

static struct screen describe_screen(FILE *file)
{
    struct screen screen = {.file = file, .width = PLAIN_WIDTH};
    if (!isatty(fileno(file)))
        return screen;
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    struct winsize size;
    screen.coloured = !(no_colour && *no_colour) && !(terminal && same_text(terminal, "dumb"));
    if (ioctl(fileno(file), TIOCGWINSZ, &size) == 0 && size.ws_col >= NARROWEST)
        screen.width = size.ws_col < WIDEST ? size.ws_col : WIDEST;
    return screen;
}

void terminal_write(const struct document *document, FILE *file)
{
    const struct screen screen = describe_screen(file);
    struct marks marks = {0};
    for (size_t s = 0; s < document->sheet_count; s++) {
        const struct sheet *sheet = &document->sheets[s];
        AUTO_FREE char *title = format_text("%s: %s", sheet->title, sheet->subtitle);
        screen_paragraph(&screen, "", title);
        for (size_t b = 0; b < sheet->block_count; b++) {
            write_block(&screen, &sheet->blocks[b]);
            terminal_find_marks(sheet->blocks[b].table, &marks);
        }
    }
    terminal_key(&screen, marks);
}
