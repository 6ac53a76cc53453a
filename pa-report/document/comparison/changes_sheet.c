/* Every metric of every run, side by side: a row for each region and metric. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/document/comparison/comparer.h"

enum { MOST_RUNS = 100, MOST_CHARTED_REGIONS = 6 };

struct changes {
    const struct comparer *comparer;
    struct table *table;
    size_t run_count;
    bool has_baseline;
    struct names metrics;
    const char **sheets; /* for each metric, where a run's own report has it */
    size_t sheet_count;
};

static void list_metrics(struct changes *changes, size_t run)
{
    const struct template *template = changes->comparer->set->items[run].template;
    for (size_t i = 0; i < template->sheet_count; i++) {
        const struct sheet_plan *plan = &template->sheets[i];
        for (size_t s = 0; !plan->shows_intervals && s < plan->section_count; s++)
            add_metric_names(changes->comparer, run, &plan->sections[s], &changes->metrics);
        while (changes->sheet_count < changes->metrics.count)
            *APPEND(changes->sheets, changes->sheet_count) = plan->name;
    }
}

static void add_columns(const struct changes *changes)
{
    struct table *table = changes->table;
    table_add_titles(table, WORDS("Region", "Topic", "Metric"));
    table->key_columns = table->column_count;
    table_add_column(table, "Unit", "");
    for (size_t run = 0; run < changes->run_count; run++)
        table_add_column(table, brief_label(changes->comparer, run), "")->section = "Value";
    for (size_t run = 1; changes->has_baseline && run < changes->run_count; run++) {
        const char *label = brief_label(changes->comparer, run);
        const char *section = arena_format(changes->comparer->arena, "Change in %s", label);
        table_add_column(table, "Change", "")->section = section;
        table_add_column(table, "Relative", "% of the baseline")->section = section;
    }
}

static struct cell *add_row(const struct changes *changes, uint32_t region, const char *topic,
                            const char *title, const char *unit, enum row_weight weight)
{
    struct cell *cells = table_add_row(changes->table, weight);
    cells[0] = text_cell(changes->comparer->comparison->regions.items[region]);
    cells[1] = text_cell(topic);
    cells[2] = text_cell(title);
    cells[3] = text_cell(unit);
    return cells + 4;
}

static void add_metric_row(const struct changes *changes, uint32_t region, uint32_t index)
{
    const struct comparer *comparer = changes->comparer;
    const char *name = changes->metrics.items[index];
    const struct metric *metric = metric_with_value(comparer, region, name);
    if (!metric)
        return;
    struct cell *cell = add_row(changes, region, changes->sheets[index], metric->title,
                                unit_of(comparer, metric), WEIGHT_PLAIN);
    /* Its name has a dot for each level of its tree, and one more if it is a share. */
    size_t dots = 0;
    for (const char *at = name; *at; at++)
        dots += *at == '.';
    if (metric->tree != NO_INDEX || metric->share_of != NO_INDEX)
        cell[-2].depth = (uint8_t)(dots - 1 - (metric->share_of != NO_INDEX));
    for (size_t run = 0; run < changes->run_count; run++)
        *cell++ = value_cell(comparer, region, run, name);
    for (size_t run = 1; changes->has_baseline && run < changes->run_count; run++) {
        const struct change change = changes_find(comparer->comparison, region, run, name);
        *cell++ = difference_cell(comparer, region, run, name);
        *cell++ = percent_cell(&change);
    }
}

static void add_region(const struct changes *changes, uint32_t region)
{
    const struct comparison *comparison = changes->comparer->comparison;
    if (comparison->kind == COMPARISON_OF_SPEED) {
        struct cell *cells = add_row(changes, region, "Speed", "Speed-up", "ratio", WEIGHT_TOTAL);
        for (size_t run = 0; run < changes->run_count; run++)
            cells[run] = speedup_cell(comparison_standing(comparison, region, run));
    }
    for (uint32_t i = 0; i < changes->metrics.count; i++)
        add_metric_row(changes, region, i);
}

void compose_changes_sheet(const struct comparer *comparer, struct sheet *sheet)
{
    const struct comparison *comparison = comparer->comparison;
    sheet->is_reference = true;
    struct changes changes = {.comparer = comparer,
                              .table = sheet->grid = document_new_table(comparer->document),
                              .run_count =
                                  comparer->run_count < MOST_RUNS ? comparer->run_count : MOST_RUNS,
                              .has_baseline = comparison->kind != COMPARISON_SIDE_BY_SIDE};
    for (size_t run = 0; run < changes.run_count; run++)
        list_metrics(&changes, run);
    add_columns(&changes);
    uint32_t shown = 0;
    while (shown < comparison->regions.count &&
           changes.table->row_count < comparer->set->items[0].template->row_budget)
        add_region(&changes, shown++);
    for (uint32_t region = 0; shown > 1 && region < shown && region < MOST_CHARTED_REGIONS;
         region++) {
        const size_t first = sheet->block_count;
        add_run_charts(comparer, sheet, region);
        add_scaling_chart(comparer, sheet, region);
        add_changed_code(comparer, sheet, region);
        sheet_set_region(sheet, first, comparison->regions.items[region]);
    }
    struct text about = {0};
    text_add(&about, "Each metric of the whole job.%s",
             changes.has_baseline
                 ? " A change is from the baseline; a percentage changes by points."
                 : "");
    if (shown < comparison->regions.count || changes.run_count < comparer->run_count)
        text_add(&about,
                 " It shows %u of %u regions and %zu of %zu runs; choose others with --region and "
                 "--run, or get all with --format csv.",
                 (unsigned)shown, (unsigned)comparison->regions.count, changes.run_count,
                 comparer->run_count);
    sheet->subtitle = arena_adopt(comparer->arena, about.data);
    arena_adopt(comparer->arena, changes.sheets);
    names_free(&changes.metrics);
}
