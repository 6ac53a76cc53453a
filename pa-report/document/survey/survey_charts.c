/* Bars for each subject or over its time, lines over time, and one metric against another. */
#include <inttypes.h>

#include "pa-report/document/parts/chart_builder.h"
#include "pa-report/document/survey/survey.h"

/* More bars than these are too thin to see, and become lines. */
enum { MOST_BARS = 400, MOST_CHARTS = 40, MOST_TRACES = 10 };

static void add_subject_bars(struct chart_builder builder, const struct subjects *subjects,
                             struct sheet *sheet)
{
    builder.subtitle = "Over the whole time";
    builder.bar_axis = builder.composer->template->key_titles[KEY_PROCESS];
    for (size_t i = 0; i < subjects->count; i++)
        if (!subjects->items[i].is_sum)
            chart_add_row(&builder, subjects->items[i].row, subjects->items[i].name);
    chart_finish_bars(&builder, sheet);
}

static void add_thread_bars(struct chart_builder builder, const struct subject *subject,
                            struct sheet *sheet)
{
    const struct composer *composer = builder.composer;
    const struct joined *joined = composer->joined;
    const size_t end = analysis_row_end(composer->analysis, subject->row);
    builder.bar_axis = composer->template->key_titles[KEY_THREAD];
    for (uint32_t row = subject->row + 1; row < end; row++)
        if (composer->selected[row])
            chart_add_row(&builder, row,
                          arena_format(composer->arena, "%" PRIu32,
                                       joined->threads[joined->rows[row].item].number));
    chart_finish_bars(&builder, sheet);
}

/* A subject without intervals is one point. */
static void add_intervals(struct chart_builder *builder, const struct subject *subject)
{
    for (size_t i = 0; i < subject->interval_count; i++)
        chart_add_row(builder, subject->intervals[i], NULL);
    if (!subject->interval_count)
        chart_add_row(builder, subject->row, NULL);
}

/* Within one day, the date is said once; seconds are shown only where some are not 00. */
static void name_intervals(struct chart_builder *builder)
{
    enum { YEAR = 5, DATE = 11, MINUTES = 16, SECONDS = 19 };
    const uint64_t minute_ns = UINT64_C(60000000000);
    const struct composer *composer = builder->composer;
    const struct row *keys = composer->joined->rows;
    struct chart_row *bars = builder->rows;
    int end = MINUTES;
    builder->bar_axis = chart_time_axis(composer).title;
    for (size_t i = 0; i < builder->row_count; i++) {
        bars[i].label = survey_interval_name(composer, bars[i].row);
        end = keys[bars[i].row].interval_ns % minute_ns ? SECONDS : end;
    }
    if (!composer->joined->has_clock_intervals)
        return;
    const uint64_t span_ns =
        keys[bars[builder->row_count - 1].row].interval_ns - keys[bars->row].interval_ns;
    const int start = span_ns < minute_ns * 60 * 24 ? DATE : YEAR;
    builder->subtitle =
        arena_format(composer->arena, "%s, from %.*s", builder->subtitle, DATE - 1, bars->label);
    for (size_t i = 0; i < builder->row_count; i++)
        bars[i].label = arena_format(composer->arena, "%.*s", end - start, bars[i].label + start);
}

static void add_over_time(struct chart_builder builder, const struct subject *subject,
                          struct sheet *sheet)
{
    add_intervals(&builder, subject);
    if (subject->interval_count > MOST_BARS) {
        chart_finish_lines(&builder, sheet);
    } else {
        name_intervals(&builder);
        chart_finish_bars(&builder, sheet);
    }
}

/* A trace for each subject, in as many charts as it takes to tell their colours apart. */
static void add_subject_traces(struct chart_builder builder, const struct subjects *subjects,
                               struct sheet *sheet)
{
    const bool is_over_time = builder.plan->against == NO_INDEX;
    builder.subtitle = is_over_time ? "" : "A point for each interval";
    for (size_t i = 0; builder.composer->budget->room->has_traces && i < subjects->count;) {
        for (size_t shown = 0; i < subjects->count && shown < MOST_TRACES; i++) {
            const struct subject *subject = &subjects->items[i];
            if (subject->is_sum || (is_over_time && subject->interval_count < 2))
                continue;
            add_intervals(&builder, subject);
            chart_add_trace(&builder, subject->name, series_colour(shown++));
        }
        chart_finish_traces(&builder, sheet);
    }
}

static void add_for_each_subject(struct chart_builder builder, const struct subjects *subjects,
                                 struct sheet *sheet)
{
    const size_t most_blocks = sheet->block_count + MOST_CHARTS;
    for (size_t i = 0; i < subjects->count; i++) {
        const struct subject *subject = &subjects->items[i];
        if (subject->is_sum)
            continue;
        if (sheet->block_count == most_blocks) {
            sheet_add_text(sheet, BLOCK_TEXT,
                           "There is no room for more charts; --process chooses others.");
            return;
        }
        builder.subtitle = subject->name;
        if (builder.plan->bars == BARS_THREADS)
            add_thread_bars(builder, subject, sheet);
        else if (subject->interval_count > 1)
            add_over_time(builder, subject, sheet);
    }
}

void add_survey_charts(const struct composer *composer, const struct subjects *subjects,
                       const struct sheet_plan *plan, struct sheet *sheet)
{
    for (size_t i = 0; i < plan->chart_count; i++) {
        const struct chart_plan *chart = &composer->template->charts[plan->charts[i]];
        const struct chart_builder builder = {.composer = composer, .plan = chart};
        if (!chart->metrics.count)
            continue;
        if (chart->has_lines || chart->against != NO_INDEX)
            add_subject_traces(builder, subjects, sheet);
        else if (chart->bars == BARS_PROCESSES)
            add_subject_bars(builder, subjects, sheet);
        else
            add_for_each_subject(builder, subjects, sheet);
    }
}
