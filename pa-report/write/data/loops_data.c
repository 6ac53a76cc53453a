#include "pa-report/write/data/loops_data.h"

#include <inttypes.h>
#include <math.h>

enum { ADDRESS_TEXT_SIZE = 20, TEXT_FIELD_COUNT = 6 };

struct text_field {
    const char *name;
    const char *text;
};

struct text_fields {
    struct text_field items[TEXT_FIELD_COUNT];
    char address[ADDRESS_TEXT_SIZE];
    char parent[ADDRESS_TEXT_SIZE];
};

static void find_texts(const struct loop_line *line, const char *band, struct text_fields *fields)
{
    *fields = (struct text_fields){.items = {{"object", line->object},
                                             {"address", fields->address},
                                             {"parent", fields->parent},
                                             {"limit", line->limit},
                                             {"strides", line->strides},
                                             {"band", band}}};
    snprintf(fields->address, ADDRESS_TEXT_SIZE, "0x%" PRIx64, line->address);
    if (line->depth)
        snprintf(fields->parent, ADDRESS_TEXT_SIZE, "0x%" PRIx64, line->parent_address);
}

static const char *band_name(const struct model *model, size_t band)
{
    return band == SIZE_MAX ? "" : model->metrics[model->sampled_bands[band]].name;
}

static size_t count_bands(const struct model *model)
{
    return model->sampled_band_count < MAX_SPOT_BANDS ? model->sampled_band_count : MAX_SPOT_BANDS;
}

static void write_heading(const struct model *model, struct csv *csv)
{
    struct text_fields texts;
    find_texts(&(struct loop_line){0}, "", &texts);
    csv_add_literal(csv, "run,region,function,file,line,depth");
    for (size_t i = 0; i < LOOP_FIGURE_COUNT; i++)
        csv_add_text(csv, loop_figure_kinds[i].name);
    for (size_t i = 0; i < TEXT_FIELD_COUNT; i++)
        csv_add_text(csv, texts.items[i].name);
    for (size_t b = 0; b < count_bands(model); b++)
        csv_add_text(csv, band_name(model, b));
    csv_add_literal(csv, ",basis");
    for (size_t i = 0; i < LOOP_FIGURE_COUNT; i++)
        if (loop_figure_kinds[i].has_range)
            text_add(&csv->pending, ",%s_error", loop_figure_kinds[i].name);
    csv_end_row(csv);
}

static void write_line(const struct analysis *analysis, const struct region_loops *region,
                       const struct loop_line *line, struct csv *csv)
{
    struct text_fields texts;
    find_texts(line, band_name(analysis->model, loop_main_band(region, line)), &texts);
    csv_put_text(csv, analysis->run->label);
    csv_add_text(csv, region->spots->region);
    csv_add_text(csv, line->function);
    csv_add_text(csv, line->file);
    csv_add_number(csv, line->loop->line ? (double)line->loop->line : NAN);
    csv_add_number(csv, line->depth);
    for (size_t i = 0; i < LOOP_FIGURE_COUNT; i++)
        csv_add_number(csv, line->figures[i].number);
    for (size_t i = 0; i < TEXT_FIELD_COUNT; i++)
        csv_add_text(csv, texts.items[i].text);
    for (size_t b = 0; b < count_bands(analysis->model); b++)
        csv_add_number(csv, line->bands[b]);
    const struct amount *counted = &line->figures[LOOP_INSTRUCTIONS];
    csv_add_text(csv, basis_names[isnan(counted->number) ? BASIS_ESTIMATED : counted->basis]);
    for (size_t i = 0; i < LOOP_FIGURE_COUNT; i++)
        if (loop_figure_kinds[i].has_range)
            csv_add_number(csv, line->figures[i].range > 0 ? line->figures[i].range : NAN);
    csv_end_row(csv);
}

void csv_write_loops(const struct analysis *analysis, const struct loops *loops, bool with_heading,
                     struct csv *csv)
{
    if (with_heading)
        write_heading(analysis->model, csv);
    for (size_t r = 0; r < loops->count; r++)
        for (size_t i = 0; i < loops->regions[r].count; i++)
            write_line(analysis, &loops->regions[r], &loops->regions[r].lines[i], csv);
}

static void add_figure(struct json *json, const struct loop_figure_kind *kind, struct amount figure)
{
    if (isnan(figure.number))
        return;
    json_open(json, kind->name, "{");
    json_add_number(json, "value", figure.number);
    json_add_text(json, "unit", kind->unit);
    json_add_text(json, "basis", basis_names[figure.basis]);
    if (figure.range > 0)
        json_add_number(json, "error", figure.range);
    json_close(json, "}");
}

static void add_line(struct json *json, const struct model *model,
                     const struct region_loops *region, const struct loop_line *line)
{
    struct text_fields texts;
    find_texts(line, band_name(model, loop_main_band(region, line)), &texts);
    json_open(json, NULL, "{");
    json_add_text(json, "region", region->spots->region);
    json_add_text(json, "function", line->function);
    json_add_text(json, "file", line->file);
    json_add_number(json, "line", line->loop->line ? (double)line->loop->line : NAN);
    json_add_number(json, "depth", line->depth);
    for (size_t i = 0; i < TEXT_FIELD_COUNT; i++)
        json_add_text(json, texts.items[i].name, texts.items[i].text);
    json_open(json, "values", "{");
    for (size_t i = 0; i < LOOP_FIGURE_COUNT; i++)
        add_figure(json, &loop_figure_kinds[i], line->figures[i]);
    json_close(json, "}");
    json_open(json, "bands", "{");
    for (size_t b = 0; b < count_bands(model); b++)
        json_add_number(json, band_name(model, b), line->bands[b]);
    json_close(json, "}}\n");
}

void json_add_loops(struct json *json, const struct model *model, const struct loops *loops)
{
    json_open(json, "loops", "[\n");
    for (size_t r = 0; r < loops->count; r++)
        for (size_t i = 0; i < loops->regions[r].count; i++)
            add_line(json, model, &loops->regions[r], &loops->regions[r].lines[i]);
    json_close(json, "]\n");
}
