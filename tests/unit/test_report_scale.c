/* Axes, against ends and ticks worked out by hand. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/write/scale.h"
#include "tests/unit/core_checks.h"

static void check_labels(const struct scale *scale, const char *expected)
{
    struct text labels = {0};
    for (size_t i = 0; i < scale->tick_count; i++)
        text_add_item(&labels, "|", scale->ticks[i].label);
    assert_string_equal(labels.data, expected);
    free(labels.data);
}

static void negative_parts_stack_downwards(void **state)
{
    (void)state;
    struct series series[] = {{.values = (double[]){3}},
                              {.values = (double[]){-1}},
                              {.values = (double[]){NAN}},
                              {.values = (double[]){1.5}},
                              {.values = (double[]){-0.5}}};
    const struct chart chart = {
        .stacked = true, .bar_count = 1, .series = series, .series_count = COUNT_OF(series)};
    const struct scale scale = scale_of_bars(&chart);
    check_labels(&scale, "-2|-1|0|1|2|3|4|5");
    assert_true(bar_extent(&chart, 0, 3).low == 3 && bar_extent(&chart, 0, 3).high == 4.5);
    assert_true(bar_extent(&chart, 0, 4).low == -1.5 && bar_extent(&chart, 0, 4).high == -1);
}

static void a_log_axis_spans_whole_powers_and_skips_what_has_no_place(void **state)
{
    (void)state;
    struct point points[] = {
        {.x = 0.03, .y = 10}, {.x = 40, .y = 1000}, {.x = 0, .y = 1e9}, {.x = 1e9, .y = NAN}};
    struct trace trace = {.points = points, .point_count = COUNT_OF(points)};
    const struct chart chart = {
        .x.scale = SCALE_LOG10, .y.scale = SCALE_LOG10, .traces = &trace, .trace_count = 1};
    const struct scale x = scale_of_x(&chart);
    const struct scale y = scale_of_y(&chart);
    check_labels(&x, "0.01|0.1|1|10|100");
    check_labels(&y, "10|100|1,000");
    assert_true(fabs(scale_part(&x, 10) - 0.75) < 1e-12);
}

static void a_clock_axis_gives_the_date_once_a_day(void **state)
{
    (void)state;
    enum { NEW_YEAR_2026 = 1767225600 };
    struct point points[] = {{.x = NEW_YEAR_2026 - 5000, .y = 0},
                             {.x = NEW_YEAR_2026 + 10000, .y = 0}};
    struct trace trace = {.points = points, .point_count = COUNT_OF(points)};
    const struct chart chart = {.x.scale = SCALE_CLOCK, .traces = &trace, .trace_count = 1};
    const struct scale x = scale_of_x(&chart);
    const struct scale y = scale_of_y(&chart);
    check_labels(&x, "2025-12-31 22:00|23:00|2026-01-01 00:00|01:00|02:00|03:00");
    check_labels(&y, "0.0|0.2|0.4|0.6|0.8|1.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(negative_parts_stack_downwards),
        cmocka_unit_test(a_log_axis_spans_whole_powers_and_skips_what_has_no_place),
        cmocka_unit_test(a_clock_axis_gives_the_date_once_a_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
