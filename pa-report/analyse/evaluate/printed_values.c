#include "pa-report/analyse/evaluate/printed_values.h"

#include "core/util/text.h"

bool column_is_printed(const struct pass_column *column)
{
    return starts_with(column->name, PRINTED_PREFIX);
}

struct values values_as_printed(const struct joined *joined, const struct model *model,
                                const struct pass *pass, const struct pass_column *column)
{
    struct values values = values_of_counts(joined, pass, column, column_scope(model, column));
    size_t weight = 0;
    while (weight < pass->column_count &&
           !same_text(pass->columns[weight].name, PRINTED_WEIGHT_EVENT))
        weight++;
    if (!column_is_printed(column) || weight == pass->column_count)
        return values;
    AUTO(values_free)
    struct values weights = values_of_counts(joined, pass, &pass->columns[weight], SCOPE_THREAD);
    for (size_t row = 0; row < joined->row_count; row++) {
        const bool has_weight = weights.numbers[row] > 0;
        values.numbers[row] = has_weight ? values.numbers[row] / weights.numbers[row] : 0;
        values.states[row] = has_weight ? values.states[row] : (uint8_t)ABSENT_NOT_COUNTED;
    }
    return values;
}
