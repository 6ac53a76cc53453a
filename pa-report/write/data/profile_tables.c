#include <inttypes.h>
#include <math.h>

#include "core/util/decimal.h"
#include "pa-report/write/data/record.h"

static void add_spot(struct record *record, const struct analysis *analysis,
                     const struct hot_spots *spots, enum spot_kind kind, const struct spot *spot)
{
    const struct metric *metrics = analysis->model->metrics;
    char address[NUMBER_TEXT_SIZE] = "";
    if (kind >= SPOT_UNIT)
        snprintf(address, sizeof address, "0x%" PRIx64, spot->address);
    record_begin(record, analysis);
    record_text(record, "region", spots->region);
    record_text(record, "by", spot_kind_names[kind]);
    record_text(record, "object", spot->object);
    record_text(record, "function", spot->function);
    record_text(record, "file", spot->file);
    record_number(record, "line", spot->line ? (double)spot->line : NAN);
    record_text(record, "address", address);
    struct spot_figure figures[SPOT_FIGURE_COUNT];
    spot_figures(spot, figures);
    for (size_t i = 0; i < SPOT_FIGURE_COUNT; i++)
        record_number(record, figures[i].name, figures[i].value);
    const size_t main_band = spot_main_band(spots, spot);
    if (!record->json)
        record_text(record, "band",
                    main_band == SIZE_MAX ? "" : metrics[spots->bands[main_band]].name);
    record_open(record, "bands");
    for (size_t b = 0; b < spots->band_count; b++)
        record_number(record, metrics[spots->bands[b]].name, spot->bands[b]);
    record_close(record);
    record_number(record, "cpi_error", spot_cpi_range(spot));
    record_end(record);
}

void hot_spots_table(struct record *record, const struct report *report)
{
    for (size_t r = 0; r < report->hot_regions->count; r++) {
        const struct hot_spots *spots = &report->hot_regions->items[r];
        if (record->is_heading)
            add_spot(record, report->analysis, spots, 0, &(struct spot){0});
        for (enum spot_kind kind = 0; kind < SPOT_KIND_COUNT; kind++)
            for (size_t i = 0; i < spots->lists[kind].count; i++)
                add_spot(record, report->analysis, spots, kind, &spots->lists[kind].items[i]);
    }
}

static void add_wait(struct record *record, const struct analysis *analysis,
                     const struct wait_line *line)
{
    const struct joined *joined = &analysis->joined;
    record_begin(record, analysis);
    (record->json ? record_whole_key : record_key)(record, joined, &joined->rows[line->row]);
    record_text(record, "kind", wait_kind_names[line->kind]);
    record_text(record, "routine", *line->routine ? line->routine : "all");
    record_number(record, "bytes", line->bytes);
    record_text(record, "status", line->measured ? "measured" : "not measured");
    for (size_t f = 0; f < WAIT_FIGURE_COUNT; f++)
        record_number(record, wait_figure_names[f], line->figures[f]);
    record_end(record);
}

void waits_table(struct record *record, const struct report *report)
{
    if (record->is_heading)
        add_wait(record, report->analysis,
                 &(struct wait_line){.row = report->analysis->job_rows[0], .routine = ""});
    for (size_t i = 0; i < report->waits->count; i++)
        add_wait(record, report->analysis, &report->waits->lines[i]);
}
