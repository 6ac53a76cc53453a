#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/analyse/judge/pass_checks.h"
#include "pa-report/write/data/data_formats.h"
#include "pa-report/write/data/record.h"
#include "pa-report/write/data/value_printer.h"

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
        AUTO_FREE char *reason = absence_reason(analysis, i);
        json_add_text(json, model->metrics[i].name, reason);
    }
    json_close(json, "}\n");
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
        record_whole_key(&(struct record){.json = json}, joined, &joined->rows[row]);
        json_open(json, "values", "{");
        values.length = 0;
        value_printer_add_row(printer, row, ", ", &values);
        json_add_literal(json, NULL, values.length ? values.data + strlen(", ") : "");
        json_close(json, "}}\n");
    }
    free(values.data);
    json_close(json, "]");
}

static void add_table(struct json *json, const char *key, const struct report *report,
                      table_writer *table)
{
    json_open(json, key, "[\n");
    table(&(struct record){.json = json}, report);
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
    json_open(json, "findings", "[");
    findings_table(&(struct record){.json = json}, report);
    json_close(json, "]\n");
    add_rows(json, set, run, printer, false);
    add_rows(json, set, run, printer, true);
    add_table(json, "waits", report, waits_table);
    add_table(json, "hot_spots", report, hot_spots_table);
    add_table(json, "loops", report, loops_table);
    add_table(json, "arrays", report, arrays_table);
    add_table(json, "stacks", report, stacks_table);
    add_table(json, "printed", report, printed_table);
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
