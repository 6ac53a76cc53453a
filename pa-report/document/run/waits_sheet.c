/* Timed waits, with a what-if whose factors the reader can edit. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/analyse/profile/waits.h"
#include "pa-report/document/run/sheets.h"

enum { MOST_SUMMARY_LINES = 3, MOST_CHARTED_REGIONS = 6, NOTABLE_PERCENT = 5 };

static const double FASTER_COMPUTE = 2;
static const double FASTER_TRANSFER = 1;

static const char *const KIND_TITLES[WAIT_KIND_COUNT] = {"MPI", "Barrier", "Lock"};
static const char *const KIND_TOTALS[WAIT_KIND_COUNT] = {"All MPI calls", "All barrier calls",
                                                         "All lock calls"};

static const struct {
    const char *title;
    const char *unit;
    double scale;
} FIGURES[WAIT_FIGURE_COUNT] = {
    {"Calls", "count", 1},
    {"Total dwell", "s", 1},
    {"Mean dwell", "µs", 1e6},
    {"Calls per million instructions", "ratio", 1},
    {"Instructions lost per call", "count", 1},
    {"Share of capacity", "%", 1},
    {"Share of time", "%", 1},
    {"Waiting for others", "s", 1},
    {"Transfer", "s", 1},
    {"Transfer's share of time", "%", 1},
};

static void add_factor(struct table *table, const char *title, const char *name, double value)
{
    struct cell *cells = table_add_texts(table, WORDS(title));
    cells[1] = number_cell(value, 2);
    cells[1].defines = name;
}

static void add_factors(const struct composer *composer, struct sheet *sheet)
{
    const char *title = composer->budget->is_read_only ? "What if" : "What if (edit these)";
    struct table *table =
        document_new_titled_table(composer->document, WORDS(title, "Times faster"));
    add_factor(table, "Computing, and waiting for it", "compute_faster", FASTER_COMPUTE);
    add_factor(table, "The row's transfer", "waits_faster", FASTER_TRANSFER);
    sheet_add_table(sheet, BLOCK_TABLE, table);
    sheet_add_text(sheet, BLOCK_TEXT,
                   "Dwell is the time inside a call, spinning or asleep. Capacity is threads times "
                   "elapsed time. "
                   "An MPI call's transfer is what the job's quickest calls of its size take. The "
                   "rest is waiting for others, which a faster network does not remove. Setting up "
                   "MPI and polling with MPI_Test are neither.");
}

static void add_columns(const struct composer *composer, struct table *table, bool brief)
{
    add_key_columns(composer, table);
    table->columns[1].optional = table->columns[2].optional = true; /* a terminal has totals only */
    table_add_column(table, "Kind", "");
    table_add_column(table, "Routine", "");
    table->key_columns = table->column_count;
    struct column *size = table_add_column(table, "Size up to", "B");
    size->section = "Waits";
    size->optional = true;
    for (size_t i = 0; i < WAIT_FIGURE_COUNT; i++) {
        struct column *column = table_add_column(table, FIGURES[i].title, FIGURES[i].unit);
        column->section = i < WAIT_FOR_OTHERS ? "Waits" : "Parts of the dwell";
        column->optional =
            i != WAIT_CALLS && i != WAIT_SECONDS && i != WAIT_SHARE && i != WAIT_TRANSFER;
    }
    if (brief)
        return;
    table_add_column(table, "Share of time then", "%")->section = "What if";
    table_add_column(table, "Speed-up", "ratio")->section = "What if";
}

/* With the transfer's share t, time becomes t / g + (1 - t) / f of what it is. */
static void add_what_if(struct cell *cells, const double *figures)
{
    _Static_assert(WAIT_FIGURE_COUNT - WAIT_TRANSFER_SHARE_OF_TIME == 1 &&
                       WAIT_FIGURE_COUNT - WAIT_SHARE_OF_TIME == 4,
                   "the formulas count columns to the left");
    const double dwell = figures[WAIT_SHARE_OF_TIME] / 100;
    const double transfer = figures[WAIT_TRANSFER_SHARE_OF_TIME] / 100;
    const double time = transfer / FASTER_TRANSFER + (1 - transfer) / FASTER_COMPUTE;
    cells[0] = number_cell(
        100 * (transfer / FASTER_TRANSFER + (dwell - transfer) / FASTER_COMPUTE) / time, 1);
    cells[0].formula = "(@1/waits_faster+(@4-@1)/compute_faster)/"
                       "(@1/100/waits_faster+(1-@1/100)/compute_faster)";
    cells[1] = number_cell(1 / time, 2);
    cells[1].formula = "1/(@2/100/waits_faster+(1-@2/100)/compute_faster)";
    cells[0].basis = cells[1].basis = BASIS_ESTIMATED;
}

static const char *describe_routine(const struct composer *composer, const struct wait_line *line)
{
    if (!isnan(line->bytes))
        return arena_format(composer->arena, "%s, to %.0f B", line->routine, line->bytes);
    return *line->routine ? line->routine : "all";
}

static struct cell figure_cell(const struct wait_line *line, enum wait_figure figure)
{
    const double value = FIGURES[figure].scale * line->figures[figure];
    const bool is_part = figure >= WAIT_FOR_OTHERS;
    uint8_t decimals = decimals_for(is_part ? line->figures[WAIT_SECONDS] : value);
    if (word_index(FIGURES[figure].unit, WORDS("count", "%")) >= 0)
        decimals = same_text(FIGURES[figure].unit, "%");
    return based_cell(value, decimals,
                      is_part && line->kind == WAIT_IN_MPI ? BASIS_ESTIMATED : BASIS_MEASURED);
}

static void add_line(const struct composer *composer, struct table *table,
                     const struct wait_line *line, bool brief)
{
    struct cell *cells = add_keyed_row(composer, table, line->row) - 2;
    const enum row_kind kind = composer->joined->rows[line->row].kind;
    const uint8_t level = kind == ROW_JOB ? 0 : kind == ROW_PROCESS ? 1 : 2;
    table_set_tier(table, (uint8_t)(2 * level + (*line->routine != '\0')));
    if (*line->routine)
        table->weights[table->row_count - 1] = WEIGHT_PLAIN;
    cells[0] = text_cell(KIND_TITLES[line->kind]);
    cells[1] = text_cell(*line->routine ? line->routine : line->measured ? "all" : "not measured");
    if (!line->measured)
        return;
    if (brief)
        cells[1] = text_cell(describe_routine(composer, line));
    if (!isnan(line->bytes))
        cells[2] = number_cell(line->bytes, 0);
    for (enum wait_figure i = 0; i < WAIT_FIGURE_COUNT; i++)
        if (!isnan(line->figures[i]) || line->figures[WAIT_CALLS] > 0)
            cells[3 + i] = figure_cell(line, i);
    if (!brief && !isnan(line->figures[WAIT_TRANSFER_SHARE_OF_TIME]))
        add_what_if(cells + 3 + WAIT_FIGURE_COUNT, line->figures);
}

void compose_waits_sheet(struct composer *composer, const struct sheet_plan *plan,
                         struct sheet *sheet)
{
    const bool brief = composer->budget->grid_rows > 0;
    const size_t most = brief ? composer->budget->grid_rows : composer->template->row_budget;
    const struct waits *waits = composer->waits;
    struct table *table = document_new_table(composer->document);
    size_t left_out = 0;
    add_columns(composer, table, brief);
    AUTO_FREE size_t *starts = allocate(composer->joined->regions.count, sizeof *starts);
    for (size_t i = waits->count; i-- > 0;)
        starts[composer->joined->rows[waits->lines[i].row].region] = i;
    for (size_t r = 0; r < composer->region_count; r++) {
        const uint32_t region = composer->regions[r];
        const uint32_t total = total_row(composer, region);
        for (size_t i = starts[region];
             i < waits->count && composer->joined->rows[waits->lines[i].row].region == region;
             i++) {
            const struct wait_line *line = &waits->lines[i];
            /* A kind with no calls, or not measured, is said once for the region. */
            if (line->row != total &&
                (brief || !composer->shown[line->row] || !(line->figures[WAIT_CALLS] > 0)))
                continue;
            if (table->row_count < most)
                add_line(composer, table, line, brief);
            else
                left_out++;
        }
    }
    sheet->subtitle =
        left_out ? arena_format(composer->arena, "%zu more rows are in --table waits --format csv.",
                                left_out)
                 : "Time in MPI calls, barriers and locks, as timed in the first pass.";
    if (brief) {
        sheet_add_table(sheet, BLOCK_TABLE, table);
        return;
    }
    sheet->grid = table;
    add_factors(composer, sheet);
    const size_t charted = composer->budget->has_region_picker ? MOST_CHARTED_REGIONS : 1;
    for (size_t r = 0; r < composer->region_count && r < charted; r++) {
        const size_t first = sheet->block_count;
        add_charts(composer, plan, sheet, composer->regions[r]);
        sheet_set_region(sheet, first, region_name(composer, composer->regions[r]));
    }
}

static void add_brief_line(struct table *table, const char *name, const struct wait_line *line)
{
    struct cell *cells = table_add_texts(table, WORDS(name));
    cells[1] = figure_cell(line, WAIT_CALLS);
    cells[2] = figure_cell(line, WAIT_SHARE);
    table_set_tier(table, !*line->routine);
}

/* NULL if no routine under the share `above` is notable. */
static const struct wait_line *next_longest(const struct waits *waits, uint32_t row, double above)
{
    const struct wait_line *longest = NULL;
    for (const struct wait_line *line = waits->lines; line < waits->lines + waits->count; line++)
        if (line->row == row && *line->routine && line->figures[WAIT_SHARE] < above &&
            line->figures[WAIT_SHARE] > (longest ? longest->figures[WAIT_SHARE] : NOTABLE_PERCENT))
            longest = line;
    return longest;
}

void add_longest_waits(const struct composer *composer, struct sheet *sheet)
{
    const struct waits *waits = composer->waits;
    const uint32_t row = total_row(composer, composer->regions[0]);
    double most_calls[WAIT_KIND_COUNT] = {0};
    struct table *table = document_new_table(composer->document);
    table_add_column(table, "Routine", "");
    table_add_column(table, FIGURES[WAIT_CALLS].title, FIGURES[WAIT_CALLS].unit);
    table_add_column(table, FIGURES[WAIT_SHARE].title, FIGURES[WAIT_SHARE].unit);
    for (const struct wait_line *line = waits->count ? next_longest(waits, row, INFINITY) : NULL;
         line && table->row_count < MOST_SUMMARY_LINES;
         line = next_longest(waits, row, line->figures[WAIT_SHARE])) {
        add_brief_line(table, describe_routine(composer, line), line);
        most_calls[line->kind] = fmax(most_calls[line->kind], line->figures[WAIT_CALLS]);
    }
    /* A finding cites all calls of a kind, so the table has that figure too. */
    for (size_t i = 0; i < waits->count; i++) {
        const struct wait_line *line = &waits->lines[i];
        if (line->row == row && !*line->routine && most_calls[line->kind] > 0 &&
            line->figures[WAIT_CALLS] > most_calls[line->kind]) {
            add_brief_line(table, KIND_TOTALS[line->kind], line);
            table->weights[table->row_count - 1] = WEIGHT_SUBTOTAL;
        }
    }
    sheet_add_headed_table(sheet, "The longest waits, summed over threads", table);
}
