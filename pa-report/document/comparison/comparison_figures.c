/* The main figures of several runs, side by side. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/document/comparison/comparer.h"

enum { FOCUS = 0, MOST_FIGURE_COLUMNS = 7 };

static void add_figure_row(const struct comparer *comparer, struct table *table, uint32_t region,
                           const struct metric *metric)
{
    struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
    *cell++ = text_cell(
        arena_adopt(comparer->arena, title_with_unit(metric->title, unit_of(comparer, metric))));
    for (size_t run = 0; run < comparer->run_count; run++)
        *cell++ = value_cell(comparer, region, run, metric->name);
    if (table->column_count > 1 + comparer->run_count) {
        const size_t last = comparer->run_count - 1;
        const struct change change = changes_find(comparer->comparison, region, last, metric->name);
        cell[0] = difference_cell(comparer, region, last, metric->name);
        cell[1] = percent_cell(&change);
    }
}

static struct table *figures_by_metric(const struct comparer *comparer, uint32_t region,
                                       const struct metric **metrics, size_t count)
{
    struct table *table = document_new_table(comparer->document);
    table_add_column(table, "Metric", "");
    for (size_t run = 0; run < comparer->run_count; run++)
        table_add_column(table, brief_label(comparer, run), "");
    if (comparer->comparison->kind != COMPARISON_SIDE_BY_SIDE && comparer->run_count == 2) {
        table_add_column(table, "Change", "")->optional = true;
        table_add_column(table, "Relative", "% of the baseline");
    }
    for (size_t i = 0; i < count; i++)
        add_figure_row(comparer, table, region, metrics[i]);
    return table;
}

/* A sum of one part only repeats it. */
static bool repeats_its_part(const struct comparison *comparison, uint32_t region)
{
    const struct compared_subject *own = &comparison->subjects[region];
    if (!own->process || !same_text(own->region, WHOLE_PROGRAM))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < comparison->subject_count; i++)
        count += comparison->subjects[i].process &&
                 same_text(comparison->subjects[i].process, own->process);
    return count == 2;
}

/* A row for each run of the regions from `first` up to `end`. */
static void add_figures_by_run(const struct comparer *comparer, struct sheet *sheet,
                               const char *heading, uint32_t first, uint32_t end,
                               const struct metric **metrics, size_t count)
{
    struct table *table = document_new_table(comparer->document);
    if (first != FOCUS)
        table_add_column(table, "Of", "");
    table_add_column(table, "Run", "");
    const size_t keys = table->column_count;
    for (size_t i = 0; i < count && i < MOST_FIGURE_COLUMNS; i++)
        table_add_column(table, metrics[i]->title, unit_of(comparer, metrics[i]))->optional = i > 1;
    size_t wanted = 0;
    for (uint32_t region = first; count && region < end; region++) {
        for (size_t run = 0; run < comparer->run_count; run++) {
            if (comparison_standing(comparer->comparison, region, run)->row == NO_INDEX ||
                (region != FOCUS && repeats_its_part(comparer->comparison, region)) ||
                wanted++ >= comparer->budget->room->rows)
                continue;
            struct cell *cells = table_add_texts(table, WORDS(describe_region(comparer, region)));
            cells[keys - 1] = text_cell(brief_label(comparer, run));
            for (size_t c = keys; c < table->column_count; c++)
                cells[c] = value_cell(comparer, region, run, metrics[c - keys]->name);
        }
    }
    add_titled_table(comparer, sheet, heading, table, wanted);
}

/* A figure that only one of several runs has compares nothing. The Changes sheet has it. */
static bool stands_alone(const struct comparer *comparer, uint32_t region, const char *metric)
{
    size_t with_region = 0;
    size_t with_value = 0;
    for (size_t run = 0; run < comparer->run_count; run++) {
        with_region += comparison_standing(comparer->comparison, region, run)->row != NO_INDEX;
        with_value += isnan(changes_read(comparer->comparison, region, run, metric).number) ? 0 : 1;
    }
    return comparer->comparison->kind != COMPARISON_SIDE_BY_SIDE && with_region > 1 &&
           with_value < 2;
}

void add_headline_figures(const struct comparer *comparer, struct sheet *sheet)
{
    struct names names = {0};
    bool is_in_all = true;
    for (size_t run = 0; run < comparer->run_count; run++) {
        add_metric_names(comparer, run, &plan_of_run(comparer, run, SHEET_COMPARISON)->headline,
                         &names);
        is_in_all =
            is_in_all && comparison_standing(comparer->comparison, FOCUS, run)->row != NO_INDEX;
    }
    const struct metric **metrics =
        arena_allocate(comparer->arena, names.count, sizeof(struct metric *));
    size_t count = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        metrics[count] = metric_with_value(comparer, FOCUS, names.items[i]);
        count += metrics[count] && !stands_alone(comparer, FOCUS, names.items[i]);
    }
    names_free(&names);
    const char *heading =
        arena_format(comparer->arena, "%s: main figures", describe_region(comparer, FOCUS));
    if (is_in_all && comparer->run_count <= FEW_RUNS)
        add_titled_table(comparer, sheet, heading,
                         figures_by_metric(comparer, FOCUS, metrics, count), 0);
    else
        add_figures_by_run(comparer, sheet, heading, FOCUS, FOCUS + 1, metrics, count);
    /* Without speed-ups by region, each region's figures are the comparison. */
    if (!plan_of_run(comparer, 0, SHEET_COMPARISON)->gives_speedups)
        add_figures_by_run(comparer, sheet, "The others' figures", FOCUS + 1,
                           comparer->comparison->regions.count, metrics, count);
}
