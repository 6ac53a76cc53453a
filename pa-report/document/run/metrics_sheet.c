/* A sheet with a row for each process and thread, and a column for each metric. */
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/document/parts/places.h"
#include "pa-report/document/run/sheets.h"

enum { MOST_CHARTED_REGIONS = 6 };

struct grid {
    struct composer *composer;
    struct sheet *sheet;
    uint32_t *rows;
    size_t row_count;
    uint32_t *metrics; /* for each column after the keys */
    size_t metric_count;
};

/* An inner rest that is zero throughout says only that its siblings are complete. */
static bool has_values(const struct grid *grid, uint32_t metric)
{
    const struct metric *metrics = grid->composer->model->metrics;
    const struct metric *node =
        &metrics[metrics[metric].share_of == NO_INDEX ? metric : metrics[metric].share_of];
    const bool is_inner_rest = node->is_rest && node->parent != NO_INDEX;
    const struct values *values = analysis_metric(grid->composer->analysis, metric);
    for (size_t i = 0; i < grid->row_count; i++)
        if (is_present(values->states[grid->rows[i]]) &&
            !(is_inner_rest && values->numbers[grid->rows[i]] == 0))
            return true;
    return false;
}

static void add_column(struct grid *grid, const char *section, uint32_t index)
{
    struct composer *composer = grid->composer;
    const struct metric *metric = &composer->model->metrics[index];
    const struct metric *node =
        metric->share_of == NO_INDEX ? metric : &composer->model->metrics[metric->share_of];
    struct column *column = add_metric_column(composer, grid->sheet->grid, index);
    column->section = section;
    column->strong = node->tree != NO_INDEX && node->parent == NO_INDEX;
    if (node->tree != NO_INDEX)
        column->colour = composer->template->colours[index];
    *APPEND(grid->metrics, grid->metric_count) = index;
}

/* The values of one region share their decimals, so that they line up. */
static void fill_region(const struct grid *grid, size_t first, size_t end)
{
    const struct table *table = grid->sheet->grid;
    for (size_t m = 0; m < grid->metric_count; m++) {
        const double *numbers =
            analysis_metric(grid->composer->analysis, grid->metrics[m])->numbers;
        double largest = 0;
        double largest_thread = 0;
        for (size_t i = first; i < end; i++) {
            largest = fmax(largest, fabs(numbers[grid->rows[i]]));
            if (table->weights[i] == WEIGHT_PLAIN)
                largest_thread = fmax(largest_thread, fabs(numbers[grid->rows[i]]));
        }
        for (size_t i = first; i < end; i++)
            *table_cell(table, i, table->key_columns + m) =
                metric_cell(grid->composer, grid->metrics[m], grid->rows[i],
                            largest_thread > 0 ? largest_thread : largest);
    }
}

static void fill_rows(const struct grid *grid)
{
    const struct row *keys = grid->composer->joined->rows;
    for (size_t i = 0, first = 0; i < grid->row_count; i++) {
        add_keyed_row(grid->composer, grid->sheet->grid, grid->rows[i]);
        if (i + 1 == grid->row_count ||
            keys[grid->rows[i + 1]].region != keys[grid->rows[i]].region) {
            fill_region(grid, first, i + 1);
            first = i + 1;
        }
    }
}

/* A column with a breach stays in view, and so does a section's first, which bears its title. */
static void fold_details(const struct grid *grid, const struct metric_list *folded)
{
    const struct table *table = grid->sheet->grid;
    for (size_t m = 0; m < grid->metric_count; m++) {
        struct column *column = &table->columns[table->key_columns + m];
        for (size_t i = 0; i < folded->count; i++)
            column->is_detail |= folded->metrics[i] == grid->metrics[m];
        column->is_detail &= column->section == column[-1].section;
        for (size_t row = 0; column->is_detail && row < table->row_count; row++)
            column->is_detail = !table_cell(table, row, table->key_columns + m)->breached;
    }
}

static void name_slowest(const struct composer *composer, struct sheet *sheet, uint32_t region)
{
    const struct analysis *analysis = composer->analysis;
    const struct model_roles *roles = &composer->model->roles;
    const uint32_t job = analysis->job_rows[region];
    const uint32_t busiest = busiest_thread_row(composer, job);
    size_t workers = 0;
    for (size_t row = job; row < analysis_region_end(analysis, region) && workers < 2; row++)
        workers += composer->joined->rows[row].kind == ROW_THREAD &&
                   row_role(composer->joined, row) == ROLE_WORKER;
    if (workers < 2 || busiest == NO_INDEX || isnan(analysis_value(analysis, roles->busy, job)))
        return;
    const double most = analysis_value(analysis, roles->busy, busiest);
    const bool is_slowest =
        composer->joined->rows[busiest].process_row == slowest_process_row(composer, region);
    char buffer[CELL_TEXT_SIZE];
    const double cost = fmax(0, most - analysis_value(analysis, roles->busy, job));
    struct cell saving = metric_cell(composer, roles->busy, job, most);
    saving.number = cost;
    saving.basis = BASIS_MEASURED; /* it is a bound, so its basis need not be said */
    sheet_add_format(composer->arena, sheet, BLOCK_TEXT,
                     "Region %s: the %s is %s, busy for %s against a mean of %s. An "
                     "even spread would save up to %s %s, or %.1f%% of the region's time.",
                     region_name(composer, region), is_slowest ? "slowest" : "busiest",
                     describe_row(composer, busiest), metric_text(composer, roles->busy, busiest),
                     metric_text(composer, roles->busy, job), cell_text(&saving, buffer),
                     composer->model->metrics[roles->busy].unit,
                     100 * cost / analysis_value(analysis, roles->time, job));
    if (region == composer->regions[0])
        sheet->answer = sheet->blocks[sheet->block_count - 1].text;
}

static void add_outline_row(const struct composer *composer, struct table *table, uint32_t node,
                            size_t row)
{
    const struct metric *metrics = composer->model->metrics;
    struct cell *cells =
        table_add_row(table, metrics[node].parent == NO_INDEX ? WEIGHT_SUBTOTAL : WEIGHT_PLAIN);
    cells[0] = text_cell(metrics[node].title);
    for (uint32_t above = metrics[node].parent; above != NO_INDEX; above = metrics[above].parent)
        cells[0].depth++;
    cells[1] = metric_cell(composer, metrics[node].share, row, NAN);
    cells[2] = metric_cell(composer, node, row, NAN);
}

/* The region's whole tree, a node a line. Empty inner nodes are left to the long table. */
static void add_outline(const struct composer *composer, struct sheet *sheet, uint32_t tree,
                        uint32_t region)
{
    const struct model *model = composer->model;
    const uint32_t row = total_row(composer, region);
    const uint32_t total = model->trees[tree].total;
    struct table *table = document_new_table(composer->document);
    table_add_column(table,
                     arena_format(composer->arena, "Region %s, all threads",
                                  shortened(composer, region_name(composer, region), 30)),
                     "");
    table_add_column(table, "Share", "% of the total");
    add_metric_column(composer, table, total);
    double share = 0;
    for (size_t i = 0; i < model->metric_count; i++) {
        const uint32_t node = composer->template->order[i];
        const bool is_top = model->metrics[node].parent == NO_INDEX;
        if (model->metrics[node].tree != tree)
            continue;
        const double part = analysis_value(composer->analysis, model->metrics[node].share, row);
        if (part >= (is_top ? 0 : 0.05)) {
            add_outline_row(composer, table, node, row);
            share += is_top ? part : 0;
        }
    }
    if (!table->row_count)
        return;
    struct cell *cells = table_add_row(table, WEIGHT_TOTAL);
    cells[0] = text_cell("Total");
    cells[1] = number_cell(share, 1);
    cells[2] = metric_cell(composer, total, row, NAN);
    sheet_add_table(sheet, BLOCK_TABLE, table);
}

static void add_side_blocks(const struct composer *composer, const struct sheet_plan *plan,
                            struct sheet *sheet)
{
    for (size_t i = 0; i < composer->region_count && i < MOST_CHARTED_REGIONS; i++) {
        const size_t first = sheet->block_count;
        /* Where the sheet's first figure is n/a, so is the cost. */
        if (plan->names_slowest && plan->section_count && plan->sections[0].count &&
            !isnan(analysis_value(composer->analysis, plan->sections[0].metrics[0],
                                  composer->analysis->job_rows[composer->regions[i]])))
            name_slowest(composer, sheet, composer->regions[i]);
        add_charts(composer, plan, sheet, composer->regions[i]);
        if (plan->outline != NO_INDEX)
            add_outline(composer, sheet, plan->outline, composer->regions[i]);
        sheet_set_region(sheet, first, region_name(composer, composer->regions[i]));
    }
}

static void explain_empty_sheet(const struct composer *composer, const struct sheet_plan *plan,
                                struct sheet *sheet)
{
    sheet_add_text(sheet, BLOCK_LEAD, "This run has no figures for this sheet.");
    char *reason = plan->section_count && plan->sections[0].count
                       ? absence_reason(composer->analysis, plan->sections[0].metrics[0])
                       : NULL;
    if (reason)
        sheet_add_text(sheet, BLOCK_TEXT, arena_adopt(composer->arena, reason));
}

static bool has_weak_values(const struct table *table)
{
    for (size_t i = 0; i < table->row_count * table->column_count; i++)
        if (table->cells[i].kind == CELL_NUMBER && table->cells[i].basis > BASIS_MEASURED)
            return true;
    return false;
}

void compose_metrics_sheet(struct composer *composer, const struct sheet_plan *plan,
                           struct sheet *sheet)
{
    struct grid grid = {.composer = composer, .sheet = sheet};
    grid.rows = plan->shows_intervals
                    ? list_interval_rows(composer, &grid.row_count)
                    : list_shown_rows(composer, plan->shows_groups, &grid.row_count);
    sheet->grid = document_new_table(composer->document);
    if (plan->shows_intervals) {
        table_add_column(sheet->grid, "Region", "");
        table_add_column(sheet->grid, "End of the interval", "s");
        sheet->grid->key_columns = sheet->grid->column_count;
    } else {
        add_key_columns(composer, sheet->grid);
    }
    for (size_t s = 0; s < plan->section_count; s++)
        for (size_t i = 0; i < plan->sections[s].count; i++)
            if (has_values(&grid, plan->sections[s].metrics[i]))
                add_column(&grid, plan->sections[s].title, plan->sections[s].metrics[i]);
    if (!grid.metric_count) {
        sheet->grid = NULL;
        explain_empty_sheet(composer, plan, sheet);
        return;
    }
    fill_rows(&grid);
    fold_details(&grid, &plan->folded);
    if (!plan->shows_intervals) {
        set_places(composer, sheet->grid, grid.rows);
        place_metrics(composer, sheet, grid.rows, grid.metrics);
    }
    add_side_blocks(composer, plan, sheet);
    if (has_weak_values(sheet->grid))
        sheet->subtitle = arena_format(
            composer->arena,
            "%s ≈ marks an estimated, scaled or simulated value, and ± its error range; one "
            "with no basis in its heading is measured.",
            plan->about);
    free(grid.metrics);
}
