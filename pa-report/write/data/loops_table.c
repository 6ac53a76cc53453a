#include <inttypes.h>
#include <math.h>

#include "core/util/decimal.h"
#include "pa-report/write/data/record.h"

/* In JSON each figure is an object. CSV has their bases and errors at the end of the row. */
static void add_figure(struct record *record, const struct loop_figure_kind *kind,
                       struct amount figure)
{
    if (!record->json) {
        record_number(record, kind->name, figure.number);
    } else if (!isnan(figure.number)) {
        record_open(record, kind->name);
        record_number(record, "value", figure.number);
        record_text(record, "unit", kind->unit);
        record_text(record, "basis", basis_names[figure.basis]);
        if (figure.range > 0)
            record_number(record, "error", figure.range);
        record_close(record);
    }
}

static void add_errors(struct record *record, const struct amount *figures)
{
    const struct amount *counted = &figures[LOOP_INSTRUCTIONS];
    record_text(record, "basis",
                basis_names[isnan(counted->number) ? BASIS_ESTIMATED : counted->basis]);
    for (size_t i = 0; i < LOOP_FIGURE_COUNT; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s_error", loop_figure_kinds[i].name);
        if (loop_figure_kinds[i].has_range)
            record_number(record, name, figures[i].range > 0 ? figures[i].range : NAN);
    }
}

static void add_address(struct record *record, const char *name, uint64_t address, bool is_known)
{
    char text[NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "0x%" PRIx64, address);
    record_text(record, name, is_known ? text : "");
}

/* `region` is NULL for the heading. */
static void add_loop(struct record *record, const struct analysis *analysis,
                     const struct region_loops *region, const struct loop_line *line)
{
    const struct model *model = analysis->model;
    const size_t band = region ? loop_main_band(region, line) : SIZE_MAX;
    record_begin(record, analysis);
    record_text(record, "region", region ? region->spots->region : "");
    record_text(record, "function", line->function);
    record_text(record, "file", line->file);
    record_number(record, "line", region && line->loop->line ? (double)line->loop->line : NAN);
    record_number(record, "depth", line->depth);
    record_open(record, "values");
    for (size_t i = 0; i < LOOP_FIGURE_COUNT; i++)
        add_figure(record, &loop_figure_kinds[i], line->figures[i]);
    record_close(record);
    record_text(record, "object", line->object);
    add_address(record, "address", line->address, true);
    add_address(record, "parent", line->parent_address, line->depth > 0);
    record_text(record, "limit", line->limit);
    record_text(record, "strides", line->strides);
    record_text(record, "band",
                band == SIZE_MAX ? "" : model->metrics[model->sampled_bands[band]].name);
    record_open(record, "bands");
    for (size_t b = 0; b < model->sampled_band_count && b < MAX_SPOT_BANDS; b++)
        record_number(record, model->metrics[model->sampled_bands[b]].name, line->bands[b]);
    record_close(record);
    if (!record->json)
        add_errors(record, line->figures);
    record_text(record, "remark", line->remark);
    record_end(record);
}

void loops_table(struct record *record, const struct report *report)
{
    const struct loops *loops = report->loops;
    if (record->is_heading)
        add_loop(record, report->analysis, NULL, &(struct loop_line){0});
    for (size_t r = 0; r < loops->count; r++)
        for (size_t i = 0; i < loops->regions[r].count; i++)
            add_loop(record, report->analysis, &loops->regions[r], &loops->regions[r].lines[i]);
}
