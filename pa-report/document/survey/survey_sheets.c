/* A survey's tables: a row for each subject, or for each of its intervals or threads. */
#include <math.h>
#include <stdlib.h>

#include "pa-report/document/survey/survey.h"

struct survey_grid {
    const struct composer *composer;
    const struct sheet_plan *plan;
    const struct subjects *subjects;
    uint32_t *rows;
    enum row_weight *weights;
    size_t row_count;
    size_t left_out;
    uint32_t *metrics; /* for each column after the keys */
    size_t metric_count;
};

static void list_row(struct survey_grid *grid, uint32_t row, enum row_weight weight)
{
    if (grid->row_count == grid->composer->template->row_budget) {
        grid->left_out++;
        return;
    }
    grid->weights = make_room(grid->weights, grid->row_count, sizeof *grid->weights);
    grid->weights[grid->row_count] = weight;
    *APPEND(grid->rows, grid->row_count) = row;
}

static void list_threads(struct survey_grid *grid, uint32_t process_row)
{
    const struct joined *joined = grid->composer->joined;
    const size_t before = grid->row_count;
    for (uint32_t row = process_row + 1;
         row < joined->row_count && joined->rows[row].kind == ROW_THREAD; row++)
        if (grid->composer->selected[row])
            list_row(grid, row, WEIGHT_PLAIN);
    if (grid->row_count > before + 1 && !grid->plan->shows_intervals)
        list_row(grid, process_row, WEIGHT_SUBTOTAL);
}

static void list_subject(struct survey_grid *grid, const struct subject *subject)
{
    const struct sheet_plan *plan = grid->plan;
    const uint32_t *rows = plan->shows_intervals ? subject->intervals : &subject->row;
    const size_t count = plan->shows_intervals ? subject->interval_count : 1;
    if (plan->shows_intervals && count < 2) /* it would repeat the whole time */
        return;
    for (size_t i = 0; i < count; i++) {
        if (!plan->shows_threads)
            list_row(grid, rows[i],
                     subject->is_sum && !plan->shows_intervals ? WEIGHT_SUBTOTAL : WEIGHT_PLAIN);
        else if (!subject->is_sum)
            list_threads(grid, rows[i]);
    }
}

/* The job's row covers every process, so it stands only under a list of them all. */
static void list_rows(struct survey_grid *grid)
{
    const struct composer *composer = grid->composer;
    const struct row *keys = composer->joined->rows;
    size_t processes = 0;
    for (size_t i = 0; i < grid->subjects->count; i++) {
        const struct subject *subject = &grid->subjects->items[i];
        processes += i == 0 || keys[subject->row].process != keys[subject[-1].row].process;
        list_subject(grid, subject);
    }
    if (processes > 1 && processes == composer->joined->process_count &&
        composer->selected[composer->analysis->job_rows[0]] && !grid->plan->shows_threads &&
        !grid->plan->shows_intervals)
        list_row(grid, composer->analysis->job_rows[0], WEIGHT_TOTAL);
    arena_adopt(composer->arena, grid->rows);
    arena_adopt(composer->arena, grid->weights);
}

static void add_keys(const struct survey_grid *grid, struct table *table)
{
    const char *const *titles = grid->composer->template->key_titles;
    table_add_column(table, titles[KEY_PROCESS], "");
    if (grid->subjects->has_regions)
        table_add_column(table, titles[KEY_REGION], "");
    if (grid->plan->shows_intervals)
        table_add_column(table, "End of the interval", "");
    if (grid->plan->shows_threads)
        table_add_column(table, titles[KEY_THREAD], "");
    table->key_columns = table->column_count;
}

static void fill_keys(const struct survey_grid *grid, struct table *table, size_t index)
{
    const struct composer *composer = grid->composer;
    const struct row *key = &composer->joined->rows[grid->rows[index]];
    struct cell *cell = table_add_row(table, grid->weights[index]);
    *cell++ = text_cell(survey_process_name(composer, key->process));
    if (grid->subjects->has_regions)
        *cell++ = text_cell(region_name(composer, key->region));
    if (grid->plan->shows_intervals)
        *cell++ = text_cell(survey_interval_name(composer, grid->rows[index]));
    if (grid->plan->shows_threads)
        *cell = key->kind == ROW_THREAD
                    ? number_cell(composer->joined->threads[key->item].number, 0)
                    : text_cell("all");
}

static double largest_value(const struct survey_grid *grid, uint32_t metric)
{
    double largest = NAN;
    for (size_t i = 0; i < grid->row_count; i++)
        largest = fmax(largest, analysis_value(grid->composer->analysis, metric, grid->rows[i]));
    return largest;
}

static void fill_column(const struct survey_grid *grid, struct table *table, size_t index)
{
    const uint32_t metric = grid->metrics[index];
    const double largest = largest_value(grid, metric);
    const uint8_t *states = analysis_metric(grid->composer->analysis, metric)->states;
    for (size_t i = 0; i < grid->row_count; i++)
        /* What only a part can have, such as a CPU's polarity, is not missing from a total. */
        if (grid->weights[i] == WEIGHT_PLAIN || states[grid->rows[i]] != ABSENT_CONDITION)
            *table_cell(table, i, table->key_columns + index) =
                metric_cell(grid->composer, metric, grid->rows[i], largest);
}

static void choose_metrics(struct survey_grid *grid, struct table *table)
{
    for (size_t s = 0; s < grid->plan->section_count; s++) {
        const struct metric_list *section = &grid->plan->sections[s];
        for (size_t i = 0; i < section->count; i++) {
            if (isnan(largest_value(grid, section->metrics[i])))
                continue;
            *APPEND(grid->metrics, grid->metric_count) = section->metrics[i];
            if (table)
                add_metric_column(grid->composer, table, section->metrics[i])->section =
                    section->title;
        }
    }
    arena_adopt(grid->composer->arena, grid->metrics);
}

static struct table *compose_table(struct survey_grid *grid)
{
    struct table *table = document_new_table(grid->composer->document);
    list_rows(grid);
    add_keys(grid, table);
    choose_metrics(grid, table);
    for (size_t i = 0; i < grid->row_count; i++)
        fill_keys(grid, table, i);
    for (size_t i = 0; i < grid->metric_count; i++)
        fill_column(grid, table, i);
    return grid->metric_count ? table : NULL;
}

struct table *survey_overview(const struct composer *composer, const struct subjects *subjects,
                              struct metric_list metrics)
{
    metrics.title = "";
    const struct sheet_plan plan = {.sections = &metrics, .section_count = 1};
    return compose_table(
        &(struct survey_grid){.composer = composer, .plan = &plan, .subjects = subjects});
}

bool survey_sheet_has_content(const struct composer *composer, const struct sheet_plan *plan)
{
    const struct subjects subjects = survey_subjects(composer);
    struct survey_grid grid = {.composer = composer, .plan = plan, .subjects = &subjects};
    struct sheet sheet = {0};
    list_rows(&grid);
    choose_metrics(&grid, NULL);
    if (!grid.metric_count)
        add_survey_charts(composer, &subjects, plan, &sheet);
    free(sheet.blocks);
    return grid.metric_count || sheet.block_count;
}

void compose_survey_sheet(struct composer *composer, const struct sheet_plan *plan,
                          struct sheet *sheet)
{
    const struct subjects subjects = survey_subjects(composer);
    struct survey_grid grid = {.composer = composer, .plan = plan, .subjects = &subjects};
    sheet->grid = compose_table(&grid);
    if (sheet->grid && !plan->shows_intervals)
        place_metrics(composer, sheet, grid.rows, grid.metrics);
    if (sheet->grid && grid.left_out)
        sheet->subtitle = arena_format(composer->arena,
                                       "The last %zu rows are left out; --per, --process and "
                                       "--region give fewer, and --format csv all. %s",
                                       grid.left_out, plan->about);
    add_survey_charts(composer, &subjects, plan, sheet);
}
