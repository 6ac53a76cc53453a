#include <inttypes.h>
#include <math.h>

#include "pa-report/write/data/csv_fields.h"
#include "pa-report/write/data/data_formats.h"

static void write_spot(const struct analysis *analysis, const struct hot_spots *spots,
                       enum spot_kind kind, const struct spot *spot, FILE *file)
{
    csv_put_text(file, analysis->run->label);
    csv_add_text(file, spots->region);
    csv_add_text(file, spot_kind_names[kind]);
    csv_add_text(file, spot->object);
    csv_add_text(file, spot->function);
    csv_add_text(file, spot->file);
    csv_add_number(file, spot->line ? (double)spot->line : NAN);
    fputc(',', file);
    if (kind >= SPOT_UNIT)
        fprintf(file, "0x%" PRIx64, spot->address);
    struct spot_figure figures[SPOT_FIGURE_COUNT];
    spot_figures(spot, figures);
    for (size_t i = 0; i < SPOT_FIGURE_COUNT; i++)
        csv_add_number(file, figures[i].value);
    const size_t main_band = spot_main_band(spots, spot);
    csv_add_text(
        file, main_band == SIZE_MAX ? "" : analysis->model->metrics[spots->bands[main_band]].name);
    for (size_t b = 0; b < spots->band_count; b++)
        csv_add_number(file, spot->bands[b]);
    csv_add_number(file, spot_cpi_range(spot));
    fputc('\n', file);
}

static void write_heading(const struct analysis *analysis, const struct hot_spots *spots,
                          FILE *file)
{
    struct spot_figure figures[SPOT_FIGURE_COUNT];
    spot_figures(&(struct spot){0}, figures);
    fputs("run,region,by,object,function,file,line,address", file);
    for (size_t i = 0; i < SPOT_FIGURE_COUNT; i++)
        csv_add_text(file, figures[i].name);
    csv_add_text(file, "band");
    for (size_t b = 0; b < spots->band_count; b++)
        csv_add_text(file, analysis->model->metrics[spots->bands[b]].name);
    csv_add_text(file, "cpi_error");
    fputc('\n', file);
}

void csv_write_hot_spots(const struct analysis *analysis, const struct hot_regions *regions,
                         bool with_heading, FILE *file)
{
    const struct hot_spots *spots = regions->items;
    if (with_heading)
        write_heading(analysis, spots, file);
    for (; spots < regions->items + regions->count; spots++)
        for (enum spot_kind kind = 0; kind < SPOT_KIND_COUNT; kind++)
            for (size_t i = 0; i < spots->lists[kind].count; i++)
                write_spot(analysis, spots, kind, &spots->lists[kind].items[i], file);
}
