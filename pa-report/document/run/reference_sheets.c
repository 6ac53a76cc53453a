/* The sheets that people look things up in: thresholds, raw counts and definitions. */
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/analyse/evaluate/printed_values.h"
#include "pa-report/analyse/evaluate/side_task.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/analyse/judge/quality.h"
#include "pa-report/document/run/sheets.h"

/* A sheet has 16,384 columns. With many rows it gets fewer, since a million cells take 200 MB. */
enum { MOST_COLUMNS = 16384, FEWEST_COLUMNS = 2000, MOST_CELLS = 4000000 };

static struct table *start_grid(const struct composer *composer, struct sheet *sheet,
                                const char *const *titles)
{
    sheet->grid = document_new_titled_table(composer->document, titles);
    sheet->grid->key_columns = 1;
    return sheet->grid;
}

static struct cell limit_cell(double limit)
{
    return number_cell(limit, limit == floor(limit) ? 1 : decimals_for(fabs(limit) / 10));
}

void compose_thresholds_sheet(struct composer *composer, const struct sheet_plan *plan,
                              struct sheet *sheet)
{
    (void)plan;
    const struct thresholds *thresholds = &composer->analysis->thresholds;
    struct table *table = start_grid(composer, sheet,
                                     WORDS("Metric", "Pink when", "Limit", "Unit", "Why",
                                           "Applies when", "Limit's formula", "Name"));
    sheet->subtitle =
        composer->budget->is_read_only
            ? "A value past its limit is pink. pa-report --thresholds FILE sets other limits."
            : "Edit a limit and the workbook recolours; the Summary's list keeps its rows.";
    if (*thresholds->condition_text && !composer->budget->has_hints) /* which say it in words */
        sheet_add_format(composer->arena, sheet, BLOCK_TEXT,
                         "Unless it always applies, a rule needs %s.", thresholds->condition_text);
    const uint32_t slowest = slowest_process_row(composer, composer->regions[0]);
    const size_t good_column = table->column_count;
    for (size_t i = 0; i < thresholds->rule_count && table->column_count == good_column; i++)
        if (!isnan(thresholds->rules[i].good))
            table_add_column(table, "Good from", "");
    for (size_t i = 0; i < thresholds->rule_count; i++) {
        const struct rule *rule = &thresholds->rules[i];
        const struct metric *metric = &composer->model->metrics[rule->metric];
        double plain;
        struct cell *cells = table_add_texts(table, WORDS(metric->title));
        cells[0].link = link_to(composer, rule->metric, slowest);
        cells[1] = text_cell(rule->direction == BREACH_ABOVE ? "above" : "below");
        cells[2] = limit_cell(rule->limit);
        cells[2].limit = &composer->limits[i];
        cells[2].holds_limit = true;
        struct link *link = arena_allocate(composer->arena, 1, sizeof *link);
        *link = (struct link){sheet, i, 2};
        composer->limits[i].link = link;
        cells[3] = text_cell(telling_unit(composer, rule->metric));
        cells[4] = text_cell(rule->why);
        cells[5] = text_cell(rule->condition_text);
        cells[6] = text_cell(parse_real(rule->limit_text, &plain) ? "" : rule->limit_text);
        cells[7] = text_cell(metric->name);
        if (!isnan(rule->good))
            cells[good_column] = limit_cell(rule->good);
    }
}

/* Frees the values. */
static void fill_column(const struct table *table, size_t column, const uint32_t *rows,
                        struct values values, uint8_t decimals)
{
    for (size_t i = 0; i < table->row_count; i++) {
        struct cell *cell = table_cell(table, i, column);
        *cell = number_cell(is_present(values.states[rows[i]]) ? values.numbers[rows[i]] : NAN,
                            decimals);
        cell->basis = values.states[rows[i]];
    }
    values_free(&values);
}

static bool is_scaled(const struct joined *joined, const struct pass *pass)
{
    return quality_lowest_coverage(joined, pass, 0, joined->whole_row_count) < 100;
}

struct shown_count {
    const struct pass *pass;
    const struct pass_column *counts; /* NULL for the pass's coverage */
};

struct column_range {
    const struct composer *composer;
    const struct table *table;
    const uint32_t *rows;
    const struct shown_count *columns; /* those after the table's keys */
    size_t first;
    size_t end;
};

static void *fill_columns(void *argument)
{
    const struct column_range *range = argument;
    const struct joined *joined = range->composer->joined;
    for (size_t i = range->first; i < range->end; i++) {
        const struct pass *pass = range->columns[i].pass;
        const struct pass_column *counts = range->columns[i].counts;
        fill_column(range->table, range->table->key_columns + i, range->rows,
                    counts ? values_as_printed(joined, range->composer->model, pass, counts)
                           : values_of_coverage(joined, pass, NULL),
                    counts && !column_is_printed(counts) ? 0 : 1);
    }
    return NULL;
}

static struct shown_count *list_counts(const struct composer *composer, size_t *count)
{
    const struct joined *joined = composer->joined;
    struct shown_count *columns = NULL;
    *count = 0;
    for (const struct pass *pass = joined->passes; pass < joined->passes + joined->pass_count;
         pass++) {
        for (size_t i = 0; i < pass->column_count; i++)
            *APPEND(columns, *count) = (struct shown_count){pass, &pass->columns[i]};
        if (is_scaled(joined, pass))
            *APPEND(columns, *count) = (struct shown_count){pass, NULL};
    }
    return arena_adopt(composer->arena, columns);
}

void compose_counters_sheet(struct composer *composer, const struct sheet_plan *plan,
                            struct sheet *sheet)
{
    (void)plan;
    struct table *table = sheet->grid = document_new_table(composer->document);
    sheet->subtitle = "The counts as read, and scaled where they have a coverage. A total is a "
                      "sum, but an event of a whole core group is "
                      "taken once for each group.";
    add_key_columns(composer, table);
    size_t row_count;
    size_t count;
    const uint32_t *rows = list_shown_rows(composer, false, &row_count);
    const struct shown_count *columns = list_counts(composer, &count);
    const size_t room =
        MIN(MOST_COLUMNS, MAX(FEWEST_COLUMNS, MOST_CELLS / (row_count + 1))) - table->key_columns;
    if (count > room) {
        sheet->subtitle = arena_format(composer->arena,
                                       "The first %zu columns of counts; the other %zu do not fit. "
                                       "--format csv gives them all.",
                                       room, count - room);
        count = room;
    }
    for (size_t i = 0; i < count; i++) {
        const struct pass_column *counts = columns[i].counts;
        table_add_column(table, counts ? counts->name : "Coverage",
                         counts ? column_unit(composer->model, counts) : "%")
            ->section = arena_format(composer->arena, "Pass %s", columns[i].pass->name);
    }
    for (size_t i = 0; i < row_count; i++)
        add_keyed_row(composer, table, rows[i]);
    struct column_range earlier = {composer, table, rows, columns, 0, count};
    struct column_range later = earlier;
    later.first = count / 2;
    GThread *task = side_task_start(composer->joined->row_count, fill_columns, &later);
    earlier.end = task ? later.first : count;
    fill_columns(&earlier);
    if (task)
        g_thread_join(task);
}

static const char *events_of(const struct composer *composer, uint32_t metric)
{
    const struct model *model = composer->model;
    AUTO_FREE bool *used = allocate(model->event_count, sizeof *used);
    struct text names = {0};
    model_metric_events(model, metric, evaluation_counted_events(composer->analysis->evaluation),
                        used);
    for (size_t i = 0; i < model->event_count; i++)
        if (used[i])
            text_add_item(&names, ", ", model->events[i].name);
    return arena_adopt(composer->arena, text_take(&names));
}

static void mark_steps(const struct model *model, const struct formula *formula, bool *defined)
{
    if (formula->kind == FORMULA_METRIC && model->metrics[formula->index].internal &&
        !defined[formula->index]) {
        defined[formula->index] = true;
        if (model->metrics[formula->index].formula)
            mark_steps(model, model->metrics[formula->index].formula, defined);
    }
    for (size_t i = 0; i < formula->operand_count; i++)
        mark_steps(model, formula->operands[i], defined);
}

static void define_metric(const struct composer *composer, struct table *table, uint32_t index)
{
    const struct metric *metric = &composer->model->metrics[index];
    struct cell *cells = table_add_texts(table, WORDS(metric->name));
    cells[0].link = link_to(composer, index, slowest_process_row(composer, composer->regions[0]));
    cells[1] = text_cell(metric->internal ? "" : metric->title);
    cells[2] = text_cell(metric->unit);
    cells[3] = text_cell(metric->internal ? "A step in other formulas." : metric->about);
    cells[4] = text_cell(metric->formula   ? metric->formula_text
                         : metric->is_rest ? "its parent less its siblings"
                                           : "follows from its tree");
    cells[5] = text_cell(events_of(composer, index));
}

static void define_event(const struct composer *composer, struct table *table,
                         const struct event *event)
{
    struct cell *cells = table_add_texts(table, WORDS(event->name));
    cells[2] = text_cell(event->unit);
    cells[3] = text_cell(event->scope == SCOPE_GROUP
                             ? arena_format(composer->arena, "%s It counts for the whole %s.",
                                            event->about, composer->model->group_title)
                             : event->about);
    cells[4] = text_cell(event->type == EVENT_RAW && event->has_code
                             ? arena_format(composer->arena, "event 0x%04" PRIx64, event->code)
                             : "a raw count");
}

void compose_definitions_sheet(struct composer *composer, const struct sheet_plan *plan,
                               struct sheet *sheet)
{
    (void)plan;
    const struct model *model = composer->model;
    struct table *table =
        start_grid(composer, sheet, WORDS("Name", "Title", "Unit", "Meaning", "Formula", "Events"));
    sheet->subtitle = "The metrics of this report, the steps in their formulas, and the events. "
                      "share.NAME is NAME in percent of its tree's total.";
    AUTO_FREE bool *defined = allocate(model->metric_count, sizeof *defined);
    for (size_t i = 0; i < model->metric_count; i++) {
        const uint32_t index = composer->template->order[i];
        const struct metric *metric = &model->metrics[index];
        if (metric->internal || metric->share_of != NO_INDEX ||
            !absence_has_values(composer->analysis, index))
            continue;
        define_metric(composer, table, index);
        if (metric->formula)
            mark_steps(model, metric->formula, defined);
    }
    for (uint32_t i = 0; i < model->metric_count; i++)
        if (defined[i])
            define_metric(composer, table, i);
    for (size_t i = 0; i < model->event_count; i++)
        if (evaluation_counted_events(composer->analysis->evaluation)[i])
            define_event(composer, table, &model->events[i]);
}
