/* Metrics and rows as cells, columns and words. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/document/parts/places.h"
#include "pa-report/document/short_text.h"

enum { MOST_PERCENT_DECIMALS = 4 };

static uint8_t decimals_of(const struct composer *composer, uint32_t index, size_t row,
                           double magnitude)
{
    const struct metric *metric = &composer->model->metrics[index];
    if (same_text(metric->unit, "count") || same_text(metric->unit, "B"))
        return 0;
    if (metric->share_of != NO_INDEX)
        return 1;
    if (metric->tree != NO_INDEX) /* all parts like their whole, so that they can be added by eye */
        index = composer->model->trees[metric->tree].total;
    if (metric->tree != NO_INDEX || index == composer->model->roles.time) {
        const double whole =
            analysis_value(composer->analysis, index, composer->joined->rows[row].job_row);
        magnitude = isnan(whole) ? magnitude : whole / 10;
    }
    const uint8_t decimals = decimals_for(magnitude);
    if (!same_text(metric->unit, "%"))
        return decimals;
    return decimals < 1 ? 1 : decimals > MOST_PERCENT_DECIMALS ? MOST_PERCENT_DECIMALS : decimals;
}

struct cell metric_cell(const struct composer *composer, uint32_t metric, size_t row,
                        double magnitude)
{
    const struct values *values = analysis_metric(composer->analysis, metric);
    if (!is_present(values->states[row]))
        return (struct cell){
            .kind = values->states[row] == ABSENT_NOT_APPLICABLE ? CELL_EMPTY : CELL_NOT_AVAILABLE};
    const double number = values->numbers[row];
    if (composer->model->metrics[metric].classes)
        return text_cell(metric_class(&composer->model->metrics[metric], number));
    struct cell cell = number_cell(
        number, decimals_of(composer, metric, row, isnan(magnitude) ? fabs(number) : magnitude));
    cell.basis = values->states[row];
    cell.range = (float)values_range(values, row);
    cell.is_percentage = same_text(composer->model->metrics[metric].unit, "%");
    const struct thresholds *thresholds = &composer->analysis->thresholds;
    const struct rule *rule = thresholds_find(thresholds, metric);
    if (rule && rule->verdicts[row] > VERDICT_IN_DOUBT) {
        cell.limit = &composer->limits[rule - thresholds->rules];
        cell.breached = rule->verdicts[row] == VERDICT_BREACH;
        cell.good = rule->verdicts[row] == VERDICT_GOOD;
    } else if (rule && composer->budget->has_hints &&
               (rule->direction == BREACH_ABOVE ? number > rule->limit : number < rule->limit)) {
        cell.limit = &composer->limits[rule - thresholds->rules];
        cell.exemption = rule->verdicts[row];
    }
    return cell;
}

struct column *add_metric_column(const struct composer *composer, struct table *table,
                                 uint32_t metric)
{
    struct column *column = table_add_column(table, composer->model->metrics[metric].title,
                                             telling_unit(composer, metric));
    describe_column(composer, column, metric);
    return column;
}

const char *metric_text(const struct composer *composer, uint32_t metric, size_t row)
{
    char buffer[CELL_TEXT_SIZE];
    char range_buffer[RANGE_TEXT_SIZE];
    struct cell cell = metric_cell(composer, metric, row, NAN);
    const char *range = cell_range_text(&cell, range_buffer);
    cell.range = 0;
    const char *unit =
        cell.kind == CELL_NUMBER ? spoken_unit(composer->model->metrics[metric].unit) : "";
    const char *number = cell_text(&cell, buffer);
    const bool is_rough = number[0] == '~'; /* in running text, that reads as a minus */
    return arena_format(composer->arena, "%s%s%s%s%s", is_rough ? "about " : "", number + is_rough,
                        *unit && !same_text(unit, "%") ? " " : "", unit, range);
}

const char *whole_of(const struct composer *composer, uint32_t metric)
{
    const struct model *model = composer->model;
    const uint32_t node = model->metrics[metric].share_of;
    if (!same_text(model->metrics[metric].unit, "%"))
        return NULL;
    if (composer->template->wholes[metric] || node == NO_INDEX)
        return composer->template->wholes[metric];
    return model->trees[model->metrics[node].tree].total == model->roles.time ? "time"
                                                                              : "the total";
}

const char *telling_unit(const struct composer *composer, uint32_t metric)
{
    const char *whole = whole_of(composer, metric);
    return whole ? arena_format(composer->arena, "%% of %s", whole)
                 : composer->model->metrics[metric].unit;
}

const char *metric_label(const struct composer *composer, uint32_t metric)
{
    return arena_adopt(composer->arena, title_with_unit(composer->model->metrics[metric].title,
                                                        telling_unit(composer, metric)));
}

void place_metrics(const struct composer *composer, const struct sheet *sheet, const uint32_t *rows,
                   const uint32_t *metrics)
{
    const struct table *table = sheet->grid;
    uint32_t *positions =
        arena_allocate(composer->arena, composer->joined->row_count, sizeof *positions);
    for (uint32_t i = 0; i < table->row_count; i++)
        positions[rows[i]] = i + 1;
    for (size_t c = table->key_columns; c < table->column_count; c++, metrics++)
        if (!composer->placements[*metrics].sheet)
            composer->placements[*metrics] = (struct placement){sheet, c, positions};
}

const struct link *link_to(const struct composer *composer, uint32_t metric, size_t row)
{
    const struct placement *placement = &composer->placements[metric];
    if (!placement->sheet || !placement->positions[row])
        return NULL;
    struct link *link = arena_allocate(composer->arena, 1, sizeof *link);
    *link = (struct link){placement->sheet, placement->positions[row] - 1, placement->column};
    return link;
}

const char *describe_row(const struct composer *composer, size_t row)
{
    return arena_adopt(composer->arena, row_description(composer->joined, composer->model, row));
}

const char *region_name(const struct composer *composer, uint32_t region)
{
    return composer->joined->regions.items[region];
}

/* A model may serve many CPUs. Arm's kernels give only codes, which say less than it does. */
const char *describe_cpu(const struct composer *composer)
{
    const struct run_info *facts = &composer->joined->passes[0].recordings[0]->facts;
    const char *name = run_info_get(facts, "Processor");
    name = *name ? name : run_info_get(facts, "CPU");
    if (!*name || strstr(name, " 0x"))
        return composer->model->title;
    return arena_format(composer->arena, "%s (model %s)", name, composer->model->name);
}

bool is_system_wide(const struct composer *composer)
{
    return composer->joined->passes[0].recordings[0]->is_system_wide;
}

const char *whole_run_name(const struct composer *composer)
{
    return is_system_wide(composer) ? "The system-wide count" : "The program";
}

const char *shortened(const struct composer *composer, const char *text, size_t width)
{
    return arena_adopt(composer->arena, cut_name(text, width));
}

const char *shortened_code(const struct composer *composer, const char *text, size_t width)
{
    return arena_adopt(composer->arena, cut_words(text, width));
}

const char *as_capitalised(const struct composer *composer, const char *text)
{
    char *copy = arena_format(composer->arena, "%s", text);
    copy[0] = (char)toupper((unsigned char)copy[0]);
    return copy;
}

const char *as_sentence(const struct composer *composer, const char *text)
{
    char *sentence =
        arena_format(composer->arena, "%s%s", text, ends_with_any_case(text, ".") ? "" : ".");
    /* A path or a name keeps its spelling. */
    if (text[strspn(text, "abcdefghijklmnopqrstuvwxyz")] == ' ')
        sentence[0] = (char)toupper((unsigned char)sentence[0]);
    return sentence;
}

void add_key_columns(const struct composer *composer, struct table *table)
{
    for (size_t i = 0; i < KEY_COLUMN_COUNT; i++)
        table_add_column(table, composer->template->key_titles[i], "");
    table->key_columns = table->column_count;
}

static struct cell thread_cell(const struct composer *composer, const struct thread *thread)
{
    if (thread->kind != THREAD_OF_PROGRAM && *thread->name)
        return text_cell(
            arena_format(composer->arena, "%" PRIu32 " (%s)", thread->number, thread->name));
    if (thread->role == ROLE_WORKER)
        return number_cell(thread->number, 0);
    return text_cell(arena_format(composer->arena, "%" PRIu32 " (%s %s)", thread->number,
                                  thread_role_names[thread->role], thread->name));
}

struct cell *add_keyed_row(const struct composer *composer, struct table *table, size_t row)
{
    const struct row *key = &composer->joined->rows[row];
    if (key->interval_ns) {
        struct cell *cells = table_add_texts(table, WORDS(region_name(composer, key->region)));
        char time[CLOCK_TIME_SIZE];
        cells[1] = row_clock_time(composer->joined, key, time)
                       ? text_cell(arena_format(composer->arena, "%s", time))
                       : number_cell((double)key->interval_ns / 1e9, 3);
        return cells + table->key_columns;
    }
    struct cell *cells = table_add_row(table, key->kind == ROW_THREAD ? WEIGHT_PLAIN
                                              : key->kind == ROW_JOB  ? WEIGHT_TOTAL
                                                                      : WEIGHT_SUBTOTAL);
    cells[0] = text_cell(region_name(composer, key->region));
    const char *name =
        key->process == NO_INDEX ? "all" : process_name(composer->joined, key->process);
    cells[1] = name ? text_cell(name) : number_cell(key->process, 0);
    cells[2] = key->kind == ROW_THREAD
                   ? thread_cell(composer, &composer->joined->threads[key->item])
               : key->kind == ROW_GROUP ? text_cell(describe_row(composer, row))
                                        : text_cell("all");
    return cells + table->key_columns;
}

static void mark_parameters(const struct model *model, const struct formula *formula, bool *used)
{
    if (formula->kind == FORMULA_PARAMETER)
        used[formula->index] = true;
    if (formula->kind == FORMULA_METRIC && model->metrics[formula->index].formula)
        mark_parameters(model, model->metrics[formula->index].formula, used);
    for (size_t i = 0; i < formula->operand_count; i++)
        mark_parameters(model, formula->operands[i], used);
}

const bool *shown_parameters(const struct composer *composer)
{
    const struct model *model = composer->model;
    bool *used = arena_allocate(composer->arena, model->parameter_count, sizeof *used);
    for (uint32_t i = 0; i < model->metric_count; i++)
        if (composer->template->is_shown[i] && model->metrics[i].formula &&
            absence_has_values(composer->analysis, i))
            mark_parameters(model, model->metrics[i].formula, used);
    return used;
}
