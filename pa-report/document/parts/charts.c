/* Chooses the threads, processes or intervals that a run's charts show. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/util/order.h"
#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/document/parts/chart_builder.h"

enum { MOST_INTERVAL_BARS = 100, MOST_POINTS = 2000, LONGEST_NAME = 48 };

/* The selected rows of a kind that are part of the job's or a process's. */
static size_t find_members(const struct composer *composer, uint32_t whole, enum row_kind kind,
                           uint32_t *rows)
{
    const size_t end = analysis_row_end(composer->analysis, whole);
    size_t count = 0;
    for (uint32_t row = whole; row < end; row++)
        if (composer->joined->rows[row].kind == kind && composer->selected[row] &&
            row_role(composer->joined, row) != ROLE_HELPER)
            rows[count++] = row;
    return count;
}

/* Keeps `most` rows, evenly spaced from the slowest to the fastest. */
static void thin_out(const struct composer *composer, uint32_t *rows, size_t count, size_t most)
{
    sort_slowest_first(composer, rows, count);
    for (size_t i = 0; i < most; i++)
        rows[i] = rows[evenly_spaced(i, most, count)];
    qsort(rows, most, sizeof *rows, compare_indices);
}

/* A sum over threads would dwarf them. */
static bool totals_are_means(const struct chart_builder *builder)
{
    for (size_t i = 0; i < builder->plan->metrics.count; i++) {
        const struct metric *metric =
            &builder->composer->model->metrics[builder->plan->metrics.metrics[i]];
        if (metric->aggregate != AGGREGATE_TEAM_MEAN && !same_text(metric->unit, "%") &&
            !same_text(metric->unit, "ratio"))
            return false;
    }
    return true;
}

static void add_bar(struct chart_builder *builder, uint32_t row, bool by_job)
{
    const struct joined *joined = builder->composer->joined;
    struct arena *arena = builder->composer->arena;
    const struct row *key = &joined->rows[row];
    if (key->kind != ROW_THREAD) {
        chart_add_row(builder, row, arena_format(arena, "%" PRIu32, key->process));
        return;
    }
    const struct thread *thread = &joined->threads[key->item];
    const char *kind = thread_kind_names[thread->kind];
    builder->bar_axis = by_job ? "Process.thread" : as_capitalised(builder->composer, kind);
    chart_add_row(builder, row,
                  by_job ? arena_format(arena, "%" PRIu32 ".%" PRIu32, key->process, thread->number)
                         : arena_format(arena, "%" PRIu32, thread->number));
}

static void choose_members(struct chart_builder *builder, uint32_t region)
{
    const struct composer *composer = builder->composer;
    const struct row *keys = composer->joined->rows;
    const size_t most = composer->budget->room->bars;
    uint32_t total = composer->analysis->job_rows[region];
    AUTO_FREE uint32_t *rows =
        allocate(analysis_region_end(composer->analysis, region) - total, sizeof *rows);
    size_t count =
        builder->plan->bars == BARS_THREADS ? find_members(composer, total, ROW_THREAD, rows) : 0;
    const bool of_threads = count > 0;
    if (!of_threads)
        count = find_members(composer, total, ROW_PROCESS, rows);
    struct text subtitle = {0};
    text_add(&subtitle, "Region %s",
             shortened(composer, region_name(composer, region), LONGEST_NAME));
    const bool one_process = count && keys[rows[0]].process == keys[rows[count - 1]].process;
    if (of_threads && (count > most || one_process)) {
        total = slowest_process_row(composer, region);
        count = find_members(composer, total, ROW_THREAD, rows);
        if (composer->joined->process_count > 1)
            text_add(&subtitle, ", %s%s", describe_row(composer, total),
                     one_process ? "" : " (the slowest)");
    }
    if (count > most) {
        text_add(&subtitle, "; %zu of %zu, from the slowest to the fastest", most, count);
        thin_out(composer, rows, count, most);
        count = most;
    }
    builder->subtitle = arena_adopt(composer->arena, text_take(&subtitle));
    builder->bar_axis = "Process";
    /* One member is its own mean. */
    builder->first_is_mean = count != 1 && totals_are_means(builder);
    if (builder->first_is_mean)
        chart_add_row(builder, total, "mean");
    for (size_t i = 0; i < count; i++)
        add_bar(builder, rows[i], keys[total].kind == ROW_JOB && count != 1);
}

/* The job's rows in the region's intervals; every Nth, where there are more than `most`. */
static void choose_intervals(struct chart_builder *builder, uint32_t region, size_t most,
                             const char *subject)
{
    const struct composer *composer = builder->composer;
    const struct row *keys = composer->joined->rows;
    size_t all;
    size_t count = 0;
    uint32_t *rows = list_interval_rows(composer, &all);
    for (size_t i = 0; i < all; i++)
        if (keys[rows[i]].region == region)
            rows[count++] = rows[i];
    const size_t stride = count / (most + 1) + 1;
    for (size_t i = 0; i < count; i += stride)
        chart_add_row(
            builder, rows[i],
            arena_format(composer->arena, "%.9g", (double)keys[rows[i]].interval_ns / 1e9));
    builder->bar_axis = "End of the interval (s)";
    builder->subtitle =
        stride > 1 ? arena_format(composer->arena, "%s; one interval in %zu", subject, stride)
                   : subject;
}

static void add_chart(const struct composer *composer, const struct chart_plan *plan,
                      struct sheet *sheet, uint32_t region)
{
    struct chart_builder builder = {.composer = composer, .plan = plan};
    if ((plan->bars == BARS_PROCESSES &&
         (composer->joined->process_count == 1 || composer->budget->has_one_process)) ||
        (plan->unless != NO_INDEX && absence_has_values(composer->analysis, plan->unless)))
        return;
    if (plan->bars == BARS_INTERVALS && plan->tree == NO_INDEX && !plan->stacked) {
        choose_intervals(&builder, region, MOST_POINTS, "All threads");
        chart_finish_lines(&builder, sheet);
        return;
    }
    if (plan->bars == BARS_INTERVALS)
        choose_intervals(&builder, region, MOST_INTERVAL_BARS, "Mean over threads");
    else
        choose_members(&builder, region);
    chart_finish_bars(&builder, sheet);
}

void add_charts(const struct composer *composer, const struct sheet_plan *plan, struct sheet *sheet,
                uint32_t region)
{
    for (size_t i = 0; i < plan->chart_count; i++)
        add_chart(composer, &composer->template->charts[plan->charts[i]], sheet, region);
}
