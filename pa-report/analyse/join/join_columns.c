#include "pa-report/analyse/join/join_columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

/* A source that was copied into one of the pass's columns. */
struct contribution {
    size_t column;
    const char *pmu;
};

struct copier {
    struct joined *joined;
    const struct model *model;
    struct pass *pass;
    const struct recording *recording;
    const uint32_t *targets;
    struct contribution *contributions;
    size_t contribution_count;
};

static size_t column_for(const struct copier *copier, const struct count_column *source,
                         uint32_t event)
{
    struct joined *joined = copier->joined;
    struct pass *pass = copier->pass;
    const char *name = event != NO_INDEX ? copier->model->events[event].name
                       : source->pmu
                           ? arena_format(&joined->arena, "%s/%s/", source->pmu, source->event)
                           : source->event;
    const size_t index = names_add(&pass->column_names, name);
    if (index < pass->column_count)
        return index;
    struct pass_column *column = APPEND(pass->columns, pass->column_count);
    *column = (struct pass_column){.name = name,
                                   .event = event,
                                   .shares_coverage = source->shares_coverage,
                                   .counts = allocate(joined->row_count, sizeof *column->counts),
                                   .states = allocate(joined->row_count, sizeof *column->states),
                                   .scale = source->scale,
                                   .unit = source->unit,
                                   .is_socket_wide = source->is_socket_wide};
    memset(column->states, ABSENT_NOT_COUNTED, joined->row_count);
    return index;
}

/* Another PMU's count adds. A file may also hold one count twice, as the cycle counter and by its
 * code: then the first is kept. */
static bool contribute(struct copier *copier, size_t column, const char *pmu)
{
    bool adds = pmu != NULL;
    for (size_t i = 0; adds && i < copier->contribution_count; i++) {
        const struct contribution *earlier = &copier->contributions[i];
        adds = earlier->column != column || (earlier->pmu && !same_text(earlier->pmu, pmu));
    }
    *APPEND(copier->contributions, copier->contribution_count) = (struct contribution){column, pmu};
    return adds;
}

static void lower_coverage(struct joined *joined, struct pass_column *column, uint32_t target,
                           float coverage)
{
    if (!column->coverage) {
        column->coverage = arena_allocate(&joined->arena, joined->row_count, sizeof(float));
        for (size_t row = 0; row < joined->row_count; row++)
            column->coverage[row] = 1;
    }
    column->coverage[target] = fminf(column->coverage[target], coverage);
}

static float coverage_of(const struct copier *copier, const struct count_column *source, size_t row)
{
    if (source->coverage)
        return source->coverage[row];
    return source->shares_coverage ? copier->recording->rows[row].coverage : 1;
}

static bool has_count(const struct copier *copier, const struct count_column *source, size_t row)
{
    return source->counted[row] && copier->targets[row] != NO_INDEX &&
           (source->coverage || coverage_of(copier, source, row) > 0);
}

static uint8_t best_state(const struct copier *copier, const struct count_column *source,
                          const struct pass_column *column)
{
    return weaker((uint8_t)source->basis,
                  column->event == NO_INDEX ? BASIS_EXACT
                                            : (uint8_t)copier->model->events[column->event].basis);
}

static void put_count(const struct copier *copier, const struct count_column *source, size_t row,
                      struct pass_column *column)
{
    const uint32_t target = copier->targets[row];
    const float coverage = coverage_of(copier, source, row);
    uint8_t state =
        weaker(best_state(copier, source, column), coverage < 1 ? BASIS_SCALED : BASIS_EXACT);
    if (is_present(column->states[target]))
        state = weaker(state, column->states[target]);
    column->states[target] = state;
    column->counts[target] +=
        source->scale == column->scale
            ? source->counts[row]
            : (uint64_t)fmin(round((double)source->counts[row] * source->scale / column->scale),
                             0x1p63);
    if (source->coverage && coverage < 1)
        lower_coverage(copier->joined, column, target, coverage);
}

static void copy_errors(const struct copier *copier, const struct count_column *source,
                        struct pass_column *column)
{
    struct joined *joined = copier->joined;
    if (!column->errors)
        column->errors = arena_allocate(&joined->arena, joined->row_count, sizeof *column->errors);
    for (size_t row = 0; row < copier->recording->row_count; row++)
        if (has_count(copier, source, row))
            column->errors[copier->targets[row]] = source->errors[row];
}

/* What put_count() comes to for a whole count that is the first on its row. */
static void put_plain_counts(const struct copier *copier, const struct count_column *source,
                             const struct pass_column *column)
{
    const uint8_t state = best_state(copier, source, column);
    const size_t row_count = copier->recording->row_count;
    for (size_t row = 0; row < row_count; row++) {
        const uint32_t target = copier->targets[row];
        if (source->counted[row] && target != NO_INDEX && !is_present(column->states[target])) {
            column->counts[target] = source->counts[row];
            column->states[target] = state;
        }
    }
}

static void copy_as(struct copier *copier, const struct count_column *source, uint32_t event)
{
    const size_t row_count = copier->recording->row_count;
    size_t row = 0;
    while (row < row_count && !has_count(copier, source, row))
        row++;
    /* An event whose group never had a turn was still asked for. */
    const bool awaited_turn = copier->recording->is_of_one_run && source->shares_coverage &&
                              event != NO_INDEX &&
                              copier->model->events[event].type != EVENT_SYSTEM;
    if (row == row_count && !awaited_turn)
        return;
    const size_t index = column_for(copier, source, event);
    struct pass_column *column = &copier->pass->columns[index];
    const bool adds = contribute(copier, index, source->pmu);
    if (!adds && !source->coverage && !source->shares_coverage && source->scale == column->scale)
        put_plain_counts(copier, source, column);
    else
        for (; row < row_count; row++)
            if (has_count(copier, source, row) &&
                (adds || !is_present(column->states[copier->targets[row]])))
                put_count(copier, source, row, column);
    if (source->errors)
        copy_errors(copier, source, column);
}

void columns_copy(struct joined *joined, const struct model *model, struct pass *pass,
                  const struct recording *recording, const uint32_t *targets, bool with_times)
{
    struct copier copier = {joined, model, pass, recording, targets, NULL, 0};
    for (size_t i = 0; i < recording->column_count; i++) {
        const struct count_column *source = &recording->columns[i];
        if (source->is_timing && !with_times)
            continue;
        uint32_t events[MOST_MATCHES] = {NO_INDEX};
        const size_t count = model_match_events(model, source->event, source->pmu, events);
        for (size_t e = 0; e == 0 || e < count; e++)
            copy_as(&copier, source, events[e]);
    }
    free(copier.contributions);
}
