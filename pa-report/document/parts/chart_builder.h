/* Makes a template's chart of any rows: a run's threads, several runs, or a system's intervals. */
#ifndef REPORT_DOCUMENT_PARTS_CHART_BUILDER_H
#define REPORT_DOCUMENT_PARTS_CHART_BUILDER_H

#include "pa-report/document/parts/composer.h"

/* A bar, or a point of each line. */
struct chart_row {
    const struct composer *run; /* whose metrics are found by name, if its model is another */
    uint32_t row;
    const char *label; /* of a bar */
};

/* Fill in all but `chart`. The composer's model and template name and colour the series. */
struct chart_builder {
    const struct composer *composer;
    const struct chart_plan *plan;
    const char *subtitle;
    const char *bar_axis;
    struct chart_row *rows; /* add to it with APPEND; the next call below empties it */
    size_t row_count;
    bool first_is_mean;
    bool keeps_thin_series; /* each is then one metric */

    struct chart *chart;
    enum basis basis; /* the weakest so far */
};

/* These two have no values yet. `position` gives a colour to a metric that has none. */
struct series series_of_metric(const struct composer *composer, uint32_t metric, size_t position);
struct series series_of_rest(const char *name, const char *meaning);

/* Adds a row of the composer's own run. */
void chart_add_row(struct chart_builder *builder, uint32_t row, const char *label);

/* These three add the chart to the sheet, if it has something to draw. */
void chart_finish_bars(struct chart_builder *builder, struct sheet *sheet);
/* A line over time for each of the plan's metrics. */
void chart_finish_lines(struct chart_builder *builder, struct sheet *sheet);
void chart_finish_traces(struct chart_builder *builder, struct sheet *sheet);
/* Makes a trace of the rows: the plan's first metric over time, or against its other one. */
void chart_add_trace(struct chart_builder *builder, const char *name, uint32_t colour);

/* The axis of the ends of intervals. */
struct axis chart_time_axis(const struct composer *composer);

#endif
