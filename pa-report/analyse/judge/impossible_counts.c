#include "pa-report/analyse/judge/impossible_counts.h"

#include <math.h>

#include "core/util/text.h"
#include "pa-report/read/count_grid.h"

/* A false overflow adds 2^32 at least. A smaller count is left alone, since that of a short region
 * or a sliver of a multiplexed run can be far off for lesser reasons. */
static const double LEAST_SUSPECT = 0x1p32;
/* An event that the model lacks may add up a queue's length in each cycle, or tick by itself. */
static const double LEAST_UNKNOWN_SUSPECT = 0x1p40;
static const double MOST_UNKNOWN_PER_CYCLE = 1024;
/* Twice any clock. */
static const double MOST_CYCLES_PER_NS = 14;

/* What the counts of a pass are judged against. Each may be NULL. */
struct yardsticks {
    const struct joined *joined;
    const struct pass_column *cycles;
    const struct pass_column *cpu_time;
    const struct pass_column *elapsed;
};

static double count_at(const struct pass_column *column, size_t row)
{
    return column && is_present(column->states[row]) && column->counts[row]
               ? (double)column->counts[row] * column->scale
               : NAN;
}

/* The most cycles that fit the row's time; NAN if that is unknown. */
static double cycles_in_time(const struct yardsticks *known, size_t row)
{
    const bool is_one_thread = row_thread_kind(known->joined, row) < THREAD_CORE;
    return MOST_CYCLES_PER_NS * fmax(count_at(known->cpu_time, row),
                                     is_one_thread ? count_at(known->elapsed, row) : NAN);
}

static bool is_impossible(const struct model *model, const struct yardsticks *known,
                          const struct pass_column *column, size_t row)
{
    const double count = count_at(column, row);
    if (column == known->cycles)
        return count >= LEAST_UNKNOWN_SUSPECT && count > cycles_in_time(known, row);
    const double counted = count_at(known->cycles, row);
    const double cycles = isnan(counted) || is_impossible(model, known, known->cycles, row)
                              ? cycles_in_time(known, row)
                              : counted;
    return column->event == NO_INDEX
               ? count >= LEAST_UNKNOWN_SUSPECT && count > MOST_UNKNOWN_PER_CYCLE * cycles
               : count > model->events[column->event].most_per_cycle * cycles;
}

static bool is_core_count(const struct model *model, const struct pass_column *column)
{
    return column_scope(model, column) == SCOPE_THREAD &&
           same_text(column_unit(model, column), "count") &&
           (column->event == NO_INDEX || model->events[column->event].type != EVENT_SYSTEM);
}

static void mark(struct joined *joined, struct pass_column *column, size_t row)
{
    if (!column->doubtful)
        column->doubtful = arena_allocate(&joined->arena, joined->row_count, sizeof(bool));
    column->doubtful[row] = true;
    column->states[row] = weaker(column->states[row], BASIS_ESTIMATED);
}

static void warn(const struct analysis *analysis, const struct pass_column *column, size_t row)
{
    const struct joined *joined = &analysis->joined;
    AUTO_FREE char *who = row_description(joined, analysis->model, row);
    run_note(analysis->run, NOTE_PARTIAL,
             "region '%s', %s: the count of %.3g for %s is impossible in its cycles or time, as "
             "after a false overflow; ignore what follows from it there, which totals leave out",
             joined->regions.items[joined->rows[row].region], who, count_at(column, row),
             column->name);
}

void impossible_counts_mark(struct analysis *analysis)
{
    struct joined *joined = &analysis->joined;
    const struct model *model = analysis->model;
    AUTO_FREE bool *is_warned = allocate(joined->regions.count, sizeof *is_warned);
    for (struct pass *pass = joined->passes; pass < joined->passes + joined->pass_count; pass++) {
        const enum counting_tool tool = pass->recordings[0]->source.tool;
        if (tool == TOOL_PA_COLLECT || tool == TOOL_OTHER)
            continue;
        const struct yardsticks known = {
            joined, pass_find_column(pass, model->cycles_event),
            pass_find_column(pass, model_find_event(model, CPU_TIME_EVENT)),
            pass_find_column(pass, model_find_event(model, ELAPSED_EVENT))};
        for (size_t i = 0; i < pass->column_count; i++) {
            struct pass_column *column = &pass->columns[i];
            const size_t end = is_core_count(model, column) ? joined->row_count : 0;
            for (size_t row = 0; row < end; row++) {
                if ((double)column->counts[row] < LEAST_SUSPECT ||
                    !is_impossible(model, &known, column, row))
                    continue;
                mark(joined, column, row);
                if (joined->rows[row].whole_row != NO_INDEX)
                    mark(joined, column, joined->rows[row].whole_row);
                if (!is_warned[joined->rows[row].region])
                    warn(analysis, column, row);
                is_warned[joined->rows[row].region] = true;
            }
        }
    }
}
