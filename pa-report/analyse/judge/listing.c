#include "pa-report/analyse/judge/listing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pa-report/analyse/evaluate/count_errors.h"
#include "pa-report/analyse/evaluate/printed_values.h"
#include "pa-report/analyse/judge/quality.h"

/* Values lie in columns and are asked for by row, so each would miss the caches and the TLB. */
enum { WINDOW_ROWS = 16 };
_Static_assert(VALUES_BLOCK % WINDOW_ROWS == 0, "a window lies inside a block of values");

struct entry {
    const char *name;
    const char *unit;
    const struct values *values;
    const struct rule *rule;
    const uint64_t *counts;          /* of a raw count, which may have more digits than a double */
    const struct metric *classified; /* the metric, if its values are classes */
    size_t window_end;               /* the row after those that are copied here */
    uint8_t states[WINDOW_ROWS];
    double numbers[WINDOW_ROWS];
};

struct listing {
    const struct joined *joined;
    struct entry *entries;
    size_t count;
    struct arena arena;
};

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
                          : values_as_printed(joined, model, pass, column);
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
            (struct entry){.name = arena_format(&listing->arena, "event.%s", name),
                           .unit = column_unit(model, column),
                           .values = keep(listing, values_of_column(joined, model, pass, column)),
                           .counts = column->counts};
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
    AUTO(names_free) struct names seen = {0};
    for (size_t p = 0; p < analysis->joined.pass_count; p++)
        add_counts(listing, model, &analysis->joined.passes[p], &seen);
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

bool listing_get(struct listing *listing, size_t index, size_t row, struct listed_value *value)
{
    struct entry *entry = &listing->entries[index];
    const size_t first = row - row % WINDOW_ROWS;
    if (entry->window_end != first + WINDOW_ROWS) {
        entry->window_end = first + WINDOW_ROWS;
        memcpy(entry->states, entry->values->states + first, sizeof entry->states);
        memcpy(entry->numbers, entry->values->numbers + first, sizeof entry->numbers);
    }
    const uint8_t state = entry->states[row - first];
    const double number = entry->numbers[row - first];
    if (!is_present(state))
        return false;
    *value = (struct listed_value){.id = index + 1,
                                   .metric = entry->name,
                                   .unit = entry->unit,
                                   .basis = basis_names[state],
                                   .flag = rule_flag(entry->rule, row),
                                   .range = values_range(entry->values, row),
                                   .is_class = entry->classified != NULL};
    if (entry->classified)
        snprintf(value->number, sizeof value->number, "%s",
                 metric_class(entry->classified, number));
    else if (number >= 0x1p53 && entry->counts && listing->joined->rows[row].kind == ROW_THREAD &&
             (double)entry->counts[row] == number)
        format_count(entry->counts[row], value->number);
    else
        format_exactly(number, value->number);
    return true;
}
