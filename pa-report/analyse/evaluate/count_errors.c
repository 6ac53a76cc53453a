#include "pa-report/analyse/evaluate/count_errors.h"

#include <math.h>

/* Some threads' estimates, summed. Their errors are not taken to cancel. */
struct total {
    double count, common, own;
    double time, unknown_time; /* of all the threads, and of those that have no estimate */
    uint8_t state;
    bool has_count;
};

static struct total of_thread(const struct pass_column *column, const struct pass_column *times,
                              size_t row)
{
    const double time = times ? (double)times->counts[row] : 1;
    if (!is_present(column->states[row]))
        return (struct total){.time = time, .unknown_time = time};
    const double count = (double)column->counts[row] * column->scale;
    const double whole = column->errors[row].whole;
    const double common = fmin(whole, column->errors[row].common);
    return (struct total){.count = count,
                          .common = count * common,
                          .own = count * sqrt(whole * whole - common * common),
                          .time = time,
                          .state = column->states[row],
                          .has_count = true};
}

static void add_total(struct total *whole, const struct total *part)
{
    whole->count += part->count;
    whole->common += part->common;
    whole->own += part->own;
    whole->time += part->time;
    whole->unknown_time += part->unknown_time;
    whole->state = weaker(whole->state, part->state);
    whole->has_count |= part->has_count;
}

/* Threads with no estimate are taken to have run as the others did, as long as they are a small
 * part. All that this adds to a total is in doubt. */
struct vector *vector_of_estimates(const struct joined *joined, const struct model *model,
                                   const struct pass *pass, const struct pass_column *column)
{
    const struct pass_column *times =
        pass_find_column(pass, model_find_event(model, RUN_SAMPLED_EVENT));
    AUTO_FREE struct total *totals = allocate(joined->row_count, sizeof *totals);
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (key->kind == ROW_PROCESS && !pass->has_row[row])
            totals[key->job_row].state = ABSENT_NOT_IN_PASS;
        if (key->kind != ROW_THREAD || !pass->has_row[row])
            continue;
        totals[row] = of_thread(column, times, row);
        uint32_t parents[PARENT_COUNT];
        row_parents(key, parents);
        for (size_t i = 0; i < PARENT_COUNT; i++)
            add_total(&totals[parents[i]], &totals[row]);
    }
    const struct values values = values_new(joined->row_count, 0, ABSENT_NOT_COUNTED);
    struct deviations *deviations = NULL;
    float *common = deviations_amounts(&deviations, SOURCE_COMMON, joined->row_count);
    float *own = deviations_amounts(&deviations, column->event, joined->row_count);
    deviations->is_of_estimates = true;
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct total *total = &totals[row];
        const double unknown = total->time > 0 ? total->unknown_time / total->time : 0;
        if (!total->has_count || !is_present(total->state) || unknown > MOST_SHORT_SHARE)
            continue;
        values.numbers[row] = total->count / (1 - unknown);
        values.states[row] = total->state;
        common[row] = (float)total->common;
        own[row] = (float)(total->own + values.numbers[row] - total->count);
    }
    return vector_with(vector_of(values, joined->row_count), deviations);
}

/* The rotation's error is that of the least counted group. Groups that together saw more of the
 * time have less. */
struct deviations *errors_of_turns(const struct joined *joined, const struct group_column *sources,
                                   size_t count, const struct values *values)
{
    struct deviations *deviations = NULL;
    for (size_t row = 0; row < joined->row_count; row++) {
        double seen = 0;
        for (size_t i = 0; i < count; i++)
            seen += sources[i].group->coverage[row];
        const double one = seen / (double)count;
        if (values->states[row] < BASIS_SCALED || !is_present(values->states[row]) || seen >= 1 ||
            joined->rotation.errors[row] == 0)
            continue;
        deviations_amounts(&deviations, sources->column->event, joined->row_count)[row] =
            (float)(values->numbers[row] * joined->rotation.errors[row] *
                    sqrt((1 - seen) / (1 - one) / (double)count));
    }
    return deviations;
}
