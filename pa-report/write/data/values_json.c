#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "pa-report/analyse/judge/absence.h"
#include "pa-report/analyse/judge/pass_checks.h"
#include "pa-report/write/data/data_formats.h"
#include "pa-report/write/data/findings_data.h"
#include "pa-report/write/data/loops_data.h"
#include "pa-report/write/data/value_printer.h"
#include "pa-report/write/data/values_json_comparison.h"

static void add_index(struct json *json, const char *key, uint32_t index)
{
    if (index == NO_INDEX)
        json_add_text(json, key, "all");
    else
        json_add_number(json, key, index);
}

static void add_notes(struct json *json, const char *key, const struct run *run, bool remarks)
{
    json_open(json, key, "[");
    for (size_t i = 0; i < run->note_count; i++)
        if ((run->notes[i].kind == NOTE_REMARK || run->notes[i].kind == NOTE_ADVICE) == remarks)
            json_add_text(json, NULL, run->notes[i].text);
    json_close(json, "]\n");
}

static void add_passes(struct json *json, const struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    json_open(json, "passes", "[");
    for (size_t p = 0; p < joined->pass_count; p++) {
        json_open(json, NULL, "{");
        json_add_text(json, "name", joined->passes[p].name);
        json_add_text(json, "status", pass_status_names[joined->passes[p].recordings[0]->status]);
        json_add_text(json, "started", joined->passes[p].recordings[0]->started);
        json_open(json, "regions", "{");
        for (uint32_t region = 0; region < joined->regions.count; region++) {
            const struct pass_figures *figures = &pass_checks_figures(analysis, region)[p];
            json_open(json, joined->regions.items[region], "{");
            json_add_number(json, "time", figures->time);
            json_add_number(json, "clock", figures->clock);
            json_add_number(json, "instructions", figures->work);
            json_close(json, "}");
        }
        json_close(json, "}}\n");
    }
    json_close(json, "]");
    json_open(json, "missing_passes", "[");
    for (size_t i = 0; i < joined->missing_pass_count; i++)
        json_add_text(json, NULL, joined->missing_passes[i].name);
    json_close(json, "]\n");
}

static void add_model(struct json *json, const struct analysis *analysis)
{
    const struct model *model = analysis->model;
    json_add_text(json, "model", model->name);
    json_open(json, "parameters", "{");
    for (size_t i = 0; i < model->parameter_count; i++)
        json_add_number(json, model->parameters[i].name,
                        model->parameters[i].has_value ? model->parameters[i].value : NAN);
    json_close(json, "}\n");
    json_open(json, "not_available", "{");
    for (uint32_t i = 0; i < model->metric_count; i++) {
        if (model->metrics[i].internal || model->metrics[i].share_of != NO_INDEX ||
            absence_has_values(analysis, i))
            continue;
        char *reason = absence_reason(analysis, i);
        json_add_text(json, model->metrics[i].name, reason);
        free(reason);
    }
    json_close(json, "}\n");
}

static void add_key(struct json *json, const struct joined *joined, const struct row *key)
{
    json_add_text(json, "region", joined->regions.items[key->region]);
    if (key->kind == ROW_GROUP) {
        json_add_text(json, "node", joined->groups[key->item].node);
        add_index(json, "group", joined->groups[key->item].number);
    } else {
        if (process_name(joined, key->process))
            json_add_text(json, "process", process_name(joined, key->process));
        else
            add_index(json, "process", key->process);
        add_index(json, "thread",
                  key->kind == ROW_THREAD ? joined->threads[key->item].number : NO_INDEX);
    }
    char time[CLOCK_TIME_SIZE];
    if (row_clock_time(joined, key, time))
        json_add_text(json, "interval", time);
    else if (key->interval_ns)
        json_add_number(json, "interval", (double)key->interval_ns / 1e9);
    else
        json_add_text(json, "interval", "all");
    if (key->kind == ROW_THREAD) {
        json_add_text(json, "name", joined->threads[key->item].name);
        json_add_text(json, "role", thread_role_names[joined->threads[key->item].role]);
    }
}

static void frame_value(const struct listed_value *value, struct text *before, struct text *after)
{
    json_append_string(before, value->metric, JSON_SPACED);
    text_add_string(before, ": {\"value\": ");
    if (value->is_class)
        json_append_string(before, value->number, JSON_SPACED);
    text_add_string(after, ", \"unit\": ");
    json_append_string(after, value->unit, JSON_SPACED);
    text_add_string(after, ", \"basis\": ");
    json_append_string(after, value->basis, JSON_SPACED);
    if (value->range > 0) {
        char range[NUMBER_TEXT_SIZE] = "null";
        if (isfinite(value->range))
            format_exactly(value->range, range);
        text_add_string(after, ", \"error\": ");
        text_add_string(after, range);
    }
    if (*value->flag)
        text_add(after, ", \"flag\": \"%s\"", value->flag);
    text_add_string(after, "}");
}

static void add_rows(struct json *json, const struct report_set *set, size_t run,
                     struct value_printer *printer, bool groups)
{
    const struct joined *joined = &set->items[run].analysis->joined;
    struct text values = {0};
    json_open(json, groups ? "groups" : "rows", "[\n");
    for (size_t row = 0; row < joined->row_count && !json_has_failed(json); row++) {
        if (!set->items[run].selected[row] || (joined->rows[row].kind == ROW_GROUP) != groups)
            continue;
        json_open(json, NULL, "{");
        add_key(json, joined, &joined->rows[row]);
        json_open(json, "values", "{");
        values.length = 0;
        value_printer_add_row(printer, row, ", ", &values);
        json_add_literal(json, NULL, values.length ? values.data + strlen(", ") : "");
        json_close(json, "}}\n");
    }
    free(values.data);
    json_close(json, "]");
}

static void add_spot(struct json *json, const struct model *model, const struct hot_spots *spots,
                     enum spot_kind kind, const struct spot *spot)
{
    char address[NUMBER_TEXT_SIZE] = "";
    if (kind >= SPOT_UNIT)
        snprintf(address, sizeof address, "0x%" PRIx64, spot->address);
    json_open(json, NULL, "{");
    json_add_text(json, "region", spots->region);
    json_add_text(json, "by", spot_kind_names[kind]);
    json_add_text(json, "object", spot->object);
    json_add_text(json, "function", spot->function);
    json_add_text(json, "file", spot->file);
    json_add_number(json, "line", spot->line ? (double)spot->line : NAN);
    json_add_text(json, "address", address);
    struct spot_figure figures[SPOT_FIGURE_COUNT];
    spot_figures(spot, figures);
    for (size_t i = 0; i < SPOT_FIGURE_COUNT; i++)
        json_add_number(json, figures[i].name, figures[i].value);
    json_add_number(json, "cpi_error", spot_cpi_range(spot));
    json_open(json, "bands", "{");
    for (size_t b = 0; b < spots->band_count; b++)
        json_add_number(json, model->metrics[spots->bands[b]].name, spot->bands[b]);
    json_close(json, "}}\n");
}

static void add_waits(struct json *json, const struct joined *joined, const struct waits *waits)
{
    json_open(json, "waits", "[\n");
    for (size_t i = 0; i < waits->count; i++) {
        const struct wait_line *line = &waits->lines[i];
        json_open(json, NULL, "{");
        add_key(json, joined, &joined->rows[line->row]);
        json_add_text(json, "kind", wait_kind_names[line->kind]);
        json_add_text(json, "routine", *line->routine ? line->routine : "all");
        json_add_number(json, "bytes", line->bytes);
        json_add_text(json, "status", line->measured ? "measured" : "not measured");
        for (size_t f = 0; f < WAIT_FIGURE_COUNT; f++)
            json_add_number(json, wait_figure_names[f], line->figures[f]);
        json_close(json, "}\n");
    }
    json_close(json, "]");
}

static void add_hot_spots(struct json *json, const struct model *model,
                          const struct hot_regions *regions)
{
    json_open(json, "hot_spots", "[\n");
    for (size_t r = 0; r < regions->count; r++)
        for (enum spot_kind kind = 0; kind < SPOT_KIND_COUNT; kind++)
            for (size_t i = 0; i < regions->items[r].lists[kind].count; i++)
                add_spot(json, model, &regions->items[r], kind,
                         &regions->items[r].lists[kind].items[i]);
    json_close(json, "]");
}

static void add_run(struct json *json, const struct report_set *set, size_t run)
{
    const struct report *report = &set->items[run];
    const struct analysis *analysis = report->analysis;
    const struct run_info *facts = &analysis->joined.passes[0].recordings[0]->facts;
    struct value_printer *printer = value_printer_new(set, run, frame_value);
    json_open(json, NULL, "{\n");
    json_add_text(json, "run", analysis->run->label);
    json_open(json, "facts", "{");
    for (uint32_t i = 0; i < facts->keys.count; i++)
        json_add_text(json, facts->keys.items[i], facts->values[i]);
    json_close(json, "}\n");
    add_model(json, analysis);
    add_notes(json, "warnings", analysis->run, false);
    add_notes(json, "remarks", analysis->run, true);
    add_passes(json, analysis);
    json_add_findings(json, analysis, report->selected, report->hot_regions);
    add_rows(json, set, run, printer, false);
    add_rows(json, set, run, printer, true);
    add_waits(json, &analysis->joined, report->waits);
    add_hot_spots(json, analysis->model, report->hot_regions);
    json_add_loops(json, analysis->model, report->loops);
    json_close(json, "}");
    value_printer_free(printer);
}

void json_write(const struct report_set *set, FILE *file)
{
    struct json *json = json_new(file, JSON_SPACED);
    json_open(json, NULL, "{");
    json_add_text(json, "format", "cyclebook-report");
    json_add_number(json, "format_version", 1);
    json_open(json, "runs", "[");
    for (size_t i = 0; i < set->count; i++)
        add_run(json, set, i);
    json_close(json, "]");
    if (set->comparison && set->comparison->kind != COMPARISON_SIDE_BY_SIDE)
        json_add_comparison(json, set->comparison);
    json_close(json, "}\n");
    json_finish(json);
}
