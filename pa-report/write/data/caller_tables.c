#include <math.h>
#include <stdlib.h>

#include "pa-report/write/data/data_formats.h"
#include "pa-report/write/data/record.h"

static void add_bands(struct record *record, const struct model *model, const double *bands,
                      double seconds)
{
    record_open(record, "bands");
    for (size_t b = 0; b < model->sampled_band_count && b < MAX_SPOT_BANDS; b++)
        record_number(record, model->metrics[model->sampled_bands[b]].name,
                      100 * bands[b] / seconds);
    record_close(record);
}

static double known_seconds(const struct report *report, double seconds)
{
    return report->analysis->run->no_bands ? NAN : seconds;
}

static void add_stack(struct record *record, const struct report *report, const char *region,
                      const char *stack, const struct call_node *node)
{
    record_begin(record, report->analysis);
    record_text(record, "region", region);
    record_text(record, "stack", stack);
    record_number(record, "seconds", node->time.own_seconds);
    add_bands(record, report->analysis->model, node->own_bands,
              known_seconds(report, node->time.own_seconds));
    record_end(record);
}

void stacks_table(struct record *record, const struct report *report)
{
    const struct callers *callers = report->callers;
    struct text stack = {0};
    if (record->is_heading)
        add_stack(record, report, "", "", &(struct call_node){0});
    for (size_t r = 0; r < callers->count; r++) {
        const struct region_calls *calls = &callers->regions[r];
        for (uint32_t node = 0; node < calls->node_count; node++) {
            if (calls->nodes[node].time.own_seconds <= 0)
                continue;
            stack.length = 0;
            callers_add_stack(callers, calls, node, &stack);
            add_stack(record, report, calls->region, stack.data, &calls->nodes[node]);
        }
    }
    free(stack.data);
}

static const char *text_of(const struct report *report, uint32_t text)
{
    return text ? report->analysis->run->code.texts.items[text] : "";
}

static void add_function(struct record *record, const struct report *report, const char *region,
                         const char *name, const struct called_function *function)
{
    record_begin(record, report->analysis);
    record_text(record, "region", region);
    record_text(record, "function", name);
    record_text(record, "object", function->frame ? text_of(report, function->frame->object) : "");
    record_number(record, "seconds", function->time.seconds);
    record_number(record, "own_seconds", function->time.own_seconds);
    add_bands(record, report->analysis->model, function->time.bands,
              known_seconds(report, function->time.seconds));
    record_end(record);
}

void callers_table(struct record *record, const struct report *report)
{
    const struct callers *callers = report->callers;
    if (record->is_heading)
        add_function(record, report, "", "", &(struct called_function){0});
    for (const struct region_calls *calls = callers->regions;
         callers->count && calls < callers->regions + callers->count; calls++)
        for (size_t i = 0; i < calls->function_count; i++)
            add_function(record, report, calls->region,
                         callers->names.items[calls->functions[i].name], &calls->functions[i]);
}

static void add_site(struct record *record, const struct report *report, const char *region,
                     const struct call_site *site)
{
    const struct call_frame frame = site->frame ? *site->frame : (struct call_frame){0};
    const bool is_fault = site->departure == DEPARTURE_PAGE_FAULT;
    record_begin(record, report->analysis);
    record_text(record, "region", region);
    record_text(record, "kind", departure_names[site->departure]);
    record_text(record, "function", text_of(report, frame.function));
    record_text(record, "file", text_of(report, frame.file));
    record_number(record, "line", frame.line ? (double)frame.line : NAN);
    record_text(record, "callee", site->callee);
    record_number(record, "samples", site->samples);
    record_number(record, "seconds", !is_fault && site->amount > 0 ? site->amount : NAN);
    record_number(record, "page_faults", is_fault ? site->amount : NAN);
    record_end(record);
}

void call_sites_table(struct record *record, const struct report *report)
{
    const struct callers *callers = report->callers;
    if (record->is_heading)
        add_site(record, report, "", &(struct call_site){.callee = ""});
    for (size_t r = 0; r < callers->count; r++)
        for (size_t i = 0; i < callers->regions[r].site_count; i++)
            add_site(record, report, callers->regions[r].region, &callers->regions[r].sites[i]);
}

/* Regions overlap, so only the longest is written. Viewers want whole numbers: microseconds. */
void folded_write(const struct report *report, FILE *file)
{
    const struct region_calls *calls = report->callers->regions;
    struct text lines = {0};
    for (uint32_t node = 0; node < calls->node_count; node++) {
        const double microseconds = round(1e6 * calls->nodes[node].time.own_seconds);
        if (microseconds < 1)
            continue;
        callers_add_stack(report->callers, calls, node, &lines);
        text_add(&lines, " %.0f\n", microseconds);
        text_flush(&lines, file, TEXT_BLOCK);
    }
    text_flush(&lines, file, 0);
    free(lines.data);
}
