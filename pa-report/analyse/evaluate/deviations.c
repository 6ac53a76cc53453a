#include "pa-report/analyse/evaluate/deviations.h"

#include <math.h>
#include <stdlib.h>

float *deviations_amounts(struct deviations **deviations, uint32_t source, size_t row_count)
{
    if (!*deviations) {
        *deviations = allocate(1, sizeof **deviations);
        **deviations = (struct deviations){.row_count = row_count, .references = 1};
    }
    struct deviations *all = *deviations;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].source == source)
            return all->items[i].amounts;
    struct deviation *item = APPEND(all->items, all->count);
    *item = (struct deviation){source, allocate(row_count, sizeof *item->amounts)};
    return item->amounts;
}

struct deviations *deviations_keep(struct deviations *deviations)
{
    if (deviations)
        deviations->references++;
    return deviations;
}

void deviations_drop(struct deviations *deviations)
{
    if (!deviations || --deviations->references > 0)
        return;
    for (size_t i = 0; i < deviations->count; i++)
        free(deviations->items[i].amounts);
    free(deviations->items);
    free(deviations);
}

void deviations_add(struct deviations **sum, const struct deviations *part, const float *slopes,
                    float factor)
{
    for (size_t i = 0; part && i < part->count; i++) {
        const struct deviation *item = &part->items[i];
        float *amounts = deviations_amounts(sum, item->source, part->row_count);
        for (size_t row = 0; row < part->row_count; row++) {
            const float amount = item->amounts[row] * (slopes ? slopes[row] : factor);
            if (isfinite(amount))
                amounts[row] += item->source == SOURCE_UNRELATED ? fabsf(amount) : amount;
        }
        (*sum)->is_of_estimates |= part->is_of_estimates;
    }
}

double deviations_range(const struct deviations *deviations, size_t row)
{
    double squares = 0;
    for (size_t i = 0; deviations && i < deviations->count; i++) {
        const double amount = deviations->items[i].amounts[row];
        squares += amount * amount;
    }
    return sqrt(squares);
}

bool operation_is_comparison(enum formula_kind kind)
{
    return kind >= FORMULA_LESS && kind <= FORMULA_NOT_EQUAL;
}

struct slopes operation_slopes(enum formula_kind kind, double left, double right)
{
    if (kind == FORMULA_SUBTRACT || operation_is_comparison(kind))
        return (struct slopes){1, -1};
    switch (kind) {
    case FORMULA_ADD:
        return (struct slopes){1, 1};
    case FORMULA_MULTIPLY:
        return (struct slopes){right, left};
    case FORMULA_DIVIDE:
        return right == 0 ? (struct slopes){0, 0}
                          : (struct slopes){1 / right, -left / right / right};
    case FORMULA_MIN:
        return (struct slopes){left <= right, left > right};
    case FORMULA_MAX:
        return (struct slopes){left >= right, left < right};
    case FORMULA_POWER:
        return left > 0
                   ? (struct slopes){right * pow(left, right - 1), pow(left, right) * log(left)}
                   : (struct slopes){0, 0};
    default:
        return (struct slopes){0, 0};
    }
}

bool logic_is_in_doubt(enum formula_kind kind, double left, double left_range, double right,
                       double right_range)
{
    const bool doubts_left = left_range > 0 && fabs(left) <= left_range;
    const bool doubts_right = right_range > 0 && fabs(right) <= right_range;
    const bool deciding = kind == FORMULA_OR;
    return (doubts_left || doubts_right) && (doubts_left || (left != 0) != deciding) &&
           (doubts_right || (right != 0) != deciding);
}
