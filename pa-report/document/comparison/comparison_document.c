/* The document of several runs, and the cells and names that its sheets share. */
#include <math.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/document/comparison/comparer.h"
#include "pa-report/document/short_text.h"

enum { LONGEST_NAME = 40, LONGEST_WHOLE_LABEL = 18, LEAST_SHARED_BYTES = 6 };

/* A change of under this share is not worth a colour, however steady the passes. */
static const double CLEAR_CHANGE = 0.01;

const struct sheet_plan *plan_of_run(const struct comparer *comparer, size_t run,
                                     enum sheet_kind kind)
{
    return template_find_sheet(comparer->set->items[run].template, kind);
}

void add_metric_names(const struct comparer *comparer, size_t run, const struct metric_list *list,
                      struct names *names)
{
    for (size_t i = 0; i < list->count; i++)
        names_add(names, comparer->composers[run].model->metrics[list->metrics[i]].name);
}

const struct metric *metric_with_value(const struct comparer *comparer, uint32_t region,
                                       const char *name)
{
    for (size_t run = 0; run < comparer->run_count; run++) {
        const struct reading reading = changes_read(comparer->comparison, region, run, name);
        if (!isnan(reading.number))
            return reading.metric;
    }
    return NULL;
}

const char *unit_of(const struct comparer *comparer, const struct metric *metric)
{
    for (size_t run = 0; run < comparer->run_count; run++) {
        const uint32_t index = model_find_metric(comparer->composers[run].model, metric->name);
        if (index != NO_INDEX && &comparer->composers[run].model->metrics[index] == metric)
            return telling_unit(&comparer->composers[run], index);
    }
    return metric->unit;
}

bool focus_is_shared(const struct comparer *comparer)
{
    for (size_t run = 1; run < comparer->run_count; run++)
        if (comparison_shares(comparer->comparison, 0, run))
            return true;
    return false;
}

const char *short_name(const struct comparer *comparer, const char *name)
{
    return arena_adopt(comparer->arena, cut_name(name, LONGEST_NAME));
}

const char *short_label(const struct comparer *comparer, size_t run)
{
    return short_name(comparer, comparison_label(comparer->comparison, run));
}

const char *brief_label(const struct comparer *comparer, size_t run)
{
    if (!comparer->shared_label_bytes)
        return short_label(comparer, run);
    const char *rest = comparison_label(comparer->comparison, run) + comparer->shared_label_bytes;
    return short_name(comparer, arena_format(comparer->arena, "…%s", rest));
}

/* Up to a mark that parts words, so that "run-10" and "run-12" keep their numbers whole. */
static size_t count_shared_label_bytes(const struct comparison *comparison)
{
    const char *first = comparison_label(comparison, 0);
    size_t shared = strlen(first);
    bool any_long = false;
    for (size_t run = 0; run < comparison->run_count; run++) {
        const char *label = comparison_label(comparison, run);
        size_t same = 0;
        while (same < shared && label[same] == first[same])
            same++;
        shared = same;
        any_long = any_long || display_width(label) > LONGEST_WHOLE_LABEL;
    }
    while (shared && !strchr("-_./# ", first[--shared])) {
    }
    return any_long && shared >= LEAST_SHARED_BYTES ? shared : 0;
}

const char *describe_region(const struct comparer *comparer, uint32_t region)
{
    const struct compared_subject *subject = &comparer->comparison->subjects[region];
    const char *name = short_name(comparer, subject->region);
    const char *whole = subject->process;
    if (!whole && comparer->set->items[0].template->is_survey)
        whole = "All systems";
    if (same_text(subject->region, WHOLE_PROGRAM))
        return whole ? whole : whole_run_name(&comparer->composers[0]);
    return whole ? arena_format(comparer->arena, "%s, %s", whole, name)
                 : arena_format(comparer->arena, "Region %s", name);
}

static struct cell own_cell(const struct comparer *comparer, uint32_t region, size_t run,
                            const char *metric)
{
    const struct reading reading = changes_read(comparer->comparison, region, run, metric);
    if (isnan(reading.number))
        return number_cell(NAN, 0);
    struct cell cell =
        metric_cell(&comparer->composers[run], reading.index,
                    comparison_standing(comparer->comparison, region, run)->row, NAN);
    if (!comparer->budget->has_hints)
        cell.limit = NULL; /* this document has no sheet on which to edit it */
    return cell;
}

/* The smallest value may lose a digit, or more if it is tiny beside the largest. */
static uint8_t shared_decimals(const struct comparer *comparer, uint32_t region, const char *metric)
{
    enum { MOST_EXTRA = 2 };
    uint8_t fewest = UINT8_MAX;
    uint8_t most = 0;
    for (size_t run = 0; run < comparer->run_count && run < FEW_RUNS * FEW_RUNS; run++) {
        const struct cell cell = own_cell(comparer, region, run, metric);
        if (cell.kind == CELL_NUMBER && cell.number != 0) {
            fewest = cell.decimals < fewest ? cell.decimals : fewest;
            most = cell.decimals > most ? cell.decimals : most;
        }
    }
    if (fewest == UINT8_MAX)
        return UINT8_MAX;
    const int wanted = most > fewest ? most - 1 : most;
    return (uint8_t)(wanted > fewest + MOST_EXTRA ? fewest + MOST_EXTRA : wanted);
}

struct cell value_cell(const struct comparer *comparer, uint32_t region, size_t run,
                       const char *metric)
{
    struct cell cell = own_cell(comparer, region, run, metric);
    const uint8_t decimals = shared_decimals(comparer, region, metric);
    cell.decimals = decimals == UINT8_MAX ? cell.decimals : decimals;
    return cell;
}

static bool is_within_error(const struct change *change)
{
    return !isnan(change->difference) && change_range(change) > 0 && !change_is_sure(change);
}

struct cell difference_cell(const struct comparer *comparer, uint32_t region, size_t run,
                            const char *metric)
{
    const struct change change = changes_find(comparer->comparison, region, run, metric);
    if (change.after.metric && change.after.metric->classes)
        return text_cell("");
    if (is_within_error(&change))
        return text_cell("");
    struct cell cell = based_cell(change.difference,
                                  value_cell(comparer, region, run, metric).decimals, change.basis);
    cell.range = (float)change_range(&change);
    cell.is_percentage = change.after.metric && same_text(change.after.metric->unit, "%");
    return cell;
}

/* A percentage changes by points, and a percentage of that would only confuse. */
struct cell percent_cell(const struct change *change)
{
    if (is_within_error(change))
        return text_cell("within error");
    if (isnan(change->percent) || same_text(change->before.metric->unit, "%"))
        return text_cell("");
    return based_cell(change->percent, 1, change->basis);
}

struct cell speedup_cell(const struct standing *standing)
{
    struct cell cell =
        based_cell(standing->speedup, standing->speedup < 0.1 ? decimals_for(standing->speedup) : 2,
                   standing->basis);
    if (standing->significance == SIGNIFICANCE_REAL) {
        cell.good = standing->speedup > 1 + CLEAR_CHANGE;
        cell.breached = standing->speedup < 1 - CLEAR_CHANGE;
    }
    return cell;
}

const char *amount_text(const struct comparer *comparer, struct cell cell, const char *unit)
{
    char buffer[CELL_TEXT_SIZE];
    cell.range = 0;
    const char *number = cell_text(&cell, buffer);
    const bool is_rough = number[0] == '~'; /* in running text, that reads as a minus */
    return arena_format(comparer->arena, "%s%s %s", is_rough ? "about " : "", number + is_rough,
                        unit);
}

void compose_comparison(struct document *document, const struct report_set *set,
                        const struct budget *budget)
{
    const struct template *template = set->items[0].template;
    const struct comparer comparer = {
        .document = document,
        .arena = &document->arena,
        .comparison = set->comparison,
        .set = set,
        .composers = arena_allocate(&document->arena, set->count, sizeof(struct composer)),
        .run_count = set->count,
        .shared_label_bytes = count_shared_label_bytes(set->comparison),
        .budget = budget};
    for (size_t run = 0; run < set->count; run++)
        comparer.composers[run] = composer_of(document, &set->items[run], budget);
    document->title = set->label;
    document->sheets =
        arena_allocate(&document->arena, template->sheet_count, sizeof *document->sheets);
    for (size_t i = 0; i < template->sheet_count; i++) {
        const struct sheet_plan *plan = &template->sheets[i];
        const bool is_first_page = plan->kind == SHEET_COMPARISON;
        if (!is_first_page && (plan->kind != SHEET_CHANGES || budget->has_one_sheet))
            continue;
        struct sheet *sheet = &document->sheets[document->sheet_count++];
        *sheet = (struct sheet){.name = plan->name, .title = plan->name, .subtitle = ""};
        (is_first_page ? compose_comparison_sheet : compose_changes_sheet)(&comparer, sheet);
    }
}
