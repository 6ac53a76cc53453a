#include "pa-report/document/print/printout.h"

#include <stdlib.h>

#include "core/util/text.h"

/* The first few rows of a longer one would say less than a chart in their place. */
enum { LONGEST_GRID = 80 };

struct editor {
    struct printout *printout;
    struct print_budget budget;
    double least_interest;
    struct names charts; /* those already taken or left out */
    struct names explained;
    size_t more_charts;
    size_t findings;
    struct text too_long;
    struct text charts_left_out;
};

/* A chart comes once, however many sheets have it. */
static bool takes_chart(struct editor *editor, const struct chart *chart, bool on_first_sheet)
{
    const uint32_t known = editor->charts.count;
    const bool says_little = !chart->trace_count && chart->bar_count < 2;
    if ((names_add(&editor->charts, chart_name(chart)) < known || says_little) && !on_first_sheet)
        return false;
    if (chart->is_minor ? editor->budget.has_minor_charts
                        : on_first_sheet || editor->more_charts++ < editor->budget.more_charts)
        return true;
    text_add_item(&editor->charts_left_out, ", ", chart_name(chart));
    return false;
}

/* A sheet of words alone, such as why it has no figures, is one paragraph. Else NULL. */
static const char *as_words(struct arena *arena, const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->block_count; i++)
        if (sheet->blocks[i].table || sheet->blocks[i].chart)
            return NULL;
    struct text words = {0};
    for (size_t i = 0; i < sheet->block_count; i++)
        text_add_item(&words, " ", sheet->blocks[i].text);
    return arena_adopt(arena, text_take(&words));
}

static void add_meanings(struct editor *editor, const struct table *table)
{
    struct printout *printout = editor->printout;
    for (size_t c = 0; c < table->column_count; c++)
        if (table->columns[c].meaning &&
            names_add(&editor->explained, table->columns[c].title) == printout->explained_count)
            *APPEND(printout->explained, printout->explained_count) = table->columns[c];
}

static void add_sheet(struct editor *editor, const struct sheet *sheet)
{
    struct arena *arena = &editor->printout->arena;
    const bool is_first = !editor->printout->sheet_count;
    struct printed_sheet *printed = APPEND(editor->printout->sheets, editor->printout->sheet_count);
    printed->title = sheet->title;
    printed->words = is_first || sheet->grid ? NULL : as_words(arena, sheet);
    if (printed->words)
        return;
    if (table_is_of_one_process(sheet->grid))
        printed->figures = figures_choose(arena, sheet->grid, editor->least_interest);
    else if (sheet->grid && sheet->grid->row_count > LONGEST_GRID)
        text_add_item(&editor->too_long, ", ", sheet->title);
    else
        printed->grid = sheet->grid;
    if (sheet->grid && !sheet->is_reference)
        add_meanings(editor, sheet->grid);
    printed->blocks = arena_allocate(arena, sheet->block_count, sizeof *printed->blocks);
    for (size_t i = 0; i < sheet->block_count; i++) {
        struct block block = sheet->blocks[i];
        /* A table beside a process's figures only sums them up. */
        if ((block.kind == BLOCK_TABLE && printed->figures) ||
            (block.chart && !takes_chart(editor, block.chart, is_first)))
            continue;
        if (block.kind == BLOCK_FINDING && editor->findings++ >= editor->budget.findings)
            block.table = NULL;
        printed->blocks[printed->block_count++] = block;
    }
}

static void describe_omissions(const struct editor *editor)
{
    struct printout *printout = editor->printout;
    const struct team *team = NULL;
    bool is_pooled = false;
    for (size_t s = 0; s < printout->sheet_count; s++) {
        const struct figures *figures = printout->sheets[s].figures;
        if (!figures)
            continue;
        team = &figures->team;
        is_pooled |= figures->is_pooled;
        for (size_t i = 0; figures->by_thread.count && i < team->shown_count; i++)
            if (team->table->places[team->shown[i]].kind == PLACE_HELPER_THREAD)
                printout->key = "* marks a helper thread.";
    }
    struct text notes = {0};
    if (editor->too_long.length)
        text_add(&notes, "Tables too long to print: %s. ", editor->too_long.data);
    if (editor->charts_left_out.length)
        text_add(&notes, "Charts left out: %s. ", editor->charts_left_out.data);
    if (team && team->shown_count < team->threads)
        text_add(&notes, "The tables show %zu of %zu threads%s. ", team->shown_count, team->threads,
                 team->has_extremes ? ", evenly spaced or with a breach that the others lack; "
                                      "Min and Max cover all but helper threads"
                                    : "");
    if (is_pooled)
        text_add(&notes, "Some lesser figures are given only for all threads together. ");
    if (editor->findings > editor->budget.findings)
        text_add(&notes, "The last findings are given only by their titles. ");
    printout->omissions = arena_adopt(&printout->arena, text_take(&notes));
}

struct printout printout_compose(const struct document *document, struct print_budget budget)
{
    struct printout printout = {.key = ""};
    struct editor editor = {.printout = &printout,
                            .budget = budget,
                            .least_interest =
                                figures_least_interest(document, budget.thread_figures)};
    for (size_t s = 0; s < document->sheet_count; s++)
        if (!s || !document->sheets[s].is_reference)
            add_sheet(&editor, &document->sheets[s]);
    if (document->sheet_count > 1 && document->sheets[1].is_reference && document->sheets[1].grid)
        printout.spare_sheet = &document->sheets[1];
    describe_omissions(&editor);
    names_free(&editor.charts);
    names_free(&editor.explained);
    free(editor.too_long.data);
    free(editor.charts_left_out.data);
    return printout;
}

void printout_free(struct printout *printout)
{
    free(printout->sheets);
    free(printout->explained);
    arena_free(&printout->arena);
}

static bool has_breach(const struct table *table, size_t row)
{
    for (size_t c = 0; c < table->column_count; c++)
        if (table_cell(table, row, c)->breached)
            return true;
    return false;
}

/* The first half of them from the top; then rows with a breach go first. */
size_t *printout_rows(const struct table *table, size_t most, size_t *row_count)
{
    const size_t count = *row_count = table->row_count <= most + 1 ? table->row_count : most;
    size_t *rows = allocate(count, sizeof *rows);
    size_t breaches_ahead = 0;
    for (size_t row = 0; row < table->row_count; row++)
        breaches_ahead += has_breach(table, row);
    for (size_t row = 0, taken = 0; taken < count; row++) {
        const bool breaches = has_breach(table, row);
        if (breaches || taken < count / 2 || taken + breaches_ahead < count)
            rows[taken++] = row;
        breaches_ahead -= breaches;
    }
    return rows;
}
