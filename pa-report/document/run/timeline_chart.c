#include "pa-report/document/run/timeline_chart.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/profile/timeline.h"
#include "pa-report/document/parts/chart_builder.h"

enum { FEWEST_SLICES = 4, MOST_SLICES = 48, LONGEST_NAME = 48 };

static void add_series(const struct composer *composer, struct chart *chart,
                       const struct timeline *timeline, size_t band, struct series series)
{
    double most = 0;
    series.values = arena_allocate(composer->arena, timeline->count, sizeof(double));
    for (size_t i = 0; i < timeline->count; i++) {
        series.values[i] = timeline->slices[i].cpus[band];
        most = fmax(most, series.values[i]);
    }
    if (most > 0)
        chart->series[chart->series_count++] = series;
}

/* In the order in which the bands stack in every other chart. */
static void add_bands(const struct composer *composer, struct chart *chart,
                      const struct timeline *timeline)
{
    const struct hot_spots *spots = composer->hot_regions->items;
    chart->series = arena_allocate(composer->arena, MAX_SPOT_BANDS + 1, sizeof *chart->series);
    for (size_t i = 0; i < composer->model->metric_count; i++)
        for (size_t band = 0; band < spots->band_count; band++)
            if (spots->bands[band] == composer->template->order[i])
                add_series(composer, chart, timeline, band,
                           series_of_metric(composer, spots->bands[band], band));
    add_series(composer, chart, timeline, MAX_SPOT_BANDS, series_of_rest("No band", NULL));
}

void add_sample_timeline(const struct composer *composer, struct sheet *sheet, uint32_t region)
{
    if (!composer->hot_regions->count)
        return;
    const struct timeline timeline = timeline_find(
        composer->analysis, composer->hot_regions->finder, composer->selected, region, MOST_SLICES);
    arena_adopt(composer->arena, timeline.slices);
    if (timeline.count < FEWEST_SLICES)
        return;
    struct chart *chart = arena_allocate(composer->arena, 1, sizeof *chart);
    *chart = (struct chart){
        .name = "sample_timeline",
        .title = "Timeline of the samples",
        .subtitle = arena_format(composer->arena, "Region %s, in steps of %.3g s",
                                 shortened(composer, region_name(composer, region), LONGEST_NAME),
                                 timeline.slice_seconds),
        .value_axis = "CPUs in user code (estimated)",
        .bar_axis = "Time from the program's start (s)",
        .unit = "CPUs",
        .stacked = true,
        .is_minor = true,
        .bars = arena_allocate(composer->arena, timeline.count, sizeof(char *)),
        .bar_count = timeline.count};
    const int decimals = (int)fmax(0, 1 - floor(log10(timeline.slice_seconds)));
    for (size_t i = 0; i < timeline.count; i++)
        chart->bars[i] = arena_format(composer->arena, "%.*f", decimals, timeline.slices[i].start);
    add_bands(composer, chart, &timeline);
    sheet_add_chart(sheet, chart);
}
