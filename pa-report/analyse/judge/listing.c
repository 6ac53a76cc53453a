#include "pa-report/analyse/judge/listing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "pa-report/analyse/evaluate/count_errors.h"
#include "pa-report/analyse/judge/quality.h"

struct entry {
    const char *name;
    const char *unit;
    const struct values *values;
    const struct rule *rule;
    const uint64_t *counts;          /* of a raw count, which may have more digits than a double */
    const struct metric *classified; /* the metric, if its values are classes */
};

struct listing {
    const struct joined *joined;
    struct entry *entries;
    size_t count;
    struct arena arena;
};

void format_exactly(double number, char text[NUMBER_TEXT_SIZE])
{
    if (number == floor(number) && fabs(number) < 1e21) {
        snprintf(text, NUMBER_TEXT_SIZE, "%.0f", number);
        return;
    }
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, NUMBER_TEXT_SIZE, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            return;
    }
}

static const struct values *keep(struct listing *listing, struct values values)
{
    struct values *kept = arena_allocate(&listing->arena, 1, sizeof *kept);
    *kept = (struct values){arena_adopt(&listing->arena, values.numbers),
                            arena_adopt(&listing->arena, values.states),
                            arena_adopt(&listing->arena, values.ranges)};
    return kept;
}

static struct values values_of_column(const struct joined *joined, const struct model *model,
                                      const struct pass *pass, const struct pass_column *column)
{
    return column->errors ? vector_take_ranged_values(
                                vector_of_estimates(joined, model, pass, column), joined->row_count)
                          : values_of_counts(joined, pass, column, column_scope(model, column));
}

static void add_counts(struct listing *listing, const struct model *model, const struct pass *pass,
                       struct names *seen)
{
    const struct joined *joined = listing->joined;
    const bool is_scaled = quality_lowest_coverage(joined, pass, 0, joined->row_count) < 100;
    for (size_t i = 0; i < pass->column_count; i++) {
        const struct pass_column *column = &pass->columns[i];
        const uint32_t old_count = seen->count;
        const char *name = names_add(seen, column->name) == old_count
                               ? column->name
                               : arena_format(&listing->arena, "%s@%s", column->name, pass->name);
        *APPEND(listing->entries, listing->count) =
            (struct entry){arena_format(&listing->arena, "event.%s", name),
                           column_unit(model, column),
                           keep(listing, values_of_column(joined, model, pass, column)),
                           NULL,
                           column->counts,
                           NULL};
        if (column->coverage || (is_scaled && column->shares_coverage))
            *APPEND(listing->entries, listing->count) =
                (struct entry){.name = arena_format(&listing->arena, "coverage.%s", name),
                               .unit = "%",
                               .values = keep(listing, values_of_coverage(joined, pass, column))};
    }
}

struct listing *listing_new(const struct analysis *analysis)
{
    const struct model *model = analysis->model;
    struct listing *listing = allocate(1, sizeof *listing);
    listing->joined = &analysis->joined;
    for (uint32_t i = 0; i < model->metric_count; i++)
        if (!model->metrics[i].internal)
            *APPEND(listing->entries, listing->count) =
                (struct entry){.name = model->metrics[i].name,
                               .unit = model->metrics[i].unit,
                               .values = analysis_metric(analysis, i),
                               .rule = thresholds_find(&analysis->thresholds, i),
                               .classified = model->metrics[i].classes ? &model->metrics[i] : NULL};
    struct names seen = {0};
    for (size_t p = 0; p < analysis->joined.pass_count; p++)
        add_counts(listing, model, &analysis->joined.passes[p], &seen);
    names_free(&seen);
    return listing;
}

void listing_free(struct listing *listing)
{
    arena_free(&listing->arena);
    free(listing->entries);
    free(listing);
}

size_t listing_size(const struct listing *listing)
{
    return listing->count;
}

bool listing_get(const struct listing *listing, size_t index, size_t row,
                 struct listed_value *value)
{
    const struct entry *entry = &listing->entries[index];
    const uint8_t state = entry->values->states[row];
    if (!is_present(state))
        return false;
    *value = (struct listed_value){entry->name,
                                   entry->unit,
                                   basis_names[state],
                                   rule_flag(entry->rule, row),
                                   "",
                                   values_range(entry->values, row),
                                   entry->classified != NULL};
    if (entry->classified)
        snprintf(value->number, sizeof value->number, "%s",
                 metric_class(entry->classified, entry->values->numbers[row]));
    else if (entry->counts && listing->joined->rows[row].kind == ROW_THREAD &&
             (double)entry->counts[row] == entry->values->numbers[row])
        snprintf(value->number, sizeof value->number, "%" PRIu64, entry->counts[row]);
    else
        format_exactly(entry->values->numbers[row], value->number);
    return true;
}
