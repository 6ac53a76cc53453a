#include <inttypes.h>
#include <math.h>

#include "pa-report/write/data/csv_fields.h"
#include "pa-report/write/data/data_formats.h"

static void write_spot(const struct analysis *analysis, const struct hot_spots *spots,
                       enum spot_kind kind, const struct spot *spot, struct csv *csv)
{
    csv_put_text(csv, analysis->run->label);
    csv_add_text(csv, spots->region);
    csv_add_text(csv, spot_kind_names[kind]);
    csv_add_text(csv, spot->object);
    csv_add_text(csv, spot->function);
    csv_add_text(csv, spot->file);
    csv_add_number(csv, spot->line ? (double)spot->line : NAN);
    csv_add_literal(csv, ",");
    if (kind >= SPOT_UNIT)
        text_add(&csv->pending, "0x%" PRIx64, spot->address);
    struct spot_figure figures[SPOT_FIGURE_COUNT];
    spot_figures(spot, figures);
    for (size_t i = 0; i < SPOT_FIGURE_COUNT; i++)
        csv_add_number(csv, figures[i].value);
    const size_t main_band = spot_main_band(spots, spot);
    csv_add_text(
        csv, main_band == SIZE_MAX ? "" : analysis->model->metrics[spots->bands[main_band]].name);
    for (size_t b = 0; b < spots->band_count; b++)
        csv_add_number(csv, spot->bands[b]);
    csv_add_number(csv, spot_cpi_range(spot));
    csv_end_row(csv);
}

static void write_heading(const struct analysis *analysis, const struct hot_spots *spots,
                          struct csv *csv)
{
    struct spot_figure figures[SPOT_FIGURE_COUNT];
    spot_figures(&(struct spot){0}, figures);
    csv_add_literal(csv, "run,region,by,object,function,file,line,address");
    for (size_t i = 0; i < SPOT_FIGURE_COUNT; i++)
        csv_add_text(csv, figures[i].name);
    csv_add_text(csv, "band");
    for (size_t b = 0; b < spots->band_count; b++)
        csv_add_text(csv, analysis->model->metrics[spots->bands[b]].name);
    csv_add_text(csv, "cpi_error");
    csv_end_row(csv);
}

void csv_write_hot_spots(const struct analysis *analysis, const struct hot_regions *regions,
                         bool with_heading, struct csv *csv)
{
    const struct hot_spots *spots = regions->items;
    if (with_heading)
        write_heading(analysis, spots, csv);
    for (; spots < regions->items + regions->count; spots++)
        for (enum spot_kind kind = 0; kind < SPOT_KIND_COUNT; kind++)
            for (size_t i = 0; i < spots->lists[kind].count; i++)
                write_spot(analysis, spots, kind, &spots->lists[kind].items[i], csv);
}
